"""X centred exactly, and only then rounded to float64.

Each column is in a unit of its own, a power of two, so no magnitude of X overflows or underflows here.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

import numpy as np

from reference.arrays import Array, fits_float64, fractions_of
from reference.certified.centring import scatter_matrix
from reference.certified.columns import Columns
from reference.certified.moments import Moments
from reference.certified.scatter import Scatter
from reference.certified.start import approx_matrix

_GUARD_BITS = 64  # kept below the unit in an integer square root
_ROOT_BITS = 400  # a product of two integers this long fits in float64
_SAFE_EXPONENT = 900  # entries below 2^this convert to float64 with room to spare
_NEAR = 4  # a mean within this many standard deviations of 0 cancels no digit


@dataclass(frozen=True, eq=False)
class Standardised:
    """Column j has the mean `mean[j]`·2^`exponents[j]`, and likewise the standard deviation `sd` (divisor n).

    `matrix` is the correlation matrix or, if `wide`, the rows with columns of mean 0 and sd 1. A constant
    column is 0 in either.
    """

    exponents: Array
    mean: Array
    remainder: Array  # the exact mean less `mean`: Fractions, or floats that are right to an ulp of `sd`
    sd: Array
    matrix: Array
    wide: bool

    @staticmethod
    def of(scatter: Scatter) -> "Standardised":
        if scatter.rows is None:
            return _of_moments(scatter.moments)
        return _of_floats(scatter.rows) if fits_float64(scatter.rows) else _of_exact_rows(scatter.rows)

    def deviations(self, rows: Array) -> Array:
        """rows − mean, in each column's unit. However far the mean is, subtracting it loses nothing."""
        if fits_float64(rows) or self._may_round_first():
            floats: Array = np.ldexp(rows.astype(np.float64, copy=False), -self.exponents)
            floats -= self.mean
            floats -= self.remainder.astype(np.float64)
            return floats
        units = np.array([Fraction(2) ** exponent for exponent in self.exponents.tolist()], object)
        mean = fractions_of(self.mean) + fractions_of(self.remainder)
        return np.asarray(fractions_of(rows) / units - mean, np.float64)

    def _may_round_first(self) -> bool:
        near = (np.abs(self.mean) <= _NEAR * self.sd).all()
        return bool(near and np.abs(self.exponents).max() < _SAFE_EXPONENT)


def reciprocal(values: Array) -> Array:
    """1/x, and 0 for 0."""
    return np.asarray(1 / np.where(values == 0, np.inf, values))


def _of_moments(moments: Moments) -> Standardised:
    matrix = scatter_matrix(moments, True, None, moments.n)
    floats = approx_matrix(matrix, matrix.magnitudes)
    inverse = reciprocal(np.sqrt(floats.diagonal()))
    columns = _columns(
        moments.sums, matrix.integers.diagonal, moments.exponents, moments.n * moments.denominators
    )
    return Standardised(*columns, floats * inverse * inverse[:, None], wide=False)


def _of_exact_rows(rows: Array) -> Standardised:
    n, entries = len(rows), Columns.of(rows)
    sums = entries.sums()
    deviations = n * entries.integers() - sums
    squares = (deviations * deviations).sum(axis=0) // n
    floats = (deviations >> _excess_bits(squares)).astype(np.float64)
    columns = _columns(sums, squares, entries.exponents, n * entries.denominators)
    return Standardised(*columns, floats * reciprocal(_root_mean_square(floats)), wide=True)


def _of_floats(rows: Array) -> Standardised:
    floats = rows.astype(np.float64)
    exponents = np.frexp(np.maximum(floats.max(axis=0), -floats.min(axis=0)))[1]
    np.ldexp(floats, -exponents, out=floats)
    # Near a far mean the first subtraction is exact, and the second ends the job.
    first = floats.mean(axis=0)
    floats -= first
    second = floats.mean(axis=0)
    floats -= second
    mean, sd = first + second, _root_mean_square(floats)
    floats *= reciprocal(sd)
    return Standardised(exponents, mean, (first - mean) + second, sd, floats, wide=True)


def _columns(
    sums: Array, squares: Array, exponents: Array, divisors: Array
) -> tuple[Array, Array, Array, Array]:
    """The exponents, means, remainders and sds, where a mean is sum/divisor and an sd is √square/divisor."""
    sizes, means, remainders, sds = [], [], [], []
    for total, square, divisor in zip(sums, squares, divisors, strict=True):
        root = isqrt(square << (2 * _GUARD_BITS))
        total, divisor = total << _GUARD_BITS, divisor << _GUARD_BITS
        size = max(abs(total), root).bit_length() - divisor.bit_length()
        up, divisor = max(-size, 0), divisor << max(size, 0)
        mean = (total << up) / divisor
        p, q = mean.as_integer_ratio()
        sizes.append(size)
        means.append(mean)
        remainders.append(Fraction((total << up) * q - p * divisor, divisor * q))
        sds.append((root << up) / divisor)
    return (exponents + sizes).astype(np.int32), np.array(means), np.array(remainders), np.array(sds)


def _root_mean_square(rows: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows)))


def _excess_bits(squares: Array) -> Array:
    """The low bits to drop from each root, for products of two roots to fit in float64."""
    return np.array([max(square.bit_length() // 2 - _ROOT_BITS, 0) for square in squares])
