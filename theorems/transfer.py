"""The pencil of transfer component analysis, which two theorems speak of."""

from theorems.kit import Matrix, Scalar, Vector
from theorems.notation import centred, identity, mean, outer


def shift(X: Matrix, sources: int) -> Vector:
    """The mean of the first columns, which are the source, less that of the others. For K, it is Ke."""
    return mean(X[:, :sources]) - mean(X[:, sources:])


def forms(K: Matrix, sources: int, mu: Scalar) -> tuple[Matrix, Matrix]:
    """A = KHK and B = KeeᵀK + μI, where H centres."""
    return K @ centred(K).T, outer(shift(K, sources), shift(K, sources)) + identity(len(K)) * mu
