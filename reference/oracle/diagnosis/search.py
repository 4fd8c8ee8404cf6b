"""How a failure is explained: by one cause if one will do, and otherwise by as few as the evidence allows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from reference.oracle.diagnosis.fault import Fault, Finding, Repair, altered
from reference.oracle.measurements.comparison import OWN_SIZE
from reference.oracle.measurements.formats import HALF
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import Undecided
from reference.oracle.verdict import ONE_DIGIT, Kind

_HELPS = 3  # a correction that leaves more than a third of the error may fit by chance
_CONVINCES = 100  # one that leaves a hundredth is named even if the rest has no known cause
_MOST_PAIRED = 4  # corrections that help, and are tried with every other
_MANY_SCORES = 2**18

Trial = tuple[Finding, Judgement]


def causes(failed: Judgement, faults: Sequence[Fault]) -> list[Finding]:
    if not failed.failing:
        return [_symptom(failed, faults)]
    if failed.terms.svd and (lenient := failed.under(svd=False)).failing:
        failed = lenient
    failed = _without_many_scores(failed)

    partial: list[Trial] = []
    if whole := _whole_cause(failed, faults, partial):
        return [whole[0]]
    partial.sort(key=lambda trial: _error_left(failed, trial[1]))
    for finding, rest in partial[:_MOST_PAIRED]:
        second = _whole_cause(rest, faults, [])
        # Two changes can bring one number, or a few roughly, to where they should be by chance.
        telling = failed.k > 1 or _error_left(failed, rest) < 1 / _HELPS or _mends_some(failed, rest)
        if second and telling and _error_left(failed, second[1]) < 1 / _CONVINCES:
            return [finding, second[0]]
    for fault in faults:
        for sign in fault.signs(failed):
            return [sign]
    for finding, rest in partial:
        if _error_left(failed, rest) < 1 / _CONVINCES or _mends_some(failed, rest):
            return [finding, _symptom(rest, faults)]
    return [_symptom(failed, faults)]


def _whole_cause(failed: Judgement, faults: Sequence[Fault], partial: list[Trial]) -> Trial | None:
    """The first mistake whose undoing leaves no failure. Corrections that only help go into `partial`."""
    for finding, rest in _trials(
        failed, (repair for fault in faults for repair in fault.corrections(failed))
    ):
        left = _error_left(failed, rest)
        if not rest.failing and left < 1 / _HELPS and _is_near(rest):
            return finding, rest
        if rest.failing and (left < 1 or _mends_some(failed, rest)):
            partial.append((finding, rest))
    for finding, rest in _trials(failed, (repair for fault in faults for repair in fault.excuses(failed))):
        if not rest.failing:
            return finding, rest
    return None


def _trials(failed: Judgement, repairs: Iterable[Repair]) -> Iterator[Trial]:
    for repair in repairs:
        if failed.terms.ranks and repair.covariance:
            continue  # the ranks were those of another truth
        with suppress(Undecided):
            yield repair.finding, repair.applied_to(failed)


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
    return after / before if before > 0 else float(bool(rest.failing))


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
    """If the model itself is wrong, a long array of scores would only slow each trial."""
    scores, axes = failed.candidate.scores, failed.candidate.components
    if scores is None or axes is None or scores.size < _MANY_SCORES:
        return failed
    return (
        altered(failed, scores=None)
        if failed.fails(Kind.VARIANCE, Kind.RESIDUAL, Kind.ALONG_AXES)
        else failed
    )
