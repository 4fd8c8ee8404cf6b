"""Eigenvectors and the SVD give the same variances, and across a gap the same planes.

Claim.  Let `D` be the centred data. Let `λᵢ` and `qᵢ` come from the eigenvectors of `S = DDᵀ`, and let
`σᵢ` and `uᵢ` come from the SVD of `D`. Then `λᵢ = σᵢ²` for every `i`. If `λₖ > λₖ₊₁`, the first `k`
axes of either method span the same plane:

    QₖQₖᵀ = UₖUₖᵀ.

Proof.  Both sets of axes are orthonormal eigenvectors of `S`, in descending order, so they have the
same eigenvalues. By the symmetry of `S`,

    (λᵢ − λⱼ)qᵢᵀuⱼ = (Sqᵢ)ᵀuⱼ − qᵢᵀ(Suⱼ) = 0.

If `λₖ > λₖ₊₁`, each of `u₁, …, uₖ` is therefore perpendicular to every `qᵢ` with `i > k`, and so lies
in the span of `q₁, …, qₖ`.

Remark.  No more than this is true. An axis is fixed only up to its sign, and at a tie only up to a
rotation. The check multiplies by the gap, so that it covers ties and near-ties with no special case.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import centred, norm2
from theorems.specimens import CROSS, ISO, W_NORMAL, W, columns

first, second = given.pca(by_eigenvectors), given.pca(by_svd)


@theorem(
    uses=["top_eigenvector_maximises", "later_axes", "singular_values_are_roots", "stretch_le_sigma1"],
    X=given.cloud(),
    Q=first.axes(),
    lam=first.variances(),
    U=second.axes(),
    sigma2=second.variances(),
    k=given.count(),
    gap=lambda lam, k: lam[k - 1] - lam[k],
)
def methods_agree(X: Matrix, Q: Matrix, lam: Vector, U: Matrix, sigma2: Vector, k: int, gap: Scalar) -> Steps:
    D, divisor = centred(X), len(X.T) - 1  # each method reports its values over n − 1
    Qk, Uk, scale = Q[:, :k], U[:, :k], norm2(D) / divisor
    yield equal("the first method finds eigenpairs of S", D @ D.T @ Q / divisor, Q * lam, scale)
    yield equal("the second finds how Dᵀ stretches", norm2(D.T @ U, axis=0) / divisor, sigma2, scale)
    yield equal("λ = σ²", lam, sigma2, scale)
    yield equal("(λᵢ − λⱼ)qᵢᵀuⱼ = 0", (lam.reshape(-1, 1) - sigma2) * (Q.T @ U), 0, scale)
    yield equal("gap·QₖQₖᵀ = gap·UₖUₖᵀ", Qk @ Qk.T * gap, Uk @ Uk.T * gap, scale)


methods_agree.example(X=CROSS, U=columns([-1, 0], [0, 1]), k=1)

# fmt: off
methods_agree.fails(
    "Without a gap the planes may differ. Any two perpendicular axes are right for a round cloud.",
    at="gap·QₖQₖᵀ = gap·UₖUₖᵀ", sides=([[1, 0], [0, 0]], [["16/25", "12/25"], ["12/25", "9/25"]]), X=ISO,
    U=columns(W, W_NORMAL), gap=1,
)
methods_agree.fails(
    "Even with a gap the axes need not agree entry by entry, for −q₁ is as good as q₁.",
    at="gap·QₖQₖᵀ = gap·UₖUₖᵀ", sides=([[2, 0], [0, 0]], [[-2, 0], [0, 0]]),
    instead=lambda Q, U, k, gap: U[:, :k] @ Q[:, :k].T * gap,
)
