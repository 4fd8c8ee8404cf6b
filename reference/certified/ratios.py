"""Rational numbers as pairs of Python integers, which need not be in lowest terms, and their roundings."""

import math
from collections.abc import Iterable

import numpy as np

from reference.arrays import Array
from reference.certified.digits import WIDTH
from reference.certified.exact import Exact

Ratio = tuple[int, int]  # a numerator and a positive denominator


def up(x: int, shift: int) -> int:
    """⌈x·2^shift⌉."""
    return x << shift if shift >= 0 else -((-x) >> (-shift))


def times_power(p: int, q: int, shift: int) -> Ratio:
    """p/q·2^shift."""
    return (p << shift, q) if shift >= 0 else (p, q << -shift)


def floor_log(p: int, q: int) -> int:
    """The k with 2^k ≤ p/q < 2^(k + 1), for positive p."""
    k = p.bit_length() - q.bit_length()
    return k if (p >> k if k >= 0 else p << -k) >= q else k - 1


def whole_slices(bits: int) -> int:
    """The least precision, of so many bits or more, at which numbers up to 1 fill their slices.

    Two more bits are held: one for the 1 itself, and one for the sign.
    """
    return bits + (-2 - bits) % WIDTH


def below(ratios: Iterable[Ratio], bits: int, exponent: int = 0, root: bool = False) -> tuple[Array, Array]:
    """Each p/q·2^exponent ≥ 0, or its root, rounded down to exactly `bits` bits: mantissas and exponents."""
    mantissas, exponents, degree = [], [], 2 if root else 1
    for p, q in ratios:
        shift = bits - 1 - (floor_log(p, q) + exponent) // degree if p else 0
        p, q = times_power(p, q, degree * shift + exponent)
        mantissas.append(math.isqrt(p // q) if root else p // q)
        exponents.append(-shift)
    return np.array(mantissas, object), np.array(exponents, np.int64)


def inverse_roots(squares: Iterable[Ratio], bits: int) -> tuple[Exact, Array]:
    """Each 1/√square as f·2^e, with f from 1/2 to 1 and short by under 2^−bits."""
    mantissas, exponents = below([(q, p) for p, q in squares], bits, root=True)
    return Exact.of(mantissas, -bits), exponents + bits
