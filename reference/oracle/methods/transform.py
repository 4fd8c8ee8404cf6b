"""`transform` gives the projections on the stated axes, of all the rows, of one row, and of new rows.

Its scores meet both halves of the rule, as a candidate's own do.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array, as_array
from reference.certified.standardised import reciprocal
from reference.oracle.containers import is_sparse
from reference.oracle.diagnosis import Finding, diagnose
from reference.oracle.diagnosis.form import NOT_FINITE
from reference.oracle.diagnosis.losses import LOST_COMPONENTS
from reference.oracle.diagnosis.scores import WRONG_SCORES
from reference.oracle.measurements import scores
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods.model import Faulty, Model, NotJudged
from reference.oracle.methods.rows import INSIDE, Rows, check_in_range, held_as, new_rows, own_rows, sample_of
from reference.oracle.verdict import THRESHOLD, Kind, Measurement

_FEW_ROWS = 2  # the root mean square error of a few rows may be this many times that of all
_NOT_BY_CHANCE = 8  # a wrong transform is seldom right for this many first rows
_FAR_LESS = 1000  # a row whose error is this many times below the worst counts as right
_MOST_REPEATED = 2**16  # entries of new rows in one call
_AS_FITTED = "Subtract the mean that fit found, project on its axes, and treat each row alone."


class Scored(NamedTuple):
    """What `transform` gave, beside the projections and lengths of its rows in the covariance's unit."""

    given: Array
    projections: Array
    lengths: Callable[[], Array]


def judge_transform(X: Any, model: Model, judgement: Judgement) -> float:
    with model.watching("transform", X):
        if judgement.axes is None:
            raise NotJudged("it gave no scores for X")
        check_in_range(judgement)
        return _worst_ratio(X, model, judgement)


def _worst_ratio(X: Any, model: Model, judgement: Judgement) -> float:
    assert judgement.axes is not None
    rounding: list[Measurement] = []
    own_size: list[scores.Differences] = []
    fine = judgement if judgement.verdict == "fail" else judgement.with_fine_axes
    start = 0
    for rows in own_rows(X):
        given = _scores(model, rows, judgement.k, "the rows of X")
        if not np.isfinite(given).all():
            raise Faulty(NOT_FINITE.found("transform gives NaN or an infinity for the rows of X"))
        scored = _own_rows_beside_the_truth(X, judgement, given, rows.entries)
        found = scores.differences(judgement, *scored)
        rounding += scores.by_rounding(judgement, found, judgement.axis_bounds)
        if _worst(rounding) > THRESHOLD:
            raise Faulty(_of_own_rows(judgement, scored, start), _worst(rounding))
        if fine is not judgement:
            found = scores.differences(fine, *_own_rows_beside_the_truth(X, fine, given, rows.entries))
        own_size.append(found)
        start += len(given)

    given, entries = _try_other_rows(X, model, judgement, sample_of(rows.entries))
    by_rounding, found = _of_few_rows(judgement, given, entries)
    if _worst(by_rounding) > THRESHOLD:
        raise Faulty(_of_other_rows(judgement, given, entries), _worst(by_rounding))

    ratio = _worst([*rounding, *by_rounding])
    if judgement.verdict == "fail":  # the second half needs right axes
        return ratio
    if fine is not judgement:
        _, found = _of_few_rows(fine, given, entries)
    return max(ratio, *(_ratio_at_own_size(fine, part) for part in (*own_size, found)))


def _ratio_at_own_size(judgement: Judgement, found: scores.Differences) -> float:
    """Axes that scores imply carry the error that those are allowed, and transform is allowed its own."""
    measurement = scores.at_own_size(judgement, found)
    if judgement.candidate.components is None:
        measurement = replace(measurement, ratios=measurement.ratios / 2, ratio=measurement.ratio / 2)
    if not measurement.explained:
        raise Faulty(_lost(measurement), measurement.ratio)
    return measurement.ratio


def _try_other_rows(X: Any, model: Model, judgement: Judgement, sample: Array) -> tuple[Array, Array]:
    """The scores and the entries of one row given alone, and then of new rows.

    These are repeated to the length of a small X, to show a transform that knows X by its shape.
    """
    (count, d), n = sample.shape, judgement.covariance.n
    length = n if count < n <= _MOST_REPEATED // d else count
    one, new = held_as(X, sample[:1]), held_as(X, np.resize(new_rows(sample, judgement), (length, d)))
    of_one = _scores(model, one, judgement.k, "one row").copy()  # the next call may write to the same array
    of_new = _scores(model, new, judgement.k, "new rows")[:count]
    entries = as_array(one.entries), as_array(new.entries[:count])
    return np.concatenate([of_one, of_new]), np.concatenate(entries)


def _scores(model: Model, rows: Rows, k: int, what: str) -> Array:
    given, count = model.call("transform", *rows, what), rows.entries.shape[0]
    if count == 1 and given.shape == (k, 1):  # one row's scores may come as a vector
        return given.T
    if given.shape != (count, k):
        detail = f"transform of {what} has shape {given.shape}, not {(count, k)}"
        raise Faulty(WRONG_SCORES.found(detail, "Give k scores for each row that transform is given."))
    return given


def _beside_the_truth(judgement: Judgement, given: Array, entries: Array) -> Scored:
    assert judgement.axes is not None
    covariance = judgement.covariance
    projections = covariance.projections_of(entries, judgement.axes.rows)
    return Scored(given, projections, lambda: np.linalg.norm(covariance.centred(entries), axis=1))


def _own_rows_beside_the_truth(X: Any, judgement: Judgement, given: Array, entries: Any) -> Scored:
    """A sparse X comes whole, and is projected without filling in its zeros."""
    assert judgement.axes is not None
    if is_sparse(X):
        return Scored(given, judgement.axes.projections, judgement.covariance.row_lengths)
    return _beside_the_truth(judgement, given, entries)


def unwhitenable(judgement: Judgement) -> Array:
    """The components whose variance may have rounded to 0, so that nothing can be divided by it."""
    return np.asarray(judgement.tolerances.null | (judgement.true.values <= judgement.resolution))


def _of_few_rows(
    judgement: Judgement, given: Array, entries: Array
) -> tuple[list[Measurement], scores.Differences]:
    """The first half, and the errors for the second.

    Errors grow with a row's length, so a long row is first scaled down to X's own.
    """
    _, projections, lengths = _beside_the_truth(judgement, given, entries)
    typical = math.sqrt(judgement.covariance.trace) or math.inf
    longer = np.maximum(lengths() / typical, 1)[:, None]
    given, projections = given / longer, projections / longer
    if judgement.candidate.normalised:
        free = unwhitenable(judgement)
        given[:, free] = projections[:, free] = 0
    found = scores.differences(judgement, given, projections, lambda: lengths() / longer[:, 0])
    # New rows may lie far along an axis of little variance, so their scores are rightly large there.
    by_rounding = [
        m
        for m in scores.by_rounding(judgement, found, judgement.axis_bounds)
        if m.kind in (Kind.SCORES, Kind.WORST_ROW)
    ]
    larger = np.sqrt((projections**2).mean(axis=0) * reciprocal(judgement.true.values))
    return by_rounding, found.over(_FEW_ROWS * np.maximum(larger, 1))


def _worst(measurements: list[Measurement]) -> float:
    return max(measurement.ratio for measurement in measurements)


def _of_own_rows(judgement: Judgement, scored: Scored, start: int) -> Finding:
    """Say where the scores go wrong, or else let the diagnosis of scores name the mistake."""
    power, factor, sigmas = scores.conversion(judgement)
    given = np.ldexp(scored.given.astype(np.float64), power) * (factor * sigmas)
    errors = np.abs(given - scored.projections).max(axis=1)
    first = start + int((errors > errors.max() / _FAR_LESS).argmax())
    if first >= _NOT_BY_CHANCE:
        return WRONG_SCORES.found(f"transform is right for the first {first:,} rows of X only", _AS_FITTED)
    if len(scored.given) == judgement.covariance.n and not judgement.failing:
        with_scores = replace(judgement, candidate=replace(judgement.candidate, scores=scored.given))
        if with_scores.failing:
            likeliest = diagnose(with_scores)[0]
            return replace(likeliest, detail=f"from transform, {likeliest.detail}")
    return WRONG_SCORES.found("transform does not give the projections of the rows of X")


def _of_other_rows(judgement: Judgement, given: Array, entries: Array) -> Finding:
    """Name the first kind of row that is wrong. Row 0 is the one that was given alone."""

    def are_wrong(rows: slice) -> bool:
        by_rounding, _ = _of_few_rows(judgement, given[rows], entries[rows])
        return _worst(by_rounding) > THRESHOLD

    if are_wrong(slice(1)):
        if not given[0].any():
            detail = "transform centres each batch on its own mean, so one row scores 0"
            return WRONG_SCORES.found(detail, _AS_FITTED)
        what = "one row given alone"
    elif are_wrong(slice(1, 1 + INSIDE)):
        what = "new rows"
    else:
        what = "new rows beyond the range of X"
    return WRONG_SCORES.found(f"transform is right for X as a whole, but not for {what}", _AS_FITTED)


def _lost(measurement: Measurement) -> Finding:
    worst = int(measurement.ratios.argmax())
    error = f"{measurement.errors[worst]:.0%} of their size"
    detail = f"transform's scores for component {worst + 1} are off by {error}, which its rounding explains"
    remedy = 'Subtract the mean before projecting, keep fewer components, or allow=["lost_components"].'
    return LOST_COMPONENTS.found(detail, remedy)
