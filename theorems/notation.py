"""The textbook's notation. Each function works alike on floats, mpmath numbers and Fractions.
Those that are algebra also work on the prover's symbols. None of them changes its arguments.

As in the derivation, a data matrix X is d×n, with one sample per column.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import diag, outer, trace

from reference.arithmetic import EXACT, FLOAT64, arithmetic_of
from theorems.kit import Claim, Matrix, Scalar, Vector, find

__all__ = [
    "centred",
    "det",
    "diag",
    "distance_to_others",
    "dot",
    "exact_product",
    "exactly",
    "exp",
    "fl",
    "gamma",
    "identity",
    "inverse",
    "length",
    "log",
    "mean",
    "norm2",
    "outer",
    "rounding_error",
    "side_by_side",
    "size",
    "slack_of",
    "slacks_of",
    "sqrt",
    "trace",
    "turn",
]  # fmt: skip


def dot(x: Vector, y: Vector) -> Scalar:
    """x·y, summed term by term."""
    return sum(a * b for a, b in zip(x, y, strict=True))


def norm2(A: Vector | Matrix, axis: int | None = None) -> Any:
    """The sum of the squares of the entries: ‖x‖², or a squared Frobenius norm. `axis=0` sums each column."""
    return np.sum(abs(A) ** 2, axis=axis)


def sqrt(x: Any) -> Any:
    """The square root. In exact arithmetic, an irrational one ends the example."""
    return arithmetic_of(x).sqrt(x)


def log(x: Any) -> Any:
    """The natural logarithm. In exact arithmetic, an irrational one ends the example."""
    return arithmetic_of(x).log(x)


def exp(x: Any) -> Any:
    """The exponential. In exact arithmetic, an irrational one ends the example."""
    return arithmetic_of(x).exp(x)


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
    return (shifted - mean(shifted.T)).T


def side_by_side(A: Matrix, B: Matrix) -> Matrix:
    return np.hstack([A, B])


def turn(Q: Matrix, i: int, j: int) -> Matrix:
    """Q with its column i turned towards its column j, by the angle whose sine is 3/5."""
    I, p, q = identity(len(Q.T)), Q[:, i], Q[:, j]
    return Q + outer(3 * q - p, I[i]) / 5 - outer(3 * p + q, I[j]) / 5


def distance_to_others(x: Vector, y: Vector) -> Vector:
    """For each i, the least |xᵢ − yⱼ| with j ≠ i."""
    return np.array([min(abs(np.delete(y, i) - value)) for i, value in enumerate(x)])


def det(A: Matrix) -> Scalar:
    """The determinant: the product of the pivots of Gaussian elimination, with partial pivoting."""
    if A.shape != (len(A), len(A)):
        raise ValueError(f"a matrix of shape {A.shape} has no determinant")
    rows, product = arithmetic_of(A).array(A), 1
    while rows.size:
        i = int(abs(rows[:, 0]).argmax())
        pivot, others = rows[i], np.delete(rows, i, axis=0)
        product = product * (-1) ** i * pivot[0]
        if not pivot[0]:
            break
        rows = others[:, 1:] - outer(others[:, 0], pivot[1:] / pivot[0])
    return product


def inverse(A: Matrix) -> Matrix:
    """A⁻¹, by Gauss–Jordan elimination with partial pivoting."""
    rows = np.hstack([A, arithmetic_of(A).array(identity(len(A)))])
    for j in range(len(A)):
        largest = j + int(abs(rows[j:, j]).argmax())
        rows[[j, largest]] = rows[[largest, j]]
        pivot = rows[j] / rows[j, j]
        rows = rows - outer(rows[:, j], pivot)
        rows[j] = pivot
    return rows[:, len(A) :]


def fl(A: Any) -> Any:
    """Each exact entry rounded to the nearest float64, and given as the Fraction that this float is."""
    return exactly(FLOAT64.array(A))


def gamma(n: int, eps: Scalar) -> Scalar:
    """γₙ, the most that n roundings can change a number by, relative to its size."""
    return n * eps / (1 - n * eps)


def exactly(A: Any) -> Any:
    """The same entries as Fractions, so that whatever is computed from them is not rounded."""
    return EXACT.array(A)[()]


def exact_product(A: Matrix, B: Matrix) -> Matrix:
    """AB with no rounding. It is summed in integers, which is far quicker than in Fractions."""
    A, B = exactly(A), exactly(B)
    common = math.lcm(*(x.denominator for x in (*A.flat, *B.flat)))
    whole = np.frompyfunc(lambda x: x.numerator * (common // x.denominator), 1, 1)
    return EXACT.array(whole(A) @ whole(B)) / common**2


def rounding_error(computed: Any, true: Any) -> Any:
    """|computed − true| for each entry, found exactly and then given in the arithmetic of `computed`."""
    return arithmetic_of(computed).array(abs(exactly(computed) - true))[()]


def slack_of(theorem: str | Claim, step: str, /, **arguments: Any) -> Any:
    """right − left of a step of a theorem, when its body is given these arguments.

    This is how a proof applies a theorem that it `uses`. One of the package's can be given by its name.
    """
    return slacks_of(theorem, [step], **arguments)[0]


def slacks_of(theorem: str | Claim, steps: Sequence[str], /, **arguments: Any) -> list[Any]:
    """`slack_of` each of these steps, from one run of the body."""
    body, slacks = (find(theorem) if isinstance(theorem, str) else theorem).body, {}
    for found in body(**arguments):
        if found.name in steps and found.name not in slacks:
            slacks[found.name] = found.right - found.left
        if slacks.keys() == set(steps):
            return [slacks[step] for step in steps]
    missing = next(step for step in steps if step not in slacks)
    raise ValueError(f"{body.__name__} has no step named {missing!r}")
