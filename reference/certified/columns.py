"""Rows of any kind of number as exact integers, with a unit for each column."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from reference.arrays import MOST_BITS, Array, FixedPoint, as_array, exact, fits_float64
from reference.certified.exact import Exact, are_python_integers, assembled
from reference.certified.gram import long_columns
from reference.certified.products import squared_lengths


@dataclass(frozen=True, eq=False)
class Columns:
    """Integers that in column j count units of 2^exponents[j]/denominators[j], where the denominator is odd.

    The columns whose integers are far longer than the rest are held apart.
    """

    is_long: Array
    short: Exact
    long: Exact | None
    exponents: Array
    denominators: Array

    @classmethod
    def of(cls, rows: Array | FixedPoint) -> "Columns":
        """Checked rows."""
        if isinstance(rows, FixedPoint):
            fives = np.array([5 ** int(k) for k in rows.decimals], object)
            exponents = -np.array(rows.decimals, np.int64)
            return cls(np.zeros(len(fives), bool), Exact.of_words(rows.words), None, exponents, fives)
        if rows.dtype == object and not are_python_integers(rows):
            return _of_objects(rows)
        exponents, lengths = _extent(rows)
        is_long, ones = long_columns(lengths), np.ones(rows.shape[1], object)
        if not is_long.any():
            return cls(is_long, Exact.nearest(rows, -exponents), None, exponents, ones)
        short, long = (Exact.nearest(rows[:, kind], -exponents[kind]) for kind in (~is_long, is_long))
        return cls(is_long, short, long, exponents, ones)

    def sums(self) -> Array:
        """Of each column, in Python integers."""
        return self._joined([part.sum(axis=0).integers() for part in self._parts])

    def squares(self) -> Array:
        """The sum of squares of each column, in Python integers."""
        return self._joined([squared_lengths(part.T) << (2 * part.exponent) for part in self._parts])

    def integers(self) -> Array:
        """Every entry as a Python integer."""
        return self._joined([part.integers() for part in self._parts])

    @property
    def _parts(self) -> list[Exact]:
        return [self.short] if self.long is None else [self.short, self.long]

    def _joined(self, parts: list[Array]) -> Array:
        if self.long is None:
            return parts[0]
        joined = np.empty((*parts[0].shape[:-1], len(self.is_long)), object)
        joined[..., ~self.is_long], joined[..., self.is_long] = parts
        return joined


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


def twos_and_odd_part(number: int) -> tuple[int, int]:
    twos = (number & -number).bit_length() - 1
    return twos, number >> twos


def _extent(rows: Array) -> tuple[Array, Array]:
    """For each column of floats or integers, the exponent of a unit of all its entries, and their length."""
    if rows.dtype == object:
        return np.zeros(rows.shape[1], np.int64), np.array([x.bit_length() for x in np.abs(rows).max(axis=0)])
    if rows.dtype.kind != "f":
        return np.zeros(rows.shape[1], np.int64), np.full(rows.shape[1], 8 * rows.dtype.itemsize)
    sizes = np.abs(rows)
    largest = sizes.max(axis=0)
    least = np.where(sizes > 0, sizes, largest).min(axis=0)
    exponents = np.frexp(least)[1].astype(np.int64) - (np.finfo(rows.dtype).nmant + 1)
    return exponents, np.frexp(largest)[1] - exponents


def _of_objects(rows: Array) -> Columns:
    """Only columns that NumPy cannot hold natively pass through Python an entry at a time."""
    n, d = rows.shape
    columns = [as_array(column) for column in rows.T]
    natives = [j for j, column in enumerate(columns) if column.dtype != object and fits_float64(column)]
    others = sorted(set(range(d)) - set(natives))
    exponents, lengths, odd_parts = np.zeros(d, np.int64), np.zeros(d, np.int64), np.ones(d, object)
    numbers = np.zeros((n, d))
    if natives:
        numbers[:, natives] = np.array([columns[j] for j in natives], np.float64).T
        exponents, lengths = _extent(numbers)
    integers = np.zeros((n, d), object)
    for j in others:
        integers[:, j], common = over_one_denominator(columns[j].tolist())
        twos, odd_parts[j] = twos_and_odd_part(common)
        exponents[j], lengths[j] = -twos, max(map(int.bit_length, integers[:, j]))
    is_long, is_native = long_columns(lengths), np.isin(np.arange(d), natives)

    def part(kind: Array) -> Exact:
        floats = Exact.nearest(numbers[:, kind], -exponents[kind])
        rest = np.s_[:, ~is_native[kind]], Exact.of(integers[:, kind & ~is_native])
        return assembled(floats.shape, [(np.s_[:], floats), rest])

    return Columns(is_long, part(~is_long), part(is_long) if is_long.any() else None, exponents, odd_parts)


def over_one_denominator(numbers: list[Any]) -> tuple[list[int], int]:
    ratios = [(x if hasattr(x, "as_integer_ratio") else exact(x)).as_integer_ratio() for x in numbers]
    common = common_denominator(*{int(q) for _, q in ratios})
    return [int(p) * (common // int(q)) for p, q in ratios], common
