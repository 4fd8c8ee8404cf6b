"""The eigenvalues of a scatter matrix may be 0.

Tempting.  To prove that `XXᵀ` is positive semidefinite is to prove that all its eigenvalues are greater
than 0.

Counterexample.  The points `(±1, 0)` have the scatter `diag(2, 0)`. This is no freak. Centred samples
sum to 0, so `n` of them span at most `n − 1` dimensions, and whenever `n ≤ d` an eigenvalue is 0. The
three columns of `Y` below show it in space.

Repair.  The eigenvalues are at least 0. They are all positive exactly when the samples span all `d`
dimensions.
"""

from theorems.kit import Matrix, Steps, equal, less, pitfall, precedes, refuted
from theorems.notation import det, mean
from theorems.specimens import CROSS, columns
from theorems.spectra import eigenvalues


@pitfall(
    of=["scatter_is_psd"],
    X=columns([1, 0], [-1, 0]),
    Y=columns([1, 2, 3], [4, -1, 2], [-5, -1, -5]),
    Z=CROSS.X.T,
)
def semidefinite_is_not_definite(X: Matrix, Y: Matrix, Z: Matrix) -> Steps:
    yield precedes("XXᵀ is positive semidefinite", 0, X @ X.T)
    yield refuted(less("its least eigenvalue is positive", 0, eigenvalues(X @ X.T)[-1]), sides=(0, 0))
    yield equal("the columns of Y are centred", mean(Y), 0)
    yield refuted(less("their eigenvalues have a positive product", 0, det(Y @ Y.T)), sides=(0, 0))

    yield less("Z spans the plane, so ZZᵀ has positive eigenvalues", 0, eigenvalues(Z @ Z.T))
