"""Variances that are nearly right give a retained ratio that is nearly right.

Claim.  Let the variances `λ₁, …, λ_d` have the sum `T > 0`, and let each `μᵢ` be within `Δ` of `λᵢ`, where
`dΔ < T`. If `r` and `s` are the shares of the first `k` in the two lists, then

    |s − r| ≤ (k(1 − r) + (d − k)r)Δ/(T − dΔ).

Proof.  Let the first `k` errors sum to `a`, and the others to `b`, so that `|a| ≤ kΔ` and
`|b| ≤ (d − k)Δ`. The new total `T + a + b` is at least `T − dΔ`, which is positive, and

    s − r = (rT + a)/(T + a + b) − r = (a(1 − r) − br)/(T + a + b).

The last numerator is at most `(k(1 − r) + (d − k)r)Δ` in magnitude.

Remark.  The bound is attained when `r = 1` and every error is `−Δ`, as in the worked example. A simpler
one follows from it: `|s − r| ≤ (k + dr)Δ/(T − dΔ)`.
"""

from theorems import given
from theorems.kit import Scalar, Steps, Vector, at_most, equal, less, theorem


@theorem(
    sigma=given.vector(),
    lam=lambda sigma: sigma**2,  # any variances that are not all 0
    k=given.count("d"),
    t=given.share(),
    Delta=lambda lam, t: t * sum(lam) / len(lam),
    e=given.between("d"),  # each error, in units of Δ
)
def ratio_is_stable(lam: Vector, k: int, t: Scalar, Delta: Scalar, e: Vector) -> Steps:
    d, T, mu = len(lam), sum(lam), lam + e * Delta
    below, above = (1 - e) * Delta, (1 + e) * Delta  # how far each error is from Δ, and from −Δ
    total, least = sum(mu), T - d * Delta
    yield less("0 < T − dΔ", 0, least, T, slack=(1 - t) * T)
    yield less("0 < T + a + b", 0, total, T, slack=least + sum(above))

    r, rest, s = sum(lam[:k]) / T, sum(lam[k:]) / T, sum(mu[:k]) / total  # the rest is 1 − r
    a, b, scale = sum(e[:k]) * Delta, sum(e[k:]) * Delta, (T / least) ** 2
    yield equal("s − r = (a(1 − r) − br)/(T + a + b)", s - r, (a * rest - b * r) / total, scale)

    bound = (k * rest + (d - k) * r) * Delta / least
    slack = (rest * sum(below[:k]) + r * sum(above[k:]) + bound * sum(above)) / total
    yield at_most("s − r is within the bound", s - r, bound, scale, slack=slack)
    slack = (rest * sum(above[:k]) + r * sum(below[k:]) + bound * sum(above)) / total
    yield at_most("and so is r − s", r - s, bound, scale, slack=slack)


ratio_is_stable.example(sigma=[3, 0], k=1, t="1/3", e=[-1, -1])

# fmt: off
ratio_is_stable.fails(
    "The errors must be less in all than the total variance, or the bound means nothing.",
    at="and so is r − s", sides=("9/35", "-23/21"), sigma=[18, 12, 6], t=2, e=[0, 0, 1],
)
ratio_is_stable.fails(
    "The error of the total counts too.",
    at="s − r is within the bound", sides=("1/4", "1/6"), instead=lambda lam, k, Delta: k * Delta / sum(lam),
)
