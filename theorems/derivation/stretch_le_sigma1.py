"""No vector is stretched by more than `σ₁`, and one is stretched by exactly that.

Claim.  For a real matrix `A` and any `x ≠ 0`,

    ‖Ax‖/‖x‖ ≤ σ₁,

with equality at the first right singular vector `v₁`. That is, `σ₁` is the 2-norm of `A`.

Proof.  The right singular vectors `vᵢ` are an orthonormal basis of eigenvectors of `AᵀA`, for the
eigenvalues `σᵢ²`. Expand `x = Σᵢ αᵢvᵢ`. Then

    ‖Ax‖² = xᵀAᵀAx = Σᵢ σᵢ²αᵢ² ≤ σ₁² Σᵢ αᵢ² = σ₁²‖x‖².

The slack is `Σᵢ (σ₁² − σᵢ²)αᵢ²`, which is 0 at `x = v₁`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, theorem
from theorems.notation import identity, norm2
from theorems.specimens import J, columns


@theorem(
    uses=["objective_is_squared_norm", "singular_values_are_roots"],
    A=given.linear_map(),
    sigma=given.singular_values("A"),
    V=given.singular_vectors("A"),
    x=given.vector(),
)
def stretch_le_sigma1(A: Matrix, sigma: Vector, V: Matrix, x: Vector) -> Steps:
    alpha, stretched, scale = V.T @ x, norm2(A @ x), norm2(A) * norm2(x)
    yield less("0 < ‖x‖²", 0, norm2(x))
    yield equal("‖Ax‖² = xᵀAᵀAx", stretched, x @ (A.T @ A) @ x, scale)
    yield equal("xᵀAᵀAx = Σ σᵢ²αᵢ²", x @ (A.T @ A) @ x, sum(sigma**2 * alpha**2), scale)
    slack = sum((sigma[0] ** 2 - sigma**2) * alpha**2)
    yield at_most("‖Ax‖² ≤ σ₁²‖x‖²", stretched, sigma[0] ** 2 * norm2(x), scale, slack=slack)
    yield equal("‖Av₁‖² = σ₁²", norm2(A @ V[:, 0]), sigma[0] ** 2, norm2(A))


stretch_le_sigma1.example(A=[[4, 0], [0, 3]], sigma=[4, 3], V=identity(2), x=[1, 1])

# fmt: off
stretch_le_sigma1.fails(
    "The Frobenius norm is a bound too, but nothing attains it.",
    at="‖Av₁‖² = σ₁²", sides=(16, 25), sigma=[5, 0],
)
stretch_le_sigma1.fails(
    "`σ₁` must be the greatest singular value.",
    at="‖Ax‖² ≤ σ₁²‖x‖²", sides=(25, 18), sigma=[3, 4], V=columns([0, 1], [1, 0]),
)
stretch_le_sigma1.fails(
    "The stretch of the zero vector is 0/0.",
    at="0 < ‖x‖²", sides=(0, 0), x=[0, 0],
)
stretch_le_sigma1.fails(
    "`v₁` must have unit length.",
    at="‖Av₁‖² = σ₁²", sides=(64, 16), V=columns([2, 0], [0, 1]),
)
stretch_le_sigma1.fails(
    "The eigenvalue `σ₁²` is not the bound. Below 1 it is too small.",
    at="‖Ax‖² ≤ σ₁²‖x‖²", sides=("1/4", "1/16"), A=[["1/2"]], sigma=["1/4"], V=[[1]], x=[1],
)
stretch_le_sigma1.fails(
    "Above 1 the eigenvalue is too large to be attained.",
    at="‖Av₁‖² = σ₁²", sides=(4, 16), A=[[2]], sigma=[4], V=[[1]], x=[1],
)
stretch_le_sigma1.fails(
    "The eigenvalues of `A` itself bound nothing. Both are 0 here.",
    at="‖Ax‖² ≤ σ₁²‖x‖²", sides=(1, 0), A=J, sigma=[0, 0],
)
stretch_le_sigma1.fails(
    "`A` must be real: the column `(1, i)` stretches by `√2`, though `AᵀA = 0`.",
    at="‖Ax‖² = xᵀAᵀAx", sides=(2, 0), A=[[1], [1j]], sigma=[0], V=[[1]], x=[1],
)
