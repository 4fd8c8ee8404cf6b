"""Arrays of integers of any length as NumPy slices of their digits, from the lowest slice to the highest.

A digit lies from −HALF to HALF, and slice s counts units of 2^(WIDTH·s). Sums and products are first formed
digit by digit in int64, as *levels*, and then carried back into slices, which are int32.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from reference.arrays import Array

WIDTH = 22  # bits in a digit: float64 holds the sum of 2,048 products of two
HALF = 1 << (WIDTH - 1)
LONG = 40  # slices, past which a number leaves the range of float64, and Python's integers multiply faster
_BASE, _MASK = 2.0**WIDTH, (1 << WIDTH) - 1
_STRIP = 2**15  # entries whose levels stay in cache together
_MOST_SHIFT = 38  # bits by which a digit may be shifted within int64, with room to add eight such

Exponent = int | Array  # one for all the entries, or an array that broadcasts against them


def carried(levels: Array, below: int = 0) -> Array:
    """The slices of levels of at most 2⁶², which are overwritten. The first `below` are rounded away.

    With HALF added to each level, an ordinary carry leaves digits from 0 to 2·HALF − 1, and these less HALF
    are the slices. They are unique, so equal numbers get equal slices. The HALF in the last level that is
    rounded away makes the rounding to nearest, with halves up.
    """
    if levels[0].size > 2 * _STRIP and levels.shape[1] > 1:
        return _in_strips(levels.shape[1:], lambda rows: carried(levels[:, rows], below))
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
    return slices


def rounded_sum(terms: Sequence[tuple[Array, Exponent]]) -> Array:
    """The integers nearest to the sum of at most eight terms slices·2^shift, which broadcast.

    An entry more than a digit beneath the unit is raised to just that. It stays under 2^−22, so it cannot
    change the rounding of one term, and the rounding of several errs by under 3/4.
    """
    shape = np.broadcast_shapes(*(slices.shape[1:] for slices, _ in terms))
    if math.prod(shape) > 2 * _STRIP and shape[0] > 1:
        return _in_strips(shape, lambda rows: rounded_sum([_strip_of(*term, shape, rows) for term in terms]))
    shifts = [np.maximum(shift, -WIDTH * (len(slices) + 1)) for slices, shift in terms]
    # For each term, the lowest level that it reaches, and its greatest shift in bits.
    ranges = [(int(shift.min()) // WIDTH, int(shift.max())) for shift in shifts]
    below = max(0, *(-lowest for lowest, _ in ranges))
    above = max(
        1, *(len(slices) + most // WIDTH for (slices, _), (_, most) in zip(terms, ranges, strict=True))
    )
    levels = np.zeros((below + above, *shape), np.int64)
    for (slices, _), shift, (lowest, most) in zip(terms, shifts, ranges, strict=True):
        most_bits = most - WIDTH * lowest
        if most_bits <= _MOST_SHIFT:  # one run of levels can take every entry
            run = levels[below + lowest : below + lowest + len(slices)]
            run += np.left_shift(slices, shift - WIDTH * lowest, dtype=np.int64) if most_bits else slices
            continue
        # Otherwise each entry moves up by its own number of whole levels, and then by the bits left over.
        wholes, bits = np.divmod(np.broadcast_to(shift, shape), np.int64(WIDTH))
        size = levels[0].size
        places = (below + wholes) * size + np.arange(size).reshape(shape)
        for s, piece in enumerate(slices):
            levels.reshape(-1)[s * size :][places] += piece << bits
    return carried(levels, below)


def multiplied(short: Array, long: Array) -> Array:
    """Entry by entry, for slices of equally many dimensions that broadcast."""
    shape = map(max, short.shape[1:], long.shape[1:])
    levels, long = np.zeros((len(short) + len(long) - 1, *shape), np.int64), long.astype(np.int64)
    for s, piece in enumerate(short.astype(np.int64)):
        levels[s : s + len(long)] += piece * long
    return carried(levels)


def from_integers(integers: Array) -> Array:
    """Of Python integers. With HALF added to every digit each is positive, and its digits can be read off."""
    flat = integers.ravel().tolist()
    count = (max(map(int.bit_length, flat), default=0) + 1) // WIDTH + 1
    offset, size = HALF * ((1 << (WIDTH * count)) // _MASK), WIDTH * count // 8 + 4
    raw = b"".join([(x + offset).to_bytes(size, "little") for x in flat])
    return (_unsigned_digits(raw, size, count) - HALF).reshape(count, *integers.shape)


def from_words(words: Array) -> Array:
    """Integers in little-endian two's complement, along the last axis of a uint64 array."""
    sign = words[..., -1:].view(np.int64) >> 63
    extended = np.concatenate([words, sign.view(np.uint64)], axis=-1, dtype="<u8")
    count = -(-64 * words.shape[-1] // WIDTH)
    levels = _unsigned_digits(extended.tobytes(), 8 * extended.shape[-1], count).astype(np.int64)
    levels[-1] += sign.ravel() << WIDTH
    return carried(levels.reshape(count, *words.shape[:-1]))


def from_native_integers(integers: Array) -> Array:
    return carried(np.array([integers & _MASK, integers >> WIDTH]).astype(np.int64))


@np.errstate(under="ignore")  # only what lies far beneath the last digit can underflow
def levels_of_floats(floats: Array, shift: Exponent, count: int) -> Array:
    """⌊floats·2^shift + 1/2⌋, which must be under 2^(WIDTH·count), for a count of at most LONG.

    Digits are cut from the top. Each step is exact: x − rint(x) is a float, and so is 2^WIDTH times it.
    """
    rest = np.ldexp(floats, np.asarray(shift - WIDTH * (count - 1), np.int32), order="C")
    levels, digit = np.empty((count, *floats.shape), np.int64), np.empty_like(rest)
    for s in reversed(range(count)):
        levels[s] = np.rint(rest, out=digit)
        rest -= digit
        if s:
            rest *= _BASE
    levels[0] += rest == 0.5  # rint takes a half to the even side
    return levels


def to_integers(slices: Array) -> Array:
    """Python integers. Neighbouring digits are joined in pairs, so that a long number takes few steps."""
    parts, bits = slices.astype(np.int64), WIDTH
    while len(parts) > 1:
        parts = parts if bits == WIDTH else parts.astype(object, copy=False)
        joined = parts[::2].copy()
        joined[: len(parts) // 2] += parts[1::2] << bits
        parts, bits = joined, 2 * bits
    return parts.astype(object, copy=False)[0, ...]


def to_floats(slices: Array) -> tuple[Array, Exponent]:
    """Floats F and e, with each F·2^e the number rounded to 53 bits.

    This is Horner's rule from the top. What each step rounds away is kept, and added back at the end.
    """
    start: Exponent = 0
    if len(slices) > LONG:  # keep five digits of each number, from its own first
        start = np.maximum(len(slices) - 5 - (slices[::-1] != 0).argmax(axis=0), 0)
        slices = np.take_along_axis(slices, np.add.outer(np.arange(5), start), axis=0)
    floats = slices[-1].astype(np.float64)
    lost: Array | float = 0.0
    for s in reversed(range(len(slices) - 1)):
        shifted = floats * _BASE
        floats = shifted + slices[s]
        if s and (len(slices) - s) * WIDTH > 53:  # the digits so far may not fit, so this step may round
            lost = (lost + ((shifted - floats) + slices[s])) * _BASE
        elif s == 0 and len(slices) > 3:  # with three slices or fewer, no earlier step rounded
            floats = shifted + (slices[s] + lost)
    return floats, WIDTH * start


def leading_floats(slices: Array) -> Array:
    """The top four slices as floats, in units of the highest: off by under 2^−52 of itself, plus 2^−66."""
    floats: Array = slices[-4:][0].astype(np.float64)
    for piece in slices[-4:][1:]:
        floats *= 1 / _BASE
        floats += piece
    return floats


def _in_strips(shape: tuple[int, ...], slices_of: Callable[[slice], Array]) -> Array:
    """The slices of a large array, worked out a few rows at a time. A strip's missing top slices are 0."""
    step = max(_STRIP // math.prod(shape[1:]), 1)
    slices = np.zeros((0, *shape), np.int32)
    for start in range(0, shape[0], step):
        strip = slices_of(slice(start, start + step))
        if len(strip) > len(slices):
            shorter, slices = slices, np.zeros((len(strip), *shape), np.int32)
            slices[: len(shorter), :start] = shorter[:, :start]
        slices[: len(strip), start : start + step] = strip
    return slices


def _strip_of(slices: Array, shift: Exponent, shape: tuple[int, ...], rows: slice) -> tuple[Array, Exponent]:
    """Some rows of a term of a sum of this shape. What broadcasts down the rows stays whole."""
    if isinstance(shift, np.ndarray) and shift.ndim == len(shape) and len(shift) > 1:
        shift = shift[rows]
    return slices[:, rows] if slices.shape[1] > 1 else slices, shift


def _unsigned_digits(raw: bytes, size: int, count: int) -> Array:
    """The first `count` digits of little-endian numbers of `size` bytes, read from windows of four bytes."""
    windows = np.ndarray((size - 3, len(raw) // size), "<i4", raw, strides=(1, size))
    starts, skipped = np.divmod(np.arange(0, WIDTH * count, WIDTH, dtype=np.int32), 8)
    return np.asarray((windows[starts] >> skipped[:, None]) & _MASK)
