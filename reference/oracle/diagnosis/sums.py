"""Digits that a long sum has cost, or a far mean that was subtracted too late."""

import math
from collections.abc import Iterator

import numpy as np

from reference.arrays import Array, fits_float64
from reference.oracle.diagnosis.fault import Fault, Repair
from reference.oracle.diagnosis.marks import cancelling, is_negligible, looks_like_noise, variance_error
from reference.oracle.measurements.formats import FORMATS, arithmetic_type
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.verdict import ONE_DIGIT, Kind

_MOST_REPLAYED = 500  # columns, for each formula that is tried costs a solve
_MOST_ROW_BY_ROW = 50  # columns, for such a sum has no BLAS
_FAR = 100  # ‖mean‖²/λ₁, below which cancelling costs no more than two digits


def _drift(failed: Judgement) -> Iterator[Repair]:
    n = failed.covariance.n
    if n * math.sqrt(failed.allowance.epsilon) <= 4:  # n·ε/4 is then within the usual allowance
        return
    # A mean that is off by δ adds δδᵀ, which lowers no variance.
    raised = failed.k and (variance_error(failed) > -failed.resolution).all() and _is_far(failed)
    if failed.fails(Kind.MEAN) or raised or looks_like_noise(failed) or _all_low(failed):
        detail = f"a running sum over {n:,} rows has lost more than half its digits"
        yield Repair(ACCUMULATION.found(detail), terms={"any_drift": True})


def _all_low(failed: Judgement) -> bool:
    """A running sum of squares drops the terms that it has outgrown, but no solver has stopped early."""
    if not failed.stated or failed.candidate.approximate_solver or not failed.model_fails:
        return False
    unpaired = failed.axes is None or failed.fails(Kind.PAIRING)
    return unpaired and bool((variance_error(failed) < 0).all())


ACCUMULATION = Fault(
    "accumulation",
    "a running sum over the rows has drifted",
    "Sum in float64, or pairwise, or a block at a time.",
    excuses=_drift,
)


def _is_far(failed: Judgement) -> bool:
    return bool(failed.covariance.offset @ failed.covariance.offset > _FAR * failed.covariance.top)


def _cancellation(failed: Judgement) -> Iterator[Repair]:
    """An allowance of ε·‖mean‖² may cover any mistake, so the marks of this one must be there too."""
    if not (_is_far(failed) and failed.model_fails) or failed.covariance.n < 2:
        return
    covariance, allowance = failed.covariance, failed.allowance
    if _shows_cancelling(failed):
        size = f", and ε·‖mean‖² is {cancelling(failed):.1e} of the largest" if covariance.top else ""
        finding = MEAN_CANCELLATION.found(f"the variances were lost in cancelling a large mean{size}")
        # Only the sums carry the mean: the solver's own rounding comes after the cancelling.
        sums = max(allowance.gram, min(covariance.n * allowance.epsilon, 4 * math.sqrt(allowance.epsilon)))
        yield Repair(finding, terms={"cancellation": sums + 4 * FORMATS[failed.candidate.precision].epsilon})


def _shows_cancelling(failed: Judgement) -> bool:
    """Marks alone count where no formula can be replayed, or where no slip in the data could leave them."""
    covariance = failed.covariance
    entries = None if covariance.scale or covariance.d > _MOST_REPLAYED else covariance.entries()
    if _nothing_is_left(failed):
        return True
    if entries is None or not fits_float64(entries):
        return _has_marks_of_cancelling(failed)
    if _is_as_one_pass_gives(failed, entries):
        return True
    return _has_marks_of_cancelling(failed) and not _may_be_other_data(failed)


def _error_of_model(failed: Judgement) -> float:
    """The largest error of a variance or of an axis."""
    residual = failed.size(Kind.RESIDUAL) * failed.covariance.top
    return float(max(np.abs(variance_error(failed)).max(), residual))


def _may_be_other_data(failed: Judgement) -> bool:
    """Whether rows that were dropped or altered could explain it, for their errors look like noise too.

    A row is worth about λ₁/n. No such slip doubles λ₁, makes a variance negative, or hits the floats' grid.
    """
    covariance = failed.covariance
    gives_the_matrix = failed.candidate.components is not None and failed.k == covariance.d
    if gives_the_matrix or failed.claimed.min() < 0:
        return False
    return covariance.top / (10 * covariance.n) < _error_of_model(failed) <= covariance.top


def _one_pass_scatters(X: Array) -> Iterator[Array]:
    """The usual formulas, with the products summed by BLAS or row by row, and the mean in either type."""
    n, sums = len(X), X.sum(axis=0)
    means = [X.mean(axis=0)]
    if not np.array_equal(closer := X.mean(axis=0, dtype=np.longdouble).astype(X.dtype), means[0]):
        means.append(closer)
    all_products = [X.T @ X]
    if X.shape[1] <= _MOST_ROW_BY_ROW:
        all_products.append(np.einsum("ni,nj->ij", X, X))
    for products in all_products:
        yield products - np.outer(sums, sums) / n
        for mean in means:
            yield products - n * np.outer(mean, mean)
            yield products - np.outer(n * mean, mean)
            yield (products / n - np.outer(mean, mean)) * n
            yield (products / (n - 1) - n / (n - 1) * np.outer(mean, mean)) * (n - 1)
    yield X.T @ (X - means[0])


def _is_as_one_pass_gives(failed: Judgement, entries: Array) -> bool:
    """Whether the candidate has the very errors that the usual formulas make here, in its own type."""
    covariance, precision, n = failed.covariance, failed.candidate.precision, len(entries)
    seen = _error_of_model(failed)
    for scatter in _one_pass_scatters(entries.astype(arithmetic_type(precision))):
        lower = np.ldexp(np.tril(scatter).astype(np.float64) / n, -2 * covariance.exponent)
        matrix = lower + np.tril(lower, -1).T  # as eigh reads it
        if np.isfinite(matrix).all() and is_negligible(_distance_from(failed, matrix), beside=seen):
            return True
    return False


def _distance_from(failed: Judgement, matrix: Array) -> float:
    """How far the candidate is from the eigenpairs of `matrix`. Negative ones may have been clipped."""
    values, distances = np.linalg.eigvalsh(matrix)[::-1][: failed.k], []
    if failed.stated:
        distances.append(np.abs(np.maximum(failed.claimed, 0) - np.maximum(values, 0)).max())
    if failed.axes is not None:
        units = failed.axes.units
        distances.append(np.abs(units @ matrix - values[:, None] * units).max())
    return float(max(distances))


def _nothing_is_left(failed: Judgement) -> bool:
    """A difference of sums of size mean² is a multiple of about ε·mean², so a smaller variance is 0."""
    return bool(cancelling(failed) > ONE_DIGIT and failed.stated and failed.claimed.max() <= 0)


def _has_marks_of_cancelling(failed: Judgement) -> bool:
    """Errors like noise, of the size that cancelling makes, in a matrix that only cancelling could give."""
    covariance, epsilon = failed.covariance, failed.allowance.epsilon
    varies = covariance.spread > 0
    if covariance.standardised and (covariance.n * epsilon * covariance.offset[varies] >= 1).any():
        return False  # a column that varies no more than its mean's rounding is lost to any method
    if not looks_like_noise(failed):
        return False
    # Entry (i, j) is off by about ε·meanᵢ·meanⱼ, with either sign, and by up to √n times that in a long sum.
    axes = failed.pairs.axes[: failed.k] if failed.axes is None else failed.axes.units
    along_an_axis = float(np.linalg.norm(axes * covariance.offset, axis=1).max())
    expected = epsilon * along_an_axis * float(np.linalg.norm(covariance.offset))
    seen = _error_of_model(failed)
    return expected / 100 < seen < expected * (3 + math.sqrt(covariance.n)) and not _off_grid(failed)


def _off_grid(failed: Judgement) -> bool:
    """Whether the outputs give the whole matrix, and it is no difference of floats of size meanᵢ·meanⱼ."""
    covariance, V, n = failed.covariance, failed.candidate.components, failed.covariance.n
    if V is None or failed.k < covariance.d or covariance.scale or failed.claimed.min() <= 0:
        return False
    matrix = (V.T * failed.claimed) @ V
    known_to = (failed.allowance.solver + failed.turn.max()) * failed.claimed.max()
    for factor in n, 1, n / (n - 1):  # the scatter was cancelled, or a covariance of either divisor
        sizes = factor * np.outer(covariance.offset, covariance.offset)
        steps = np.ldexp(failed.allowance.epsilon, np.frexp(sizes)[1] - 3)  # a quarter of an ulp
        in_steps = factor * matrix / steps
        misses = np.abs((in_steps + 0.5) % 1 - 0.5) * steps  # from the nearest whole step
        if (misses <= factor * known_to).all():
            return False
    return True


MEAN_CANCELLATION = Fault(
    "mean_cancellation",
    "the variance was lost in cancelling a large mean",
    "Subtract the mean before multiplying: XᵀX − n·mean·meanᵀ has an error of ε·‖mean‖².",
    excuses=_cancellation,
)
