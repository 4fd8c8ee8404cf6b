"""A zero gradient and a negative semidefinite Hessian do not make a maximum.

Tempting.  At the top eigenvector the gradient of the Lagrangian is 0, and its Hessian `2(S − λ₁I)` is
negative semidefinite. By the test of the second derivative, this is a maximum.

Counterexample.  Semidefinite is not enough. On the unit circle, `g(a, b) = b⁴` has a zero gradient and
a zero Hessian at `p = (1, 0)`, with the multiplier 0. Yet that point is a strict minimum: at
`w = (4/5, 3/5)` the value is `81/625`.

The test needs a Hessian that is negative definite on the tangent space, which here holds the vectors
perpendicular to `q₁`. On that space `S − λ₁I` has the eigenvalues `λᵢ − λ₁` for `i > 1`. So the test
does succeed when `λ₁ > λ₂`: the eigenvalues 324, 144 and 36 give `−180` and `−288`. But it then shows
only a local maximum, and at a tie, as in the matrix `T` below, it shows nothing.

Repair.  The conclusion is right, tie or no tie, because this Lagrangian is exactly quadratic. It has no
higher terms to spoil it, and for every unit `u`

    λ₁ − uᵀSu = uᵀ(λ₁I − S)u ≥ 0.
"""

from numpy.polynomial.polynomial import polyder, polyval

from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, pitfall, precedes, refuted
from theorems.notation import identity, norm2
from theorems.specimens import Q1, Q2, Q3, G, W, columns, scatter, symmetric
from theorems.spectra import eigenvalues


@pitfall(
    of=["top_eigenvector_maximises"],
    coefficients=[0, 0, 0, 0, 1],  # the coefficients of `g`: a polynomial in b, the second coordinate
    p=[1, 0],
    w=W,
    S=scatter(G).S,
    T=symmetric([324, 324, 36], axes=[Q1, Q2, Q3]).S,
    q=Q1,
    V=columns(Q2, Q3),
    u=(3 * Q1 + 4 * Q2) / 5,
)
def flat_hessian_proves_nothing(
    coefficients: Vector, p: Vector, w: Vector, S: Matrix, T: Matrix, q: Vector, V: Matrix, u: Vector
) -> Steps:
    yield equal("both points are on the circle", [norm2(p), norm2(w)], 1)
    yield equal("g′ and g″ are 0 at p", [polyval(p[1], polyder(coefficients, m)) for m in (1, 2)], 0)
    at_w, at_point = polyval(w[1], coefficients), polyval(p[1], coefficients)
    yield refuted(at_most("so g is greatest there", at_w, at_point), sides=("81/625", 0))

    top = eigenvalues(S)[0]

    def curvatures(S: Matrix) -> Vector:
        return eigenvalues(V.T @ (S - identity(3) * top) @ V)

    yield equal("the gradient is 0 at q₁, with the tie or without", [S @ q - q * top, T @ q - q * top], 0)
    yield equal("the columns of V are perpendicular to q₁", q @ V, 0)
    yield equal("if λ₁ > λ₂, the Hessian is definite on them", curvatures(S), [-180, -288])
    yield refuted(less("it is definite on them at a tie too", curvatures(T), 0), sides=([0, -288], 0))

    yield equal("λ₁ − uᵀSu = uᵀ(λ₁I − S)u", top - u @ S @ u, u @ (identity(3) * top - S) @ u)
    yield precedes("S ⪯ λ₁I", S, identity(3) * top)
    yield precedes("and so it is at the tie", T, identity(3) * top)
