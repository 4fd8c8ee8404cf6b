"""A small residual of `k` orthonormal vectors proves that `k` eigenvalues are near, one for each.

Claim.  Let `S` be symmetric, and let `U` be `d×k` with orthonormal columns. Let `M = UᵀSU` have the
eigenvalues `ρ₁ ≥ … ≥ ρₖ`, and put `R = SU − UM`. Then some `k` eigenvalues of `S` match the `ρᵢ` one to
one, each within `‖R‖`. A vector halfway between two neighbouring eigenvectors attains this.

Proof.  Since `UᵀR = 0`, the symmetric matrix `E = RUᵀ + URᵀ` has

    (S − E)U = UM   and   E² = RRᵀ + URᵀRUᵀ.

By the first, the `ρᵢ` are among the eigenvalues of `S − E`. The two terms of the second act on
perpendicular subspaces, and each has the norm `‖R‖²`, so `‖E‖ = ‖R‖`. Weyl's theorem now matches the `ρᵢ`
with eigenvalues of `S`.

For `u = (qᵢ + qᵢ₊₁)/√2`, the value `ρ` is halfway between `λᵢ` and `λᵢ₊₁`, and the residual is its
distance from them.

On paper.  That `‖E‖ = ‖R‖`, and the matching by Weyl's theorem.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size
from theorems.specimens import CROSS, W, columns, scatter
from theorems.spectra import eigenvalues, matching_distance, norm


@theorem(
    uses=["weyl"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    U=given.frame(near="S"),
    i=given.count("d"),
)
def kahan_residual_bound(S: Matrix, lam: Vector, Q: Matrix, U: Matrix, i: int) -> Steps:
    M, scale = U.T @ S @ U, size(S)
    R = S @ U - U @ M
    E = R @ U.T + U @ R.T
    yield equal("UᵀR = 0", U.T @ R, 0, scale)
    yield equal("(S − E)U = UM", (S - E) @ U, U @ M, scale)
    yield equal("E² = RRᵀ + URᵀRUᵀ", E @ E, R @ R.T + U @ R.T @ R @ U.T, scale**2)

    x = Q[:, i - 1] + Q[:, i]
    value = x @ S @ x / 2
    yield equal("qᵢ + qᵢ₊₁ attains the bound", (value - lam[i]) ** 2, norm2(S @ x - x * value) / 2, scale**2)
    distance = matching_distance(eigenvalues(M), lam)
    yield at_most("some k eigenvalues match the ρᵢ within ‖R‖", distance, norm(R), scale)


kahan_residual_bound.example(S=scatter(CROSS), U=columns(W), i=1)

# fmt: off
kahan_residual_bound.fails(
    "The columns must be orthonormal. A zero column has no residual, and its `ρ = 0` is no eigenvalue.",
    at="some k eigenvalues match the ρᵢ within ‖R‖", sides=(2, 0), U=columns([1, 0], [0, 0]),
)
