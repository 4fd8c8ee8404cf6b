"""`reference.pca`: from data to a proven result."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, Table, check_not_empty, has
from reference.certified.centring import Treatment
from reference.certified.exact import CACHED_ENTRIES, Exact
from reference.certified.limits import check_memory, check_precision, check_size
from reference.certified.ratios import below, whole_slices
from reference.certified.result import Truth
from reference.certified.scatter import Progress, Scatter
from reference.certified.spectrum import SPARE_BITS, Request
from reference.certified.storage import Bounded
from reference.certified.tall import Solution, solve_tall
from reference.certified.wide import solve_wide
from reference.conventions import (
    check_center,
    check_ddof,
    check_digits,
    check_n_components,
    check_scale,
    count_to_keep,
    signs,
)

_FLOAT_DIGITS = 16  # always proven, for the sake of the float64 views
_GUARD_BITS = 6  # beyond the digits, so that those views are within one ulp


def pca(
    X: Any,
    n_components: float | Fraction | None = None,
    digits: int = 16,
    ddof: int = 1,
    center: Any = True,
    scale: Any = False,
    *,
    progress: Progress | None = None,
) -> Truth:
    """The principal components of X, one sample per row, with proven error bounds.

    X is taken exactly, and may be a `Scatter`. `n_components` is a count, a share of the variance to retain,
    or None for min(n, d). Every variance is right to `digits` significant digits and every axis to `digits`
    decimals. Variances are divided by n − ddof. `center` subtracts the mean, and `scale` divides each column
    by its standard deviation; either may instead be the vector to subtract or to divide by.
    `progress(stage, done, total)` is called now and then.
    """
    digits = check_digits(digits)
    accuracy = math.ceil(max(digits, _FLOAT_DIGITS) * math.log2(10)) + _GUARD_BITS
    # The options are checked before the rows are read, where the shape is known without reading them.
    shape: Scatter | Table
    is_lazy = has(X, "to_delayed")
    shape_is_unknown = is_lazy and not all(isinstance(size, int) for size in X.shape)
    if isinstance(X, Scatter | FixedPoint) or shape_is_unknown:
        X = shape = Scatter.of(X, progress=progress)
    else:
        shape = Table(X)
    n, d = shape.n, shape.d
    check_not_empty(n, d)
    asked = check_n_components(n_components, n, d)
    treatment = Treatment(check_center(center, d), check_scale(scale, d), check_ddof(ddof, n), shape.names)
    check_size(n, d)
    check_precision(accuracy, min(n, d))
    check_memory(n, d, asked if isinstance(asked, int) else 1, accuracy)

    data = Scatter.of(X if is_lazy else shape, progress=progress)
    request = Request(asked, digits, accuracy, progress)
    if data.rows is None:
        solution = solve_tall(data.moments, data.distinct, treatment, request)
    else:
        solution = solve_wide(data.rows, treatment, request)
    return _truth(solution, n, treatment, request)


def _truth(solution: Solution, n: int, treatment: Treatment, request: Request) -> Truth:
    spectrum, bits = solution.spectrum, whole_slices(request.accuracy + SPARE_BITS)
    total, most = spectrum.trace
    count = count_to_keep(request.asked, (value for _, value, _ in spectrum.values), total)
    values = [value for _, value, _ in spectrum.values[:count]]
    # Each value is off by under one part in 2^right. A root halves that; dividing by the total adds to it.
    right = [_right_bits(low, high, bits) for low, _, high in spectrum.values[:count]]
    scatters = [(value, solution.multiple) for value in values]
    variances = [(value, solution.multiple * (n - treatment.ddof)) for value in values]
    errors = Exact.of(spectrum.errors[:count], -spectrum.point)
    proven = {
        "components": Bounded(_signed(spectrum.axes[:count]), errors),
        "explained_variance": _bounded(*below(variances, bits, spectrum.unit), right),
        "singular_values": _bounded(*below(scatters, bits, spectrum.unit, root=True), right),
        "standard_deviation": _bounded(*below(variances, bits, spectrum.unit, root=True), right),
        "mean": Bounded(*solution.mean.rounded(bits)),
    }
    if total:
        ratios = below([(value, total) for value in values], bits)
        total_right = _right_bits(total, most, bits)
        proven["explained_variance_ratio"] = _bounded(*ratios, [min(own, total_right) - 1 for own in right])
    if solution.squares:
        proven["scale"] = _bounded(*below(solution.squares, bits, root=True), [bits] * len(solution.squares))
    return Truth(
        proven=proven,
        exact_mean=solution.mean,
        rank=spectrum.rank,
        clusters=tuple(cluster for cluster in spectrum.clusters if cluster.start < count),
        n=n,
        names=treatment.names,
        digits=request.digits,
        ddof=treatment.ddof,
        center=treatment.center,
        scaling=treatment.scale,
        share=request.asked if isinstance(request.asked, Fraction) else None,
    )


def _signed(axes: Exact) -> Exact:
    """The axes with their conventional signs. They are turned in place, for they may fill much of memory."""
    step = max(CACHED_ENTRIES // axes.shape[1], 1)
    for start in range(0, len(axes), step):
        rows = slice(start, start + step)
        axes.slices[:, rows] *= signs(axes[rows].floats()).astype(np.int32)[:, None]
    return axes


def _right_bits(low: int, high: int, most: int) -> int:
    """A b such that any number between the bounds is within one part in 2^b of any other."""
    return min(low.bit_length() - 1 - (high - low).bit_length(), most) if low else most


def _bounded(mantissas: Array, exponents: Array, right: list[int]) -> Bounded:
    """Values rounded down by under a unit, from numbers that are off by under one part in 2^right."""
    units = [(x >> bits) + 2 if x else 0 for x, bits in zip(mantissas, right, strict=True)]
    return Bounded(Exact.of(mantissas, exponents), Exact.of(units, exponents))
