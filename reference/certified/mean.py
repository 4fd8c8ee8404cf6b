"""The exact centre of each column: rounded for the result, and subtracted from data without cancellation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, fits_float64, fractions_of
from reference.certified.exact import Exact

_KEPT = 64  # bits of a difference that are right before it is rounded to float64


@dataclass(frozen=True, eq=False)
class Mean:
    """sums/divisors, where the divisors are Python integers."""

    sums: Exact
    divisors: Array

    def rounded(self, bits: int) -> tuple[Exact, Exact]:
        """The means cut to exactly `bits` significant bits, and bounds on what was cut."""
        mantissas, shifts, errors = [], [], []
        for total, divisor in zip(self.sums.mantissas().tolist(), self.divisors.tolist(), strict=True):
            extra = bits + divisor.bit_length()
            quotient, remainder = divmod(abs(total) << extra, divisor)
            excess = quotient.bit_length() - bits if total else 0
            kept = quotient >> excess
            mantissas.append(kept if total > 0 else -kept)
            shifts.append(excess - extra)
            errors.append(1 if remainder or (kept << excess) < quotient else 0)
        exponents = np.array(shifts) + self.sums.exponent
        return Exact.of(mantissas, exponents), Exact(np.array([errors], np.int32), exponents)

    def subtracted_from(self, rows: Array | FixedPoint) -> Array:
        """rows − mean in float64, each difference right to a few ulps."""
        if isinstance(rows, FixedPoint):
            return self._subtracted_from_words(rows)
        if not fits_float64(rows):
            return np.asarray((fractions_of(rows) - self._fractions).astype(np.float64))
        high, low = self._in_two_floats
        return np.asarray(rows - high - low)

    def _subtracted_from_words(self, rows: FixedPoint) -> Array:
        """The words are integers, so a difference from p/q is either 0 or at least 1/q."""
        tens = np.array([10 ** int(k) for k in rows.decimals], object)
        means = self._fractions * tens
        bits = _KEPT + max(mean.denominator.bit_length() for mean in means)
        differences = Exact.of_words(rows.words) - (Exact.nearest(means[None], bits) << -bits)
        powers = np.array([ten.bit_length() for ten in tens])
        return np.asarray(
            (differences << -powers).floats() * ((1 << powers.astype(object)) / tens).astype(float)
        )

    @cached_property
    def _fractions(self) -> Array:
        return np.asarray(self.sums.fractions() / self.divisors)

    @cached_property
    def _in_two_floats(self) -> tuple[Array, Array]:
        high = self._fractions.astype(np.float64)
        return high, (self._fractions - fractions_of(high)).astype(np.float64)

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        """Format 1 names this class."""
        self.__dict__.update(state[1])
