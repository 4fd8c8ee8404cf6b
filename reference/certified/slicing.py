"""Exact products of floating-point data, without making a Python integer of each entry.

Each column is cut, downward from its largest entry, into integer slices that BLAS multiplies exactly (see
integers.py). Three slices hold nearly every row of ordinary data. The rows that reach further down are set
aside and cut deeper. Only a few long columns, whose entries span many slices, go through Python.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from reference.arrays import Array
from reference.certified.binary import Binary
from reference.certified.integers import Factor, assemble, convolve, gram, product, slice_width

_DEEP = 5  # slices for the rows that are set aside
_DEEPER = 8, 12, 18, 26, 36  # while many columns are longer than that; the last stays clear of underflow
_CACHED_ENTRIES = 2**17
_ONE_CORE = 439_776  # OpenBLAS shares out a larger XᵀX among threads, at a loss when X is narrow
_HALVED = range(83, 117)  # too wide for 64 rows to stay under that, unless taken in halves


def most_rows(d: int) -> int:
    """The most that `sums_and_products` takes. A row adds at most 5·4^(width − 1) to an int64 level."""
    return 1 << 61 - 2 * slice_width(_batch_rows(d))


def is_narrow(d: int) -> bool:
    """Whether each product is small enough for BLAS to keep it on one core, which leaves the others to us."""
    return d <= _HALVED[-1]


def sums_and_products(X: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Terms that add up to X's column sums, as s[j]·2^e[j], and to XᵀX, as P[i, j]·2^(e[i] + e[j])."""
    d, sums, depth = X.shape[1], _Sums(X), _DEEP
    rest = X[sums.add(X, depth=2 if X.dtype.kind == "f" and X.dtype.itemsize <= 4 else 3)].astype(np.float64)
    long = _too_long(rest, sums.tops, depth * sums.width)
    for deeper in _DEEPER:
        if len(long) <= 1 + d // 16 or len(rest) < d:
            break
        rest, depth = rest[sums.add(rest, depth)], deeper
        long = _too_long(rest, sums.tops, depth * sums.width)
    beyond = rest[:, long]
    rest[:, long] = 0
    sums.add(rest, depth)
    yield sums.totals()
    step = max(2**14 // max(len(long), 1), d)
    for start in range(0, len(rest) if len(long) else 0, step):
        yield _with_long_columns(rest[start : start + step], long, Binary.of(beyond[start : start + step]))


def _with_long_columns(rest: Array, long: Array, tail: Binary) -> tuple[Array, Array, Array]:
    """What the columns `tail` add to the sums and products, when they fill the `long` columns of `rest`."""
    d, cross = rest.shape[1], times(tail.ints.T, rest)
    s, P, e = np.zeros(d, object), np.zeros((d, d), object), cross.exponents
    s[long], e[long] = tail.ints.sum(axis=0), tail.exponents
    P[long], P[:, long] = cross.ints, cross.ints.T
    P[np.ix_(long, long)] = gram(tail.ints.T)
    return s, P, e


def times(ints: Array, X: Array) -> Binary:
    """ints @ X, exactly, with one exponent a column."""
    (n, d), factor = X.shape, Factor(ints)
    width, step = slice_width(n), max(_CACHED_ENTRIES // n, 64)
    left, low = factor.slices(width)
    result, exponents = np.empty((len(ints), d), object), np.empty(d, np.int64)
    for start in range(0, d, step):
        part = slice(start, start + step)
        block = X[:, part].astype(np.float64)
        tops = _tops(block)
        long = _too_long(block, tops, _DEEP * width)
        beyond = block[:, long]
        block[:, long] = 0
        block *= np.ldexp(1.0, width - 1 - tops)
        slices = _cut(block, np.empty((_DEEP, *block.shape)), width)
        result[:, part] = assemble(convolve(left, slices[::-1]), width)
        exponents[part] = tops + 1 - len(slices) * width + low
        if long.size:
            tail = Binary.of(beyond)
            result[:, start + long], exponents[start + long] = product(factor, tail.ints), tail.exponents
    return Binary(result, exponents)


class _Sums:
    """Running sums of the slices of X's rows, and of their products. Level 0 is the most significant."""

    def __init__(self, X: Array) -> None:
        n, d = X.shape
        self.tops = _tops(X)
        self.rows = min(n, _batch_rows(d))
        self.width = slice_width(self.rows)
        self._linear = np.zeros((1, d), np.int64)
        self._quadratic = np.zeros((1, d, d), np.int64)

    def add(self, X: Array, depth: int) -> Array:
        """Add the rows that `depth` slices hold exactly, and return the indices of the others."""
        n, d = X.shape
        step = self.rows * max(min(3 * _CACHED_ENTRIES // (depth * self.rows * d), -(-n // self.rows)), 1)
        scales = np.tile(np.ldexp(1.0, self.width - 1 - self.tops), (min(step, n), 1))
        shrinks = bool((self.tops >= self.width).any())
        buffers = np.empty((depth + 1, step, d))
        left_over = [np.empty(0, np.intp)]
        for start in range(0, n, step):
            block = X[start : start + step]
            rest = buffers[depth, : len(block)]
            with np.errstate(under="ignore"):
                np.multiply(block, scales[: len(block)], out=rest)
            if shrinks and np.count_nonzero(rest == 0) != np.count_nonzero(block == 0):
                rest[(rest == 0) & (block != 0)] = 2.0**-1000  # it underflowed: keep its row from passing
            slices = _cut(rest, buffers[:depth, : len(block)], self.width)
            deeper = np.zeros(len(block), bool)
            deeper[np.flatnonzero(rest != 0) // d] = True
            aside = np.flatnonzero(deeper)
            left_over.append(start + aside)
            if 4 * len(aside) > len(block):
                slices = slices[:, ~deeper]
            else:
                slices[:, aside] = 0
            whole = slices.shape[1] // self.rows * self.rows
            for batches in (
                slices[:, :whole].reshape(len(slices), -1, self.rows, d),
                slices[:, None, whole:],
            ):
                if batches.size:
                    self._add_batches(batches)
        return np.concatenate(left_over)

    def _add_batches(self, slices: Array) -> None:
        if (more := len(slices) - len(self._linear)) > 0:
            self._linear = np.pad(self._linear, [(0, more), (0, 0)])
            self._quadratic = np.pad(self._quadratic, [(0, 2 * more), (0, 0), (0, 0)])
        self._linear[: len(slices)] += (np.ones(slices.shape[2]) @ slices).astype(np.int64).sum(axis=1)
        squares = [_square(piece) for piece in slices]
        for a, own in enumerate(squares):
            self._quadratic[2 * a] += own
        for a, b in combinations(range(len(slices)), 2):
            # AᵀB + BᵀA = (A + B)ᵀ(A + B) − AᵀA − BᵀB, and a symmetric product costs half of a general one.
            cross = _square(slices[a] + slices[b])
            cross -= squares[a]
            cross -= squares[b]
            self._quadratic[a + b] += cross
        if len(slices) > _DEEP:  # so many terms could fill a level, so its excess moves up to the one above
            excess = self._quadratic[1:] >> self.width
            self._quadratic[1:] -= excess << self.width
            self._quadratic[:-1] += excess

    def totals(self) -> tuple[Array, Array, Array]:
        upper, width = np.triu_indices(len(self.tops)), self.width
        products = np.empty(self._quadratic.shape[1:], object)
        products[upper] = products.T[upper] = assemble(self._quadratic[::-1, *upper], width)
        return assemble(self._linear[::-1], width), products, self.tops + 1 - len(self._linear) * width


def _square(batches: Array) -> Array:
    """The sum of AᵀA over the batches."""

    def total(A: Array, B: Array) -> Array:
        products = (A.swapaxes(1, 2) @ B).astype(np.int64)
        return np.asarray(products[0] if len(products) == 1 else products.sum(axis=0))

    if batches.shape[2] not in _HALVED:
        return total(batches, batches)
    A, B = np.array_split(batches, 2, axis=2)
    corner = total(A, B)
    return np.block([[total(A, A), corner], [corner.T, total(B, B)]])


def _batch_rows(d: int) -> int:
    """Fewer rows allow wider slices; more repay the d² cost of adding each product to the sums."""
    if not is_narrow(d):
        return 2048
    columns = (d + 1) // 2 if d in _HALVED else d
    return min(512, 1 << (_ONE_CORE // (columns * (columns + 1))).bit_length() - 1)


def _tops(X: Array) -> Array:
    """For each column a t with every |entry| < 2^t, and large enough that 2^(26 − t) is a float."""
    n, d = X.shape
    fold = 256 // d if X.flags.c_contiguous else 0  # NumPy reduces long rows faster than short ones
    parts = [X[: n - n % fold].reshape(-1, fold * d), X[n - n % fold :]] if fold else [X]
    ends = [end(part, axis=0).reshape(-1, d) for part in parts if part.size for end in (np.min, np.max)]
    largest = np.abs(np.concatenate(ends).astype(np.float64)).max(axis=0)
    return np.asarray(np.maximum(np.frexp(largest)[1], -990), np.int64)


def _too_long(X: Array, tops: Array, bits: int) -> Array:
    """The columns in which the last bit of some entry may lie below slices of so many bits in all."""
    with np.errstate(under="ignore"):
        least_held = np.ldexp(1.0, tops - bits + 53)
    return np.flatnonzero(((np.abs(X) < least_held) & (X != 0)).any(axis=0))


def _cut(rest: Array, slices: Array, width: int) -> Array:
    """The slices, each at most 2^(width − 1), that `rest` needs; what they cannot hold stays in it.

    Every operation is exact: x − rint(x) is a float, and so is its product with a power of two.
    """
    for count, piece in enumerate(slices, 1):
        np.rint(rest, out=piece)
        rest -= piece
        if count == len(slices) or not (rest[0].any() or (rest != 0).any()):
            break
        rest *= 2.0**width
    return slices[:count]
