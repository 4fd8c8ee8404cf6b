"""A candidate's outputs as arrays of real numbers, or the reason why they cannot be a PCA of X."""

import math
from decimal import Decimal
from numbers import Complex, Real
from typing import Any

import numpy as np

from reference.arrays import Array, as_array
from reference.oracle.candidate import VALUES
from reference.oracle.diagnosis.fault import Fault
from reference.oracle.diagnosis.form import COMPLEX_OUTPUT, WRONG_SHAPE


class Malformed(Exception):
    """The outputs cannot be measured."""

    def __init__(self, fault: Fault, detail: str) -> None:
        self.finding = fault.found(detail)


def as_numbers(name: str, output: Any) -> Array:
    """A float64 copy, with the dimensions that `name` has if that is plain. Scores are not copied."""
    if name == "scores":
        return as_columns(name, output)
    array = _as_reals(name, output).astype(np.float64)
    if name == "components":
        return np.atleast_2d(array)
    is_vector = array.ndim < 2 or (array.ndim == 2 and 1 in array.shape)
    return array.ravel() if is_vector else array


def as_columns(name: str, output: Any) -> Array:
    """Real numbers in their own type, where a vector is one column. `name` is for the messages."""
    array = _as_reals(name, output)
    return array.reshape(-1, 1) if array.ndim < 2 else array


def _as_reals(name: str, output: Any) -> Array:
    try:
        array = as_array(output)
    except (TypeError, ValueError) as error:
        raise Malformed(WRONG_SHAPE, f"{name} is not an array: {error}") from None
    if array.dtype.kind == "c":
        raise _complex(name)
    if array.dtype.kind not in "biuf":
        array = np.array([_as_float(name, entry) for entry in array.flat]).reshape(array.shape)
    return array


def _as_float(name: str, entry: Any) -> float:
    if entry is None or (isinstance(entry, Decimal) and entry.is_nan()):
        return math.nan
    if isinstance(entry, Complex) and not isinstance(entry, Real):
        raise _complex(name)
    if not isinstance(entry, Real | Decimal) or isinstance(entry, np.timedelta64):
        raise Malformed(WRONG_SHAPE, f"{name} holds a {type(entry).__name__}, which is not a number")
    try:
        return float(entry)
    except OverflowError:
        return math.inf


def _complex(name: str) -> Malformed:
    return Malformed(COMPLEX_OUTPUT, f"{name} is complex")


def count_components(arrays: dict[str, Array], n: int, d: int) -> int:
    """The k that the outputs agree on, which is 0 for a mean alone. `n` is the number of rows scored."""
    counts = {}
    for name, array in arrays.items():
        wanted = {"components": ("k", d), "scores": (n, "k"), "mean": (d,)}.get(name, ("k",))
        sizes = list(zip(wanted, array.shape, strict=False))
        if array.ndim != len(wanted) or any(want not in ("k", size) for want, size in sizes):
            raise Malformed(WRONG_SHAPE, f"{name} has shape {_shape(array.shape)}, not {_shape(wanted)}")
        if "k" in wanted:
            counts[name] = array.shape[wanted.index("k")]
    if len(set(counts.values())) > 1:
        found = ", ".join(f"{count} in {name}" for name, count in counts.items())
        raise Malformed(WRONG_SHAPE, f"the outputs disagree on the number of components: {found}")
    k = next(iter(counts.values()), 0)
    if counts and not 1 <= k <= d:
        raise Malformed(WRONG_SHAPE, f"there are {k} components, and X can have from 1 to {d}")
    return k


def preview(given: dict[str, Any]) -> tuple[int, Array | None]:
    """The k that the outputs suggest before X is read, and the axes, for the truth to start from."""
    try:
        if "components" in given:
            axes = as_numbers("components", given["components"])
            return min(axes.shape), axes
        name = next((name for name in (*VALUES, "scores") if name in given), None)
        k = min(as_numbers(name, given[name]).shape) if name else 0
        return k, None
    except Malformed:
        return 0, None


def oriented(arrays: dict[str, Array], n: int, d: int) -> dict[str, Array]:
    """The outputs, with each matrix transposed that fits X no other way."""
    result = dict(arrays)
    k = next((len(arrays[name]) for name in VALUES if name in arrays), None)
    for name, side, size in ("components", 1, d), ("scores", 0, n):
        shape = arrays[name].shape if name in arrays else ()
        fits_only_swapped = len(shape) == 2 and shape[side] != size and shape[1 - side] == size
        if fits_only_swapped and k in (None, shape[side]):
            result[name] = arrays[name].T
    return result


def _shape(sizes: tuple[Any, ...]) -> str:
    return f"({sizes[0]},)" if len(sizes) == 1 else f"({', '.join(map(str, sizes))})"
