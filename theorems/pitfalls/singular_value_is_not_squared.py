"""A singular value is the root of an eigenvalue, and not its square.

Tempting.  The singular values of `A` are the eigenvalues of `AAᵀ`, or of `AᵀA`, squared.

Counterexample.  `A = [2]` doubles every length, and `AᵀA = 4`. Its singular value is 2, not 16. Tests
on 0 and 1 would hide the slip. The "or" needs care as well: for the row `R = (1, 1)`, the matrix `RRᵀ`
has one eigenvalue, 2, and `RᵀR` has two, 2 and 0.

Repair.  `σᵢ = √λᵢ` for each `i` up to the smaller dimension of `A`. The larger of the two products has
zeros for its other eigenvalues.
"""

from theorems.kit import Matrix, Steps, Vector, equal, pitfall, refuted
from theorems.notation import length, sqrt
from theorems.spectra import eigenvalues


@pitfall(of=["singular_values_are_roots"], A=[[2]], x=[1], R=[[1, 1]])
def singular_value_is_not_squared(A: Matrix, x: Vector, R: Matrix) -> Steps:
    stretch, lam = length(A @ x) / length(x), eigenvalues(A.T @ A)[0]
    yield refuted(equal("σ = λ²", stretch, lam**2), sides=(2, 16))
    small, large = eigenvalues(R @ R.T), eigenvalues(R.T @ R)
    yield refuted(equal("RRᵀ and RᵀR have the same least eigenvalue", small[-1], large[-1]), sides=(2, 0))

    yield equal("σ = √λ", stretch, sqrt(lam))
    yield equal("the spectra agree once padded with zeros", [*small, 0], large)
