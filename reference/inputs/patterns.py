"""Arrays of short numbers in the patterns at which bounds are tight and identities have exceptions."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Shape = tuple[int, ...]

_VARIED = 0.15  # the chance of each variation, so that one array in three has none


def whole_numbers(shape: Shape, reach: int, random: Generator) -> Floats:
    return random.integers(-reach, reach + 1, shape).astype(float)


def patterned(shape: Shape, random: Generator) -> Floats:
    """A vector or a matrix. Its entries have so few bits that float64 adds them without rounding."""
    A = _PATTERNS[random.integers(len(_PATTERNS))](shape, random)
    for vary, chance in zip(_VARIATIONS, random.random(len(_VARIATIONS)), strict=True):
        if chance < _VARIED:
            A = vary(A, random)
    return A + 0.0  # which turns −0 into 0


def _small(shape: Shape, random: Generator) -> Floats:
    return whole_numbers(shape, int(random.choice([1, 3, 9])), random)


def _gaussian(shape: Shape, random: Generator) -> Floats:
    return np.round(random.normal(size=shape) * 64) / 64


def _signs(shape: Shape, random: Generator) -> Floats:
    return random.choice([-1.0, 1.0], shape)


def _equal(shape: Shape, random: Generator) -> Floats:
    return np.full(shape, random.choice([1.0, 1.0, -1.0, 2.0, 0.5]))


def _banded(shape: Shape, random: Generator) -> Floats:
    """One number on the diagonal, one beside it and one elsewhere. A vector is the first row."""
    indices = np.indices(shape)
    distance = abs(indices[0] - indices[1]) if len(shape) == 2 else indices[0]
    beside, elsewhere = random.choice([0.0, 0.0, 1.0, -1.0], 2)
    return np.where(distance == 0, random.integers(1, 4), np.where(distance == 1, beside, elsewhere))


def _ramp(shape: Shape, random: Generator) -> Floats:
    return np.asarray(np.indices(shape).sum(axis=0) % 16 + random.integers(2), dtype=float)


def _positive(A: Floats, random: Generator) -> Floats:
    return abs(A)


def _sparse(A: Floats, random: Generator) -> Floats:
    return np.where(random.random(A.shape) < random.choice([0.5, 1 / math.sqrt(A.size)]), A, 0.0)


def _outlier(A: Floats, random: Generator) -> Floats:
    """One entry, row or column is far larger than the rest."""
    where = tuple(random.integers(length) if random.random() < 0.7 else slice(None) for length in A.shape)
    A = A.copy()
    A[where] = (A[where] + 1) * random.choice([-8, 8, 64])
    return A


def _graded(A: Floats, random: Generator) -> Floats:
    """The rows, or the columns, fall to as little as 2⁻¹²."""
    axis = random.integers(A.ndim)
    halvings = np.indices(A.shape)[axis] * random.integers(2, 13) // A.shape[axis]
    return np.asarray(np.ldexp(A, -halvings))


def _triangular(A: Floats, random: Generator) -> Floats:
    return np.triu(A, int(random.integers(2))) if A.ndim == 2 else A


def _repeated(A: Floats, random: Generator) -> Floats:
    """Each row, or each column, is a copy of the first or of the last."""
    axis = random.integers(A.ndim)
    return np.take(A, np.where(np.arange(A.shape[axis]) <= random.integers(A.shape[axis]), 0, -1), axis)


def _alternating(A: Floats, random: Generator) -> Floats:
    return np.where(np.indices(A.shape).sum(axis=0) % 2, -A, A)


_PATTERNS: list[Callable[[Shape, Generator], Floats]] = [
    _small, _small, _gaussian, _gaussian, _signs, _equal, _equal, _banded, _ramp,
]  # fmt: skip
_VARIATIONS = [_positive, _sparse, _outlier, _graded, _triangular, _repeated, _alternating]
