"""Each later axis is the best of those perpendicular to the earlier ones.

Claim.  Let `q₁, …, qₖ` be orthonormal eigenvectors for the `k` greatest eigenvalues of a symmetric `S`,
counted with multiplicity, where `k < d`. If `v` is perpendicular to them all, then

    vᵀSv ≤ λₖ₊₁‖v‖²,

with equality at an eigenvector `qₖ₊₁`.

Proof.  Complete them to an orthonormal basis of eigenvectors, and expand `v = Σᵢ αᵢqᵢ`. The first `k`
coordinates are 0. So the slack is

    λₖ₊₁‖v‖² − vᵀSv = Σᵢ (λₖ₊₁ − λᵢ)αᵢ²,  summed over i > k.

No term is negative, and at `v = qₖ₊₁` all are 0.

Remark.  This chooses the axes greedily. That they also span the best plane is Ky Fan's theorem.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size
from theorems.specimens import CROSS, G, W, scatter, symmetric


@theorem(
    uses=["orthonormal_eigenbasis"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    k=given.count("d"),
    u=given.real("d"),
    v=lambda Q, k, u: u - Q[:, :k] @ (u @ Q[:, :k]),
)
def later_axes(S: Matrix, lam: Vector, Q: Matrix, k: int, u: Vector, v: Vector) -> Steps:
    earlier, q, alpha = Q[:, :k], Q[:, k], Q.T @ v
    yield equal("v is perpendicular to the earlier axes", v @ earlier, 0, size(u))
    slack = sum((lam[k] - lam[k:]) * alpha[k:] ** 2)
    yield at_most("vᵀSv ≤ λₖ₊₁‖v‖²", v @ S @ v, lam[k] * norm2(v), size(S) * norm2(u), slack=slack)
    yield equal("qₖ₊₁ is perpendicular to them", q @ earlier, 0, 1)
    yield equal("qₖ₊₁ attains λₖ₊₁", q @ S @ q, lam[k], size(S))


later_axes.example(S=scatter(G), k=1, u=[3, 3, 0])

# fmt: off
later_axes.fails(
    "The second axis must be perpendicular to the first. Any axis near the first would do better.",
    at="vᵀSv ≤ λₖ₊₁‖v‖²", sides=("146/25", 2), S=scatter(CROSS), u=W, v=W,
)
later_axes.fails(
    "Eigenvalues count with multiplicity. After the 2 of a round cloud in space comes 2 again, not 0.",
    at="vᵀSv ≤ λₖ₊₁‖v‖²", sides=(2, 0), S=symmetric([2, 2, 0]), lam=[2, 0, 0], u=[0, 1, 0],
)
