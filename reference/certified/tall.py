"""PCA from the d×d scatter matrix, for n ≥ d."""

from dataclasses import dataclass

from reference.arrays import Array, Names, column_label
from reference.certified.binary import Binary, Ratio
from reference.certified.matrices import Rational, squares_in_units
from reference.certified.moments import Moments
from reference.certified.spectrum import Request, Spectrum, solve


@dataclass(frozen=True)
class Solution:
    """The spectrum of `multiple` times the scatter, of data whose columns may each be divided by √spread.

    A column's spread is n times its sum of squares about the mean, and it sums to sums/denominators.
    """

    spectrum: Spectrum
    multiple: int
    sums: Binary
    denominators: Array
    spreads: list[Ratio] | None


def solve_tall(
    moments: Moments, distinct: int, names: Names, center: bool, scale: bool, request: Request
) -> Solution:
    n, d, units = moments.n, len(moments.sums), (moments.exponents, moments.denominators)
    spreads = spreads_of(n, moments.sums, moments.products.diagonal(), *units, names) if scale else None
    ints = moments.centred() if center else n * moments.products
    matrix = Rational(ints, *units, min(d, n - center), distinct - center, spreads)
    return Solution(
        solve(matrix, request), n, Binary(moments.sums, moments.exponents), moments.denominators, spreads
    )


def spreads_of(
    n: int, sums: Array, squares: Array, exponents: Array, denominators: Array, names: Names
) -> list[Ratio]:
    """Each column's spread, which scaling needs to be positive."""
    spreads = squares_in_units(n * squares - sums * sums, exponents, denominators)
    if (0, 1) in spreads:
        column = column_label(spreads.index((0, 1)), names)
        raise ValueError(f"{column} is constant, so it has no standard deviation to scale by: leave it out")
    return spreads
