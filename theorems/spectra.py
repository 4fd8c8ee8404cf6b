"""Eigenvalues and singular values of the matrices that turn up in a proof.

When the arithmetic rounds, they come from the minimal reference, and so put it to the test. When it is exact,
they are the roots of the characteristic polynomial, and an irrational one ends the example.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from reference import minimal
from reference.arithmetic import EXACT, Irrational, Rounded, arithmetic_of
from theorems.kit import Matrix, Scalar, Vector
from theorems.notation import centred, det, identity, inverse, size, sqrt

Method = Callable[..., minimal.PCA]


def about_origin(method: Method, rows: Matrix, arithmetic: Rounded) -> tuple[minimal.PCA, Matrix]:
    """The uncentred PCA of `rows` with all d axes, and those axes as columns. Zero rows change nothing."""
    n, d = rows.shape
    padded = np.vstack([rows, np.zeros((max(d - n, 0), d), dtype=int)])
    pca = method(padded, digits=arithmetic.digits, center=False, ddof=len(padded) - 1)  # the divisor is 1
    return pca, arithmetic.array(pca.components).T


def eigenpairs(S: Matrix, arithmetic: Rounded) -> tuple[Vector, Matrix]:
    """Shifted to be well inside the positive definite matrices, S has its eigenvalues as singular values."""
    shift = 2 * size(S)
    pca, vectors = about_origin(minimal.by_eigenvectors, S + shift * identity(len(S)), arithmetic)
    return arithmetic.array(pca.singular_values) - shift, vectors


def eigenvalues(S: Matrix) -> Vector:
    """The eigenvalues of a symmetric matrix, descending."""
    arithmetic = arithmetic_of(S)
    return eigenpairs(S, arithmetic)[0] if isinstance(arithmetic, Rounded) else _rational_eigenvalues(S)


def singular_values(A: Matrix) -> Vector:
    """The min(A.shape) singular values, descending."""
    arithmetic, tall = arithmetic_of(A), A if len(A) >= len(A.T) else A.T
    if isinstance(arithmetic, Rounded):
        return arithmetic.array(about_origin(minimal.by_svd, tall, arithmetic)[0].singular_values)
    return np.asarray(sqrt(_rational_eigenvalues(tall.T @ tall)))


def variances(X: Matrix) -> Vector:
    """The min(d, n) greatest variances of the samples that are the columns of X, with the divisor n − 1."""
    arithmetic = arithmetic_of(X)
    if isinstance(arithmetic, Rounded):
        return arithmetic.array(minimal.by_svd(X.T, digits=arithmetic.digits).explained_variance)
    return _rational_eigenvalues(centred(X) @ centred(X).T / (len(X.T) - 1))[: len(X.T)]


def norm(A: Matrix) -> Scalar:
    """‖A‖, the 2-norm: the largest singular value."""
    arithmetic, tall = arithmetic_of(A), A if len(A) >= len(A.T) else A.T
    if isinstance(arithmetic, Rounded):  # the quicker method, which is as accurate for the largest
        pca, _ = about_origin(minimal.by_eigenvectors, tall, arithmetic)
        return arithmetic.number(pca.singular_values[0])
    return sqrt(_rational_eigenvalues(tall.T @ tall)[0])


def pencil(A: Matrix, B: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The `count` largest θ, and V, with AV = BVΘ and VᵀBV = I. A is symmetric and B positive definite."""
    arithmetic = arithmetic_of(A)
    if not isinstance(arithmetic, Rounded):
        theta = _rational_eigenvalues(inverse(B) @ A)[:count]
        V = np.array([_null_vector(A - B * value) for value in theta]).T
        return theta, V / sqrt(np.diag(V.T @ B @ V))
    beta, P = eigenpairs(B, arithmetic)
    whitening = P / sqrt(beta)
    theta, Q = eigenpairs(whitening.T @ A @ whitening, arithmetic)
    return theta[:count], whitening @ Q[:, :count]


def matching_distance(some: Vector, of: Vector) -> Scalar:
    """The least r for which each of `some` has a partner of its own in `of`, within r. Both descend."""
    best = [0] * (len(of) + 1)  # best[j]: the distance so far, when only the first j partners are used
    for i, value in enumerate(some):
        costs = [max(best[j], abs(value - of[j])) for j in range(i, len(of))]
        best[i + 1 :] = np.minimum.accumulate(costs)
    return best[-1]


def _rational_eigenvalues(A: Matrix) -> Vector:
    from flint import fmpq, fmpq_mat  # only exact runs pay for the import

    matrix = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in EXACT.array(A)])
    roots: list[Fraction] = []
    for factor, multiplicity in matrix.charpoly().factor()[1]:
        if factor.degree() > 1:
            raise Irrational("an eigenvalue is irrational")
        root = -factor[0] / factor[1]
        roots += [Fraction(int(root.p), int(root.q))] * multiplicity
    return EXACT.array(sorted(roots, reverse=True))


def _null_vector(M: Matrix) -> Vector:
    """The null vector of an exact symmetric matrix that has just one, up to scale."""
    for j in range(len(M)):
        rest = np.delete(np.arange(len(M)), j)
        if det(minor := M[np.ix_(rest, rest)]):
            return EXACT.array(np.insert(-inverse(minor) @ M[rest, j], j, 1))
    raise Irrational("a repeated eigenvalue need not have rational orthonormal eigenvectors")
