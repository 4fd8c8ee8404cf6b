"""Find the slack, and so prove an inequality for every size.

Claim.  For a unit vector `u`, `(x·u)² ≤ ‖x‖²`.

Your task: every sample passes, but `python -m theorems` on this file shows 0/1 steps proved. Give the step a
`slack=`: a formula for its right side less its left, written so that it plainly cannot be negative.
"""

from theorems import given
from theorems.kit import Steps, Vector, at_most, theorem
from theorems.notation import norm2


@theorem(x=given.vector(), u=given.unit_vector())
def shadow_is_shorter(x: Vector, u: Vector) -> Steps:
    yield at_most("(x·u)² ≤ ‖x‖²", (x @ u) ** 2, norm2(x), norm2(x))
