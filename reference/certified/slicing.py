"""The column sums and XᵀX of floating-point data, by the quickest exact route.

Each column is cut into digits, downward from its largest entry. Three slices hold nearly all of ordinary
float64 data, and what is left over is a sparse fourth. Rows that reach further down are left to the caller.
"""

import math
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.digits import WIDTH
from reference.certified.exact import CACHED_ENTRIES, Exact, carried
from reference.certified.products import MOST_TERMS, Squares

MOST_ROWS = 2**17  # a row adds at most 6·4^(WIDTH − 1) to a level, which holds 2⁶²
_MOST_DENSE = 5  # slices
_SPARSE = 1 / 50  # the share of non-zeros under which a slice is multiplied faster as a sparse matrix
_ONE_CORE = 439_776  # OpenBLAS shares out a larger XᵀX among threads, at a loss when X is narrow
_FEWEST_ROWS = 32  # in a batch that stays under that
_NARROW_BATCH = MOST_TERMS // 4  # rows, whose products are exact without a check
_BROAD_BATCH = 2560  # rows, whose products are exact for ordinary data, as `Squares` checks
_SAMPLE_ROWS = 64  # from which the number of dense slices is chosen
_LEAST_TOP = -990  # so that 2^(WIDTH − top) is a float


class Sliced(NamedTuple):
    """The sums and products of some rows, whose column j counts units of 2^exponents[j]."""

    sums: Exact
    products: Exact
    exponents: Array
    left_out: Array  # the indices of the other rows


def is_narrow(d: int) -> bool:
    """Whether each product is small enough for BLAS to keep it on one core, which leaves the others to us."""
    return _FEWEST_ROWS * d * (d + 1) <= _ONE_CORE


@np.errstate(under="ignore")  # an entry that underflows is noticed, and its row is left out
def sums_and_products(X: Array) -> Sliced:
    """Of at most MOST_ROWS rows whose entries float64 holds."""
    (n, d), tops = X.shape, _tops(X)
    scales = np.ldexp(1.0, WIDTH - 1 - tops)  # these bring each entry under 2^(WIDTH − 1)
    stride = (n // _SAMPLE_ROWS) | 1  # odd, so that rows which alternate are both sampled
    depth = _dense_slices(X[::stride] * scales)
    batch, step = _batch_and_block_rows(n, d)
    squares, sums, sparse = Squares(d), np.zeros((depth + 1, d), np.int64), _SparseSlice(depth, d)
    buffer, left_out = np.empty((depth, step, d)), []
    for start in range(0, n, step):
        block = X[start : start + step]
        slices = buffer[:, : len(block)]
        rows, columns, digits = _cut(block, scales, slices)
        deep = np.unique(rows[digits != np.rint(digits)])  # the rows that reach beneath the sparse slice
        if len(deep):
            slices[:, deep], digits[np.isin(rows, deep)] = 0, 0
            left_out.append(start + deep)
        sparse.add(rows, columns, digits, slices)
        sums[:depth] += (np.ones(len(block)) @ slices).astype(np.int64)
        if 4 * len(deep) > len(block):  # too many rows of zeros to be worth multiplying
            slices = np.delete(slices, deep, axis=1)
        whole = slices.shape[1] // batch * batch if step > batch else 0
        for batches in slices[:, :whole].reshape(depth, -1, batch, d), slices[:, whole:]:
            if batches.size:
                squares.add(batches)
    levels = squares.levels(2 * depth + 1)
    sparse.add_to(sums, levels)
    others = np.concatenate(left_out) if left_out else np.empty(0, np.intp)
    return Sliced(carried(sums[::-1]), carried(levels[::-1]), tops + 1 - WIDTH * (depth + 1), others)


class _SparseSlice:
    """What the last, sparse slice L adds to the sums and products: its own, LᵀL, and LᵀA for each slice A."""

    def __init__(self, depth: int, d: int) -> None:
        self._depth, self._d = depth, d
        self._sums, self._crosses = np.zeros(d, np.int64), np.zeros((depth + 1, d, d), np.int64)
        self._waiting: list[tuple[Array, Array, Array, Array]] = []
        self._rows = 0

    def add(self, rows: Array, columns: Array, digits: Array, slices: Array) -> None:
        """The entries of L, in the order of their rows, and the dense slices of the same block."""
        if not len(rows):
            return
        used, places = np.unique(rows, return_inverse=True)
        self._waiting.append((self._rows + places, columns, digits, slices[:, used]))
        self._rows += len(used)
        if self._rows > MOST_TERMS // 4:
            self._multiply()

    def add_to(self, sums: Array, levels: Array) -> None:
        self._multiply()
        if self._crosses[-1].any():
            sums[-1] += self._sums
            levels[-1] += self._crosses[-1]
            for level, cross in zip(levels[self._depth :], self._crosses[:-1], strict=False):
                level += cross
                level += cross.T

    def _multiply(self) -> None:
        if not self._waiting:
            return
        from scipy.sparse import csr_array

        *entries, blocks = zip(*self._waiting, strict=True)
        rows, columns, digits = map(np.concatenate, entries)
        dense = np.concatenate(blocks, axis=1) if len(blocks) > 1 else blocks[0]
        for start in range(0, self._rows, MOST_TERMS):  # so that every sum is exact
            own, part = (rows >= start) & (rows < start + MOST_TERMS), dense[:, start : start + MOST_TERMS]
            Lt = csr_array((digits[own], (columns[own], rows[own] - start)), (self._d, part.shape[1]))
            self._sums += Lt.sum(axis=1).astype(np.int64)
            own_square = (Lt @ Lt.T).tocoo()
            self._crosses[-1][own_square.coords] += own_square.data.astype(np.int64)
            for cross, piece in zip(self._crosses, part, strict=False):
                cross += (Lt @ piece).astype(np.int64)
        self._waiting, self._rows = [], 0


def _batch_and_block_rows(n: int, d: int) -> tuple[int, int]:
    """The rows in one product, and in one block of whole batches that stays in cache."""
    if is_narrow(d):
        batch = min(_ONE_CORE // (d * (d + 1)), _NARROW_BATCH)
    else:
        batch = math.ceil(n / math.ceil(n / _BROAD_BATCH))  # of even sizes
    batches = min(2 * CACHED_ENTRIES // (batch * d), math.ceil(n / batch))
    return batch, batch * max(batches, 1)


def _cut(block: Array, scales: Array, slices: Array) -> tuple[Array, Array, Array]:
    """Fill the slices, and return the rows, columns and sizes of what remains, in units of the next digit.

    Every operation is exact: x − rint(x) is a float, and so is its product with a power of two.
    """
    d, found = block.shape[1], []
    step = max(CACHED_ENTRIES // (2 * d), 1)
    for start in range(0, len(block), step):
        rows = block[start : start + step]
        rest = np.multiply(rows, scales, order="C")
        if scales.min() < 1:
            rest[(rest == 0) & (rows != 0)] = 2.0**-1000  # it underflowed: keep its row from passing
        for count, piece in enumerate(slices[:, start : start + step], 1):
            np.rint(rest, out=piece)
            rest -= piece
            if count < len(slices):
                rest *= 2.0**WIDTH
        places = np.flatnonzero(rest != 0)
        found.append((start * d + places, rest.reshape(-1)[places]))
    places, sizes = map(np.concatenate, zip(*found, strict=True))
    return *np.divmod(places, d), sizes * 2.0**WIDTH


def _dense_slices(sample: Array) -> int:
    """How many slices leave a sparse remainder, in a sample of the scaled rows."""
    for depth in range(1, _MOST_DENSE):
        sample = (sample - np.rint(sample)) * 2.0**WIDTH
        if np.count_nonzero(sample) <= _SPARSE * sample.size:
            return depth
    return _MOST_DENSE


def _tops(X: Array) -> Array:
    """For each column a t with every |entry| < 2^t."""
    n, d = X.shape
    fold = 256 // d if X.flags.c_contiguous else 0  # NumPy reduces long rows faster than short ones
    parts = [X[: n - n % fold].reshape(-1, fold * d), X[n - n % fold :]] if fold else [X]
    ends = [end(part, axis=0).reshape(-1, d) for part in parts if part.size for end in (np.min, np.max)]
    largest = np.abs(np.concatenate(ends).astype(np.float64)).max(axis=0)
    return np.asarray(np.maximum(np.frexp(largest)[1], _LEAST_TOP), np.int64)
