"""Measurements that need the rows again, read a piece at a time."""

import math
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array
from reference.oracle.allowance import stored_within
from reference.oracle.candidate import Candidate
from reference.oracle.covariance import Covariance
from reference.oracle.variances import stretch


class Comparison(NamedTuple):
    """For each component, in the covariance's unit. Sizes are root mean squares over the rows."""

    error: Array
    worst: Array  # the largest error in one row, over that row's length plus σ₁
    size: Array  # of the scores as given
    stored: Array  # what storing and printing may have changed
    rows: float  # what the sums of squares were divided by


def axes_from_scores(covariance: Covariance, scores: Array) -> Array:
    """The axes that the scores imply. If z = Av for an axis v, then Aᵀz is a multiple of v.

    Multiplying by Aᵀ enlarges errors along the earlier axes only, and QR takes those out again.
    """
    sizes = np.maximum(scores.max(axis=0).astype(np.float64), -scores.min(axis=0).astype(np.float64))
    powers, images = np.frexp(sizes)[1], np.zeros((covariance.d, scores.shape[1]))
    for where, rows in covariance.pieces(len(scores)):
        images += rows.T @ np.ldexp(scores[where].astype(np.float64), -powers)
    Q, R = np.linalg.qr(images)
    return np.asarray((Q * np.where(R.diagonal() < 0, -1, 1)).T)


def variances_along(covariance: Covariance, axes: Array) -> Array:
    """‖Av‖²/n for each axis. Unlike vᵀCv, its root is right to ε·σ₁ however small it is."""
    squares = sum(((rows @ axes.T) ** 2).sum(axis=0) for _, rows in covariance.pieces(covariance.n))
    return np.asarray(squares / covariance.n)


def compare(covariance: Covariance, candidate: Candidate, axes: Array, variances: Array | None) -> Comparison:
    """The scores, which may be of the first rows only, against Av. Whitening by `variances` is undone."""
    n, sigma = covariance.n, math.sqrt(covariance.top)
    power: int = 0 if variances is not None else -covariance.exponent
    factor: Any = 1 / math.sqrt(stretch(covariance, candidate))
    if variances is not None:
        factor = np.sqrt(np.maximum(variances, 0) * n / (n - candidate.ddof))
    squares, worst, lengths = np.zeros((3, len(axes))), np.zeros(len(axes)), 0.0
    for where, rows in covariance.pieces(len(candidate.scores)):
        given = candidate.scores[where].astype(np.float64)
        stored, given = np.ldexp(stored_within(given, candidate), power), np.ldexp(given, power)
        errors, length = np.abs(given * factor - rows @ axes.T), np.einsum("ij,ij->i", rows, rows)
        squares += [np.einsum("ij,ij->j", part, part) for part in (errors, given, stored)]
        worst = np.maximum(worst, (errors / (np.sqrt(length)[:, None] + (sigma or math.inf))).max(axis=0))
        lengths += length.sum()
    # First rows that are longer than most have larger errors, and so count as more.
    count = max(len(candidate.scores), lengths / (covariance.trace or math.inf))
    error, size, stored = np.sqrt(squares / count)
    return Comparison(error, worst, size, stored * factor, count)
