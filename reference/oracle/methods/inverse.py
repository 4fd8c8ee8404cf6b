"""`inverse_transform` gives the centre plus the scores times the axes, with whitening and scaling undone."""

import math
from typing import Any

import numpy as np

from reference.arrays import Array, as_array, has
from reference.certified.standardised import reciprocal
from reference.oracle.containers import is_dask, is_tensor
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.conduct import WRONG_INVERSE
from reference.oracle.diagnosis.losses import LOST_COMPONENTS, lost_centre
from reference.oracle.diagnosis.marks import is_negligible
from reference.oracle.measurements import own_size, scores
from reference.oracle.measurements.comparison import ROUNDINGS
from reference.oracle.measurements.formats import arithmetic_type, stored_within
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods.model import Faulty, Model, NotJudged
from reference.oracle.methods.rows import check_in_range, far_multiple, held_as, scattered
from reference.oracle.methods.transform import unwhitenable
from reference.oracle.truth import Covariance
from reference.oracle.verdict import Kind, Measurement

_ZERO, _USUAL = 0, slice(1, -1)  # among the rows of `_some_scores`


def judge_inverse(X: Any, model: Model, judgement: Judgement) -> float:
    covariance, axes = judgement.covariance, judgement.axes
    with model.watching("inverse_transform", X):
        if axes is None:
            raise NotJudged("there are no components or scores to judge it by")
        check_in_range(judgement)
        held = held_as(_kind_of_scores(X, model), _some_scores(judgement))
        rows = model.call("inverse_transform", *held, "scores").astype(np.float64)
    power, factor, sigmas = scores.conversion(judgement)
    Z = np.ldexp(as_array(held.entries).astype(np.float64), power) * factor
    if rows.shape != (len(Z), covariance.d):
        raise Faulty(
            WRONG_INVERSE.found(f"inverse_transform gives shape {rows.shape}, not {(len(Z), covariance.d)}")
        )

    centre, scale = _centre_and_scale(covariance)
    A = (Z * sigmas) @ axes.rows
    allowed = _rounding(judgement, Z, sigmas, A) * scale + stored_within(rows, judgement.candidate)
    measurement = Measurement.of(Kind.SCORES, rows - (centre + A * scale), allowed)
    if not measurement.explained:
        mistakes = {"leaves out the mean": A * scale}
        if judgement.candidate.normalised:
            unwhitened = np.ldexp(Z / factor @ axes.rows, -covariance.exponent)
            mistakes["does not undo the whitening"] = centre + unwhitened * scale
        raise Faulty(_named(mistakes, rows, centre + A * scale), measurement.ratio)

    if judgement.verdict != "fail":
        _check_own_size(judgement, rows[_USUAL], (Z * sigmas)[_USUAL], rows[_ZERO])
    return measurement.ratio


def _check_own_size(judgement: Judgement, rows: Array, projections: Array, centre: Array) -> None:
    """The second half of the rule: the centre is right, and so is each component's part of a usual row."""
    of_centre = own_size.centre(judgement, centre)
    if not of_centre.explained:
        raise Faulty(lost_centre(judgement, "inverse_transform's mean", of_centre), of_centre.ratio)
    axes = judgement.with_fine_axes.axes
    assert axes is not None
    V = axes.rows
    _, scale = _centre_and_scale(judgement.covariance)
    errors = (rows - centre) / scale - projections @ V
    # Each entry is a sum of k products and the centre, and it and the centre were then stored.
    entries = ROUNDINGS * judgement.allowance.epsilon * np.abs(projections) @ np.abs(V)
    entries += np.abs(projections) @ judgement.axis_storage
    entries += (stored_within(rows, judgement.candidate) + stored_within(centre, judgement.candidate)) / scale
    over_sigma = judgement.over_sigma
    along, rounding = np.abs(errors @ V.T) * over_sigma, ROUNDINGS * entries @ np.abs(V).T * over_sigma
    if axes.implied:  # each row has one component, whose axis carries the error that its scores are allowed
        tolerances = judgement.tolerances
        of_axis = tolerances.base + tolerances.scores + judgement.score_differences.stored * over_sigma
        error, widening = along.diagonal(), rounding.diagonal() + of_axis
    else:
        error, widening = along.max(axis=0), rounding.max(axis=0)
    if judgement.candidate.normalised:
        widening += scores.widening_for_whitening(judgement)
    found = own_size.measured(judgement, Kind.SCORES, error, widening)
    if not found.explained:
        worst = int(found.ratios.argmax())
        share = f"{found.errors[worst]:.0%} of its size"
        detail = f"inverse_transform has component {worst + 1} off by {share}, which its rounding explains"
        remedy = "Multiply the scores by the components, and add the mean last."
        raise Faulty(LOST_COMPONENTS.found(detail, remedy), found.ratio)


def _kind_of_scores(X: Any, model: Model) -> Any:
    """What transform returned; or else X, if it is a tensor or a Dask array."""
    if model.kind_of_scores is not None:
        return model.kind_of_scores
    is_dask_array = is_dask(X) and not has(X, "iloc")
    return X if is_tensor(X) or is_dask_array else None


def _some_scores(judgement: Judgement) -> Array:
    """Zeros, which stand for the centre; scores of the usual size; and scores far along every axis.

    Scores do not show how far a large axis leans towards a small one. So without components, each usual row
    has just one component.
    """
    power, factor, sigmas = scores.conversion(judgement)
    usual = np.sqrt(judgement.true.values)
    far = np.full(judgement.k, usual[0] * far_multiple(judgement))
    projections = np.array([np.zeros(judgement.k), usual, usual, far]) * scattered(4, judgement.k)
    projections[1] = np.copysign(usual, projections[1])  # so that no component is small in every usual row
    if judgement.candidate.components is None:
        projections = np.vstack([projections[0], np.diag(usual), projections[-1]])
    left_out = unwhitenable(judgement) if judgement.candidate.normalised else judgement.tolerances.null
    chosen = np.where(left_out | (sigmas == 0), 0, np.ldexp(projections / (factor * sigmas), -power))
    return chosen.astype(arithmetic_type(judgement.candidate.precision))


def _centre_and_scale(covariance: Covariance) -> tuple[Array, Array]:
    """A row of X is the centre, plus its row of A times the scale."""
    columns = covariance.columns
    centre = np.ldexp(columns.mean - covariance.displacement, columns.exponents)
    if covariance.standardised:
        return centre, np.where(columns.sd > 0, np.ldexp(columns.sd, columns.exponents), 1)
    declared = np.array(covariance.scale, float) if covariance.scale else np.ones(covariance.d)
    return centre, np.ldexp(declared, covariance.exponent)


def _rounding(judgement: Judgement, Z: Array, sigmas: Any, A: Array) -> Array:
    """What rounding may do to each entry of A = (Z·sigmas)V, and to the centre."""
    allowance, spread = judgement.allowance, judgement.covariance.spread
    turn = judgement.turn
    if judgement.axes and judgement.axes.implied:  # as Cv/λ, which is v plus its residual over λ
        turn = 2 * judgement.axis_bounds.residual * reciprocal(judgement.true.values)
    of_each_score = (allowance.relative + turn) * sigmas
    if judgement.candidate.normalised:
        of_each_score += scores.range_of_whitening(judgement)
    of_product = (np.abs(Z) @ of_each_score)[:, None]
    of_centre = allowance.reach + allowance.relative * spread + math.sqrt(allowance.floor)
    allowed = of_product + of_centre
    if judgement.covariance.scale:
        # Noise of r times a column's spread may come from 1/(1 − r) times its scale, or any if r ≥ 1.
        r = allowance.noise * reciprocal(spread)
        allowed = np.where(r < 1, allowed + np.abs(A) * r / (1 - r), np.inf)
    return np.asarray(allowed)


def _named(mistakes: dict[str, Array], rows: Array, right: Array) -> Finding:
    """A mistake is named if it accounts for nearly all of the error."""
    error = np.abs(rows - right).max()
    for mistake, result in mistakes.items():
        if is_negligible(np.abs(rows - result).max(), beside=error):
            return WRONG_INVERSE.found(f"inverse_transform {mistake}")
    return WRONG_INVERSE.found()
