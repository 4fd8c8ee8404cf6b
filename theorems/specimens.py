"""The tiny exact inputs of the worked examples and the witnesses.

The data sets are centred, and carry their eigenpairs. Written as `X=G`, one gives a theorem its d×n matrix
together with whatever is solved from it. `G.X` has one sample per row.
"""

from typing import Any

from reference.arithmetic import EXACT
from reference.inputs import Planted, PlantedSymmetric
from theorems.kit import Matrix, Vector
from theorems.kit.literals import numbers
from theorems.notation import identity, mean


def rational(written: Any) -> Matrix:
    """An array of Fractions, from lists of whole numbers and strings such as "4/5"."""
    return EXACT.array(numbers(written, EXACT))


def points(samples: Any, eigenvalues: Any, axes: Any = None) -> Planted:
    """Samples, the eigenvalues of their scatter, and its eigenvectors if they are not the coordinate axes."""
    X = rational(samples)
    return Planted(
        X, mean(X.T), rational(eigenvalues), rational(identity(len(X.T)) if axes is None else axes)
    )


def symmetric(eigenvalues: Any, axes: Any = None) -> PlantedSymmetric:
    """The symmetric matrix with these descending eigenvalues and these eigenvectors, or else diagonal."""
    return PlantedSymmetric(
        rational(eigenvalues), rational(identity(len(eigenvalues)) if axes is None else axes)
    )


def scatter(data: Planted) -> PlantedSymmetric:
    """The scatter matrix of a data set, for a theorem that is about any symmetric matrix."""
    return PlantedSymmetric(data.eigenvalues, data.components)


def columns(*vectors: Any) -> Matrix:
    """The matrix that has these columns."""
    return rational(list(vectors)).T


W: Vector = rational(["4/5", "3/5"])  # a rational unit vector
W_NORMAL: Vector = rational(["-3/5", "4/5"])
J: Matrix = rational([[0, 1], [0, 0]])  # not symmetric, and J² = 0

PAIR = points([[1], [-1]], eigenvalues=[2])
CROSS = points([[2, 0], [-2, 0], [0, 1], [0, -1]], eigenvalues=[8, 2])
TRI = points([[1, 2], [1, -2], [-2, 0]], eigenvalues=[8, 6], axes=[[0, 1], [1, 0]])
ISO = points([[1, 0], [-1, 0], [0, 1], [0, -1]], eigenvalues=[2, 2])

# General position: d ≠ n, the singular values are 18, 12 and 6, and the matrix of axes is not symmetric.
Q1, Q2, Q3 = rational([[2, 1, -2], [1, 2, 2], [2, -2, 1]]) / 3
G = points([[10, 5, -1], [2, 1, -11], [-6, 3, 9], [-6, -9, 3]], eigenvalues=[324, 144, 36], axes=[Q1, Q2, Q3])
