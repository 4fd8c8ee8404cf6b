"""Exact arithmetic on matrices of Python integers, at the speed of BLAS.

A product is taken slice by slice (Ozaki, Ogita, Oishi and Rump 2012). The slices are integers so narrow that
every partial sum of their products is at most 2⁵³, so float64 holds it exactly, in any order of summation.
"""

from functools import cached_property, partial
from typing import Any

import numpy as np
from flint import fmpz_mat

from reference.arrays import Array

_MOST_SLICES = 48  # beyond this in both factors, FLINT's modular product is faster
_PANEL = 2**14  # entries converted at a time, to stay in cache
_from_bytes = partial(int.from_bytes, byteorder="little", signed=True)


def shifted(ints: Array, by: Any) -> Array:
    """⌊ints · 2^by⌋, for one integer `by` or an array of them."""
    least, most = (by, by) if isinstance(by, int) else (int(by.min()), int(by.max()))
    if least == most:
        return ints if least == 0 else ints << least if least > 0 else ints >> -least
    if most <= 0:
        return np.asarray(ints >> -by)
    return np.asarray(ints << by if least >= 0 else ints << np.maximum(by, 0) >> np.maximum(-by, 0))


def squared_lengths(ints: Array) -> list[int]:
    """The sum of squares of each row."""
    return list((ints[:, None, :] @ ints[:, :, None]).ravel())


def bit_length(ints: Array) -> int:
    """The bits in the largest magnitude."""
    return max(map(int.bit_length, ints.ravel().tolist()))


def slice_width(terms: int) -> int:
    """The largest w for which a sum of so many products of integers up to 2^w is at most 2⁵³."""
    return (53 - (terms - 1).bit_length()) // 2


class Factor:
    """An integer matrix that keeps the forms in which it is multiplied, to be a factor more than once."""

    def __init__(self, ints: Array) -> None:
        self.ints = ints
        self._slices: dict[int, tuple[Array, int]] = {}

    @cached_property
    def bits(self) -> int:
        return bit_length(self.ints)

    @cached_property
    def flint(self) -> fmpz_mat:
        return fmpz_mat(*self.ints.shape, self.ints.ravel().tolist())

    def slices(self, width: int) -> tuple[Array, int]:
        if width not in self._slices:
            size = 8 * (self.bits // 64 + 1)
            raw = b"".join([x.to_bytes(size, "little", signed=True) for x in self.ints.ravel().tolist()])
            self._slices[width] = slice_words(np.frombuffer(raw, "<u8").reshape(*self.ints.shape, -1), width)
        return self._slices[width]


def product(A: Array | Factor, B: Array | Factor) -> Array:
    """A @ B, exactly."""
    a, b = (M if isinstance(M, Factor) else Factor(M) for M in (A, B))
    (rows, terms), columns = a.ints.shape, b.ints.shape[1]
    if rows * terms * columns <= 2000 or rows * columns <= 2 * (rows + columns):
        return np.asarray(a.ints @ b.ints)
    width = slice_width(terms)
    shorter, longer = sorted((a.bits // width, b.bits // width))
    if rows * terms * columns > 1000 * longer:
        (left, left_low), (right, right_low) = a.slices(width), b.slices(width)
        if shorter < _MOST_SLICES or min(len(left), len(right)) <= _MOST_SLICES:
            return assemble(convolve(left, right), width, left_low + right_low)
    entries = map(int, (a.flint * b.flint).entries())
    return np.fromiter(entries, object, rows * columns).reshape(rows, columns)


def gram(rows: Array) -> Array:
    """rows @ rows.T, exactly."""
    return product(rows, rows.T)


def slice_words(words: Array, width: int) -> tuple[Array, int]:
    """Float slices and a `low` such that Σ slices[s] · 2^(low + s·width) is the integers in `words`.

    The last axis of `words` is little-endian two's complement. No slice reaches 2^width in magnitude.
    """
    planes = list(np.ascontiguousarray(np.moveaxis(words, -1, 0)))
    sign = (planes[-1].view(np.int64) >> 63).view(np.uint64)
    used = sum(int(np.bitwise_or.reduce(plane, None)) << 64 * i for i, plane in enumerate(planes))
    unlike_sign = sum(
        int(np.bitwise_or.reduce(plane ^ sign, None)) << 64 * i for i, plane in enumerate(planes)
    )
    low = max((used & -used).bit_length() - 1, 0)
    offsets = range(low, max(unlike_sign.bit_length(), low) + 1, width)
    planes.append(sign)
    slices = np.empty((len(offsets), *sign.shape))
    for out, offset in zip(slices, offsets, strict=True):
        word, bit = divmod(offset, 64)
        window = planes[word] >> bit
        if bit + width > 64:
            window |= planes[word + 1] << (64 - bit)
        if offset == offsets[-1]:  # the top slice carries the sign
            out[...] = window.view(np.int64) << (64 - width) >> (64 - width)
        else:
            out[...] = window.view(np.int64) & ((1 << width) - 1)
    return slices, low


def convolve(left: Array, right: Array) -> Array:
    """levels[s] = Σ left[a] @ right[b] over a + b = s. One of the two has at most 512 slices."""
    levels = np.zeros((len(left) + len(right) - 1, left.shape[1], right.shape[2]), np.int64)
    step = max(2**20 // levels[0].size, 1)
    for a, piece in enumerate(left):
        for b in range(0, len(right), step):
            products = piece @ right[b : b + step]
            levels[a + b : a + b + len(products)] += products.astype(np.int64)
    return levels


def assemble(levels: Array, width: int, low: int = 0) -> Array:
    """Σ levels[s] · 2^(low + s·width) as Python integers, for int64 levels of at most 2⁶²."""
    flat = levels.reshape(len(levels), -1)
    if flat.shape[1] < 64 or len(levels) == 1:
        terms = [shifted(level.astype(object), low + s * width) for s, level in enumerate(levels)]
        return sum(terms[1:], terms[0])
    top = low + len(levels) * width
    size = (top + 63 - width) // 64 + 1
    ints: list[int] = []
    for start in range(0, flat.shape[1], _PANEL):
        panel = flat[:, start : start + _PANEL]
        words = np.zeros((size + 1, panel.shape[1]), np.int64)
        carry = np.zeros(panel.shape[1], np.int64)
        for s, level in enumerate(panel):
            carry += level
            digit = carry & ((1 << width) - 1)
            carry >>= width
            word, bit = divmod(low + s * width, 64)
            words[word] |= digit << bit
            if bit + width > 64:
                words[word + 1] |= digit >> (64 - bit)
        word, bit = divmod(top, 64)
        words[word] |= carry << bit
        words[word + 1 :] = carry >> min(64 - bit, 63)  # at most one word of these is kept
        rows = np.ascontiguousarray(words[:size].T, "<i8").view(f"V{8 * size}")
        ints += map(_from_bytes, rows.ravel().tolist())
    return np.fromiter(ints, object, len(ints)).reshape(levels.shape[1:])
