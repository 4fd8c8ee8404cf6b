"""What no known mistake explains."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.certified.standardised import reciprocal
from reference.oracle.candidate import RATIO
from reference.oracle.diagnosis.fault import Fault, Finding, Repair, as_keywords
from reference.oracle.diagnosis.marks import all_alike, cancelling, is_negligible, variance_error
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.verdict import THRESHOLD, Kind, Measurement

_MOST_RTOL = 0.01  # to advise a larger one would hide a bug
_MARGIN = 1.1  # an rtol that is advised exceeds the error by this factor at least
_COMPARE = "Compare each step with reference.minimal.by_svd."
_OF_SCORES = (Kind.SCORES, Kind.WORST_ROW, Kind.WHITENED_SIZE, Kind.SCORE_VARIANCE)


def _lengths(failed: Judgement) -> Iterator[Repair]:
    axes, scores = failed.axes, failed.candidate.scores
    if axes is not None and failed.fails(Kind.ORTHONORMALITY):
        finding = NOT_ORTHONORMAL.found("the axes point the right way, but do not have length 1")
        yield Repair(finding, {"components": axes.units})
        if scores is not None:  # they may be projections on those axes
            lengths = np.linalg.norm(axes.rows, axis=1)
            yield Repair(finding, {"components": axes.units, "scores": scores * reciprocal(lengths)})


def _skew(failed: Judgement) -> Iterator[Finding]:
    """A slight skew beside a large residual is only part of being inaccurate, as is the Gram route's."""
    size = failed.size(Kind.ORTHONORMALITY)
    is_slight = is_negligible(size, beside=failed.size(Kind.RESIDUAL))
    if failed.fails(Kind.ORTHONORMALITY) and not is_slight and not failed.terms.svd:
        yield NOT_ORTHONORMAL.found(f"the axes are not orthonormal: an inner product is off by {size:.1e}")


NOT_ORTHONORMAL = Fault(
    "not_orthonormal",
    "the axes are not orthonormal",
    "Give axes of unit length, not loadings, and orthogonalise each against those before it.",
    corrections=_lengths,
    symptoms=_skew,
)


def _other_treatments(failed: Judgement) -> Iterator[Repair]:
    """Centring or scaling that is not as declared."""
    covariance = failed.covariance
    if not (covariance.proven and failed.model_fails):
        return

    def undeclared(data: str, **changes: Any) -> Repair:
        remedy = f"If that is meant, declare {as_keywords(changes)}."
        finding = INACCURATE.found(f"this is the PCA of the {data} data", remedy)
        center, scale = changes.get("center", covariance.center), changes.get("scale", covariance.scale)
        return Repair(finding, changes, covariance=covariance.treated(center, scale))

    if covariance.center is not True:
        yield undeclared("centred", center=True)
    if covariance.scale:
        yield undeclared("unscaled", scale=False)
    scalable = covariance.n > 1 and (covariance.center is True or covariance.columns.sd.all())
    if scalable and not covariance.standardised:
        yield undeclared("standardised", scale=True, scale_ddof=1)
        yield undeclared("standardised", scale=True, scale_ddof=0)


def _of_the_model(failed: Judgement) -> list[Measurement]:
    """The failures of the variances and the axes. Axes that wrong scores imply mean nothing."""
    implied = failed.axes is not None and failed.axes.implied
    found = [m for m in failed.failing if m.kind not in _OF_SCORES and m.output != RATIO]
    if implied and failed.fails(*_OF_SCORES):
        return [m for m in found if m.kind in (Kind.VARIANCE, Kind.AGREEMENT)]
    return found


def _inaccuracy(failed: Judgement) -> Iterator[Finding]:
    """The standard of an SVD is still in the terms only if nothing else is wrong."""
    if failed.terms.svd and failed.failing:
        detail = "the small variances are only as accurate as the covariance matrix gives, not as an SVD does"
        yield INACCURATE.found(detail, 'Take the SVD of the centred data, or use standard="covariance".')
    if not (failures := _of_the_model(failed)):
        return
    if failed.stated and (negative := failed.claimed < -failed.resolution).any():
        detail = f"variance {negative.argmax() + 1} is negative, which no variance can be"
        yield INACCURATE.found(detail, f"The matrix that was decomposed is no covariance. {_COMPARE}")
    if _is_right_subspace(failed):
        detail = "the axes span the right subspace, but are the wrong basis of it"
        yield INACCURATE.found(detail, "Turn them by the eigenvectors of the projections' covariance, VCVᵀ.")
    shifted = failed.stated and failed.covariance.top and all_alike(variance_error(failed))
    if shifted and not failed.fails(Kind.RESIDUAL):
        amount = f"{abs(variance_error(failed)).max() / failed.top:.1e} of the largest"
        detail = f"every variance is off by the same amount, {amount}, as a ridge makes it"
        yield INACCURATE.found(detail, "Add nothing to the diagonal of the covariance, or subtract it again.")
    worst = max(failures, key=lambda measurement: measurement.size)
    size = f"{worst.size:.1e} of the largest variance" if failed.covariance.top else "more than rounding"
    what = "residual Cv − λv" if worst.kind is Kind.RESIDUAL else worst.name.replace("_", " ")
    detail = f"the error in the {what} is {size}"
    if failed.stated and all_alike(errors := variance_error(failed) / failed.true.values):
        detail += (
            f". Every variance is {1 + errors[0]:.12g} times the true one, as a wrong divisor would make it"
        )
    yield INACCURATE.found(detail, _remedy(failed))


def _is_right_subspace(failed: Judgement) -> bool:
    """Whether C maps the span of the axes into itself, and it holds all the variance that k axes can."""
    axes = failed.axes
    if axes is None or axes.implied or not 1 < failed.k < failed.covariance.d:
        return False
    outside = axes.images - (axes.images @ axes.units.T) @ axes.units
    missing = abs(axes.variances.sum() - failed.true.values.sum())
    error = max(np.linalg.norm(outside, axis=1).max(), missing) / failed.top
    return failed.fails(Kind.RESIDUAL) and is_negligible(error, beside=failed.size(Kind.RESIDUAL))


def _remedy(failed: Judgement) -> str:
    """It names an rtol if a small one would pass and no far mean may be the cause."""
    needed = _MARGIN * max(measurement.size for measurement in failed.failing)
    if needed < THRESHOLD * cancelling(failed) and not failed.candidate.approximate_solver:
        return f"The mean is far enough to cause this: see that it is subtracted first. {_COMPARE}"
    if 0 < needed <= _MOST_RTOL:
        unit = 10.0 ** math.floor(math.log10(needed))
        rtol = float(f"{math.ceil(needed / unit) * unit:.0e}")
        if failed.under(rtol=rtol).settled().verdict == "pass":
            return f"Use a direct solver or iterate further. If it promises no more, declare rtol={rtol:g}."
    return f"If the solver iterates, iterate further or use a direct one. {_COMPARE}"


INACCURATE = Fault(
    "inaccurate",
    "the error is beyond rounding",
    "Use a direct solver or iterate further, or declare rtol=.",
    corrections=_other_treatments,
    symptoms=_inaccuracy,
)
