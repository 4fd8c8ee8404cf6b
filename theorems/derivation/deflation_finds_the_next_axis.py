"""Take the first `k` axes out of a semidefinite matrix, and the next axis is on top.

Claim.  Let `S` be positive semidefinite, and let `k < d`. Then `qₖ₊₁` is a top eigenvector of the deflated
matrix `D = S − λ₁q₁q₁ᵀ − … − λₖqₖqₖᵀ`. That is, `Dqₖ₊₁ = λₖ₊₁qₖ₊₁`, and `uᵀDu ≤ λₖ₊₁` for every unit `u`.

Proof.  `D` sends `q₁, …, qₖ` to 0, and agrees with `S` on the other eigenvectors. Split `u` into its part
along the first `k`, and the rest `v`. Then `uᵀDu = vᵀSv`, and so

    λₖ₊₁ − uᵀDu = λₖ₊₁‖u − v‖² + (λₖ₊₁‖v‖² − vᵀSv).

The bracket is not negative, for `v` is perpendicular to the earlier axes. Nor is `λₖ₊₁`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, outer, size, slack_of, sqrt
from theorems.specimens import Q1, Q2, G, scatter, symmetric


@theorem(
    uses=["later_axes"],
    S=given.semidefinite(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    k=given.count("d"),
    u=given.unit_vector(),
    D=lambda S, lam, Q, k: S - (Q[:, :k] * lam[:k]) @ Q[:, :k].T,
)
def deflation_finds_the_next_axis(S: Matrix, lam: Vector, Q: Matrix, k: int, u: Vector, D: Matrix) -> Steps:
    earlier, q = Q[:, :k], Q[:, k]
    yield equal("D sends the earlier axes to 0", D @ earlier, 0, size(S))
    yield equal("Dqₖ₊₁ = λₖ₊₁qₖ₊₁", D @ q, q * lam[k], size(S))

    v = u - earlier @ (u @ earlier)
    bracket = slack_of("later_axes", "vᵀSv ≤ λₖ₊₁‖v‖²", S=S, lam=lam, Q=Q, k=k, u=u, v=v)
    yield at_most("uᵀDu ≤ λₖ₊₁", u @ D @ u, lam[k], size(S), slack=lam[k] * norm2(u - v) + bracket)


deflation_finds_the_next_axis.example(S=scatter(G), k=1, u=Q1)

# fmt: off
deflation_finds_the_next_axis.fails(
    "It is the top eigenvector that must be removed. Removing the second leaves the first on top.",
    at="uᵀDu ≤ λₖ₊₁", sides=(324, 144), D=lambda S: S - 144 * outer(Q2, Q2),
)
deflation_finds_the_next_axis.fails(
    "Deflation subtracts the eigenvalue, not the singular value.",
    at="uᵀDu ≤ λₖ₊₁", sides=(306, 144), D=lambda S, lam, Q: S - sqrt(lam[0]) * outer(Q[:, 0], Q[:, 0]),
)
deflation_finds_the_next_axis.fails(
    "`S` must be semidefinite. Otherwise the 0 that is left where `q₁` was can be the greatest eigenvalue.",
    at="uᵀDu ≤ λₖ₊₁", sides=(0, -1), S=symmetric([1, -1]), u=[1, 0],
)
