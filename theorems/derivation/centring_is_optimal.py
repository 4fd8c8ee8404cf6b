"""Of all parallel planes, the one through the mean fits the data best.

Claim.  PCA seeks the plane with the least sum of squared distances to the samples. Let `m` be the mean
of the samples `x₁, …, xₙ`, and let `P` project orthogonally on a subspace, so that `I − P` keeps the
part of a vector that is off it. The plane through a point `c`, parallel to that subspace, misses the
samples by

    misfit(c) = Σᵢ ‖(I − P)(xᵢ − c)‖².

Then `misfit(m) ≤ misfit(c)`, with equality exactly when the plane through `c` contains `m`.

Proof.  Write `xᵢ − c = dᵢ + (m − c)`, where `dᵢ = xᵢ − m`. The deviations `dᵢ` sum to 0, so the cross
terms vanish from

    Σᵢ (xᵢ − c)(xᵢ − c)ᵀ = Σᵢ dᵢdᵢᵀ + n(m − c)(m − c)ᵀ.

Multiply by `I − P` on both sides, and take the trace:

    misfit(c) = misfit(m) + n‖(I − P)(m − c)‖².

The last term is never negative, and is 0 exactly when `m − c` lies in the subspace.

Remark.  So we may move the origin to the mean, and look only at planes through the origin.
"""

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, mean, norm2, outer, size
from theorems.specimens import columns, points


@theorem(
    X=given.cloud(),
    m=given.pca(by_svd).mean(),
    D=lambda X, m: (X.T - m).T,
    c=given.real("d", like="X"),
    U=given.frame(),
)
def centring_is_optimal(X: Matrix, m: Vector, D: Matrix, c: Vector, U: Matrix) -> Steps:
    d, n = X.shape
    C, away = (X.T - c).T, identity(d) - U @ U.T
    scale = size(X, C) * size(C, D)

    def misfit(point: Vector) -> Scalar:
        return norm2((X.T - point) @ away)

    yield equal("Σ dᵢ = 0", D.sum(axis=1), 0, size(X))
    yield equal("scatter about c = DDᵀ + n(m − c)(m − c)ᵀ", C @ C.T, D @ D.T + n * outer(m - c, m - c), scale)
    yield at_most("misfit(m) ≤ misfit(c)", misfit(m), misfit(c), scale, slack=n * norm2(away @ (m - c)))
    yield equal("sliding along the plane changes nothing", misfit(m + U @ (U.T @ (c - m))), misfit(m), scale)


centring_is_optimal.example(
    X=points([[2, 1], [2, -1]], eigenvalues=[2, 0], axes=[[0, 1], [1, 0]]), c=[1, 3], U=columns([0, 1])
)

# fmt: off
centring_is_optimal.fails(
    "The origin cannot stand in for the mean: the line through it misses two points that a line can fit.",
    at="misfit(m) ≤ misfit(c)", sides=(8, 2), m=[0, 0],
)
centring_is_optimal.fails(
    "Centring takes the mean of each feature over the samples, not of each sample over its features.",
    at="Σ dᵢ = 0", sides=([2, -2], 0), D=lambda X: X - mean(X.T),
)
