"""Exact arithmetic on matrices of Python integers, at the speed of BLAS.

A product is taken slice by slice (Ozaki, Ogita, Oishi and Rump 2012). The slices are integers so narrow that
every partial sum of their products is at most 2⁵³, so float64 holds it exactly, in any order of summation.
"""

from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpz_mat

from reference.arrays import Array

_MOST_SLICES = 48  # beyond this in both factors, FLINT's modular product is faster
_PANEL = 2**13  # entries converted at a time, to stay in cache


def shifted(ints: Array, by: Any) -> Array:
    """⌊ints · 2^by⌋, for one integer `by` or an array of them."""
    if isinstance(by, int):
        least = most = by
    elif by.size <= 100:
        least, most = min(amounts := by.ravel().tolist()), max(amounts)
    else:
        least, most = int(by.min()), int(by.max())
    if least == most:
        return ints if least == 0 else ints << least if least > 0 else ints >> -least
    if most <= 0:
        return np.asarray(ints >> -by)
    return np.asarray(ints << by if least >= 0 else ints << np.maximum(by, 0) >> np.maximum(-by, 0))


def up(x: int, by: int) -> int:
    """⌈x · 2^by⌉."""
    return x << by if by >= 0 else -(-x >> -by)


def bit_length(ints: Array) -> int:
    """The bits in the largest magnitude."""
    return max(map(int.bit_length, ints.ravel().tolist()))


def slice_width(terms: int) -> int:
    """The largest w for which a sum of so many products of integers up to 2^w is at most 2⁵³."""
    return (53 - (terms - 1).bit_length()) // 2


class Factor:
    """An integer matrix that keeps the forms in which it is multiplied, to be a factor more than once."""

    def __init__(self, ints: Array) -> None:
        self.ints, self.bits = ints, bit_length(ints)
        self._slices: dict[int, tuple[Array, int]] = {}

    def shifted(self, by: Array) -> "Factor":
        ints = shifted(self.ints, by)
        return self if ints is self.ints else Factor(ints)

    @cached_property
    def flint(self) -> fmpz_mat:
        return fmpz_mat(len(self.ints), len(self.ints.T), self.ints.ravel().tolist())

    def slices(self, width: int) -> tuple[Array, int]:
        if width not in self._slices:
            size, flat = 8 * (self.bits // 64 + 1), self.ints.ravel()
            panels = (flat[start : start + _PANEL].tolist() for start in range(0, len(flat), _PANEL))
            raw = b"".join(b"".join([x.to_bytes(size, "little", signed=True) for x in xs]) for xs in panels)
            self._slices[width] = slice_words(np.frombuffer(raw, "<u8").reshape(*self.ints.shape, -1), width)
        return self._slices[width]


def by_slices(A: Factor, B: Factor) -> bool:
    """Whether A @ B is best taken by slices. Both ways are exact."""
    (rows, terms), columns = A.ints.shape, B.ints.shape[1]
    shorter, longer = sorted((A.bits, B.bits))
    return rows * terms * columns > 3000 + 10 * longer and shorter < _MOST_SLICES * slice_width(terms)


def product(A: Array | Factor, B: Array | Factor, lift: int = 0) -> Array:
    """A @ B · 2^lift, exactly, for lift ≥ 0."""
    left, right = (A.ints if isinstance(A, Factor) else A), (B.ints if isinstance(B, Factor) else B)
    (rows, terms), columns = left.shape, right.shape[1]
    if rows * terms * columns <= 2000 or rows * columns <= 2 * (rows + columns):
        return shifted(left @ right, lift)
    a, b = (M if isinstance(M, Factor) else Factor(M) for M in (A, B))
    if by_slices(a, b):
        width = slice_width(terms)
        (left, left_low), (right, right_low) = a.slices(width), b.slices(width)
        return assemble(convolve(left, right), width, left_low + right_low + lift)
    entries = map(int, (a.flint * b.flint).entries())
    return shifted(np.fromiter(entries, object, rows * columns).reshape(rows, columns), lift)


def gram(rows: Array) -> Array:
    """rows @ rows.T, exactly."""
    width = slice_width(rows.shape[1])
    if len(rows) <= 8 or (factor := Factor(rows)).bits >= _MOST_SLICES * width:
        return product(rows, rows.T)
    slices, low = factor.slices(width)
    return assemble(convolve(slices, slices.swapaxes(1, 2)), width, 2 * low)


def squared_lengths(A: Factor) -> list[int]:
    """The sum of squares of each row, exactly."""
    width = slice_width(A.ints.shape[1])
    if A.ints.size < 1000 or A.bits >= 500 * width:
        return list((A.ints * A.ints).sum(axis=1))
    slices, low = A.slices(width)
    pairs = (slices.swapaxes(0, 1) @ slices.transpose(1, 2, 0)).astype(np.int64)
    levels = np.zeros((2 * len(slices) - 1, len(pairs)), np.int64)
    for s in range(len(slices)):
        levels[s : s + len(slices)] += pairs[:, s].T
    return list(assemble(levels, width, 2 * low))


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
    for a in range(0, len(left), step):
        stack = left[a : a + step].reshape(-1, left.shape[2])
        for b, piece in enumerate(right):
            products = (stack @ piece).reshape(-1, *levels.shape[1:])
            levels[a + b : a + b + len(products)] += products.astype(np.int64)
    return levels


def assemble(levels: Array, width: int, low: int = 0) -> Array:
    """Σ levels[s] · 2^(low + s·width) as Python integers, for int64 levels of at most 2⁶²."""
    flat = levels.reshape(len(levels), -1)
    if flat.shape[1] < 32 or len(levels) == 1:
        terms = [shifted(level.astype(object), low + s * width) for s, level in enumerate(levels)]
        return sum(terms[1:], terms[0])
    top = low + len(levels) * width
    size = (top + 63 - width) // 64 + 1
    ints: list[int] = []
    from_bytes = int.from_bytes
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
        ints += [from_bytes(raw, "little", signed=True) for raw in rows.ravel().tolist()]
    return np.fromiter(ints, object, len(ints)).reshape(levels.shape[1:])
