"""The column sums and XᵀX of any data, as exact integers."""

import math
import operator
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from reference.arrays import MOST_BITS, Array, FixedPoint, as_array, exact, fits_float64
from reference.certified import slicing
from reference.certified.binary import Binary
from reference.certified.integers import assemble, convolve, gram, product, shifted, slice_width, slice_words


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums and products of integers, which in column j count units of 2^exponents[j]/denominators[j]."""

    n: int
    sums: Array
    products: Array
    exponents: Array
    denominators: Array

    @classmethod
    def of(cls, rows: Array | FixedPoint) -> "Moments":
        """The moments of at least one checked row."""
        if isinstance(rows, FixedPoint):
            return _of_words(rows.words, rows.decimals)
        n, d = rows.shape
        if n * d * (d + 4) > 8000:  # below this, Python's integers are faster than slicing
            if fits_float64(rows):
                return _of_floats(rows)
            if moments := _of_float_pairs(rows):
                return moments
        columns, denominators = integers_of(rows)
        return cls(n, columns.ints.sum(axis=0), gram(columns.ints.T), columns.exponents, denominators)

    @property
    def units(self) -> Array:
        return units_of(self.exponents, self.denominators)

    def centred(self) -> Array:
        """n·XᵀX − ssᵀ, which is n times the scatter about the mean. Integers lose nothing in cancelling."""
        return np.asarray(self.n * self.products - self.sums[:, None] * self.sums)

    def select(self, columns: Array) -> "Moments":
        products = self.products[np.ix_(columns, columns)]
        return Moments(
            self.n, self.sums[columns], products, self.exponents[columns], self.denominators[columns]
        )

    def in_units(self, exponents: Array, denominators: Array) -> "Moments":
        """The same moments, counted in units that divide these."""
        lift, factors = self.exponents - exponents, denominators // self.denominators
        sums, products = shifted(self.sums, lift), shifted(self.products, lift[:, None] + lift)
        if (factors != 1).any():
            sums, products = sums * factors, products * np.outer(factors, factors)
        return Moments(self.n, sums, products, exponents, denominators)

    def __add__(self, other: "Moments") -> "Moments":
        denominators = np.array(list(map(common_denominator, self.denominators, other.denominators)), object)
        a, b = (m.in_units(np.minimum(self.exponents, other.exponents), denominators) for m in (self, other))
        return Moments(a.n + b.n, a.sums + b.sums, a.products + b.products, a.exponents, denominators)


def units_of(exponents: Array, denominators: Any) -> Array:
    """Each 2^exponent/denominator, as a Fraction."""
    return np.array([Fraction(2) ** e / q for e, q in zip(exponents.tolist(), denominators, strict=True)])


def integers_of(rows: Array) -> tuple[Binary, Array]:
    """Checked rows as binary numbers over an odd denominator, with one exponent and denominator a column."""
    if fits_float64(rows):
        return Binary.of(rows), _ones(rows.shape[1])
    ints, exponents, odd_parts = np.empty(rows.shape, object), [], []
    for j, column in enumerate(rows.T.tolist()):
        ints[:, j], common = over_one_denominator(column)
        twos = (common & -common).bit_length() - 1
        exponents.append(-twos)
        odd_parts.append(common >> twos)
    return Binary(ints, np.array(exponents, np.int64)), np.array(odd_parts, object)


def over_one_denominator(numbers: list[Any]) -> tuple[list[int], int]:
    ratios = [(x if hasattr(x, "as_integer_ratio") else exact(x)).as_integer_ratio() for x in numbers]
    common = common_denominator(*{int(q) for _, q in ratios})
    return [int(p) * (common // int(q)) for p, q in ratios], common


def times(ints: Array, rows: Array) -> Binary:
    """ints @ rows, for rows of floats or integers."""
    if rows.size > 400 and fits_float64(rows):
        return slicing.times(ints, rows)
    columns, _ = integers_of(rows)
    return Binary(product(ints, columns.ints), columns.exponents)


def common_denominator(*denominators: int) -> int:
    common = 1
    for denominator in denominators:
        common = math.lcm(common, denominator)
        if common.bit_length() > 2 * MOST_BITS:
            raise ValueError(
                f"the common denominator of the data is past the limit of {2 * MOST_BITS:,} bits: "
                "round the fractions to floats or Decimals"
            )
    return common


def _of_floats(rows: Array) -> Moments:
    n, d = rows.shape
    threads = min(os.cpu_count() or 1, 8, rows.size // 2**18) if slicing.is_narrow(d) else 1
    pieces = np.array_split(rows, max(threads, 1) * -(-n // (max(threads, 1) * slicing.most_rows(d))))

    def moments(piece: Array) -> Moments:
        terms = (Moments(0, *term, _ones(d)) for term in slicing.sums_and_products(piece))
        return replace(reduce(operator.add, terms), n=len(piece))

    if threads <= 1:
        return reduce(operator.add, map(moments, pieces))
    with ThreadPoolExecutor(threads) as pool:
        return reduce(operator.add, pool.map(moments, pieces))


def _of_float_pairs(rows: Array) -> Moments | None:
    """The moments, if each column is of floats or is the sum of two such, as int64 and long doubles are."""
    d, highs, lows, split = rows.shape[1], [], [], []
    for j, column in enumerate(map(as_array, rows.T)):
        if column.dtype == object:
            return None
        if not fits_float64(column):
            with np.errstate(all="ignore"):
                high = column >> 32 << 32 if column.dtype.kind in "iu" else column.astype(np.float64)
                low = (column - high).astype(np.float64)
                if not (column - high == low.astype(column.dtype)).all() or not np.isfinite(low).all():
                    return None
            column = high
            lows.append(low)
            split.append(j)
        highs.append(column.astype(np.float64))
    both = _of_floats(np.array(highs + lows).T)
    finest = both.exponents.copy()
    finest[split] = finest[d:] = np.minimum(finest[split], finest[d:])
    both = both.in_units(finest, both.denominators)
    both.sums[split] += both.sums[d:]
    both.products[split] += both.products[d:]
    both.products[:, split] += both.products[:, d:]
    return both.select(np.arange(d))


def _of_words(words: Array, decimals: Sequence[int]) -> Moments:
    n, d = words.shape[:2]
    step = max(2**16 // d, 2048)
    width = slice_width(step)
    exponents, denominators = -np.array(decimals, np.int64), np.array([5 ** int(k) for k in decimals], object)

    def moments(piece: Array) -> Moments:
        slices, low = slice_words(piece, width)
        sums = assemble(slices.sum(axis=1).astype(np.int64), width, low)
        products = assemble(convolve(slices.swapaxes(1, 2), slices), width, 2 * low)
        return Moments(len(piece), sums, products, exponents, denominators)

    return reduce(operator.add, (moments(words[start : start + step]) for start in range(0, n, step)))


def _ones(d: int) -> Array:
    return np.ones(d, object)
