"""The first k axes keep the share (σ₁² + … + σₖ²)/(σ₁² + … + σ_d²) of the variance.

Claim.  Suppose that the samples are not all equal. Let `D` be the centred data, let `P` project on its
first `k` axes, and let `rᵢ = σᵢ²/(σ₁² + … + σ_d²)`. With Frobenius norms, the retained ratio is

    r₁ + … + rₖ = ‖PD‖²/‖D‖² = 1 − ‖D − PD‖²/‖D‖².

It never falls as `k` grows. It is at least `k/d`, with equality only for a round cloud when `k < d`, and
it reaches 1 at the rank of `D`.

Proof.  `‖D‖² = tr DDᵀ = Σᵢ σᵢ²`, and this is positive, since `D ≠ 0`. Likewise

    ‖PD‖² = ‖Dᵀq₁‖² + … + ‖Dᵀqₖ‖² = σ₁² + … + σₖ².

Pythagoras gives the second form. The `rᵢ` descend, are never negative, and sum to 1. So the first `k`
of them are on average at least `1/d`, and their sum is 1 as soon as the rest are 0.
"""

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import centred, norm2
from theorems.specimens import G, points

kept, whole = given.pca(by_svd, keep="k"), given.pca(by_svd)


@theorem(
    uses=["distance_plus_projection", "methods_agree"],
    X=given.cloud(),
    k=given.count(),
    Q=kept.axes(),
    r=kept.ratios(),
    every=whole.ratios(),
)
def retained_ratio(X: Matrix, k: int, Q: Matrix, r: Vector | None, every: Vector | None) -> Steps:
    D, d = centred(X), len(X)
    all_equal = all((x == X[:, 0]).all() for x in X.T)
    yield equal("the ratio is undefined just when the samples are all equal", r is None, all_equal)
    if r is None or every is None:
        return

    total, projected = norm2(D), Q @ (Q.T @ D)
    yield equal("r₁ + … + rₖ = ‖PD‖²/‖D‖²", sum(r), norm2(projected) / total, 1)
    yield equal("r₁ + … + rₖ = 1 − ‖D − PD‖²/‖D‖²", sum(r), 1 - norm2(D - projected) / total, 1)
    yield equal("keeping more axes leaves the first k shares alone", r, every[:k], 1)
    yield at_most("the shares descend", every[1:], every[:-1], 1)
    yield at_most("no share is negative", 0, every, 1)
    yield equal("all the shares sum to 1", sum(every), 1, 1)
    yield at_most("k ≤ d(r₁ + … + rₖ)", k, d * sum(r), d)
    later = [*every[k:], *[0] * (d - len(every))]
    slack = sum(a - b for a in r for b in later)
    yield equal("the slack is Σ (rᵢ − rⱼ), i ≤ k < j", d * sum(r) - k, slack, d)


retained_ratio.example(X=G, k=1)

# fmt: off
retained_ratio.fails(
    "Equal samples have no variance to share, so the first axis does not explain all of it.",
    at="the ratio is undefined just when the samples are all equal", sides=(0, 1),
    X=points([[1, 1], [1, 1]], eigenvalues=[0, 0]), r=[1],
)
retained_ratio.fails(
    "The shares are of the squares σ², not of the singular values 18, 12 and 6.",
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
