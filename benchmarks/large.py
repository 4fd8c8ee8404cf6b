"""`check` of a few components of large sparse data, beside scikit-learn's ARPACK solver.

python -m benchmarks.large takes a minute. With --huge it adds 200,000 × 100,000, and takes several more.
"""

import sys
import tracemalloc

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

import reference
from benchmarks.timing import duration, print_table, race

K = 30
LARGE, HUGE = (20_000, 15_000, 3_000_000), (200_000, 100_000, 20_000_000)


def counts(n, d, nonzeros, topics):
    """Word counts. Each row takes 40% of its words from its topic. With no topics the spectrum is flat."""
    random = np.random.default_rng(0)
    rows = random.integers(n, size=nonzeros, dtype=np.int32)
    words = (d * random.random(nonzeros) ** (2 if topics else 1)).astype(np.int32)
    if topics:
        first_word = random.integers(d, size=topics, dtype=np.int32)[random.integers(topics, size=n)]
        words = np.where(random.random(nonzeros) < 0.4, (words + first_word[rows]) % d, words)
    return sparse.csr_array((np.ones(nonzeros), (rows, words)), shape=(n, d))


def peak_bytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def row(size, topics, dtype):
    X = counts(*size, topics).astype(dtype)
    fitted = PCA(K, svd_solver="arpack", random_state=0)
    values_alone = lambda: reference.Candidate(singular_values=fitted.singular_values_)  # noqa: E731
    fit, whole, alone = race(
        lambda: fitted.fit(X),
        lambda: reference.assert_pca(X, fitted),
        lambda: reference.assert_pca(X, values_alone()),
        rounds=3,
    )
    needed = X.data.nbytes + X.indices.nbytes + 8 * sum(X.shape) * K
    return [
        f"{X.shape[0]:,} × {X.shape[1]:,}",
        f"{X.nnz:,}",
        topics or "none",
        dtype,
        duration(fit),
        f"{whole / fit:.2f}×",
        f"{alone / fit:.2f}×",
        f"{peak_bytes(lambda: reference.check(X, fitted)) / needed:.1f}×",
    ]


def main():
    problems = [(LARGE, topics, dtype) for topics in (12, 60, 0) for dtype in ("float64", "float32")]
    if "--huge" in sys.argv:
        problems += [(HUGE, 12, "float64"), (HUGE, 60, "float32")]
    header = ["X", "non-zeros", "topics", "type", "ARPACK", "check", "of the values alone"]
    print_table([*header, "memory, over X and (n + d)·k"], (row(*problem) for problem in problems))


if __name__ == "__main__":
    main()
