"""Variances that are nearly right give a retained ratio that is nearly right.

Claim.  Let `λ₁, …, λ_d ≥ 0` have the sum `T`, and let each `μᵢ` be within `Δ` of `λᵢ`, where `dΔ < T`.
If `r` and `s` are the shares of the first `k` in the two lists, then

    |s − r| ≤ (k + dr)Δ/(T − dΔ).

Proof.  Let the first `k` errors sum to `a`, and all `d` of them to `b`. Then `|a| ≤ kΔ` and `|b| ≤ dΔ`,
and

    s − r = (rT + a)/(T + b) − r = (a − rb)/(T + b).

The numerator is at most `(k + dr)Δ` in magnitude, and the denominator is at least `T − dΔ`. Nothing is
given away when `Δ = 0`; otherwise the bound is simple rather than sharp, for `a` is a part of `b`.
"""

from theorems import given
from theorems.kit import Steps, Vector, at_most, equal, theorem
from theorems.notation import size
from theorems.specimens import G


@theorem(
    uses=["retained_ratio", "weyl"],
    X=given.data(),
    lam=given.eigenvalues(),
    k=given.count(),
    direction=given.vector(),
    errors=lambda lam, direction: direction * sum(lam) / (2 * len(lam) * max(abs(direction))),
)
def ratio_is_stable(lam: Vector, k: int, errors: Vector) -> Steps:
    d, mu, total, most = len(lam), lam + errors, sum(lam), max(abs(errors))
    yield at_most("T − dΔ ≤ Σ μᵢ", total - d * most, sum(mu), size(lam))
    if total:
        r, s = sum(lam[:k]) / total, sum(mu[:k]) / sum(mu)
        yield equal("s − r = (a − rb)/(T + b)", s - r, (sum(errors[:k]) - r * sum(errors)) / sum(mu), 1)
        yield at_most("|s − r| ≤ (k + dr)Δ/(T − dΔ)", abs(s - r), (k + d * r) * most / (total - d * most), 1)


ratio_is_stable.example(X=G, k=1, direction=[0, 0, 0], errors=[36, -36, -36])

# fmt: off
ratio_is_stable.fails(
    "The errors must be less in all than the total variance, or the bound means nothing.",
    at="|s − r| ≤ (k + dr)Δ/(T − dΔ)", sides=("9/35", "-41/21"), errors=[0, 0, 336],
)
ratio_is_stable.fails(
    "The error of the total counts too.",
    at="|s − r| ≤ (k + dr)Δ/(T − dΔ)", sides=("23/182", "1/14"), instead=lambda lam, k: k * 36 / sum(lam),
)
