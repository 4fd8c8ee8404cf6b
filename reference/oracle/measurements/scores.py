"""Both halves of the rule for scores: they are the projections Av, once any whitening is undone."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.candidate import RATIO
from reference.oracle.measurements import own_size
from reference.oracle.measurements.axes import of_order_one
from reference.oracle.measurements.comparison import Comparison
from reference.oracle.measurements.formats import FORMATS, printed_within
from reference.oracle.measurements.rounding import AxisBounds, between
from reference.oracle.measurements.variances import Variances, scaling_factor, solver_error
from reference.oracle.verdict import ONE_DIGIT, Kind, Measurement

_BLOWN_UP = 1000  # whitened scores have size 1, or any modest size on an axis of no variance
_PIECE = 2**15  # entries handled at a time, to stay in cache


class Differences(NamedTuple):
    """For each component, root mean squares over the rows, in the covariance's unit."""

    error: Array
    size: Array  # of the scores
    whitened_size: Array  # of the scores as given, where they should have unit variance
    stored: Array  # what storing and printing may have changed
    worst: Array  # not a mean: the largest error in one row, over σ₁ plus that row's length

    def over(self, factor: Any) -> "Differences":
        error, size, whitened_size, stored, worst = self
        return Differences(error / factor, size / factor, whitened_size / factor, stored / factor, worst)


def whitened_by(c: Comparison) -> Variances:
    """The candidate's own variances, or else the true ones, which its own are near."""
    for name, stated in c.stated.items():
        if name != RATIO:
            return stated
    error = c.allowance.matrix + c.allowance.approximation
    return Variances(c.true.values, c.true.below + error, c.true.above + error)


def range_of_whitening(c: Comparison) -> Array:
    """The width of the range that holds each root which the scores were divided by."""
    values, below, above, _ = whitened_by(c)
    least, most = np.sqrt(np.maximum([values - below, values + above + c.allowance.floor], 0))
    return np.asarray(most - least)


def widening_for_whitening(c: Comparison) -> Array:
    """The same at each component's own size, for the variance is known only as it was stored."""
    return np.asarray(whitened_by(c).stored * c.over_sigma**2 + c.tolerances.root)


def conversion(c: Comparison) -> tuple[int, float, Any]:
    """Scores·2^power·factor·sigmas are projections. `sigmas` undo any whitening, and are otherwise 1."""
    n, candidate = c.covariance.n, c.candidate
    if not candidate.normalised:
        return -c.covariance.exponent, 1 / math.sqrt(scaling_factor(c.covariance, candidate)), 1.0
    factor = math.sqrt(n if candidate.unit_scores else n / (n - candidate.ddof))
    return 0, factor, np.sqrt(np.maximum(whitened_by(c).values, 0))


def as_scores(c: Comparison, projections: Array) -> Array:
    """The scores that the candidate should give for these projections."""
    power, factor, sigmas = conversion(c)
    return np.asarray(np.ldexp(projections * reciprocal(factor * sigmas), -power))


def differences(
    c: Comparison, scores: Array, projections: Array, lengths: Callable[[], Array]
) -> Differences:
    """`lengths` gives those of the rows. It reads them again, so it is called only if one looks wrong."""
    power, factor, sigmas = conversion(c)
    sigma_1, step = math.sqrt(c.top), max(_PIECE // c.k, 1)
    pieces = [slice(start, start + step) for start in range(0, len(scores), step)]

    def given_and_errors(piece: slice) -> tuple[Array, Array]:
        given = np.ldexp(scores[piece].astype(np.float64, copy=False), power)
        return given, np.abs(given * (factor * sigmas) - projections[piece])

    of_errors, of_given, of_printing = squares = np.zeros((3, c.k))  # sums of squares
    largest = 0.0
    for piece in pieces:
        given, errors = given_and_errors(piece)
        of_errors += np.einsum("ij,ij->j", errors, errors)
        of_given += np.einsum("ij,ij->j", given, given)
        largest = max(largest, errors.max())
        if c.candidate.printed:
            of_printing += (np.ldexp(printed_within(scores[piece], c.candidate), power) ** 2).sum(axis=0)
    error, size, printed = np.sqrt(squares / len(scores))
    epsilon, least, _ = FORMATS[c.candidate.precision]
    stored = size * (epsilon / 2) + np.ldexp(least, power) + printed

    worst = np.minimum(largest, error * math.sqrt(len(scores))) / sigma_1
    if largest > ONE_DIGIT * sigma_1:
        beside = lengths()[:, None] + sigma_1
        worst = np.max([(given_and_errors(piece)[1] / beside[piece]).max(axis=0) for piece in pieces], axis=0)
    return Differences(error, size * factor * sigmas, size * factor, stored * factor * sigmas, worst)


def by_rounding(c: Comparison, found: Differences, bounds: AxisBounds) -> Iterator[Measurement]:
    implied, sigma_1 = c.candidate.components is None, math.sqrt(c.top)
    allowed = _rounding_of_scores(c, bounds, implied) + found.stored + c.terms.rtol * bounds.sigma_1
    if c.candidate.normalised:
        allowed += 2 * found.whitened_size * range_of_whitening(c)
        yield Measurement.of(Kind.WHITENED_SIZE, found.whitened_size, _BLOWN_UP)
    elif implied and c.terms.svd:
        stored = found.stored * (2 * found.size + found.stored)
        error = solver_error(c.true, c.allowance, svd=True) + c.allowance.approximation
        yield between(c, Kind.SCORE_VARIANCE, Variances(found.size**2, stored, stored), c.true, error)
    # Among very many rows, one that is all wrong would be lost in the mean square.
    yield Measurement.of(Kind.WORST_ROW, found.worst, ONE_DIGIT + allowed / sigma_1)
    yield Measurement.of(Kind.SCORES, found.error, allowed, sigma_1)


def agreement(c: Comparison, found: Differences, bounds: AxisBounds) -> Measurement:
    """An rtol lets scores be UΣ for Av. Either has a size that the other outputs state."""
    stated = whitened_by(c)
    from_stated = np.abs(found.size - np.sqrt(np.abs(stated.values)))
    errors = np.minimum(from_stated, np.abs(found.size - bounds.sigmas))
    rounding = _rounding_of_scores(c, bounds, implied=False) + found.stored + np.sqrt(stated.stored)
    return Measurement.of(Kind.SCORE_VARIANCE, errors, rounding + found.error / 2, math.sqrt(c.top))


def _rounding_of_scores(c: Comparison, bounds: AxisBounds, implied: bool) -> Array:
    allowance = c.allowance
    product = bounds.sigma_1 * (allowance.relative + c.turn) + math.sqrt(allowance.floor)
    entries = bounds.reach + math.sqrt(c.covariance.d) * bounds.noise
    # Scores σu, from the eigenvectors u of a Gram matrix that is off by E, are off by ‖E‖/σ.
    if implied:
        gram = 2 * bounds.matrix
    elif c.terms.svd:
        gram = 0.0
    else:
        gram = allowance.gram * allowance.top
    return np.asarray(product + entries + 2 * gram * reciprocal(bounds.sigmas + math.sqrt(gram)))


def at_own_size(c: Comparison, found: Differences) -> Measurement:
    """‖z − Av‖/σ."""
    widening = c.tolerances.scores + found.stored * c.over_sigma
    if c.candidate.normalised:
        widening += widening_for_whitening(c)
    return own_size.measured(c, Kind.SCORES, found.error * c.over_sigma, widening)


def alone_at_own_size(c: Comparison) -> Iterator[Measurement]:
    """Scores with no axes: they have the true variances, are uncorrelated, and are projections."""
    assert c.axes is not None
    found = differences(c, c.candidate.scores, c.axes.projections, c.covariance.row_lengths)
    root = c.tolerances.root + (found.stored + whitened_by(c).stored * c.over_sigma) * c.over_sigma
    yield own_size.variance(c, Kind.SCORE_VARIANCE, found.size**2, root)
    columns = of_order_one(c.candidate.scores)
    products = columns.T @ columns
    to_size = found.size * reciprocal(np.sqrt(products.diagonal()))
    yield own_size.correlation(c, products * to_size * to_size[:, None], root)
    yield at_own_size(c, found)
