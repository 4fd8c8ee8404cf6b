"""To prove a matrix semidefinite from its eigenvalues takes two facts that are easy to assume.

Tempting.  If `XXᵀξ = λξ`, then `λξᵀξ = ‖Xᵀξ‖² ≥ 0`, and `ξᵀξ > 0`. So no eigenvalue is negative, and
therefore `XXᵀ` is positive semidefinite.

Counterexample.  The last step needs symmetry. The matrix `J` with the rows `(0, 1)` and `(0, 0)` has
the eigenvalues 0 and 0, yet `xᵀJx = −1` at `x = (1, −1)`. The first step needs `ξ` to be real: `(1, i)`
is an eigenvector of `2I`, and has `ξᵀξ = 0`.

Repair.  Both gaps can be filled, but there is no need. For every real `u`, `uᵀXXᵀu = ‖Xᵀu‖² ≥ 0`, and
no eigenvalue comes into it.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, pitfall, refuted
from theorems.notation import norm2
from theorems.specimens import ISO, J
from theorems.spectra import eigenvalues


@pitfall(of=["scatter_is_psd", "orthonormal_eigenbasis"], J=J, x=[1, -1], X=ISO.X.T, xi=[1, 1j])
def eigenvalues_need_symmetry(J: Matrix, x: Vector, X: Matrix, xi: Vector) -> Steps:
    yield equal("both eigenvalues of J are 0", eigenvalues(J), [0, 0])
    yield refuted(at_most("0 ≤ xᵀJx", 0, x @ J @ x), sides=(0, -1))
    yield equal("ξ is an eigenvector of XXᵀ", X @ X.T @ xi, 2 * xi)
    yield refuted(equal("ξᵀξ = ‖ξ‖²", xi @ xi, norm2(xi)), sides=(0, 2))

    yield equal("xᵀXXᵀx = ‖Xᵀx‖²", x @ X @ X.T @ x, norm2(X.T @ x))
