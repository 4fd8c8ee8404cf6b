"""The first axis has the greatest mean squared projection, which is `λ₁/n`.

Claim.  Let `λ₁` be the greatest eigenvalue of `S = XXᵀ`, with the unit eigenvector `q₁`. For every unit `u`,

    (1/n) Σᵢ (xᵢ·u)² ≤ λ₁/n,

with equality at `u = q₁`.

Proof.  The left side is `uᵀSu/n`. The scatter matrix is symmetric, so `uᵀSu ≤ λ₁`, and `q₁` attains this.

Remark.  For centred data the left side is the variance along `u`. So `q₁` is the first principal axis.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import mean, norm2, slack_of, sqrt
from theorems.specimens import CROSS, PAIR, Q1, G, W


@theorem(
    uses=["projection_is_quadratic_form", "top_eigenvector_maximises"],
    X=given.data(),
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
    u=given.unit_vector(near="X"),
)
def first_axis_has_most_variance(X: Matrix, lam: Vector, Q: Matrix, u: Vector) -> Steps:
    n, scale = len(X.T), norm2(X) / len(X.T)
    slack = slack_of("top_eigenvector_maximises", "uᵀSu ≤ λ₁", S=X @ X.T, lam=lam, Q=Q, u=u, v=u)
    yield at_most("mean of (xᵢ·u)² ≤ λ₁/n", mean((u @ X) ** 2), lam[0] / n, scale, slack=slack / n)
    yield equal("mean of (xᵢ·q₁)² = λ₁/n", mean((Q[:, 0] @ X) ** 2), lam[0] / n, scale)


first_axis_has_most_variance.example(X=CROSS, u=W)

# fmt: off
first_axis_has_most_variance.fails(
    "The best variance is not `λ₁`: the `1/n` leaves the axis alone, but not the value.",
    at="mean of (xᵢ·q₁)² = λ₁/n", sides=(1, 2), instead=lambda lam: lam[0], X=PAIR, u=[1],
)
first_axis_has_most_variance.fails(
    "Nor is it the singular value `√λ₁`.",
    at="mean of (xᵢ·q₁)² = λ₁/n", sides=(81, 18), instead=lambda lam: sqrt(lam[0]), X=G, u=Q1,
)
