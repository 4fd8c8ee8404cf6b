"""Without centring, a PCA finds the axes of the data as seen from the origin.

Claim.  Let `n ≥ 2`. A PCA that is told not to centre takes `m = 0`. Its axes `Q` are eigenvectors of `XXᵀ`,
and its scores are `Z = QᵀX`. Each of its variances is the sum of the squares of the scores over `n − 1`.
That exceeds their sample variance by `n/(n − 1)` times the square of their mean.

Proof.  The algebra of the derivation holds for any `X`, so `XXᵀQ = QΛ` and `ZZᵀ = Λ`. For one row `z` of
`Z`, whose entries have the mean `a`,

    Σᵢ zᵢ² = Σᵢ (zᵢ − a)² + na².
"""

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import centred, mean, norm2, size
from theorems.specimens import columns

pca = given.pca(by_svd, center=False)


@theorem(
    uses=["singular_values_are_roots"],
    X=given.data(),
    m=pca.mean(),
    Q=pca.axes(),
    variances=pca.variances(),
    Z=pca.scores(),
)
def axes_about_the_origin(X: Matrix, m: Vector, Q: Matrix, variances: Vector, Z: Matrix) -> Steps:
    n = len(X.T)
    lam = variances * (n - 1)
    yield equal("m = 0", m, 0)
    yield equal("XXᵀQ = QΛ", X @ X.T @ Q, Q * lam, norm2(X))
    yield equal("Z = QᵀX", Z, Q.T @ X, size(X))
    yield equal("λ = Σ (zᵢ − a)² + na²", lam, norm2(centred(Z), axis=1) + n * mean(Z) ** 2, norm2(X))


axes_about_the_origin.example(
    X=columns([2, 1], [2, -1]), m=[0, 0], Q=columns([1, 0], [0, 1]), variances=[8, 2], Z=[[2, 2], [1, -1]]
)

# fmt: off
axes_about_the_origin.fails(
    "These are not variances in the usual sense. Along the first axis the two samples do not vary at all.",
    at="λ = Σ (zᵢ − a)² + na²", sides=([8, 2], [0, 2]), instead=lambda Z: norm2(centred(Z), axis=1),
)
