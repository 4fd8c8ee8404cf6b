"""Refute a claim that every sample passes.

Claim.  No sample lies more than seven standard deviations from the mean.

Your task: run `python -m theorems` on this file. The claim holds in every arithmetic, and yet it is false.
Read what the table says of it, and work out where the search cannot go. Then finish the call at the foot of
the file, with numbers that break the step, and the two sides that it then has.
"""

from theorems import given
from theorems.kit import Steps, Vector, at_most, theorem
from theorems.notation import mean, norm2


@theorem(x=given.vector("n"))
def seven_sigma(x: Vector) -> Steps:
    squares = (x - mean(x)) ** 2
    yield at_most("max (xᵢ − m)² ≤ 49σ²", max(squares), 49 * mean(squares), 49 * norm2(x))


seven_sigma.example(x=[1, 2, 6])
# seven_sigma.fails("The claim is false.", at="max (xᵢ − m)² ≤ 49σ²", sides=(..., ...), x=...)
