"""The greatest value of the form on the unit sphere is the greatest eigenvalue.

Claim.  Let `S` be symmetric, with eigenvalues `λ₁ ≥ λ₂ ≥ …`. Then `uᵀSu ≤ λ₁` for every unit `u`, with
equality exactly when `Su = λ₁u`. If `λ₁ > λ₂`, the best axis `q₁` is unique up to sign. For `S = XXᵀ`,
the greatest mean squared projection is `λ₁/n`.

Proof.  The form is continuous and the sphere is compact, so there is a maximiser. It is stationary, so
it is an eigenvector, and its value is its eigenvalue. Every eigenvalue is real, by the argument
given for a scatter matrix, and so is the value at some real unit vector. So the maximum is `λ₁`, and the
maximisers are its unit eigenvectors.

The Hessian agrees. The Lagrangian `f(u) = uᵀSu + λ₁(1 − uᵀu)` is exactly quadratic, with the constant
Hessian `2(S − λ₁I)`. On the sphere

    λ₁ − uᵀSu = uᵀ(λ₁I − S)u,

so the bound says just that this Hessian is negative semidefinite. It is never definite, for it sends
`q₁` to 0.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, precedes, theorem
from theorems.notation import diag, identity, mean, norm2, size, sqrt, trace
from theorems.specimens import CROSS, ISO, PAIR, Q1, G, J, W, columns


@theorem(
    uses=["lagrange_stationarity", "scatter_is_psd"],
    X=given.data(),
    S=lambda X: X @ X.T,
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
    u=given.unit_vector(),
    v=given.vector(),
)
def top_eigenvector_maximises(X: Matrix, S: Matrix, lam: Vector, Q: Matrix, u: Vector, v: Vector) -> Steps:
    (d, n), q, scale = X.shape, Q[:, 0], size(S)
    yield at_most("uᵀSu ≤ λ₁", u @ S @ u, lam[0], scale)
    yield equal("q₁ᵀSq₁ = λ₁", q @ S @ q, lam[0], scale)
    yield equal("mean of (xᵢ·q₁)² = λ₁/n", mean((q @ X) ** 2), lam[0] / n, scale / n)
    if d > 1:
        loss = (lam[0] - lam[1]) * norm2(u - q * (q @ u))
        yield at_most("turning θ from q₁ loses (λ₁ − λ₂)sin²θ or more", loss, lam[0] - u @ S @ u, scale)

    def f(u: Vector) -> Scalar:
        return u @ S @ u + lam[0] * (1 - u @ u)

    hessian = 2 * (S - identity(d) * lam[0])
    curvature = f(u + v) - 2 * f(u) + f(u - v)  # exact for a quadratic, however long the step
    yield equal("the Hessian is 2(S − λ₁I)", curvature, v @ hessian @ v, scale * size(u, v) ** 2)
    yield equal("λ₁ − uᵀSu = uᵀ(λ₁I − S)u", lam[0] - u @ S @ u, -(u @ hessian @ u) / 2, scale)
    yield precedes("the Hessian is negative semidefinite", hessian, 0, scale)
    yield equal("the Hessian sends q₁ to 0", hessian @ q, 0, scale)


top_eigenvector_maximises.example(X=CROSS, u=W, v=[0, 1])

# fmt: off
top_eigenvector_maximises.fails(
    "The axis must have unit length.",
    at="uᵀSu ≤ λ₁", sides=(32, 8), u=[2, 0],
)
top_eigenvector_maximises.fails(
    "S must be symmetric. Both eigenvalues of this one are 0.",
    at="uᵀSu ≤ λ₁", sides=("12/25", 0), S=J, lam=[0, 0],
)
top_eigenvector_maximises.fails(
    "Not every stationary point is a maximum: the second eigenvector is beaten by almost any axis.",
    at="uᵀSu ≤ λ₁", sides=("146/25", 2), lam=[2, 8], Q=columns([0, 1], [1, 0]),
)
top_eigenvector_maximises.fails(
    "It is the greatest eigenvalue that wins, and not the one of greatest magnitude.",
    at="uᵀSu ≤ λ₁", sides=(1, -2), S=[[1, 0], [0, -2]], lam=[-2, 1], Q=columns([0, 1], [1, 0]), u=[1, 0],
)
top_eigenvector_maximises.fails(
    "A positive factor such as 1/n keeps the best axis, but a negative one turns it into the worst.",
    at="uᵀSu ≤ λ₁", sides=("-146/25", -8), S=lambda X: -X @ X.T, lam=[-8, -2],
)
top_eigenvector_maximises.fails(
    "The best axis can beat the best single feature, which is the greatest diagonal entry.",
    at="uᵀSu ≤ λ₁", sides=(324, 212), instead=lambda S: max(diag(S)), X=G, u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "The trace is an upper bound too, but no axis attains it.",
    at="q₁ᵀSq₁ = λ₁", sides=(324, 504), instead=lambda S: trace(S), X=G, u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "The eigenvectors are the columns of Q, not its rows.",
    at="q₁ᵀSq₁ = λ₁", sides=("1124/9", 324), Q=G.components, X=G, u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "The best variance is not λ₁: the 1/n leaves the axis alone, but not the value.",
    at="mean of (xᵢ·q₁)² = λ₁/n", sides=(1, 2), instead=lambda lam: lam[0], X=PAIR, u=[1], v=[1],
)
top_eigenvector_maximises.fails(
    "Nor is it the singular value √λ₁.",
    at="mean of (xᵢ·q₁)² = λ₁/n", sides=(81, 18), instead=lambda lam: sqrt(lam[0]), X=G, u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "Uniqueness needs a true gap. On a round cloud, turning away from q₁ loses nothing.",
    at="turning θ from q₁ loses (λ₁ − λ₂)sin²θ or more", sides=("18/25", 0), X=ISO, lam=[2, 0],
)
top_eigenvector_maximises.fails(
    "The Hessian has a factor of 2.",
    at="the Hessian is 2(S − λ₁I)", sides=(-12, -6), instead=lambda S, lam, v: v @ S @ v - lam[0] * (v @ v),
)
top_eigenvector_maximises.fails(
    "The constraint's term is part of the Hessian. Without it the maximum would look like a minimum.",
    at="the Hessian is 2(S − λ₁I)", sides=(-12, 4), instead=lambda S, v: 2 * (v @ S @ v),
)
top_eigenvector_maximises.fails(
    "At any lesser eigenvalue the Hessian curves upwards, along q₁.",
    at="the Hessian is negative semidefinite", sides=([[12, 0], [0, 0]], 0), lam=[2, 8],
)
