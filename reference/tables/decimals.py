"""Columns of numerals as the exact decimals that they spell, in bulk.

Arrow parses quickly, but its floats round and its decimals wrap (it reads 2¹²⁸ + 1 as 1). Each route here
is taken only where it is exact, and Python's Decimal takes the rest.
"""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reference.arrays import Array, FixedPoint
from reference.tables.source import Text

_FLOAT_DIGITS = 15  # decimals this short never share a float64


def exact_decimals(cells: pa.Array, nearest: Array) -> FixedPoint | Array:
    """The numbers in `cells`, which runs column after column, with one sample per row.

    `nearest` holds the float64 nearest to each cell, with one row for each column.
    """
    lengths = pc.binary_length(cells).to_numpy().reshape(nearest.shape)
    zeros = (nearest == 0) & (lengths > 1)
    if zeros.any():  # 1e-999 is not one, and 0e99 is too much for Arrow
        mask = pa.array(zeros.ravel())
        if any(Decimal(cell) for cell in pc.unique(cells.filter(mask)).to_pylist()):
            return _objects(cells, nearest)
        cells, lengths = pc.if_else(mask, "0", cells), np.where(zeros, 1, lengths)
    if not np.isfinite(nearest).all():
        return _objects(cells, nearest)
    return _short(cells, nearest, lengths) or _long(cells, nearest, lengths) or _objects(cells, nearest)


def _short(cells: pa.Array, nearest: Array, lengths: Array) -> FixedPoint | None:
    """A short decimal that rounds to the same float as a short cell is that cell."""
    if lengths.max() > _FLOAT_DIGITS or np.abs(nearest).max() >= 10**_FLOAT_DIGITS:
        return None
    point = pc.find_substring(cells, ".").to_numpy().reshape(nearest.shape)
    decimals = np.where(point < 0, 0, lengths - 1 - point).max(axis=1)
    powers = (10 ** decimals.astype(np.int64)).astype(np.float64)[:, None]
    integers = np.rint(nearest * powers)
    if np.abs(integers).max() >= 10**_FLOAT_DIGITS or (integers / powers != nearest).any():
        return None
    return FixedPoint(integers.astype(np.int64).view(np.uint64).T[:, :, None], decimals.tolist())


def _long(cells: pa.Array, nearest: Array, lengths: Array) -> FixedPoint | None:
    """Arrow's decimals, in a type with room for each column's first digit and its last."""
    d, n = nearest.shape
    first = np.floor(np.log10(np.abs(nearest), out=np.zeros((d, n)), where=nearest != 0))
    # A fraction spends a character on its point or its exponent, which covers a logarithm rounded up.
    decimals = np.maximum((lengths - 1 - first).max(axis=1), 0).astype(int)
    digits = (decimals + np.maximum(first.max(axis=1), 0) + 2).max()
    if digits > 76:
        return None
    kind, precision, size = (pa.decimal128, 38, 2) if digits <= 38 else (pa.decimal256, 76, 4)
    words = np.empty((d, n, size), np.uint64)
    for j in range(d):
        try:
            column = cells.slice(j * n, n).cast(kind(precision, int(decimals[j])))
        except pa.ArrowInvalid:  # such as an exponent padded with many zeros
            return None
        words[j] = np.frombuffer(column.buffers()[1], np.uint64, n * size).reshape(n, size)
    return FixedPoint(words.transpose(1, 0, 2), decimals.tolist())


def _objects(cells: pa.Array, nearest: Array) -> Array:
    return np.fromiter(map(Decimal, cells.to_pylist()), object, nearest.size).reshape(nearest.shape).T


def transposed_decimals(texts: list[Text], nearest: Array) -> FixedPoint | Array:
    """A table's blocks, with a sample for each of its last columns. `nearest` holds their floats."""
    places = [np.arange(text.nearest.size).reshape(text.nearest.shape)[-len(nearest) :] for text in texts]
    cells = [text.numerals.take(where.T.ravel()) for text, where in zip(texts, places, strict=True)]
    return exact_decimals(pa.concat_arrays(cells), np.ascontiguousarray(nearest.T))
