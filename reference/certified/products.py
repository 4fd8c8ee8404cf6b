"""Products of exact matrices, at the speed of BLAS. Each factor has one exponent for all its entries.

A product is taken slice by slice (Ozaki, Ogita, Oishi and Rump 2012). The digits are so narrow that every
partial sum of their products is an integer of at most 2⁵³, which float64 holds, in any order of summation.
"""

import math
from itertools import combinations_with_replacement

import numpy as np
from flint import fmpz_mat

from reference.arrays import Array
from reference.certified.digits import HALF, LONG, WIDTH, leading_floats
from reference.certified.exact import CACHED_ENTRIES, FEW, Exact, carried

MOST_TERMS = 2**53 // HALF**2  # in one exact sum of products of digits
MOST_INNER = 2**14  # LONG·MOST_INNER/MOST_TERMS sums of 2⁵³ fit in a level, which holds 2⁶²
_STACKED_ENTRIES = 2**20  # of the products of several slices that are taken in one call


def product(A: Exact, B: Exact) -> Exact:
    """A @ B, exactly."""
    if _is_small(A, B):
        # Not `@`: on objects, NumPy 2.4's frees an entry twice if Ctrl-C stops it.
        return Exact.of(np.dot(A.mantissas(), B.mantissas()), int(A.exponent) + int(B.exponent))
    A, B = A.sliced(), B.sliced()
    exponent = int(A.exponent) + int(B.exponent)
    if len(B) > MOST_INNER:
        return product(A[:, :MOST_INNER], B[:MOST_INNER]) + product(A[:, MOST_INNER:], B[MOST_INNER:])
    if min(len(A.slices), len(B.slices)) > LONG:
        entries = (fmpz_mat(A.mantissas().tolist()) * fmpz_mat(B.mantissas().tolist())).entries()
        return Exact.of(np.array(list(map(int, entries)), object).reshape(len(A), -1)) << exponent
    levels = np.zeros((len(A.slices) + len(B.slices) - 1, len(A), B.shape[1]), np.int64)
    _add_leading_levels(levels[::-1], A.slices[::-1], B.slices[::-1])
    return carried(levels, exponent)


def rough_product(A: Exact, B: Exact, unit: int) -> tuple[Exact, int]:
    """P and e, with each entry of P within 2^e of A @ B. Over m terms, 2^e is at most about 2^unit·m²/500.

    The levels above `unit` are exact. All the rest is one floating-point sum of products of tails, where a
    tail is the digits from some slice down. That saves about two levels, and may be a single product.
    """
    if _is_small(A, B):
        return product(A, B), unit - 2 * WIDTH
    A, B = A.sliced(), B.sliced()
    a, b, inner = A.slices[::-1], B.slices[::-1], len(B)
    depth = max(-((unit - A.top_unit - B.top_unit) // WIDTH), 0)  # the number of exact levels
    unit = A.top_unit + B.top_unit - WIDTH * depth
    if depth >= len(a) + len(b) - 1 or min(len(a), len(b)) > LONG or inner > MOST_INNER:
        return product(A, B), unit - WIDTH
    levels = np.zeros((depth + 2, len(A), B.shape[1]), np.int64)
    _add_leading_levels(levels[:1:-1], a, b)
    tails, size, count = np.zeros(levels.shape[1:]), 0.0, 0
    for s in range(max(depth - len(b) + 1, 0), min(depth + 1, len(a))):
        left = a[s].astype(np.float64) if s < depth else leading_floats(a[s:][::-1])
        right = leading_floats(b[depth - s :][::-1])
        tails += left @ right
        size += math.sqrt(np.einsum("ij,ij->i", left, left).max() * np.einsum("ij,ij->j", right, right).max())
        count += 1
    levels[1] = whole = np.rint(tails)
    tails -= whole
    tails *= 2.0**WIDTH
    levels[0] = tails
    # By Cauchy–Schwarz, `size` bounds the sum of the terms' magnitudes. A term meets at most inner + count
    # roundings, and four more in the making of its tails; 1% covers their products, and the rounding of size.
    # Cutting `tails` to a digit costs 2^−WIDTH, and the 2^−66 left out of each tail costs less than that.
    error = 1.01 * (inner + count + 4) * 2.0**-53 * size + 2.0 ** (1 - WIDTH)
    return carried(levels, unit - WIDTH), unit + math.frexp(error)[1]


def gram(A: Exact) -> Exact:
    """AᵀA, exactly."""
    A = A if A.few else A.sliced()
    if len(A.slices) > LONG or len(A) > MOST_INNER or A.few or A.slices.size < CACHED_ENTRIES // 8:
        return product(A.T, A)
    squares = Squares(A.shape[1])
    for start in range(0, len(A), MOST_TERMS):
        squares.add(A.slices[::-1, start : start + MOST_TERMS].astype(np.float64))
    return carried(squares.levels(2 * len(A.slices) - 1)[::-1], 2 * int(A.exponent))


def squared_lengths(A: Exact) -> Array:
    """The sum of the squares in each row, exactly: Python integers, in units of 4^exponent."""
    (rows, inner), count = A.shape, len(A.slices)
    if count > LONG or A.few or A.in_integers:
        return np.asarray((A.mantissas() ** 2).sum(axis=1))
    if inner > MOST_INNER:
        halves = (Exact(half) for half in np.array_split(A.slices, 2, axis=2))
        return np.asarray(sum(map(squared_lengths, halves)))
    pairs = np.zeros((rows, count, count), np.int64)
    step = max(4 * CACHED_ENTRIES // (count * min(inner, MOST_TERMS)), 1)
    for first in range(0, rows, step):
        for start in range(0, inner, MOST_TERMS):
            digits = A.slices[:, first : first + step, start : start + MOST_TERMS].astype(np.float64)
            products = digits.swapaxes(0, 1) @ digits.transpose(1, 2, 0)  # in each row, of each two slices
            pairs[first : first + step] += products.astype(np.int64)
    levels = np.zeros((2 * count - 1, rows), np.int64)
    for s in range(count):
        levels[s : s + count] += pairs[:, s].T
    return carried(levels).integers()


class Squares:
    """The levels of AᵀA, summed over batches of A's rows. Slices and levels start from the highest.

    AᵀB + BᵀA = (A + B)ᵀ(A + B) − AᵀA − BᵀB, and a symmetric product costs half of a general one. So what is
    summed is the square of each slice, and of the sum of each two. The sums hold 2¹⁸ rows.
    """

    def __init__(self, d: int) -> None:
        self._d = d
        self._sums: dict[tuple[int, int], Array] = {}

    def add(self, slices: Array) -> None:
        """Slices of digits in float64, with the rows in one batch or in a stack of them."""
        for a, b in combinations_with_replacement(range(len(slices)), 2):
            square = _square(slices[a] if a == b else slices[a] + slices[b])
            if (a, b) in self._sums:
                self._sums[a, b] += square
            else:
                self._sums[a, b] = square

    def levels(self, count: int) -> Array:
        """It needs every batch to have had equally many slices, and empties the sums."""
        levels, sums = np.zeros((count, self._d, self._d), np.int64), self._sums
        for a, b in sorted(sums, key=lambda pair: pair[0] == pair[1]):  # the others need those with a = b
            square = sums.pop((a, b))
            if a != b:
                square -= sums[a, a]
                square -= sums[b, b]
            levels[a + b] += square
        return levels


def _is_small(A: Exact, B: Exact) -> bool:
    """Whether A @ B is quicker in Python's integers."""
    return A.few and B.few and len(A) * B.shape[1] <= FEW


def _square(rows: Array) -> Array:
    """AᵀA in int64, for a matrix of integers in float64, or its sum over a stack of such.

    By Cauchy–Schwarz no partial sum passes the largest sum of squares of a column, so all are exact if that
    is at most 2⁵³. It is so for MOST_TERMS/4 rows, as an entry is at most two digits added. For more it is
    worked out: a sum of squares that comes out under 2⁵³ was not rounded. Otherwise the rows go in halves.
    """
    if 4 * rows.shape[-2] > MOST_TERMS and np.einsum("...ij,...ij->...j", rows, rows).max() >= 2.0**53:
        first, second = map(_square, np.array_split(rows, 2, axis=-2))
        return np.asarray(first + second)
    square = rows.swapaxes(-1, -2) @ rows
    return np.asarray(square.astype(np.int64) if rows.ndim == 2 else square.astype(np.int64).sum(axis=0))


def _add_leading_levels(levels: Array, a: Array, b: Array) -> None:
    """Add a[s] @ b[t] to levels[s + t], for those levels that there are. All three start from the highest."""
    if len(a) < len(b) and levels[:1].size < CACHED_ENTRIES // 8:  # loop over the fewer slices
        levels, a, b = levels.swapaxes(1, 2), b.swapaxes(1, 2), a.swapaxes(1, 2)
    step = max(_STACKED_ENTRIES // math.prod(levels.shape[1:]), 1)
    for start in range(0, b.shape[1], MOST_TERMS):
        left = a[: len(levels), :, start : start + MOST_TERMS].astype(np.float64, order="C")
        for t, piece in enumerate(b[: len(levels), start : start + MOST_TERMS]):
            right, wanted = piece.astype(np.float64), left[: len(levels) - t]
            for s in range(0, len(wanted), step):
                stack = wanted[s : s + step]
                products = (stack.reshape(-1, len(right)) @ right).reshape(len(stack), *levels.shape[1:])
                levels[s + t : s + t + len(stack)] += products.astype(np.int64)
