"""To retain a share of the variance, keep the first axes until their ratios reach it.

Claim.  Let the samples not be all equal, and let `0 < t < 1`. Let `k` be the least count for which the
ratios have `r₁ + … + rₖ ≥ t`. Then the first `k` axes retain the share `t` of the variance, and no plane
of fewer dimensions does.

Proof.  The ratios sum to 1, so there is such a `k`, and the first `k` axes retain `r₁ + … + rₖ`. By Ky
Fan's theorem no plane of dimension `k − 1` retains more than the first `k − 1` axes, and they fall short.

On paper.  All of it, for `k` is found by comparing numbers. The steps test the reference's choice.

Remark.  A program is given 0.8 when 4/5 is meant, and the two differ in binary. So a sum that agrees
with `t` to 15 digits counts as reaching it.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, at_most, less, theorem
from theorems.notation import centred, norm2
from theorems.specimens import Q1, Q2, Q3, G, columns


@theorem(
    uses=["retained_ratio", "ky_fan"],
    X=given.cloud(varying=True),
    t=given.share(),
    Q=given.pca(by_eigenvectors, keep="t").axes(),
    U=given.pca(by_svd, keep="t").axes(),
)
def fewest_axes_for_a_share(X: Matrix, t: Scalar, Q: Matrix, U: Matrix) -> Steps:
    D, nearly = centred(X), t - t / 10**14

    def retained(axes: Matrix) -> Scalar:
        return norm2(axes.T @ D) / norm2(D)

    yield at_most("the axes that each method keeps retain t", nearly, [retained(Q), retained(U)], 1)
    yield less("one axis fewer would not", [retained(Q[:, :-1]), retained(U[:, :-1])], t, 1)


fewest_axes_for_a_share.example(X=G, t="9/10")

# fmt: off
fewest_axes_for_a_share.fails(
    "The share is of the squares `σ²`. Counted on the singular values 18, 12 and 6, it would take every "
    "axis.",
    at="one axis fewer would not", sides=(["9/14", "13/14"], "9/10"), U=columns(Q1, Q2, Q3),
)
fewest_axes_for_a_share.fails(
    "The axis that takes the sum past `t` is kept too.",
    at="the axes that each method keeps retain t", sides=("0.899999999999991", ["13/14", "9/14"]),
    U=columns(Q1),
)
