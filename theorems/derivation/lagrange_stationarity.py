"""On the unit sphere, the form is stationary exactly at the eigenvectors.

Claim.  Let `S` be symmetric. To maximise `uᵀSu` under the constraint `uᵀu = 1`, form the Lagrangian

    f(u, λ) = uᵀSu + λ(1 − uᵀu).

A unit vector `u` makes the gradient of `f` vanish for some `λ` exactly when `Su = λu`, and then
`uᵀSu = λ`. Every maximiser of `uᵀSu` on the unit sphere is such a vector.

Proof.  Since `S` is symmetric, `f(u + v, λ) − f(u − v, λ) = 4vᵀ(Su − λu)` for every `v`. So the
gradient in `u` is `2Su − 2λu`, and is 0 exactly when `Su = λu`. Multiplying that by `uᵀ` gives
`uᵀSu = λ`.

Now take any unit `u`, and let `r = Su − (uᵀSu)u`. Then `r·u = 0`, so `r` is tangent to the sphere, and
the slope of the form along it is

    2rᵀSu = 2‖r‖².

Unless `r = 0`, a step to `u + tr` raises the form in proportion to a small `t`. Returning to the sphere
divides the form by `1 + t²‖r‖²`, which is too near 1 to undo that. So at a maximiser `r = 0`, and `u` is
an eigenvector.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import diag, identity, norm2, size
from theorems.specimens import CROSS, Q1, Q2, Q3, G, J, W, columns


@theorem(
    uses=["projection_is_quadratic_form"],
    X=given.data(),
    S=lambda X: X @ X.T,
    u=given.unit_vector(),
    multiplier=given.number(),
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
)
def lagrange_stationarity(S: Matrix, u: Vector, multiplier: Scalar, lam: Vector, Q: Matrix) -> Steps:
    def f(u: Vector, multiplier: Scalar) -> Scalar:
        return u @ S @ u + multiplier * (1 - u @ u)

    def gradient(u: Vector, multiplier: Scalar) -> list[Scalar]:
        """Central differences, which are exact for a quadratic however long the step."""
        return [(f(u + e, multiplier) - f(u - e, multiplier)) / 2 for e in identity(len(u))]

    scale = size(S)
    formula = 2 * S @ u - 2 * u * multiplier
    yield equal("∇f = 2Su − 2λu", gradient(u, multiplier), formula, size(S, multiplier))
    yield equal("∇f = 0 at the top eigenpair", gradient(Q[:, 0], lam[0]), 0, scale)
    yield equal("2Sq − 2λq = 0 at every eigenpair", 2 * S @ Q - 2 * Q * lam, 0, scale)
    yield equal("qᵀSq = λ", diag(Q.T @ S @ Q), lam, scale)

    r = S @ u - u * (u @ S @ u)
    yield equal("r is tangent to the sphere", r @ u, 0, scale)
    yield equal("the slope along r is 2‖r‖²", 2 * (r @ S @ u), 2 * norm2(r), scale**2)


lagrange_stationarity.example(X=CROSS, u=W, multiplier=1)

# fmt: off
lagrange_stationarity.fails(
    "S must be symmetric. In general the gradient of uᵀSu is (S + Sᵀ)u.",
    at="∇f = 2Su − 2λu", sides=(["3/5", "4/5"], ["6/5", 0]), S=J, multiplier=0,
)
lagrange_stationarity.fails(
    "The gradient has a factor of 2, although its zeros do not depend on that.",
    at="∇f = 2Su − 2λu", sides=([14, 0], [7, 0]), u=[1, 0],
    instead=lambda S, u, multiplier: S @ u - u * multiplier,
)
lagrange_stationarity.fails(
    "The multiplier's sign must be the one that f gave it.",
    at="∇f = 2Su − 2λu", sides=([0, 0], [32, 0]), u=[1, 0], multiplier=8,
    instead=lambda S, u, multiplier: 2 * S @ u + 2 * u * multiplier,
)
lagrange_stationarity.fails(
    "A mixture of eigenvectors with different eigenvalues is not stationary.",
    at="∇f = 0 at the top eigenpair", sides=([-72, -144, -144], 0), X=G, u=Q1,
    Q=columns((4 * Q1 + 3 * Q2) / 5, Q2, Q3),
)
lagrange_stationarity.fails(
    "The form equals the eigenvalue only at an eigenvector of unit length.",
    at="qᵀSq = λ", sides=([32, 2], [8, 2]), Q=columns([2, 0], [0, 1]),
)
