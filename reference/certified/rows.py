"""Wide data: their Gram matrix AAᵀ, and the rows themselves to any precision.

Y is the rows, and Z is Y with each column divided by its scale. A is Z centred, as `RowCentring` says.
"""

import operator
from collections.abc import Iterator
from functools import cached_property, cmp_to_key, reduce

import numpy as np

from reference.arrays import Array, exact, join
from reference.certified.centring import RowCentring, Totals, Treatment
from reference.certified.columns import Columns, common_denominator
from reference.certified.digits import WIDTH
from reference.certified.exact import CACHED_ENTRIES, Exact
from reference.certified.gram import Gram
from reference.certified.matrices import Rational, Symmetric
from reference.certified.moments import Moments
from reference.certified.products import gram
from reference.certified.ratios import Ratio, floor_log, inverse_roots
from reference.conventions import Option


class Rows:
    """Rows of floats or integers. No entry of Z reaches 2^top."""

    def __init__(self, data: Array, treatment: Treatment) -> None:
        (self.n, self.d), self._data, self.center = data.shape, data, treatment.center
        self.centring, self._order = RowCentring(self.n, treatment.center), _order_by_value(data)
        self._totals = self._totals_of_columns(with_squares=treatment.scale is not False)
        self.mean, self.squares = self._totals.mean(treatment.center), self._totals.squared_scales(treatment)
        self._Y = data
        if isinstance(treatment.center, tuple):
            self._Y = join([data, _narrowed(np.array([treatment.center], object))])
            self._order = np.append(self._order, self.n)

    @cached_property
    def top(self) -> int:
        if self.squares is None:
            centre = self.center if isinstance(self.center, tuple) else ()
            largest = max(abs(exact(x)) for x in (self._data.min(), self._data.max(), *centre))
            return floor_log(*largest.as_integer_ratio()) + 1 if largest else 0
        # A centre that is given is no further from 0 than the root of these two sums, doubled.
        return max(self.log_norm(False), self.log_norm(self.center)) + 1

    def log_norm(self, center: Option) -> int:
        """A k with ‖Z − centre‖ < 2^k, in the Frobenius norm, for data that are scaled."""
        ratios = zip(self._totals.squares_about(center), self.squares or [], strict=True)
        logs = [floor_log(p * s, q * r) + 1 for (p, q), (r, s) in ratios if p] or [0]
        least = max(logs) - 64
        return (least + sum(1 << max(log - least, 0) for log in logs).bit_length() + 1) // 2

    def gram_matrix(self) -> Symmetric:
        return self.unscaled_gram() if self.squares is None else ScaledGram(self)

    def unscaled_gram(self) -> Rational:
        moments, size = Moments.of(self._Y.T), len(self._Y)
        exponent = int(moments.exponents[moments.products.diagonal != 0].min(initial=moments.exponents.max()))
        denominator = common_denominator(*moments.denominators)
        moments = moments.in_units(np.full(size, exponent), np.full(size, denominator, object))
        return self.centring.gram_matrix(moments.select(self._order).products, exponent, denominator)

    def panels(self, unit: int) -> Iterator[tuple[slice, Exact]]:
        """Z to within 2^unit, a few columns at a time."""
        for columns in self._parts():
            numbers = self._Y[self._order, columns]
            if self.squares is None:
                yield columns, Exact.nearest(numbers, -unit) << unit
                continue
            # Rounding Y costs 1/16 of the unit, and so does rounding the factors, which are at least 1/2.
            factors, powers = inverse_roots(self.squares[columns], max(self.top - unit, 0) + 6)
            shifted = Exact.nearest(numbers, powers + 3 - unit) << (unit - 3)
            yield columns, (shifted * factors[None]).rounded(unit)

    def first_columns(self, count: int) -> tuple[Array, Option, list[Ratio] | None]:
        """Those columns of the data, with their centre and their squared scales."""
        center = self.center[:count] if isinstance(self.center, tuple) else self.center
        return self._data[:, :count], center, self.squares and self.squares[:count]

    def _parts(self) -> list[slice]:
        step = max(CACHED_ENTRIES // self.n, min(2 * self.n, 1024))
        return [slice(start, start + step) for start in range(0, self.d, step)]

    def _totals_of_columns(self, with_squares: bool) -> Totals:
        parts = []
        for part in self._parts():
            columns = Columns.of(self._data[:, part])
            squares = columns.squares() if with_squares else np.empty(0, object)
            parts.append((columns.sums(), squares, columns.exponents, columns.denominators))
        return Totals(self.n, *map(np.concatenate, zip(*parts, strict=True)))


class ScaledGram(Symmetric):
    """AAᵀ is rational, but its denominator is too long to write down, so Z is rounded."""

    def __init__(self, rows: Rows) -> None:
        self._rows, centring = rows, rows.centring
        self._root = rows.log_norm(rows.center) + (centring.multiple - 1).bit_length()  # ‖A‖ < 2^root
        super().__init__(np.full(rows.n, self._root), rows.n - int(rows.center is True))

    def _round(self, weights: Array, bits: int) -> Exact:
        # An entry of A errs by at most 2m·2^unit, and so a row by ε = 2m·√d·2^unit. An entry of AAᵀ then
        # errs by 2ε·2^root + ε², which this unit keeps under an eighth of 2^−bits·4^root.
        rows = self._rows
        unit = self._root - bits - 6 - rows.centring.multiple.bit_length() - (rows.d.bit_length() + 1) // 2
        unit -= (unit - rows.top - 1) % WIDTH  # so that the highest slice is full
        products = reduce(operator.add, (gram(Z.T << -unit) for _, Z in rows.panels(unit)))
        rounded = rows.centring.gram_matrix(Gram(np.zeros(len(products), bool), products), unit, 1)
        return rounded._round(weights, bits)  # which errs by at most three quarters

    @cached_property
    def rank(self) -> int:
        return self._rows.unscaled_gram().rank


def _order_by_value(rows: Array) -> Array:
    """An order of the rows set by their values alone, so that any order of merging gives equal bits."""

    def compare(i: int, j: int) -> int:
        first = 0 if rows[i, 0] != rows[j, 0] else (rows[i] != rows[j]).argmax()
        return int(rows[i, first] > rows[j, first]) - int(rows[i, first] < rows[j, first])

    return np.array(sorted(range(len(rows)), key=cmp_to_key(compare)))


def _narrowed(fractions: Array) -> Array:
    """As float64, if that holds them all."""
    floats = np.clip(fractions, -(2**1023), 2**1023).astype(np.float64)
    return floats if (fractions == floats).all() else fractions
