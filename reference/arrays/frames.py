"""The columns of pandas, Arrow and Polars, each by a route that rounds nothing and hides no missing value.

Their own conversions to NumPy do both, except for plain numbers. No library is imported here.
"""

import sys
from typing import Any

import numpy as np

# The types that NumPy has too, as Arrow and Polars name them.
_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_PLAIN = {name: name for name in [*_INTEGERS, "bool", "float16", "float32", "float64"]} | {
    "boolean": "bool",
    "halffloat": "float16",
    "float": "float32",
    "double": "float64",
}


def is_a(values: Any, module: str, *classes: str) -> bool:
    """isinstance, for a library that need not be installed."""
    return any(isinstance(values, getattr(sys.modules.get(module), name, ())) for name in classes)


def is_frame(values: Any) -> bool:
    return (
        is_a(values, "pandas", "DataFrame")
        or is_a(values, "polars", "DataFrame")
        or is_a(values, "pyarrow", "Table", "RecordBatch")
    )


def is_column(values: Any) -> bool:
    return (
        is_a(values, "pandas", "Series", "Index")
        or is_a(values, "pandas.api.extensions", "ExtensionArray")
        or is_a(values, "polars", "Series")
        or is_a(values, "pyarrow", "Array", "ChunkedArray")
    )


def columns_of(X: Any) -> list[tuple[str, Any]] | None:
    """The named columns of a frame, or the fields of records. None for anything else."""
    if isinstance(X, np.ndarray):
        return [(name, X[name]) for name in X.dtype.names] if X.dtype.names and X.ndim == 1 else None
    if is_a(X, "pandas", "DataFrame"):
        return [(str(name), column) for name, column in X.items()]
    if is_a(X, "polars", "DataFrame"):
        return [(column.name, column) for column in X.get_columns()]
    if is_a(X, "polars", "Series") and is_a(X.dtype, "polars", "Struct"):
        return columns_of(X.struct.unnest())
    if is_a(X, "pyarrow", "Table", "RecordBatch"):
        index = (X.schema.pandas_metadata or {}).get("index_columns", [])  # which pandas stored as columns
        return [pair for pair in zip(X.schema.names, X.columns, strict=True) if pair[0] not in index]
    if is_a(X, "pyarrow", "Array", "ChunkedArray") and is_a(X.type, "pyarrow", "StructType"):
        return [(field.name, column) for field, column in zip(X.type, X.flatten(), strict=True)]
    return None


def entries_of(column: Any) -> Any:
    """A NumPy array if the column holds plain numbers and none is missing, or else a list of its entries."""
    if is_a(column, "pyarrow", "Array", "ChunkedArray"):
        if is_a(column.type, "pyarrow", "DictionaryType"):
            column = column.cast(column.type.value_type)
        plain = str(column.type) in _PLAIN and not column.null_count
        return column.to_numpy(zero_copy_only=False) if plain else column.to_pylist()
    if is_a(column, "polars", "Series"):
        if is_a(column.dtype, "polars", "Array") and not column.null_count():
            flat = entries_of(column.reshape((-1,)))
            return flat.reshape(-1, *column.dtype.shape) if isinstance(flat, np.ndarray) else column.to_list()
        plain = str(column.dtype).lower() in _PLAIN and not column.null_count()
        return column.to_numpy() if plain else column.to_list()
    if is_a(column.dtype, "pandas", "ArrowDtype"):
        return entries_of(getattr(column, "array", column).__arrow_array__())
    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    plain = isinstance(dtype, np.dtype) and dtype.kind in "biuf" and not column.isna().any()
    return column.to_numpy(dtype=dtype) if plain else column.astype(object).tolist()


def type_name(dtype: Any) -> str:
    """What NumPy calls the type of the numbers, given any library's dtype."""
    if is_a(dtype, "pandas", "CategoricalDtype"):
        return type_name(dtype.categories.dtype)
    for wrapped in "pyarrow_dtype", "numpy_dtype", "subtype", "value_type", "inner":
        if hasattr(dtype, wrapped):
            return type_name(getattr(dtype, wrapped))
    name = str(getattr(dtype, "name", dtype)).lower().removeprefix("torch.")
    return _PLAIN.get(name, name)
