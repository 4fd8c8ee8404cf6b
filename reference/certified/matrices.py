"""The symmetric matrix whose eigenpairs are wanted. It is known exactly, and handed out to any precision."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.digits import WIDTH
from reference.certified.exact import Exact
from reference.certified.gram import Block, symmetric
from reference.certified.rank import exact_rank
from reference.certified.ratios import Ratio, floor_log, inverse_roots, whole_slices

_BENEATH = 32  # bits by which the magnitude of an empty row lies beneath all the others
_GUARD = 2 * WIDTH  # bits kept below the unit while an entry is weighted


class Symmetric(ABC):
    """A positive semidefinite matrix S, with S[i, i] ≤ 4^magnitudes[i] and a rank of at most `most_rank`."""

    def __init__(self, magnitudes: Array, most_rank: int) -> None:
        self.size, self.magnitudes, self.most_rank = len(magnitudes), magnitudes, most_rank
        self.flat = np.full(self.size, magnitudes.max())
        self._finest: dict[bytes, tuple[Exact, int]] = {}

    def rounded(self, weights: Array, bits: int) -> tuple[Exact, int]:
        """C and b ≥ bits, with each C[i, j] within 2^−b of S[i, j]/2^(weights[i] + weights[j]).

        No weight may be under its row's magnitude, so no entry passes 1.
        """
        if (weights < self.magnitudes).any():
            raise ArithmeticError("a guess is weighted too lightly, so nothing is proven")
        key = weights.tobytes()
        if key not in self._finest or self._finest[key][1] < bits:
            bits = whole_slices(bits + bits // 2) if key in self._finest else bits  # with room for the next
            self._finest[key] = self._round(weights, bits), bits
        return self._finest[key]

    def trace(self, bits: int) -> tuple[int, int, int]:
        """low, high and unit, with low·2^unit ≤ trace ≤ high·2^unit."""
        (C, bits), every = self.rounded(self.flat, bits), np.arange(self.size)
        total = sum((C[every, every] << bits).integers())
        return total - self.size, total + self.size, 2 * int(self.flat[0]) - bits

    @abstractmethod
    def _round(self, weights: Array, bits: int) -> Exact: ...

    @property
    @abstractmethod
    def rank(self) -> int:
        """The exact rank."""


class Integers(NamedTuple):
    """A symmetric matrix of integers, which is worked out a block at a time."""

    block: Block
    diagonal: Array
    is_long: Array


class Rational(Symmetric):
    """S[i, j] = integers[i, j]·uᵢuⱼ/√(squaresᵢ·squaresⱼ), with the units u = 2^exponents/denominators.

    What it hands out does not depend on the choice of exponents, so equal data give equal bits.
    `rank_limit` is a further bound on the rank, which only saves time.
    """

    def __init__(
        self,
        integers: Integers,
        exponents: Array,
        denominators: Array,
        squares: Sequence[Ratio] | None,
        most_rank: int,
        rank_limit: int,
    ) -> None:
        self.integers, self.exponents, self.denominators = integers, exponents, denominators
        self.squares, self.rank_limit = squares, rank_limit
        ratios = zip(squares or [(1, 1)] * len(exponents), denominators, strict=True)
        self._divisors = [(p * denominator**2, q) for (p, q), denominator in ratios]
        self._used = integers.diagonal != 0
        halves = [
            floor_log(entry * q, p) // 2 + 1 if entry else 0
            for entry, (p, q) in zip(integers.diagonal, self._divisors, strict=True)
        ]
        magnitudes, used = exponents + halves, int(self._used.sum())
        beneath_all = magnitudes[self._used].min() - _BENEATH if used else 0
        super().__init__(np.where(self._used, magnitudes, beneath_all), min(most_rank, used))

    def _round(self, weights: Array, bits: int) -> Exact:
        factors, shifts = None, self.exponents - weights
        if any(p != q for p, q in self._divisors):
            factors, powers = inverse_roots(self._divisors, bits + _GUARD)
            shifts = shifts + powers
        if self._used.any():
            shifts = np.where(
                self._used, shifts, shifts[self._used][0]
            )  # an empty row needs no shift of its own

        def block(rows: Array, columns: Array) -> Exact:
            entries: Exact = self.integers.block(rows, columns) << (shifts[rows, None] + shifts[columns])
            if factors is not None:
                # An entry is at most 4 before its two factors, so all but the last rounding cost 2^−40 units.
                entries = (entries.rounded(-bits - _GUARD) * factors[rows, None]).rounded(-bits - _GUARD)
                entries = entries * factors[None, columns]
            return entries.rounded(-bits)

        return symmetric(block, self.integers.is_long)

    @cached_property
    def rank(self) -> int:
        every = np.arange(self.size)
        rows = [
            self.integers.block(band, every).integers() for band in np.array_split(every, self.size // 64 + 1)
        ]
        return exact_rank(np.concatenate(rows), min(self.most_rank, self.rank_limit))
