"""`check` beside one scikit-learn fit and beside `reference.pca`, and a default audit."""

import numpy as np
from sklearn.decomposition import PCA

import reference
from benchmarks.timing import duration, print_table, race

LARGE = [(1_000_000, 20, 5), (10_000, 784, 10), (5_000, 300, 300), (100, 20_000, 10)]


def numpy_pca(X, k):
    mean = X.mean(axis=0)
    _, sigmas, axes = np.linalg.svd(X - mean, full_matrices=False)
    return reference.Candidate(axes[:k], sigmas[:k] ** 2 / (len(X) - 1), mean=mean)


def row(n, d, k, rival, rounds):
    X = np.random.default_rng(0).normal(size=(n, d)) * np.geomspace(5, 1, d) + 1
    fitted = PCA(k, svd_solver="full").fit(X)
    other = {"PCA().fit": lambda: PCA(k).fit(X), "reference.pca": lambda: reference.pca(X, k)}[rival]
    ours, theirs = race(lambda: reference.assert_pca(X, fitted), other, rounds=rounds)
    return f"{n:,} × {d:,}", k, duration(ours), rival, duration(theirs), f"{ours / theirs:.2f}"


def main():
    jobs = [(20, 5, 5, "PCA().fit", 200), *((*size, "reference.pca", 3) for size in LARGE)]
    print_table(["X", "k", "check", "beside", "its time", "ratio"], (row(*job) for job in jobs))
    (seconds,) = race(lambda: reference.audit(numpy_pca), rounds=1)
    print(f"\nA default audit of a NumPy PCA takes {duration(seconds)}.")


if __name__ == "__main__":
    main()
