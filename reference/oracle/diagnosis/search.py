"""How a failure is explained: by one cause if one will do, and otherwise by as few as the evidence allows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from reference.oracle.diagnosis.fault import Fault, Finding, Repair, altered
from reference.oracle.measurements.comparison import OWN_SIZE
from reference.oracle.measurements.formats import HALF
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import Undecided
from reference.oracle.verdict import ONE_DIGIT

_HELPS = 3  # a correction that leaves more than a third of the error may fit by chance
_CONVINCES = 100  # one that leaves a hundredth is named even if the rest has no known cause
_MOST_PAIRED = 4  # corrections that help, and are tried with every other
_MANY_SCORES = 2**18


class Attempt(NamedTuple):
    finding: Finding
    rest: Judgement  # of the candidate, once that mistake is undone


def causes(failed: Judgement, faults: Sequence[Fault]) -> list[Finding]:
    lenient = failed.under(svd=False) if failed.terms.svd else failed
    if not lenient.failing:  # rounding explains it, so there is no slip to look for
        return [_symptom(failed, faults)]
    failed = _without_many_scores(lenient)

    whole, partial = _try_each(failed, faults)
    if whole:
        return [whole.finding]
    for first in partial[:_MOST_PAIRED]:
        second, _ = _try_each(first.rest, faults)
        if second and _pair_is_telling(failed, first.rest, second.rest):
            return [first.finding, second.finding]
    signs = (sign for fault in faults for sign in fault.signs(failed))
    if sign := next(signs, None):
        return [sign]
    for finding, rest in partial:
        if _error_left(failed, rest) < 1 / _CONVINCES or _mends_some(failed, rest):
            return [finding, _symptom(rest, faults)]
    return [_symptom(failed, faults)]


def _try_each(failed: Judgement, faults: Sequence[Fault]) -> tuple[Attempt | None, list[Attempt]]:
    """The first repair that leaves no failure, or else the corrections that only help, the best first."""
    corrections = (repair for fault in faults for repair in fault.corrections(failed))
    excuses = (repair for fault in faults for repair in fault.excuses(failed))
    partial = []
    for attempt in _attempts(failed, corrections):
        left = _error_left(failed, attempt.rest)
        if not attempt.rest.failing and left < 1 / _HELPS and _is_near(attempt.rest):
            return attempt, []
        if attempt.rest.failing and (left < 1 or _mends_some(failed, attempt.rest)):
            partial.append(attempt)
    partial.sort(key=lambda attempt: _error_left(failed, attempt.rest))
    return next(
        (attempt for attempt in _attempts(failed, excuses) if not attempt.rest.failing), None
    ), partial


def _pair_is_telling(failed: Judgement, after_one: Judgement, after_both: Judgement) -> bool:
    """Two changes can bring one number, or a few roughly, to where they should be by chance."""
    first_helps = _error_left(failed, after_one) < 1 / _HELPS or _mends_some(failed, after_one)
    return (first_helps or failed.k > 1) and _error_left(failed, after_both) < 1 / _CONVINCES


def _attempts(failed: Judgement, repairs: Iterable[Repair]) -> Iterator[Attempt]:
    for repair in repairs:
        if failed.terms.ranks and repair.covariance:
            continue  # the ranks were those of another truth
        with suppress(Undecided):
            yield Attempt(repair.finding, repair.applied_to(failed))


def _symptom(failed: Judgement, faults: Sequence[Fault]) -> Finding:
    """The first thing to go wrong. What is computed from it fails too, and is no second fault."""
    return next(symptom for fault in faults for symptom in fault.symptoms(failed))


def _error_left(failed: Judgement, rest: Judgement) -> float:
    """What is left of the errors that failed, with any that now fail, as a share of what there was.

    An error beyond the first component's own size is no nearer to right than one of that size.
    """
    names = _names(failed) | _names(rest)
    before = sum(_at_most_one(measurement.size) for measurement in failed.failing)
    after = sum(_at_most_one(m.size) for m in rest.by_rounding if m.name in names)
    if before > 0:
        return after / before
    return 1.0 if rest.failing else 0.0


def _at_most_one(size: float) -> float:
    return size if size < 1 else 1.0  # and 1 for NaN


def _mends_some(failed: Judgement, rest: Judgement) -> bool:
    """Whether some errors that were far beyond rounding are all but gone, and no new one has come."""
    sizes = {measurement.name: measurement.size for measurement in rest.by_rounding if measurement.explained}
    mended = (m for m in failed.failing if sizes.get(m.name, 1) < _at_most_one(m.size) / _CONVINCES**2)
    return _names(rest) < _names(failed) and any(mended)


def _is_near(judgement: Judgement) -> bool:
    """Where rounding could explain anything, it explains nothing."""
    candidate = judgement.candidate
    near = ONE_DIGIT if candidate.printed or candidate.precision in HALF else OWN_SIZE
    return all(measurement.size <= near + judgement.terms.rtol for measurement in judgement.by_rounding)


def _names(judgement: Judgement) -> set[str]:
    return {measurement.name for measurement in judgement.failing}


def _without_many_scores(failed: Judgement) -> Judgement:
    """If the model itself is wrong, a long array of scores would only slow each attempt."""
    scores, axes = failed.candidate.scores, failed.candidate.components
    has_many = scores is not None and axes is not None and scores.size >= _MANY_SCORES
    return altered(failed, scores=None) if has_many and failed.model_fails else failed
