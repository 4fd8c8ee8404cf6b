"""Each later axis is the best of those perpendicular to the earlier ones.

Claim.  Let `q₁, …, qₖ` be orthonormal eigenvectors for the `k` greatest eigenvalues of a symmetric `S`,
counted with multiplicity, where `k < d`. If `v` is perpendicular to them all, then

    vᵀSv ≤ λₖ₊₁‖v‖²,

with equality at an eigenvector `qₖ₊₁`. If `S` is positive semidefinite, `qₖ₊₁` is also a top
eigenvector of the deflated matrix `D = S − λ₁q₁q₁ᵀ − … − λₖqₖqₖᵀ`.

Proof.  If `v·qᵢ = 0` then `Sv·qᵢ = v·Sqᵢ = λᵢv·qᵢ = 0`. So `S` maps the space of these `v` into itself,
and there it is again symmetric, with the remaining eigenvalues `λₖ₊₁, …, λ_d`. Apply the result for the
first axis within that space.

`D` agrees with `S` on that space, and sends `q₁, …, qₖ` to 0. Its greatest eigenvalue is thus
`λₖ₊₁ ≥ 0`.

Remark.  This chooses the axes greedily. That they also span the best plane is Ky Fan's theorem.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, precedes, theorem
from theorems.notation import identity, norm2, outer, size, sqrt
from theorems.specimens import CROSS, Q2, G, W, points


@theorem(
    uses=["top_eigenvector_maximises"],
    X=given.data(),
    S=lambda X: X @ X.T,
    lam=given.eigenvalues(),
    Q=given.eigenvectors(),
    k=given.count(),
    u=given.vector(),
    v=lambda Q, k, u: u - Q[:, :k] @ (u @ Q[:, :k]),
    D=lambda S, lam, Q, k: S - (Q[:, :k] * lam[:k]) @ Q[:, :k].T,
)
def later_axes(S: Matrix, lam: Vector, Q: Matrix, k: int, u: Vector, v: Vector, D: Matrix) -> Steps:
    earlier, q, scale = Q[:, :k], Q[:, k], size(S)
    yield equal("v is perpendicular to the earlier axes", v @ earlier, 0, size(u))
    yield equal("Sv is perpendicular to them too", (S @ v) @ earlier, 0, scale * size(u))
    yield at_most("vᵀSv ≤ λₖ₊₁‖v‖²", v @ S @ v, lam[k] * norm2(v), scale * norm2(u))
    yield equal("qₖ₊₁ is perpendicular to them", q @ earlier, 0, 1)
    yield equal("qₖ₊₁ attains λₖ₊₁", q @ S @ q, lam[k], scale)

    yield equal("D sends the earlier axes to 0", D @ earlier, 0, scale)
    yield equal("q₁ᵀDq₁ = 0", Q[:, 0] @ D @ Q[:, 0], 0, scale)
    yield precedes("D ⪯ λₖ₊₁I", D, identity(len(D)) * lam[k], scale)
    yield equal("Dqₖ₊₁ = λₖ₊₁qₖ₊₁", D @ q, q * lam[k], scale)


later_axes.example(X=G, k=1, u=[3, 3, 0])

# fmt: off
later_axes.fails(
    "The second axis must be perpendicular to the first. Any axis near the first would do better.",
    at="vᵀSv ≤ λₖ₊₁‖v‖²", sides=("146/25", 2), X=CROSS, u=W, v=W,
)
later_axes.fails(
    "Eigenvalues count with multiplicity. After the 2 of a round cloud in space comes 2 again, not 0.",
    at="vᵀSv ≤ λₖ₊₁‖v‖²", sides=(2, 0), u=[0, 1, 0], lam=[2, 0, 0],
    X=points([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]], eigenvalues=[2, 2, 0]),
)
later_axes.fails(
    "It is the top eigenvector that must be removed. Removing the second leaves the first on top.",
    at="q₁ᵀDq₁ = 0", sides=(324, 0), D=lambda S: S - 144 * outer(Q2, Q2),
)
later_axes.fails(
    "Deflation subtracts the eigenvalue, not the singular value.",
    at="q₁ᵀDq₁ = 0", sides=(306, 0), D=lambda S, lam, Q: S - sqrt(lam[0]) * outer(Q[:, 0], Q[:, 0]),
)
