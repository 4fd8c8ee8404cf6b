"""The singular values of `X` are the square roots of the eigenvalues of `XXᵀ`.

Claim.  Let the real `d×n` matrix `X` have the singular value decomposition `X = UΣVᵀ`, and put `σᵢ = 0`
for `i > n`. Then `XXᵀ` has the eigenvalues `λᵢ = σᵢ²`, and the left singular vectors `uᵢ` are its
eigenvectors. `XᵀX` has the same non-zero eigenvalues, and differs only in its number of zeros.

Proof.  `U` and `V` are orthogonal, and `Σ` has `σ₁ ≥ σ₂ ≥ … ≥ 0` on its diagonal. So

    XXᵀ = UΣVᵀVΣᵀUᵀ = U(ΣΣᵀ)Uᵀ,

where `ΣΣᵀ` is diagonal, with the entries `σᵢ²`. So `U` is an orthonormal eigenbasis of `XXᵀ`, and
every such basis has the same eigenvalues.

The vectors `Xᵀuᵢ = σᵢvᵢ` are orthogonal, with the lengths `σᵢ`, and

    XᵀX(Xᵀuᵢ) = Xᵀ(XXᵀuᵢ) = σᵢ²(Xᵀuᵢ).

So each non-zero `σᵢ²` is an eigenvalue of `XᵀX` too. Exchange `X` and `Xᵀ` for the converse.

On paper.  That the decomposition exists, and that `σᵢ = 0` for `i > n`, which is a matter of rank. The
machine starts from `XXᵀ = U(ΣΣᵀ)Uᵀ`.

Remark.  Read backwards, this proves that the decomposition exists: take `U` from the eigenvectors
of `XXᵀ`, and complete the orthonormal vectors `Xᵀuᵢ/σᵢ` to a basis `V`. There is room for only `n` of them.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, identity, norm2, size, slack_of
from theorems.specimens import G, J, columns


@theorem(
    uses=["eigenvalues_are_unique"],
    X=given.data(),
    sigma=given.singular_values(),  # by the SVD, which never forms XXᵀ
    U=given.singular_vectors(),
    lam=given.eigenvalues(),  # by the other method, which does
    Q=given.eigenvectors(),
    k=given.count("d", proper=False),
)
def singular_values_are_roots(X: Matrix, sigma: Vector, U: Matrix, lam: Vector, Q: Matrix, k: int) -> Steps:
    Y, scale = X.T @ U, norm2(X)
    yield at_most("0 ≤ σ", 0, sigma)
    yield equal("UᵀU = I", U.T @ U, identity(len(U)), 1)
    yield equal("XXᵀuᵢ = σᵢ²uᵢ", X @ X.T @ U, U * sigma**2, scale)
    unique = slack_of("eigenvalues_are_unique", "λₖ = μₖ", lam=sigma**2, Q=U, mu=lam, U=Q, k=k)
    yield equal("σₖ² = λₖ", sigma[k - 1] ** 2, lam[k - 1], scale, slack=unique)

    yield equal("the Xᵀuᵢ are orthogonal, of length σᵢ", Y.T @ Y, diag(sigma**2), scale)
    yield equal("XᵀX(Xᵀuᵢ) = σᵢ²(Xᵀuᵢ)", X.T @ (X @ Y), Y * sigma**2, scale * size(X))


singular_values_are_roots.example(X=G, k=1)

# fmt: off
singular_values_are_roots.fails(
    "A singular value is not the eigenvalue itself.",
    at="σₖ² = λₖ", sides=(16, 4), X=[[2]], lam=[4], Q=[[1]], sigma=[4], U=[[1]],
)
singular_values_are_roots.fails(
    "Still less is it the eigenvalue's square.",
    at="σₖ² = λₖ", sides=(256, 4), X=[[2]], lam=[4], Q=[[1]], sigma=[16], U=[[1]],
)
singular_values_are_roots.fails(
    "Nor is it the magnitude of an eigenvalue of `X`. Both of those are 0 here.",
    at="σₖ² = λₖ", sides=(0, 1), X=J, lam=[1, 0], Q=identity(2), sigma=[0, 0], U=identity(2),
)
singular_values_are_roots.fails(
    "`X` must be real, or its transpose must be conjugated.",
    at="σₖ² = λₖ", sides=(1, -1), X=[[1j]], lam=[-1], Q=[[1]], sigma=[1], U=[[1]],
)
singular_values_are_roots.fails(
    "One sample has one singular value. The second eigenvalue of its scatter is a 0 of padding.",
    at="σₖ² = λₖ", sides=(25, 0), X=columns([5, 0]), lam=[25, 0], Q=identity(2), sigma=[5, 5], U=identity(2),
    k=2,
)
singular_values_are_roots.fails(
    "With samples as columns, the axes are the left singular vectors. The first right one scores 0.",
    at="the Xᵀuᵢ are orthogonal, of length σᵢ", sides=([[0, 0], [0, 1]], [[1, 0], [0, 0]]), X=J, lam=[1, 0],
    Q=identity(2), sigma=[1, 0], U=columns([0, 1], [1, 0]),
)
