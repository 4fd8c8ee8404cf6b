"""The symmetric matrix whose eigenpairs are wanted. It is known exactly, and handed out to any precision."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from reference.arrays import Array
from reference.certified.binary import Binary, Ratio
from reference.certified.integers import Factor, shifted
from reference.certified.rank import exact_rank

ROUNDING = 2  # no entry that `rounded` returns is further than this from the truth


class Symmetric(ABC):
    """A positive semidefinite matrix S, with S[i, i] ≤ 4^magnitudes[i] and a rank of at most `most_rank`."""

    def __init__(self, magnitudes: Array, most_rank: int) -> None:
        self.size, self.magnitudes, self.most_rank = len(magnitudes), magnitudes, most_rank
        self.flat = np.full(self.size, magnitudes.max())
        self._last: tuple[bytes, int, Factor] | None = None

    def rounded(self, exponents: Array, bits: int) -> tuple[Factor, int]:
        """C and `lift`, with C·2^lift within ROUNDING of S[i, j] · 2^(bits − exponents[i] − exponents[j])."""
        used = min(bits, self._exact_bits(exponents, bits))
        if self._last is None or self._last[:2] != (exponents.tobytes(), used):
            self._last = exponents.tobytes(), used, Factor(self._round(exponents, used))
        return self._last[2], bits - used

    def trace(self, bits: int) -> tuple[int, int, int]:
        """low, high and unit, with low·2^unit ≤ trace ≤ high·2^unit."""
        C, lift = self.rounded(self.flat, bits)
        total, error = sum(C.ints.diagonal()) << lift, ROUNDING * self.size
        return total - error, total + error, 2 * int(self.flat[0]) - bits

    def _exact_bits(self, exponents: Array, bits: int) -> int:
        """The bits at which nothing is rounded, or `bits` if there are none."""
        return bits

    @abstractmethod
    def _round(self, exponents: Array, bits: int) -> Array: ...

    @property
    @abstractmethod
    def rank(self) -> int:
        """The exact rank."""


class Rational(Symmetric):
    """S[i, j] = ints[i, j]·uᵢuⱼ/√(spreadᵢ·spreadⱼ), with the units u = 2^exponents/denominators.

    What it hands out depends on the value of S alone and not on the units, so equal data give equal bits.
    `rank_limit` is a further bound on the rank, which only saves time.
    """

    def __init__(
        self,
        ints: Array,
        exponents: Array,
        denominators: Array,
        most_rank: int,
        rank_limit: int,
        spreads: Sequence[Ratio] | None = None,
    ) -> None:
        self._ints, self._exponents, self._denominators, self._spreads = (
            ints,
            exponents,
            denominators,
            spreads,
        )
        self._rank_limit, self._fractional = min(most_rank, rank_limit), max(denominators) > 1
        diagonal = squares_in_units(ints.diagonal(), exponents, denominators)
        if spreads:
            diagonal = [(p * s, q * r) for (p, q), (r, s) in zip(diagonal, spreads, strict=True)]
        halves = [magnitude(p, q) if p else None for p, q in diagonal]
        beneath_all = min((half for half in halves if half is not None), default=0) - 32
        super().__init__(np.array([beneath_all if half is None else half for half in halves]), most_rank)

    def _round(self, exponents: Array, bits: int) -> Array:
        ints, lift = self._ints, self._exponents - exponents
        if self._spreads:
            # Each weight is off by under one part in 2^(size of the result + 3), so the two cost under 1/2.
            weights = inverse_roots(self._spreads, bits + 2 * int((self.magnitudes - exponents).max()) + 3)
            ints, lift = ints * weights.ints * weights.ints[:, None], lift + weights.exponents
        ints = shifted(ints, lift[:, None] + lift + bits)
        return ints // np.outer(self._denominators, self._denominators) if self._fractional else ints

    def _exact_bits(self, exponents: Array, bits: int) -> int:
        return (
            bits if self._spreads or self._fractional else 2 * max(0, *(exponents - self._exponents).tolist())
        )

    @cached_property
    def rank(self) -> int:
        return exact_rank(self._ints, self._rank_limit)


def squares_in_units(ints: Array, exponents: Array, denominators: Array) -> list[Ratio]:
    """Each of `ints` times the square of its unit, in lowest terms."""
    ratios = []
    for count, exponent, q in zip(ints, exponents.tolist(), denominators, strict=True):
        p, q = count << max(2 * exponent, 0), q * q << max(-2 * exponent, 0)
        common = math.gcd(p, q)
        ratios.append((p // common, q // common))
    return ratios


def magnitude(p: int, q: int) -> int:
    """An m with 4^(m − 2) < p/q < 4^m."""
    return (p.bit_length() - q.bit_length() + 2) // 2


def inverse_roots(squares: Sequence[Ratio], bits: int) -> Binary:
    """1/√square for each of `squares`, to one part in 2^bits."""
    return Binary.below([(q, p) for p, q in squares], max(bits, 16), root=True)
