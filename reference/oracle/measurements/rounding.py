"""The first half of the rule: rounding explains each error.

If the axes V are orthonormal and the residual CVᵀ − VᵀΛ is small, then (V, Λ) are exact eigenpairs of a
matrix that near to C (Kahan). If Λ is also near the leading eigenvalues, they are its leading ones (Weyl).
No gap is needed, so signs, ties and null axes need no special care.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.candidate import RATIO
from reference.oracle.measurements.axes import Axes
from reference.oracle.measurements.comparison import Comparison
from reference.oracle.measurements.formats import arithmetic, stored_within
from reference.oracle.measurements.variances import Variances, solver_error
from reference.oracle.verdict import Kind, Measurement

_SKEW = 3  # LAPACK's syevr never orthogonalises, so its vectors are less orthogonal than they are accurate


def mean(c: Comparison) -> Measurement:
    """The reported mean is the true one, or else what was declared to be subtracted."""
    columns, displacement, given = c.covariance.columns, c.covariance.displacement, c.candidate.mean
    stored = stored_within(given, c.candidate) + arithmetic(c.candidate.precision).least
    allowed = c.allowance.mean * (np.maximum(np.abs(columns.mean), np.abs(displacement)) + columns.sd)
    allowed += np.ldexp(stored, -columns.exponents)
    errors = columns.deviations(given[None])[0]
    of_mean = Measurement.of(Kind.MEAN, errors, allowed)
    return of_mean if of_mean.explained else Measurement.of(Kind.MEAN, errors + displacement, allowed)


def of_variances(c: Comparison) -> Iterator[Measurement]:
    """Each output that states the variances, against the truth and against the plainest such output."""
    error = solver_error(c.true, c.allowance, c.terms.svd)
    for name, stated in c.stated.items():
        if name == RATIO and not c.covariance.top:  # 0/0, so any share will do
            shares = c.candidate.explained_variance_ratio
            yield Measurement.of(Kind.VARIANCE, shares - shares.clip(0, 1), c.allowance.relative, 1, name)
            continue
        # An rtol excuses no negative variance.
        down_to_zero = np.where(stated.values < 0, c.true.values, np.inf)
        approximation = np.minimum(c.allowance.approximation, down_to_zero)
        yield between(c, Kind.VARIANCE, stated, c.true, error + approximation, name)
        if c.plainest and name != c.plainest:
            yield between(c, Kind.AGREEMENT, stated, c.stated[c.plainest], error + c.true.above, name)


def between(
    c: Comparison, kind: Kind, ours: Variances, other: Variances, allowed: Any, output: str | None = None
) -> Measurement:
    """The two ranges of each variance are no further apart than is allowed."""
    errors = ours.values - other.values
    ranges = np.where(errors > 0, ours.below + other.above, ours.above + other.below)
    return Measurement.of(kind, errors, allowed + ranges, c.top, output)


class AxisBounds:
    """What rounding may do along each of the candidate's axes v."""

    def __init__(self, c: Comparison, axes: Axes, stored_scores: float = 0.0) -> None:
        allowance, weights = c.allowance, np.abs(axes.units)
        self.sigma_1, self.sigmas = math.sqrt(c.covariance.top), np.sqrt(np.maximum(axes.variances, 0))
        self.noise: Array = weights @ allowance.noise  # ‖Fv‖
        self.reach: Array = weights @ allowance.reach  # ‖Fv‖ + |δ·v|
        self.sine: Array = c.turn / np.maximum(1 - c.turn, 0.5)  # of the angle that storing may turn v by

        # Axes Aᵀu/σ, from the Gram matrix's eigenvectors u, have its error enlarged by σ₁/σ.
        by_gram = (axes.variances > allowance.matrix) & (not c.terms.svd)
        self.enlargement = np.where(by_gram, self.sigma_1 * reciprocal(self.sigmas), 0)
        self.half_the_digits = math.sqrt(allowance.epsilon)  # the most that the Gram route may lose

        self.matrix = allowance.matrix + allowance.approximation  # ‖E‖, with rtol
        if axes.implied:  # such axes carry the errors of all the scores
            self.matrix += 2 * self.sigma_1 * (float(np.linalg.norm(allowance.noise)) + stored_scores)
            self.matrix += float(allowance.reach @ allowance.reach)
        angle = self.sine + np.minimum(allowance.gram * self.enlargement, self.half_the_digits)
        # The part of Cv − λv that may lie in any column.
        self.residual: Array = (
            self.matrix + 3 * self.sigma_1 * self.noise + self.reach**2 + c.covariance.top * angle
        )


def of_axes(c: Comparison, axes: Axes, bounds: AxisBounds) -> Iterator[Measurement]:
    if not axes.implied:
        yield orthonormality(c, axes, bounds)
    yield residual(c, axes, bounds)
    along = _along_axes(c, axes, bounds)
    yield variance_along_axes(c, axes, along, bounds)
    if c.plainest and c.covariance.top:  # each variance belongs to the axis beside it
        allowed = bounds.matrix + c.allowance.approximation
        yield between(c, Kind.PAIRING, c.stated[c.plainest], along, allowed, c.plainest)


def orthonormality(c: Comparison, axes: Axes, bounds: AxisBounds) -> Measurement:
    """VVᵀ − I."""
    by_gram = c.allowance.gram * np.outer(bounds.enlargement, bounds.enlargement)
    stored = c.turn + c.turn[:, None] * (1 + c.turn)
    allowed = _SKEW * c.allowance.solver + np.minimum(by_gram, bounds.half_the_digits) + stored
    return Measurement.of(Kind.ORTHONORMALITY, axes.products - np.eye(c.k), allowed, 1)


def residual(c: Comparison, axes: Axes, bounds: AxisBounds) -> Measurement:
    """Cv − λv. The rounding of a column with a far mean excuses an error in that column only."""
    allowed = np.outer(bounds.sigmas, c.allowance.noise) + np.outer(bounds.reach, c.allowance.reach)
    allowed *= math.sqrt(c.covariance.d)
    allowed += bounds.residual[:, None]
    residuals = axes.residuals
    shares = np.linalg.norm(residuals / np.where(residuals == 0, 1, allowed), axis=1)
    lengths = np.linalg.norm(residuals, axis=1)
    return replace(Measurement.of(Kind.RESIDUAL, shares, 1), errors=lengths, size=lengths.max() / c.top)


def variance_along_axes(c: Comparison, axes: Axes, along: Variances, bounds: AxisBounds) -> Measurement:
    """vᵀCv − λ. The standard of an SVD needs it as ‖Av‖²/n, whose root is right to ε·σ₁."""
    if not c.terms.svd or axes.implied or not c.covariance.has_rows:
        return between(c, Kind.ALONG_AXES, along, c.true, bounds.matrix)
    squares = np.einsum("ij,ij->j", axes.projections, axes.projections)
    finer = along._replace(values=squares / c.covariance.n * reciprocal(axes.products.diagonal()))
    allowed = solver_error(c.true, c.allowance, svd=True) + c.allowance.approximation
    return between(c, Kind.ALONG_AXES, finer, c.true, allowed)


def _along_axes(c: Comparison, axes: Axes, bounds: AxisBounds) -> Variances:
    turned = bounds.sine * (bounds.sine * c.covariance.top + 2 * bounds.residual)
    moved = 2 * bounds.sigmas * bounds.noise + turned
    return Variances(axes.variances, moved, moved + bounds.reach**2)
