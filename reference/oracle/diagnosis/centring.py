"""The wrong centre: none was subtracted, or another than the mean, or another is reported."""

from collections.abc import Iterator

import numpy as np

from reference.arrays import Array
from reference.oracle.diagnosis.fault import Fault, Finding, Repair
from reference.oracle.diagnosis.marks import is_negligible
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.verdict import Kind

_CENTRE = "Subtract each column's mean, X.mean(axis=0), before finding the axes."


def _uncentred(failed: Judgement) -> Iterator[Repair]:
    covariance = failed.covariance
    scalable = covariance.columns.sd.all() or not covariance.standardised
    if covariance.center and covariance.proven and scalable and failed.model_fails:
        uncentred = covariance.treated(False, covariance.scale)
        yield Repair(NOT_CENTRED.found(), {"center": False}, covariance=uncentred)


def _signed_mean(failed: Judgement) -> Array:
    return np.asarray(np.copysign(failed.covariance.offset, failed.covariance.columns.mean))


def _axes_fit(failed: Judgement, shift: Array, across_rows: bool = False) -> bool:
    """Whether the axes are eigenvectors of C + shift·shiftᵀ, as they are not of C.

    `across_rows` takes each row's mean out of the data too.
    """
    axes, covariance = failed.axes, failed.covariance
    if axes is None or axes.implied or covariance.center is not True or not failed.fails(Kind.RESIDUAL):
        return False
    if np.count_nonzero(axes.rows) == failed.k:  # the columns, as a solver that gave up leaves them
        return False
    rows = axes.units - axes.units.mean(axis=1, keepdims=True) if across_rows else axes.units
    images = covariance.times(rows) + np.outer(rows @ shift, shift)
    if across_rows:
        images -= images.mean(axis=1, keepdims=True)
    residuals = images - np.einsum("ij,ij->i", images, axes.units)[:, None] * axes.units
    rounding = (failed.allowance.relative + failed.turn.max()) * (covariance.top + shift @ shift)
    seen = failed.size(Kind.RESIDUAL) * covariance.top
    left = float(np.linalg.norm(residuals, axis=1).max())
    return bool(left < rounding) and is_negligible(left, beside=seen)


def _wrong_centre(failed: Judgement) -> Iterator[Finding]:
    """The axes show it, whatever was then done for the other outputs."""
    mean = _signed_mean(failed)
    if _axes_fit(failed, mean):
        yield NOT_CENTRED.found("the axes are those of the uncentred data", _CENTRE)
    if _axes_fit(failed, mean - mean.mean()):
        yield NOT_CENTRED.found("one mean, of all the entries, was subtracted", _CENTRE)
    if _axes_fit(failed, mean, across_rows=True):
        yield NOT_CENTRED.found("each row's mean was subtracted, not each column's", _CENTRE)


NOT_CENTRED = Fault(
    "not_centred",
    "this is the PCA of the uncentred data",
    "Subtract each column's mean first, or declare center=False.",
    corrections=_uncentred,
    signs=_wrong_centre,
)


def _mean_is_off(failed: Judgement) -> Iterator[Finding]:
    if failed.fails(Kind.MEAN):
        error = failed.covariance.centred(failed.candidate.mean[None])[0]
        if _axes_fit(failed, error):
            yield WRONG_MEAN.found("the mean is off, and the data were centred on it", _CENTRE)
        yield WRONG_MEAN.found("the mean is off, and so are the components" if failed.model_fails else "")


WRONG_MEAN = Fault(
    "wrong_mean",
    "the reported mean is off",
    "Report the mean of each column of X, before any scaling.",
    symptoms=_mean_is_off,
)
