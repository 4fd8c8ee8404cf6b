"""Each error of a candidate, beside what the allowance makes of it.

If the axes V are orthonormal and the residual CVᵀ − VᵀΛ is small, then (V, Λ) are exact eigenpairs of a
matrix that near to C (Kahan). If Λ is also near the leading eigenvalues, they are its leading ones (Weyl).
No gap is needed, so signs, ties and null axes need no special care.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle import scores
from reference.oracle.allowance import Allowance, Terms, allowances, stored_within
from reference.oracle.candidate import Candidate
from reference.oracle.covariance import Covariance
from reference.oracle.data import reciprocal
from reference.oracle.variances import Variances, solver_error, stated_variances, stretch, true_variances
from reference.oracle.verdict import Measurement, Verdict, decide

RATIO = "explained_variance_ratio"
SKEW = 3  # LAPACK's syevr never orthogonalises, so its vectors are less orthogonal than they are accurate
BLOWN_UP = 1000  # whitened scores have size 1, or any modest size on an axis of no variance


class Axes:
    """A candidate's axes, or those that its scores imply, and what C does to them."""

    def __init__(self, covariance: Covariance, candidate: Candidate) -> None:
        self.implied = candidate.components is None
        self.rows = (
            scores.axes_from_scores(covariance, candidate.scores) if self.implied else candidate.components
        )
        self.products = self.rows @ self.rows.T
        self.units = self.rows * reciprocal(np.sqrt(self.products.diagonal()))[:, None]
        images = covariance.times(self.units)
        self.variances = np.einsum("ij,ij->i", images, self.units)
        self.residuals = images - self.variances[:, None] * self.units


@dataclass(frozen=True, eq=False)
class Judgement:
    """A candidate whose outputs are finite arrays of the right shapes, measured against the truth."""

    covariance: Covariance
    candidate: Candidate
    terms: Terms
    k: int
    axes: Axes | None
    allowance: Allowance
    vast: bool = False  # whether this is the allowance that a pass may not rest on
    exact: dict[str, Array] = field(default_factory=dict)  # the errors of close calls, by measurement

    @classmethod
    def of(
        cls,
        covariance: Covariance,
        candidate: Candidate,
        terms: Terms,
        k: int,
        axes: Axes | None = None,
        exact: dict[str, Array] | None = None,
    ) -> "Judgement":
        if axes is None and (candidate.components is not None or candidate.scores is not None):
            axes = Axes(covariance, candidate)
        trusted, full = allowances(covariance, candidate, terms)
        judgement = cls(covariance, candidate, terms, k, axes, trusted, exact=exact or {})
        return (
            replace(judgement, allowance=full, vast=True)
            if full is not trusted and judgement.failing
            else judgement
        )

    @cached_property
    def verdict(self) -> Verdict:
        return decide(self.measurements, swamped=self.vast or self.blind, rtol=self.terms.rtol)

    @cached_property
    def failing(self) -> frozenset[str]:
        return frozenset(measurement.name for measurement in self.measurements if not measurement.explained)

    @property
    def ratio(self) -> float:
        return max(measurement.ratio for measurement in self.measurements)

    @cached_property
    def true(self) -> Variances:
        return true_variances(self.covariance, self.allowance, self.terms, max(self.k, 1))

    @cached_property
    def stated(self) -> dict[str, Variances]:
        return stated_variances(self.covariance, self.candidate, self.allowance)

    @cached_property
    def resolution(self) -> Array:
        """For each component, the variance that could not be told from none."""
        error = solver_error(self.true, self.allowance, self.terms.svd)
        return np.asarray(error + self.allowance.approximation + self.true.below)

    @property
    def blind(self) -> bool:
        """Whether zero variances would pass, for data that vary."""
        return self.terms.positions is None and 0 < self.covariance.top <= self.resolution[0]

    @cached_property
    def measurements(self) -> list[Measurement]:
        found = [] if self.candidate.mean is None else [self._mean()]
        found += self.of_variances(self.terms.svd)
        return found if self.axes is None else found + self._of_axes(self.axes)

    def _between(self, name: str, ours: Variances, other: Variances, allowed: Any) -> Measurement:
        errors = self.exact.get(name, ours.values - other.values)
        between = np.where(errors > 0, ours.below + other.above, ours.above + other.below)
        return Measurement.of(name, errors, allowed + between, self.covariance.top or math.inf)

    def _mean(self) -> Measurement:
        data, mean = self.covariance.data, self.candidate.mean
        given, stored = np.ldexp([mean, stored_within(mean, self.candidate)], -data.exponents)
        errors = given - data.mean if self.covariance.center or mean.any() else given  # or none was taken
        allowed = self.allowance.mean * (np.abs(data.mean) + data.sd) + stored
        return Measurement.of(
            "mean",
            self.exact.get("mean", errors),
            allowed + np.ldexp(self.allowance.least, -data.exponents),
            math.inf,
        )

    def of_variances(self, svd: bool) -> list[Measurement]:
        """Each output that states the variances, against the truth and against the first such output."""
        found, top, first = [], self.covariance.top, next(iter(self.stated.values()), None)
        error = solver_error(self.true, self.allowance, svd)
        for name, variances in self.stated.items():
            if name == RATIO and not top:  # 0/0, so any share will do
                shares = self.candidate.explained_variance_ratio
                found.append(Measurement.of(name, shares - shares.clip(0, 1), self.allowance.relative, 1))
                continue
            limit = np.where(
                variances.values < 0, self.true.values, np.inf
            )  # rtol excuses no negative variance
            rough = np.minimum(self.allowance.approximation, limit)
            found.append(self._between(name, variances, self.true, error + rough))
            if first is not None and variances is not first:
                found.append(self._between(f"agreement of {name}", variances, first, error + self.true.above))
        return found

    def _of_axes(self, axes: Axes) -> list[Measurement]:
        covariance, allowance, top = self.covariance, self.allowance, self.covariance.top
        sigma, sigmas = math.sqrt(top), np.sqrt(np.maximum(axes.variances, 0))
        leaning, reach = np.abs(axes.units), allowance.noise + allowance.shift
        moved, lifted = leaning @ allowance.noise, leaning @ reach  # ‖Fv‖, and that plus |δ·v|
        # Axes Aᵀu/σ, from the Gram matrix's eigenvectors u, have its error enlarged by σ₁/σ.
        enlarged = sigma * reciprocal(sigmas) * (axes.variances > allowance.matrix) * (not self.terms.svd)
        half_the_digits = math.sqrt(allowance.epsilon)

        found, error, blur = [], allowance.matrix, np.zeros(self.k)
        comparison = None if self.candidate.scores is None else self._compare_scores(axes)
        if comparison is not None and axes.implied:  # such axes carry the errors of all the scores
            error += (
                2 * sigma * (np.linalg.norm(allowance.noise) + np.linalg.norm(comparison.stored))
                + reach @ reach
            )
        else:
            blur = np.linalg.norm(stored_within(axes.rows, self.candidate), axis=1)
            skew = np.minimum(allowance.gram * enlarged * enlarged[:, None], half_the_digits)
            allowed = SKEW * allowance.solver + skew + blur + blur[:, None] * (1 + blur)
            errors = self.exact.get("orthonormality", axes.products - np.eye(self.k))
            found.append(Measurement.of("orthonormality", errors, allowed, 1))
        turn = blur / np.maximum(1 - blur, 0.5)  # the sine of the angle that storing may turn an axis by
        loose = error + allowance.approximation

        anywhere = loose + 3 * sigma * moved + lifted**2
        anywhere += top * (turn + np.minimum(allowance.gram * enlarged, half_the_digits))
        in_column = sigmas[:, None] * allowance.noise + lifted[:, None] * reach
        allowed = anywhere[:, None] + math.sqrt(covariance.d) * in_column
        residuals = self.exact.get("residual", axes.residuals)
        ratios = np.linalg.norm(residuals / np.where(residuals == 0, 1, allowed), axis=1)
        size = float(np.linalg.norm(residuals, axis=1).max()) / (top or math.inf)
        found.append(replace(Measurement.of("residual", ratios, 1, 1), size=size))

        turned, first_order = turn * (turn * top + 2 * anywhere), 2 * sigmas * moved
        along = Variances(axes.variances, first_order + turned, first_order + turned + lifted**2)
        found.append(self._between("variance along the axes", along, self.true, loose))
        if self.terms.svd and not axes.implied and covariance.data.table is not None:
            finer = along._replace(values=scores.variances_along(covariance, axes.units))
            allowed = solver_error(self.true, allowance, True) + allowance.approximation
            found[-1] = self._between("variance along the axes", finer, self.true, allowed)
        for name, variances in list(self.stated.items())[: 1 if top else 0]:
            found.append(
                self._between(f"pairing of {name}", variances, along, loose + allowance.approximation)
            )

        if comparison is not None:
            allowed = sigma * (allowance.relative + blur) + lifted + math.sqrt(covariance.d) * moved
            gram = 2 * loose if axes.implied else allowance.gram * allowance.top * (not self.terms.svd)
            allowed += 2 * gram * reciprocal(sigmas + math.sqrt(gram)) + math.sqrt(allowance.floor)
            found += self._of_scores(comparison, allowed + comparison.stored, axes.implied)
        return found

    @property
    def _whitened_by(self) -> Variances:
        """The candidate's own variances, or else the true ones, which its own are near."""
        if self.stated and next(iter(self.stated)) != RATIO:
            return next(iter(self.stated.values()))
        error = self.allowance.matrix + self.allowance.approximation
        return Variances(self.true.values, self.true.below + error, self.true.above + error)

    def _compare_scores(self, axes: Axes) -> scores.Comparison:
        variances = self._whitened_by.values if self.candidate.whiten else None
        return scores.compare(self.covariance, self.candidate, axes.rows, variances)

    def _of_scores(self, comparison: scores.Comparison, allowed: Array, implied: bool) -> list[Measurement]:
        found, top = [], self.covariance.top
        if self.candidate.whiten:
            values, below, above = self._whitened_by
            roots = np.sqrt(np.maximum([values - below, values + above + self.allowance.floor], 0))
            allowed = allowed + 2 * comparison.size * (roots[1] - roots[0])
            found.append(Measurement.of("size of the whitened scores", comparison.size, BLOWN_UP, math.inf))
        elif implied and self.terms.svd:
            blur = comparison.stored * (2 * comparison.size + comparison.stored)
            sizes = Variances(comparison.size**2 / stretch(self.covariance, self.candidate), blur, blur)
            error = solver_error(self.true, self.allowance, True) + self.allowance.approximation
            found.append(self._between("variance of the scores", sizes, self.true, error))
        sigma = math.sqrt(top) or math.inf
        # Among very many rows, one that is all wrong would be lost in the mean square.
        found.append(
            Measurement.of("worst row of the scores", comparison.worst, 0.1 + allowed / sigma, math.inf)
        )
        errors = (
            self.exact["scores"] / math.sqrt(comparison.rows) if "scores" in self.exact else comparison.error
        )
        return [*found, Measurement.of("scores", errors, allowed, sigma)]
