"""Recognise the axes of data that were centred wrongly, whatever was then done for the other outputs."""

from collections.abc import Iterator

import numpy as np

from reference.arrays import Array
from reference.oracle.allowance import stored_within
from reference.oracle.faults import Finding
from reference.oracle.measures import Judgement

_REMEDY = "Subtract each column's mean, X.mean(axis=0), before finding the axes."


def wrong_centre(failed: Judgement) -> Finding | None:
    """The mistake that gives a matrix of which the axes are eigenvectors, as they are not of C."""
    axes, covariance = failed.axes, failed.covariance
    if axes is None or axes.implied or covariance.scale or "residual" not in failed.failing:
        return None
    if (
        np.count_nonzero(axes.rows) == failed.k
    ):  # the columns themselves, as a solver that gave up leaves them
        return None
    blur = np.linalg.norm(stored_within(axes.rows, failed.candidate), axis=1).max()
    seen = np.linalg.norm(axes.residuals, axis=1).max()
    for finding, images, shift in _mistakes(failed, axes.units) if covariance.center else ():
        residuals = images - np.einsum("ij,ij->i", images, axes.units)[:, None] * axes.units
        rounding = (failed.allowance.relative + blur) * (covariance.top + shift @ shift)
        if np.linalg.norm(residuals, axis=1).max() < min(rounding, seen / 100):
            return finding
    return None


def _mistakes(failed: Judgement, axes: Array) -> Iterator[tuple[Finding, Array, Array]]:
    """Each mistake, the axes times its matrix, and how far it leaves the data from being centred."""
    covariance = failed.covariance
    mean = np.copysign(covariance.offset, covariance.data.mean)

    def times(rows: Array, shift: Array) -> Array:
        return np.asarray(covariance.times(rows) + np.outer(rows @ shift, shift))

    def less_row_means(rows: Array) -> Array:
        return np.asarray(rows - rows.mean(axis=1, keepdims=True))

    def not_centred(detail: str) -> Finding:
        return Finding.of("not_centred", detail, _REMEDY)

    yield not_centred("the axes are those of the uncentred data"), times(axes, mean), mean
    shift = mean - mean.mean()
    yield not_centred("one mean, of all the entries, was subtracted"), times(axes, shift), shift
    images = less_row_means(times(less_row_means(axes), mean))
    yield not_centred("each row's mean was subtracted, not each column's"), images, mean
    if "mean" in failed.failing:
        shift = mean - np.ldexp(failed.candidate.mean, -covariance.exponent)
        finding = Finding.of("wrong_mean", "the mean is off, and the data were centred on it", _REMEDY)
        yield finding, times(axes, shift), shift
