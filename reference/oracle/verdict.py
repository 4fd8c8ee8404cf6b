"""The verdict. A candidate passes when rounding explains its errors, and each component is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

import numpy as np

Verdict = Literal["pass", "fail", "inconclusive"]

THRESHOLD = 10.0
ONE_DIGIT = 0.1  # an error this large beside the first component never passes, whatever explains it


class Kind(Enum):
    """What is measured. The braces stand for the output that states the variances."""

    MEAN = "mean"
    VARIANCE = "{}"
    AGREEMENT = "agreement of {}"
    ORTHONORMALITY = "orthonormality"
    RESIDUAL = "residual"
    ALONG_AXES = "variance along the axes"
    PAIRING = "pairing of {}"
    CORRELATION = "correlation of the projections"
    SCORES = "scores"
    WORST_ROW = "worst row of the scores"
    WHITENED_SIZE = "size of the whitened scores"
    SCORE_VARIANCE = "variance of the scores"


@dataclass(frozen=True, eq=False)
class Measurement:
    kind: Kind
    output: str | None
    errors: Any  # their magnitudes
    ratios: Any  # of each error: THRESHOLD where it is all that is allowed
    ratio: float  # the worst of those
    size: float  # of the largest error, beside the first component

    @classmethod
    def of(
        cls, kind: Kind, errors: Any, allowed: Any, unit: float = math.inf, output: str | None = None
    ) -> "Measurement":
        """Some errors, each against its own allowance. NaN counts as infinite."""
        errors = np.abs(errors)
        shares = errors / np.where(errors == 0, 1, allowed)
        ratios = np.where(shares >= 0, THRESHOLD * shares, math.inf)
        return cls(kind, output, errors, ratios, float(ratios.max()), float(errors.max()) / unit)

    @property
    def name(self) -> str:
        return str(self.kind.value.format(self.output))

    @property
    def explained(self) -> bool:
        return self.ratio <= THRESHOLD


def decide(by_rounding: Sequence[Measurement], at_own_size: Sequence[Measurement], rtol: float) -> Verdict:
    """From the two halves of the rule. With an rtol of 1, zero variances would pass, so nothing does."""
    if not all(measurement.explained for measurement in (*by_rounding, *at_own_size)):
        return "fail"
    informative = all(measurement.size <= ONE_DIGIT + rtol for measurement in by_rounding)
    return "pass" if by_rounding and informative and rtol < 1 else "inconclusive"
