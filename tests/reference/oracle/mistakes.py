"""Wrong PCAs as people write them: each is a whole fit(X, k) with one bug, beside the fault that names it."""

import numpy as np
from sklearn.datasets import load_diabetes, load_iris, load_wine

from reference.oracle import Candidate, check
from tests.reference.oracle.implementations import ordinary

MISTAKES = {}
DATA = {
    "iris": load_iris().data,
    "wine": load_wine().data,
    "diabetes": load_diabetes(scaled=False).data,
    "small": ordinary(12, 5),
    "wide": ordinary(9, 14),
    "long": ordinary(3000, 8, seed=1),
}


def mistake(fault, offset=0.0):
    """`offset` is added to the data, for a bug that shows only far from the origin."""

    def register(fit):
        MISTAKES[fit.__name__] = fault, fit, offset
        return fit

    return register


def diagnoses(mistakes, types=("float64", "float32"), counts=(2, 3)):
    """The right fault and those that were named, wherever a mistake fails."""
    for name, (fault, fit, offset) in mistakes.items():
        for label, data in DATA.items():
            for dtype in types:
                X = (data + (offset if dtype == "float64" else offset**0.5 / 2)).astype(dtype)
                for k in counts:
                    with np.errstate(all="ignore"):
                        report = check(X, fit(X.copy(), k))
                    if report.faults and report.faults != ["lost_components"]:
                        yield f"{name} on {label} in {dtype}, k = {k}", fault, report


def eigen(C, k):
    values, vectors = np.linalg.eigh(C)
    return vectors.T[::-1][:k], values[::-1][:k]


def centred(X):
    return X - X.mean(axis=0)


def covariance(X):
    return centred(X).T @ centred(X) / (len(X) - 1)


def whole(X, axes, variances, mean=None, total=None):
    """Every output, from these axes, variances and mean."""
    mean = X.mean(axis=0) if mean is None else mean
    total = X.var(axis=0, ddof=1).sum() if total is None else total
    return Candidate(axes, variances, variances / total, mean=mean, scores=(X - mean) @ axes.T)


def svd(A, k):
    U, sigmas, axes = np.linalg.svd(A, full_matrices=False)
    return U[:, :k], sigmas[:k], axes[:k]


@mistake("wrong_divisor")
def biased_covariance(X, k):
    C = centred(X).T @ centred(X) / len(X)
    return whole(X, *eigen(C, k), total=np.trace(C))


@mistake("wrong_divisor")
def divides_by_the_wrong_side(X, k):
    _, sigmas, axes = svd(centred(X), k)
    return Candidate(axes, sigmas**2 / (X.shape[1] - 1), singular_values=sigmas)


@mistake("wrong_divisor")
def scatter_for_covariance(X, k):
    axes, values = eigen(centred(X).T @ centred(X), k)
    return Candidate(axes, values, scores=centred(X) @ axes.T / np.sqrt(values), whiten=True)


@mistake("sigma_for_variance")
def singular_values_unsquared(X, k):
    _, sigmas, axes = np.linalg.svd(centred(X), full_matrices=False)
    return whole(X, axes[:k], sigmas[:k] / (len(X) - 1), total=sigmas.sum() / (len(X) - 1))


@mistake("sigma_for_variance")
def svd_of_the_covariance(X, k):
    _, sigmas, axes = svd(covariance(X), k)
    return Candidate(axes, sigmas**2 / (len(X) - 1), singular_values=sigmas)


@mistake("ratio_for_variance")
def normalises_the_eigenvalues(X, k):
    axes, values = eigen(covariance(X), k)
    return Candidate(axes, values / np.trace(covariance(X)))


@mistake("wrong_ratio")
def truncates_before_summing(X, k):
    axes, values = eigen(covariance(X), k)
    return whole(X, axes, values, total=values.sum())


@mistake("wrong_ratio")
def total_with_another_divisor(X, k):
    return whole(X, *eigen(covariance(X), k), total=X.var(axis=0).sum())


@mistake("not_leading")
def takes_eigh_as_it_comes(X, k):
    values, vectors = np.linalg.eigh(covariance(X))
    return whole(X, vectors.T[:k], values[:k])


@mistake("not_leading")
def counts_from_one(X, k):
    axes, values = eigen(covariance(X), k + 1)
    return whole(X, axes[1:], values[1:])


@mistake("wrong_order")
def takes_the_last_k(X, k):
    values, vectors = np.linalg.eigh(covariance(X))
    return whole(X, vectors.T[-k:], values[-k:])


@mistake("wrong_order")
def sorts_only_the_values(X, k):
    values, vectors = np.linalg.eigh(covariance(X))
    return whole(X, vectors.T[:k], np.sort(values)[::-1][:k])


@mistake("transposed")
def rows_of_the_sorted_vectors(X, k):
    values, vectors = np.linalg.eigh(covariance(X))
    return whole(X, vectors[:, ::-1][:k], values[::-1][:k])


@mistake("transposed")
def takes_vt_for_v(X, k):
    _, sigmas, Vt = np.linalg.svd(centred(X))
    return Candidate(Vt.T[:k], singular_values=sigmas[:k])


@mistake("permuted_features")
def sorts_the_columns_by_name(X, k):
    return Candidate(*eigen(covariance(np.roll(X, 1, axis=1)), k))


@mistake("not_centred")
def centres_a_copy(X, k):
    _, sigmas, axes = svd(X, k)
    return whole(X, axes, sigmas**2 / (len(X) - 1))


@mistake("not_centred")
def mean_along_the_wrong_axis(X, k):
    A = X - X.mean(axis=1, keepdims=True)
    _, sigmas, axes = svd(A, k)
    return Candidate(axes, sigmas**2 / (len(X) - 1), scores=A @ axes.T)


@mistake("not_centred")
def mean_without_an_axis(X, k):
    _, sigmas, axes = svd(X - X.mean(), k)
    return Candidate(axes, sigmas**2 / (len(X) - 1))


@mistake("wrong_mean")
def mean_of_the_means_of_batches(X, k):
    mean = np.mean([batch.mean(axis=0) for batch in np.split(X, [2, len(X) // 2])], axis=0)
    return whole(X, *eigen((X - mean).T @ (X - mean) / (len(X) - 1), k), mean=mean)


@mistake("wrong_mean")
def mean_taken_after_centring(X, k):
    X -= X.mean(axis=0)
    return whole(X, *eigen(covariance(X), k))


@mistake("mean_cancellation", offset=1e6)
def one_pass(X, k):
    n, mean = len(X), X.mean(axis=0)
    return Candidate(*eigen((X.T @ X - n * np.outer(mean, mean)) / (n - 1), k), mean=mean)


@mistake("mean_cancellation", offset=1e6)
def streams_the_raw_sums(X, k):
    products, sums = sum(np.outer(x, x) for x in X), sum(X)
    return Candidate(*eigen((products - np.outer(sums, sums) / len(X)) / (len(X) - 1), k))


@mistake("single_precision")
def float32_buffer(X, k):
    buffer = np.zeros(X.shape, np.float32)
    buffer[:] = centred(X)
    return whole(X, *eigen(covariance(buffer.astype(X.dtype)), k))


@mistake("single_precision")
def solver_in_float32(X, k):
    axes, values = eigen(covariance(X).astype(np.float32), k)
    return whole(X, axes.astype(X.dtype), values.astype(X.dtype))


@mistake("rounded_output")
def prints_with_g(X, k):
    printed = np.vectorize(lambda x: float(f"{x:.4g}"))
    return Candidate(*map(printed, eigen(covariance(X), k)))


@mistake("not_orthonormal")
def gram_route_unnormalised(X, k):
    U, sigmas, _ = svd(centred(X), k)
    return whole(X, U.T @ centred(X), sigmas**2 / (len(X) - 1))


@mistake("not_orthonormal")
def power_iteration_without_deflation(X, k):
    axes = np.random.default_rng(0).normal(size=(k, X.shape[1])).astype(X.dtype)
    for _ in range(300):
        axes = axes @ covariance(X)
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return Candidate(axes, np.einsum("ij,ij->i", axes @ covariance(X), axes))


@mistake("wrong_scores")
def projects_the_raw_rows(X, k):
    axes, values = eigen(covariance(X), k)
    return Candidate(axes, values, scores=X @ axes.T)


@mistake("wrong_scores")
def flips_the_axes_alone(X, k):
    U, sigmas, axes = svd(centred(X), k)
    axes[-1] *= -1
    return Candidate(axes, singular_values=sigmas, scores=U * sigmas)


@mistake("wrong_scores")
def forgets_sigma(X, k):
    U, sigmas, axes = svd(centred(X), k)
    return Candidate(axes, singular_values=sigmas, scores=U)


@mistake("wrong_scores")
def whitens_by_the_variance(X, k):
    axes, values = eigen(covariance(X), k)
    return Candidate(axes, values, scores=centred(X) @ axes.T / values, whiten=True)


@mistake("inaccurate")
def three_steps_of_subspace_iteration(X, k):
    Q = np.random.default_rng(0).normal(size=(X.shape[1], k)).astype(X.dtype)
    for _ in range(3):
        Q = np.linalg.qr(covariance(X) @ Q)[0]
    turn, values = eigen(Q.T @ covariance(X) @ Q, k)
    return whole(X, turn @ Q.T, values)


@mistake("inaccurate")
def adds_a_ridge(X, k):
    return Candidate(*eigen(covariance(X) + X.dtype.type(1e-8) * np.eye(X.shape[1], dtype=X.dtype), k))


@mistake("inaccurate")
def welford_with_the_old_mean_twice(X, k):
    mean, M = np.zeros_like(X[0]), np.zeros((X.shape[1],) * 2, X.dtype)
    for count, x in enumerate(X, start=1):
        M += np.outer(x - mean, x - mean)
        mean += (x - mean) / count
    return whole(X, *eigen(M / (len(X) - 1), k), total=np.trace(M) / (len(X) - 1))


@mistake("inaccurate")
def merges_without_the_term_between_batches(X, k):
    scatter = sum(centred(batch).T @ centred(batch) for batch in np.array_split(X, 3))
    return whole(X, *eigen(scatter / (len(X) - 1), k))


@mistake("inaccurate")
def correlation_for_covariance(X, k):
    return Candidate(*eigen(np.corrcoef(X.T, dtype=X.dtype), k))


@mistake("inaccurate", offset=1e6)
def drops_the_last_row(X, k):
    return Candidate(*eigen(covariance(X[:-1]), k))


@mistake("inaccurate")
def flips_signs_by_feature(X, k):
    axes, values = eigen(covariance(X), k)
    return Candidate(axes * np.where(np.arange(X.shape[1]) % 2, -1, 1).astype(X.dtype), values)


@mistake("wrong_shape")
def covariance_of_the_rows(X, k):
    return Candidate(*eigen(np.cov(X[:200]), k))
