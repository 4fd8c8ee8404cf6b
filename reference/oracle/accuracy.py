"""How accurate a candidate is, in the figures that a report gives."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reference.arrays import Array
from reference.oracle.measurements import rounding
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.measurements.own_size import Coordinates
from reference.oracle.measurements.variances import scaling_factor, solver_error

_MOST_DIGITS = 16
_SMALL = 2**14  # d·min(n, d), up to which the certified reference costs a report next to nothing


@dataclass(frozen=True)
class Component:
    """None stands for what was not given, is not determined, or is out of float64's range."""

    variance: float | None  # the candidate's, from an output that states it, its axis or its scores
    true_variance: float | None
    variance_digits: float | None
    axis_digits: float | None  # none if rounding could have turned the axis into a neighbour
    resolved: bool  # whether it was held to 1% of its own size
    lost: bool


@dataclass(frozen=True)
class Approximation:
    """The figures by which an approximate solver is published. Those of the axes are None without them."""

    variance_error: float | None  # the largest, beside that variance itself
    angle: float | None  # in degrees: the largest from the true subspace to the candidate's
    captured: float | None  # the share of the most variance that k axes can hold


class Accuracy:
    """A judgement with components, against the best truth that takes no more memory than it did."""

    def __init__(self, judgement: Judgement) -> None:
        covariance, self._k, self._lost = judgement.covariance, judgement.k, judgement.lost
        count, pairs = min(judgement.k + 1, covariance.d), judgement.pairs
        if covariance.d * min(covariance.n, covariance.d) <= _SMALL:
            pairs = covariance.refined(count)
        elif (
            len(pairs.values) < count
            and covariance.proven
            and not covariance.leading(count).unclear(count).any()
        ):
            pairs = covariance.leading(count)
        self._judgement = replace(judgement, pairs=pairs)
        self._error = np.broadcast_to(pairs.error, pairs.values.shape)[: self._k]

    @cached_property
    def _variances(self) -> Array:
        judgement = self._judgement
        if judgement.stated or judgement.axes is None:
            return judgement.claimed
        if judgement.axes.implied:  # scores of a fixed size state no variance
            sizes = judgement.score_differences.size
            return np.full(self._k, np.nan) if judgement.candidate.normalised else np.asarray(sizes**2)
        return np.asarray(Coordinates(judgement, judgement.axes).covariances.diagonal())

    @cached_property
    def _variance_errors(self) -> Array:
        """Each beside the true variance, and never less than the truth's own."""
        true = self._judgement.true.values
        errors = np.maximum(np.abs(self._variances - true), self._error)
        return np.where(errors == 0, 0, errors / np.where(true > 0, true, np.nan))

    @cached_property
    def _gaps(self) -> Array:
        """Between each variance and the next. One that is not known counts as none."""
        pairs = self._judgement.pairs
        last = -np.inf if self._k == self._judgement.covariance.d else pairs.values[-1]
        return np.asarray(-np.diff(pairs.values[: self._k + 1], append=last))[: self._k]

    @cached_property
    def _apart(self) -> Array:
        """Whether each variance is clear of the next, for rounding and at its own size."""
        judgement = self._judgement
        own = np.where(judgement.tolerances.null, np.inf, judgement.tolerances.base * judgement.true.values)
        return np.asarray(self._gaps > 2 * (np.minimum(judgement.resolution, own) + self._error))

    def _axis_errors(self) -> Array:
        judgement, axes = self._judgement, self._judgement.axes
        if axes is None:
            return np.full(self._k, np.nan)
        true = judgement.pairs.axes[: self._k]
        distances = np.minimum(
            np.linalg.norm(axes.rows - true, axis=1), np.linalg.norm(axes.rows + true, axis=1)
        )
        gaps = np.minimum(self._gaps, np.append(np.inf, self._gaps[:-1]))
        determined = self._apart & np.append(True, self._apart[:-1]) & true.any(axis=1)
        return np.where(determined, np.maximum(distances, self._error / gaps), np.nan)

    def _resolved(self) -> Array:
        judgement, tolerances = self._judgement, self._judgement.tolerances
        stored = min((stated.stored for stated in judgement.stated.values()), key=np.sum, default=0)
        coarse = stored > tolerances.base * judgement.true.values
        return np.asarray(~(tolerances.null | tolerances.near_null | coarse))

    def components(self) -> list[Component]:
        judgement = self._judgement
        covariance, candidate = judgement.covariance, judgement.candidate
        factor = scaling_factor(covariance, candidate) * covariance.n / (covariance.n - candidate.ddof)
        theirs, true = np.ldexp(
            np.array([self._variances, judgement.true.values]) * factor, 2 * covariance.exponent
        )
        if candidate.explained_variance is not None:
            theirs = candidate.explained_variance
        columns = zip(theirs, true, self._variance_errors, self._axis_errors(), self._resolved(), strict=True)
        return [
            Component(
                if_finite(their),
                if_finite(truth),
                _digits(error),
                _digits(axis),
                bool(resolved),
                i in self._lost,
            )
            for i, (their, truth, error, axis, resolved) in enumerate(columns)
        ]

    def variance_error(self) -> float | None:
        """The largest among the components that are not null."""
        errors = self._variance_errors[~self._judgement.tolerances.null]
        return if_finite(errors.max()) if len(errors) else None

    def fewest_digits(self) -> float | None:
        error = self.variance_error()
        return None if error is None else _digits(error)

    def approximation(self) -> Approximation:
        judgement, axes = self._judgement, self._judgement.axes
        if axes is None or not judgement.covariance.top:
            return Approximation(self.variance_error(), None, None)
        basis = np.linalg.qr(axes.units.T)[0].T
        captured = (
            np.einsum("ij,ij->", judgement.covariance.times(basis), basis) / judgement.true.values.sum()
        )
        # Axes that tie with one that was left out belong to no one subspace.
        before_a_gap = np.flatnonzero(self._gaps > 2 * self._error)
        true = judgement.pairs.axes[: before_a_gap.max(initial=-1) + 1]
        outside = true - (true @ basis.T) @ basis
        sine = math.sqrt(max(np.linalg.eigvalsh(outside @ outside.T)[-1], 0)) if len(true) else math.nan
        angle = math.degrees(math.asin(min(sine, 1)))
        return Approximation(self.variance_error(), if_finite(angle), if_finite(min(captured, 1)))

    def svd_accurate(self) -> bool | None:
        """None if no variance is stated, or if the truth at hand is too coarse to tell."""
        strict = self._judgement.under(svd=True)
        if (
            not strict.stated
            or (self._error > solver_error(strict.true, strict.allowance, svd=True) / 2).any()
        ):
            return None
        return all(measurement.explained for measurement in rounding.of_variances(strict))


def _digits(error: float) -> float | None:
    """The correct digits that a relative error leaves, from 0 to _MOST_DIGITS."""
    if math.isnan(error):
        return None
    clipped = min(max(error, 10.0**-_MOST_DIGITS), 1)
    return round(abs(math.log10(clipped)), 1)


def if_finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
