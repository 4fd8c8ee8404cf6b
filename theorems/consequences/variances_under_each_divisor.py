"""The singular values do not depend on the divisor, and each variance is a squared one over it.

Claim.  Let `D` be the centred data, with the axes `qᵢ` and the singular values `σᵢ`. A variance divides a
sum of squares by `n − f`, for a whole number `f` from 0 to `n − 1`, which programs call ddof. For each
such `f`,

    σᵢ² = ‖Dᵀqᵢ‖²,

the variance along `qᵢ` is `σᵢ²/(n − f)`, and if `D ≠ 0` its ratio is `σᵢ²/‖D‖_F²`.

Proof.  `‖Dᵀqᵢ‖² = qᵢᵀSqᵢ = λᵢ`, whose root is `σᵢ`, whichever method finds it. The entries of `Dᵀqᵢ` are
the scores along `qᵢ`, and they have the mean 0, so this is the sum of squares that the variance divides.
The total variance has the same divisor, which therefore cancels from the ratio.

Remark.  `f = 1` is the convention for a sample, and `f = 0` that for a whole population.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import centred, norm2, size
from theorems.specimens import G

first, second = given.pca(by_eigenvectors, ddof="f"), given.pca(by_svd, ddof="f")


@theorem(
    uses=["singular_values_are_roots", "methods_agree"],
    X=given.cloud(varying=True),
    f=given.ddof(),
    Q=second.axes(),
    sigma=second.singular_values(),
    variances=second.variances(),
    ratios=second.ratios(),
    P=first.axes(),
    lam=first.variances(),
)
def variances_under_each_divisor(
    X: Matrix, f: int, Q: Matrix, sigma: Vector, variances: Vector, ratios: Vector, P: Matrix, lam: Vector
) -> Steps:
    D, n = centred(X), len(X.T)
    squares, total = norm2(Q.T @ D, axis=1), norm2(D)
    yield at_most("0 ≤ σᵢ", 0, sigma, size(D))
    yield equal("σᵢ² = ‖Dᵀqᵢ‖²", sigma**2, squares, total)
    yield equal("the variance is σᵢ²/(n − f)", variances * (n - f), squares, total)
    yield equal("the ratio is σᵢ²/‖D‖_F²", ratios * total, squares, total)
    yield equal("the other method has the same divisor", lam * (n - f), norm2(P.T @ D, axis=1), total)


variances_under_each_divisor.example(X=G, f=0)

# fmt: off
variances_under_each_divisor.fails(
    "A singular value is not a standard deviation, which is smaller by the root of the divisor.",
    at="σᵢ² = ‖Dᵀqᵢ‖²", sides=([81, 36, 9], [324, 144, 36]), sigma=[9, 6, 3],
)
variances_under_each_divisor.fails(
    "`f = 0` is a divisor like any other, and does not mean the usual one.",
    at="the variance is σᵢ²/(n − f)", sides=([432, 192, 48], [324, 144, 36]), variances=[108, 48, 12],
)
