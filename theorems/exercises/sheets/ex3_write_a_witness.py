"""Show that a hypothesis is needed, with a witness.

Claim.  A symmetric matrix may cross a dot product: `(Sx)·y = x·(Sy)`.

Your task: the theorem is true. Show that it needs the symmetry. Finish the call at the foot of the file, with
inputs that break the step, and the two sides that it then has.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import size


@theorem(S=given.symmetric(), x=given.vector(), y=given.vector())
def crossing(S: Matrix, x: Vector, y: Vector) -> Steps:
    yield equal("(Sx)·y = x·(Sy)", (S @ x) @ y, x @ (S @ y), size(S) * size(x) * size(y))


crossing.example(S=[[2, 1], [1, 3]], x=[1, 0], y=[0, 1])
# crossing.fails("S must be symmetric.", at="(Sx)·y = x·(Sy)", sides=(..., ...), S=...)
