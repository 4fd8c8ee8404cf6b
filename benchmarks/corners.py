"""Hard data beside easy data of the same shape: `python -m benchmarks.corners`."""

from functools import cache

import numpy as np
import pandas as pd

from benchmarks.certified import certified, data
from benchmarks.timing import duration, print_table, race

SHAPES = (2_000, 60), (100_000, 60), (3_000, 300)


def changed(X, index, value):
    X = X.copy()
    X[index] = value
    return X


def tied(n, d):
    return np.resize(np.vstack([d * np.eye(d) - 2, 2 - d * np.eye(d)]), (n // (2 * d) * 2 * d, d)) / 8


def barely_independent(X):
    X = changed(X, (3, 2), 0)
    return changed(X[:, [*range(X.shape[1] - 1), 2]], (3, -1), 1e-300)


CORNERS = {
    "one entry of 1e-300": lambda X, n, d: (changed(X, (3, 2), 1e-300), {}),
    "repeated columns": lambda X, n, d: (X[:, np.arange(d) // 2], {}),
    "one-hot columns": lambda X, n, d: (np.c_[X[:, : d // 2], np.eye(d // 2)[np.arange(n) % (d // 2)]], {}),
    "columns graded over 6 orders": lambda X, n, d: (X * np.logspace(-3, 3, d), {}),
    "columns graded over 100 orders": lambda X, n, d: (X * np.logspace(-50, 50, d), {}),
    "graded over 30 orders, one repeated": lambda X, n, d: (
        (X * np.logspace(-15, 15, d))[:, [*range(d - 1), 7]],
        {},
    ),
    "graded over 100 orders, all repeated": lambda X, n, d: (
        (X * np.logspace(-50, 50, d))[:, np.arange(d) // 2 * 2],
        {},
    ),
    "a repeat broken by one entry of 1e-300": lambda X, n, d: (barely_independent(X), {}),
    "half rank, then rounded": lambda X, n, d: (X[:, : d // 2] @ data(d // 2, d), {}),
    "exact ties": lambda X, n, d: (tied(n, d), {}),
    "an offset of 1e15": lambda X, n, d: (X + 1e15, {}),
    "no mean": lambda X, n, d: (np.random.default_rng(0).standard_normal((n, d)), {}),
    "`scale=True`": lambda X, n, d: (X, {"scale": True}),
    "integers": lambda X, n, d: ((100 * X).astype(np.int64), {}),
    "float32": lambda X, n, d: (X.astype(np.float32), {}),
    "Fortran order": lambda X, n, d: (np.asfortranarray(X), {}),
    "a strided view": lambda X, n, d: (np.repeat(X, 2, axis=1)[:, ::2], {}),
    "a data frame": lambda X, n, d: (pd.DataFrame(X), {}),
    "nested lists": lambda X, n, d: (X.tolist(), {}),
    "3 components": lambda X, n, d: (X, {"k": 3}),
    "50 digits": lambda X, n, d: (X, {"digits": 50}),
}


@cache
def easy_seconds(n, d):
    return seconds(data(n, d))


def ratio(corner, n, d):
    Y, options = corner(data(n, d), n, d)
    return f"{seconds(Y, **options) / easy_seconds(n, d):.2f}"


def seconds(X, **options):
    return race(lambda: certified(X, **options), rounds=5, patience=0.4)[0]


if __name__ == "__main__":
    header = ["Time over that of easy data", *(f"{n:,} × {d}" for n, d in SHAPES)]
    easy = ["easy data", *(duration(easy_seconds(*shape)) for shape in SHAPES)]
    rows = ([name, *(ratio(corner, *shape) for shape in SHAPES)] for name, corner in CORNERS.items())
    print_table(header, (row for part in ([easy], rows) for row in part))
    print_table(
        ["Data", "16 digits", "100 digits", "1,000 digits"],
        (
            [f"1,000 × {d}", *(duration(seconds(data(1000, d), digits=k)) for k in (16, 100, 1000))]
            for d in (5, 20, 40)
        ),
    )
