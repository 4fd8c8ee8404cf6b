"""Any library's array as NumPy's. A container is read by a route that keeps every bit, or refused by name."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.arrays.frames import columns_of, entries_of, is_a, is_column

Array = NDArray[Any]
Names = tuple[str, ...] | None

_LAST_WHOLE_FLOAT = 2**53  # float64 holds every integer up to this one
_ADDED_TYPE = 2  # `isbuiltin` of a dtype that another library defines
_INTEGERS, _FLOATS = (int, np.integer, np.bool_), (float, np.float32, np.float16)


@dataclass(frozen=True)
class FixedPoint:
    """Decimal numbers in bulk: entry (i, j) is the integer in `words[i, j]`, over 10**decimals[j].

    `words` is uint64 of shape (rows, columns, w): little-endian two's complement, as Arrow holds decimals.
    """

    words: NDArray[np.uint64]
    decimals: Sequence[int]

    def fractions(self) -> Array:
        packed = np.ascontiguousarray(self.words, "<u8").view(f"V{8 * self.words.shape[2]}")[:, :, 0]
        integers = np.frompyfunc(partial(int.from_bytes, byteorder="little", signed=True), 1, 1)(packed)
        tens = np.array([10 ** int(count) for count in self.decimals], object)
        return np.asarray(np.frompyfunc(Fraction, 2, 1)(integers, tens))


def as_array(values: Any) -> Array:
    """`values` in a native dtype where that is exact, and otherwise as objects. Entries are not checked."""
    if isinstance(values, list | tuple | range):
        return _from_sequence(values)
    if is_a(values, "pandas", "DataFrame") and _has_one_numpy_type(values):
        return as_array(values.to_numpy())
    if (columns := columns_of(values)) is not None:
        return join([_as_rows(column) for _, column in columns]).T
    if isinstance(values, np.ndarray | np.generic):
        return _from_numpy(values)
    if is_column(values):
        return as_array(entries_of(values))
    if isinstance(values, FixedPoint):
        return values.fractions()
    if has(values, "detach"):
        return _from_torch(values)
    if is_a(values, "scipy.sparse", "spmatrix", "sparray"):
        return as_array(values.toarray())
    if has(values, "to_delayed"):  # Dask
        return as_array(values.compute())
    if has(values, "rows") and has(values, "tolist"):  # mpmath's matrix, which NumPy would round
        return as_array(values.tolist())
    if is_a(values, "polars", "LazyFrame"):
        raise TypeError("a Polars LazyFrame is a query, not data: pass its collect()")
    if has(values, "__array__"):
        return _from_other_library(values)
    return _packed([values]).reshape(())


def names_of(X: Any) -> Names:
    """A data frame's column names."""
    if has(X, "iloc"):
        return tuple(map(str, X.columns)) if X.ndim == 2 else None
    columns = columns_of(X)
    if not columns or any(isinstance(column, np.ndarray) and column.ndim > 1 for _, column in columns):
        return None
    return tuple(name for name, _ in columns)


def fits_float64(array: Array) -> bool:
    """Whether float64 holds every entry exactly."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "iu" and size == 8 and array.size:
        return int(array.min()) >= -_LAST_WHOLE_FLOAT and int(array.max()) <= _LAST_WHOLE_FLOAT
    return kind in "biuf" and size <= 8


def join(arrays: list[Array], axis: int = 0) -> Array:
    """np.concatenate, but never through a type that rounds."""
    if len({array.dtype for array in arrays}) > 1 and not all(map(fits_float64, arrays)):
        arrays = list(map(_as_objects, arrays))
    return np.concatenate(arrays, axis=axis) if arrays else np.empty((0, 0))


def has(values: Any, attribute: str) -> bool:
    """Asked of the type, because a data frame has an attribute for each of its columns."""
    return hasattr(type(values), attribute)


def _has_one_numpy_type(frame: Any) -> bool:
    dtypes = set(frame.dtypes)
    return len(dtypes) == 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes)


def _as_rows(column: Any) -> Array:
    """A column as one row, or as several if each of its entries is a NumPy array."""
    if isinstance(column, np.ndarray):
        return as_array(column.reshape(len(column), math.prod(column.shape[1:])).T)
    entries = entries_of(column)
    plain = isinstance(entries, np.ndarray) and entries.ndim == 1
    return np.asarray(entries if plain else _packed(list(entries)))[None]


def _from_numpy(values: Any) -> Array:
    array = np.asarray(values)
    if not array.dtype.names and np.ma.is_masked(values):
        return np.where(np.ma.getmask(values), np.array(None), _as_objects(array))
    if array.dtype.isbuiltin == _ADDED_TYPE and np.can_cast(array.dtype, np.float32):  # bfloat16 and smaller
        return array.astype(np.float32)
    return _packed(array.ravel().tolist()).reshape(array.shape) if array.dtype == object else array


def _from_torch(tensor: Any) -> Array:
    try:
        tensor = tensor.detach().cpu().to_dense().resolve_conj().resolve_neg()
        short = tensor.is_floating_point() and tensor.element_size() < 4
        return as_array((tensor.float() if short else tensor).numpy())
    except (RuntimeError, TypeError) as error:  # quantized, masked, nested, or with no data
        raise TypeError(f"this {type(tensor).__name__} cannot be read as plain numbers: {error}") from None


def _from_other_library(values: Any) -> Array:
    """NumPy's view of it, unless that may have changed the type of an entry."""
    array = np.asanyarray(values)
    if hasattr(values, "dtype"):
        unchanged = values.dtype == array.dtype
    else:  # it may be a table, whose columns were given one type
        rounded = array.dtype.kind == "f" and (abs(array) >= np.float64(_LAST_WHOLE_FLOAT)).any()
        unchanged = not (rounded or any(hasattr(values, name) for name in ("columns", "dtypes", "schema")))
    if not unchanged:
        kind = f"{type(values).__module__.partition('.')[0]}.{type(values).__name__}"
        raise TypeError(
            f"a {kind} may lose digits or missing values on its way to NumPy: "
            "convert it to a NumPy array, or to a pandas, Arrow or Polars table"
        )
    return as_array(array)


def _from_sequence(values: Sequence[Any]) -> Array:
    types = set(map(type, values))
    if _are_plain(types) or not any(map(_is_sequence, values)):
        return _packed(values, types)
    lists = all(issubclass(kind, list | tuple) for kind in types)
    if not (lists or all(map(_is_sequence, values))) or len(set(map(len, values))) > 1:
        raise _ragged(values)
    if types == {np.ndarray} and len({row.dtype for row in values}) == 1:
        return as_array(np.array(values, values[0].dtype))
    if not lists:
        return join([as_array(row)[None] for row in values])
    entries = _from_sequence(reduce(iadd, values, []))  # the rows end to end
    return entries.reshape(len(values), len(values[0]), *entries.shape[1:])


def _ragged(rows: Sequence[Any]) -> ValueError:
    lengths = [len(row) if _is_sequence(row) else "no" for row in rows]
    index = next(index for index, length in enumerate(lengths) if length != lengths[0])
    return ValueError(
        f"the rows are ragged: row {index} has {lengths[index]} entries, row 0 has {lengths[0]}"
    )


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0 or is_column(value)


def _are_plain(types: set[type]) -> bool:
    """Whether all are machine integers or floats, or Python's. NumPy counts a duration as an integer."""
    return np.timedelta64 not in types and all(issubclass(kind, _INTEGERS + _FLOATS) for kind in types)


def _packed(entries: Sequence[Any], types: set[type] | None = None) -> Array:
    """A vector of the entries: in a native dtype if one holds them all, or else as they are."""
    types = types or set(map(type, entries))
    if any(hasattr(kind, "__array__") and not issubclass(kind, np.generic) for kind in types):  # 0-d tensors
        entries = [
            as_array(x)[()] if has(x, "__array__") and getattr(x, "ndim", 1) == 0 else x for x in entries
        ]
        types = set(map(type, entries))
    dtype: Any = object
    if len(types) == 1 and np.timedelta64 not in types and isinstance(entries[0], np.number | np.bool_):
        dtype = type(entries[0])
    elif _are_plain(types):
        dtype = np.int64 if all(issubclass(kind, _INTEGERS) for kind in types) else np.float64
    try:
        array = np.fromiter(entries, dtype, len(entries))
    except OverflowError:
        return np.fromiter(entries, object, len(entries))
    if dtype is np.float64 and any(issubclass(kind, _INTEGERS) for kind in types):
        large = np.flatnonzero(abs(array) >= _LAST_WHOLE_FLOAT).tolist()
        if any(isinstance(entries[index], _INTEGERS) for index in large):
            return np.fromiter(entries, object, len(entries))
    return array


def _as_objects(array: Array) -> Array:
    """astype(object), except that dates and durations do not turn into integers."""
    if array.dtype.kind in "mM":
        return np.fromiter(array.flat, object, array.size).reshape(array.shape)
    return array.astype(object)
