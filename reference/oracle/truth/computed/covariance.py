"""The covariance of large data, which is never formed."""

import itertools
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from reference.arrays import Array
from reference.certified.scatter import Progress
from reference.oracle.truth.computed import lanczos
from reference.oracle.truth.computed.deviations import Deviations
from reference.oracle.truth.covariance import EPSILON, Covariance, Eigenpairs, Treatment, Undecided

_REAL = 200  # a component this many times the rounding that might have made it is no accident


class ComputedCovariance(Covariance):
    """`epsilon` is of the candidate's arithmetic. The solver stops once it is well beyond that."""

    proven = False

    def __init__(
        self, data: Deviations, center: Any, scale: Any, epsilon: float, progress: Progress | None
    ) -> None:
        super().__init__(data.n, data, data.precision, center, scale, data.names)
        self._data, self._epsilon, self._progress = data, epsilon, progress
        self._pairs = Eigenpairs(np.empty(0), np.empty((0, self.d)), np.empty(0), complete=False)
        self._products = itertools.count(1)

    def leading(self, count: int, hint: Array | None = None) -> Eigenpairs:
        if count > len(self._pairs.values):
            guess = self._pairs.axes  # none at first
            # A hint with NaN or a huge entry is no set of axes.
            if hint is not None and hint.shape[1:] == (self.d,) and (np.abs(hint) < 2).all():
                guess = hint
            self._pairs = self._solved(count, guess)
        return self._pairs

    def _solved(self, count: int, guess: Array) -> Eigenpairs:
        def times(vectors: Array) -> Array:
            return self.project(vectors.T)

        def transpose_times(vectors: Array) -> Array:
            return self._scores_times(vectors).T

        A = LinearOperator((self.n, self.d), times, transpose_times, times, float, transpose_times)
        found = min(count, self.n, self.d)
        try:
            values, axes, errors = lanczos.leading(A, found, guess[:found], self._epsilon, self._report)
        except lanczos.Unconverged as error:
            detail = f"X is too large to certify, and the iteration for its true components failed: {error}"
            raise Undecided(detail, "Check the same code on fewer rows or columns.") from None
        beyond = (0, count - found)  # more components than rows, so of no variance
        values, errors = np.pad(values / self.n, beyond), np.pad(errors / self.n, beyond)
        return Eigenpairs(values, np.pad(axes, (beyond, (0, 0))), errors, complete=False)

    def _report(self) -> None:
        """How many products the solver will need is not known, so the total stays ahead."""
        if self._progress:
            done = next(self._products)
            self._progress("finding the true components", done, done + 100)

    def refined(self, count: int) -> Eigenpairs:
        """There are no finer pairs, so those that are unclear count as null.

        That is not safe if one stands out from its error, or if a whole column is as small as those errors.
        """
        pairs = self.leading(count)
        unclear = np.flatnonzero(pairs.unclear(count))
        values, errors = pairs.values[unclear], pairs.error[unclear]
        stored = EPSILON * (np.abs(pairs.axes[unclear]) @ self.offset)  # the rounding of a far mean
        stands_out = (values > errors) & (np.sqrt(values) > _REAL * stored)
        is_drowned = (self.spread > 0) & (self.spread <= np.sqrt(errors.max(initial=0)) * _REAL)
        if stands_out.any() or is_drowned.any():
            detail = f"X is too large to certify, and component {unclear[0] + 1} is too small to compute"
            raise Undecided(detail, "Keep fewer components, or scale the columns.")
        return pairs

    def times(self, rows: Array) -> Array:
        return self.back_project(self.project(rows))

    def project(self, axes: Array) -> Array:
        weighted = axes * self.gain
        projections = self._data.times(weighted.T)
        if self.center is not True:
            projections += weighted @ self.displacement
        return projections

    def back_project(self, scores: Array) -> Array:
        return self._scores_times(scores) / self.n

    def _scores_times(self, scores: Array) -> Array:
        """scores.T @ A."""
        products = self._data.transpose_times(scores).T
        if self.center is not True:
            products += np.multiply.outer(scores.sum(axis=0), self.displacement)
        products *= self.gain
        return products

    def row_lengths(self) -> Array:
        return self._data.row_lengths(self.displacement, self.gain)

    def treated(self, center: Treatment, scale: Treatment) -> Covariance:
        return ComputedCovariance(self._data, center, scale, self._epsilon, self._progress)
