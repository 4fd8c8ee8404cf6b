"""A small error in the data moves the scatter matrix by at most about `2σ₁` times its norm.

Claim.  For any real `X` and `F` of one shape, with `Y = X + F` and `σ₁ = ‖X‖`,

    ‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖².

It is attained when `F` is a positive multiple of `X`.

Proof.  The change is symmetric, so its norm is the greatest magnitude of its form at a unit vector `u`.
With `a = Xᵀu` and `b = Fᵀu`, that form is

    uᵀ(YYᵀ − XXᵀ)u = 2a·b + ‖b‖².

Here `‖a‖ ≤ σ₁` and `‖b‖ ≤ ‖F‖`. By the inequality of Cauchy and Schwarz, `|a·b| ≤ σ₁‖F‖`. For `F = cX`
and the first axis `u`, all three are equalities.

On paper.  Taking the square root of the bound on `(a·b)²`, and then the greatest value over all `u`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, outer, size
from theorems.spectra import norm


@theorem(
    uses=["orthonormal_eigenbasis", "stretch_le_sigma1"],
    X=given.data(),
    sigma=given.singular_values("X"),
    U=given.singular_vectors("X"),
    F=given.data(like="X"),
    phi=given.singular_values("F"),
    V=given.singular_vectors("F"),
    u=given.unit_vector(near="X"),
    c=given.positive(),
)
def scatter_is_stable(
    X: Matrix, sigma: Vector, U: Matrix, F: Matrix, phi: Vector, V: Matrix, u: Vector, c: Scalar
) -> Steps:
    def change(F: Matrix) -> Matrix:
        return (X + F) @ (X + F).T - X @ X.T

    def bound(error: Scalar) -> Scalar:
        return 2 * sigma[0] * error + error**2

    a, b, scale = u @ X, u @ F, size(X, F) ** 2
    yield equal("uᵀ(YYᵀ − XXᵀ)u = 2a·b + ‖b‖²", u @ change(F) @ u, 2 * a @ b + norm2(b), scale)
    short_a, short_b = (sigma[0] ** 2 - sigma**2) @ (u @ U) ** 2, (phi[0] ** 2 - phi**2) @ (u @ V) ** 2
    slack = norm2(outer(a, b) - outer(b, a)) / 2 + short_a * norm2(b) + sigma[0] ** 2 * short_b
    most = (sigma[0] * phi[0]) ** 2
    yield at_most("(a·b)² ≤ σ₁²‖F‖²", (a @ b) ** 2, most, norm2(X) * norm2(F), slack=slack)
    growth = U[:, 0] @ change(X * c) @ U[:, 0]
    yield equal("F = cX attains the bound", growth, bound(c * sigma[0]), norm2(X + X * c))
    yield at_most("‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖²", norm(change(F)), bound(phi[0]), scale)


I = identity(2)
scatter_is_stable.example(
    X=[[4, 0], [0, 3]], sigma=[4, 3], U=I, F=[[1, 0], [0, -1]], phi=[1, 1], V=I, u=[1, 0], c="1/4"
)

# fmt: off
scatter_is_stable.fails(
    "The term `‖F‖²` cannot be dropped, however small it is.",
    at="‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖²", sides=(9, 8), instead=lambda sigma, F: 2 * sigma[0] * norm(F),
)
