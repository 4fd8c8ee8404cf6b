"""Along the principal axes the data are uncorrelated, and nothing is lost.

Claim.  Let `D` be the data less their mean `m`, and let the columns of `Q` be the principal axes. The
scores `Z = QᵀD` have the mean 0 and a diagonal covariance matrix,

    ZZᵀ/(n − 1) = Λ/(n − 1),

whose entries are the explained variances. The samples can be rebuilt from them: `xᵢ = m + Qzᵢ`.

Proof.  The columns of `D` sum to 0, and hence so do those of `Z`. With `S = DDᵀ`,

    ZZᵀ = QᵀSQ = QᵀQΛ = Λ.

The axes span every deviation, so `QZ = QQᵀD = D`.

On paper.  That `min(d, n)` axes are enough to span the deviations, which is a matter of rank.

Remark.  This is what PCA set out to do: to replace correlated features by uncorrelated ones, in order
of size.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import centred, diag, identity, mean, norm2, size
from theorems.specimens import CROSS, W_NORMAL, G, W, columns

pca = given.pca(by_eigenvectors)


@theorem(
    uses=["centring_is_optimal", "orthonormal_eigenbasis"],
    X=given.cloud(),
    Q=pca.axes(),
    variances=pca.variances(),
    Z=pca.scores(),
    rebuilt=given.pca(by_svd).reconstruction(),  # the rebuilt `X`: XXᵀ may have lost a tiny variance's axis
)
def scores_are_uncorrelated(X: Matrix, Q: Matrix, variances: Vector, Z: Matrix, rebuilt: Matrix) -> Steps:
    D, n = centred(X), len(X.T)
    yield equal("QᵀQ = I", Q.T @ Q, identity(len(Q.T)), 1)
    yield equal("QᵀSQ = Λ", Q.T @ (D @ D.T) @ Q, diag(variances) * (n - 1), norm2(D))

    # The scores are measured from a mean that was rounded, so X itself enters their scale.
    yield equal("Z = QᵀD", Z, Q.T @ D, size(X))
    yield equal("the scores have mean 0", mean(Z), 0, size(X))
    yield equal("ZZᵀ/(n − 1) is diagonal", Z @ Z.T / (n - 1), diag(variances), size(X) * size(D) / (n - 1))
    yield equal("m + Qzᵢ = xᵢ", rebuilt, X, size(X))


scores_are_uncorrelated.example(X=G)

# fmt: off
scores_are_uncorrelated.fails(
    "Not every orthonormal basis will do. Along turned axes the scores are correlated.",
    at="QᵀSQ = Λ", sides=([["146/25", "-72/25"], ["-72/25", "104/25"]], [["146/25", 0], [0, "104/25"]]),
    X=CROSS, Q=columns(W, W_NORMAL), variances=["146/75", "104/75"],
)
scores_are_uncorrelated.fails(
    "The scores do not have unit variance. To make it so is a further step, called whitening.",
    at="ZZᵀ/(n − 1) is diagonal", sides=(diag([108, 48, 12]), identity(3)),
    instead=lambda Z: identity(len(Z)),
)
