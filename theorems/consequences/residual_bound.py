"""A small residual proves that an eigenvalue is near, and with a gap that it is very near.

Claim.  Let `S` be symmetric. For any `x ≠ 0` and any `τ`, some eigenvalue is within `‖Sx − τx‖/‖x‖` of
`τ`.

Let `U` be `d×k` with orthonormal columns, `k < d`. Let `M = UᵀSU` have the eigenvalues `ρ₁ ≥ … ≥ ρₖ`,
and put `R = SU − UM`. Then some `k` eigenvalues of `S` match the `ρᵢ` one to one, each within `‖R‖`
(Kahan). If `δ = ρₖ − λₖ₊₁ > 0`, then also (Temple and Lehmann)

    0 ≤ λᵢ − ρᵢ ≤ ‖R‖²/δ.

Proof.  With `x = Σᵢ αᵢqᵢ`, `‖Sx − τx‖² = Σᵢ (λᵢ − τ)²αᵢ²`, which is at least `‖x‖²` times the least
`(λᵢ − τ)²`.

Since `UᵀR = 0`, the symmetric matrix `E = RUᵀ + URᵀ` has the norm `‖R‖`, and `(S − E)U = UM`. So the
`ρᵢ` are among the eigenvalues of `S − E`, and Weyl's theorem matches them with eigenvalues of `S`.

For the last bound take `c` between `λₖ₊₁` and `ρₖ`, and shift `S` so that `c = 0`. Then `M` is positive
definite, and `S⁻¹` has just `k` positive eigenvalues. Apply the theorem of Courant and Fischer to `S⁻¹`
on the span of `SU`, where `(SU)ᵀS⁻¹(SU) = M` and `(SU)ᵀ(SU) = M² + RᵀR`. It shows that `λᵢ` is at most
the `i`-th eigenvalue of `M + NRᵀRN`, where `N` is the square root of `M⁻¹`. By Weyl's theorem that is
at most `ρᵢ + ‖R‖²/ρₖ`. Now let `c` fall to `λₖ₊₁`. That `ρᵢ ≤ λᵢ` is Courant and Fischer's too.

Remark.  A residual says that there is an eigenvalue nearby, but never which one. It takes `δ > ‖R‖`,
and not just `δ > 0`, to be sure that the greatest `k` are within `‖R‖`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size, turn
from theorems.specimens import CROSS, J, W, columns, scatter, symmetric
from theorems.spectra import eigenvalues, matching_distance, norm


@theorem(
    uses=["weyl", "courant_fischer"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    U=given.frame(),
    x=given.vector(),
    tau=lambda S, U: U[:, 0] @ S @ U[:, 0],
)
def residual_bound(S: Matrix, lam: Vector, Q: Matrix, U: Matrix, x: Vector, tau: Scalar) -> Steps:
    k, scale = len(U.T), size(S)
    nearest, missed = min(abs(lam - tau)), norm2(S @ x - x * tau)
    yield at_most("some |λ − τ|²‖x‖² ≤ ‖Sx − τx‖²", nearest**2 * norm2(x), missed, scale**2 * norm2(x))
    q = Q[:, abs(lam - tau).argmin()]
    yield equal("the nearest eigenvector attains it", nearest**2, norm2(S @ q - q * tau), scale**2)

    between, middle = Q[:, 0] + Q[:, 1], (lam[0] + lam[1]) / 2
    missed = norm2(S @ between - between * middle) / norm2(between)
    yield equal("q₁ + q₂ attains Kahan's bound", (lam[0] - middle) ** 2, missed, scale**2)
    u = turn(Q, 0, 1)[:, 0]
    value = u @ S @ u
    product, missed = (value - lam[1]) * (lam[0] - value), norm2(S @ u - u * value)
    yield equal("any mixture of q₁ and q₂ attains the quadratic bound", product, missed, scale**2)

    M = U.T @ S @ U
    rho, residual = eigenvalues(M), norm(S @ U - U @ M)
    yield at_most("some k eigenvalues match the ρᵢ within ‖R‖", matching_distance(rho, lam), residual, scale)
    yield at_most("δ(λᵢ − ρᵢ) ≤ ‖R‖²", (lam[:k] - rho) * (rho[-1] - lam[k]), residual**2, scale**2)
    margin = max(rho[-1] - lam[k] - residual, 0)
    yield at_most("if δ > ‖R‖, then λᵢ − ρᵢ ≤ ‖R‖", (lam[:k] - rho) * margin, residual * margin, scale**2)


residual_bound.example(S=scatter(CROSS), U=columns(W), x=[1, 1])

# fmt: off
residual_bound.fails(
    "S must be symmetric. Here the residual is less than half the distance from τ to the only eigenvalue.",
    at="some |λ − τ|²‖x‖² ≤ ‖Sx − τx‖²", sides=(5, 1), S=2 * J, lam=[0, 0], Q=columns([1, 0], [1, 0]),
    x=[2, 1], tau=1,
)
residual_bound.fails(
    "A small residual does not show which eigenvalue is near. The last axis has none, and is far from λ₁.",
    at="the nearest eigenvector attains it", sides=(0, 36), U=columns([0, 1]),
    instead=lambda S, Q, tau: norm2(S @ Q[:, 0] - Q[:, 0] * tau),
)
residual_bound.fails(
    "δ > 0 does not put λ₁ within ‖R‖ of ρ. That would say δ(λ₁ − ρ) ≤ δ‖R‖, but 16/25 > 12/25.",
    at="δ(λᵢ − ρᵢ) ≤ ‖R‖²", sides=("144/625", "108/625"), S=symmetric([1, 0]), U=columns(["3/5", "4/5"]),
    instead=lambda S, U, tau, lam: (tau - lam[1]) * norm(S @ U - U * tau),
)
