"""Exactly orthogonal rows of rationals, made by reflections and rotations that need no square root."""

import math
from fractions import Fraction
from random import Random

import numpy as np

from reference.arithmetic import Array


def orthonormal_rows(count: int, length: int, size: int, random: Random) -> Array:
    """`count` orthonormal rows of Fractions. `size` 0 gives coordinate axes; more gives longer numbers."""
    rows, denominator = scaled_orthonormal_rows(count, length, size, random)
    return np.asarray(rows * Fraction(1, denominator))


def scaled_orthonormal_rows(count: int, length: int, size: int, random: Random) -> tuple[Array, int]:
    """Orthogonal rows of integers, and the length that each of them has."""
    axes = np.zeros((count, length), dtype=object)
    axes[range(count), random.sample(range(length), count)] = 1
    return _reflected(axes, [_normal(length, size, random) for _ in range(min(size, 2))])


def scaled_contrasts(count: int, length: int, size: int, random: Random) -> Array:
    """`count` < `length` orthogonal rows of integers that each sum to 0.

    Such rows cannot always have equal or rational lengths. The first three do once `length` reaches 4.
    """
    rows = np.zeros((count, length), dtype=object)
    for i in range(count):
        rows[i, : i + 2] = [1] * (i + 1) + [-i - 1]  # Helmert's contrasts
    if length >= 4:
        rows[:3, :4] = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]])[:count]  # Hadamard's
    normals = [_normal(length, size, random) for _ in range(min(size, 2))]
    return _reflected(rows, [w - np.roll(w, 1) for w in normals])[0]  # mirrors that contain (1, …, 1)


def rational_frame(A: Array, precision: int) -> Array:
    """Exactly orthonormal columns, within about 1/`precision` of those that Gram–Schmidt makes of A's.

    Householder's mirrors for A are rounded. A mirror that is slightly off is still a mirror.
    """
    length, count = A.shape
    packed, used = np.linalg.qr(A, mode="raw")
    mirrors = (np.triu(packed, 1) + np.eye(count, length))[used != 0]
    normals = [np.array([round(x * precision) for x in mirror], dtype=object) for mirror in mirrors]
    rows, denominator = _reflected(np.eye(count, length, dtype=object), normals[::-1])
    return np.asarray(rows.T * [Fraction(-1 if r < 0 else 1, denominator) for r in np.diag(packed)])


def turned(rows: Array, tangent: Fraction, random: Random) -> Array:
    """`rows` after each is rotated towards another, by an angle whose half has the given tangent."""
    rows = rows.copy()
    cos, sin = (1 - tangent**2) / (1 + tangent**2), 2 * tangent / (1 + tangent**2)
    for i in range(len(rows) - 1):
        j = random.randrange(i + 1, len(rows))
        rows[i], rows[j] = rows[i] * cos + rows[j] * sin, rows[j] * cos - rows[i] * sin
    return rows


def _normal(length: int, size: int, random: Random) -> Array:
    return np.array([random.randint(-size - 1, size + 1) for _ in range(length)], dtype=object)


def _reflected(rows: Array, normals: list[Array]) -> tuple[Array, int]:
    """Integer rows reflected in each mirror, and the factor that they grew by so as to stay integers."""
    factor = 1
    for w in normals:
        if w.any():
            rows, factor = rows * (w @ w) - 2 * np.outer(rows @ w, w), factor * (w @ w)
    common = math.gcd(factor, *rows.flat)
    return rows // common, factor // common
