"""The textbook's notation. Each function works alike on floats, mpmath numbers and Fractions.

As in the derivation, a data matrix X is d×n, with one sample per column.
"""

from typing import Any

import numpy as np
from numpy import diag, outer, trace

from reference.arithmetic import EXACT, arithmetic_of
from theorems.kit import Matrix, Scalar, Vector

__all__ = [
    "centred", "det", "diag", "dot", "exactly", "identity", "inverse", "length", "mean", "norm2", "outer",
    "rounding_error", "size", "sqrt", "trace",
]  # fmt: skip


def dot(x: Vector, y: Vector) -> Scalar:
    """x·y, summed term by term."""
    return sum(a * b for a, b in zip(x, y, strict=True))


def norm2(A: Vector | Matrix, axis: int | None = None) -> Any:
    """The sum of the squares of the entries: ‖x‖², or a squared Frobenius norm. `axis=0` sums each column."""
    return (abs(A) ** 2).sum(axis=axis)


def sqrt(x: Any) -> Any:
    """The square root. In exact arithmetic, an irrational one ends the example."""
    return arithmetic_of(x).sqrt(x)


def length(A: Vector | Matrix) -> Scalar:
    """‖x‖, or the Frobenius norm."""
    return sqrt(norm2(A))


def size(*arrays: Any) -> float:
    """The sum of the Frobenius norms, as a float in every arithmetic. It is for scales, never for sides."""
    return sum(float(np.linalg.norm(np.asarray(abs(A), dtype=float))) for A in arrays)


def identity(d: int) -> Matrix:
    return np.eye(d, dtype=int)


def mean(A: Vector | Matrix) -> Any:
    """The mean of the entries of a vector, or of the columns of a matrix."""
    return A.sum(axis=-1) / A.shape[-1]


def centred(X: Matrix) -> Matrix:
    """X less its mean sample. Measuring from the first sample keeps a large offset out of the rounding."""
    shifted = X.T - X.T[0]
    return np.asarray(shifted - mean(shifted.T)).T


def det(A: Matrix) -> Scalar:
    """The determinant of a small square matrix, expanded along its first row."""
    if A.shape != (len(A), len(A)):
        raise ValueError(f"a matrix of shape {A.shape} has no determinant")
    return sum((-1) ** j * a * det(np.delete(A[1:], j, axis=1)) for j, a in enumerate(A[0])) if A.size else 1


def inverse(A: Matrix) -> Matrix:
    """A⁻¹, by Gauss–Jordan elimination with partial pivoting."""
    rows = np.hstack([A, arithmetic_of(A).array(identity(len(A)))])
    for j in range(len(A)):
        largest = j + abs(rows[j:, j]).argmax()
        rows[[j, largest]] = rows[[largest, j]]
        pivot = rows[j] / rows[j, j]
        rows = rows - outer(rows[:, j], pivot)
        rows[j] = pivot
    return rows[:, len(A) :]


def exactly(A: Vector | Matrix) -> Matrix:
    """The same entries as Fractions, so that whatever is computed from them is not rounded."""
    return EXACT.array(A)


def rounding_error(computed: Any, true: Any) -> Any:
    """|computed − true| for each entry, found exactly and then given in the arithmetic of `computed`."""
    return arithmetic_of(computed).array(abs(exactly(computed) - exactly(true)))[()]
