"""An eigenvalue errs by at most the square of the residual over the gap.

Claim.  Let `S` be symmetric, and let `U` be `d×k` with orthonormal columns, `k < d`. Let `M = UᵀSU` have
the eigenvalues `ρ₁ ≥ … ≥ ρₖ`, and put `R = SU − UM`. If `δ = ρₖ − λₖ₊₁ > 0`, then

    λᵢ − ρᵢ ≤ ‖R‖²/δ.

Turning `qₖ` towards `qₖ₊₁` attains this for `i = k`. The bound is due to Temple for `k = 1`, and to Lehmann
beyond.

Proof.  For one unit vector `u = Σⱼ αⱼqⱼ`, with `ρ = uᵀSu`,

    ‖Su − ρu‖² − (λₖ − ρ)(ρ − λₖ₊₁) = Σⱼ (λⱼ − λₖ)(λⱼ − λₖ₊₁)αⱼ².

No term is negative, because no eigenvalue lies between `λₖ₊₁` and `λₖ`. That settles `k = 1`.

For several, take `c` between `λₖ₊₁` and `ρₖ`, and shift `S` so that `c = 0`. Then `M` is positive
definite, and `S⁻¹` has just `k` positive eigenvalues. Apply the theorem of Courant and Fischer to `S⁻¹`
on the span of `SU`, where `(SU)ᵀS⁻¹(SU) = M` and `(SU)ᵀ(SU) = M² + RᵀR`. It shows that `λᵢ` is at most
the `i`-th eigenvalue of `M + NRᵀRN`, where `N` is the square root of `M⁻¹`. By Weyl's theorem that is
at most `ρᵢ + ‖R‖²/ρₖ`. Now let `c` fall to `λₖ₊₁`.

On paper.  The case of several vectors, but for the identity that it starts from.

Remark.  By Courant and Fischer, `λᵢ − ρᵢ` is never negative. It is within `‖R‖` if `δ ≥ ‖R‖`, but
`δ > 0` is not enough for that.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size, turn
from theorems.specimens import CROSS, W, columns, scatter, symmetric
from theorems.spectra import eigenvalues, norm


@theorem(
    uses=["orthonormal_eigenbasis", "courant_fischer", "weyl"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    u=given.unit_vector(near="S"),
    U=given.frame(proper=True, near="S"),
    M=lambda S, U: U.T @ S @ U,
    R=lambda S, U, M: S @ U - U @ M,
)
def quadratic_residual_bound(
    S: Matrix, lam: Vector, Q: Matrix, u: Vector, U: Matrix, M: Matrix, R: Matrix
) -> Steps:
    k, alpha, scale = len(U.T), Q.T @ u, size(S) ** 2

    def product(u: Vector) -> Scalar:
        return (lam[k - 1] - u @ S @ u) * (u @ S @ u - lam[k])

    def missed(u: Vector) -> Scalar:
        return norm2(S @ u - u * (u @ S @ u))

    above = ((lam[:k] - lam[k - 1]) * (lam[:k] - lam[k])) @ alpha[:k] ** 2
    below = ((lam[k - 1] - lam[k:]) * (lam[k] - lam[k:])) @ alpha[k:] ** 2
    yield at_most("(λₖ − ρ)(ρ − λₖ₊₁) ≤ ‖Su − ρu‖²", product(u), missed(u), scale, slack=above + below)
    mixed = turn(Q, k - 1, k)[:, k - 1]
    yield equal("a mixture of qₖ and qₖ₊₁ attains it", product(mixed), missed(mixed), scale)

    yield equal("(SU)ᵀ(SU) = M² + RᵀR", (S @ U).T @ (S @ U), M @ M + R.T @ R, scale)
    rho = eigenvalues(M)
    yield at_most("δ(λᵢ − ρᵢ) ≤ ‖R‖²", (rho[-1] - lam[k]) * (lam[:k] - rho), norm(R) ** 2, scale)


quadratic_residual_bound.example(S=scatter(CROSS), u=W, U=columns(W))

# fmt: off
quadratic_residual_bound.fails(
    "`δ > 0` does not put `λ₁` within `‖R‖` of `ρ`. That would say `δ(λ₁ − ρ) ≤ δ‖R‖`, but `16/25 > 12/25`.",
    at="δ(λᵢ − ρᵢ) ≤ ‖R‖²", sides=("144/625", "108/625"), S=symmetric([1, 0]), U=columns(["3/5", "4/5"]),
    instead=lambda M, R, lam: (M[0, 0] - lam[1]) * norm(R),
)
