"""Moving, turning, magnifying or shuffling the data does to the PCA just what it should.

Claim.  Let `yᵢ = cRxᵢ + t`, taken in any order, where `R` is orthogonal and `c ≠ 0`. Then `R` carries
the axes of `X` to axes of `Y`, the variances of `Y` are `c²` times those of `X`, and the ratios are the
same. For there to be ratios, the samples must not be all equal.

Proof.  The scatter about the mean is `S = Σᵢ (xᵢ − m)(xᵢ − m)ᵀ`. A sum does not depend on the order of
its terms. A translation moves `m` along with every sample, and so changes no term. Each deviation is
multiplied by `cR`, so the scatter becomes `c²RSRᵀ`. If `Sq = λq`, then

    c²RSRᵀ(Rq) = c²RSq = c²λ(Rq).

The vectors `Rqᵢ` are orthonormal, and their variances make up the whole variance of `Y`, so no axis is
missing. That whole has grown by `c²` too, which leaves each ratio as it was.

Remark.  To rescale one feature alone is none of these, and it can change the answer. A PCA depends on
the units of its features, unless each is first divided by its standard deviation.
"""

from reference.minimal import by_eigenvectors
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import centred, identity, norm2, size, trace
from theorems.specimens import CROSS, W_NORMAL, W, columns

pca = given.pca(by_eigenvectors)


def covariance(X: Matrix) -> Matrix:
    D = centred(X)
    return D @ D.T / (len(X.T) - 1)


@theorem(
    X=given.cloud(varying=True),
    lam=pca.variances(),
    ratios=pca.ratios(),
    Q=pca.axes(),
    t=given.real("d", like="X"),
    R=given.orthogonal(),
    c=given.number(),
    order=given.permutation(),
)
def invariances(
    X: Matrix, lam: Vector, ratios: Vector, Q: Matrix, t: Vector, R: Matrix, c: Scalar, order: list[int]
) -> Steps:
    def scale(Y: Matrix, c: Scalar = 1) -> float:
        """Moving a sample rounds it by a roundoff of its distance from the origin, not from the mean."""
        return size(X * c, t) * size(centred(X) * c, centred(Y))

    C, moved, turned = covariance(X), X + t[:, None], R @ X
    yield equal("shuffling changes nothing", covariance(X[:, order]), C, norm2(centred(X)))
    yield equal("translation changes nothing", covariance(moved), C, scale(moved))
    yield equal("R turns S into RSRᵀ", covariance(turned), R @ C @ R.T, scale(turned))

    Y, axes = c * (R @ X[:, order]) + t[:, None], R @ Q
    variances, total = norm2(axes.T @ centred(Y), axis=1) / (len(Y.T) - 1), trace(covariance(Y))
    yield equal("the axes turn with R", covariance(Y) @ axes, axes * lam * c**2, scale(Y, c))
    yield equal("they stay orthonormal", axes.T @ axes, identity(len(Q.T)), 1)
    yield equal("the variances grow by c²", variances, lam * c**2, scale(Y, c))
    yield equal("they make up the whole variance", sum(variances), total, scale(Y, c))
    yield equal("the ratios are the same", variances, ratios * total, scale(Y, c))


invariances.example(X=CROSS, t=[1, 1], R=columns(W, W_NORMAL), c=3, order=[2, 0, 3, 1])

# fmt: off
invariances.fails(
    "`R` must be orthogonal. Doubling one feature changes the shares.",
    at="the ratios are the same", sides=(["8/3", "32/3"], ["64/15", "16/15"]), R=[[1, 0], [0, 2]], c=1,
)
invariances.fails(
    "A variance grows by the square of the magnification.",
    at="the variances grow by c²", sides=([24, 6], [8, 2]), instead=lambda lam, c: lam * c,
)
