"""The exact mean of each column: rounded for the result, and subtracted from data without cancellation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reference.arrays import Array, FixedPoint, fits_float64, fractions_of
from reference.certified.binary import Binary
from reference.certified.integers import slice_words
from reference.certified.storage import Stored

_WIDTH = 26


@dataclass(frozen=True, eq=False)
class Mean(Stored):
    """sums/divisors."""

    sums: Binary
    divisors: Array

    def rounded(self, bits: int) -> tuple[Binary, Binary]:
        """The means cut to exactly `bits` significant bits, and bounds on what was cut."""
        ints, exponents, errors = [], [], []
        for total, exponent, divisor in zip(
            self.sums.ints, self.sums.exponents.tolist(), self.divisors, strict=True
        ):
            lift = bits + divisor.bit_length()
            quotient, remainder = divmod(abs(total) << lift, divisor)
            excess = max(quotient.bit_length() - bits, 0)
            kept = quotient >> excess
            ints.append(kept if total > 0 else -kept)
            exponents.append(exponent - lift + excess)
            errors.append(int(remainder > 0 or kept << excess < quotient))
        return Binary(np.array(ints, object), np.array(exponents)), Binary(
            np.array(errors, object), np.array(exponents)
        )

    def subtracted_from(self, rows: Array | FixedPoint) -> Array:
        """rows − mean in float64, each difference right to a few ulps."""
        if isinstance(rows, FixedPoint):
            return self._subtracted_from_words(rows)
        if not fits_float64(rows):
            return np.asarray((fractions_of(rows) - self._fractions).astype(np.float64))
        high, low = self._in_two_floats
        return np.asarray(rows - high - low)

    def _subtracted_from_words(self, rows: FixedPoint) -> Array:
        """Digit by digit from the top, where equal leading digits cancel exactly."""
        slices, low = slice_words(rows.words, _WIDTH)
        tens = np.array([10 ** int(k) for k in rows.decimals], object)
        rest = self._fractions * tens / (1 << low + _WIDTH * len(slices))
        difference = np.zeros(slices.shape[1:])
        for piece in slices[::-1]:
            rest *= 1 << _WIDTH
            digits = np.frompyfunc(round, 1, 1)(rest)
            rest -= digits
            difference = difference * 2.0**_WIDTH + (piece - digits.astype(np.float64))
        return np.asarray((difference - rest.astype(np.float64)) * ((1 << low) / tens).astype(np.float64))

    @cached_property
    def _fractions(self) -> Array:
        return np.asarray(self.sums.fractions() / self.divisors)

    @cached_property
    def _in_two_floats(self) -> tuple[Array, Array]:
        high = self._fractions.astype(np.float64)
        return high, (self._fractions - fractions_of(high)).astype(np.float64)
