"""Data as a matrix of finite real numbers, whole or a block at a time; or an error that says why not."""

import itertools
import math
from collections.abc import Iterator
from numbers import Complex
from typing import Any

import numpy as np

from reference.arrays.containers import Array, Names, as_array, has, names_of
from reference.arrays.frames import is_a, is_frame
from reference.arrays.precision import precision_of
from reference.arrays.scalars import check_gradual_underflow, problem_with

BLOCK_ENTRIES = 2**22


def as_matrix(X: Any) -> Array:
    """X as a non-empty matrix of finite real numbers, one sample per row."""
    matrix = as_array(X)
    _check_shape(matrix.shape, X)
    check_not_empty(*matrix.shape)
    return checked(matrix, names_of(X))


class Table:
    """Data of any length, to be read a block of rows at a time. It may have no rows."""

    def __init__(self, X: Any, first_row: int = 0) -> None:
        check_gradual_underflow()
        original, self.names, self._first_row = X, names_of(X), first_row
        if is_a(X, "scipy.sparse", "spmatrix", "sparray") and X.ndim == 2:
            X = X.tocsr()
        elif not _has_rows(X):
            X = as_array(X)
        _check_shape(X.shape, original)
        scanned = isinstance(original, list | tuple) and X.dtype in (np.float64, np.int64)
        self.precision = precision_of(X if scanned else original)  # a second scan of a list is slow
        if has(X, "compute_chunk_sizes") and math.isnan(sum(X.shape)):
            X = X.copy().compute_chunk_sizes()
        self._X = X
        self.n = len(X) if has(X, "iloc") else int(X.shape[0])
        self.d = int(X.shape[1]) if self.names is None else len(self.names)
        if self.d == 0:
            check_not_empty(self.n, self.d)

    def blocks(self, rows: int | None = None) -> Iterator[Array]:
        """The rows in order, as checked matrices: by default 16d or more at a time, to repay d² costs."""
        if has(self._X, "to_delayed"):
            start = 0
            for part in partitions(self._X):
                table = Table(part.compute(), start)
                yield from table.blocks(rows)
                start += table.n
            return
        rows = rows or max(BLOCK_ENTRIES // self.d, 16 * self.d)
        source = self._X.iloc if has(self._X, "iloc") else self._X
        for start in range(0, self.n, rows):
            block = self._X if self.n <= rows else source[start : start + rows]
            yield checked(as_array(block), self.names, self._first_row + start)


def partitions(X: Any) -> list[Any]:
    """A Dask array or data frame as delayed blocks of whole rows."""
    _check_shape((0,) * X.ndim, X)
    if has(X, "rechunk"):
        return list((X.rechunk({1: -1}) if X.numblocks[1] > 1 else X).to_delayed().ravel())
    return list(X.to_delayed())


def checked(matrix: Array, names: Names = None, first_row: int = 0) -> Array:
    """`matrix`, once every entry is known to be a finite real number within the limits."""
    kind = matrix.dtype.kind
    if kind in "biu" or matrix.size == 0:
        return matrix
    if kind in "mM":
        raise TypeError(f"X holds dates or durations ({matrix.dtype}): convert them to numbers")
    suspects: Any = [(0, 0)]  # of text or records, every entry is at fault
    if kind == "f":
        finite = np.isfinite(matrix)
        suspects = [] if finite.all() else [np.unravel_index(finite.argmin(), matrix.shape)]
    elif kind == "O":  # a column of plain floats or integers is cleared at NumPy's speed
        columns = enumerate(map(as_array, matrix.T))
        unclear = [j for j, c in columns if c.dtype.kind not in "biuf" or not np.isfinite(c).all()]
        suspects = itertools.product(range(len(matrix)), unclear)
    elif kind == "c":
        suspects = [np.unravel_index((matrix.imag != 0).argmax(), matrix.shape)]
    for row, column in suspects:
        if problem := problem_with(matrix[row, column]):
            where = f"row {first_row + row}, {column_label(column, names)}"
            raise problem[0](f"X has {problem[1]} at {where}; every entry must be a finite real number")
    return matrix


def check_not_empty(n: int, d: int) -> None:
    if n == 0 or d == 0:
        raise ValueError(f"X is empty: it has {n} rows and {d} columns")


def column_label(column: int, names: Names) -> str:
    return f"column {names[column]!r}" if names else f"column {column}"


def _has_rows(X: Any) -> bool:
    """Whether X can be sliced by rows without being read whole."""
    if isinstance(X, np.ndarray):
        return not X.dtype.names
    if has(X, "detach"):
        return str(X.layout) == "torch.strided" and not getattr(X, "is_nested", False)
    return is_frame(X) or has(X, "to_delayed")


def _check_shape(shape: tuple[int, ...], X: Any) -> None:
    if len(shape) == 0 and not isinstance(X, np.ndarray | np.generic | Complex):
        raise TypeError(f"X must be a two-dimensional array of numbers, not {type(X).__name__}")
    if len(shape) == 1 and not has(X, "to_delayed") and shape[0] == 0:
        raise ValueError("X is empty: it has no rows")
    if len(shape) != 2:
        found = "one dimension" if len(shape) == 1 else f"{len(shape)} dimensions"
        hint = "; for a single feature, use X.reshape(-1, 1)" if len(shape) == 1 else ""
        raise ValueError(f"X must be two-dimensional (2-D), one sample per row, but has {found}{hint}")
