"""PCAs for audits to try, each a fit(X, k)."""

import numpy as np

from reference import Candidate


def by_svd(X, k, full_matrices=False, accumulator=np.float64):
    mean = X.mean(axis=0, dtype=accumulator).astype(X.dtype)
    _, sigmas, axes = np.linalg.svd(X - mean, full_matrices=full_matrices)
    return Candidate(axes[:k], sigmas[:k] ** 2 / (len(X) - 1), mean=mean)


def of_covariance(covariance, k):
    values, vectors = np.linalg.eigh(covariance)
    return Candidate(vectors.T[::-1][:k], values[::-1][:k])


def scatter(X):
    deviations = X - X.mean(axis=0, dtype=np.float64).astype(X.dtype)
    return deviations.T @ deviations


def by_covariance(X, k):
    return of_covariance(scatter(X) / (len(X) - 1), k)


def merged_without_the_term_between(size):
    return lambda X, k: of_covariance(
        sum(scatter(X[i : i + size]) for i in range(0, len(X), size)) / (len(X) - 1), k
    )


def welford_with_the_old_mean_twice(X, k):
    means = np.cumsum(X - X[0], axis=0) / np.arange(1, len(X) + 1)[:, None]
    steps = (X - X[0])[1:] - means[:-1]
    return of_covariance(steps.T @ steps / (len(X) - 1), k)


def one_pass(X, k, ddof=1):
    mean = X.mean(axis=0)
    return of_covariance((X.T @ X - len(X) * np.outer(mean, mean)) / (len(X) - ddof), k)
