"""X as the oracle needs it: centred exactly, and only then rounded to float64.

Each column has a power of two of its own, so no magnitude of X overflows or underflows here.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, Table, check_not_empty, fits_float64, fractions_of, has
from reference.certified.integers import shifted
from reference.certified.moments import Moments, integers_of
from reference.certified.scatter import Progress, Scatter

_PIECE = 2**16  # entries handled at a time, to stay in cache


class Data:
    """Column j has the mean `mean[j]`·2^`exponents[j]`, and likewise the standard deviation `sd` (divisor n).

    `standardised` is the correlation matrix, or if `wide` the rows with columns of mean 0 and sd 1. A
    constant column is 0 in either.
    """

    def __init__(self, X: Any, progress: Progress | None = None) -> None:
        self.progress = progress
        self.table = None if isinstance(X, Scatter | FixedPoint) else Table(X)
        whole = self.table is None or has(X, "to_delayed")  # Dask sums its partitions in parallel
        self.scatter = scatter = Scatter.of(X if whole else self.table, progress=progress)
        self.n, self.d, self.wide = scatter.n, scatter.d, scatter.rows is not None
        check_not_empty(self.n, self.d)
        if scatter.rows is None:
            self._from_moments(scatter.moments)
        else:
            self.table = Table(scatter.rows)
            (self._from_floats if fits_float64(scatter.rows) else self._from_exact_rows)(scatter.rows)

    def _from_moments(self, moments: Moments) -> None:
        centred = moments.centred()
        self._columns(moments.sums, centred.diagonal(), moments.exponents, moments.denominators)
        excess = _excess_bits(centred.diagonal())
        floats = shifted(centred, -excess[:, None] - excess).astype(np.float64)
        inverse = reciprocal(np.sqrt(floats.diagonal()))
        self.standardised: Array = floats * inverse * inverse[:, None]

    def _from_exact_rows(self, rows: Array) -> None:
        columns, denominators = integers_of(rows)
        sums = columns.ints.sum(axis=0)
        deviations = self.n * columns.ints - sums
        spreads = (deviations * deviations).sum(axis=0) // self.n
        self._columns(sums, spreads, columns.exponents, denominators)
        floats = shifted(deviations, -_excess_bits(spreads)).astype(np.float64)
        self.standardised = floats * reciprocal(root_mean_square(floats))

    def _from_floats(self, rows: Array) -> None:
        floats = rows.astype(np.float64)
        self.exponents: Array = np.frexp(np.abs(floats).max(axis=0))[1]
        np.ldexp(floats, -self.exponents, out=floats)
        self.mean: Array = np.zeros(self.d)
        for _ in range(2):  # near a large mean the first subtraction is exact, and the second ends the job
            rest = floats.mean(axis=0)
            floats -= rest
            self.mean += rest
        self.sd: Array = root_mean_square(floats)
        floats *= reciprocal(self.sd)
        self.standardised = floats

    def _columns(self, sums: Array, spreads: Array, exponents: Array, denominators: Array) -> None:
        """From integers in each column's unit: its sum, and n times its sum of squares about the mean."""
        columns = []
        for total, spread, denominator in zip(sums, spreads, denominators, strict=True):
            root, divisor = math.isqrt(spread << 128), self.n * denominator << 64
            size = max(abs(total) << 64, root).bit_length() - divisor.bit_length()
            lift, divisor = max(-size, 0), divisor << max(size, 0)
            columns.append(((total << 64 + lift) / divisor, (root << lift) / divisor, size))
        self.mean, self.sd, sizes = np.array(columns).T
        self.exponents = (sizes + exponents).astype(np.int32)

    def pieces(self, count: int) -> Iterator[tuple[slice, Array]]:
        """The first `count` rows, a few at a time, each column in its own power of two."""
        return ((where, self._in_units(rows)) for where, rows in self.exact_pieces(count))

    def exact_pieces(self, count: int) -> Iterator[tuple[slice, Array]]:
        assert self.table is not None
        start, step = 0, max(_PIECE // self.d, 256)
        for block in self.table.blocks():
            for first in range(0, min(len(block), count - start), step):
                rows = block[first : min(first + step, count - start)]
                yield slice(start + first, start + first + len(rows)), rows
            start += len(block)
            if self.progress:
                self.progress("projecting rows", min(start, count), count)
            if start >= count:
                return

    def _in_units(self, rows: Array) -> Array:
        if fits_float64(rows) or np.abs(self.exponents).max() < 900:
            return np.asarray(np.ldexp(rows.astype(np.float64, copy=False), -self.exponents))
        units = np.array([Fraction(2) ** e for e in self.exponents.tolist()], object)
        return np.asarray(fractions_of(rows) / units, np.float64)


def reciprocal(values: Array) -> Array:
    """1/x, and 0 for 0."""
    return np.asarray(1 / np.where(values == 0, np.inf, values))


def root_mean_square(rows: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows)))


def _excess_bits(squares: Array) -> Array:
    """The low bits to drop from each root, for products of two roots to fit in float64."""
    return np.array([max(square.bit_length() // 2 - 400, 0) for square in squares])
