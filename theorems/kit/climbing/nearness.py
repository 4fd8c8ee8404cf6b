"""How close an inequality is to failing: 1 where its sides meet, and 1/2 where one is half the other."""

from dataclasses import dataclass

import numpy as np

from reference.arithmetic import FLOAT64, Array
from theorems.kit.steps import GROWTH, Step

ATTAINED = 0.9995  # which prints as 1.000
_ROUNDOFF = float(FLOAT64.roundoff)


@dataclass(frozen=True)
class Nearness:
    """Of the nearest entry, and of the nearest whose sides do not meet. The default is the least there is."""

    nearest: float = -1.0
    apart: float = -1.0

    def or_nearer(self, other: "Nearness") -> "Nearness":
        return Nearness(max(self.nearest, other.nearest), max(self.apart, other.apart))


def nearness(step: Step, dimension: int) -> Nearness:
    """For a step that held in float64. Sides of opposite signs are below 0, and above −1."""
    left, right, scale = (np.asarray(side, dtype=float) for side in (step.left, step.right, step.scale))
    if step.relation == "⪯":
        left, right = _along_eigenvectors(*np.broadcast_arrays(left, right))
        scale = scale.max()
    gap, unit = np.maximum(right - left, 0), np.where(scale > 0, scale, 1)
    with np.errstate(all="ignore"):
        if any(isinstance(side, int) and side == 0 for side in (step.left, step.right)):
            near = unit / (unit + gap)  # 0 has no size of its own, so the scale stands in
        else:
            # The allowance counts against it, so that sides which are mere rounding are never near.
            larger, allowance = np.maximum(abs(left), abs(right)), _ROUNDOFF * GROWTH * dimension * scale
            ratio = np.where(larger > 0, 1 - (gap + allowance) / larger, -1)
            near = np.where((left <= 0) & (right >= 0) & (gap > allowance), -gap / (unit + gap), ratio)
    return Nearness(float(near.max(initial=-1)), float(near.max(initial=-1, where=near < ATTAINED)))


def may_be_equal(step: Step, dimension: int) -> bool:
    """Whether rounding could explain the difference between the sides, in some entry."""
    left, right, scale = (np.asarray(side, dtype=float) for side in (step.left, step.right, step.scale))
    return bool(np.any(abs(right - left) <= _ROUNDOFF * GROWTH * dimension * scale))


def _along_eigenvectors(left: Array, right: Array) -> tuple[Array, Array]:
    """The values of two quadratic forms along the axes of their difference."""
    difference = np.atleast_2d(right - left)
    axes = np.linalg.eigh(difference + difference.T)[1]
    of_left, of_right = ((axes * (np.atleast_2d(form) @ axes)).sum(axis=0) for form in (left, right))
    return of_left, of_right
