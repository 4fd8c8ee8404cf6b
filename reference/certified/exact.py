"""The one kind of exact array: binary numbers of any length and range."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np

from reference.arrays import Array, fits_float64, ratio_of
from reference.certified import digits
from reference.certified.digits import LONG, WIDTH, Exponent

FEW = 128  # entries, up to which Python's integers do a job in less time than NumPy takes to start it
CACHED_ENTRIES = 2**16  # entries to handle at a time, to stay in cache


@dataclass(eq=False, slots=True)
class Exact:
    """The numbers Σ slices[s]·2^(WIDTH·s + exponent), for slices of digits as in digits.py.

    Numbers that came as Python integers, or are few, stay as a single slice of those until digits are needed.
    """

    slices: Array
    exponent: Exponent = 0

    @staticmethod
    def of(integers: Any, exponent: Exponent = 0) -> "Exact":
        """Python integers times 2^exponent."""
        return Exact(np.asarray(integers, object)[None], exponent)

    @staticmethod
    def of_words(words: Array) -> "Exact":
        """Integers in little-endian two's complement, along the last axis of a uint64 array."""
        return trimmed(digits.from_words(words))

    @staticmethod
    def identity(rows: int, columns: int | None = None) -> "Exact":
        return Exact(np.eye(rows, columns, dtype=np.int32)[None])

    @staticmethod
    def nearest(numbers: Array, shift: Exponent = 0) -> "Exact":
        """The integers ⌊x·2^shift + 1/2⌋, for finite real numbers of any type."""
        if are_python_integers(numbers):
            return Exact.of(numbers, shift).rounded(0)
        if numbers.dtype == object:
            return Exact.of(np.frompyfunc(_nearest, 2, 1)(numbers, shift))
        if numbers.dtype.kind != "f" and not fits_float64(numbers):
            return Exact(digits.from_native_integers(numbers), shift).rounded(0)
        floats = numbers.astype(np.result_type(numbers, np.float64), copy=False)
        if floats.size <= FEW and floats.dtype == np.float64:
            mantissas, powers = np.frexp(floats)
            return Exact.of((mantissas * 2.0**53).astype(np.int64), powers + (shift - 53)).rounded(0)
        sizes = np.abs(floats)
        sizes = sizes if np.shape(shift) == sizes.shape else sizes.max(axis=0)
        count = int((np.frexp(sizes)[1] + shift).max(initial=0, where=sizes > 0)) // WIDTH + 1
        if count <= LONG:
            return carried(digits.levels_of_floats(floats, shift, count))
        (mantissas, powers), bits = np.frexp(floats), np.finfo(floats.dtype).nmant + 1
        return (Exact.nearest(mantissas, bits) << np.where(floats == 0, 0, powers - bits + shift)).rounded(0)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.slices.shape[1:]

    @property
    def few(self) -> bool:
        return self.slices.size <= FEW * len(self.slices)

    @property
    def in_integers(self) -> bool:
        """Whether the numbers are held as Python integers."""
        return self.slices.dtype.hasobject

    @property
    def top(self) -> int:
        """An exponent whose power of two no entry reaches, for numbers that share one exponent."""
        if self.in_integers or self.few:
            return int(self.exponent) + max(map(int.bit_length, self.mantissas().flat))
        return self.top_unit + int(np.abs(self.slices[-1]).max() + 1).bit_length()

    @property
    def top_unit(self) -> int:
        """The exponent of the highest slice, for numbers that share one exponent."""
        return int(self.exponent) + WIDTH * (len(self.slices) - 1)

    @property
    def T(self) -> "Exact":
        exponent = self.exponent if isinstance(self.exponent, int) else np.atleast_2d(self.exponent).T
        return Exact(self.slices.swapaxes(1, 2), exponent)

    def __len__(self) -> int:
        return int(self.slices.shape[1])

    def __getitem__(self, index: Any) -> "Exact":
        index, exponent = np.index_exp[index], self.exponent
        if not isinstance(exponent, int):
            exponent = np.broadcast_to(exponent, self.shape)[index]
        return trimmed(self.slices[:, *index], exponent)

    def __lshift__(self, bits: Exponent) -> "Exact":
        """Times 2^bits, for bits of either sign."""
        return Exact(self.slices, self.exponent + bits)

    def __neg__(self) -> "Exact":
        return Exact(-self.slices, self.exponent)

    def __add__(self, other: "Exact") -> "Exact":
        return total([self, other])

    def __sub__(self, other: "Exact") -> "Exact":
        return total([self, -other])

    def __mul__(self, other: "Exact") -> "Exact":
        """Entry by entry. The two have equally many dimensions, and broadcast."""
        if math.prod(map(max, self.shape, other.shape)) > FEW:
            short, long = sorted((self.sliced(), other.sliced()), key=lambda factor: len(factor.slices))
            if len(short.slices) <= LONG:
                return trimmed(digits.multiplied(short.slices, long.slices), short.exponent + long.exponent)
        return Exact.of(self.mantissas() * other.mantissas(), self.exponent + other.exponent)

    def sum(self, axis: int) -> "Exact":
        """Along an axis, of numbers that share one exponent."""
        if self.in_integers:
            return Exact(self.slices.sum(axis=axis + 1), int(self.exponent))
        return carried(self.slices.sum(axis=axis + 1, dtype=np.int64), int(self.exponent))

    def rounded(self, unit: Exponent) -> "Exact":
        """The nearest multiples of 2^unit, with halves rounded up."""
        return total([self], unit)

    def sliced(self) -> "Exact":
        """The same numbers, held as digits."""
        return trimmed(digits.from_integers(self.slices[0]), self.exponent) if self.in_integers else self

    def mantissas(self) -> Array:
        """The Python integers that 2^exponent multiplies."""
        return self.slices[0, ...] if self.in_integers else digits.to_integers(self.slices)

    def integers(self) -> Array:
        """The numbers as Python integers, when no exponent is negative."""
        return np.asarray(self.mantissas() << self.exponent)

    def fractions(self) -> Array:
        as_fraction = np.frompyfunc(lambda m, e: m * Fraction(2) ** e, 2, 1)
        return np.asarray(as_fraction(self.mantissas(), self.exponent))

    def mpfs(self) -> Array:
        """The same numbers as mpmath's, whatever its precision is set to."""
        return np.asarray(_mpf_maker()(self.mantissas(), self.exponent))

    def leading(self) -> tuple[Array, int]:
        """Floats F and e, with F·2^e off by under 2^−52·|F|·2^e + 2^(e − 66). It needs one exponent."""
        if not self.few:
            sliced = self.sliced()
            return digits.leading_floats(sliced.slices), sliced.top_unit
        excess = max(self.top - int(self.exponent) - 4 * WIDTH, 0)
        return (self.mantissas() >> excess).astype(np.float64) * 2.0**-66, int(self.exponent) + excess + 66

    def frexp(self) -> tuple[Array, Array]:
        """Float mantissas of magnitude 1/2 to 1, or 0, and exponents that no range limits."""
        floats, exponents = self._each_as_float()
        mantissas, powers = np.frexp(floats)
        return mantissas, powers + exponents

    @np.errstate(over="ignore", under="ignore")
    def floats(self) -> Array:
        """float64 values, each within one ulp. One that is too large becomes an infinity."""
        step = max(CACHED_ENTRIES // max(math.prod(self.shape[1:]), 1), 1)
        if len(self) <= step:
            return np.asarray(np.ldexp(*self._each_as_float()))
        result = np.empty(self.shape)
        for start in range(0, len(self), step):
            np.ldexp(*self[start : start + step]._each_as_float(), out=result[start : start + step])
        return result

    def _each_as_float(self) -> tuple[Array, Array]:
        if self.in_integers and max(map(int.bit_length, self.slices.flat), default=0) <= WIDTH * LONG:
            return self.slices[0].astype(np.float64), np.asarray(self.exponent, np.int32)
        sliced = self.sliced()
        floats, exponents = digits.to_floats(sliced.slices)
        return floats, np.asarray(sliced.exponent + exponents, np.int32)


def total(terms: Sequence[Exact], unit: Exponent | None = None) -> Exact:
    """The sum of at most eight terms that broadcast. Given a `unit`, it is rounded to within 2^unit·3/4."""
    if unit is None:
        unit = reduce(_lower, (term.exponent for term in terms))
    if not all(term.few for term in terms):
        sliced = (term.sliced() for term in terms)
        return trimmed(digits.rounded_sum([(term.slices, term.exponent - unit) for term in sliced]), unit)
    shifts = [term.exponent - unit for term in terms]
    below = -min(0, *(shift if isinstance(shift, int) else int(shift.min()) for shift in shifts))
    shifted = (term.mantissas() << (shift + below) for term, shift in zip(terms, shifts, strict=True))
    return Exact.of(sum(shifted, (1 << below) >> 1) >> below, unit)


def assembled(shape: tuple[int, ...], parts: Iterable[tuple[Any, Exact]]) -> Exact:
    """Zeros, with each part put at its index in turn. The parts' exponents differ by multiples of WIDTH."""
    slices, unit = np.zeros((0, *shape), np.int32), None
    for index, given in parts:
        part = given.sliced()
        unit = int(part.exponent) if unit is None else unit
        start, misfit = divmod(int(part.exponent) - unit, WIDTH)
        if misfit:
            raise ValueError("the parts' digits do not line up")
        below, above = max(-start, 0), max(start + len(part.slices) - len(slices), 0)
        if below or above:
            old, slices = slices, np.zeros((below + len(slices) + above, *shape), np.int32)
            slices[below : below + len(old)] = old
            del old
            unit, start = unit - WIDTH * below, start + below
        index, stop = np.index_exp[index], start + len(part.slices)
        slices[:start, *index], slices[start:stop, *index], slices[stop:, *index] = 0, part.slices, 0
    return trimmed(slices, unit or 0)


def carried(levels: Array, exponent: Exponent = 0) -> Exact:
    """Σ levels[s]·2^(WIDTH·s + exponent), for int64 levels of at most 2⁶², which are overwritten."""
    return trimmed(digits.carried(levels), exponent)


def trimmed(slices: Array, exponent: Exponent = 0) -> Exact:
    """Without the slices at either end that are all zero."""
    start, stop = 0, len(slices)
    while stop > 1 and not np.count_nonzero(slices[stop - 1]):
        stop -= 1
    while start < stop - 1 and not np.count_nonzero(slices[start]):
        start += 1
    return Exact(slices[start:stop], exponent + WIDTH * start if start else exponent)


def are_python_integers(numbers: Array) -> bool:
    return numbers.dtype == object and set(map(type, numbers.flat)) == {int}


def _lower(a: Exponent, b: Exponent) -> Exponent:
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else np.minimum(a, b)


def _nearest(number: Any, shift: int) -> int:
    p, q = ratio_of(number)
    p, q = p << max(shift, 0), q << max(-shift, 0)
    return (2 * p + q) // (2 * q)


@cache
def _mpf_maker() -> Any:
    from mpmath import libmp, mp

    return np.frompyfunc(lambda mantissa, exponent: mp.make_mpf(libmp.from_man_exp(mantissa, exponent)), 2, 1)
