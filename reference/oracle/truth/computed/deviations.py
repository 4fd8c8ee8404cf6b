"""X less its column means, as something to multiply by. Sparse data stay sparse, and no mean is cancelled.

A column that is at least half zeros has a mean no larger than its standard deviation, so subtracting the mean
after multiplying loses nothing. Every other column is stored densely and centred, at under twice its entries.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from reference.arrays import Array, Table, as_matrix, fits_float64, fractions_of, names_of, precision_of

_MOST = 2.0**1022  # so that the difference of two entries is finite


class Deviations:
    """D = X − mean, with column j in the unit 2^`exponents[j]`, as are `mean` and `sd` (divisor n).

    `remainder` is what `mean` lost in being rounded, where that matters.
    """

    def __init__(self, X: Any) -> None:
        self.names, self.precision = names_of(X), precision_of(X)
        X = X if sparse.issparse(X) else as_matrix(X)
        self.n, self.d = X.shape
        if sparse.issparse(X):
            thin = _checked_columns(X)
            is_full = np.diff(thin.indptr) > self.n / 2
            full = thin[:, is_full].toarray()
            thin = thin[:, ~is_full] if is_full.any() else thin
        else:
            is_full, full, thin = np.ones(self.d, bool), X, sparse.csc_array((self.n, 0))
        self._is_full = is_full
        self._full, *of_full = _centred(full)
        self._thin, *of_thin = _uncentred(thin)
        self.exponents, self.mean, self.remainder, self.sd = map(self._interleaved, of_full, of_thin)
        self._thin_mean = self.mean[~is_full]

    def times(self, vectors: Array) -> Array:
        """D @ vectors."""
        of_thin = vectors[~self._is_full]
        product = self._thin @ of_thin
        product -= self._thin_mean @ of_thin
        if self._full.size:
            product += self._full @ vectors[self._is_full]
        return np.asarray(product)

    def transpose_times(self, vectors: Array) -> Array:
        """Dᵀ @ vectors."""
        of_thin = self._thin.T @ vectors - np.multiply.outer(self._thin_mean, vectors.sum(axis=0))
        return self._interleaved(self._full.T @ vectors, of_thin)

    def row_lengths(self, displacement: Array, gain: Array) -> Array:
        """The length of each row of (D + displacement)·gain."""
        is_full, thin = self._is_full, self._thin
        weights, zero = (
            gain[~is_full] ** 2,
            displacement[~is_full] - self._thin_mean,
        )  # what an entry 0 becomes
        squares = thin.power(2) @ weights + 2 * (thin @ (zero * weights)) + zero**2 @ weights
        for column, added, factor in zip(self._full.T, displacement[is_full], gain[is_full], strict=True):
            squares += ((column + added) * factor) ** 2
        return np.asarray(np.sqrt(np.maximum(squares, 0)))

    def deviations(self, rows: Array) -> Array:
        """Any dense rows less the mean, in each column's unit."""
        if fits_float64(rows):
            return np.asarray(np.ldexp(rows.astype(np.float64), -self.exponents) - self.mean - self.remainder)
        exact = (
            fractions_of(rows) / _units(self.exponents)
            - fractions_of(self.mean)
            - fractions_of(self.remainder)
        )
        return np.asarray(exact, np.float64)

    def _interleaved(self, of_full: Array, of_thin: Array) -> Array:
        """What belongs to each kind of column, in the order of X's columns."""
        merged = np.empty((self.d, *of_full.shape[1:]), of_full.dtype)
        merged[self._is_full], merged[~self._is_full] = of_full, of_thin
        return merged


def _checked_columns(X: Any) -> Any:
    """A copy, column by column, in which entries that were given twice are summed as `toarray` sums them."""
    columns = sparse.csc_array(X.tocsc(copy=True))
    columns.sum_duplicates()
    is_bad = ~np.isfinite(columns.data) | np.iscomplexobj(columns.data)
    if is_bad.any():
        row = int(columns.indices[is_bad].min())
        next(Table(columns[[row]], first_row=row).blocks())  # raises the usual error
    return columns


def _centred(columns: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Dense columns less their means, and the exponent, mean, remainder and standard deviation of each."""
    floats, origin = _as_floats(columns)
    rounded_origin = origin.astype(np.float64)
    sizes = np.maximum.reduce([floats.max(axis=0), -floats.min(axis=0), np.abs(rounded_origin)])
    exponents = np.frexp(sizes)[1]
    np.ldexp(floats, -exponents, out=floats)
    # Near a far mean the first subtraction is exact, and the second takes out the error of the first mean.
    exact_mean = fractions_of(origin) / _units(exponents)
    for _ in range(2):
        rest = floats.mean(axis=0)
        floats -= rest
        exact_mean += fractions_of(rest)
    mean = exact_mean.astype(np.float64)
    remainder = (exact_mean - fractions_of(mean)).astype(np.float64)
    return floats, exponents, mean, remainder, np.sqrt(np.einsum("ij,ij->j", floats, floats) / len(floats))


def _as_floats(columns: Array) -> tuple[Array, Array]:
    """The columns less an origin, in float64, and the origin. They are contiguous, so NumPy sums pairwise.

    Entries that float64 cannot hold are rounded only once their column's median is subtracted.
    """
    if fits_float64(columns):
        return columns.astype(np.float64, order="F"), np.zeros(columns.shape[1])
    columns = fractions_of(columns) if columns.dtype == object else columns
    if columns.dtype.kind not in "iu" and np.abs(columns).max(initial=0) > _MOST:
        raise ValueError("X is too large to certify, and its entries overflow float64: scale it down")
    middle = len(columns) // 2
    median = np.partition(columns, middle, axis=0)[middle].copy()
    distances = np.maximum(columns, median) - np.minimum(columns, median)
    if columns.dtype.kind == "i":  # the difference may have wrapped round
        distances = distances.astype(np.uint64)
    floats = distances.astype(np.float64, order="F")
    return np.negative(floats, out=floats, where=columns < median), median


def _uncentred(columns: Any) -> tuple[Any, Array, Array, Array, Array]:
    """Sparse columns in float64, and the exponent, mean, remainder and standard deviation of each."""
    n, d = columns.shape
    counts, entries = np.diff(columns.indptr), columns.data.astype(np.float64, copy=False)

    def by_column(operation: np.ufunc, values: Array) -> Array:
        results = np.zeros(d)
        results[counts > 0] = operation.reduceat(values, columns.indptr[:-1][counts > 0])
        return results

    exponents = np.frexp(by_column(np.maximum, np.abs(entries)))[1]
    np.ldexp(entries, np.repeat(-exponents, counts), out=entries)
    mean = by_column(np.add, entries) / n
    sd = np.sqrt(by_column(np.add, entries**2) / n - mean**2)
    floats = sparse.csc_array((entries, columns.indices, columns.indptr), shape=(n, d))
    # Products are fastest when the vector that they index at random is the shorter one.
    return floats.tocsr() if n > d else floats, exponents, mean, np.zeros(d), sd


def _units(exponents: Array) -> Array:
    return np.array([Fraction(2) ** exponent for exponent in exponents.tolist()], object)
