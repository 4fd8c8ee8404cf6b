"""The greatest `mean |x·u|` and the greatest `mean (x·u)²` can lie on different axes.

Tempting.  Squaring keeps the order of positive numbers. So the axis `u` that maximises the mean of
`|xᵢ·u|` also maximises the mean of `(xᵢ·u)²`.

Counterexample.  Squaring keeps the order of single terms, not of sums. Take the four points `(±2, 0)`
and `(0, ±1)`. The mean square is greatest at `u = (1, 0)`, and nowhere else but at `−u`. Turning to
`w = (4/5, 3/5)` lowers it from 2 to `73/50`, yet raises the mean absolute value from 1 to `11/10`.

Repair.  Start from the squares. All that ties the two together is

    (mean |p|)² ≤ mean p² ≤ n·(mean |p|)².

To maximise the absolute values is another method, L1-PCA. Its optimum is the greatest `‖Xs‖/n` over all
vectors `s` of signs: here `√5/2`, along `(2, ±1)`.
"""

from fractions import Fraction
from itertools import product

from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, pitfall, precedes, refuted
from theorems.notation import identity, mean, norm2
from theorems.specimens import CROSS, W
from theorems.spectra import eigenvalues


@pitfall(of=["projection_is_variance"], X=CROSS.X.T, u=[1, 0], w=W, v=[2, 1])
def absolute_is_not_square(X: Matrix, u: Vector, w: Vector, v: Vector) -> Steps:
    n, p, q = len(X.T), u @ X, w @ X
    yield equal("the data are centred", mean(X), 0)
    yield equal("u and w are unit vectors", [norm2(u), norm2(w)], 1)
    yield precedes("no axis has a greater mean square than u", X @ X.T / n, identity(2) * mean(p**2))
    yield less("and no other has as much", eigenvalues(X @ X.T / n)[1], mean(p**2))
    yield refuted(at_most("mean |x·w| ≤ mean |x·u|", mean(abs(q)), mean(abs(p))), sides=("11/10", 1))
    yield refuted(at_most("mean (x·u)² ≤ mean (x·w)²", mean(p**2), mean(q**2)), sides=(2, "73/50"))

    yield at_most("(mean |p|)² ≤ mean p²", mean(abs(q)) ** 2, mean(q**2))
    yield at_most("mean p² ≤ n·(mean |p|)²", mean(q**2), n * mean(abs(q)) ** 2)
    best = max(norm2(X @ signs) for signs in product([1, -1], repeat=n)) / n**2
    yield equal("the square of the best mean |p| is 5/4", best, Fraction(5, 4))
    yield equal("the direction (2, 1) attains it", mean(abs(v @ X)) ** 2 / norm2(v), best)
