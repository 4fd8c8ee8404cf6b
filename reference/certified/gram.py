"""The n×n Gram matrix AAᵀ of wide rows, which hold floats or integers.

A is n times the rows, less their sum if centring, with each column divided by √spread if scaling.
"""

import operator
from collections.abc import Iterator
from functools import cached_property, reduce

import numpy as np

from reference.arrays import Array, Names, fits_float64
from reference.certified.binary import Binary, Ratio
from reference.certified.integers import gram, shifted
from reference.certified.matrices import Rational, Symmetric, inverse_roots, magnitude, squares_in_units
from reference.certified.moments import Moments, integers_of
from reference.certified.tall import spreads_of


def plain_gram(rows: Array, center: bool) -> Rational:
    n = len(rows)
    moments = reduce(operator.add, (Moments.of(band.T) for band in _bands(rows)))
    if not center:
        return Rational(n * n * moments.products, moments.exponents, moments.denominators, n, n)
    unit = np.full(n, moments.exponents.min()), moments.denominators
    G = moments.in_units(*unit).products
    sums = G.sum(axis=0)
    return Rational(n * n * G - n * sums - (n * sums - sums.sum())[:, None], *unit, n - 1, n - 1)


class ScaledGram(Symmetric):
    """It is rational, but its denominator is too long to write down, so A is rounded."""

    def __init__(self, rows: Array, center: bool, names: Names) -> None:
        self._rows, self._center, (n, d) = rows, center, rows.shape
        blocks = [(b.ints.sum(axis=0), (b.ints * b.ints).sum(axis=0), b.exponents) for _, b in self._blocks()]
        sums, squares, exponents = map(np.concatenate, zip(*blocks, strict=True))
        self.spreads, trace = spreads_of(n, sums, squares, exponents, np.ones(d, object), names), n * d
        if not center:  # a column of A then has the squared length n + n·sum²/spread
            ratios = zip(
                squares_in_units(sums * sums, exponents, np.ones(d, object)), self.spreads, strict=True
            )
            trace += n * sum(p * s // (q * r) + 1 for (p, q), (r, s) in ratios)
        self._root = magnitude(trace, 1)  # ‖A‖ < 2^root, in the Frobenius norm
        self._point, self._gram = 0, np.empty(0)
        super().__init__(np.full(n, self._root), n - center)

    def _round(self, exponents: Array, bits: int) -> Array:
        # Rounding each entry of A/2^root by 2^(1 − point) moves an entry of its Gram matrix by under
        # 5√d·2^−point, which is less than one unit of the result.
        lift = self._root - exponents
        point = bits + 2 * int(lift.max()) + 3 + (self._rows.shape[1].bit_length() + 1) // 2
        if point > self._point:
            self._point = point + (point // 2 if self._point else 10)  # with room for the next requests
            self._gram = reduce(operator.add, map(gram, self._rounded_blocks()))
        return shifted(self._gram, lift[:, None] + lift + bits - 2 * self._point)

    def _rounded_blocks(self) -> Iterator[Array]:
        for part, block in self._blocks():
            ints = len(block.ints) * block.ints - (block.ints.sum(axis=0) if self._center else 0)
            yield scaled(Binary(ints, block.exponents - self._root), self.spreads[part], self._point)

    def _blocks(self) -> Iterator[tuple[slice, Binary]]:
        n, d = self._rows.shape
        step = max(2**17 // n, 4 * n)
        for start in range(0, d, step):
            yield slice(start, start + step), integers_of(self._rows[:, start : start + step])[0]

    @cached_property
    def rank(self) -> int:
        return plain_gram(self._rows, self._center).rank


def scaled(numbers: Binary, spreads: list[Ratio] | None, point: int) -> Array:
    """Integers within 2 of x·2^point, for x = number/√spread with |x| ≤ 2."""
    if not spreads:
        return shifted(numbers.ints, numbers.exponents + point)
    weights = inverse_roots(spreads, point + 1)
    return shifted(numbers.ints * weights.ints, numbers.exponents + weights.exponents + point)


def _bands(rows: Array) -> list[Array]:
    """The columns in sets of like size, since a row is sliced downward from its largest entry."""
    if not fits_float64(rows) or rows.size < 2**14:
        return [rows]
    sizes = np.frexp(np.abs(rows[[0, len(rows) // 2, -1]].astype(np.float64)).max(axis=0))[1]
    bands = (sizes - int(np.median(sizes)) + 12) // 24
    return [rows[:, bands == band] for band in np.unique(bands)] if bands.any() else [rows]
