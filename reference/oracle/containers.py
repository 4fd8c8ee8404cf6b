"""Rows in the user's own kind of container, for the user's code to work on. Each is a fresh copy.

Sparse matrices, frames, tensors and Dask collections keep their kind. All else becomes a NumPy array.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from reference.arrays import Array, as_array, has, names_of

Indices = Sequence[int]  # a range or a list


def is_sparse(X: Any) -> bool:
    return has(X, "tocsr")


def is_pandas(X: Any) -> bool:
    return has(X, "iloc") and not has(X, "compute")


def entries_of(X: Any) -> Any:
    """X as a NumPy array, or as a CSR matrix if it is sparse. It may share X's memory."""
    return X.tocsr() if is_sparse(X) else as_array(X)


def like(X: Any, rows: Array, columns: Indices | None = None) -> Any:
    """`rows` in X's kind of container. In a frame they take the names of X's `columns`, by default all."""
    if isinstance(X, np.ndarray):
        return rows.copy(order="K")
    chosen = _index(range(rows.shape[1]) if columns is None else columns)
    if is_sparse(X):
        return _in_format_of(X, type(X.tocsr())(rows))
    if has(X, "detach"):
        torch = sys.modules["torch"]
        tensor = torch.tensor(rows.copy(), dtype=X.dtype, device=X.device)
        return tensor if X.layout == torch.strided else tensor.to_sparse(layout=X.layout)
    if has(X, "iloc"):
        frame = sys.modules["pandas"].DataFrame(rows, columns=X.columns[chosen], copy=True)
        return frame if is_pandas(X) else sys.modules["dask.dataframe"].from_pandas(frame, npartitions=2)
    if has(X, "to_delayed"):  # two chunks, to show a method that treats each as the whole
        return sys.modules["dask.array"].from_array(rows.copy(), chunks=(len(rows) // 2 + 1, -1))
    if has(X, "schema"):
        named = dict(zip(np.array(names_of(X))[chosen].tolist(), rows.T.copy(), strict=True))
        return type(X).from_pydict(named) if has(X, "from_pydict") else type(X)(named)
    return rows.copy(order="K")


def part_of(X: Any, rows: Indices, columns: Indices) -> Any:
    """Some rows and columns of X. A pandas frame keeps its index and its columns' types."""
    if is_pandas(X):
        return X.iloc[_index(rows), _index(columns)].copy()
    if is_sparse(X) and X.shape == (len(rows), len(columns)):
        return X.copy()
    part = entries_of(X)[_index(rows)][:, _index(columns)]
    return _in_format_of(X, part.copy()) if is_sparse(X) else like(X, part, columns)


def holds(container: Any, entries: Any) -> bool:
    """Whether a container still holds these entries, as `entries_of` gave them."""
    found = entries_of(container)
    if found.shape != entries.shape or found.dtype != entries.dtype:
        return False
    return bool((found != entries).nnz == 0 if is_sparse(entries) else np.array_equal(found, entries))


def as_python(X: Any) -> tuple[str, str]:
    """The module to import, and an expression that rebuilds X with NumPy as `np`."""
    if is_sparse(X):
        cells = X.tocoo()
        values, places = _array_as_python(cells.data), (cells.row.tolist(), cells.col.tolist())
        return (
            "scipy.sparse",
            f"scipy.sparse.{type(X).__name__}(scipy.sparse.coo_array(({values}, {places}), {X.shape}))",
        )
    array = _array_as_python(as_array(X))
    if has(X, "detach"):
        is_dense = X.layout == sys.modules["torch"].strided
        layout = "" if is_dense else f".to_sparse(layout={X.layout})"
        return "torch", f"torch.tensor({array}, dtype={X.dtype}){layout}"
    if has(X, "iloc"):
        return "pandas", f"pandas.DataFrame({array}, columns={X.columns.tolist()}, index={_labels(X)})"
    if has(X, "to_delayed"):
        return "dask.array", f"dask.array.from_array({array}, chunks={X.chunks})"
    if has(X, "schema"):
        named = f"dict(zip({names_of(X)}, {array}.T))"
        return (
            ("pyarrow", f"pyarrow.table({named})")
            if has(X, "from_pydict")
            else ("polars", f"polars.DataFrame({named})")
        )
    return "", array


def copy_as_python(X: Any) -> tuple[str, str]:
    """The module to import, and an expression that copies such a container named X."""
    if isinstance(X, np.ndarray):
        return "", "X.copy(order='K')"
    return ("", "X.clone()") if has(X, "detach") else ("copy", "copy.deepcopy(X)")


def _labels(frame: Any) -> list[int] | None:
    """A pandas frame's index, if it is of whole numbers."""
    return frame.index.tolist() if is_pandas(frame) and frame.index.dtype.kind in "iu" else None


def _array_as_python(array: Array) -> str:
    plain = array.astype(np.float64) if array.dtype == object else array
    source = f"np.array({plain.tolist()}, dtype=np.{plain.dtype.type.__name__})"
    return f"np.asfortranarray({source})" if np.isfortran(plain) else source


def _index(indices: Indices) -> Any:
    return slice(indices.start, indices.stop) if isinstance(indices, range) else indices


def _in_format_of(X: Any, rows: Any) -> Any:
    """Diagonal storage would take d × d entries for a few full rows, so those stay CSR."""
    return rows if X.format == "dia" else rows.asformat(X.format)
