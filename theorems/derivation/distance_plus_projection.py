"""To lose the least squared distance is to keep the most squared projection.

Claim.  Let the samples `xᵢ` be the columns of the `d×n` matrix `X`. Let `U` be `d×k` with orthonormal
columns, and let `hᵢ` be the distance from `xᵢ` to their span. Then `hᵢ² = ‖xᵢ‖² − ‖Uᵀxᵢ‖²`, and so,
with `S = XXᵀ`,

    Σᵢ hᵢ² = tr S − tr UᵀSU.

Proof.  Since `UᵀU = I`, the matrix `P = UUᵀ` has `P² = P = Pᵀ` and trace `k`: it is the orthogonal
projection on the span. For one column `u` it sends `x` to `(x·u)u`, so `x·u` is the signed length of
the shadow of `x`.

The remainder `x − Px` is perpendicular to the span, so its length is `h`. It makes a right triangle
with `Px` and `x`, and `‖Px‖ = ‖Uᵀx‖`. Pythagoras gives the first equation, and its sum over the samples
is the second.

Remark.  `tr S` does not depend on `U`. The best plane is therefore the one that maximises `tr UᵀSU`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, equal, theorem
from theorems.notation import length, norm2, outer, size, trace
from theorems.specimens import Q1, Q2, W, columns


@theorem(X=given.data(), U=given.frame(), P=lambda U: U @ U.T)
def distance_plus_projection(X: Matrix, U: Matrix, P: Matrix) -> Steps:
    S, u, scale = X @ X.T, U[:, 0], norm2(X)
    yield equal("P² = P", P @ P, P, 1)
    yield equal("Pᵀ = P", P.T, P, 1)
    yield equal("tr P = k", trace(P), len(U.T), len(U.T))

    shadows = outer(u, u @ X)
    yield equal("x − (x·u)u is perpendicular to u", u @ (X - shadows), 0, size(X))
    yield equal("‖(x·u)u‖² = (x·u)²", norm2(shadows, axis=0), (u @ X) ** 2, scale)

    yield equal("x − Px is perpendicular to the span", U.T @ (X - P @ X), 0, size(X))
    h2 = norm2(X - P @ X, axis=0)
    yield equal("h² = ‖x‖² − ‖Uᵀx‖²", h2, norm2(X, axis=0) - norm2(U.T @ X, axis=0), scale)
    yield equal("Σ hᵢ² = tr S − tr UᵀSU", sum(h2), trace(S) - trace(U.T @ S @ U), scale)


distance_plus_projection.example(X=columns([3, 4]), U=columns([1, 0]))

# fmt: off
distance_plus_projection.fails(
    "The axis must have unit length, or `x·u` is not the length of a shadow.",
    at="‖(x·u)u‖² = (x·u)²", sides=(16, 4), X=columns([1, 0]), U=columns([2, 0]),
)
distance_plus_projection.fails(
    "An axis of length 2 even makes the squared distance negative.",
    at="h² = ‖x‖² − ‖Uᵀx‖²", sides=(9, -3), X=columns([1, 0]), U=columns([2, 0]),
)
distance_plus_projection.fails(
    "The axes must be perpendicular: two skew ones seem to capture 41/25 of a unit vector.",
    at="Σ hᵢ² = tr S − tr UᵀSU", sides=("16/25", "-16/25"), X=columns([1, 0]), U=columns([1, 0], W),
)
distance_plus_projection.fails(
    "The projection must be orthogonal. A slanted one has `P² = P` too, but does not find the nearest point.",
    at="h² = ‖x‖² − ‖Uᵀx‖²", sides=(32, 16), P=[[1, 1], [0, 0]],
)
distance_plus_projection.fails(
    "It is the squares that add up. Distance plus projection is not the length: `4 + 3 ≠ 5`.",
    at="h² = ‖x‖² − ‖Uᵀx‖²", sides=(16, 4), instead=lambda X, U: (length(X) - length(U.T @ X)) ** 2,
)
distance_plus_projection.fails(
    "The distance to a plane is not the distance to its first axis.",
    at="h² = ‖x‖² − ‖Uᵀx‖²", sides=(9, 45), instead=lambda X, U: norm2(X) - norm2(U[:, 0] @ X),
    X=columns([10, 5, -1]), U=columns(Q1, Q2),
)
