"""The column sums and XᵀX of any data, as exact integers."""

import math
import operator
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, fits_float64
from reference.certified import slicing
from reference.certified.columns import Columns, common_denominator
from reference.certified.exact import CACHED_ENTRIES, Exact, assembled, total
from reference.certified.gram import Block, Gram, long_columns
from reference.certified.products import MOST_INNER, MOST_TERMS, gram, product

_FEW_ENTRIES = 2**12  # under this, the general route is the quicker
_ENTRIES_A_THREAD = 2**18
_MOST_THREADS = 8


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums and products of integers, which in column j count units of 2^exponents[j]/denominators[j]."""

    n: int
    sums: Array
    products: Gram
    exponents: Array
    denominators: Array

    @classmethod
    def of(cls, rows: Array | FixedPoint) -> "Moments":
        """The moments of at least one checked row."""
        if isinstance(rows, FixedPoint):
            return _in_pieces(rows.words, lambda words: Columns.of(FixedPoint(words, rows.decimals)))
        if rows.size >= _FEW_ENTRIES and fits_float64(rows):
            return _of_floats(rows)
        return _in_pieces(rows, Columns.of)

    @property
    def units(self) -> Array:
        """Each column's unit, as a Fraction."""
        pairs = zip(self.exponents.tolist(), self.denominators, strict=True)
        return np.array([Fraction(2) ** exponent / denominator for exponent, denominator in pairs])

    def select(self, columns: Array) -> "Moments":
        is_long = long_columns(_lengths(self.products.diagonal[columns]))
        products = Gram.of(lambda i, j: self.products.block(columns[i], columns[j]), is_long)
        return Moments(
            self.n, self.sums[columns], products, self.exponents[columns], self.denominators[columns]
        )

    def in_units(self, exponents: Array, denominators: Array) -> "Moments":
        """The same moments, counted in units that divide these."""
        sums, squares, block = self._recounted(exponents, denominators)
        products = Gram.of(lambda i, j: block(i, j).rounded(0), long_columns(_lengths(squares)))
        return Moments(self.n, sums, products, exponents, denominators)

    def __add__(self, other: "Moments") -> "Moments":
        denominators = np.array(list(map(common_denominator, self.denominators, other.denominators)), object)
        # A column of zeros is a whole number of any unit, so it takes the other's.
        exponents = np.minimum(
            np.where(self.products.diagonal == 0, other.exponents, self.exponents),
            np.where(other.products.diagonal == 0, self.exponents, other.exponents),
        )
        sums, squares, blocks = zip(
            *(m._recounted(exponents, denominators) for m in (self, other)), strict=True
        )
        is_long = long_columns(_lengths(squares[0] + squares[1]))
        products = Gram.of(lambda i, j: total([block(i, j) for block in blocks], 0), is_long)
        return Moments(self.n + other.n, sums[0] + sums[1], products, exponents, denominators)

    def _recounted(self, exponents: Array, denominators: Array) -> tuple[Array, Array, Block]:
        """The sums, the sums of squares and the products, in units that divide those of every entry."""
        shifts = np.where(self.products.diagonal == 0, 0, self.exponents - exponents)
        ratios = denominators // self.denominators
        factors = Exact.of(ratios) if (ratios != 1).any() else None

        def block(rows: Array, columns: Array) -> Exact:
            entries = self.products.block(rows, columns)
            if factors is not None:
                entries = entries * factors[rows, None] * factors[None, columns]
            return entries << (shifts[rows, None] + shifts[columns]) if shifts.any() else entries

        gains = ratios << shifts
        return self.sums * gains, self.products.diagonal * gains**2, block

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Format 1 names this class, and holds the products as Python integers."""
        integers = fields["products"]
        is_long = long_columns(_lengths(integers.diagonal()))
        self.__dict__.update(fields, products=Gram.of(lambda i, j: Exact.of(integers[np.ix_(i, j)]), is_long))


def _lengths(squares: Array) -> Array:
    """The bits in each column's entries, roughly, from its sum of squares."""
    return np.array([square.bit_length() // 2 for square in squares])


def _in_pieces(rows: Array, columns_of: Callable[[Array], Columns]) -> Moments:
    step = min(max(4 * CACHED_ENTRIES // rows.shape[1], MOST_TERMS), MOST_INNER)
    pieces = (columns_of(rows[start : start + step]) for start in range(0, len(rows), step))
    return reduce(operator.add, map(_of_columns, pieces))


def _of_columns(columns: Columns) -> Moments:
    short, long, is_long = columns.short, columns.long, columns.is_long
    products = Gram(is_long, gram(short))
    if long is not None:
        parts = (np.s_[:, ~is_long], product(long.T, short)), (np.s_[:, is_long], gram(long))
        products = Gram(is_long, products.short, assembled((long.shape[1], len(is_long)), parts))
    return Moments(len(short), columns.sums(), products, columns.exponents, columns.denominators)


def _of_floats(rows: Array) -> Moments:
    n, d = rows.shape
    cores = min(os.cpu_count() or 1, _MOST_THREADS) if slicing.is_narrow(d) else 1
    threads = max(min(cores, rows.size // _ENTRIES_A_THREAD), 1)
    pieces = np.array_split(rows, threads * math.ceil(n / (threads * slicing.MOST_ROWS)))
    if threads == 1:
        return reduce(operator.add, map(_by_slicing, pieces))
    with ThreadPoolExecutor(threads) as pool:
        return reduce(operator.add, pool.map(_by_slicing, pieces))


def _by_slicing(rows: Array) -> Moments:
    (n, d), (sums, products, exponents, left_out) = rows.shape, slicing.sums_and_products(rows)
    taken = Moments(
        n - len(left_out), sums.integers(), Gram(np.zeros(d, bool), products), exponents, np.ones(d, object)
    )
    if not len(left_out):
        return taken
    # Rows that are all small have tops of their own, so they go round again for as long as that gains.
    gaining = 16 * taken.n >= n
    return taken + (Moments.of(rows[left_out]) if gaining else _in_pieces(rows[left_out], Columns.of))
