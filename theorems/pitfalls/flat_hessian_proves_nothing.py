"""A zero gradient and a negative semidefinite Hessian do not make a maximum.

Tempting.  At the top eigenvector the gradient of the Lagrangian is 0, and its Hessian `2(S − λ₁I)` is
negative semidefinite. By the test of the second derivative, this is a maximum.

Counterexample.  That test needs a definite Hessian, and `S − λ₁I` is always singular. A semidefinite
one decides nothing. On the unit circle, `g(a, b) = b⁴` has a zero gradient and a zero Hessian at
`(1, 0)`, with the multiplier 0. That point is a strict minimum: at `(4/5, 3/5)` the value is `81/625`.

Repair.  The conclusion is right, because this Lagrangian is exactly quadratic. It has no higher terms
to spoil it, and for every unit `u`

    λ₁ − uᵀSu = uᵀ(λ₁I − S)u ≥ 0.
"""

from numpy.polynomial.polynomial import polyder, polyval

from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, pitfall, precedes, refuted
from theorems.notation import identity, norm2
from theorems.specimens import Q1, Q2, G, W, scatter
from theorems.spectra import eigenvalues


@pitfall(
    of=["top_eigenvector_maximises"],
    g=[0, 0, 0, 0, 1],
    point=[1, 0],
    w=W,
    S=scatter(G).S,
    u=(3 * Q1 + 4 * Q2) / 5,
)
def flat_hessian_proves_nothing(g: Vector, point: Vector, w: Vector, S: Matrix, u: Vector) -> Steps:
    top = eigenvalues(S)[0]
    shifted = S - identity(3) * top
    yield refuted(less("S − λ₁I is negative definite", eigenvalues(shifted), 0), sides=([0, -180, -288], 0))

    # g holds the coefficients of a polynomial in b, the second coordinate.
    yield equal("both points are on the circle", [norm2(point), norm2(w)], 1)
    yield equal("g′ and g″ are 0 at the point", [polyval(point[1], polyder(g, m)) for m in (1, 2)], 0)
    at_w, at_point = polyval(w[1], g), polyval(point[1], g)
    yield refuted(at_most("so g is greatest there", at_w, at_point), sides=("81/625", 0))

    yield equal("λ₁ − uᵀSu = uᵀ(λ₁I − S)u", top - u @ S @ u, -(u @ shifted @ u))
    yield precedes("S − λ₁I is negative semidefinite", shifted, 0)
