"""A candidate beside the truth, and what its measurements share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.candidate import Candidate
from reference.oracle.measurements.allowance import Allowance, Terms, allowance_of
from reference.oracle.measurements.axes import Axes
from reference.oracle.measurements.formats import FORMATS, arithmetic, stored_within
from reference.oracle.measurements.variances import Variances, solver_error, stated_variances, true_variances
from reference.oracle.truth import Covariance, Eigenpairs

OWN_SIZE = 0.01  # how far a component may be off, beside itself
ROUNDINGS = 3  # of each column that has weight in an axis
_RESOLVED = 200  # at this many times its rounding, a component is still held to about OWN_SIZE
_MOST_FOR_THE_MEAN = 0.04  # twice this and OWN_SIZE are under a tenth: a mean can always be subtracted better


class Tolerances(NamedTuple):
    """For each component, what the second half of the rule allows, as shares of its true σ."""

    null: Array  # whether it need meet the first half only
    near_null: Array  # whether rounding X alone widens its tolerance much
    base: float  # OWN_SIZE and rtol
    columns: Array  # a few roundings of the columns that have weight in its axis
    mean: Array  # the error of a far mean, which moves every score alike
    axis: Array  # what storing its axis does to the projections

    @property
    def root(self) -> Array:
        """How far rounding may move σ. The mean's error adds to a variance only its square."""
        return np.asarray(self.columns + np.minimum(self.mean / (2 * ROUNDINGS), _MOST_FOR_THE_MEAN))

    @property
    def scores(self) -> Array:
        """How far rounding may move the scores."""
        return np.asarray(self.columns + np.minimum(self.mean, 2 * _MOST_FOR_THE_MEAN) + self.axis)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The candidate's outputs are finite arrays of the right shapes, and its precision is known."""

    covariance: Covariance
    candidate: Candidate
    terms: Terms
    k: int
    pairs: Eigenpairs
    axes: Axes | None

    @cached_property
    def allowance(self) -> Allowance:
        return allowance_of(self.covariance, self.candidate, self.terms)

    @cached_property
    def true(self) -> Variances:
        values = self.pairs.values[: self.k]
        if ranks := self.terms.ranks:
            values = self.covariance.leading(max(ranks) + 1).values[list(ranks)]
        return true_variances(self.covariance, self.allowance, values)

    @cached_property
    def stated(self) -> dict[str, Variances]:
        """By each output that states the variances, the plainest first."""
        return stated_variances(self.covariance, self.candidate, self.allowance)

    @property
    def plainest(self) -> str | None:
        """The first of the outputs that state the variances, if any does."""
        return next(iter(self.stated), None)

    @cached_property
    def over_sigma(self) -> Array:
        """1/σ for each true σ, or 0 where that is 0."""
        return reciprocal(np.sqrt(self.true.values))

    @property
    def claimed(self) -> Array:
        """The candidate's variances: as it states them, or else along its axes."""
        if self.plainest:
            return self.stated[self.plainest].values
        assert self.axes is not None
        return np.asarray(self.axes.variances)

    @property
    def top(self) -> float:
        """What an error in a variance is reported as a share of: λ₁, unless the data are constant."""
        return self.covariance.top or math.inf

    @cached_property
    def resolution(self) -> Array:
        """For each component, the variance that the first half of the rule cannot tell from none."""
        error = solver_error(self.true, self.allowance, self.terms.svd)
        return np.asarray(error + self.allowance.approximation + self.true.below)

    @cached_property
    def axis_storage(self) -> Array:
        """How far storing and printing may have moved each entry of each axis."""
        if self.candidate.components is None:
            return np.zeros((self.k, self.covariance.d))
        return stored_within(self.candidate.components, self.candidate)

    @cached_property
    def turn(self) -> Array:
        """The same, as a length for each axis: the angle by which it may have turned."""
        return np.asarray(np.linalg.norm(self.axis_storage, axis=1))

    @cached_property
    def tolerances(self) -> Tolerances:
        covariance, sigmas = self.covariance, np.sqrt(self.true.values)
        weights = np.abs(self.pairs.axes[: self.k])  # of each column in each true axis
        storage = FORMATS[covariance.precision or "float64"].epsilon
        epsilon = min(storage, arithmetic(self.candidate.precision).epsilon)
        rms = weights @ np.hypot(covariance.spread, covariance.offset)  # ε times this is the null level
        columns = weights @ (ROUNDINGS * epsilon * covariance.spread + self.allowance.printed)
        axis = np.minimum(self.axis_storage @ covariance.spread, self.turn * math.sqrt(covariance.top))
        return Tolerances(
            null=(sigmas <= storage * rms) | self.pairs.unclear(self.k),
            near_null=sigmas < _RESOLVED * epsilon * rms,
            base=OWN_SIZE + self.terms.rtol,
            columns=columns * self.over_sigma,
            mean=weights @ covariance.offset * (ROUNDINGS * epsilon) * self.over_sigma,
            axis=axis * self.over_sigma,
        )
