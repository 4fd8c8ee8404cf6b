"""Strengthen a check that almost any answer passes.

Claim.  The greatest value of `uᵀSu` over unit vectors is `top`, and the unit vector `q` attains it.

Your task: the check passes, but it would also pass with a million for `top`, and it never looks at `q`. Add
steps until only the right answers get through. The marker has many impostors, and an unlucky `u`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, theorem
from theorems.notation import norm2


@theorem(
    X=given.data(),
    u=given.unit_vector(),
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
    top=lambda lam: lam[0],
    q=lambda Q: Q[:, 0],
)
def best_axis(X: Matrix, u: Vector, top: Scalar, q: Vector) -> Steps:
    S, scale = X @ X.T, norm2(X)
    yield at_most("uᵀSu ≤ top", u @ S @ u, top, scale)
