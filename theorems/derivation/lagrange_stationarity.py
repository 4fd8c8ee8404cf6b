"""On the unit sphere, the form is stationary exactly at the eigenvectors.

Claim.  Let `S` be symmetric. To maximise `uᵀSu` under the constraint `uᵀu = 1`, form the Lagrangian

    f(u, λ) = uᵀSu + λ(1 − uᵀu).

A unit vector `u` makes the gradient of `f` vanish for some `λ` exactly when `Su = λu`, and then
`uᵀSu = λ`. Every maximiser of `uᵀSu` on the unit sphere is such a vector.

Proof.  Since `S` is symmetric, `f(u + v, λ) − f(u − v, λ) = 4vᵀ(Su − λu)` for every `v`. So the
gradient in `u` is `2Su − 2λu`, and is 0 exactly when `Su = λu`. Then `uᵀSu − λ = uᵀ(Su − λu)` is 0 too.

Now take any unit `u`, with the value `ρ = uᵀSu`, and let `r = Su − ρu`. Then `r·u = 0`, so `r` is tangent
to the sphere. A step along it, to `w = u + tr`, gains

    wᵀSw − ρ‖w‖² = 2t‖r‖² + t²(rᵀSr − ρ‖r‖²).

Unless `r = 0`, this is positive for a small `t > 0`, and then `w/‖w‖` beats `u`. So at a maximiser `r = 0`,
and `u` is an eigenvector.

On paper.  The choice of a small enough `t`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import identity, norm2, size
from theorems.specimens import CROSS, J, W, scatter


@theorem(S=given.symmetric(), u=given.unit_vector(near="S"), lam=given.real(), t=given.real())
def lagrange_stationarity(S: Matrix, u: Vector, lam: Scalar, t: Scalar) -> Steps:
    def f(V: Matrix) -> Vector:
        """The Lagrangian at each row of V."""
        return (V @ S * V).sum(axis=1) + lam * (1 - norm2(V, axis=1))

    I = identity(len(u))
    gradient = (f(u + I) - f(u - I)) / 2  # central differences, which are exact for a quadratic
    yield equal("∇f = 2Su − 2λu", gradient, 2 * S @ u - 2 * u * lam, size(S, lam))
    yield equal("uᵀSu − λ = uᵀ(Su − λu)", u @ S @ u - lam, u @ (S @ u - u * lam), size(S, lam))

    rho = u @ S @ u
    r = S @ u - u * rho
    yield equal("r is tangent to the sphere", r @ u, 0, size(S))
    w = u + r * t
    gain = 2 * t * norm2(r) + t**2 * (r @ S @ r - rho * norm2(r))
    yield equal("a step along r gains 2t‖r‖² + O(t²)", w @ S @ w - rho * norm2(w), gain, size(S) * norm2(w))


lagrange_stationarity.example(S=scatter(CROSS), u=W, lam=1, t=1)

# fmt: off
lagrange_stationarity.fails(
    "`S` must be symmetric. In general the gradient of `uᵀSu` is `(S + Sᵀ)u`.",
    at="∇f = 2Su − 2λu", sides=(["3/5", "4/5"], ["6/5", 0]), S=J, lam=0,
)
lagrange_stationarity.fails(
    "The gradient has a factor of 2, although its zeros do not depend on that.",
    at="∇f = 2Su − 2λu", sides=([14, 0], [7, 0]), instead=lambda S, u, lam: S @ u - u * lam, u=[1, 0],
)
lagrange_stationarity.fails(
    "The multiplier's sign must be the one that `f` gave it.",
    at="∇f = 2Su − 2λu", sides=([0, 0], [32, 0]), u=[1, 0], lam=8,
    instead=lambda S, u, lam: 2 * S @ u + 2 * u * lam,
)
lagrange_stationarity.fails(
    "The form equals the eigenvalue only at an eigenvector of unit length.",
    at="uᵀSu − λ = uᵀ(Su − λu)", sides=(24, 0), u=[2, 0], lam=8,
)
lagrange_stationarity.fails(
    "A mixture of eigenvectors with different eigenvalues is not stationary: a step along `r` does gain.",
    at="a step along r gains 2t‖r‖² + O(t²)", sides=("27/8", 0), instead=lambda: 0, t="25/96",
)
