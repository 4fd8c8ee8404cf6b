"""PCA from the n×n Gram matrix, for n < d.

Let A be n times the centred data, with each column divided by √spread if scaling. If AAᵀu = λu and ‖u‖ = 1,
then Aᵀu/√λ is a unit axis. An error in u grows by at most σ₁/√λ on the way.
"""

import math
import operator
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, cmp_to_key, reduce

import numpy as np

from reference.arrays import Array, Names, exact, fits_float64
from reference.certified.binary import Binary, Ratio
from reference.certified.integers import gram, shifted, up
from reference.certified.matrices import Rational, Symmetric, inverse_roots, magnitude, squares_in_units
from reference.certified.moments import Moments, common_denominator, integers_of, times
from reference.certified.spectrum import Request, Spectrum, solve
from reference.certified.tall import Solution, solve_tall, spreads_of
from reference.certified.verifier import axis_error, skewness


def solve_wide(rows: Array, names: Names, center: bool, scale: bool, request: Request) -> Solution:
    rows = _sorted(rows)
    n, d = rows.shape
    sums, denominators = times(np.ones((1, n), object), rows)
    spreads = _spreads(rows, names) if scale else None
    matrix = _ScaledGram(rows, center, spreads) if spreads else _gram(rows, center)
    tighter = replace(request, accuracy=request.accuracy + 2, stretched=True)
    while True:
        spectrum = _carried_over(solve(matrix, tighter), rows, center, spreads, tighter)
        if max(spectrum.errors) << request.accuracy <= 1 << -int(spectrum.axes.exponents):
            break
        tighter = replace(tighter, accuracy=tighter.accuracy + 32)
    clusters = [range(c.start, d) if c.start == spectrum.rank else c for c in spectrum.clusters]
    return Solution(
        replace(spectrum, clusters=clusters),
        n * n,
        Binary(sums.ints[0], sums.exponents),
        denominators,
        spreads,
    )


def _sorted(rows: Array) -> Array:
    """The rows in an order set by their values alone, so that any order of merging gives equal bits."""
    if rows.dtype == object:
        rows = np.frompyfunc(exact, 1, 1)(rows)

    def compare(i: int, j: int) -> int:
        first = (rows[i] != rows[j]).argmax()
        return int(rows[i, first] > rows[j, first]) - int(rows[i, first] < rows[j, first])

    return rows[sorted(range(len(rows)), key=cmp_to_key(compare))]


def _gram(rows: Array, center: bool) -> Rational:
    """AAᵀ without scaling."""
    n = len(rows)
    moments = reduce(operator.add, (Moments.of(band.T) for band in _bands(rows)))
    if not center:
        return Rational(n * n * moments.products, moments.exponents, moments.denominators, n, n)
    unit = np.full(n, moments.exponents.min()), np.full(n, common_denominator(*moments.denominators), object)
    G = moments.in_units(*unit).products
    sums = G.sum(axis=0)
    return Rational(n * n * G - n * sums - (n * sums - sums.sum())[:, None], *unit, n - 1, n - 1)


def _bands(rows: Array) -> list[Array]:
    """The columns in sets of like size, since a row is sliced downward from its largest entry."""
    if not fits_float64(rows) or rows.size < 2**14:
        return [rows]
    sizes = np.frexp(np.abs(rows[[0, len(rows) // 2, -1]].astype(np.float64)).max(axis=0))[1]
    bands = (sizes - int(np.median(sizes)) + 12) // 24
    return [rows[:, bands == band] for band in np.unique(bands)] if bands.any() else [rows]


def _in_blocks(rows: Array) -> Iterator[tuple[slice, Binary, Array]]:
    step = max(2**17 // len(rows), 4 * len(rows))
    for start in range(0, rows.shape[1], step):
        yield slice(start, start + step), *integers_of(rows[:, start : start + step])


def _spreads(rows: Array, names: Names) -> list[Ratio]:
    blocks = [
        (block.ints.sum(axis=0), (block.ints * block.ints).sum(axis=0), block.exponents, denominators)
        for _, block, denominators in _in_blocks(rows)
    ]
    sums, squares, exponents, denominators = map(np.concatenate, zip(*blocks, strict=True))
    return spreads_of(len(rows), sums, squares, exponents, denominators, names)


class _ScaledGram(Symmetric):
    """AAᵀ with scaling. It is rational, but its denominator is too long to write down, so A is rounded."""

    def __init__(self, rows: Array, center: bool, spreads: list[Ratio]) -> None:
        self._rows, self._center, self._spreads = rows, center, spreads
        n, d = rows.shape
        trace = n * d
        if not center:  # a column of A then has the squared length n + n·sum²/spread
            sums, denominators = times(np.ones((1, n), object), rows)
            squares = zip(
                squares_in_units(sums.ints[0] ** 2, sums.exponents, denominators), spreads, strict=True
            )
            trace += n * sum(p * s // (q * r) + 1 for (p, q), (r, s) in squares)
        self._root = magnitude(trace, 1)  # ‖A‖ < 2^root, in the Frobenius norm
        self._kept: tuple[int, Array] = 0, np.empty(0)
        super().__init__(np.full(n, self._root), n - center)

    def _round(self, exponents: Array, bits: int) -> Array:
        # Rounding each entry of A/2^root by 2^(1 − point) moves an entry of its Gram matrix by under
        # 5√d·2^−point, which is less than one unit of the result.
        lift = self._root - exponents
        point = bits + 2 * int(lift.max()) + 3 + (self._rows.shape[1].bit_length() + 1) // 2
        if point > self._kept[0]:
            point += point // 2 if self._kept[0] else 10
            self._kept = point, sum(map(gram, self._rounded_blocks(point)), np.zeros((), object))
        return shifted(self._kept[1], lift[:, None] + lift + bits - 2 * self._kept[0])

    def _rounded_blocks(self, point: int) -> Iterator[Array]:
        for part, block, denominators in _in_blocks(self._rows):
            ints = len(block.ints) * block.ints - (block.ints.sum(axis=0) if self._center else 0)
            yield _scaled(
                Binary(ints, block.exponents - self._root), denominators, self._spreads[part], point
            )

    @cached_property
    def rank(self) -> int:
        return _gram(self._rows, self._center).rank


def _scaled(numbers: Binary, denominators: Array, spreads: list[Ratio] | None, point: int) -> Array:
    """Integers within 2 of x·2^point, for x = number/(denominator·√spread) with |x| ≤ 2."""
    ints, exponents = numbers.ints, numbers.exponents
    if spreads:
        weights = inverse_roots(spreads, point + 1)
        ints, exponents = ints * weights.ints, exponents + weights.exponents
    ints = shifted(ints, exponents + point)
    return ints // denominators if (denominators != 1).any() else ints


def _carried_over(
    left: Spectrum, rows: Array, center: bool, spreads: list[Ratio] | None, request: Request
) -> Spectrum:
    """The spectrum of AᵀA from that of AAᵀ."""
    (n, d), count = rows.shape, len(left.values)
    positive, point = min(count, left.rank), request.accuracy + 24 + d.bit_length()
    ints, distances = np.zeros((count, d), object), []
    if positive:
        U, left_point = left.axes.ints[:positive], -int(left.axes.exponents)
        images, denominators = times(n * U - (U.sum(axis=1, keepdims=True) if center else 0), rows)
        values = [value for _, value, _ in left.values[:positive]]
        inverses = Binary.below([(1, value) for value in values], point, -left.unit, root=True)  # ≤ 1/√τ
        images = Binary(
            images.ints * inverses.ints[:, None], images.exponents + inverses.exponents[:, None] - left_point
        )
        ints[:positive] = _scaled(images, denominators, spreads, point)
        for value, distance in zip(values, left.distances, strict=False):
            stretched = math.isqrt(distance**2 * left.values[0][2] // value) + 1
            distances.append(up(stretched, point - left_point) + math.isqrt(4 * d) + 1)
    if count > positive:
        # The first `count` columns have no greater rank than all of them, so they hold enough null axes.
        request = replace(request, asked=count, stretched=False)
        narrow = solve_tall(Moments.of(rows[:, :count]), n, None, center, bool(spreads), request).spectrum
        lift = point + int(narrow.axes.exponents)
        ints[positive:, :count] = shifted(narrow.axes.ints[positive:], lift)
        distances += [up(distance, lift) + math.isqrt(count) + 1 for distance in narrow.distances[positive:]]
    skews = [
        skew for cluster in left.clusters for skew in skewness(ints[cluster.start : cluster.stop], point)
    ]
    errors = [axis_error(distance, skew, point) for distance, skew in zip(distances, skews, strict=True)]
    return replace(left, axes=Binary(ints, np.array(-point)), distances=distances, errors=errors)
