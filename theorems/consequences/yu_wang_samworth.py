"""At the cost of a constant, the gap of `S` alone bounds how far any error turns its axes.

Claim.  Let `S` and `T = S + E` be symmetric, and let `Θ` hold the angles between their first `k`
eigenvectors. If `S` has the gap `g = λₖ − λₖ₊₁ > 0`, then however large `E` is,

    ‖sin Θ‖_F ≤ √2‖E‖_F/g   and   ‖sin Θ‖_F ≤ 2√k‖E‖/g.

An error that just closes the gap attains the first.

Proof.  Let `Q` and `U` hold the first `k` eigenvectors of `S` and of `T`, and put `D = UUᵀ − QQᵀ`. By Ky
Fan's theorem, `U` captures less of `S` than `Q` does, by at least `g‖sin Θ‖_F²`, and captures no less
of `T`. The difference is the work of `E`:

    g‖sin Θ‖_F² ≤ tr ED.

Since `‖D‖_F = √2‖sin Θ‖_F`, the inequality of Cauchy and Schwarz gives the first bound.

Let `A` be the part of `U` that is off the plane of `Q`, and `B` the part of `Q` that is off the plane of
`U`. Each has the Frobenius norm `‖sin Θ‖_F`, and `tr ED = tr AᵀEU − tr BᵀEQ`. So in the same way

    g²‖sin Θ‖_F² ≤ 2‖EU‖_F² + 2‖EQ‖_F²,

and `E` stretches none of these `2k` columns by more than `‖E‖`.

On paper.  The last step, from the `2k` columns to `‖E‖`.

Remark.  Yu, Wang and Samworth state the first bound with 2 in place of `√2`, by way of the theorem of
Hoffman and Wielandt. This proof does not need it.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, outer, size, slack_of, trace
from theorems.specimens import W_NORMAL, W, symmetric
from theorems.spectra import norm


@theorem(
    uses=["stretch_le_sigma1", "sines_between_planes", "ky_fan"],
    S=given.symmetric(),
    lam=given.spectrum("S"),
    P=given.eigenbasis("S"),
    T=given.symmetric_near("S"),
    mu=given.spectrum("T"),
    V=given.eigenbasis("T"),
    k=given.count("d"),
)
def yu_wang_samworth(S: Matrix, lam: Vector, P: Matrix, T: Matrix, mu: Vector, V: Matrix, k: int) -> Steps:
    E, Q, U, gap, scale = T - S, P[:, :k], V[:, :k], lam[k - 1] - lam[k], size(S, T)
    A, B, D = U - Q @ (Q.T @ U), Q - U @ (U.T @ Q), U @ U.T - Q @ Q.T
    sin2, work = norm2(A), trace(E @ D)
    of_S = slack_of("ky_fan", "(λₖ − λₖ₊₁)‖sin Θ‖_F² ≤ Δ", S=S, lam=lam, Q=P, U=U)
    of_T = slack_of("ky_fan", "tr UᵀSU ≤ λ₁ + … + λₖ", S=T, lam=mu, Q=V, U=Q)
    yield at_most("g‖sin Θ‖_F² ≤ tr ED", gap * sin2, work, scale, slack=of_S + of_T)

    turned, spare = gap**2 * sin2, 2 * gap * (work - gap * sin2)
    slack = 2 * norm2(E - D * gap / 2) + spare
    yield at_most("g²‖sin Θ‖_F² ≤ 2‖E‖_F²", turned, 2 * norm2(E), scale**2, slack=slack)
    closing = (outer(P[:, k], P[:, k]) - outer(P[:, k - 1], P[:, k - 1])) * gap / 2
    yield equal("the E that closes the gap attains it", gap**2, 2 * norm2(closing), scale**2)

    bound = 2 * norm2(E @ U) + 2 * norm2(E @ Q)
    slack = 2 * norm2(E @ U - A * gap / 2) + 2 * norm2(E @ Q + B * gap / 2) + spare
    yield at_most("g²‖sin Θ‖_F² ≤ 2‖EU‖_F² + 2‖EQ‖_F²", turned, bound, scale**2, slack=slack)
    yield at_most("g²‖sin Θ‖_F² ≤ 4k‖E‖²", turned, 4 * k * norm(E) ** 2, scale**2)


yu_wang_samworth.example(S=symmetric([5, 0]), T=symmetric([5, 0], axes=[W, W_NORMAL]), k=1)

# fmt: off
yu_wang_samworth.fails(
    "The constant cannot be 1. An error with `‖E‖_F² = 8` turns the axis by a right angle, across the gap 3.",
    at="g²‖sin Θ‖_F² ≤ 2‖E‖_F²", sides=(9, 8), instead=lambda S, T: norm2(T - S), S=symmetric([3, 0]),
    T=symmetric([2, 1], axes=[[0, 1], [1, 0]]),
)
