"""Binary numbers of any length and range, and their conversions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq

from reference.arrays import Array

_TWO = fmpq(2)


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
    def above(cls, numbers: Sequence[fmpq], bits: int) -> "Binary":
        """Rationals rounded upward, to at least `bits` significant bits."""
        exponents = [magnitude(number) - bits - 2 for number in numbers]
        ints = [int((x * power(-e)).ceil()) for x, e in zip(numbers, exponents, strict=True)]
        return cls(np.array(ints, dtype=object), np.array(exponents, dtype=np.int64))

    def floats(self) -> Array:
        """float64 values, each within one ulp. Raises OverflowError if one is too large."""
        try:
            mantissas, exponents = self.ints.astype(np.float64), self.exponents
        except OverflowError:
            mantissas, exponents = self.frexp()
        with np.errstate(over="ignore", under="ignore"):
            floats: Array = np.ldexp(mantissas, exponents.astype(np.int32))
        if not np.isfinite(floats).all():
            raise OverflowError("a value is too large for float64")
        return floats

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
        from mpmath import libmp, mp

        def mpf(mantissa: int, exponent: int) -> object:
            return mp.make_mpf(libmp.from_man_exp(mantissa, exponent))

        return np.asarray(np.frompyfunc(mpf, 2, 1)(self.ints, self.exponents))


def power(exponent: int) -> fmpq:
    """2^exponent."""
    return _TWO**exponent


def magnitude(number: fmpq) -> int:
    """An m with 2^(m−2) < |number| < 2^m, unless the number is 0."""
    return number.p.bit_length() - number.q.bit_length() + 1


def roots(square: fmpq, bits: int = 16) -> tuple[fmpq, fmpq]:
    """Binary numbers below and above √square, that differ by less than one part in 2^bits."""
    shift = bits + 2 - magnitude(square) // 2
    p, q = int(square.p), int(square.q)
    root = math.isqrt((p << 2 * shift) // q if shift >= 0 else p // (q << -2 * shift))
    unit = power(-shift)
    return root * unit, (root + (p > 0)) * unit
