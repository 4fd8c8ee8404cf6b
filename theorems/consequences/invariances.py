"""Moving, turning, magnifying or shuffling the data does to the PCA just what it should.

Claim.  Let `yᵢ = cRxᵢ + t`, taken in any order, where `R` is orthogonal and `c ≠ 0`. Then the variances
of `Y` are `c²` times those of `X`, the ratios are the same, and `R` carries the axes of `X` to axes of
`Y`.

Proof.  The scatter about the mean is `S = Σᵢ (xᵢ − m)(xᵢ − m)ᵀ`. A sum does not depend on the order of
its terms. A translation moves `m` along with every sample, and so changes no term. Each deviation is
multiplied by `cR`, so the scatter becomes `c²RSRᵀ`. If `Sq = λq`, then

    c²RSRᵀ(Rq) = c²RSq = c²λ(Rq).

Remark.  To rescale one feature alone is none of these, and it does change the answer. A PCA depends on
the units of its features, unless each is first divided by its standard deviation.
"""

from reference.minimal import by_eigenvectors
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import centred, norm2, size
from theorems.specimens import CROSS, W_NORMAL, W, columns
from theorems.spectra import variances

pca = given.pca(by_eigenvectors)


@theorem(
    uses=["centring_is_optimal", "methods_agree"],
    X=given.cloud(),
    lam=pca.variances(),
    Q=pca.axes(),
    t=given.vector(like="X"),
    R=given.orthogonal(),
    c=given.number(),
    order=given.permutation(),
)
def invariances(
    X: Matrix, lam: Vector, Q: Matrix, t: Vector, R: Matrix, c: Scalar, order: list[int]
) -> Steps:
    def covariance(X: Matrix) -> Matrix:
        D = centred(X)
        return D @ D.T / (len(order) - 1)

    def scale(Y: Matrix, c: Scalar = 1) -> float:
        """Moving a sample rounds it by a roundoff of its distance from the origin, not from the mean."""
        return size(X * c, t) * size(centred(X) * c, centred(Y))

    C = covariance(X)
    moved, turned, Y = (X.T + t).T, R @ X, (c * (R @ X[:, order]).T + t).T
    yield equal("shuffling changes nothing", covariance(X[:, order]), C, norm2(centred(X)))
    yield equal("translation changes nothing", covariance(moved), C, scale(moved))
    yield equal("R turns S into RSRᵀ", covariance(turned), R @ C @ R.T, scale(turned))
    yield equal("the axes turn with R", covariance(Y) @ R @ Q, R @ Q * lam * c**2, scale(Y, c))
    yield equal("the variances grow by c²", variances(Y), lam * c**2, scale(Y, c))


invariances.example(X=CROSS, t=[1, 1], R=columns(W, W_NORMAL), c=3, order=[2, 0, 3, 1])

# fmt: off
invariances.fails(
    "R must be orthogonal. Doubling one feature turns shares of 4/5 and 1/5 into equal ones.",
    at="the variances grow by c²", sides=(["8/3", "8/3"], ["8/3", "2/3"]), R=[[1, 0], [0, 2]], c=1,
)
invariances.fails(
    "A variance grows by the square of the magnification.",
    at="the variances grow by c²", sides=([24, 6], [8, 2]), instead=lambda lam, c: lam * c,
)
