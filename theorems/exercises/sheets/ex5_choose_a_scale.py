"""Choose a scale that forgives rounding, and nothing else.

Claim.  The deviations from the mean sum to 0.

Your task: the step holds exactly, and fails in float64, because the scale 0 allows no rounding. Give it the
right scale. It must still catch a mean that is wrong in the tenth digit, whether the data are huge or tiny.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import mean


@theorem(X=given.cloud(), m=lambda X: mean(X))
def deviations_cancel(X: Matrix, m: Vector) -> Steps:
    scale = 0
    yield equal("Σ (xᵢ − m) = 0", sum(x - m for x in X.T), 0, scale)
