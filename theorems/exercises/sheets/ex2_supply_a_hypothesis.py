"""Supply the hypothesis that a theorem lacks.

Claim.  A shadow is never longer than the vector that casts it: `(x·u)² ≤ ‖x‖²`.

Your task: as it stands this is false. Run `python -m theorems` on this file, and read the counterexample.
Then change what the theorem is given, and leave its step alone.
"""

from theorems import given
from theorems.kit import Steps, Vector, at_most, theorem
from theorems.notation import norm2


@theorem(x=given.vector(), u=given.vector())
def shadow_is_shorter(x: Vector, u: Vector) -> Steps:
    yield at_most("(x·u)² ≤ ‖x‖²", (x @ u) ** 2, norm2(x), norm2(x))
