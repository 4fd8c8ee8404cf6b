"""The first `k` axes keep the share `(σ₁² + … + σₖ²)/(σ₁² + … + σ_d²)` of the variance.

Claim.  Suppose that the samples are not all equal. Let `D` be the centred data, let `P` project on its
first `k` axes, and let `rᵢ = σᵢ²/(σ₁² + … + σ_d²)`. With Frobenius norms, the retained ratio is

    r₁ + … + rₖ = ‖PD‖²/‖D‖² = 1 − ‖D − PD‖²/‖D‖².

It never falls as `k` grows. It is at least `k/d`, with equality only for a round cloud when `k < d`, and
it reaches 1 at the rank of `D`.

Proof.  `‖D‖² = tr DDᵀ = Σᵢ σᵢ²`, and this is positive, since `D ≠ 0`. Likewise

    ‖PD‖² = ‖Dᵀq₁‖² + … + ‖Dᵀqₖ‖² = σ₁² + … + σₖ².

Pythagoras gives the second form. The `rᵢ` are never negative, and sum to 1. They descend, so

    d(r₁ + … + rₖ) − k = Σ (rᵢ − rⱼ),  summed over i ≤ k < j,

has no negative term, and is 0 only if all the shares are equal. The `σᵢ` past the rank are 0, so there the
sum is already 1.

On paper.  That the `σᵢ` past the rank are 0.

Remark.  A PCA of `n < d` samples has only `n` axes. The check counts the other shares as 0.
"""

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import centred, norm2
from theorems.specimens import G

kept, whole = given.pca(by_svd, keep="k"), given.pca(by_svd)


@theorem(
    uses=["distance_plus_projection", "singular_values_are_roots"],
    X=given.cloud(varying=True),
    k=given.count(proper=False),
    Q=kept.axes(),
    r=kept.ratios(),
    every=whole.ratios(),  # `(r₁, …, r_d)`
)
def retained_ratio(X: Matrix, k: int, Q: Matrix, r: Vector, every: Vector) -> Steps:
    D, d = centred(X), len(X)
    total, projected = norm2(D), Q @ (Q.T @ D)
    yield equal("r₁ + … + rₖ = ‖PD‖²/‖D‖²", sum(r), norm2(projected) / total, 1)
    yield equal("r₁ + … + rₖ = 1 − ‖D − PD‖²/‖D‖²", sum(r), 1 - norm2(D - projected) / total, 1)
    yield at_most("no share is negative", 0, every, 1)
    yield equal("all the shares sum to 1", sum(every), 1, 1)

    drops, missing = r[:, None] - every[k:], d - len(every)
    yield at_most("k ≤ d(r₁ + … + rₖ)", k, d * sum(r), d, slack=drops.sum() + missing * sum(r))


retained_ratio.example(X=G, k=1)

# fmt: off
retained_ratio.fails(
    "The shares are of the squares `σ²`, not of the singular values 18, 12 and 6.",
    at="r₁ + … + rₖ = ‖PD‖²/‖D‖²", sides=("1/2", "9/14"), r=["18/36"],
)
retained_ratio.fails(
    "Nor are they of the squares of the eigenvalues.",
    at="r₁ + … + rₖ = ‖PD‖²/‖D‖²", sides=("81/98", "9/14"), r=["81/98"],
)
retained_ratio.fails(
    "The denominator counts every axis. Over the kept ones alone, the ratio is always 1.",
    at="r₁ + … + rₖ = ‖PD‖²/‖D‖²", sides=(1, "9/14"), r=[1],
)
retained_ratio.fails(
    "The axes must be in descending order. The last one keeps less than its even share.",
    at="k ≤ d(r₁ + … + rₖ)", sides=(1, "3/14"), Q=G.components[2:].T, r=["1/14"],
    every=["1/14", "4/14", "9/14"],
)
