"""The form measures how much the matrix `Xᵀ` stretches the axis.

Claim.  For real `X` and `u`, with `A = Xᵀ`,

    uᵀXXᵀu = ‖Au‖².

So the axis of greatest variance is the unit vector that `A` stretches most.

Proof.  For a real vector `y`, `‖y‖² = Σᵢ yᵢ² = yᵀy`. Take `y = Au`, the list of all the projections:

    ‖Au‖² = (Au)ᵀ(Au) = uᵀ(AᵀA)u = uᵀXXᵀu.

A length is never negative, so `‖Au‖` and its square put the axes in the same order.

Remark.  This opens a second way to the answer, with no calculus in it. It works on `X`, and never forms
`XXᵀ`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import length, norm2, size
from theorems.specimens import CROSS, Q1, G, J, W


@theorem(X=given.data(), u=given.real("d"))
def objective_is_squared_norm(X: Matrix, u: Vector) -> Steps:
    A, scale = X.T, norm2(X) * norm2(u)
    y = A @ u
    yield equal("Au lists the projections", y, (X * u[:, None]).sum(axis=0), size(X) * size(u))
    yield equal("‖y‖² = yᵀy", norm2(y), y @ y, scale)
    yield equal("‖Au‖² = uᵀ(AᵀAu)", norm2(A @ u), u @ (A.T @ y), scale)
    yield equal("uᵀXXᵀu = ‖Xᵀu‖²", u @ (X @ X.T) @ u, norm2(X.T @ u), scale)


objective_is_squared_norm.example(X=CROSS, u=W)

# fmt: off
objective_is_squared_norm.fails(
    "The vector must be real: `y = (1, i)` has `yᵀy = 0`.",
    at="‖y‖² = yᵀy", sides=(2, 0), X=[[1, 1j]], u=[1],
)
objective_is_squared_norm.fails(
    "`yᵀy` is the square of the length, not the length.",
    at="‖y‖² = yᵀy", sides=(4, 16), instead=lambda X, u: norm2(X.T @ u) ** 2, X=[[2]], u=[1],
)
objective_is_squared_norm.fails(
    "And so the form is not the length of `Xᵀu`.",
    at="uᵀXXᵀu = ‖Xᵀu‖²", sides=(324, 18), instead=lambda X, u: length(X.T @ u), X=G, u=Q1,
)
objective_is_squared_norm.fails(
    "The order matters: `‖Au‖²` is the form of `AᵀA`, not of `AAᵀ`.",
    at="‖Au‖² = uᵀ(AᵀAu)", sides=(0, 1), instead=lambda X, u: u @ X.T @ X @ u, X=J.T, u=[1, 0],
)
