"""The true covariance of X under a candidate's conventions, in a unit that makes it of order 1."""

import copy
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from reference.arrays import Array, column_label
from reference.certified.analysis import pca
from reference.certified.result import Truth
from reference.oracle.data import Data, reciprocal

_VAST = 1e60  # a mean further than this above the spread excuses no more, and its fourth power is finite


class Covariance:
    """C = AᵀA/n, where A is the data, centred and scaled as asked, over 2^`exponent`.

    `spread` is each column's root mean square in A, and `offset` is the size of the mean taken from it.
    """

    def __init__(self, data: Data, center: bool, scale: bool) -> None:
        self.data, self.n, self.d, self.center, self.scale = data, data.n, data.d, center, scale
        sizes = data.sd if center else np.hypot(data.sd, data.mean)
        self.exponent = 0
        if scale and not center and not data.sd.all():
            column = column_label(int(data.sd.argmin()), data.scatter.names)
            raise ValueError(f"{column} is constant, so with center=False it cannot be scaled: leave it out")
        if not scale:
            powers = (data.exponents + np.frexp(sizes)[1])[sizes > 0]
            self.exponent = int((powers if len(powers) else data.exponents).max())
        gain = np.minimum(np.ldexp(1.0, data.exponents - self.exponent), _VAST)
        gain = np.where(data.sd > 0, reciprocal(data.sd), gain) if scale else gain
        self.spread, self.offset = sizes * gain, np.abs(data.mean) * gain * center
        self._gain = np.where(sizes > 0, gain, 0)
        self.trace = float(self.spread @ self.spread)

        sd, mean = data.sd * gain, data.mean * gain
        if data.wide:
            self._matrix = data.standardised * sd  # A itself
            self._matrix += 0 if center else mean
            small = self._matrix @ self._matrix.T / self.n
        else:
            self._matrix = data.standardised * sd * sd[:, None]  # C
            self._matrix += 0 if center else mean * mean[:, None]
            small = self._matrix
        # LAPACK's, which are right to a few ε·λ₁, until `certified` replaces the leading ones.
        self.eigenvalues = np.zeros(self.d)
        self.eigenvalues[: len(small)] = np.maximum(np.linalg.eigvalsh(small)[::-1], 0)
        self.certified_axes = np.empty((0, self.d))

    @property
    def top(self) -> float:
        """λ₁."""
        return float(self.eigenvalues[0])

    def times(self, rows: Array) -> Array:
        """rows @ C."""
        A = self._matrix
        return np.asarray((rows @ A.T / self.n) @ A if self.data.wide else rows @ A)

    def pieces(self, count: int) -> Iterator[tuple[slice, Array]]:
        """The first `count` rows of A, a few at a time."""
        if self.data.wide:
            yield slice(count), self._matrix[:count]
            return
        for where, rows in self.data.pieces(count):
            rows -= self.data.mean * self.center
            rows *= self._gain
            yield where, rows

    @property
    def _columns(self) -> Array:
        """Those that are not left out as constant."""
        return np.flatnonzero(self.data.sd) if self.scale else np.arange(self.d)

    def truth(self, count: int, digits: int = 16) -> Truth:
        """The certified PCA, with the divisor n and at most `count` components."""
        columns, scatter = self._columns, self.data.scatter
        scatter = scatter if len(columns) == self.d else scatter.select(columns)
        count = min(count, self.n, len(columns))
        return pca(
            scatter, count, digits, ddof=0, center=self.center, scale=self.scale, progress=self.data.progress
        )

    def certified(self, count: int) -> "Covariance":
        """The same, with the leading eigenpairs from the certified reference, right to the last digit."""
        count = min(count, self.n, len(self._columns))
        if count <= len(self.certified_axes):
            return self
        truth = self.truth(count)
        mantissas, powers = truth.proven["explained_variance"].precise.frexp()
        result = copy.copy(self)
        result.eigenvalues, result.certified_axes = self.eigenvalues.copy(), np.zeros((count, self.d))
        result.eigenvalues[:count] = np.ldexp(mantissas, (powers - 2 * self.exponent).astype(np.int32))
        result.eigenvalues[truth.rank :] = 0
        result.certified_axes[:, self._columns] = truth.components
        return result

    @cached_property
    def rough_axes(self) -> Array:
        """LAPACK's eigenvectors as rows, by descending variance: good enough to recognise a mistake by."""
        return np.asarray(np.linalg.svd(self._matrix, full_matrices=False)[2])
