"""An error in the data moves no singular value by more than its norm.

Claim.  For any real `X` and `F` of one shape, with `Y = X + F`,

    |σᵢ(Y) − σᵢ(X)| ≤ ‖F‖.

The first singular value attains this when `F` is a positive multiple of `X`.

Proof.  A unit vector `u` in the span of the first `i` left singular vectors of `X` has `‖Xᵀu‖ ≥ σᵢ(X)`.
So

    ‖Yᵀu‖ ≥ ‖Xᵀu‖ − ‖Fᵀu‖ ≥ σᵢ(X) − ‖F‖.

That span has dimension `i`, so `σᵢ(Y) ≥ σᵢ(X) − ‖F‖` by the theorem of Courant and Fischer. Exchange
`X` and `Y` for the other half. The error `F = cX` has the norm `cσ₁`, and adds `cσᵢ` to each `σᵢ`.

On paper.  The triangle inequality, and the inference from a subspace to a singular value.

Remark.  This is why the SVD keeps small variances that the scatter matrix loses. It errs by about `εσ₁`
in `σᵢ`, and the other method by about `εσ₁²` in `σᵢ²`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size
from theorems.spectra import norm, singular_values


@theorem(
    uses=["singular_values_are_roots", "stretch_le_sigma1", "courant_fischer"],
    X=given.data(),
    sigma=given.singular_values(),
    U=given.singular_vectors(),
    F=given.perturbation("X"),
    i=given.count("d", proper=False),
    alpha=given.vector(),
    c=given.positive(),
)
def weyl_for_singular_values(
    X: Matrix, sigma: Vector, U: Matrix, F: Matrix, i: int, alpha: Vector, c: Scalar
) -> Steps:
    u, magnified = U[:, :i] @ alpha[:i], X + X * c
    least, slack = sigma[i - 1] ** 2 * norm2(u), (sigma[:i] ** 2 - sigma[i - 1] ** 2) @ alpha[:i] ** 2
    yield at_most("σᵢ²‖u‖² ≤ ‖Xᵀu‖² on u₁, …, uᵢ", least, norm2(u @ X), norm2(X) * norm2(u), slack=slack)
    grown = sigma + sigma * c
    yield equal("F = cX adds cσᵢ to each σᵢ", magnified @ magnified.T @ U, U * grown**2, norm2(magnified))

    moved = abs(singular_values(X + F) - sigma[: len(X.T)])
    yield at_most("|σᵢ(Y) − σᵢ(X)| ≤ ‖F‖", moved, norm(F), size(X, F))


weyl_for_singular_values.example(
    X=[[4, 0], [0, 3]], sigma=[4, 3], U=identity(2), F=[[1, 0], [0, -1]], i=2, alpha=[1, 1], c="1/4"
)

# fmt: off
weyl_for_singular_values.fails(
    "The greatest entry of `F` cannot stand in for its norm.",
    at="|σᵢ(Y) − σᵢ(X)| ≤ ‖F‖", sides=([2, 0], 1), instead=lambda F: abs(F).max(), X=[[0, 0], [0, 0]],
    sigma=[0, 0], F=[[1, 1], [1, 1]],
)
