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


def is_tensor(X: Any) -> bool:
    return has(X, "detach")


def is_dask(X: Any) -> bool:
    """An array or a frame."""
    return has(X, "to_delayed")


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
    if is_tensor(X):
        torch = sys.modules["torch"]
        tensor = torch.tensor(rows.copy(), dtype=X.dtype, device=X.device)
        return tensor if X.layout == torch.strided else tensor.to_sparse(layout=X.layout)
    if has(X, "iloc"):
        frame = sys.modules["pandas"].DataFrame(rows, columns=X.columns[chosen], copy=True)
        return frame if is_pandas(X) else sys.modules["dask.dataframe"].from_pandas(frame, npartitions=2)
    if is_dask(X):  # two chunks, to show a method that treats each as the whole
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


def _index(indices: Indices) -> Any:
    return slice(indices.start, indices.stop) if isinstance(indices, range) else indices


def _in_format_of(X: Any, rows: Any) -> Any:
    """Diagonal storage would take d × d entries for a few full rows, so those stay CSR."""
    return rows if X.format == "dia" else rows.asformat(X.format)
