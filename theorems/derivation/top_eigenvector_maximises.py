"""The greatest value of the form on the unit sphere is the greatest eigenvalue.

Claim.  Let `S` be symmetric, with eigenvalues `λ₁ ≥ λ₂ ≥ …`. Then `uᵀSu ≤ λ₁` for every unit `u`, with
equality exactly when `Su = λ₁u`. If `λ₁ > λ₂`, the best axis `q₁` is unique up to sign.

Proof.  Expand `u = Σᵢ αᵢqᵢ` in an orthonormal basis of eigenvectors. Since `Σᵢ αᵢ² = 1`, the slack is

    λ₁ − uᵀSu = Σᵢ (λ₁ − λᵢ)αᵢ².

No term is negative. All are 0 exactly when `‖Su − λ₁u‖² = Σᵢ (λ₁ − λᵢ)²αᵢ²` is 0, as it is at `q₁`.

If `λ₁ > λ₂`, only the first term can be 0 without its `αᵢ` being 0. So at a maximiser

    ‖u − α₁q₁‖² = α₂² + … + α_d² = 0,

and the unit vector `u` is `q₁` or `−q₁`.

Remark.  The Hessian agrees. The Lagrangian `f(u) = uᵀSu + λ₁(1 − uᵀu)` is exactly quadratic, with the
constant Hessian `2(S − λ₁I)`. This is negative semidefinite. It is never definite, for it sends `q₁` to 0.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, precedes, theorem
from theorems.notation import diag, identity, norm2, size, trace
from theorems.specimens import CROSS, ISO, Q1, G, J, W, columns, scatter


@theorem(
    uses=["orthonormal_eigenbasis"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    u=given.unit_vector(near="S"),
    v=given.real("d"),
)
def top_eigenvector_maximises(S: Matrix, lam: Vector, Q: Matrix, u: Vector, v: Vector) -> Steps:
    q, alpha, gaps, scale = Q[:, 0], Q.T @ u, lam[0] - lam, size(S)
    yield at_most("uᵀSu ≤ λ₁", u @ S @ u, lam[0], scale, slack=sum(gaps * alpha**2))
    yield equal("‖Su − λ₁u‖² = Σ (λ₁ − λᵢ)²αᵢ²", norm2(S @ u - u * lam[0]), norm2(gaps * alpha), scale**2)
    yield equal("q₁ᵀSq₁ = λ₁", q @ S @ q, lam[0], scale)
    yield equal("‖u − α₁q₁‖² = α₂² + … + α_d²", norm2(u - q * alpha[0]), sum(alpha[1:] ** 2), 1)

    def f(u: Vector) -> Scalar:
        return u @ S @ u + lam[0] * (1 - u @ u)

    hessian = 2 * (S - identity(len(S)) * lam[0])
    curvature = f(u + v) - 2 * f(u) + f(u - v)  # exact for a quadratic, however long the step
    yield equal("the Hessian is 2(S − λ₁I)", curvature, v @ hessian @ v, scale * size(u, v) ** 2)
    yield precedes("the Hessian is negative semidefinite", hessian, 0, scale, factor=Q.T, weights=2 * gaps)
    yield equal("the Hessian sends q₁ to 0", hessian @ q, 0, scale)


top_eigenvector_maximises.example(S=scatter(CROSS), u=W, v=[0, 1])

# fmt: off
top_eigenvector_maximises.fails(
    "The axis must have unit length.",
    at="uᵀSu ≤ λ₁", sides=(32, 8), u=[2, 0],
)
top_eigenvector_maximises.fails(
    "`S` must be symmetric. Both eigenvalues of this one are 0.",
    at="uᵀSu ≤ λ₁", sides=("12/25", 0), S=J, lam=[0, 0], Q=identity(2),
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
    "A positive factor such as `1/n` keeps the best axis, but a negative one turns it into the worst.",
    at="uᵀSu ≤ λ₁", sides=("-146/25", -8), S=[[-8, 0], [0, -2]], lam=[-8, -2], Q=identity(2),
)
top_eigenvector_maximises.fails(
    "The best axis can beat the best single feature, which is the greatest diagonal entry.",
    at="uᵀSu ≤ λ₁", sides=(324, 212), instead=lambda S: max(diag(S)), S=scatter(G), u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "The trace is an upper bound too, but no axis attains it.",
    at="q₁ᵀSq₁ = λ₁", sides=(324, 504), instead=lambda S: trace(S), S=scatter(G), u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "The eigenvectors are the columns of `Q`, not its rows.",
    at="q₁ᵀSq₁ = λ₁", sides=("1124/9", 324), Q=G.components, S=scatter(G), u=Q1, v=Q1,
)
top_eigenvector_maximises.fails(
    "Uniqueness needs a gap. On a round cloud, an axis far from `q₁` is just as good.",
    at="‖u − α₁q₁‖² = α₂² + … + α_d²", sides=("9/25", 0), instead=lambda: 0, S=scatter(ISO),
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
    "At any lesser eigenvalue the Hessian curves upwards, along `q₁`.",
    at="the Hessian is negative semidefinite", sides=([[12, 0], [0, 0]], 0), lam=[2, 8],
)
