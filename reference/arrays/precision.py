"""The floating-point format in which numbers are held."""

from typing import Any

import numpy as np

from reference.arrays.containers import has
from reference.arrays.frames import columns_of, is_a, type_name

PRECISIONS = ("bfloat16", "float16", "float32", "float64")  # coarsest first

# For each narrow format, the other types whose every value it holds.
_BYTES = {"bool", "int8", "uint8"}
_HOLDS = {
    "bfloat16": _BYTES,
    "float16": _BYTES,
    "float32": _BYTES | {"int16", "uint16", "bfloat16", "float16"},
}


def precision_of(values: Any) -> str | None:
    """The floating-point format of `values`, or None if they are all exact.

    Mixed types have the format of their common type, which is what a PCA of them would compute in.
    """
    types = _types_in(values)
    if types.isdisjoint(PRECISIONS):
        return None
    return next((name for name, others in _HOLDS.items() if types <= others | {name}), "float64")


def coarsest(*precisions: str | None) -> str | None:
    return next((name for name in PRECISIONS if name in precisions), None)


def _types_in(values: Any) -> set[str]:
    if isinstance(values, int | float):
        return {"int64" if isinstance(values, int) else "float64"}
    if isinstance(values, list | tuple):
        examples = list(dict(zip(map(type, values), values, strict=True)).values())  # one of each class
        nested = any(has(x, "__len__") for x in examples)
        return set().union(*map(_types_in, values if nested else examples))
    if has(values, "iloc") and values.ndim == 2:  # taking a pandas frame apart is slow
        types = set(map(type_name, set(values.dtypes)))
        if "object" not in types or has(values, "to_delayed"):
            return types
    if (columns := columns_of(values)) is not None:
        return set().union(*(_types_in(column) for _, column in columns))
    dtype = (
        values.type if is_a(values, "pyarrow", "Array", "ChunkedArray") else getattr(values, "dtype", None)
    )
    if type_name(dtype) == "object" and not has(values, "to_delayed"):
        return _types_in(np.asarray(values).ravel().tolist())
    return {type_name(dtype)}
