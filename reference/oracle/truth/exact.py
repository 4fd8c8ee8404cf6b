"""The truth from the exact scatter: LAPACK's eigenpairs where they are enough, and else the certified."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, Table, check_not_empty
from reference.certified.analysis import pca
from reference.certified.scatter import Progress, Scatter
from reference.certified.standardised import Standardised, reciprocal
from reference.oracle.containers import is_dask
from reference.oracle.truth.covariance import EPSILON, Covariance, Eigenpairs, Treatment

_MOST_COPIED = 2**22  # entries of X that a diagnosis may hold in memory
_SMALLEST = 1e-280  # a variance this far below λ₁ leaves float64 no room to measure its errors


class Data:
    """X's scatter, its columns, and its rows if they can be read again."""

    def __init__(self, X: Any, progress: Progress | None = None) -> None:
        self.progress = progress
        self.table = None if isinstance(X, Scatter | FixedPoint) else Table(X)
        whole = self.table is None or is_dask(X)  # Dask sums its partitions in parallel
        self.scatter = Scatter.of(X if whole else self.table, progress=progress)
        check_not_empty(self.scatter.n, self.scatter.d)
        if self.scatter.rows is not None:
            self.table = Table(self.scatter.rows)
        self.columns = Standardised.of(self.scatter)

    def blocks(self, most_rows: int | None = None) -> Iterator[tuple[slice, Array]]:
        """The rows as they are read, or `most_rows` at a time, each block with its place."""
        assert self.table is not None
        start = 0
        for block in self.table.blocks():
            step = most_rows or self.scatter.n
            for first in range(0, len(block), step):
                rows = block[first : first + step]
                yield slice(start, start + len(rows)), rows
                start += len(rows)
            if self.progress:
                self.progress("projecting rows", start, self.scatter.n)


class ExactCovariance(Covariance):
    def __init__(self, data: Data, center: Any, scale: Any) -> None:
        scatter, columns = data.scatter, data.columns
        super().__init__(scatter.n, columns, scatter.precision, center, scale, scatter.names)
        self._data, self._wide, self.has_rows = data, columns.wide, data.table is not None
        self._varying = np.flatnonzero(self.spread)
        independent_rows = self.n - 1 if self.center is True else self.n
        self._most_rank = min(independent_rows, len(self._varying))
        self._treated: dict[tuple[Treatment, Treatment], Covariance] = {}
        self._refined: Eigenpairs | None = None

        sd, mean = columns.sd * self.gain, self.displacement * self.gain
        self._matrix = columns.matrix * sd  # A itself if X is wide, and otherwise C
        if self._wide:
            self._matrix += mean
        else:
            self._matrix = self._matrix * sd[:, None] + np.outer(mean, mean)

    def leading(self, count: int, hint: Array | None = None) -> Eigenpairs:
        if not self._wide:
            return self._of_covariance
        values, vectors = self._of_gram
        known = min(count, len(values))
        axes = vectors[:known] @ self._matrix
        axes *= reciprocal(np.linalg.norm(axes, axis=1))[:, None]
        return self._padded(values[:known], axes, self._lapack_error(values), count, complete=False)

    @cached_property
    def _of_gram(self) -> tuple[Array, Array]:
        return self._solved(self._matrix @ self._matrix.T / self.n)

    @cached_property
    def _of_covariance(self) -> Eigenpairs:
        values, vectors = self._solved(self._matrix[self._varying][:, self._varying])
        axes = np.zeros((len(values), self.d))
        axes[:, self._varying] = vectors
        return self._padded(values, axes, self._lapack_error(values), self.d, complete=True)

    def _solved(self, symmetric: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(symmetric)
        return np.maximum(values[::-1][: self._most_rank], 0), vectors.T[::-1][: self._most_rank]

    def _lapack_error(self, values: Array) -> float:
        """A few roundings of λ₁, which add up as the root of their number."""
        return 2 * EPSILON * math.sqrt(self.d) * float(values.max(initial=0))

    def _padded(self, values: Array, axes: Array, error: Any, count: int, complete: bool) -> Eigenpairs:
        """With exact zeros after the last value that the rank allows."""
        zeros = np.zeros(max(count - len(values), 0))
        errors = np.concatenate([error + np.zeros(len(values)), zeros])
        axes = np.concatenate([axes, np.zeros((len(zeros), self.d))])
        return Eigenpairs(np.concatenate([values, zeros]), axes, errors, complete)

    def refined(self, count: int) -> Eigenpairs:
        """From `reference.pca`. Where C in float64 is too coarse for the rest too, all of them are found."""
        if not self._most_rank:
            return self.leading(count)
        if self._refined is None or (len(self._refined.values) < count and not self._refined.complete):
            needs_all = self.leading(count).unclear(count).any()
            self._refined = self._certified(self._most_rank if needs_all else min(count, self._most_rank))
        values, axes, error, complete = self._refined
        return self._padded(values, axes, error, count, complete)

    def _certified(self, count: int) -> Eigenpairs:
        from mpmath import ldexp

        scatter = self._data.scatter
        kept = self._varying if self.standardised else np.arange(self.d)  # `pca` scales no constant column
        # An axis's entry in the largest column must be right beside the spread of the smallest.
        spreads = self.spread[self._varying]
        grading = math.log10(min(spreads.max() / spreads.min(), _SMALLEST**-0.5))
        truth = pca(
            scatter if len(kept) == self.d else scatter.select(kept),
            count,
            digits=16 + max(math.ceil(grading) - 2, 0),
            ddof=0,
            center=self.center,
            scale=self.scale,
            progress=self._data.progress,
        )
        rank = min(count, truth.rank)
        precise = truth.precise.explained_variance[:rank]
        values = np.array([float(ldexp(value, -2 * self.exponent)) for value in precise])
        axes = np.zeros((rank, self.d))
        axes[:, kept] = truth.components[:rank]
        return Eigenpairs(values, axes, np.maximum(EPSILON * values, _SMALLEST), rank == truth.rank)

    def times(self, rows: Array) -> Array:
        matrix = self._matrix
        return np.asarray((rows @ matrix.T / self.n) @ matrix if self._wide else rows @ matrix)

    def _pieces(self) -> Iterator[tuple[slice, Array]]:
        """The rows of A, a few at a time."""
        if self._wide:
            return iter([(slice(None), self._matrix)])
        pieces = self._data.blocks(self.rows_in_a_piece)
        return ((where, self.centred(rows)) for where, rows in pieces)

    def project(self, axes: Array) -> Array:
        if self._wide:
            return np.asarray(self._matrix @ axes.T)
        projections = np.empty((self.n, len(axes)))
        for where, rows in self._data.blocks():
            projections[where] = self.projections_of(rows, axes)
        return projections

    def back_project(self, scores: Array) -> Array:
        return np.asarray(sum(scores[where].T @ rows for where, rows in self._pieces()) / self.n)

    def row_lengths(self) -> Array:
        return np.concatenate([np.linalg.norm(rows, axis=1) for _, rows in self._pieces()])

    def treated(self, center: Treatment, scale: Treatment) -> Covariance:
        if (center, scale) not in self._treated:
            self._treated[center, scale] = ExactCovariance(self._data, center, scale)
        return self._treated[center, scale]

    def entries(self) -> Array | None:
        table = self._data.table
        if table is None or self.n * self.d > _MOST_COPIED:
            return None
        return np.concatenate(list(table.blocks()))
