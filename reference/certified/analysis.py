"""`reference.pca`: from data to a proven result."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from reference.arrays import Array, FixedPoint, Table, check_not_empty
from reference.certified.binary import Binary, magnitude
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
    summarised = isinstance(X, Scatter | FixedPoint) or hasattr(X, "to_delayed")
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
    (total, most), count = spectrum.trace, request.asked
    if not isinstance(count, int):
        *retained, whole = (Fraction(int(x.p), int(x.q)) for x in [*(v[1] for v in spectrum.values), total])
        count = count_to_keep(count, retained, whole)
    values = [value for _, value, _ in spectrum.values[:count]]
    # Each value is off by less than one part in 2^right. A root halves that; dividing by the total adds to it.
    right = np.array([_right_bits(low, high, bits) for low, _, high in spectrum.values[:count]])
    # A spread is n(n − ddof) times a column's variance, and the spectrum is of n times the scatter.
    to_scatter = fmpq(n - ddof) if solution.spreads else fmpq(1, n)
    to_variance = to_scatter / (n - ddof)
    variances = [value * to_variance for value in values]
    ints, exponent = spectrum.axes.ints[:count].copy(), spectrum.axes.exponents
    flipped = signs(Binary(ints, exponent).floats()) < 0
    ints[flipped] = -ints[flipped]
    mean = Mean(Binary(solution.sums.ints * center, solution.sums.exponents), solution.denominators * n)
    errors = Binary.below(spectrum.errors[:count], 16)
    proven = {
        "components": Bounded(
            Binary(ints, exponent), Binary(errors.ints + (errors.ints > 0), errors.exponents)
        ),
        "explained_variance": _bounded(Binary.below(variances, bits), right),
        "singular_values": _bounded(
            Binary.below([value * to_scatter for value in values], bits, root=True), right
        ),
        "standard_deviation": _bounded(Binary.below(variances, bits, root=True), right),
        "mean": Bounded(*mean.rounded(bits)),
    }
    if total:
        ratios = Binary.below([value / total for value in values], bits)
        proven["explained_variance_ratio"] = _bounded(
            ratios, np.minimum(right, _right_bits(total, most, bits)) - 1
        )
    if solution.spreads:
        deviations = Binary.below([spread / (n * (n - ddof)) for spread in solution.spreads], bits, root=True)
        proven["scale"] = _bounded(deviations, bits)
    clusters = tuple(cluster for cluster in spectrum.clusters if cluster.start < count)
    return Truth(proven, mean, spectrum.rank, clusters, n, data.names, request.digits, ddof, center)


def _right_bits(low: fmpq, high: fmpq, most: int) -> int:
    """A b such that any number between the bounds is within one part in 2^b of any other."""
    return min(-magnitude((high - low) / low), most) if high > low else most


def _bounded(values: Binary, right: Array | int) -> Bounded:
    """`values` were rounded down by under a unit, from numbers that are off by under one part in 2^right."""
    units = np.where(values.ints == 0, 0, (values.ints >> right) + 2)
    return Bounded(values, Binary(units, values.exponents))
