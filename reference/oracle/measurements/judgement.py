"""All the measurements of a candidate, and their verdict."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from reference.oracle.candidate import RATIO, Candidate
from reference.oracle.measurements import own_size, rounding, scores
from reference.oracle.measurements.allowance import Terms
from reference.oracle.measurements.axes import axes_of
from reference.oracle.measurements.comparison import Comparison
from reference.oracle.truth import Covariance
from reference.oracle.verdict import THRESHOLD, Kind, Measurement, Verdict, decide


class Judgement(Comparison):
    @staticmethod
    def of(covariance: Covariance, candidate: Candidate, terms: Terms, k: int) -> "Judgement":
        """Against eigenpairs that are fine enough for the first half of the rule."""
        count = max(k, 1)
        pairs = covariance.refined(count) if terms.svd else covariance.leading(count, candidate.components)
        return Judgement(covariance, candidate, terms, k, pairs, axes_of(covariance, candidate))

    def settled(self) -> "Judgement":
        """Against eigenpairs that are fine enough for the verdict."""
        if self.failing or not self.pairs.unclear(self.k).any():
            return self
        return replace(self, pairs=self.covariance.refined(self.k))

    def with_trend(self) -> "Judgement":
        """Allowing for rows that drift. That takes a pass over X, so only where it could save a failure."""
        covariance = self.covariance
        is_far = (covariance.offset > covariance.spread).any()
        if self.failing and is_far and covariance.center is True and covariance.has_rows:
            return self.under(trend=covariance.trend())
        return self

    @cached_property
    def with_fine_axes(self) -> "Judgement":
        """For the second half of the rule, which needs the axes that scores imply at their own size."""
        if self.axes is None or not self.axes.implied:
            return self
        return replace(self, axes=own_size.axes_of_scores(self))

    def under(self, **terms: Any) -> "Judgement":
        return replace(self, terms=replace(self.terms, **terms))

    @cached_property
    def by_rounding(self) -> list[Measurement]:
        """The first half of the rule."""
        found = [] if self.candidate.mean is None else [rounding.mean(self)]
        if self.stated:
            found += rounding.of_variances(self)
        if self.axes is None:
            return found
        bounds = self.axis_bounds
        found += rounding.of_axes(self, self.axes, bounds)
        if self.candidate.scores is None:
            return found
        found += scores.by_rounding(self, self.score_differences, bounds)
        if self.terms.rtol and self.stated.keys() - {RATIO} and not self.axes.implied:
            found.append(scores.agreement(self, self.score_differences, bounds))
        return found

    @cached_property
    def at_own_size(self) -> list[Measurement]:
        """The second half, which is measured only if the first holds."""
        if self.failing:
            return []
        found = list(own_size.of_variances(self)) if self.k else []
        if self.candidate.mean is not None and self.covariance.center is True:
            found.append(own_size.centre(self, self.candidate.mean))
        if self.axes is None:
            return found
        if self.axes.implied:
            return [*found, *scores.alone_at_own_size(self.with_fine_axes)]
        found += own_size.of_axes(self, self.axes)
        if self.candidate.scores is not None:
            found.append(scores.at_own_size(self, self.score_differences))
        return found

    @cached_property
    def axis_bounds(self) -> rounding.AxisBounds:
        """Axes that scores imply also carry what storing and printing did to those scores."""
        assert self.axes is not None
        stored = float(np.linalg.norm(self.score_differences.stored)) if self.axes.implied else 0.0
        return rounding.AxisBounds(self, self.axes, stored)

    @cached_property
    def score_differences(self) -> scores.Differences:
        assert self.axes is not None
        return scores.differences(
            self, self.candidate.scores, self.axes.projections, self.covariance.row_lengths
        )

    @cached_property
    def verdict(self) -> Verdict:
        return decide(self.by_rounding, self.at_own_size, self.terms.rtol)

    @cached_property
    def failing(self) -> list[Measurement]:
        """The errors that rounding does not explain."""
        return [measurement for measurement in self.by_rounding if not measurement.explained]

    def fails(self, *kinds: Kind) -> bool:
        return any(measurement.kind in kinds for measurement in self.failing)

    @property
    def model_fails(self) -> bool:
        """Whether the variances or the axes are not those of C."""
        return self.fails(Kind.VARIANCE, Kind.RESIDUAL, Kind.ALONG_AXES)

    def misstates(self, output: str) -> bool:
        """Whether this output's variances are not the true ones."""
        return any((m.kind, m.output) == (Kind.VARIANCE, output) for m in self.failing)

    def size(self, kind: Kind) -> float:
        """The largest error of this kind, beside the first component."""
        return max((m.size for m in self.by_rounding if m.kind is kind), default=0.0)

    @cached_property
    def lost(self) -> list[int]:
        """The indices of the components that rounding explains, but that are wrong at their own size."""
        wrong = [m.ratios > THRESHOLD for m in self.at_own_size if m.kind is not Kind.MEAN]
        return [int(index) for index in np.flatnonzero(np.any(wrong, axis=0))]
