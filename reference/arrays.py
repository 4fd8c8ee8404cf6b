"""Whatever array the caller has, as a NumPy array with every bit kept; or an error that says why not.

No array library but NumPy is imported: the others are known by their methods.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Names = tuple[str, ...] | None

MOST_DECADES = 5_000  # numbers lie within 10^±5000, which holds every hardware float
MOST_BITS = 65_536  # of a numerator or a denominator
BLOCK_ENTRIES = 2**22
PRECISIONS = ("bfloat16", "float16", "float32", "float64")  # coarsest first
_BY_TYPE = {"e": "float16", "f": "float32", "d": "float64"}


@dataclass(frozen=True)
class FixedPoint:
    """Decimal numbers in bulk: entry (i, j) is the integer in `words[i, j]`, over 10**decimals[j].

    `words` is uint64 of shape (rows, columns, w): little-endian two's complement, as Arrow holds decimals.
    """

    words: NDArray[np.uint64]
    decimals: Sequence[int]


def exact(number: Any) -> Fraction:
    """The rational number that `number` is. A float is the binary number that it holds."""
    if type(number) is Fraction:
        return number
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if problem := _problem_with(number, leeway=20):  # results and their errors range wider than data
        raise problem[0](f"expected a finite real number, not {problem[1]}")
    if hasattr(number, "_mpf_"):
        negative, mantissa, exponent, _ = number._mpf_
        return (-1 if negative else 1) * int(mantissa) * Fraction(2) ** int(exponent)
    return Fraction(*(int(number) if isinstance(number, np.bool_) else number).as_integer_ratio())


def as_array(values: Any) -> Array:
    """`values` in a native dtype where that is exact, and otherwise as objects. Entries are not checked."""
    if isinstance(values, np.ma.MaskedArray):
        return np.array(values.tolist(), object) if np.ma.is_masked(values) else as_array(values.data)
    if isinstance(values, np.ndarray | np.generic):
        array: Any = np.asarray(values)
        if array.dtype.names and array.ndim == 1:
            return join([as_array(array[name]).reshape(len(array), -1) for name in array.dtype.names], axis=1)
        if array.dtype.kind == "V" and "float" in array.dtype.name:  # JAX's bfloat16 and smaller
            return np.asarray(array, np.float32)
        return _narrowed(array) if array.dtype == object else np.asarray(array)
    if hasattr(values, "detach"):  # PyTorch
        tensor = values.detach().cpu().to_dense().resolve_conj().resolve_neg()
        short = tensor.is_floating_point() and tensor.element_size() < 4
        return as_array((tensor.float() if short else tensor).numpy())
    if hasattr(values, "toarray"):  # SciPy sparse
        return as_array(values.toarray())
    if hasattr(values, "iloc"):
        return _from_pandas(values)
    if hasattr(values, "columns") and hasattr(values, "schema"):  # Arrow and Polars: a type a column
        return join(
            [as_array(_objects(_listed(values[name])))[:, None] for name in names_of(values) or ()], 1
        )
    if hasattr(values, "compute"):  # Dask
        return as_array(values.compute())
    if isinstance(values, list | tuple) and any(map(_is_sequence, values)):
        return _from_rows(values)
    return as_array(np.asarray(values) if hasattr(values, "__array__") else _objects(values))


def as_matrix(X: Any) -> Array:
    """X as a non-empty matrix of finite real numbers, one sample per row."""
    matrix = as_array(X)
    _check_shape(matrix.shape, X)
    check_not_empty(*matrix.shape)
    return checked(matrix, names_of(X))


def checked(matrix: Array, names: Names = None, first_row: int = 0) -> Array:
    """`matrix`, once every entry is known to be a finite real number within the limits."""
    kind = matrix.dtype.kind
    if kind in "biu" or matrix.size == 0:
        return matrix
    if kind in "mM":
        raise TypeError(f"X holds dates or durations ({matrix.dtype}): convert them to numbers")
    suspects: Any = np.ndindex(matrix.shape)
    if kind == "f":
        finite = np.isfinite(matrix)
        suspects = [] if finite.all() else [np.unravel_index(finite.argmin(), matrix.shape)]
    elif kind == "c":
        suspects = [np.unravel_index((matrix.imag != 0).argmax(), matrix.shape)]
    for row, column in suspects:
        if problem := _problem_with(matrix[row, column]):
            where = f"row {first_row + row}, {column_label(column, names)}"
            raise problem[0](f"X has {problem[1]} at {where}; every entry must be a finite real number")
    return matrix


def check_not_empty(n: int, d: int) -> None:
    if n == 0 or d == 0:
        raise ValueError(f"X is empty: it has {n} rows and {d} columns")


def column_label(column: int, names: Names) -> str:
    return f"column {column}" + (f" ({names[column]!r})" if names else "")


def names_of(X: Any) -> Names:
    """A data frame's column names."""
    names = getattr(X, "column_names", None) or getattr(X, "columns", None)
    if names is None and isinstance(X, np.ndarray) and X.dtype.names and X.ndim == 1:
        names = X.dtype.names if not any(X.dtype[name].shape for name in X.dtype.names) else None
    return None if names is None else tuple(map(str, names))


def precision_of(values: Any) -> str | None:
    """The coarsest floating-point format that `values` are held in, or None if they are all exact."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return _BY_TYPE.get(values.dtype.char)
    if isinstance(values, list | tuple):
        items = values if any(map(_is_sequence, values)) else {type(x): x for x in values}.values()
        return coarsest(*map(precision_of, items))
    if hasattr(values, "schema") and hasattr(values, "columns"):
        return coarsest(*(precision_of(np.asarray(values[name])) for name in names_of(values) or ()))
    if isinstance(values, np.ndarray) and values.dtype == object:
        return precision_of(values.ravel().tolist())
    if isinstance(values, np.ndarray) and values.dtype.names:
        return coarsest(*(precision_of(values[name]) for name in values.dtype.names))
    if isinstance(values, float):
        return "float64"
    dtypes = set(values.dtypes) if hasattr(values, "columns") else [getattr(values, "dtype", None)]
    labels = [str(getattr(dtype, "numpy_dtype", dtype)).lower() for dtype in dtypes]
    if "object" in labels and hasattr(values, "iloc") and not hasattr(values, "compute"):
        labels.append(str(precision_of(values.to_numpy(dtype=object))))
    return next((name for name in PRECISIONS if any(name in label for label in labels)), None)


def coarsest(*precisions: str | None) -> str | None:
    return next((name for name in PRECISIONS if name in precisions), None)


def fits_float64(array: Array) -> bool:
    """Whether float64 holds every entry exactly."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "iu" and size == 8 and array.size:
        return int(array.min()) >= -(2**53) and int(array.max()) <= 2**53
    return kind in "biuf" and size <= 8


def join(arrays: list[Array], axis: int = 0) -> Array:
    """np.concatenate, but never through a type that rounds."""
    if len({array.dtype for array in arrays}) > 1 and not all(map(fits_float64, arrays)):
        arrays = [
            array.astype(str if array.dtype.kind in "mM" else object).astype(object) for array in arrays
        ]
    return np.concatenate(arrays, axis=axis) if arrays else np.empty((0, 0))


class Table:
    """Data of any length, to be read a block of rows at a time. It may have no rows."""

    def __init__(self, X: Any, first_row: int = 0) -> None:
        self.names, self.precision, self._first_row = names_of(X), precision_of(X), first_row
        if hasattr(X, "tocsr") and X.ndim == 2:
            X = X.tocsr()
        elif not _has_rows(X):
            X, original = as_array(X), X
            _check_shape(X.shape, original)
        _check_shape(X.shape, X)
        if hasattr(X, "compute_chunk_sizes") and math.isnan(sum(X.shape)):
            X = X.copy().compute_chunk_sizes()
        self._X = X
        self.n, self.d = len(X) if hasattr(X, "iloc") else int(X.shape[0]), int(X.shape[1])
        if self.d == 0:
            check_not_empty(self.n, self.d)

    def blocks(self) -> Iterator[Array]:
        """The rows in order, as checked matrices. A block has at least 16d rows, to repay its d² costs."""
        if hasattr(self._X, "to_delayed"):
            start = 0
            for part in partitions(self._X):
                table = Table(part.compute(), start)
                yield from table.blocks()
                start += table.n
            return
        rows = max(BLOCK_ENTRIES // self.d, 16 * self.d)
        source = getattr(self._X, "iloc", self._X)
        for start in range(0, self.n, rows):
            block = self._X if self.n <= rows else source[start : start + rows]
            yield checked(as_array(block), self.names, self._first_row + start)


def partitions(X: Any) -> list[Any]:
    """A Dask array or data frame as delayed blocks of whole rows."""
    _check_shape((0,) * X.ndim, X)
    if hasattr(X, "rechunk"):
        return list((X.rechunk({1: -1}) if X.numblocks[1] > 1 else X).to_delayed().ravel())
    return list(X.to_delayed())


def _has_rows(X: Any) -> bool:
    """Whether X can be sliced by rows without being read whole."""
    if isinstance(X, np.ndarray):
        return not X.dtype.names
    if hasattr(X, "detach"):
        return str(X.layout) == "torch.strided"
    return hasattr(X, "iloc") or hasattr(X, "to_delayed")


def _check_shape(shape: tuple[int, ...], X: Any) -> None:
    if len(shape) == 0 and not isinstance(X, np.ndarray | np.generic | Complex):
        raise TypeError(f"X must be a two-dimensional array of numbers, not {type(X).__name__}")
    if len(shape) == 1 and not hasattr(X, "to_delayed") and shape[0] == 0:
        raise ValueError("X is empty: it has no rows")
    if len(shape) != 2:
        found = "one dimension" if len(shape) == 1 else f"{len(shape)} dimensions"
        hint = "; for a single feature, use X.reshape(-1, 1)" if len(shape) == 1 else ""
        raise ValueError(f"X must be two-dimensional (2-D), one sample per row, but has {found}{hint}")


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _listed(column: Any) -> Any:
    return column.to_pylist() if hasattr(column, "to_pylist") else column.to_list()


def _objects(values: Any) -> Array:
    if isinstance(values, list | tuple | range):
        return np.fromiter(values, dtype=object, count=len(values))
    return np.fromiter([values], dtype=object, count=1).reshape(())


def _from_rows(rows: Sequence[Any]) -> Array:
    lengths = [len(row) if _is_sequence(row) else "no" for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(f"the rows are ragged: row {index} has {length} entries, row 0 has {lengths[0]}")
    if all(isinstance(row, list | tuple) for row in rows):
        entries = as_array([entry for row in rows for entry in row])
        return entries.reshape(len(rows), len(rows[0]), *entries.shape[1:])
    return join([as_array(row)[None] for row in rows])


def _from_pandas(data: Any) -> Array:
    dtypes = set(data.dtypes) if data.ndim == 2 else {data.dtype}
    if len(dtypes) > 1:
        return join([_from_pandas(column)[None] for _, column in data.items()]).T
    dtype = next(iter(dtypes), np.dtype(float))
    if isinstance(dtype, np.dtype) and dtype.kind not in "mM":
        return as_array(data.to_numpy())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype") and not data.isna().to_numpy().any():
        return as_array(data.to_numpy(dtype=dtype.numpy_dtype))
    return as_array(data.astype(object).to_numpy())


def _narrowed(objects: Array) -> Array:
    """The objects as floats or as int64, if either holds them all."""
    types = set(map(type, objects.flat))
    if any(hasattr(kind, "item") and not issubclass(kind, np.generic) for kind in types):  # 0-d tensors
        objects = np.frompyfunc(lambda x: x.item() if _is_scalar_array(x) else x, 1, 1)(objects[None])[0, ...]
        types = set(map(type, objects.flat))
    if len(types) == 1 and issubclass(next(iter(types)), np.number | np.bool_ | float):
        return objects.astype(types.pop())
    integers, floats = (int, np.integer, np.bool_), (float, np.float32, np.float16)
    if not all(issubclass(kind, integers + floats) for kind in types):
        return objects
    largest = max((abs(int(x)) for x in objects.flat if isinstance(x, integers)), default=0)
    if all(issubclass(kind, integers) for kind in types) and largest < 2**63:
        return objects.astype(np.int64)
    return objects.astype(np.float64) if largest <= 2**53 else objects


def _is_scalar_array(value: Any) -> bool:
    return (
        getattr(value, "ndim", None) == 0 and value is not np.ma.masked and not isinstance(value, np.generic)
    )


def _problem_with(value: Any, leeway: int = 1) -> tuple[type[Exception], str] | None:
    """What keeps `value` from being a usable number, found without converting it."""
    if isinstance(value, Decimal):
        nan, finite, size = value.is_nan(), value.is_finite(), abs(value.adjusted()) if value else 0
        length = 4 * len(str(value))
    elif isinstance(value, float | np.floating):
        nan, finite, size, length = bool(value != value), bool(np.isfinite(value)), 0, 0
    elif isinstance(value, Rational):
        above, below = int(value.numerator).bit_length(), int(value.denominator).bit_length()
        nan, finite, size, length = False, True, int(abs(above - below) * math.log10(2)), max(above, below)
    elif hasattr(value, "_mpf_"):
        _, mantissa, exponent, length = value._mpf_  # NaN and the infinities have an exponent, no mantissa
        nan, finite = value != value, bool(mantissa or not exponent)
        size = abs(exponent + length) * 30103 // 100_000
    elif isinstance(value, np.bool_):
        return None
    elif value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        return ValueError, "a missing or masked value"
    elif isinstance(value, str | bytes):
        return TypeError, f"text ({str(value)[:40]!r})"
    elif isinstance(value, Complex) and not isinstance(value, Real):
        return TypeError, f"a complex number ({value})"
    else:
        return TypeError, f"a {type(value).__name__}, which is not a number,"
    if not finite:
        return ValueError, "NaN (a missing value)" if nan else "an infinity"
    if size > leeway * MOST_DECADES:
        return ValueError, f"a number whose exponent is past the limit of 10^±{MOST_DECADES}"
    if length > leeway * MOST_BITS:
        return ValueError, f"a number whose numerator or denominator is past the limit of {MOST_BITS:,} bits"
    return None
