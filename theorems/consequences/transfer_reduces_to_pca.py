"""With a linear kernel and domains of the same mean, transfer components are principal components.

Claim.  Let `X` be centred, take the linear kernel `K = XᵀX`, and let `s` be the mean of the source less
that of the target. For each eigenpair `(λ, q)` of `S = XXᵀ`, the vector `w = Xᵀq` has

    Aw = λ²w   and   Bw = μw + λ(q·s)Xᵀs,

and it embeds each sample at `λ·(q·x)`. So if `s = 0`, the pencil has the eigenvalues `λ²/μ`, and the
transfer components are multiples of the principal scores, in the same order. The constraint then whitens
them.

Proof.  `Kw = Xᵀ(XXᵀ)q = λw`, so the embedding `wᵀK` is `λqᵀX`. Centring says that `KH = K`, so
`A = KHK = K²`. Lastly `s = Xe`, so `Ke = Xᵀs`, and `eᵀKw = λ(q·s)`.

If `s = 0` then `B = μI`, and each `w` with `λ > 0` is an eigenvector of the pencil. These span the columns
of `A`, so its other eigenvalues are 0.

On paper.  That the pencil has no other positive eigenvalues, which is a matter of rank.

Remark.  Without a kernel the pencil is `A = XHXᵀ` and `B = ssᵀ + μI`. Equal means again give `B = μI`,
and that is PCA whether or not `X` is centred.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, theorem
from theorems.notation import centred, identity, outer, side_by_side, size
from theorems.specimens import CROSS, columns
from theorems.transfer import forms, shift


@theorem(
    uses=["transfer_components"],
    X=given.data(centred=True),
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
    sources=given.count("n"),  # the number of source points in `X`
    mu=given.positive(like="X"),
)
def transfer_reduces_to_pca(X: Matrix, lam: Vector, Q: Matrix, sources: int, mu: Scalar) -> Steps:
    A, B = forms(X.T @ X, sources, mu)
    W, s, scale = X.T @ Q, shift(X, sources), size(X)
    yield equal("w embeds x at λ·(q·x)", W.T @ X.T @ X, lam[:, None] * (Q.T @ X), scale**3)
    yield equal("Aw = λ²w", A @ W, W * lam**2, scale**5)
    yield equal("Bw = μw + λ(q·s)Xᵀs", B @ W, W * mu + outer(s @ X, lam * (s @ Q)), (mu + scale**4) * scale)

    balanced = side_by_side(centred(X[:, :sources]), centred(X[:, sources:]))
    _, B = forms(balanced.T @ balanced, sources, mu)
    yield equal("equal means give B = μI", B, identity(len(B)) * mu, mu + scale**4)


transfer_reduces_to_pca.example(X=CROSS, sources=2, mu=1)

# fmt: off
transfer_reduces_to_pca.fails(
    "With a kernel the data must be centred. Shifted by `(1, 1)` they keep their axes, which the pencil "
    "then misses.",
    at="Aw = λ²w",
    sides=([[296, 108], [-88, -20], [112, 56], [96, 32]], [[192, 4], [-64, 4], [64, 8], [64, 0]]),
    X=CROSS.X.T + 1, lam=[8, 2], Q=identity(2),
)
transfer_reduces_to_pca.fails(
    "The domains must have the same mean, or `B` is not `μI`.",
    at="Bw = μw + λ(q·s)Xᵀs",
    sides=([[514, 1], [514, -1], [-514, 1], [-514, -1]], [[2, 1], [2, -1], [-2, 1], [-2, -1]]),
    instead=lambda X, Q, mu: X.T @ Q * mu,
    X=columns([2, 1], [2, -1], [-2, 1], [-2, -1]), lam=[16, 4], Q=identity(2),
)
