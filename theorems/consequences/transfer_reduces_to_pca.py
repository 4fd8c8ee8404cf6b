"""When the two domains have the same mean, transfer components are principal components.

Claim.  Let `X` be centred, let its source and its target have the same mean, and take the linear kernel
`K = XᵀX`. Then `B = μI` and `A = K²`. For each eigenpair `(λ, q)` of `S = XXᵀ` with `λ > 0`, the
vector `w = Xᵀq` is not 0, and has

    Aw = (λ²/μ)Bw,

and it embeds each sample at `λ·(q·x)`. So the transfer components are the principal scores, in the same
order. The constraint then whitens them.

Proof.  Equal means say that `Xe = 0`, so `Ke = 0` and `B = μI`. Centring says that `KH = K`, so
`A = KHK = K²`. Now

    Kw = Xᵀ(XXᵀ)q = λXᵀq = λw,

and the embedding `wᵀK` is `λqᵀX`.

Remark.  Without a kernel the pencil is `A = XHXᵀ` and `B = XeeᵀXᵀ + μI`. Equal means again give
`B = μI`, and that is PCA whether or not `X` is centred.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import centred, mean, side_by_side, size
from theorems.specimens import columns


@theorem(
    uses=["transfer_components", "singular_values_are_roots"],
    source=given.data(centred=True),
    target=lambda source: -source,
    half=given.eigenvalues("source"),
    lam=lambda half: 2 * half,
    Q=given.eigenvectors("source"),
)
def transfer_reduces_to_pca(source: Matrix, target: Matrix, lam: Vector, Q: Matrix) -> Steps:
    X = side_by_side(source, target)
    W, s = X.T @ Q, size(X)

    def K(W: Matrix) -> Matrix:
        return X.T @ (X @ W)

    yield equal("Ke = 0, so B = μI", X.T @ (mean(source) - mean(target)), 0, s**2)
    yield equal("without a kernel, Aq = λq", centred(X) @ centred(X).T @ Q, Q * lam, s**2)
    yield equal("KHKw = λ²w", K(centred(K(W).T).T), W * lam**2, s**5)
    yield equal("w embeds x at λ·(q·x)", K(W), (Q.T @ X).T * lam, s**3)


transfer_reduces_to_pca.example(
    source=columns([2, 0], [-2, 0]),
    target=columns([0, 1], [0, -1]),
    half=0,
    lam=[8, 2],
    Q=columns([1, 0], [0, 1]),
)

# fmt: off
transfer_reduces_to_pca.fails(
    "With a kernel the data must be centred. Shifted by (1, 1) they keep their axes, which the pencil then "
    "misses.",
    at="KHKw = λ²w",
    sides=([[296, 108], [-88, -20], [112, 56], [96, 32]], [[192, 4], [-64, 4], [64, 8], [64, 0]]),
    source=columns([3, 1], [-1, 1]), target=columns([1, 2], [1, 0]),
)
transfer_reduces_to_pca.fails(
    "The domains must have the same mean.",
    at="Ke = 0, so B = μI", sides=([8, 8, -8, -8], 0), source=columns([2, 1], [2, -1]),
    target=columns([-2, 1], [-2, -1]),
)
