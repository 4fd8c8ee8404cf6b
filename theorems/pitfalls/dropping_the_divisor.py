"""Dropping the `1/n` keeps the best axis, but changes the best value.

Tempting.  A constant factor does not matter to a maximum. So drop the `1/n`, solve `Su = λu`, and
report `λ₁` as the greatest variance.

Counterexample.  The two points `±1` have the variance 1, and `λ₁ = 2`. With more points the two drift
further apart.

Repair.  The variance along the `k`-th axis is `λₖ/n`, or `λₖ/(n − 1)` by the convention for a sample.
The axes and the retained ratios are the same under every divisor.
"""

from theorems.kit import Matrix, Steps, Vector, equal, pitfall, refuted
from theorems.notation import mean
from theorems.specimens import PAIR, Q1, G
from theorems.spectra import eigenvalues


@pitfall(of=["top_eigenvector_maximises", "projection_is_variance"], X=PAIR.X.T, u=[1], Y=G.X.T, q=Q1)
def dropping_the_divisor(X: Matrix, u: Vector, Y: Matrix, q: Vector) -> Steps:
    top, variance = eigenvalues(X @ X.T)[0], mean((u @ X) ** 2)
    yield equal("the data are centred", mean(X), 0)
    yield equal("u is the top eigenvector", X @ X.T @ u, u * top)
    yield refuted(equal("the variance is λ₁", variance, top), sides=(1, 2))

    yield equal("the variance is λ₁/n", variance, top / len(X.T))
    without, divided = eigenvalues(Y @ Y.T), eigenvalues(Y @ Y.T / len(Y.T))
    yield equal("q is the first axis without the divisor", Y @ Y.T @ q, q * without[0])
    yield equal("and with it", Y @ Y.T @ q / len(Y.T), q * divided[0])
    yield equal("the ratios do not depend on the divisor", without / sum(without), divided / sum(divided))
