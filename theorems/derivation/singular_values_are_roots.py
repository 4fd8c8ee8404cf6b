"""The singular values of X are the square roots of the eigenvalues of XXᵀ.

Claim.  Let the real `d×n` matrix `X` have the singular value decomposition `X = UΣVᵀ`, and put `σᵢ = 0`
for `i > n`. Then `XXᵀ` has the eigenvalues `λᵢ = σᵢ²`, and the left singular vectors `uᵢ` are its
eigenvectors. `XᵀX` has the same non-zero eigenvalues, and differs only in its number of zeros.

Proof.  `U` and `V` are orthogonal, and `Σ` has `σ₁ ≥ σ₂ ≥ … ≥ 0` on its diagonal. So

    XXᵀ = UΣVᵀVΣᵀUᵀ = U(ΣΣᵀ)Uᵀ,

where `ΣΣᵀ` is diagonal, with the entries `σᵢ²`. The vector `Xᵀuᵢ = σᵢvᵢ` has length `σᵢ`, and

    XᵀX(Xᵀuᵢ) = Xᵀ(XXᵀuᵢ) = σᵢ²(Xᵀuᵢ).

So each non-zero `σᵢ²` is an eigenvalue of `XᵀX` too.

Remark.  Read backwards, this proves that the decomposition exists: take `U` from the eigenvectors of
`XXᵀ`, and complete the orthonormal vectors `Xᵀuᵢ/σᵢ` to a basis `V`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, identity, norm2, size
from theorems.specimens import G, J, columns


@theorem(
    uses=["scatter_is_psd", "orthonormal_eigenbasis"],
    X=given.data(),
    sigma=given.singular_values(),  # by the SVD, which never forms XXᵀ
    U=given.singular_vectors(),
    lam=given.eigenvalues(),  # by the other method, which does
)
def singular_values_are_roots(X: Matrix, sigma: Vector, U: Matrix, lam: Vector) -> Steps:
    (d, n), Y, scale = X.shape, X.T @ U, norm2(X)
    yield at_most("0 ≤ σ", 0, sigma)
    yield equal("σᵢ = 0 for i > n", sigma[n:], 0, size(X))
    yield equal("σ² = λ", sigma**2, lam, scale)
    yield equal("UᵀU = I", U.T @ U, identity(d), 1)
    yield equal("‖Xᵀu₁‖² = σ₁²", norm2(Y[:, 0]), sigma[0] ** 2, scale)
    yield equal("XXᵀuᵢ = σᵢ²uᵢ", X @ X.T @ U, U * sigma**2, scale)
    yield equal("the Xᵀuᵢ are orthogonal, of length σᵢ", Y.T @ Y, diag(sigma**2), scale)
    yield equal("XᵀX(Xᵀuᵢ) = σᵢ²(Xᵀuᵢ)", X.T @ (X @ Y), Y * sigma**2, scale * size(X))


singular_values_are_roots.example(X=G)

# fmt: off
singular_values_are_roots.fails(
    "A singular value is not the eigenvalue itself.",
    at="σ² = λ", sides=(16, 4), X=[[2]], lam=[4], sigma=[4], U=[[1]],
)
singular_values_are_roots.fails(
    "Still less is it the eigenvalue's square.",
    at="σ² = λ", sides=(256, 4), X=[[2]], lam=[4], sigma=[16], U=[[1]],
)
singular_values_are_roots.fails(
    "Nor is it the magnitude of an eigenvalue of X. Both of those are 0 here.",
    at="σ² = λ", sides=(0, [1, 0]), X=J, lam=[1, 0], sigma=[0, 0], U=identity(2),
)
singular_values_are_roots.fails(
    "X must be real, or its transpose must be conjugated.",
    at="σ² = λ", sides=(1, -1), X=[[1j]], lam=[-1], sigma=[1], U=[[1]],
)
singular_values_are_roots.fails(
    "One sample has one singular value. The second eigenvalue of its scatter is a 0 of padding.",
    at="σᵢ = 0 for i > n", sides=(5, 0), X=columns([5, 0]), lam=[25, 0], sigma=[5, 5], U=identity(2),
)
singular_values_are_roots.fails(
    "With samples as columns, the axes are the left singular vectors. The first right one scores 0.",
    at="‖Xᵀu₁‖² = σ₁²", sides=(0, 1), X=J, lam=[1, 0], sigma=[1, 0], U=columns([0, 1], [1, 0]),
)
