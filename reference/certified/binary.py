"""Binary numbers of any length and range, and their conversions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import fmpq

from reference.arrays import Array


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
    def below(cls, numbers: Sequence[fmpq], bits: int, root: bool = False) -> "Binary":
        """Rationals of at least 0, or their roots, rounded down by less than one unit of `bits` bits or more."""
        ints, exponents = [], []
        for number in numbers:
            p, q = int(number.p), int(number.q)
            shift = bits + 1 + ((q.bit_length() - p.bit_length() + root) >> root)
            scaled = (p << (shift << root)) // q if shift >= 0 else p // (q << (-shift << root))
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
            with np.errstate(over="raise", under="ignore"):
                return np.asarray(np.ldexp(mantissas, exponents.astype(np.int32)))
        except FloatingPointError:
            raise OverflowError("a value is too large for float64") from None

    def frexp(self) -> tuple[Array, Array]:
        """Float mantissas of magnitude 1/2 to 1, or 0, and exponents that no range limits."""
        lengths = np.frompyfunc(int.bit_length, 1, 1)(self.ints).astype(np.int64)
        excess = np.maximum(lengths - 128, 0)
        mantissas, powers = np.frexp((self.ints >> excess).astype(np.float64))
        return mantissas, powers + excess + self.exponents

    def fractions(self) -> Array:
        return np.asarray(np.frompyfunc(lambda m, e: m * Fraction(2) ** e, 2, 1)(self.ints, self.exponents))

    def mpfs(self) -> Array:
        """The same numbers as mpmath's, whatever its precision is set to."""
        return np.asarray(_mpf_maker()(self.ints, self.exponents))


@lru_cache(maxsize=1)
def _mpf_maker() -> np.ufunc:
    from mpmath import libmp, mp

    return np.frompyfunc(lambda mantissa, exponent: mp.make_mpf(libmp.from_man_exp(mantissa, exponent)), 2, 1)


@lru_cache(maxsize=1024)
def power(exponent: int) -> fmpq:
    """2^exponent."""
    return fmpq(2) ** exponent


def magnitude(number: fmpq) -> int:
    """An m with 2^(m−2) < |number| < 2^m, unless the number is 0."""
    return number.p.bit_length() - number.q.bit_length() + 1


def root_above(square: fmpq) -> fmpq:
    """A binary number that is at least √square, and above it by no more than a quarter."""
    half = magnitude(square) // 2 - 4
    return (math.isqrt((square * power(-2 * half)).floor()) + bool(square)) * power(half)
