"""There is no second-best axis until one says what it must be perpendicular to.

Tempting.  The first axis is the top eigenvector. The second is the next best, which is the second
eigenvector, and so on. These are the axes of the best plane.

Counterexample.  There is no next best. For the points `(±2, 0)` and `(0, ±1)` the eigenvalues are 8 and
2, but the axis `w = (4/5, 3/5)` scores `146/25`, and axes nearer the first score more. Nor does the
best plane fix its axes: `w` and its normal score `146/25 + 104/25 = 8 + 2`, and are not eigenvectors.
And for a round cloud `X` lying flat in space, with the eigenvalues 2, 2 and 0, the second axis belongs to 2
again, not to the next smaller value.

Repair.  The `k`-th axis is the best of those perpendicular to the earlier ones, and scores `λₖ`,
counted with multiplicity. That the first `k` span the best plane is a further theorem, Ky Fan's. That
plane is unique exactly when `k = d` or `λₖ > λₖ₊₁`.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, pitfall, refuted
from theorems.notation import identity, trace
from theorems.specimens import CROSS, W_NORMAL, W, columns, scatter
from theorems.spectra import eigenvalues


@pitfall(
    of=["later_axes", "ky_fan"],
    S=scatter(CROSS).S,
    U=columns(W, W_NORMAL),
    q1=[1, 0],
    q2=[0, 1],
    X=columns([1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]),
)
def second_axis_needs_a_constraint(S: Matrix, U: Matrix, q1: Vector, q2: Vector, X: Matrix) -> Steps:
    lam, w = eigenvalues(S), U[:, 0]
    yield equal("w and its normal are orthonormal", U.T @ U, identity(2))
    yield refuted(at_most("no axis but the first beats λ₂", w @ S @ w, lam[1]), sides=("146/25", 2))
    yield equal("w and its normal span a best plane", trace(U.T @ S @ U), sum(lam))
    yield refuted(equal("so they are eigenvectors", w @ S @ U[:, 1], 0), sides=("-72/25", 0))
    mu = eigenvalues(X @ X.T)
    next_smaller = max(mu[mu < mu[0]])
    yield refuted(equal("the second axis has the next smaller eigenvalue", mu[1], next_smaller), sides=(2, 0))

    yield equal("the first axis scores λ₁", q1 @ S @ q1, lam[0])
    yield equal("the second is perpendicular to it", q1 @ q2, 0)
    yield equal("and scores λ₂", q2 @ S @ q2, lam[1])
