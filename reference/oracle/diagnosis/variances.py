"""The right variances, in another form than the one declared."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import RATIO, VARIANCE
from reference.oracle.diagnosis.fault import Fault, Finding, Repair, as_keywords
from reference.oracle.measurements.formats import stored_within
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.measurements.variances import in_unit
from reference.oracle.verdict import Kind

_WHOLE = 1e-3  # chance brings a divisor this near a whole number once in 500 times
_MOST_DIVISOR = 1e12  # from here on, every float is that near
_NEAR = 0.25  # a change that leaves the first variance further off than this is not tried


def _misstated(failed: Judgement) -> dict[str, Array]:
    """The outputs whose variances are wrong, but for the ratios, which have no unit."""
    names = [name for name in failed.stated if name != RATIO and failed.misstates(name)]
    return {name: getattr(failed.candidate, name) for name in names}


def _miss(failed: Judgement, name: str, output: Array) -> float:
    """How far this output would leave the first variance from the true one, as a share of it."""
    miss = abs(in_unit(name, output, failed.covariance, failed.candidate).max() / failed.top - 1)
    return float(miss) if math.isfinite(miss) else math.inf


def _other_ddof(failed: Judgement) -> Iterator[Repair]:
    candidate, labels = failed.candidate, {0: "n", 1: "n − 1"}
    standardised = failed.covariance.standardised
    for ddof, sd_ddof in product(labels, labels if standardised else [candidate.sd_ddof]):
        if (ddof, sd_ddof) == (candidate.ddof, candidate.sd_ddof):
            continue
        changes = {"ddof": ddof} if ddof != candidate.ddof else {}
        detail = f"the variances are divided by {labels[ddof]}"
        if standardised:
            changes["scale_ddof"] = sd_ddof
            detail += f", and the columns scaled with the divisor {labels[sd_ddof]}"
        remedy = f"Declare {as_keywords(changes)}, or divide by n − ddof."
        yield Repair(WRONG_DIVISOR.found(detail, remedy), dict(changes))


def _whole_divisor(failed: Judgement) -> int | None:
    """The whole number that several variances were divided by, if it is too near one for chance."""
    if failed.k < 2 or not (misstated := _misstated(failed)):
        return None
    divisor = failed.covariance.n - failed.candidate.ddof
    used = float(divisor * failed.covariance.top / failed.stated[next(iter(misstated))].values[0])
    return round(used) if 1 < used < _MOST_DIVISOR and abs(used - round(used)) < _WHOLE else None


def _other_divisors(failed: Judgement) -> Iterator[Repair]:
    n, d, candidate = failed.covariance.n, failed.covariance.d, failed.candidate
    if n < 2 or not failed.fails(Kind.VARIANCE, Kind.AGREEMENT, Kind.SCORES):
        return
    yield from _other_ddof(failed)
    factors: dict[str, float] = {}
    for label, size in {"n": n, "n − 1": n - 1, "n/(n − 1)": n / (n - 1)}.items():
        factors[f"too large by the factor {label}"] = size
        factors[f"too small by the factor {label}"] = 1 / size
    divisors = {"d, for d columns": d, "d − 1, for d columns": d - 1, "n + 1": n + 1, "n − 2": n - 2}
    factors |= {
        f"divided by {label}": (n - candidate.ddof) / used for label, used in divisors.items() if used
    }
    if used := _whole_divisor(failed):
        factors[f"divided by {used:,}"] = (n - candidate.ddof) / used
    misstated = _misstated(failed)
    for what, factor in factors.items():
        fixed = {
            name: x / (factor if name == VARIANCE else math.sqrt(factor)) for name, x in misstated.items()
        }
        fixed = {name: output for name, output in fixed.items() if _miss(failed, name, output) < _NEAR}
        finding = WRONG_DIVISOR.found(f"the variances are {what}")
        if not fixed:
            continue
        yield Repair(finding, fixed)
        if candidate.whiten and candidate.scores is not None:  # those variances may have whitened the scores
            yield Repair(finding, fixed | {"scores": candidate.scores * math.sqrt(factor)})


WRONG_DIVISOR = Fault(
    "wrong_divisor",
    "the variances have the wrong divisor",
    "Divide the sums of squares by n − ddof, and only once.",
    corrections=_other_divisors,
)


def _other_powers(failed: Judgement) -> Iterator[Repair]:
    """The outputs hold the root or the square of what they should, with some power of the divisor."""
    misstated, n = _misstated(failed), failed.covariance.n
    if not misstated:
        return
    factors = [float(divisor) ** (halves / 2) for divisor in {n, max(n - 1, 1)} for halves in range(-4, 5)]
    factors += [factor * n / max(n - 1, 1) for factor in factors]
    meanings = {2.0: "singular values or standard deviations", 0.5: "the squares of what they should be"}
    for power, meaning in meanings.items():
        fixed: dict[str, Any] = {}
        for name, output in misstated.items():
            powers = np.abs(output) ** power
            stated = in_unit(name, powers, failed.covariance, failed.candidate).max() / failed.top
            needed = 1 / stated if name == VARIANCE else stated**-0.5
            fixed[name] = powers * min(factors, key=lambda factor: abs(factor / needed - 1))
        if any(_miss(failed, name, output) > _NEAR for name, output in fixed.items()):
            continue
        name = next(iter(fixed))
        detail = f"the variances are {meaning}" if name == VARIANCE else f"{name} holds the wrong power of σ"
        if (name, power) == (VARIANCE, 0.5):
            detail = "the variances have been squared, as by an SVD of the covariance or the scatter"
        if failed.misstates(RATIO):  # taken from the same wrong numbers
            fixed[RATIO] = None
        yield Repair(SIGMA_FOR_VARIANCE.found(detail), fixed)
        if failed.candidate.normalised and failed.candidate.components is not None:
            yield Repair(SIGMA_FOR_VARIANCE.found(detail), fixed | {"scores": None})


SIGMA_FOR_VARIANCE = Fault(
    "sigma_for_variance",
    "singular values or standard deviations are confused with variances",
    "A variance is σ²/(n − ddof), for a singular value σ of the centred data.",
    corrections=_other_powers,
)


def _shares_for_variances(failed: Judgement) -> Iterator[Repair]:
    if not failed.misstates(VARIANCE):
        return
    given, kept = failed.candidate.explained_variance, failed.true.values.sum() / failed.covariance.trace
    forms = {"ratios": 1.0, "ratios, as percentages": 0.01}
    if failed.k > 1:
        forms["ratios, over the kept components only"] = kept
    for form, factor in forms.items():
        if abs(given.sum() * factor / kept - 1) < _NEAR:
            finding = RATIO_FOR_VARIANCE.found(f"the variances are the {form}")
            yield Repair(finding, {VARIANCE: None, RATIO: given * factor})


RATIO_FOR_VARIANCE = Fault(
    "ratio_for_variance",
    "the variances are shares of the total",
    "Give these as explained_variance_ratio. A variance is in the square of X's unit.",
    corrections=_shares_for_variances,
)


def _wrong_shares(failed: Judgement) -> Iterator[Finding]:
    if not any(measurement.output == RATIO for measurement in failed.failing):
        return
    covariance, given = failed.covariance, failed.candidate.explained_variance_ratio
    kept, roots = failed.true.values, np.sqrt(failed.true.values)
    mistakes = {
        "are shares of the kept components only": kept / kept.sum(),
        "are shares of σ, and of the kept components only": roots / roots.sum(),
        "are percentages": 100 * kept / covariance.trace,
        "are cumulative": np.cumsum(kept) / covariance.trace,
    }
    if covariance.proven:
        every = covariance.leading(min(covariance.n, covariance.d)).values
        mistakes = {"are shares of σ, not of σ²": roots / np.sqrt(every).sum()} | mistakes
    tolerance = math.sqrt(failed.allowance.epsilon) + stored_within(given, failed.candidate)
    tolerance = np.minimum(tolerance, np.abs(given - kept / covariance.trace).max() / 100)
    for what, ratios in mistakes.items():
        if (np.abs(given - ratios) <= tolerance).all():
            yield WRONG_RATIO.found(f"the ratios {what}")
    yield WRONG_RATIO.found()


WRONG_RATIO = Fault(
    "wrong_ratio",
    "the ratios are not shares of the total variance",
    "Divide each variance by the total variance of X, which counts the components not kept too.",
    symptoms=_wrong_shares,
)
