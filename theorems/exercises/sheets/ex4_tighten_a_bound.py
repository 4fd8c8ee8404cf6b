"""Tighten a bound until nothing better is true.

Claim.  In `d` dimensions, the first axis holds at least the share `1/d²` of the total: `tr S ≤ d²λ₁`.

Your task: this is true, but it gives too much away. Replace d² by the least factor that still holds. Some
cloud must attain your bound, in every dimension.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, theorem
from theorems.notation import norm2, trace


@theorem(X=given.data(), lam=given.eigenvalues())
def first_share(X: Matrix, lam: Vector) -> Steps:
    d = len(X)
    factor = d**2
    yield at_most("tr S ≤ factor·λ₁", trace(X @ X.T), factor * lam[0], factor * norm2(X))
