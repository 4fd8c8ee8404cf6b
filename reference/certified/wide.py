"""PCA from the n×n Gram matrix, for n < d.

If AAᵀu = λu and ‖u‖ = 1, then Aᵀu/√λ is a unit axis. An error in u grows by at most σ₁/√λ on the way.
"""

import math
from dataclasses import replace
from functools import cmp_to_key

import numpy as np

from reference.arrays import Array, Names, as_array, fits_float64
from reference.certified.binary import Binary, Ratio
from reference.certified.gram import ScaledGram, plain_gram, scaled
from reference.certified.integers import shifted, up
from reference.certified.moments import Moments, over_one_denominator, times
from reference.certified.spectrum import Request, Spectrum, solve
from reference.certified.tall import Solution, solve_tall
from reference.certified.verifier import axis_error, skewness


def solve_wide(rows: Array, names: Names, center: bool, scale: bool, request: Request) -> Solution:
    (n, d), denominator = rows.shape, 1
    if not fits_float64(rows):
        ints, denominator = over_one_denominator(rows.ravel().tolist())
        rows = as_array(np.array(ints, object).reshape(n, d))
    rows = _sorted(rows)
    matrix = ScaledGram(rows, center, names) if scale else plain_gram(rows, center)
    spreads = matrix.spreads if isinstance(matrix, ScaledGram) else None
    tighter = replace(request, accuracy=request.accuracy + 2, stretched=True)
    while True:
        spectrum = _carried_over(solve(matrix, tighter), rows, center, spreads, tighter)
        if max(spectrum.errors) << request.accuracy <= 1 << -int(spectrum.axes.exponents):
            break
        tighter = replace(tighter, accuracy=tighter.accuracy + 32)
    clusters = [range(c.start, d) if c.start == spectrum.rank else c for c in spectrum.clusters]
    sums = times(np.ones((1, n), object), rows)
    return Solution(
        spectrum=replace(spectrum, clusters=clusters),
        multiple=n * n if spreads else (n * denominator) ** 2,
        sums=Binary(sums.ints[0], sums.exponents),
        denominators=np.full(d, denominator, object),
        spreads=spreads and [(p, q * denominator**2) for p, q in spreads],
    )


def _sorted(rows: Array) -> Array:
    """The rows in an order set by their values alone, so that any order of merging gives equal bits."""

    def compare(i: int, j: int) -> int:
        first = (rows[i] != rows[j]).argmax()
        return int(rows[i, first] > rows[j, first]) - int(rows[i, first] < rows[j, first])

    return rows[sorted(range(len(rows)), key=cmp_to_key(compare))]


def _carried_over(
    left: Spectrum, rows: Array, center: bool, spreads: list[Ratio] | None, request: Request
) -> Spectrum:
    """The spectrum of AᵀA from that of AAᵀ."""
    (n, d), count = rows.shape, len(left.values)
    positive, point = min(count, left.rank), request.accuracy + 24 + d.bit_length()
    ints, distances = np.zeros((count, d), object), []
    if positive:
        U, left_point = left.axes.ints[:positive], -int(left.axes.exponents)
        images = times(n * U - (U.sum(axis=1, keepdims=True) if center else 0), rows)
        values = [value for _, value, _ in left.values[:positive]]
        inverses = Binary.below([(1, value) for value in values], point, -left.unit, root=True)  # ≤ 1/√τ
        images = Binary(
            images.ints * inverses.ints[:, None], images.exponents + inverses.exponents[:, None] - left_point
        )
        ints[:positive] = scaled(images, spreads, point)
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
