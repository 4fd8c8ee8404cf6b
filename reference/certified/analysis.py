"""`reference.pca`: from data to a proven result."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from reference.arrays import FixedPoint, Table, check_not_empty
from reference.certified.binary import Binary, power, roots
from reference.certified.integers import shifted
from reference.certified.result import Bounded, Truth
from reference.certified.scatter import Progress, Scatter
from reference.certified.spectrum import Request, check_precision
from reference.certified.tall import Solution, solve_tall
from reference.certified.wide import solve_wide
from reference.conventions import check_ddof, check_digits, check_n_components, count_to_keep, signs

Interval = tuple[fmpq, fmpq, fmpq]  # a lower bound, an estimate and an upper bound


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
    accuracy = math.ceil(max(digits, 16) * math.log2(10)) + 4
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
    least, most = spectrum.trace
    total = (least + most) / 2
    shares = (Fraction(int(value.p), int(value.q)) for _, value, _ in spectrum.values)
    count = count_to_keep(request.asked, shares, Fraction(int(total.p), int(total.q)))
    values = spectrum.values[:count]
    # A spread is n(n − ddof) times a column's variance, and the spectrum is of n times the scatter.
    to_scatter = fmpq(n - ddof) if solution.spreads else fmpq(1, n)
    scatters, variances = (_times(values, factor) for factor in (to_scatter, to_scatter / (n - ddof)))
    ratios = [(low / most, value / total, high / least) for low, value, high in values] if total else None
    axes = Binary(spectrum.axes.ints[:count].copy(), spectrum.axes.exponents)
    flipped = signs(axes.floats()) < 0
    axes.ints[flipped] = -axes.ints[flipped]
    deviations = None
    if solution.spreads:
        deviations = _bounded(
            _roots([(v, v, v) for s in solution.spreads for v in [s / (n * (n - ddof))]], bits), bits
        )
    outputs = {
        "components": Bounded(axes, Binary.above(spectrum.errors[:count], 16)),
        "explained_variance": _bounded(variances, bits),
        "explained_variance_ratio": ratios and _bounded(ratios, bits),
        "singular_values": _bounded(_roots(scatters, bits), bits),
        "standard_deviation": _bounded(_roots(variances, bits), bits),
        "mean": _mean(solution, n if center else 0, max(bits, 112)),
        "scale": deviations,
    }
    clusters = tuple(cluster for cluster in spectrum.clusters if cluster.start < count)
    proven = {name: output for name, output in outputs.items() if output}
    return Truth(proven, spectrum.rank, clusters, n, data.names, request.digits, ddof, center)


def _times(intervals: list[Interval], factor: fmpq) -> list[Interval]:
    return [(low * factor, value * factor, high * factor) for low, value, high in intervals]


def _roots(intervals: list[Interval], bits: int) -> list[Interval]:
    """|√x − √value| ≤ |x − value|/√value, so one root serves all three."""
    result = []
    for low, value, high in intervals:
        below, above = roots(value, bits)
        result.append(
            (below - (value - low) / below, below, above + (high - value) / below) if value else (value,) * 3
        )
    return result


def _bounded(intervals: list[Interval], bits: int) -> Bounded:
    values = Binary.above([value for _, value, _ in intervals], bits)
    rounded = [m * power(e) for m, e in zip(values.ints, values.exponents.tolist(), strict=True)]
    errors = [max(high - x, x - low) for x, (low, _, high) in zip(rounded, intervals, strict=True)]
    return Bounded(values, Binary.above(errors, 16))


def _mean(solution: Solution, n: int, bits: int) -> Bounded:
    """sums/n, or zeros for n = 0. It keeps `bits` below the spacing of the data, so centring loses nothing."""
    sums, divisors = solution.sums.ints * bool(n), solution.denominators * max(n, 1)
    lift = bits + max(divisors).bit_length()
    scaled = shifted(sums, lift)
    exponents = solution.sums.exponents - lift
    inexact = (scaled % divisors != 0).astype(np.int64).astype(object)
    return Bounded(Binary(scaled // divisors, exponents), Binary(inexact, exponents))
