"""Over the complex numbers, `AᵀA` is the wrong product.

Tempting.  For a complex matrix `A`, the product `AᵀA` is symmetric. So its eigenvalues are at least 0,
it has an orthonormal basis of eigenvectors, and the greatest eigenvalue bounds the squared stretch.

Counterexample.  Each of the three fails. `B = [i]` has `BᵀB = −1`. The row `(1, i)` gives a symmetric
matrix `N` that is not 0 and whose square is 0, so it has no basis of eigenvectors. The column
`A = (1, i)ᵀ` has `AᵀA = 0`, and yet stretches every vector by `√2`.

Repair.  Say that `A` is real. Or else use the conjugate transpose `Aᴴ`, and `|αᵢ|²`, throughout.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, pitfall, refuted
from theorems.notation import norm2


@pitfall(of=["stretch_le_sigma1", "orthonormal_eigenbasis"], B=[[1j]], A=[[1], [1j]], x=[1])
def transpose_is_not_adjoint(B: Matrix, A: Matrix, x: Vector) -> Steps:
    yield refuted(at_most("the eigenvalue of BᵀB is at least 0", 0, B.T @ B), sides=(0, -1))

    N = A @ A.T
    yield equal("the row's product N is symmetric", N.T, N)
    yield equal("N² = 0, so every eigenvalue is 0", N @ N, 0)
    yield refuted(equal("with a basis of eigenvectors, N would be 0", norm2(N), 0), sides=(4, 0))

    lam = (A.T @ A)[0, 0]
    yield refuted(at_most("‖Ax‖² ≤ λ₁‖x‖²", norm2(A @ x), lam * norm2(x)), sides=(2, 0))

    yield equal("‖Ax‖² = xᴴAᴴAx", norm2(A @ x), x.conj() @ A.conj().T @ A @ x)
