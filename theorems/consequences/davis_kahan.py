"""Across a gap, a plane with a small residual is near the plane of the first `k` axes.

Claim.  Let `S` be symmetric. Let `U` be any `d×k` matrix with orthonormal columns, `k < d`, and let `Θ`
hold its angles with the first `k` eigenvectors of `S`. Let `M` be any symmetric `k×k` matrix whose
eigenvalues are at least `λₖ₊₁ + δ`, where `δ > 0`. With the residual `R = SU − UM`,

    ‖sin Θ‖ ≤ ‖R‖/δ,

in the Frobenius norm and in the 2-norm. If `λₖ > λₖ₊₁`, turning `qₖ` towards `qₖ₊₁` attains it, with
`M = diag(λ₁, …, λₖ)`.

Proof.  Let `P` hold the later eigenvectors of `S`, and `L` their eigenvalues. Zeros aside, the sines are
the singular values of `Z = PᵀU`, and `PᵀR = LZ − ZM`. So

    −tr ZᵀPᵀR = tr ZMZᵀ − tr ZᵀLZ ≥ δ‖Z‖_F²,

and by the inequality of Cauchy and Schwarz the left side is at most `‖Z‖_F‖R‖_F`.

For the 2-norm take a unit vector `x` that `Z` stretches most, so that `ZᵀZx = ‖Z‖²x`. In the same way,

    ‖Z‖‖R‖ ≥ −(Zx)ᵀPᵀRx = ‖Z‖²xᵀMx − (Zx)ᵀL(Zx) ≥ δ‖Z‖².

On paper.  The bound in the 2-norm.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size, turn
from theorems.specimens import W, columns, symmetric
from theorems.spectra import norm


@theorem(
    uses=["orthonormal_eigenbasis", "stretch_le_sigma1", "sines_between_planes"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    U=given.frame(proper=True, near="S"),
    delta=given.positive(like="S"),
    G=given.perturbation("U"),
    M=lambda lam, delta, G: identity(len(G.T)) * (lam[len(G.T)] + delta) + G.T @ G * delta,  # any such M
)
def davis_kahan(S: Matrix, lam: Vector, Q: Matrix, U: Matrix, delta: Scalar, G: Matrix, M: Matrix) -> Steps:
    k, R, scale = len(U.T), S @ U - U @ M, size(S, M, delta)
    P, L = Q[:, k:], lam[k:]
    Z = P.T @ U
    yield equal("PᵀR = LZ − ZM", P.T @ R, L[:, None] * Z - Z @ M, scale)

    sin2, pull = norm2(Z), -(P @ Z * R).sum()
    slack = delta * norm2(G @ Z.T) + (lam[k] - L) @ norm2(Z, axis=1)
    yield at_most("δ‖Z‖_F² ≤ −tr ZᵀPᵀR", delta * sin2, pull, scale, slack=slack)
    slack = norm2(R + P @ Z * delta) + 2 * delta * (pull - delta * sin2)
    yield at_most("δ²‖sin Θ‖_F² ≤ ‖R‖_F²", delta**2 * sin2, norm2(R), scale**2, slack=slack)

    u, gap = turn(Q, k - 1, k)[:, k - 1], lam[k - 1] - lam[k]
    missed = norm2(S @ u - u * lam[k - 1])
    yield equal("turning qₖ towards qₖ₊₁ attains it", gap**2 * (u @ Q[:, k]) ** 2, missed, size(S) ** 2)
    yield at_most("δ‖sin Θ‖ ≤ ‖R‖", delta * norm(Z), norm(R), scale)


davis_kahan.example(S=symmetric([5, 0]), U=columns(W), delta=5, G=columns([0, 0]))

# fmt: off
davis_kahan.fails(
    "`M` must lie above `λₖ₊₁`. The second axis has no residual, and is at a right angle to the first.",
    at="δ‖sin Θ‖ ≤ ‖R‖", sides=(5, 0), U=columns([0, 1]), M=[[0]],
)
davis_kahan.fails(
    "`δ` is measured from `M`, and is not the gap of `S`. Here that gap is 5, and `M` is only 1 above `λ₂`.",
    at="δ‖sin Θ‖ ≤ ‖R‖", sides=(5, 1), U=columns([0, 1]), M=[[1]],
)
