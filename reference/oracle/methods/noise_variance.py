"""`noise_variance` is the mean of the variances that were not kept: d − k of them, or min(n, d) − k."""

import math

import numpy as np

from reference.oracle.candidate import VARIANCE
from reference.oracle.diagnosis.conduct import WRONG_NOISE_VARIANCE
from reference.oracle.diagnosis.losses import LOST_COMPONENTS
from reference.oracle.measurements.comparison import OWN_SIZE
from reference.oracle.measurements.formats import FORMATS, stored_within
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.measurements.variances import as_output, in_unit
from reference.oracle.methods.model import Faulty, NotJudged
from reference.oracle.outputs import Malformed, as_numbers
from reference.oracle.verdict import ONE_DIGIT, THRESHOLD

_CLEAR = 200  # the root of the rest is judged at its own size if it is this many times what rounding may add
_OF_EVERY_BATCH = (
    "Count the variance that every batch dropped: IncrementalPCA counts only the last one's. "
    'If you use neither noise_variance_ nor get_covariance, allow=["wrong_noise_variance"].'
)


def judge_noise(judgement: Judgement) -> float:
    covariance, candidate, k = judgement.covariance, judgement.candidate, judgement.k
    if candidate.noise_variance is None:
        raise NotJudged("not given")
    if not k:
        raise NotJudged("there are no components to judge it by")
    given = _as_number(candidate.noise_variance)
    if math.isnan(given) and k >= min(covariance.n, covariance.d):  # the mean of no variances
        return 0.0
    slack = stored_within(np.array(given), candidate)
    stated, stored = in_unit(VARIANCE, np.array([given, slack]), covariance, candidate)
    rest = max(covariance.trace - judgement.true.values.sum(), 0)
    counts = max(covariance.d - k, 1), max(min(covariance.n, covariance.d) - k, 1)
    count = min(counts, key=lambda count: abs(stated - rest / count))
    error = abs(stated - rest / count)

    def found() -> str:
        true = as_output(VARIANCE, np.array(rest / count), covariance, candidate)
        return f"noise_variance is {given:.6g}, but the variances that were not kept have the mean {true:.6g}"

    approximation = _approximation_of_rest(judgement, rest) / count
    allowed = _rounding_of_rest(judgement) / count + judgement.allowance.matrix + approximation + stored
    if not error <= allowed:
        is_incremental = candidate.approximate_solver == "incremental"
        raise Faulty(WRONG_NOISE_VARIANCE.found(found(), _OF_EVERY_BATCH if is_incremental else ""))
    at_own_size = (OWN_SIZE * rest + _error_of_true_rest(judgement)) / count + approximation + stored
    if error > at_own_size and _is_clear(judgement, rest) and judgement.verdict != "fail":
        remedy = 'Take the variances from an SVD, use a wider type, or allow=["lost_components"].'
        raise Faulty(LOST_COMPONENTS.found(f"{found()}; rounding beside the largest explains it", remedy))
    return float(THRESHOLD * error / allowed) if error else 0.0


def _as_number(noise_variance: object) -> float:
    try:
        (number,) = as_numbers("noise_variance", noise_variance).ravel()
    except (Malformed, ValueError):
        raise Faulty(WRONG_NOISE_VARIANCE.found("noise_variance is not one real number")) from None
    return float(number)


def _rounding_of_rest(judgement: Judgement) -> float:
    """The rest may be found as the total less the k variances, and so have the errors of them all."""
    allowance, covariance = judgement.allowance, judgement.covariance
    of_total = (
        allowance.relative * covariance.trace
        + 2 * allowance.noise @ covariance.spread
        + allowance.reach @ allowance.reach
    )
    return float(of_total + judgement.k * allowance.matrix + judgement.true.above.sum())


def _approximation_of_rest(judgement: Judgement, rest: float) -> float:
    """An rtol covers that share of the rest, and whatever the k variances left to it or took from it."""
    if not judgement.terms.rtol:
        return 0.0
    errors = np.abs(judgement.claimed - judgement.true.values)
    states_them = judgement.stated or judgement.candidate.components is not None
    of_kept = errors.sum() if states_them else judgement.k * judgement.allowance.approximation
    return float(judgement.terms.rtol * rest + of_kept)


def _error_of_true_rest(judgement: Judgement) -> float:
    """It is the total less the k variances, in float64."""
    covariance, pairs = judgement.covariance, judgement.pairs
    of_kept = np.broadcast_to(pairs.error, pairs.values.shape)[: judgement.k].sum()
    return float(covariance.d * FORMATS["float64"].epsilon * covariance.trace + of_kept)


def _is_clear(judgement: Judgement, rest: float) -> bool:
    """Whether the rest is known to a digit, and far above the rounding of X outside the k true axes."""
    covariance = judgement.covariance
    outside = np.maximum(1 - (judgement.pairs.axes[: judgement.k] ** 2).sum(axis=0), 0)  # of each column
    of_entries = judgement.allowance.epsilon**2 * (covariance.spread**2 + covariance.offset**2) @ outside
    return bool(rest > _CLEAR**2 * of_entries + _error_of_true_rest(judgement) / ONE_DIGIT)
