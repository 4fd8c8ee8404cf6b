"""The way back into each kind of input, for an array of floats that the search has changed."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from reference.arithmetic import Array

Nearest = Callable[[Array, Mapping[str, Any]], Any]

FURTHEST_OFFSET = 10**3  # of a mean, in spreads. Further out, rounding would change the condition.
_INSIDE = 1 + 1e-6  # a condition is kept this far within its bound, which rounding then cannot cross
_ALL_BUT_EQUAL = 1e-9  # samples that vary by less, for their size, are moved apart
_SMALL = (2.0**-10, 2.0**7)  # the range of a number, and of the largest entry of a vector


def samples(*, centred: bool, about_mean: bool, condition: float | None, varying: bool = False) -> Nearest:
    """Of a matrix whose columns are samples. Its condition is taken `about_mean`, or about the origin."""

    def nearest(X: Array, earlier: Mapping[str, Any]) -> Any:
        if varying and np.ptp(X, axis=1).max() <= abs(X).max() * _ALL_BUT_EQUAL:
            X = X + np.eye(*X.shape) * (abs(X).max() or 1)
        if centred:
            X = _centred(X)
        if not (condition and about_mean):
            return _conditioned(X, condition)
        # In an orthonormal basis of the vectors whose entries sum to 0, the mean cannot creep back.
        coordinates = _mean_to_first(_centred(X))[:, 1:]
        wanted = _conditioned(coordinates, condition)
        D = _centred(X) if wanted is coordinates else _mean_to_first(np.insert(wanted, 0, 0, axis=1))
        furthest = FURTHEST_OFFSET * abs(D).max()
        if wanted is coordinates and abs(_mean(X)).max() <= furthest:
            return X
        return D if centred else D + np.clip(_mean(X), -furthest, furthest)

    return nearest


def linear_map(condition: float | None) -> Nearest:
    return lambda A, earlier: _conditioned(A, condition)


def symmetric(condition: float | None = None, *, signed: bool = True) -> Nearest:
    """Unless it is `signed`, no eigenvalue is negative."""

    def nearest(A: Array, earlier: Mapping[str, Any]) -> Any:
        S = (A + A.T) / 2
        if signed and not condition:
            return S
        values, Q = np.linalg.eigh(S)
        wanted = _raised(abs(values), condition) if condition else abs(values)
        if signed:
            wanted = np.copysign(wanted, values)
        if np.array_equal(wanted, values):
            return S
        S = (Q * wanted) @ Q.T
        return (S + S.T) / 2

    return nearest


def orthonormal(A: Array, earlier: Mapping[str, Any]) -> Any:
    """What Gram–Schmidt makes of the columns of a matrix, or of a vector."""
    Q, R = np.linalg.qr(A.reshape(len(A), -1))
    return np.where(np.diag(R) < 0, -Q, Q).reshape(A.shape)


def small(x: Array, earlier: Mapping[str, Any]) -> Any:
    """Not 0, and neither tiny nor vast."""
    largest = abs(x).max()
    return x * (np.clip(largest, *_SMALL) / largest) if largest else x + 1


def small_or_zero(A: Array, earlier: Mapping[str, Any]) -> Any:
    return small(A, earlier) if A.any() else A


def comparable(name: str, *, nonzero: bool) -> Nearest:
    """With entries from 2⁻⁴⁰ to 8 times those of the argument named."""

    def nearest(x: Array, earlier: Mapping[str, Any]) -> Any:
        largest, unit = abs(x).max(), np.max(np.abs(earlier[name])) or 1
        if not largest:
            return x + unit if nonzero else x
        return x * (np.clip(largest, unit * 2.0**-40, unit * 8) / largest)

    return nearest


def spread_columns(A: Array, earlier: Mapping[str, Any]) -> Any:
    return samples(centred=False, about_mean=True, condition=8)(small(A, earlier).T, earlier).T


def positive(x: Array, earlier: Mapping[str, Any]) -> Any:
    magnitudes = abs(small(x, earlier))
    return np.maximum(magnitudes, magnitudes.max() * 2.0**-20)


def between(x: Array, earlier: Mapping[str, Any]) -> Any:
    return np.clip(x, -1, 1)


def share(x: Array, earlier: Mapping[str, Any]) -> Any:
    return np.clip(abs(x), _SMALL[0], 1 - _SMALL[0])


def descending(x: Array, earlier: Mapping[str, Any]) -> Any:
    return np.sort(abs(x))[::-1]


def permutation(x: Array, earlier: Mapping[str, Any]) -> Any:
    return np.argsort(np.argsort(x)).tolist()


def _mean(X: Array) -> Any:
    return X.mean(axis=1, keepdims=True)


def _centred(X: Array) -> Any:
    shifted = X - X[:, :1]  # keeps a large offset out of the rounding
    return shifted - _mean(shifted)


def _mean_to_first(X: Array) -> Any:
    """Each row in the mirror that swaps the direction of (1, …, 1) with that of the first coordinate."""
    normal = np.ones(len(X.T))
    normal[0] += np.sqrt(len(normal))
    return X - np.outer(X @ normal, 2 * normal / (normal @ normal))


def _raised(magnitudes: Array, condition: float) -> Any:
    return np.maximum(magnitudes, (magnitudes.max() or condition) / condition * _INSIDE)


def _conditioned(A: Array, condition: float | None) -> Any:
    if not condition:
        return A
    left, values, right = np.linalg.svd(A, full_matrices=False)
    raised = _raised(values, condition)
    return A if np.array_equal(raised, values) else (left * raised) @ right
