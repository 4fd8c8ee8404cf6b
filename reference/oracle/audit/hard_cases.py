"""Named inputs, each hard for a PCA in one way. A sound PCA passes them all."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle.audit.matrices import (
    CROSS,
    beside,
    counts,
    crosses,
    drifting,
    embeddings,
    noise,
    one_hot,
    ordinary,
    outlier,
    planted,
    tenths,
    whole,
    with_empty_edges,
)
from reference.oracle.audit.trial import LONG_KINDS, Examiner, Fit, Problem, without_warnings
from reference.oracle.checking import check_fault_names

DTYPES = ("float64", "float32")
# Each is about twice the last, and prime, so that every batch size leaves a short last batch.
LONG_LENGTHS = (1_567, 3_121, 6_247, 12_503, 25_013, 50_021, 100_003)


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
        return _built(self).copy(order="K")

    def assert_passes(self, fit: Fit, *, allow: Iterable[str] = (), **options: Any) -> str:
        """Judge `fit` on this case as an audit does, and raise AssertionError with any fault not in `allow`.

        The options are those of `check`. It returns the outcome, such as "pass" or "declined".
        """
        __tracebackhide__ = True  # pytest's traceback ends at the caller's line
        allowed = check_fault_names(allow)
        with without_warnings():
            trial = Examiner(fit, **options).try_on(self.problem)
        if failures := [failure for failure in trial.failures if failure.fault not in allowed]:
            raise AssertionError("\n\n".join(map(str, failures)))
        return trial.outcome

    @property
    def problem(self) -> Problem:
        listed = f"reference.cases({self.dtype!r}, long=True)"
        source = f"next(case for case in {listed} if case.name == {self.name!r}).X"
        return Problem(self.X, self.k, self.kind, self.name, source)

    def __str__(self) -> str:
        return self.name


def cases(dtypes: Any = ("float64",), *, long: bool = False) -> list[Case]:
    """The hard cases, in "float64", "float32" or both. The names of float32 cases end in "-float32".

    None has over 2,500 rows. `long` adds those of up to 100,003, which no n × n matrix could hold.
    """
    return [
        Case(_full_name(name, dtype), kind, hard_for, k, dtype)
        for dtype in check_dtypes(dtypes)
        for kind, group in _CASES.items()
        if long or kind not in LONG_KINDS
        for name, (hard_for, k, _) in group.items()
    ]


def check_dtypes(dtypes: Any) -> list[str]:
    listed = dtypes if isinstance(dtypes, Iterable) and not isinstance(dtypes, str) else [dtypes]
    names = [dtype if isinstance(dtype, str) else np.dtype(dtype).name for dtype in listed]
    if not names or not set(names) <= set(DTYPES):
        raise ValueError(f"dtypes must be among {' and '.join(DTYPES)}, not {dtypes!r}")
    return list(dict.fromkeys(names))


def _full_name(name: str, dtype: str) -> str:
    return name if dtype == "float64" else f"{name}-{dtype}"


@lru_cache(maxsize=256)
def _built(case: Case) -> Array:
    dtype = case.dtype
    builders = {_full_name(name, dtype): build for name, (_, _, build) in _CASES[case.kind].items()}
    X = builders[case.name](lambda double, single: double if dtype == "float64" else single)
    return np.asarray(X, dtype)


# Each builder takes `by(a, b)`, which is a in float64 and b in float32.
_By = Callable[[Any, Any], Any]
_Builder = Callable[[_By], Array]


def _long_drift(n: int, by: _By) -> Array:
    return drifting(n)


def _long_offset(n: int, by: _By) -> Array:
    return np.asarray(drifting(n) + by(1e7, 3e4))


_CASES: dict[str, dict[str, tuple[str, int, _Builder]]] = {
    "ordinary": {
        "ordinary": (
            "nothing: a failure here is a slip of logic or of convention",
            2,
            lambda by: ordinary(12, 5),
        ),
        "all-components": ("a transposed matrix of axes has the right shape", 4, lambda by: ordinary(20, 4)),
        "first-component": ("a ratio over the kept components is 1", 1, lambda by: ordinary(30, 6)),
        "four-points": ("small enough to work by hand", 2, lambda by: CROSS + np.array([1, 2])),
        "whole-numbers": ("exact input, so all the error is the solver's", 3, lambda by: whole(25, 4)),
        "ascending-columns": (
            "the columns are the axes, smallest first",
            2,
            lambda by: np.array(list(itertools.product((-1.0, 1), (-2, 2), (-5, 5)))),
        ),
        "fortran-order": (
            "columns are contiguous, so LAPACK may work in place",
            3,
            lambda by: np.asfortranarray(ordinary(15, 4)),
        ),
    },
    "shape": {
        "two-rows": ("n and n − 1 differ by a factor of 2", 1, lambda by: ordinary(2, 3)),
        "one-column": ("np.cov gives a scalar", 1, lambda by: ordinary(9, 1)),
        "square": (
            "samples and features can be swapped with no error of shape",
            3,
            lambda by: ordinary(6, 6),
        ),
        "wide": ("more features than samples", 4, lambda by: ordinary(6, 15)),
        "very-wide": ("the covariance is far larger than the data", 3, lambda by: ordinary(8, 200)),
        "tall": ("libraries change solver when rows far outnumber columns", 3, lambda by: ordinary(2000, 4)),
        "many-columns": (
            "many components, with small gaps between the last",
            40,
            lambda by: ordinary(120, 40),
        ),
        "large-and-flat": (
            "libraries turn to a randomized solver, which needs a decaying spectrum",
            2,
            lambda by: noise(510, 60),
        ),
    },
    "ties": {
        "isotropic": (
            "all variances are equal, so any orthonormal axes are right",
            4,
            lambda by: planted(2, 2, 2, 2),
        ),
        "tied-pair": (
            "eig gives skew vectors for a repeated eigenvalue",
            3,
            lambda by: planted(3, 3, 1, 0.5),
        ),
        "tie-at-the-cut": (
            "the last component kept ties with the first one dropped",
            2,
            lambda by: planted(4, 2, 2, 1),
        ),
        "near-tie": (
            "the two leading axes are ill-conditioned, but their plane is not",
            2,
            lambda by: planted(1 + by(1e-12, 1e-6), 1, 0.5),
        ),
        "small-gap": ("power iteration converges slowly", 1, lambda by: planted(1.001, 1, 0.5, 0.25)),
        "equal-loadings": (
            "a sign rule meets entries of equal size",
            2,
            lambda by: np.array([[3.0, -3], [-3, 3], [1, 1], [-1, -1]]),
        ),
    },
    "rank": {
        "rank-one": ("all the points lie on a line", 1, lambda by: np.outer(whole(10, 1), [1, -2, 3])),
        "repeated-column": (
            "a variance of 0 can round below 0",
            4,
            lambda by: ordinary(14, 3)[:, [0, 1, 2, 0]],
        ),
        "sum-column": (
            "one column is the sum of the others",
            3,
            lambda by: beside(crosses(3), crosses(3).sum(axis=1)),
        ),
        "constant-column": (
            "a column has no deviation to scale by, and 0.1 has no exact mean",
            2,
            lambda by: beside(crosses(3), 0.1),
        ),
        "zero-column": ("a column is all 0", 3, lambda by: beside(ordinary(10, 2), 0)),
        "repeated-rows": (
            "many rows, but only three different ones",
            2,
            lambda by: np.tile(ordinary(3, 5), (6, 1)),
        ),
        "one-hot": ("the columns sum to 1", 4, lambda by: one_hot(40, 5)),
        "wide-all-components": (
            "the last axis has no variance, so the Gram route divides by 0",
            5,
            lambda by: ordinary(5, 9),
        ),
        "null-space": (
            "several axes of no variance must still be orthonormal",
            5,
            lambda by: planted(3, 1, 0, 0, 0),
        ),
        "constant": ("there is no variance at all, and a ratio is 0/0", 1, lambda by: np.full((5, 3), 2.5)),
    },
    "grading": {
        "graded-spectrum": (
            "forming the covariance loses the smallest variances",
            6,
            lambda by: planted(*by(tenths(11)[::2], tenths(6))),
        ),
        "graded-columns": (
            "the columns are in very different units",
            4,
            lambda by: ordinary(24, 4) * by(tenths(10)[::3], tenths(4)),
        ),
        "dominant-axis": (
            "deflation leaves the first axis's rounding in the others",
            3,
            lambda by: planted(by(1e5, 1e2), 2, 1, 0.5),
        ),
        "thin-cross": (
            "the second variance is below the rounding of the first",
            2,
            lambda by: (
                crosses(5)
                * np.tile([0.5, 0.5, 1, 1], 5)[:, None]
                * np.tile([1, 1, by(2**-30, 2**-14), by(2**-30, 2**-14)], 5)[:, None]
            ),
        ),
        "outlier": ("one row holds nearly all the variance", 3, lambda by: outlier(by(1e6, 1e3))),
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
            lambda by: ordinary(60, 4) + by(1e5, 1e3),
        ),
        "large-offset": ("XᵀX − n·mean·meanᵀ loses every digit", 2, lambda by: crosses(5) + by(1e9, 3e4)),
        "offset-bits": (
            "0 and 1, far from the origin",
            1,
            lambda by: np.arange(10)[:, None] % 2 + by(1e9, 1e4),
        ),
        "one-offset-column": (
            "one large mean must not spoil the other columns",
            3,
            lambda by: ordinary(50, 3) + np.array([0, by(1e8, 1e4), 0]),
        ),
        "timestamp-column": (
            "a large constant column can become the first axis",
            2,
            lambda by: beside(crosses(25), by(1700000000123, 100003)),
        ),
        "wide-offset": (
            "centring the Gram matrix after forming it cancels",
            3,
            lambda by: ordinary(6, 12) + by(1e7, 1e3),
        ),
        "drifting-rows": (
            "the mean of one batch is not the mean of the next",
            3,
            lambda by: ordinary(90, 3) + np.arange(90.0)[:, None],
        ),
    },
    "magnitude": {
        "small-units": (
            "a fixed tolerance or ridge swamps the variances",
            2,
            lambda by: crosses(2) * by(2**-60, 2**-30),
        ),
        "tiny": (
            "a product of two variances underflows",
            3,
            lambda by: ordinary(12, 4) * by(2.0**-330, 2**-45),
        ),
        "huge": (
            "a product of two variances overflows",
            3,
            lambda by: ordinary(12, 4) * by(2.0**330, 2**45),
        ),
    },
    "long sums": {
        "many-rows": ("rounding grows with the number of rows", 2, lambda by: ordinary(2_500, 3)),
        "many-bits": (
            "the roundings of a sum of few distinct terms all lean one way",
            2,
            lambda by: np.where(ordinary(2_500, 3) > 2, 1.0, 0.0),
        ),
    },
    "counts": {
        "sparse-counts": (
            "the zeros that sparse storage leaves out must be centred too",
            5,
            lambda by: counts(200, 30),
        ),
        "wide-counts": ("most columns hold a count or two, or none", 4, lambda by: counts(20, 80)),
        "empty-edges": (
            "the first and last rows and columns store nothing, so the entries do not show the shape",
            3,
            lambda by: with_empty_edges(counts(40, 8)),
        ),
    },
    "realistic": {
        "embeddings": (
            "a solver that is accurate beside the first component can be wrong in the later ones",
            32,
            lambda by: embeddings(600, 96),
        ),
        "mixed-units": (
            "a column of money dwarfs the others, whose components must still be right",
            5,
            lambda by: ordinary(200, 5) * [by(3e5, 20), 1, 1, 1, 1],
        ),
    },
    "long drift": {
        f"drift-{n}": (
            "batches differ, so merging them needs the term between batches",
            2,
            partial(_long_drift, n),
        )
        for n in LONG_LENGTHS
    },
    "long offset": {
        f"offset-{n}": ("a running sum grows until it rounds the variation away", 2, partial(_long_offset, n))
        for n in (25_013, 100_003)
    },
}
