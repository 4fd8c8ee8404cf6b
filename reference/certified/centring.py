"""Centring and scaling, exactly: of the scatter AᵀA for tall data, and of the Gram matrix AAᵀ for wide.

The centre is the mean if `center` is True, the origin if it is False, and otherwise the vector given.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from reference.arrays import Array, Names, column_label
from reference.certified.columns import common_denominator, twos_and_odd_part
from reference.certified.exact import Exact, assembled
from reference.certified.gram import Gram
from reference.certified.matrices import Integers, Rational
from reference.certified.mean import Mean
from reference.certified.moments import Moments
from reference.certified.products import product
from reference.certified.ratios import Ratio, times_power
from reference.conventions import Option


class Treatment(NamedTuple):
    """What is to be done to the columns."""

    center: Option
    scale: Option
    ddof: int
    names: Names


class Totals(NamedTuple):
    """Each column's sum and sum of squares over n rows, in units of 2^exponents/denominators."""

    n: int
    sums: Array
    squares: Array
    exponents: Array
    denominators: Array

    def mean(self, center: Option) -> Mean:
        """What is subtracted from each column."""
        if center is True:
            return Mean(Exact.of(self.sums, self.exponents), self.n * self.denominators)
        vector = center or [0] * len(self.sums)
        numerators, denominators = np.array([x.as_integer_ratio() for x in vector], object).T
        return Mean(Exact.of(numerators), denominators)

    def squared_scales(self, treatment: Treatment) -> list[Ratio] | None:
        """The square of what each column is divided by."""
        if isinstance(treatment.scale, tuple):
            return [(x.numerator**2, x.denominator**2) for x in treatment.scale]
        if not treatment.scale:
            return None
        variances = self._over(self.n * self.squares - self.sums**2, self.n * (self.n - treatment.ddof))
        for j, (p, _) in enumerate(variances):
            if p == 0:
                raise ValueError(
                    f"{column_label(j, treatment.names)} is constant, so it has no standard deviation "
                    "to scale by: leave it out"
                )
        return variances

    def squares_about(self, center: Option) -> list[Ratio]:
        """Each column's sum of squares about the centre: that about the mean, plus n·(mean − centre)²."""
        if center is True:
            return self._over(self.n * self.squares - self.sums**2, self.n)
        if center is False:
            return self._over(self.squares, 1)
        exponents, denominators, centre = _finer_units(center, self.exponents, self.denominators)
        gains = (denominators // self.denominators) << np.maximum(self.exponents - exponents, 0)
        squares = self.squares * gains**2 - 2 * centre * self.sums * gains + self.n * centre**2
        return self._replace(exponents=exponents, denominators=denominators)._over(squares, 1)

    def _over(self, squares: Array, divisor: int) -> list[Ratio]:
        """Numbers in each column's squared unit, over `divisor`."""
        columns = zip(squares, self.exponents.tolist(), self.denominators, strict=True)
        return [times_power(p, divisor * q * q, 2 * exponent) for p, exponent, q in columns]


def totals_of(moments: Moments) -> Totals:
    return Totals(moments.n, moments.sums, moments.products.diagonal, moments.exponents, moments.denominators)


def scatter_matrix(
    moments: Moments, center: Option, squares: Sequence[Ratio] | None, distinct: int
) -> Rational:
    """n times the scatter about the centre, of columns divided by √squares and at most `distinct` rows.

    With the sums s, it is n·XᵀX − ssᵀ about the mean, and ttᵀ more about c, for t = s − n·c.
    """
    n, lost = moments.n, int(center is True)  # the rows less their mean span one dimension fewer
    terms = [(-moments.sums, moments.sums)] if center is True else []
    if isinstance(center, tuple):
        exponents, denominators, centre = _finer_units(center, moments.exponents, moments.denominators)
        moments = moments.in_units(exponents, denominators)
        offsets = moments.sums - n * centre
        terms = [(-moments.sums, moments.sums), (offsets, offsets)]
    integers = _updated(moments.products, n, terms)
    return Rational(integers, moments.exponents, moments.denominators, squares, n - lost, distinct - lost)


class RowCentring:
    """For wide data, A = multiple·X − 1·(shares·Y). Y is X, with a given centre as one more row."""

    def __init__(self, n: int, center: Option) -> None:
        self.n, self._center, self.multiple = n, center, n if center is True else 1
        self._shares = np.array([0] * n + [1] if isinstance(center, tuple) else [int(center)] * n, object)

    def gram_matrix(self, products: Gram, exponent: int, denominator: int) -> Rational:
        """AAᵀ, from YYᵀ in one unit. With g = YYᵀ·shares, it is m²·XXᵀ − m·(g1ᵀ + 1gᵀ) + (shares·g)·11ᵀ."""
        n, m, terms = self.n, self.multiple, []
        if self._center is not False:
            last_row = np.array([n]), np.arange(n + 1)
            g = products.row_sums() if self._center is True else products.block(*last_row).integers()[0]
            ones = np.ones(n, object)
            terms = [(self._shares @ g - m * g[:n], ones), (ones, -m * g[:n])]
        rank = n - int(self._center is True)
        units = np.full(n, exponent), np.full(n, denominator, object)
        return Rational(_updated(products, m * m, terms, n), *units, None, rank, rank)

    def coefficients(self, U: Exact) -> Exact:
        """The W for which UA = WY."""
        if self._center is False:
            return U
        own = assembled((len(U), len(self._shares)), [(np.s_[:, : self.n], U)])
        return own * Exact.of([[self.multiple]]) - U.sum(axis=1)[:, None] * Exact.of([self._shares])


def _updated(
    products: Gram, multiple: int, terms: list[tuple[Array, Array]], size: int | None = None
) -> Integers:
    """multiple·products + Σ uvᵀ, in the first `size` rows and columns. Cancelling loses nothing."""
    factor = Exact.of([[multiple]])
    U, V = (Exact.of(np.array(vectors)) for vectors in zip(*terms, strict=True)) if terms else (None, None)

    def block(rows: Array, columns: Array) -> Exact:
        entries = products.block(rows, columns) * factor
        return entries if U is None or V is None else entries + product(U[:, rows].T, V[:, columns])

    diagonal = multiple * products.diagonal[:size] + sum(u * v for u, v in terms)
    return Integers(block, diagonal, products.is_long[:size])


def _finer_units(
    centre: Sequence[Fraction], exponents: Array, denominators: Array
) -> tuple[Array, Array, Array]:
    """The exponents and denominators of units that divide these and the centre, and the centre in them."""
    twos, odd_parts = zip(*(twos_and_odd_part(x.denominator) for x in centre), strict=True)
    exponents = np.minimum(exponents, np.negative(twos))
    denominators = np.array(list(map(common_denominator, denominators, odd_parts)), object)
    counts = [
        ((x.numerator * q) << -e) // x.denominator
        for x, e, q in zip(centre, exponents.tolist(), denominators, strict=True)
    ]
    return exponents, denominators, np.array(counts, object)
