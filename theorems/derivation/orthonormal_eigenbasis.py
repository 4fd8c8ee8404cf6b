"""A real symmetric matrix has an orthonormal basis of eigenvectors.

Claim.  For real symmetric `S` there is a square `Q` with `QᵀQ = I` and `SQ = QΛ`, where `Λ` is diagonal
and real. In that basis a vector `x` has the coordinates `α = Qᵀx`, and

    x = Σᵢ αᵢqᵢ,   ‖x‖² = Σᵢ αᵢ²,   xᵀSx = Σᵢ λᵢαᵢ².

So `S` is positive semidefinite exactly when no eigenvalue is negative.

Proof.  The form `uᵀSu` is continuous and the unit sphere is compact, so it has a maximiser
`q₁`, which is an eigenvector by Lagrange's method. If `v·q₁ = 0` then `Sv·q₁ = v·Sq₁ = 0`. So `S` maps the
vectors perpendicular to `q₁` among themselves, and is symmetric there. Maximise again among those to get
`q₂`, and so on. After `d` steps the `qᵢ` are a basis, and each `λᵢ = qᵢᵀSqᵢ` is real.

Only for a repeated eigenvalue is there any choice about being orthogonal, because

    (λᵢ − λⱼ)qᵢᵀqⱼ = (Sqᵢ)ᵀqⱼ − qᵢᵀ(Sqⱼ) = 0.

The three expansions follow from `QQᵀ = I`. With the eigenvalues in descending order, the last shows that
`λ_d‖x‖² ≤ xᵀSx`, with equality at `q_d`. So the sign of `λ_d` decides whether `S` is semidefinite.

On paper.  That `Q` exists and `Λ` is real. This is the spectral theorem, and it rests on compactness. The
machine assumes it, here and wherever eigenvectors are given, and proves only the expansions.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, identity, norm2, size
from theorems.specimens import ISO, Q1, W_NORMAL, G, J, W, columns, scatter, symmetric


@theorem(
    uses=["lagrange_stationarity"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    x=given.real("d"),
    alpha=lambda Q, x: Q.T @ x,
)
def orthonormal_eigenbasis(S: Matrix, lam: Vector, Q: Matrix, x: Vector, alpha: Vector) -> Steps:
    yield equal("SQ = QΛ", S @ Q, Q * lam, size(S))
    yield equal("(λᵢ − λⱼ)qᵢᵀqⱼ = 0", (lam[:, None] - lam) * (Q.T @ Q), 0, size(S))
    yield equal("QᵀQ = I", Q.T @ Q, identity(len(S)), 1)
    yield equal("S = QΛQᵀ", S, Q @ diag(lam) @ Q.T, size(S))

    form, last, scale = x @ S @ x, Q[:, -1], size(S) * norm2(x)
    yield equal("x = Σ αᵢqᵢ", x, Q @ alpha, size(x))
    yield equal("‖x‖² = Σ αᵢ²", norm2(x), sum(alpha**2), norm2(x))
    yield equal("xᵀSx = Σ λᵢαᵢ²", form, sum(lam * alpha**2), scale)
    yield at_most("λ_d‖x‖² ≤ xᵀSx", lam[-1] * norm2(x), form, scale, slack=sum((lam - lam[-1]) * alpha**2))
    yield equal("q_d attains it", last @ S @ last, lam[-1], size(S))


orthonormal_eigenbasis.example(S=scatter(G), x=[10, 5, -1])

# fmt: off
orthonormal_eigenbasis.fails(
    "`S` must be symmetric. Every eigenvector of this one lies on a single line, so they are not a basis.",
    at="QᵀQ = I", sides=(1, [[1, 0], [0, 1]]), S=J, lam=[0, 0], Q=columns([1, 0], [1, 0]), x=[1, 0],
)
orthonormal_eigenbasis.fails(
    "Without symmetry, even eigenvectors for different eigenvalues may be skew.",
    at="(λᵢ − λⱼ)qᵢᵀqⱼ = 0", sides=([[0, 1], [-1, 0]], 0), S=[[1, 1], [0, 0]], lam=[1, 0],
    Q=columns([1, 0], [1, -1]), x=[1, 0],
)
orthonormal_eigenbasis.fails(
    "When an eigenvalue repeats, not every basis of unit eigenvectors is orthonormal.",
    at="‖x‖² = Σ αᵢ²", sides=("18/5", 2), S=scatter(ISO), Q=columns([1, 0], W), x=["9/5", "3/5"],
    alpha=[1, 1],
)
orthonormal_eigenbasis.fails(
    "The basis must be complete: two of the three coordinates hold only 117 of 126.",
    at="‖x‖² = Σ αᵢ²", sides=(126, 117), alpha=[9, 6, 0],
)
orthonormal_eigenbasis.fails(
    "The coordinates are `Qᵀx`. The vector `Qx` has the right length, but does not rebuild `x`.",
    at="x = Σ αᵢqᵢ", sides=([3, 0, 0], ["1/3", "8/3", "-4/3"]), x=[3, 0, 0], alpha=lambda Q, x: Q @ x,
)
orthonormal_eigenbasis.fails(
    "The transpose goes on the right.",
    at="S = QΛQᵀ", sides=([[16, 12], [12, 9]], [[16, -12], [-12, 9]]),
    instead=lambda Q, lam: Q.T @ diag(lam) @ Q, S=symmetric([25, 0], axes=[W, W_NORMAL]), x=[1, 0],
)
orthonormal_eigenbasis.fails(
    "The coordinates are squared.",
    at="xᵀSx = Σ λᵢαᵢ²", sides=(1296, 648), instead=lambda lam, alpha: sum(lam * alpha), x=2 * Q1,
)
orthonormal_eigenbasis.fails(
    "The eigenvalues are not.",
    at="xᵀSx = Σ λᵢαᵢ²", sides=(1296, 419904), instead=lambda lam, alpha: sum(lam**2 * alpha**2), x=2 * Q1,
)
