"""Time and memory of mapped tall data, and the memory of wide data: `python -m benchmarks.scale`."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

import reference
from benchmarks.certified import certified, data
from benchmarks.timing import duration, print_table, race

WIDE = (200, 20_000), (200, 100_000), (20, 100_000)


def peak(call):
    """The most memory that Python and NumPy held during the call."""
    tracemalloc.start()
    call()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{most / 1e6:.0f} MB"


def row(path, n, d=40):
    X = np.lib.format.open_memmap(path, "w+", np.float64, (n, d))
    X.reshape(-1, 200_000, d)[:] = data(200_000, d)
    candidate = reference.Candidate(explained_variance=certified(X).explained_variance)
    calls = lambda: certified(X), lambda: reference.check(X, candidate)
    return f"{n:,} × {d}", *map(duration, race(*calls, rounds=3, patience=2)), *map(peak, calls)


def wide_row(n, d):
    X = data(n, d)
    return f"{n:,} × {d:,}", f"{X.nbytes / 1e6:.0f} MB", peak(lambda: reference.pca(X).components)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(Path(folder) / f"{n}.npy", n) for n in (200_000, 1_000_000, 5_000_000))
        print_table(["Data", "`pca`", "`check`", "`pca` memory", "`check` memory"], rows)
    print_table(["Wide data", "X", "`pca` memory"], (wide_row(*shape) for shape in WIDE))
