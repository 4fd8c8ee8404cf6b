"""PCA from the n×n Gram matrix, for n < d.

If AAᵀu = λu and ‖u‖ = 1, then Aᵀu/√λ is a unit axis. An error in u grows by at most σ₁/√λ on the way.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reference.arrays import Array, as_array
from reference.certified.centring import Treatment, scatter_matrix
from reference.certified.columns import over_one_denominator
from reference.certified.digits import WIDTH
from reference.certified.exact import Exact, assembled
from reference.certified.moments import Moments
from reference.certified.products import rough_product
from reference.certified.ratios import inverse_roots, times_power, up
from reference.certified.rows import Rows
from reference.certified.spectrum import Request, Spectrum, solve
from reference.certified.tall import Solution
from reference.certified.verifier import axis_errors

_ENTRY_ERROR = 5  # units, in an entry of an axis: 4 from a product, and 1 from rounding it and its factors
_LEEWAY = 4  # bits of the accuracy that the axes may give up on the way, of the six that it has to spare


def solve_wide(data: Array, treatment: Treatment, request: Request) -> Solution:
    """Rational data are solved in integers: each column is multiplied by a q, which scaling cancels.

    Without scaling all the columns need the same q, and the scatter comes out q² times too large.
    """
    if data.dtype != object:
        return _solve_binary(data, treatment, request)
    if treatment.scale is False:
        entries, common = over_one_denominator(data.ravel().tolist())
        integers, q = np.array(entries, object).reshape(data.shape), np.full(data.shape[1], common, object)
    else:
        columns, denominators = zip(*map(over_one_denominator, data.T.tolist()), strict=True)
        integers, q, common = np.array(columns, object).T, np.array(denominators, object), 1
    center, scale = (
        option if isinstance(option, bool) else tuple(q * option)
        for option in (treatment.center, treatment.scale)
    )
    found = _solve_binary(as_array(integers), treatment._replace(center=center, scale=scale), request)
    mean = replace(found.mean, divisors=found.mean.divisors * q)
    squares = found.squares and [(p, r * own**2) for (p, r), own in zip(found.squares, q, strict=True)]
    return Solution(found.spectrum, found.multiple * common**2, mean, squares)


def _solve_binary(data: Array, treatment: Treatment, request: Request) -> Solution:
    rows, d = Rows(data, treatment), data.shape[1]
    matrix, tighter = rows.gram_matrix(), replace(request, magnified=True)
    while True:
        spectrum = _carried_over(solve(matrix, tighter), rows, tighter)
        if (max(spectrum.errors) << (request.accuracy - _LEEWAY)) <= (1 << spectrum.point):
            break
        tighter = replace(tighter, accuracy=tighter.accuracy + WIDTH)  # a large cluster's angles add up
    clusters = [range(c.start, d) if c.start == spectrum.rank else c for c in spectrum.clusters]
    spectrum = replace(spectrum, clusters=clusters)
    return Solution(spectrum, rows.centring.multiple**2, rows.mean, rows.squares)


def _carried_over(left: Spectrum, rows: Rows, request: Request) -> Spectrum:
    """The spectrum of AᵀA from that of AAᵀ."""
    count, d = len(left.values), rows.d
    positive, rounding = min(count, left.rank), _ENTRY_ERROR * (math.isqrt(d) + 1)
    point = request.accuracy - _LEEWAY + 1 + rounding.bit_length()
    distances = [
        up(math.isqrt(distance**2 * left.values[0][2] // value) + 1, point - left.point) + rounding
        for (_, value, _), distance in zip(left.values[:positive], left.distances, strict=False)
    ]
    nulls = []
    if count > positive:
        # The first `count` columns have no greater rank than all of them, so they hold enough null axes.
        data, center, squares = rows.first_columns(count)
        matrix = scatter_matrix(Moments.of(data), center, squares, len(data))
        narrow = solve(matrix, replace(request, asked=count, magnified=False))
        nulls.append((np.s_[positive:, :count], narrow.axes[positive:].rounded(-point)))
        distances += [
            up(x, point - narrow.point) + math.isqrt(count) + 1 for x in narrow.distances[positive:]
        ]
    axes = assembled(
        (count, d), itertools.chain(nulls, _images(left, positive, rows, point) if positive else [])
    )
    errors = axis_errors(axes, distances, left.clusters, point)
    return replace(left, axes=axes, point=point, distances=distances, errors=errors)


def _images(left: Spectrum, count: int, rows: Rows, point: int) -> Iterator[tuple[object, Exact]]:
    """Aᵀu·f for the first `count` pairs, a few columns at a time, within _ENTRY_ERROR units of 2^−point.

    f is 1/√τ, rounded down. That only shortens an axis, and its length is measured afterwards.
    """
    taus = [times_power(value, 1, left.unit) for _, value, _ in left.values[:count]]
    factors, powers = inverse_roots(taus, point)
    U = (left.axes[:count] * factors[:, None]) << powers[:, None]
    W = rows.centring.coefficients(U.rounded(int(np.min(U.exponent))))  # exactly, and the images are WZ
    # Z is under 2^rows.top and W under 2^top, so rounding either as below moves an entry by a quarter unit.
    top, terms = W.top, W.shape[1].bit_length()
    W = W.rounded(_filling(top, -point - rows.top - terms - 2)).sliced()
    unit = 2 - point
    for columns, Z in rows.panels(_filling(rows.top, -point - top - terms - 2)):
        image, error = rough_product(W, Z, unit)
        while error > 2 - point:
            unit -= WIDTH
            image, error = rough_product(W, Z, unit)
        yield np.s_[:count, columns], image.rounded(-point)


def _filling(top: int, unit: int) -> int:
    """`unit` or a finer one, in which numbers under 2^top fill their highest slice."""
    return unit - (unit - top - 1) % WIDTH
