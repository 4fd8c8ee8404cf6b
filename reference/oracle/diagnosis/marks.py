"""The marks that tell rounding from a slip of logic.

A matrix that was formed with too few digits is off by some E, in no pattern. That moves each variance by vᵀEv
and leaves the residual Ev, which are of one order. A slip of logic leaves the axes or the variances right, or
moves all the variances alike. A solver that stopped early states the variance that its axes really have.
"""

from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import RATIO
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.verdict import Kind

_SAME_ORDER = 300  # two errors of one cause are seldom further apart than this
_ALIKE = 0.01  # numbers whose range is under this share of the largest count as one
_NEGLIGIBLE = 100  # an error this many times smaller than another is no part of its cause


def variance_error(failed: Judgement) -> Array:
    """The candidate's variances less the true ones."""
    return np.asarray(failed.claimed - failed.true.values)


def is_negligible(error: Any, beside: Any) -> bool:
    return bool(error < beside / _NEGLIGIBLE)


def all_alike(numbers: Array) -> bool:
    return len(numbers) > 1 and bool(np.ptp(numbers) < _ALIKE * np.abs(numbers).max() < np.inf)


def cancelling(failed: Judgement) -> float:
    """ε·‖mean‖²/λ₁: about what is lost if the mean is subtracted only after multiplying."""
    offset = failed.covariance.offset
    return failed.allowance.epsilon * float(offset @ offset) / failed.top


def looks_like_noise(failed: Judgement) -> bool:
    """Whether the errors are those of a matrix with too few digits. One number alone can show no marks."""
    if failed.candidate.approximate_solver or failed.plainest is None:
        return False
    errors = variance_error(failed)
    if all_alike(errors) or all_alike(errors / failed.true.values):
        return False
    if not failed.misstates(failed.plainest) and not failed.fails(Kind.RESIDUAL):
        return False
    if failed.axes is None or failed.covariance.d == 1:
        sizes = np.sort(np.abs(errors))
        return failed.plainest != RATIO and failed.k > 1 and sizes[-1] < _SAME_ORDER**2 * sizes[-2]
    sizes = np.minimum([failed.size(Kind.PAIRING), failed.size(Kind.RESIDUAL)], 1)  # no residual is above λ₁
    return bool(sizes.max() < _SAME_ORDER * sizes.min())
