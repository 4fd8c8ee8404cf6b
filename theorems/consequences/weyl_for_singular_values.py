"""An error in the data moves no singular value by more than its norm.

Claim.  For any real `X` and `F` of one shape, with `Y = X + F`,

    |σᵢ(Y) − σᵢ(X)| ≤ ‖F‖   and   ‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖²,

where `σ₁ = ‖X‖`. Both are attained when `F` is a positive multiple of `X`.

Proof.  For a unit vector `u` in the span of the first `i` left singular vectors of `X`,

    ‖Yᵀu‖ ≥ ‖Xᵀu‖ − ‖Fᵀu‖ ≥ σᵢ(X) − ‖F‖.

That span has dimension `i`, so `σᵢ(Y) ≥ σᵢ(X) − ‖F‖` by the theorem of Courant and Fischer. Exchange
`X` and `Y` for the other half. The second bound is the triangle inequality for
`YYᵀ − XXᵀ = XFᵀ + FXᵀ + FFᵀ`.

Remark.  This is why the SVD keeps small variances that the scatter matrix loses. It errs by about `εσ₁`
in `σᵢ`, and the other method by about `εσ₁²` in `σᵢ²`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size
from theorems.spectra import norm, singular_values


@theorem(
    uses=["weyl", "singular_values_are_roots"],
    X=given.data(),
    sigma=given.singular_values(),
    U=given.singular_vectors(),
    F=given.perturbation("X"),
    u=given.unit_vector(),
)
def weyl_for_singular_values(X: Matrix, sigma: Vector, U: Matrix, F: Matrix, u: Vector) -> Steps:
    Y, top, scale = X + F, U[:, 0], size(X, F)
    change = Y @ Y.T - X @ X.T
    yield equal("YYᵀ − XXᵀ = XFᵀ + FXᵀ + FFᵀ", change, X @ F.T + F @ X.T + F @ F.T, scale**2)
    growth = norm2(top @ (X + X)) - norm2(top @ X)
    yield equal("F = X attains both bounds", growth, 3 * sigma[0] ** 2, norm2(X))

    error = norm(F)
    bound = 2 * sigma[0] * error + error**2
    yield at_most("|uᵀ(YYᵀ − XXᵀ)u| ≤ 2σ₁‖F‖ + ‖F‖²", abs(u @ change @ u), bound, scale**2)
    yield at_most("|σᵢ(Y) − σᵢ(X)| ≤ ‖F‖", abs(singular_values(Y) - sigma[: len(X.T)]), error, scale)
    yield at_most("‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖²", norm(change), bound, scale**2)


weyl_for_singular_values.example(
    X=[[4, 0], [0, 3]], sigma=[4, 3], U=identity(2), F=[[1, 0], [0, -1]], u=[1, 0]
)

# fmt: off
weyl_for_singular_values.fails(
    "The term ‖F‖² cannot be dropped, however small it is.",
    at="|uᵀ(YYᵀ − XXᵀ)u| ≤ 2σ₁‖F‖ + ‖F‖²", sides=(9, 8), instead=lambda sigma, F: 2 * sigma[0] * norm(F),
)
weyl_for_singular_values.fails(
    "The greatest entry of F cannot stand in for its norm.",
    at="|σᵢ(Y) − σᵢ(X)| ≤ ‖F‖", sides=([2, 0], 1), instead=lambda F: abs(F).max(), X=[[0, 0], [0, 0]],
    sigma=[0, 0], F=[[1, 1], [1, 1]],
)
