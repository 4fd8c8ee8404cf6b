"""No `k` perpendicular axes capture more than the first `k` eigenvectors do.

Claim.  Let `S` be symmetric, and let `U` be `d×k` with orthonormal columns, `k < d`. The deficit
`Δ = λ₁ + … + λₖ − tr UᵀSU` is never negative. If `Θ` holds the angles between `U` and the span of
`q₁, …, qₖ`,

    (λₖ − λₖ₊₁)‖sin Θ‖_F² ≤ Δ ≤ (λ₁ − λ_d)‖sin Θ‖_F².

So the best plane is unique exactly when `λₖ > λₖ₊₁`.

Proof.  Let `wᵢ = ‖Uᵀqᵢ‖²`, the part of `qᵢ` that lies in the plane. Each is between 0 and 1, they sum
to `k`, and `tr UᵀSU = Σᵢ λᵢwᵢ`. The weight that the first `k` lack is the weight that the others have,
and this amount is

    (1 − w₁) + … + (1 − wₖ) = wₖ₊₁ + … + w_d = ‖sin Θ‖_F².

So `Δ` is the loss from moving that weight off eigenvalues between `λₖ` and `λ₁`, and on to eigenvalues
between `λ_d` and `λₖ₊₁`. Turning `qₖ` towards `qₖ₊₁` attains the lower bound, and `q₁` towards `q_d` the
upper.

Remark.  With Pythagoras, this answers the question that PCA began with: the first `k` axes span the
nearest plane.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size, trace, turn
from theorems.specimens import CROSS, Q1, Q2, G, W, columns, scatter


@theorem(
    uses=["orthonormal_eigenbasis", "sines_between_planes"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    U=given.frame(proper=True, near="S"),
)
def ky_fan(S: Matrix, lam: Vector, Q: Matrix, U: Matrix) -> Steps:
    k, w, scale = len(U.T), norm2(U.T @ Q, axis=0), size(S)
    top, gap, spread = Q[:, :k], lam[k - 1] - lam[k], lam[0] - lam[-1]

    def captured(U: Matrix) -> Scalar:
        return trace(U.T @ S @ U)

    def deficit(U: Matrix) -> Scalar:
        return sum(lam[:k]) - captured(U)

    def sin2(U: Matrix) -> Scalar:
        return norm2(U - top @ (top.T @ U))

    yield at_most("wᵢ ≤ 1", w, 1, 1, slack=norm2(Q - U @ (U.T @ Q), axis=0))
    yield equal("Σ wᵢ = k", sum(w), k, k)
    yield equal("tr UᵀSU = Σ λᵢwᵢ", captured(U), lam @ w, scale)

    lost, gained = (1 - w)[:k], w[k:]
    yield equal("the first k lack the weight ‖sin Θ‖_F²", sum(lost), sin2(U), 1)
    slack = (lam[:k] - lam[k]) @ lost + (lam[k] - lam[k:]) @ gained
    yield at_most("tr UᵀSU ≤ λ₁ + … + λₖ", captured(U), sum(lam[:k]), scale, slack=slack)
    yield equal("the first k eigenvectors attain it", captured(top), sum(lam[:k]), scale)

    slack = (lam[:k] - lam[k - 1]) @ lost + (lam[k] - lam[k:]) @ gained
    yield at_most("(λₖ − λₖ₊₁)‖sin Θ‖_F² ≤ Δ", gap * sin2(U), deficit(U), scale, slack=slack)
    slack = (lam[0] - lam[:k]) @ lost + (lam[k:] - lam[-1]) @ gained
    yield at_most("Δ ≤ (λ₁ − λ_d)‖sin Θ‖_F²", deficit(U), spread * sin2(U), scale, slack=slack)

    gentle, steep = turn(Q, k - 1, k)[:, :k], turn(Q, 0, -1)[:, :k]
    yield equal("turning qₖ towards qₖ₊₁ attains the first", gap * sin2(gentle), deficit(gentle), scale)
    yield equal("turning q₁ towards q_d attains the second", deficit(steep), spread * sin2(steep), scale)


ky_fan.example(S=scatter(CROSS), U=columns(W))

# fmt: off
ky_fan.fails(
    "Unit length is not enough. The first axis, taken twice, would beat the best plane.",
    at="tr UᵀSU ≤ λ₁ + … + λₖ", sides=(648, 468), S=scatter(G), U=columns(Q1, Q1),
)
ky_fan.fails(
    "It is the greatest eigenvalues that count.",
    at="tr UᵀSU ≤ λ₁ + … + λₖ", sides=(468, 180), instead=lambda lam: sum(lam[-2:]), S=scatter(G),
    U=columns(Q1, Q2),
)
