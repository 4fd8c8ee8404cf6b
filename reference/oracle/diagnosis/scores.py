"""Scores that do not belong with the rest."""

from collections.abc import Iterator

import numpy as np

from reference.oracle.diagnosis.fault import Fault, Finding, Repair, as_keywords
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.measurements.scores import as_scores
from reference.oracle.verdict import Kind

_SCALINGS = {
    "are not whitened": {"whiten": False, "unit_scores": False},
    "are whitened": {"whiten": True, "unit_scores": False},
    "have unit length: they are U, not UΣ": {"whiten": False, "unit_scores": True},
}


def _other_scores(failed: Judgement) -> Iterator[Repair]:
    candidate, axes, scores = failed.candidate, failed.axes, failed.candidate.scores
    if axes is None or not failed.fails(Kind.SCORES, Kind.WHITENED_SIZE, Kind.SCORE_VARIANCE):
        return
    for what, conventions in _SCALINGS.items():
        changes = {name: value for name, value in conventions.items() if getattr(candidate, name) != value}
        if changes:
            remedy = f"If that is meant, declare {as_keywords(changes)}."
            yield Repair(WRONG_SCORES.found(f"the scores {what}", remedy), dict(changes))

    flipped = np.einsum("ij,ij->j", scores, axes.projections) < 0
    if flipped.any() and not axes.implied:
        detail = f"the scores of component {flipped.argmax() + 1} have the opposite sign to its axis"
        remedy = "Either sign will do, but flip an axis and its scores together."
        yield Repair(WRONG_SCORES.found(detail, remedy), {"scores": np.where(flipped, -scores, scores)})
    if failed.covariance.center is True:
        mean = as_scores(failed, axes.rows @ (failed.covariance.columns.mean * failed.covariance.gain))
        finding = WRONG_SCORES.found("the scores are projections of X with its mean left in")
        yield Repair(finding, {"scores": scores - mean})


def _scores_are_off(failed: Judgement) -> Iterator[Finding]:
    """It is the last of the symptoms: nothing that the scores come from is wrong."""
    if failed.fails(Kind.WHITENED_SIZE):
        detail = "whitening has blown up: scores were divided by a variance that rounding had lost"
        yield WRONG_SCORES.found(
            detail, "Take the variances from an SVD, or drop the components that have none."
        )
    if failed.failing:
        yield WRONG_SCORES.found()


WRONG_SCORES = Fault(
    "wrong_scores",
    "the scores are not the projections of the centred data",
    "Scores are (X − mean) @ components.T, divided by the root of each variance if whiten=True.",
    corrections=_other_scores,
    symptoms=_scores_are_off,
)
