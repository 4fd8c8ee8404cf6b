"""The one kind of exact array: binary numbers of any length, held as NumPy slices of their digits.

Sums and products are first formed digit by digit in int64, as *levels*, and then carried back into slices.
Python integers are made only on request.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arrays import Array, exact, fits_float64

WIDTH = 22  # bits in a digit: float64 holds the sum of 2,048 products of two
HALF = 1 << (WIDTH - 1)  # no digit is larger in magnitude
LONG = 40  # slices, past which a number leaves the range of float64, and Python's integers multiply faster
CACHED_ENTRIES = 2**16  # entries to handle at a time, to stay in cache
_BASE, _MASK = 2.0**WIDTH, (1 << WIDTH) - 1
_MOST_LIFT = 38  # bits by which a digit may be shifted within int64, with room to add eight such

Exponent = int | Array  # one for all the entries, or an array that broadcasts against them


@dataclass(eq=False, slots=True)
class Exact:
    """The numbers Σ slices[s]·2^(WIDTH·s + exponent). The slices are int32, and are never changed."""

    slices: Array
    exponent: Exponent = 0

    @classmethod
    def of(cls, integers: Any) -> "Exact":
        """Python integers."""
        integers = np.asarray(integers, object)
        flat = integers.ravel().tolist()
        count = (max(map(int.bit_length, flat), default=0) + 1) // WIDTH + 1
        # Adding HALF to every digit makes each number positive, so that its digits can be read off.
        offset, size = HALF * ((1 << (WIDTH * count)) // _MASK), WIDTH * count // 8 + 4
        raw = b"".join([(x + offset).to_bytes(size, "little") for x in flat])
        return _trimmed((_digits(raw, size, count) - HALF).reshape(count, *integers.shape), 0)

    @classmethod
    def of_words(cls, words: Array) -> "Exact":
        """Integers in little-endian two's complement, along the last axis of a uint64 array."""
        sign = words[..., -1:].view(np.int64) >> 63
        extended = np.concatenate([words, sign.view(np.uint64)], axis=-1, dtype="<u8")
        count = -(-64 * words.shape[-1] // WIDTH)
        levels = _digits(extended.tobytes(), 8 * extended.shape[-1], count).astype(np.int64)
        levels[-1] += sign.ravel() << WIDTH
        return carried(levels.reshape(count, *words.shape[:-1]))

    @classmethod
    def nearest(cls, numbers: Array, shift: Exponent = 0) -> "Exact":
        """The integers ⌊x·2^shift + 1/2⌋, for finite real numbers of any type."""
        if numbers.dtype.kind == "O":
            return cls.of(np.frompyfunc(_nearest, 2, 1)(numbers, shift))
        if numbers.dtype.kind != "f" and not fits_float64(numbers):
            levels = np.array([numbers & _MASK, numbers >> WIDTH]).astype(np.int64)
            return (carried(levels) << shift).rounded(0)
        return _nearest_to_floats(numbers.astype(np.result_type(numbers, np.float64), copy=False), shift)

    @classmethod
    def identity(cls, rows: int, columns: int | None = None) -> "Exact":
        return cls(np.eye(rows, columns, dtype=np.int32)[None])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.slices.shape[1:]

    @property
    def T(self) -> "Exact":
        exponent = self.exponent if isinstance(self.exponent, int) else np.atleast_2d(self.exponent).T
        return Exact(self.slices.swapaxes(1, 2), exponent)

    @property
    def top_unit(self) -> int:
        """The exponent of the highest slice, of numbers that share one."""
        return int(self.exponent) + WIDTH * (len(self.slices) - 1)

    def __len__(self) -> int:
        return int(self.slices.shape[1])

    def __getitem__(self, index: Any) -> "Exact":
        index, exponent = np.index_exp[index], self.exponent
        if not isinstance(exponent, int):
            exponent = np.broadcast_to(exponent, self.shape)[index]
        return _trimmed(self.slices[:, *index], exponent)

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
        short, long = sorted((self.slices, other.slices), key=len)
        exponent = self.exponent + other.exponent
        if len(short) > LONG:
            return Exact.of(self.mantissas() * other.mantissas()) << exponent
        levels = np.zeros((len(short) + len(long) - 1, *map(max, self.shape, other.shape)), np.int64)
        long = long.astype(np.int64)
        for s, piece in enumerate(short.astype(np.int64)):
            levels[s : s + len(long)] += piece * long
        return carried(levels, exponent)

    def sum(self, axis: int) -> "Exact":
        """Along an axis, of numbers that share one exponent."""
        return carried(self.slices.sum(axis=axis + 1, dtype=np.int64), int(self.exponent))

    def rounded(self, unit: Exponent) -> "Exact":
        """The nearest multiples of 2^unit, with halves rounded up."""
        return total([self], unit)

    def leading(self) -> tuple[Array, int]:
        """Floats F and e, with F·2^e off by under 2^−52·|F|·2^e + 2^(e − 66). It needs one exponent."""
        return in_floats(self.slices), self.top_unit

    def frexp(self) -> tuple[Array, Array]:
        """Float mantissas of magnitude 1/2 to 1, or 0, and exponents that no range limits."""
        floats, exponent = self._each_as_float()
        mantissas, powers = np.frexp(floats)
        return mantissas, powers + np.asarray(exponent, np.int32)

    @np.errstate(over="ignore", under="ignore")
    def floats(self) -> Array:
        """float64 values, each within one ulp. One that is too large becomes an infinity."""
        result = np.empty(self.shape)
        step = max(CACHED_ENTRIES // max(math.prod(self.shape[1:]), 1), 1)
        for start in range(0, len(self), step):
            floats, exponent = (self if len(self) <= step else self[start : start + step])._each_as_float()
            np.ldexp(floats, np.asarray(exponent, np.int32), out=result[start : start + step])
        return result

    def mantissas(self) -> Array:
        """The Python integers that 2^exponent multiplies."""
        parts, bits = self.slices.astype(np.int64), WIDTH
        while len(parts) > 1:  # neighbours are joined in pairs, so that a long number takes few steps
            parts = parts if bits == WIDTH else parts.astype(object, copy=False)
            joined = parts[::2].copy()
            joined[: len(parts) // 2] += parts[1::2] << bits
            parts, bits = joined, 2 * bits
        return parts.astype(object, copy=False)[0, ...]

    def integers(self) -> Array:
        """The numbers as Python integers, when no exponent is negative."""
        return np.asarray(self.mantissas() << self.exponent)

    def fractions(self) -> Array:
        return np.asarray(
            np.frompyfunc(lambda m, e: m * Fraction(2) ** e, 2, 1)(self.mantissas(), self.exponent)
        )

    def mpfs(self) -> Array:
        """The same numbers as mpmath's, whatever its precision is set to."""
        from mpmath import libmp, mp

        as_mpf = np.frompyfunc(lambda m, e: mp.make_mpf(libmp.from_man_exp(m, e)), 2, 1)
        return np.asarray(as_mpf(self.mantissas(), self.exponent))

    def _each_as_float(self) -> tuple[Array, Exponent]:
        """Horner's rule from the top. What each step rounds away is kept, and added back at the end."""
        slices, exponent = self.slices, self.exponent
        if len(slices) > LONG:  # keep five digits of each number, from its own first
            start = np.maximum(len(slices) - 5 - (slices[::-1] != 0).argmax(axis=0), 0)
            slices = np.take_along_axis(slices, np.add.outer(np.arange(5), start), axis=0)
            exponent = exponent + WIDTH * start
        floats = slices[-1].astype(np.float64)
        lost: Array | float = 0.0
        for count, digit in enumerate(slices[-2::-1], 2):
            lifted = floats * _BASE
            floats = lifted + digit
            if count * WIDTH > 53:
                lost = lost * _BASE + ((lifted - floats) + digit)
        return floats + lost, exponent


def total(terms: Sequence[Exact], unit: Exponent | None = None) -> Exact:
    """The sum of at most eight terms that broadcast. Given a `unit`, it is rounded to within 2^unit·3/4."""
    if unit is None:
        exponents = [term.exponent for term in terms]
        alike = all(isinstance(exponent, int) for exponent in exponents)
        unit = min(exponents) if alike else np.minimum.reduce(np.broadcast_arrays(*exponents))
    shifts = [_shift(term, unit) for term in terms]
    below = max(0, *(-(least // WIDTH) for _, least, _ in shifts))  # the levels that will be rounded away
    above = max(len(term.slices) + most // WIDTH for term, (_, _, most) in zip(terms, shifts, strict=True))
    shape = tuple(map(max, terms[0].shape, *(term.shape for term in terms)))
    levels = np.zeros((below + max(above, 1), *shape), np.int64)
    for term, (shift, least, most) in zip(terms, shifts, strict=True):
        whole = least // WIDTH
        if most - WIDTH * whole <= _MOST_LIFT:  # one run of levels can take every entry
            run = levels[below + whole : below + whole + len(term.slices)]
            run += (
                np.left_shift(term.slices, shift - WIDTH * whole, dtype=np.int64)
                if most != WIDTH * whole
                else term.slices
            )
        else:
            wholes, lifts = np.divmod(np.broadcast_to(shift, shape), np.int64(WIDTH))
            size = levels[0].size
            places = (below + wholes) * size + np.arange(size).reshape(shape)
            for s, piece in enumerate(term.slices):
                levels.reshape(-1)[s * size :][places] += piece << lifts
    return carried(levels, unit, below)


def assembled(shape: tuple[int, ...], parts: Iterable[tuple[Any, Exact]]) -> Exact:
    """Zeros, with each part put at its index in turn. The parts' exponents differ by multiples of WIDTH."""
    slices, unit = np.zeros((0, *shape), np.int32), None
    for index, part in parts:
        unit = int(part.exponent) if unit is None else unit
        start, misfit = divmod(int(part.exponent) - unit, WIDTH)
        if misfit:
            raise ValueError("the parts' digits do not line up")
        below, above = max(-start, 0), max(start + len(part.slices) - len(slices), 0)
        if below or above:
            old, slices = slices, np.zeros((below + len(slices) + above, *shape), np.int32)
            slices[below : below + len(old)] = old
            unit, start = unit - WIDTH * below, start + below
        index, stop = np.index_exp[index], start + len(part.slices)
        slices[:start, *index], slices[start:stop, *index], slices[stop:, *index] = 0, part.slices, 0
    return _trimmed(slices, unit or 0)


def carried(levels: Array, exponent: Exponent = 0, below: int = 0) -> Exact:
    """Σ levels[s]·2^(WIDTH·(s − below) + exponent), with the first `below` levels rounded away.

    The levels are int64, at most 2⁶² in magnitude, and are overwritten. With HALF added to each, an ordinary
    carry leaves digits from 0 to 2·HALF − 1, and these less HALF are the slices. They are unique, so equal
    numbers get equal slices. The HALF in the last level that is rounded away makes the rounding to nearest.
    """
    levels[max(below - 1, 0) :] += HALF
    carry = levels[0] >> WIDTH
    for level in levels[1:]:
        level += carry
        np.right_shift(level, WIDTH, out=carry)
    slices = np.empty((len(levels) - below + 2, *carry.shape), np.int32)
    carry += HALF + (HALF << WIDTH)
    slices[:-2], slices[-2], slices[-1] = levels[below:], carry, carry >> WIDTH  # each keeps its low 32 bits
    slices &= _MASK
    slices -= HALF
    return _trimmed(slices, exponent)


def in_floats(slices: Array) -> Array:
    """The top four slices as floats, in units of the highest: off by under 2^−52 of itself, plus 2^−66."""
    floats: Array = slices[-4:][0].astype(np.float64)
    for piece in slices[-4:][1:]:
        floats *= 1 / _BASE
        floats += piece
    return floats


def _trimmed(slices: Array, exponent: Exponent) -> Exact:
    """Without the slices at either end that are all zero."""
    start, stop = 0, len(slices)
    while stop > 1 and not np.count_nonzero(slices[stop - 1]):
        stop -= 1
    while start < stop - 1 and not np.count_nonzero(slices[start]):
        start += 1
    return Exact(slices[start:stop], exponent + WIDTH * start if start else exponent)


def _shift(term: Exact, unit: Exponent) -> tuple[Exponent, int, int]:
    """How far each entry lies above the unit, and the least and the most of that.

    An entry wholly beneath the unit is raised to lie only one digit beneath. It is then under 2^−22 units.
    """
    shift, lowest = term.exponent - unit, -WIDTH * (len(term.slices) + 1)
    if isinstance(shift, int):
        return (max(shift, lowest),) * 3
    shift = np.maximum(shift, lowest)
    return shift, int(shift.min()), int(shift.max())


def _digits(raw: bytes, size: int, count: int) -> Array:
    """The first `count` digits of little-endian numbers of `size` bytes, read from windows of four bytes."""
    windows = np.ndarray((size - 3, len(raw) // size), "<i4", raw, strides=(1, size))
    starts, skipped = np.divmod(np.arange(0, WIDTH * count, WIDTH, dtype=np.int32), 8)
    return np.asarray((windows[starts] >> skipped[:, None]) & _MASK)


def _nearest(number: Any, shift: int) -> int:
    p, q = exact(number).as_integer_ratio()
    p, q = p << max(shift, 0), q << max(-shift, 0)
    return (2 * p + q) // (2 * q)


@np.errstate(under="ignore")  # only what lies far beneath the last digit can underflow
def _nearest_to_floats(floats: Array, shift: Exponent) -> Exact:
    """Digits are cut from the top. Each step is exact: x − rint(x) is a float, and so is 2^WIDTH times it."""
    sizes = np.abs(floats)
    sizes = sizes.max(keepdims=True) if isinstance(shift, int) else sizes
    count = int((np.frexp(sizes)[1] + shift).max(initial=0, where=sizes > 0)) // WIDTH + 1
    if count > LONG:
        (mantissas, powers), bits = np.frexp(floats), np.finfo(floats.dtype).nmant + 1
        return (
            _nearest_to_floats(mantissas, bits) << np.where(floats == 0, 0, powers - bits + shift)
        ).rounded(0)
    rest = np.ldexp(floats, np.asarray(shift - WIDTH * (count - 1), np.int32), order="C")
    levels = np.empty((count, *floats.shape), np.int64)
    for level in levels[::-1]:
        level[...] = digit = np.rint(rest)
        rest -= digit
        rest *= _BASE
    levels[0] += rest == HALF  # rint takes a half to the even side
    return carried(levels)
