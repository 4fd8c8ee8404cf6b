"""For centred data, the mean squared projection is the variance along the axis.

Claim.  Let the samples sum to 0, and let `pᵢ = xᵢ·u` for a unit vector `u`. The variance of the `pᵢ`,
with the divisor `n`, is

    Var p = (1/n) Σᵢ (xᵢ·u)².

Proof.  The mean of the projections is `(1/n) Σᵢ xᵢ·u = 0·u = 0`. The variance is the mean of the
squared deviations from that mean, and so is the mean of the squares.

Remark.  "Least squared distance" and "greatest variance" are thus one problem. With the divisor `n − 1`
every variance grows by the same factor, and the best axis stays where it was.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import mean, norm2, size
from theorems.specimens import CROSS, Q1, G, columns


@theorem(X=given.data(centred=True), u=given.unit_vector(), p=lambda X, u: u @ X)
def projection_is_variance(X: Matrix, p: Vector) -> Steps:
    variance = mean((p - mean(p)) ** 2)
    yield equal("the projections have mean 0", mean(p), 0, size(X))
    yield equal("Var p = mean of (xᵢ·u)²", variance, mean(p**2), norm2(X) / len(p))


projection_is_variance.example(X=CROSS, u=[1, 0])

# fmt: off
projection_is_variance.fails(
    "The data must be centred: two points that both project to 2 have no variance at all.",
    at="Var p = mean of (xᵢ·u)²", sides=(0, 4), X=columns([2, 1], [2, -1]),
)
projection_is_variance.fails(
    "The divisor is `n` on both sides. Dividing one of them by `n − 1` gives the sample variance.",
    at="Var p = mean of (xᵢ·u)²", sides=(81, 108), instead=lambda p: sum(p**2) / (len(p) - 1), X=G, u=Q1,
)
projection_is_variance.fails(
    "The variance is not the square of the mean absolute projection.",
    at="Var p = mean of (xᵢ·u)²", sides=(2, 1), instead=lambda p: mean(abs(p)) ** 2,
)
projection_is_variance.fails(
    "Nor is it the square of the mean projection, which is 0 on every axis.",
    at="Var p = mean of (xᵢ·u)²", sides=(81, 0), instead=lambda p: mean(p) ** 2, X=G, u=Q1,
)
