"""The verdict. Every error is a ratio to what rounding explains, and all ratios meet one threshold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Verdict = Literal["pass", "fail", "inconclusive"]

THRESHOLD = 10.0
ONE_DIGIT = 0.1  # an error this large beside the first component never passes, whatever explains it


@dataclass(frozen=True)
class Measurement:
    name: str
    ratio: float  # THRESHOLD where the error is all that is allowed
    size: float  # of the error, beside the first component

    @classmethod
    def of(cls, name: str, errors: Any, allowed: Any, unit: float) -> "Measurement":
        """The worst of some errors, each against its own allowance. NaN counts as infinite."""
        errors = np.abs(errors)
        shares = errors / np.where(errors == 0, 1, allowed)
        ratio = THRESHOLD * float(shares.max()) if shares.min() >= 0 else math.inf
        return cls(name, ratio, float(errors.max()) / unit)

    @property
    def explained(self) -> bool:
        return self.ratio <= THRESHOLD


def decide(measurements: Sequence[Measurement], *, swamped: bool, rtol: float) -> Verdict:
    """`swamped` says that the rounding which was allowed for is as large as the variance itself."""
    if not all(measurement.explained for measurement in measurements):
        return "fail"
    informative = all(measurement.size <= ONE_DIGIT + rtol for measurement in measurements)
    return "pass" if measurements and informative and not swamped else "inconclusive"
