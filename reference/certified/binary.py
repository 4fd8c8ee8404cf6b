"""Binary numbers of any length and range, and their conversions."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from reference.arrays import Array

Ratio = tuple[int, int]  # a numerator and a denominator


@dataclass(frozen=True)
class Binary:
    """The numbers ints · 2^exponents: Python integers, and int64 exponents that broadcast against them."""

    ints: Array
    exponents: Array

    @classmethod
    def of(cls, floats: Array) -> "Binary":
        """Finite floats exactly, with one exponent a column."""
        fractions, powers = np.frexp(np.asarray(floats, np.float64))
        powers = np.where(fractions == 0, 1024, powers).astype(np.int64)
        least = powers.min(axis=0)
        ints = np.ldexp(fractions, 53).astype(np.int64).astype(object) << (powers - least)
        return cls(ints, np.where(least == 1024, np.where(fractions.any(axis=0), 1024, 53), least) - 53)

    @classmethod
    def below(cls, ratios: Iterable[Ratio], bits: int, exponent: int = 0, root: bool = False) -> "Binary":
        """Each p/q·2^exponent ≥ 0, or its root, rounded down to `bits` significant bits or more."""
        ints, exponents, degree = [], [], 1 + root
        for p, q in ratios:
            shift = bits + 2 + (q.bit_length() - p.bit_length() - exponent) // degree
            lift = degree * shift + exponent
            scaled = (p << lift) // q if lift >= 0 else p // (q << -lift)
            ints.append(math.isqrt(scaled) if root else scaled)
            exponents.append(-shift)
        return cls(np.array(ints, dtype=object), np.array(exponents, dtype=np.int64))

    def floats(self) -> Array:
        """float64 values, each within one ulp. Raises OverflowError if one is too large."""
        try:
            mantissas, exponents = self.ints.astype(np.float64), self.exponents
        except OverflowError:
            mantissas, exponents = self.frexp()
        try:
            return _ldexp(mantissas, exponents)
        except FloatingPointError:
            raise OverflowError("a value is too large for float64") from None

    def frexp(self) -> tuple[Array, Array]:
        """Float mantissas of magnitude 1/2 to 1, or 0, and exponents that no range limits."""
        try:
            excess: Array | int = 0
            floats = self.ints.astype(np.float64)
        except OverflowError:
            lengths = np.asarray(np.frompyfunc(int.bit_length, 1, 1)(self.ints), np.int64)
            excess = np.maximum(lengths - 128, 0)
            floats = (self.ints >> excess).astype(np.float64)
        mantissas, powers = np.frexp(floats)
        return mantissas, powers + (excess + self.exponents)

    def fractions(self) -> Array:
        return np.asarray(np.frompyfunc(lambda m, e: m * Fraction(2) ** e, 2, 1)(self.ints, self.exponents))

    def mpfs(self) -> Array:
        """The same numbers as mpmath's, whatever its precision is set to."""
        return np.asarray(_mpf_maker()(self.ints, self.exponents))


@lru_cache(maxsize=1)
def _mpf_maker() -> Any:
    from mpmath import libmp, mp

    return np.frompyfunc(lambda mantissa, exponent: mp.make_mpf(libmp.from_man_exp(mantissa, exponent)), 2, 1)


@np.errstate(over="raise", under="ignore")
def _ldexp(mantissas: Array, exponents: Array) -> Array:
    return np.asarray(np.ldexp(mantissas, exponents.astype(np.int32)))
