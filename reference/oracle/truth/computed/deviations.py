"""X less its column means, as something to multiply by. Sparse data stay sparse, and no mean is cancelled.

A column that is at least half zeros has a mean no larger than its standard deviation, so subtracting the mean
after multiplying loses nothing. Call it thin. Every other column is full, and is stored densely and centred,
which at most doubles its entries.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from reference.arrays import Array, Table, as_matrix, fits_float64, fractions_of, names_of, precision_of

_MOST = 2.0**1022  # so that the difference of two entries is finite
_AT_ONCE = 8  # vectors in a sparse product: an entry of each fills one cache line


class Deviations:
    """D = X − mean, with column j in the unit 2^`exponents[j]`, as are `mean` and `sd` (divisor n).

    `remainder` is what `mean` lost in being rounded, where that matters.
    """

    def __init__(self, X: Any) -> None:
        self.names, self.precision = names_of(X), precision_of(X)
        X = X if sparse.issparse(X) else as_matrix(X)
        self.n, self.d = X.shape
        if sparse.issparse(X):
            self._full_columns, full, thin = _split(_checked_columns(X))
        else:
            self._full_columns, full, thin = np.arange(self.d), X, sparse.csc_array(X.shape)
        # The full columns are empty in `_thin`, and `_full_columns` says where they belong.
        self._thin, self.exponents, self._thin_mean, self.sd = _uncentred(thin)
        self._full, exponents, mean, remainder, sd = _centred(full)
        self.mean, self.remainder = self._thin_mean.copy(), np.zeros(self.d)
        self.exponents[self._full_columns], self.sd[self._full_columns] = exponents, sd
        self.mean[self._full_columns], self.remainder[self._full_columns] = mean, remainder

    def times(self, vectors: Array) -> Array:
        """D @ vectors."""
        product = _product(self._thin, vectors)
        product -= self._thin_mean @ vectors
        if self._full.size:
            product += self._full @ vectors[self._full_columns]
        return product

    def transpose_times(self, vectors: Array) -> Array:
        """Dᵀ @ vectors."""
        product = _product(self._thin.T, vectors)
        product -= np.multiply.outer(self._thin_mean, vectors.sum(axis=0))
        product[self._full_columns] = self._full.T @ vectors
        return product

    def row_lengths(self, displacement: Array, gain: Array) -> Array:
        """The length of each row of (D + displacement)·gain."""
        zero = displacement - self._thin_mean  # what an entry of 0 becomes in a thin column
        zero[self._full_columns] = 0
        weights = gain**2
        squares = self._thin.power(2) @ weights + 2 * (self._thin @ (zero * weights)) + zero**2 @ weights
        for column, j in zip(self._full.T, self._full_columns, strict=True):
            squares += (column + displacement[j]) ** 2 * weights[j]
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


def _product(matrix: Any, vectors: Array) -> Array:
    """A sparse matrix @ vectors. A few at a time stay in cache, which halves the time on large data."""
    if vectors.ndim == 1:
        return np.asarray(matrix @ vectors)
    product = np.empty((matrix.shape[0], vectors.shape[1]))
    for first in range(0, vectors.shape[1], _AT_ONCE):
        product[:, first : first + _AT_ONCE] = matrix @ vectors[:, first : first + _AT_ONCE]
    return product


def _checked_columns(X: Any) -> Any:
    """A copy, column by column, in which entries that were given twice are summed as `toarray` sums them."""
    columns = sparse.csc_array(X.tocsc(copy=True))
    columns.sum_duplicates()
    is_bad = ~np.isfinite(columns.data) | np.iscomplexobj(columns.data)
    if is_bad.any():
        row = int(columns.indices[is_bad].min())
        next(Table(columns[[row]], first_row=row).blocks())  # raises the usual error
    return columns


def _split(columns: Any) -> tuple[Array, Array, Any]:
    """The indices of the columns that are over half full, those columns, and the matrix with them emptied."""
    counts = np.diff(columns.indptr)
    is_full = counts > columns.shape[0] / 2
    full = columns[:, is_full].toarray()
    columns.data[np.repeat(is_full, counts)] = 0
    columns.eliminate_zeros()
    return np.flatnonzero(is_full), full, columns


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


def _uncentred(columns: Any) -> tuple[Any, Array, Array, Array]:
    """Sparse columns in float64, and the exponent, mean and standard deviation of each."""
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
    return floats.tocsr() if n > d else floats, exponents, mean, sd


def _units(exponents: Array) -> Array:
    return np.array([Fraction(2) ** exponent for exponent in exponents.tolist()], object)
