"""What the hard cases are built from.

The numbers come from a frozen generator and from sums of a few terms, never from BLAS or LAPACK, so that they
are the same on every machine.
"""

from typing import Any

import numpy as np

from reference.arrays import Array

CROSS = np.array([[6.0, 8], [-6, -8], [-4, 3], [4, -3]])  # scatter 200 and 50, along (3, 4)/5 and (4, −3)/5


def noise(n: int, d: int, seed: int = 0) -> Array:
    """Independent entries, bell-shaped, of variance 1."""
    uniform = np.random.RandomState(seed).random_sample((3, n, d))
    return np.asarray(2 * (uniform[0] + uniform[1] + uniform[2]) - 3)


def reflected(X: Array) -> Array:
    """X after three reflections, so that its axes are not the columns' and their matrix is not symmetric."""
    for mirror in noise(3, X.shape[1], 1):
        X = X - np.outer(sum(X.T * mirror[:, None]), mirror * (2 / sum(mirror * mirror)))
    return X


def ordinary(n: int, d: int) -> Array:
    """Correlated columns, with well-spaced variances and means of the size of the spread."""
    return np.asarray(reflected(noise(n, d) * (6 / np.arange(1, d + 1))) + 3 * noise(1, d, 2) + 1)


def planted(*sigmas: float) -> Array:
    """16 centred rows whose standard deviations (divisor n) along the axes are `sigmas`."""
    signs = np.array([[(-1.0) ** (i & j).bit_count() for j in range(1, len(sigmas) + 1)] for i in range(16)])
    return reflected(signs * sigmas)


def whole(n: int, d: int) -> Array:
    return np.round(4 * ordinary(n, d))


def beside(X: Array, *columns: Any) -> Array:
    return np.column_stack([X, *(np.broadcast_to(column, len(X)) for column in columns)])


def crosses(count: int) -> Array:
    return np.tile(CROSS, (count, 1))


def one_hot(n: int, d: int) -> Array:
    return np.asarray(np.eye(d)[(np.arange(n) ** 2 // 3) % d])


def outlier(size: float) -> Array:
    return np.vstack([ordinary(29, 4), size * noise(1, 4, 3)])


def tenths(count: int) -> Array:
    return np.array([1 / 10**i for i in range(count)])


def counts(n: int, d: int) -> Array:
    """Small whole numbers, of which about nine in ten are 0. The first columns are the commonest words."""
    shared = noise(n, 1, 4)  # some rows are longer documents
    return np.asarray(np.floor(3 * noise(n, d) + shared + 6 / np.arange(1, d + 1) - 3.5).clip(0))


def with_empty_edges(X: Array) -> Array:
    return np.pad(X, 2)


def embeddings(n: int, d: int) -> Array:
    """One dominant direction, then variances that fall as 1/i."""
    deviations = 1 / np.sqrt(np.arange(1, d + 1))
    deviations[0] *= 8
    return np.asarray(reflected(noise(n, d) * deviations) + noise(1, d, 2) / 4)


def drifting(n: int) -> Array:
    """Rows whose mean and spread change from first to last, so that no batch is like the whole."""
    time = np.arange(n)[:, None] / n
    drift = time * [12, -8, 0] + time * time * [0, 0, 9]
    return np.asarray(ordinary(n, 3) * (1 + time) / 2 + drift)
