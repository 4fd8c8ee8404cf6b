"""Named inputs, each hard for a PCA in one way. A sound PCA passes them all."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from reference.arrays import Array

DTYPES = ("float64", "float32")
CROSS = np.array([[6.0, 8], [-6, -8], [-4, 3], [4, -3]])  # scatter 200 and 50, along (3, 4)/5 and (4, −3)/5


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    hard_for: str
    k: int
    dtype: str

    @property
    def X(self) -> Array:
        """A fresh copy, which a fit may do as it likes with."""
        return _built(self.name.removesuffix(f"-{self.dtype}"), self.dtype).copy(order="K")

    def __str__(self) -> str:
        return self.name


def cases(dtypes: Any = ("float64",)) -> list[Case]:
    """The hard cases, in "float64", "float32" or both. The names of float32 cases end in "-float32"."""
    return [
        Case(name if dtype == "float64" else f"{name}-{dtype}", kind, hard_for, k, dtype)
        for dtype in check_dtypes(dtypes)
        for kind, group in _CASES.items()
        for name, (hard_for, k, _) in group.items()
    ]


def check_dtypes(dtypes: Any) -> list[str]:
    listed = dtypes if isinstance(dtypes, Iterable) and not isinstance(dtypes, str) else [dtypes]
    names = [dtype if isinstance(dtype, str) else np.dtype(dtype).name for dtype in listed]
    if not names or not set(names) <= set(DTYPES):
        raise ValueError(f"dtypes must be among {' and '.join(DTYPES)}, not {dtypes!r}")
    return list(dict.fromkeys(names))


@lru_cache(maxsize=256)
def _built(name: str, dtype: str) -> Array:
    build = next(group[name][2] for group in _CASES.values() if name in group)
    return np.asarray(build(lambda double, single: double if dtype == "float64" else single), dtype)


# The numbers come from a frozen generator and from sums of a few terms, never from BLAS or LAPACK, so that
# they are the same on every machine.


def _noise(n: int, d: int, seed: int = 0) -> Array:
    """Independent entries, bell-shaped, of variance 1."""
    uniform = np.random.RandomState(seed).random_sample((3, n, d))
    return np.asarray(2 * (uniform[0] + uniform[1] + uniform[2]) - 3)


def _turned(X: Array) -> Array:
    """X after three reflections, so that its axes are not the columns' and their matrix is not symmetric."""
    for mirror in _noise(3, X.shape[1], 1):
        X = X - np.outer(sum(X.T * mirror[:, None]), mirror * (2 / sum(mirror * mirror)))
    return X


def _ordinary(n: int, d: int) -> Array:
    """Correlated columns, with well-spaced variances and means of the size of the spread."""
    return np.asarray(_turned(_noise(n, d) * (6 / np.arange(1, d + 1))) + 3 * _noise(1, d, 2) + 1)


def _planted(*sigmas: float) -> Array:
    """16 centred rows whose standard deviations (divisor n) along the axes are `sigmas`."""
    signs = np.array([[(-1.0) ** (i & j).bit_count() for j in range(1, len(sigmas) + 1)] for i in range(16)])
    return _turned(signs * sigmas)


def _whole(n: int, d: int) -> Array:
    return np.round(4 * _ordinary(n, d))


def _beside(X: Array, *columns: Any) -> Array:
    return np.column_stack([X, *(np.broadcast_to(column, len(X)) for column in columns)])


def _crosses(count: int) -> Array:
    return np.tile(CROSS, (count, 1))


def _one_hot(n: int, d: int) -> Array:
    return np.asarray(np.eye(d)[np.arange(n) ** 2 // 3 % d])


def _outlier(size: float) -> Array:
    return np.vstack([_ordinary(29, 4), size * _noise(1, 4, 3)])


def _tenths(count: int) -> Array:
    return np.array([1 / 10**i for i in range(count)])


# Each builder takes `by(a, b)`, which is a in float64 and b in float32.
_Builder = Callable[[Callable[[float, float], float]], Array]
_CASES: dict[str, dict[str, tuple[str, int, _Builder]]] = {
    "ordinary": {
        "ordinary": (
            "nothing: a failure here is a slip of logic or of convention",
            2,
            lambda by: _ordinary(12, 5),
        ),
        "all-components": ("a transposed matrix of axes has the right shape", 4, lambda by: _ordinary(20, 4)),
        "first-component": ("a ratio over the kept components is 1", 1, lambda by: _ordinary(30, 6)),
        "four-points": ("small enough to work by hand", 2, lambda by: CROSS + np.array([1, 2])),
        "whole-numbers": ("exact input, so all the error is the solver's", 3, lambda by: _whole(25, 4)),
        "ascending-columns": (
            "the columns are the axes, smallest first",
            2,
            lambda by: np.array(list(itertools.product((-1.0, 1), (-2, 2), (-5, 5)))),
        ),
        "fortran-order": (
            "columns are contiguous, so LAPACK may work in place",
            3,
            lambda by: np.asfortranarray(_ordinary(15, 4)),
        ),
    },
    "shape": {
        "two-rows": ("n and n − 1 differ by a factor of 2", 1, lambda by: _ordinary(2, 3)),
        "one-column": ("np.cov gives a scalar", 1, lambda by: _ordinary(9, 1)),
        "square": (
            "samples and features can be swapped with no error of shape",
            3,
            lambda by: _ordinary(6, 6),
        ),
        "wide": ("more features than samples", 4, lambda by: _ordinary(6, 15)),
        "very-wide": ("the covariance is far larger than the data", 3, lambda by: _ordinary(8, 200)),
        "tall": ("libraries change solver when rows far outnumber columns", 3, lambda by: _ordinary(2000, 4)),
        "many-columns": (
            "many components, with small gaps between the last",
            40,
            lambda by: _ordinary(120, 40),
        ),
        "large-and-flat": (
            "libraries turn to a randomized solver, which needs a decaying spectrum",
            2,
            lambda by: _noise(510, 60),
        ),
    },
    "ties": {
        "isotropic": (
            "all variances are equal, so any orthonormal axes are right",
            4,
            lambda by: _planted(2, 2, 2, 2),
        ),
        "tied-pair": (
            "eig gives skew vectors for a repeated eigenvalue",
            3,
            lambda by: _planted(3, 3, 1, 0.5),
        ),
        "tie-at-the-cut": (
            "the last component kept ties with the first one dropped",
            2,
            lambda by: _planted(4, 2, 2, 1),
        ),
        "near-tie": (
            "the two leading axes are ill-conditioned, but their plane is not",
            2,
            lambda by: _planted(1 + by(1e-12, 1e-6), 1, 0.5),
        ),
        "small-gap": ("power iteration converges slowly", 1, lambda by: _planted(1.001, 1, 0.5, 0.25)),
        "equal-loadings": (
            "a sign rule meets entries of equal size",
            2,
            lambda by: np.array([[3.0, -3], [-3, 3], [1, 1], [-1, -1]]),
        ),
    },
    "rank": {
        "rank-one": ("all the points lie on a line", 1, lambda by: np.outer(_whole(10, 1), [1, -2, 3])),
        "repeated-column": (
            "a variance of 0 can round below 0",
            4,
            lambda by: _ordinary(14, 3)[:, [0, 1, 2, 0]],
        ),
        "sum-column": (
            "one column is the sum of the others",
            3,
            lambda by: _beside(_crosses(3), _crosses(3).sum(axis=1)),
        ),
        "constant-column": (
            "a column has no deviation to scale by, and 0.1 has no exact mean",
            2,
            lambda by: _beside(_crosses(3), 0.1),
        ),
        "zero-column": ("a column is all 0", 3, lambda by: _beside(_ordinary(10, 2), 0)),
        "repeated-rows": (
            "many rows, but only three different ones",
            2,
            lambda by: np.tile(_ordinary(3, 5), (6, 1)),
        ),
        "one-hot": ("the columns sum to 1", 4, lambda by: _one_hot(40, 5)),
        "wide-all-components": (
            "the last axis has no variance, so the Gram route divides by 0",
            5,
            lambda by: _ordinary(5, 9),
        ),
        "null-space": (
            "several axes of no variance must still be orthonormal",
            5,
            lambda by: _planted(3, 1, 0, 0, 0),
        ),
        "constant": ("there is no variance at all, and a ratio is 0/0", 1, lambda by: np.full((5, 3), 2.5)),
    },
    "grading": {
        "graded-spectrum": (
            "forming the covariance loses the smallest variances",
            6,
            lambda by: _planted(*_tenths(11)[::2] if by(1, 0) else _tenths(6)),
        ),
        "graded-columns": (
            "the columns are in very different units",
            4,
            lambda by: _ordinary(24, 4) * _tenths(10)[:: int(by(3, 1))][:4],
        ),
        "dominant-axis": (
            "deflation leaves the first axis's rounding in the others",
            3,
            lambda by: _planted(by(1e5, 1e2), 2, 1, 0.5),
        ),
        "thin-cross": (
            "the second variance is below the rounding of the first",
            2,
            lambda by: (
                _crosses(5)
                * np.tile([0.5, 0.5, 1, 1], 5)[:, None]
                * np.tile([1, 1, by(2**-30, 2**-14), by(2**-30, 2**-14)], 5)[:, None]
            ),
        ),
        "outlier": ("one row holds nearly all the variance", 3, lambda by: _outlier(by(1e6, 1e3))),
        "hilbert": (
            "the classic ill-conditioned matrix",
            6,
            lambda by: 1 / (np.arange(1.0, 13)[:, None] + np.arange(6)),
        ),
    },
    "offset": {
        "moderate-offset": (
            "XᵀX − n·mean·meanᵀ loses half its digits",
            3,
            lambda by: _ordinary(60, 4) + by(1e5, 1e3),
        ),
        "large-offset": ("XᵀX − n·mean·meanᵀ loses every digit", 2, lambda by: _crosses(5) + by(1e9, 3e4)),
        "offset-bits": (
            "0 and 1, far from the origin",
            1,
            lambda by: np.arange(10)[:, None] % 2 + by(1e9, 1e4),
        ),
        "one-offset-column": (
            "one large mean must not spoil the other columns",
            3,
            lambda by: _ordinary(50, 3) + np.array([0, by(1e8, 1e4), 0]),
        ),
        "timestamp-column": (
            "a large constant column can become the first axis",
            2,
            lambda by: _beside(_crosses(25), by(1700000000123, 100003)),
        ),
        "wide-offset": (
            "centring the Gram matrix after forming it cancels",
            3,
            lambda by: _ordinary(6, 12) + by(1e7, 1e3),
        ),
        "drifting-rows": (
            "the mean of one batch is not the mean of the next",
            3,
            lambda by: _ordinary(90, 3) + np.arange(90.0)[:, None],
        ),
    },
    "magnitude": {
        "small-units": (
            "a fixed tolerance or ridge swamps the variances",
            2,
            lambda by: _crosses(2) * by(2**-60, 2**-30),
        ),
        "tiny": (
            "a product of two variances underflows",
            3,
            lambda by: _ordinary(12, 4) * by(2.0**-330, 2**-45),
        ),
        "huge": (
            "a product of two variances overflows",
            3,
            lambda by: _ordinary(12, 4) * by(2.0**330, 2**45),
        ),
    },
    "long sums": {
        "many-rows": ("rounding grows with the number of rows", 2, lambda by: _ordinary(2_500, 3)),
        "many-bits": (
            "the roundings of a sum of few distinct terms all lean one way",
            2,
            lambda by: 1.0 * (_ordinary(2_500, 3) > 2),
        ),
    },
}
