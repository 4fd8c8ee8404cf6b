"""Find the inputs on which a passing check ought to fail.

Claim.  With `D` the centred data and `m` the mean, `XXᵀ − n·mmᵀ = DDᵀ`.

Your task: the identity is true, but as a way to compute the scatter in float64 it is a famous blunder. The
check misses that. Change only what the theorem is given, so that it holds exactly and FAILS in float64.
"""

from theorems import given
from theorems.kit import Matrix, Steps, equal, theorem
from theorems.notation import centred, mean, norm2, outer


@theorem(X=given.data(centred=True))
def one_pass_scatter(X: Matrix) -> Steps:
    n, m, D = len(X.T), mean(X), centred(X)
    yield equal("XXᵀ − n·mmᵀ = DDᵀ", X @ X.T - n * outer(m, m), D @ D.T, norm2(D))
