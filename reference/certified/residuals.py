"""The leading bits of A @ C − diag(m) @ B, for integer matrices.

Nearly all of such a residual cancels. It is summed exactly, slice by slice, and only what is left is read.
"""

import numpy as np

from reference.arrays import Array
from reference.certified.integers import (
    Factor,
    bit_length,
    by_slices,
    convolve,
    product,
    shifted,
    slice_width,
)

LEADING = 60


def leading_bits(A: Factor, C: Factor, lift: int, m: Array, B: Factor) -> tuple[Array, int]:
    """⌊R/2^e⌋ in int64 for R = A @ C · 2^lift − diag(m) @ B, and the least e ≥ 0 that leaves LEADING bits."""
    if by_slices(A, C):
        R, low = _by_slices(A, C, lift, m, B)
    else:
        R, low = product(A, C, lift) - m[:, None] * B.ints, 0
    exponent = max(_length(R) + low - LEADING, 0) if R.any() else 0
    return shifted(R, low - exponent).astype(np.int64), exponent


def _by_slices(A: Factor, C: Factor, lift: int, m: Array, B: Factor) -> tuple[Array, int]:
    """⌊R/2^e⌋ and e, where e leaves LEADING bits or drops none."""
    width = slice_width(max(len(C.ints), B.bits // 16))  # B has fewer slices than that
    (a, a_low), (c, c_low), (b, b_low) = A.slices(width), C.slices(width), B.slices(width)
    # Both terms are laid on one ladder of levels, which starts at or below each.
    skipped = max(-((b_low - a_low - c_low - lift) // width), 0)
    low = a_low + c_low + lift - skipped * width
    first, second = convolve(a, c), _scale_rows(shifted(m, b_low - low), b, width)
    levels = np.zeros((max(skipped + len(first), len(second)), *B.ints.shape), np.int64)
    levels[skipped : skipped + len(first)] = first
    levels[: len(second)] -= second
    leading, dropped = _leading(levels, width)
    return leading, low + dropped


def _scale_rows(m: Array, slices: Array, width: int) -> Array:
    """The levels of diag(m) @ B: each row's slices times a Toeplitz matrix of the digits of its m."""
    count = bit_length(m) // width + 1
    digits = (np.abs(m)[:, None] >> width * np.arange(count) & (1 << width) - 1) * np.sign(m)[:, None]
    padded = np.pad(digits.astype(np.float64), [(0, 0), (len(slices) - 1,) * 2])
    toeplitz = np.lib.stride_tricks.sliding_window_view(padded, len(slices), axis=1)[:, :, ::-1]
    return np.asarray(
        (np.ascontiguousarray(toeplitz) @ slices.swapaxes(0, 1)).swapaxes(0, 1).astype(np.int64)
    )


def _leading(levels: Array, width: int) -> tuple[Array, int]:
    """⌊x/2^e⌋ and e, for x = Σ levels[s]·2^(s·width). The levels are overwritten with x's digits."""
    top = np.zeros(levels.shape[1:], np.int64)
    for level in levels:
        top += level
        np.bitwise_and(top, (1 << width) - 1, out=level)
        top >>= width
    for s in reversed(range(len(levels))):
        room = min(LEADING - _length(top), width)
        top <<= room
        top |= levels[s] >> width - room
        if room < width:
            return top, (s + 1) * width - room
    return top, 0


def _length(ints: Array) -> int:
    """The least b with −2^b ≤ x < 2^b for all of `ints`."""
    return max(int(ints.max()), ~int(ints.min())).bit_length()
