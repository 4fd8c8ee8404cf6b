"""`inverse_transform` gives the centre plus the scores times the axes, with whitening and scaling undone."""

import math
from typing import Any

import numpy as np

from reference.arrays import Array, as_array, has
from reference.certified.standardised import reciprocal
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.conduct import WRONG_INVERSE
from reference.oracle.measurements import scores
from reference.oracle.measurements.formats import stored_within
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods.model import Faulty, Model, NotJudged
from reference.oracle.methods.rows import check_in_range, held_as, reach, scattered
from reference.oracle.methods.transform import unwhitenable
from reference.oracle.truth import Covariance
from reference.oracle.verdict import Kind, Measurement


def judge_inverse(X: Any, model: Model, judgement: Judgement) -> float:
    covariance, V = judgement.covariance, judgement.candidate.components
    with model.watching("inverse_transform", X):
        if V is None:
            raise NotJudged("there are no components to judge it by")
        check_in_range(judgement)
        held = held_as(_kind_of_scores(X, model), _some_scores(judgement))
        rows = model.call("inverse_transform", *held, "scores")
    power, factor, sigmas = scores.units(judgement)
    Z = np.ldexp(as_array(held.entries).astype(np.float64), power) * factor
    if rows.shape != (len(Z), covariance.d):
        raise Faulty(
            WRONG_INVERSE.found(f"inverse_transform gives shape {rows.shape}, not {(len(Z), covariance.d)}")
        )

    centre, units = _centre_and_units(covariance)
    A, rows = (Z * sigmas) @ V, rows.astype(np.float64)
    allowed = _rounding(judgement, Z, sigmas, A) * units + stored_within(rows, judgement.candidate)
    measurement = Measurement.of(Kind.SCORES, rows - (centre + A * units), allowed)
    if measurement.explained:
        return measurement.ratio

    mistakes = {"leaves out the mean": A * units}
    if judgement.candidate.normalised:
        unwhitened = np.ldexp(Z / factor @ V, -covariance.exponent)
        mistakes["does not undo the whitening"] = centre + unwhitened * units
    raise Faulty(_named(mistakes, rows, centre + A * units), measurement.ratio)


def _kind_of_scores(X: Any, model: Model) -> Any:
    """What transform returned; or else X, if it is a tensor or a Dask array."""
    if model.kind_of_scores is not None:
        return model.kind_of_scores
    return X if has(X, "detach") or has(X, "rechunk") else None


def _some_scores(judgement: Judgement) -> Array:
    """Zeros, which stand for the centre; scores of the usual size; and scores far along every axis."""
    power, factor, sigmas = scores.units(judgement)
    usual = np.sqrt(judgement.true.values)
    far = np.full(judgement.k, usual[0] * reach(judgement))
    projections = np.array([0 * usual, usual, usual, far]) * scattered(4, judgement.k)
    left_out = unwhitenable(judgement) if judgement.candidate.normalised else judgement.tolerances.null
    chosen = np.where(left_out | (sigmas == 0), 0, np.ldexp(projections / (factor * sigmas), -power))
    return chosen.astype(np.float64 if judgement.candidate.precision == "float64" else np.float32)


def _centre_and_units(covariance: Covariance) -> tuple[Array, Array]:
    """A row of X is the centre, plus its row of A times the units."""
    columns = covariance.columns
    centre = np.ldexp(columns.mean - covariance.displacement, columns.exponents)
    if covariance.standardised:
        return centre, np.where(columns.sd > 0, np.ldexp(columns.sd, columns.exponents), 1)
    scale = np.array(covariance.scale, float) if covariance.scale else np.ones(covariance.d)
    return centre, np.ldexp(scale, covariance.exponent)


def _rounding(judgement: Judgement, Z: Array, sigmas: Any, A: Array) -> Array:
    """What rounding may do to each entry of A = (Z·sigmas)V, and to the centre."""
    allowance, spread = judgement.allowance, judgement.covariance.spread
    of_each_score = (allowance.relative + judgement.turn) * sigmas
    if judgement.candidate.normalised:
        values, below, above, _ = scores.whitened_by(judgement)
        least, most = np.sqrt(np.maximum([values - below, values + above + allowance.floor], 0))
        of_each_score += most - least
    of_product = (np.abs(Z) @ of_each_score)[:, None]
    of_centre = allowance.reach + allowance.relative * spread + math.sqrt(allowance.floor)
    allowed = of_product + of_centre
    if judgement.covariance.scale:  # the error of a column's scale is in its noise, as a share of its spread
        allowed += np.abs(A) * allowance.noise * reciprocal(spread)
    return np.asarray(allowed)


def _named(mistakes: dict[str, Array], rows: Array, right: Array) -> Finding:
    """A mistake is named if it accounts for nearly all of the error."""
    error = np.abs(rows - right).max()
    for mistake, result in mistakes.items():
        if np.abs(rows - result).max() < error / 100:
            return WRONG_INVERSE.found(f"inverse_transform {mistake}")
    return WRONG_INVERSE.found()
