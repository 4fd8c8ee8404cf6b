"""An input as Python source, for the lines that reproduce a failure."""

import sys
from typing import Any

import numpy as np

from reference.arrays import Array, as_array, has, names_of
from reference.oracle.containers import is_dask, is_pandas, is_sparse, is_tensor


def as_python(X: Any) -> tuple[str, str]:
    """The module to import, and an expression that rebuilds X with NumPy as `np`."""
    if is_sparse(X):
        cells = X.tocoo()
        values, places = _array_as_python(cells.data), (cells.row.tolist(), cells.col.tolist())
        coo = f"scipy.sparse.coo_array(({values}, {places}), {X.shape})"
        return "scipy.sparse", f"scipy.sparse.{type(X).__name__}({coo})"
    array = _array_as_python(as_array(X))
    if is_tensor(X):
        is_dense = X.layout == sys.modules["torch"].strided
        layout = "" if is_dense else f".to_sparse(layout={X.layout})"
        return "torch", f"torch.tensor({array}, dtype={X.dtype}){layout}"
    if has(X, "iloc"):
        return "pandas", f"pandas.DataFrame({array}, columns={X.columns.tolist()}, index={_labels(X)})"
    if is_dask(X):
        return "dask.array", f"dask.array.from_array({array}, chunks={X.chunks})"
    if has(X, "schema"):
        named = f"dict(zip({names_of(X)}, {array}.T))"
        if has(X, "from_pydict"):
            return "pyarrow", f"pyarrow.table({named})"
        return "polars", f"polars.DataFrame({named})"
    return "", array


def copy_as_python(X: Any) -> tuple[str, str]:
    """The module to import, and an expression that copies such a container named X."""
    if isinstance(X, np.ndarray):
        return "", "X.copy(order='K')"
    return ("", "X.clone()") if is_tensor(X) else ("copy", "copy.deepcopy(X)")


def _labels(frame: Any) -> list[int] | None:
    """A pandas frame's index, if it is of whole numbers."""
    return frame.index.tolist() if is_pandas(frame) and frame.index.dtype.kind in "iu" else None


def _array_as_python(array: Array) -> str:
    plain = array.astype(np.float64) if array.dtype == object else array
    source = f"np.array({plain.tolist()}, dtype=np.{plain.dtype.type.__name__})"
    return f"np.asfortranarray({source})" if plain.flags.fnc else source
