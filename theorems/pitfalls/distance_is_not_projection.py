"""The least total distance is not the greatest total projection, and neither is PCA.

Tempting.  Each sample makes a right triangle with the axis, so its distance falls as its projection
rises. Hence the axis with the least total distance has the greatest total projection, which is the
variance.

Counterexample.  Take the points `(±2, 0)` and `(0, ±1)`, and turn the axis from `(1, 0)` to
`(4/5, 3/5)`. The total projection rises from 4 to `22/5`, and the total distance rises too, from 2 to
4. Along `(1, 0)` the mean projection is 1, while the variance is 2.

For the points `(1, ±2)` and `(−2, 0)`, the principal axis is `(0, 1)`. The axis `(8/17, 15/17)` has a
smaller total distance, and also a greater single projection, so neither of those is what PCA optimises.

Repair.  Pythagoras relates squares, and so it is sums of squares that trade off:

    Σᵢ hᵢ² + Σᵢ (xᵢ·u)² = Σᵢ ‖xᵢ‖².
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, pitfall, precedes, refuted
from theorems.notation import identity, mean, norm2, outer, sqrt
from theorems.specimens import CROSS, TRI, W


@pitfall(
    of=["distance_plus_projection"], X=CROSS.X.T, u=[1, 0], w=W, Y=TRI.X.T, q=[0, 1], v=["8/17", "15/17"]
)
def distance_is_not_projection(X: Matrix, u: Vector, w: Vector, Y: Matrix, q: Vector, v: Vector) -> Steps:
    def h(X: Matrix, axis: Vector) -> Vector:
        return sqrt(norm2(X - outer(axis, axis @ X), axis=0))

    yield equal("the data are centred", [mean(X), mean(Y)], 0)
    yield equal("the axes are unit vectors", [norm2(axis) for axis in (u, w, q, v)], 1)
    yield less("w has more total projection than u", sum(abs(u @ X)), sum(abs(w @ X)))
    yield refuted(at_most("so it has less total distance", sum(h(X, w)), sum(h(X, u))), sides=(4, 2))
    yield refuted(equal("mean |x·u| is the variance", mean(abs(u @ X)), mean((u @ X) ** 2)), sides=(1, 2))

    yield precedes("q is the principal axis of Y", Y @ Y.T, identity(2) * norm2(q @ Y))
    yield refuted(at_most("q has the least total distance", sum(h(Y, q)), sum(h(Y, v))), sides=(4, "62/17"))
    along_v, along_q = max(abs(v @ Y)), max(abs(q @ Y))
    yield refuted(at_most("q has the greatest single projection", along_v, along_q), sides=("38/17", 2))

    yield equal("Σ hᵢ² + Σ (xᵢ·w)² = Σ ‖xᵢ‖²", sum(h(X, w) ** 2) + sum((w @ X) ** 2), norm2(X))
