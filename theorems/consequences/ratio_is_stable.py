"""Variances that are nearly right give a retained ratio that is nearly right.

Claim.  Let `λ₁, …, λ_d ≥ 0` have the sum `T`, and let each `μᵢ` be within `Δ` of `λᵢ`, where `dΔ < T`.
If `r` and `s` are the shares of the first `k` in the two lists, then

    |s − r| ≤ (k(1 − r) + (d − k)r)Δ/(T − dΔ).

Proof.  Let the first `k` of the `λᵢ` sum to `K = rT`, and the others to `L = (1 − r)T`. Let their errors
sum to `a` and to `b`, so that `|a| ≤ kΔ` and `|b| ≤ (d − k)Δ`. Then

    s − r = (K + a)/(T + a + b) − K/T = (aL − bK)/(T(T + a + b)).

The numerator is at most `(kL + (d − k)K)Δ` in magnitude, and `T + a + b` is at least `T − dΔ`.

Remark.  The bound is attained when `r = 1` and every error is `−Δ`, as in the worked example. A simpler
one follows from it: `|s − r| ≤ (k + dr)Δ/(T − dΔ)`.
"""

from theorems import given
from theorems.kit import Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import size
from theorems.specimens import G, points


@theorem(
    X=given.data(),
    lam=given.eigenvalues(),
    k=given.count("d"),
    t=given.share(),
    Delta=lambda lam, t: t * sum(lam) / len(lam),
    e=given.between("d"),  # each error, in units of Δ
)
def ratio_is_stable(lam: Vector, k: int, Delta: Scalar, e: Vector) -> Steps:
    d, mu, scale = len(lam), lam + e * Delta, size(lam)
    T, K, L = sum(lam), sum(lam[:k]), sum(lam[k:])
    a, b, most = sum(e[:k]) * Delta, sum(e[k:]) * Delta, (k * L + (d - k) * K) * Delta
    yield equal("T(T + a + b)(s − r) = aL − bK", T * sum(mu[:k]) - K * sum(mu), a * L - b * K, scale**2)

    below, above = (1 - e) * Delta, (1 + e) * Delta  # how far each error is from Δ, and from −Δ
    slack = L * sum(below[:k]) + K * sum(above[k:])
    yield at_most("aL − bK ≤ (kL + (d − k)K)Δ", a * L - b * K, most, scale**2, slack=slack)
    slack = L * sum(above[:k]) + K * sum(below[k:])
    yield at_most("bK − aL ≤ (kL + (d − k)K)Δ", b * K - a * L, most, scale**2, slack=slack)
    yield at_most("T − dΔ ≤ T + a + b", T - d * Delta, sum(mu), scale, slack=sum(above))

    if T:
        r, s, margin = K / T, sum(mu[:k]) / sum(mu), T - d * Delta
        bound = (k * (1 - r) + (d - k) * r) * Delta / margin
        yield at_most("|s − r| is within the bound", abs(s - r), bound, (T / margin) ** 2)


ratio_is_stable.example(X=points([[3, 0], [-3, 0]], eigenvalues=[18, 0]), k=1, t="1/3", e=[-1, -1])

# fmt: off
ratio_is_stable.fails(
    "The errors must be less in all than the total variance, or the bound means nothing.",
    at="|s − r| is within the bound", sides=("9/35", "-23/21"), X=G, Delta=336, e=[0, 0, 1],
)
ratio_is_stable.fails(
    "The error of the total counts too.",
    at="|s − r| is within the bound", sides=("1/4", "1/6"),
    instead=lambda lam, k, Delta: k * Delta / sum(lam),
)
