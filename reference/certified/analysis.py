"""`reference.pca`: from data to a proven result."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arrays import FixedPoint, Table, check_not_empty, has
from reference.certified.binary import Binary
from reference.certified.mean import Mean
from reference.certified.result import Bounded, Truth
from reference.certified.scatter import Progress, Scatter
from reference.certified.spectrum import Request, check_precision
from reference.certified.tall import Solution, solve_tall
from reference.certified.wide import solve_wide
from reference.conventions import check_ddof, check_digits, check_n_components, count_to_keep, signs


def pca(
    X: Any,
    n_components: float | Fraction | None = None,
    digits: int = 16,
    ddof: int = 1,
    center: bool = True,
    scale: bool = False,
    *,
    progress: Progress | None = None,
) -> Truth:
    """The principal components of X, one sample per row, with proven error bounds.

    X is taken exactly, and may be a `Scatter`. `n_components` is a count, a share of the variance to retain,
    or None for min(n, d). Every variance is right to `digits` significant digits and every axis to `digits`
    decimals. Variances are divided by n − ddof. `scale` divides each column by its standard deviation.
    `progress(stage, done, total)` is called now and then.
    """
    digits = check_digits(digits)
    for name, flag in ("center", center), ("scale", scale):
        if not isinstance(flag, bool | np.bool_):
            raise TypeError(f"{name} must be True or False, not {flag!r}")
    center, scale = bool(center), bool(scale)
    accuracy = math.ceil(max(digits, 16) * math.log2(10)) + 6
    # The options are checked before the rows are read, where the shape is known without reading them.
    summarised = isinstance(X, Scatter | FixedPoint) or has(X, "to_delayed")
    source = Scatter.of(X, progress=progress) if summarised else Table(X)
    check_not_empty(source.n, source.d)
    ddof, asked = check_ddof(ddof, source.n), check_n_components(n_components, source.n, source.d)
    check_precision(accuracy, min(source.n, source.d))
    data, request = Scatter.of(source, progress=progress), Request(asked, digits, accuracy, progress)
    if data.rows is None:
        solution = solve_tall(data.moments, data.distinct, data.names, center, scale, request)
    else:
        solution = solve_wide(data.rows, data.names, center, scale, request)
    return _truth(solution, data, request, ddof, center)


def _truth(solution: Solution, data: Scatter, request: Request, ddof: int, center: bool) -> Truth:
    spectrum, n, bits = solution.spectrum, data.n, request.accuracy + 24
    total, most = spectrum.trace
    count = count_to_keep(request.asked, (value for _, value, _ in spectrum.values), total)
    values = [value for _, value, _ in spectrum.values[:count]]
    # Each value is off by under one part in 2^right. A root halves that; dividing by the total adds to it.
    right = [_right_bits(low, high, bits) for low, _, high in spectrum.values[:count]]
    # A spread is n(n − ddof) times a column's variance.
    p, q = n * (n - ddof) if solution.spreads else 1, solution.multiple
    scatters, variances = ([(value * p, q * divisor) for value in values] for divisor in (1, n - ddof))
    ints, exponent = spectrum.axes.ints[:count].copy(), spectrum.axes.exponents
    flipped = signs(Binary(ints, exponent).floats()) < 0
    ints[flipped] = -ints[flipped]
    mean = Mean(Binary(solution.sums.ints * center, solution.sums.exponents), solution.denominators * n)
    proven = {
        "components": Bounded(
            Binary(ints, exponent), Binary(np.array(spectrum.errors[:count], object), exponent)
        ),
        "explained_variance": _bounded(Binary.below(variances, bits, spectrum.unit), right),
        "singular_values": _bounded(Binary.below(scatters, bits, spectrum.unit, root=True), right),
        "standard_deviation": _bounded(Binary.below(variances, bits, spectrum.unit, root=True), right),
        "mean": Bounded(*mean.rounded(bits)),
    }
    if total:
        ratios, total_right = (
            Binary.below([(value, total) for value in values], bits),
            _right_bits(total, most, bits),
        )
        proven["explained_variance_ratio"] = _bounded(ratios, [min(own, total_right) - 1 for own in right])
    if solution.spreads:
        deviations = Binary.below([(r, s * p) for r, s in solution.spreads], bits, root=True)
        proven["scale"] = _bounded(deviations, [bits] * data.d)
    clusters = tuple(cluster for cluster in spectrum.clusters if cluster.start < count)
    return Truth(proven, mean, spectrum.rank, clusters, n, data.names, request.digits, ddof, center)


def _right_bits(low: int, high: int, most: int) -> int:
    """A b such that any number between the bounds is within one part in 2^b of any other."""
    return min(low.bit_length() - 1 - (high - low).bit_length(), most) if low else most


def _bounded(values: Binary, right: list[int]) -> Bounded:
    """`values` were rounded down by under a unit, from numbers that are off by under one part in 2^right."""
    units = [(x >> bits) + 2 if x else 0 for x, bits in zip(values.ints.tolist(), right, strict=True)]
    return Bounded(values, Binary(np.array(units, object), values.exponents))
