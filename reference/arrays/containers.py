"""Any library's array as NumPy's, with every bit kept. The libraries are known by their methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Names = tuple[str, ...] | None

PRECISIONS = ("bfloat16", "float16", "float32", "float64")  # coarsest first
_BY_TYPE = {"e": "float16", "f": "float32", "d": "float64"}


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
    if isinstance(values, np.ma.MaskedArray):
        return np.array(values.tolist(), object) if np.ma.is_masked(values) else as_array(values.data)
    if isinstance(values, np.ndarray | np.generic):
        array: Any = np.asarray(values)
        if array.dtype.names and array.ndim == 1:
            return join([as_array(array[name]).reshape(len(array), -1) for name in array.dtype.names], axis=1)
        if array.dtype.kind == "V" and "float" in array.dtype.name:  # JAX's bfloat16 and smaller
            return np.asarray(array, np.float32)
        return _narrowed(array) if array.dtype == object else np.asarray(array)
    if isinstance(values, FixedPoint):
        return values.fractions()
    if has(values, "detach"):  # PyTorch
        tensor = values.detach().cpu().to_dense().resolve_conj().resolve_neg()
        short = tensor.is_floating_point() and tensor.element_size() < 4
        return as_array((tensor.float() if short else tensor).numpy())
    if has(values, "toarray"):  # SciPy sparse
        return as_array(values.toarray())
    if has(values, "iloc"):
        return _from_pandas(values)
    if has(values, "schema"):
        return join([as_array(np.asarray(column))[None] for _, column in _columns(values)]).T
    if has(values, "rows") and has(values, "tolist"):  # NumPy would round an mpmath matrix
        return as_array(values.tolist())
    if has(values, "compute"):  # Dask
        return as_array(values.compute())
    if isinstance(values, list | tuple) and _is_nested(values):
        return _from_rows(values)
    return as_array(np.asarray(values) if has(values, "__array__") else _objects(values))


def names_of(X: Any) -> Names:
    """A data frame's column names."""
    if isinstance(X, np.ndarray):
        fields = X.dtype.names if X.ndim == 1 else None
        return None if not fields or any(X.dtype[name].shape for name in fields) else tuple(fields)
    if has(X, "schema"):
        return tuple(name for name, _ in _columns(X))
    return tuple(map(str, X.columns)) if has(X, "iloc") and X.ndim == 2 else None


def precision_of(values: Any) -> str | None:
    """The coarsest floating-point format that `values` are held in, or None if they are all exact."""
    if isinstance(values, float | int):
        return "float64" if isinstance(values, float) else None
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return _BY_TYPE.get(values.dtype.char)
    if isinstance(values, list | tuple):
        items = values if _is_nested(values) else dict(zip(map(type, values), values, strict=True)).values()
        return coarsest(*map(precision_of, items))
    if has(values, "schema"):
        return coarsest(*(precision_of(np.asarray(column[:1])) for _, column in _columns(values)))
    if isinstance(values, np.ndarray) and values.dtype == object:
        return precision_of(values.ravel().tolist())
    if isinstance(values, np.ndarray) and values.dtype.names:
        return coarsest(*(precision_of(values[name]) for name in values.dtype.names))
    dtypes = (
        set(values.dtypes) if has(values, "iloc") and values.ndim == 2 else [getattr(values, "dtype", None)]
    )
    labels = [str(getattr(dtype, "numpy_dtype", dtype)).lower() for dtype in dtypes]
    if "object" in labels and has(values, "iloc") and not has(values, "compute"):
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


def has(values: Any, attribute: str) -> bool:
    """Asked of the type, because a data frame has an attribute for each of its columns."""
    return hasattr(type(values), attribute)


def _is_nested(values: Sequence[Any]) -> bool:
    return not set(map(type, values)) <= {float, int} and any(map(_is_sequence, values))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def _columns(table: Any) -> list[tuple[str, Any]]:
    """The named columns of a Polars or an Arrow table, without an index that pandas stored in it."""
    if has(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    return [pair for pair in zip(table.schema.names, table.columns, strict=True) if pair[0] not in index]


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
    if np.timedelta64 in types or not all(issubclass(kind, integers + floats) for kind in types):
        return objects
    whole = objects.flat if types == {int} else [int(x) for x in objects.flat if isinstance(x, integers)]
    largest: int = max(map(abs, whole), default=0)
    if all(issubclass(kind, integers) for kind in types) and largest < 2**63:
        return objects.astype(np.int64)
    return objects.astype(np.float64) if largest <= 2**53 else objects


def _is_scalar_array(value: Any) -> bool:
    return (
        getattr(value, "ndim", None) == 0 and value is not np.ma.masked and not isinstance(value, np.generic)
    )
