"""Wrong PCAs that were written after the diagnosis, from the manual's table of faults alone.

Each was labelled by a model with its right fault before any of them was judged.
"""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import svds

from reference import Candidate

MISTAKES = {}


def mistake(fault, offset=0.0):
    def register(fit):
        MISTAKES[fit.__name__.replace("_", " ")] = fault, fit, offset
        return fit

    return register


def svd(A, k):
    U, sigmas, axes = np.linalg.svd(A, full_matrices=False)
    return U[:, :k], sigmas[:k], axes[:k]


def centred(X):
    return X - X.mean(axis=0)


def covariance(X):
    return centred(X).T @ centred(X) / (len(X) - 1)


def leading(C, k):
    values, vectors = linalg.eigh(C)
    return vectors[:, ::-1][:, :k].T, values[::-1][:k]


@mistake("wrong_order")
def svds_taken_as_descending(X, k):
    _, sigmas, axes = svds(centred(X), k, v0=np.ones(min(X.shape), X.dtype))
    return Candidate(axes, singular_values=sigmas)


@mistake("wrong_order")
def values_sorted_before_their_argsort(X, k):
    values, vectors = linalg.eigh(covariance(X), subset_by_index=[X.shape[1] - k, X.shape[1] - 1])
    values = np.sort(values)[::-1]
    return Candidate(vectors[:, np.argsort(-values)].T, values)


@mistake("not_leading")
def counted_from_one(X, k):
    axes, values = leading(covariance(X), k + 1)
    return Candidate(axes[1:], values[1:])


@mistake("not_leading")
def subset_by_index_from_zero(X, k):
    values, vectors = linalg.eigh(covariance(X), subset_by_index=[0, k - 1])
    return Candidate(vectors.T[::-1], values[::-1])


@mistake("permuted_features")
def flipped_on_both_axes(X, k):
    values, vectors = linalg.eigh(covariance(X))
    return Candidate(np.flip(vectors).T[:k], np.flip(values)[:k])


@mistake("permuted_features")
def pivots_of_qr_not_undone(X, k):
    _, R, _ = linalg.qr(centred(X), mode="economic", pivoting=True)
    _, sigmas, axes = svd(R, k)
    return Candidate(axes, singular_values=sigmas)


@mistake("transposed")
def vh_taken_for_v_as_in_matlab(X, k):
    _, sigmas, V = np.linalg.svd(centred(X))
    return Candidate(V[:, :k].T, sigmas[:k] ** 2 / (len(X) - 1))


@mistake("transposed")
def scores_with_samples_in_columns(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes, values, scores=axes @ centred(X).T)


@mistake("wrong_divisor")
def minus_one_outside_the_parentheses_of_a_root(X, k):
    _, sigmas, axes = svd(centred(X) / (np.sqrt(len(X)) - 1).astype(X.dtype), k)
    return Candidate(axes, sigmas**2)


@mistake("wrong_divisor")
def data_divided_by_n_and_not_by_its_root(X, k):
    _, sigmas, axes = svd(centred(X) / (len(X) - 1), k)
    return Candidate(axes, sigmas**2)


@mistake("wrong_divisor")
def variance_of_the_scores_with_numpys_default(X, k):
    axes = svd(centred(X), k)[2]
    scores = centred(X) @ axes.T
    return Candidate(axes, scores.var(axis=0), scores=scores)


@mistake("wrong_divisor")
def size_for_the_number_of_rows(X, k):
    return Candidate(*leading(centred(X).T @ centred(X) / (X.size - 1), k))


@mistake("sigma_for_variance")
def square_forgotten(X, k):
    _, sigmas, axes = svd(centred(X), k)
    return Candidate(axes, sigmas / (len(X) - 1))


@mistake("sigma_for_variance")
def svd_of_the_covariance_squared_again(X, k):
    _, values, axes = svd(covariance(X), k)
    return Candidate(axes, values**2)


@mistake("sigma_for_variance")
def eigenvalues_of_the_scatter_as_singular_values(X, k):
    axes, values = leading(centred(X).T @ centred(X), k)
    return Candidate(axes, singular_values=values)


@mistake("ratio_for_variance")
def percent_explained_as_variance(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes, 100 * values / np.trace(covariance(X)))


@mistake("wrong_ratio")
def cumulative_ratios(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes, values, np.cumsum(values) / np.trace(covariance(X)))


@mistake("wrong_ratio")
def total_variance_with_another_divisor(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes, values, values / X.var(axis=0).sum())


@mistake("wrong_ratio")
def total_from_the_frobenius_norm_of_uncentred_data(X, k):
    _, sigmas, axes = svd(centred(X), k)
    return Candidate(axes, explained_variance_ratio=sigmas**2 / np.sum(X**2), singular_values=sigmas)


@mistake("not_centred")
def centred_copy_made_and_not_used(X, k):
    mean = X.mean(axis=0)
    _, sigmas, axes = svd(X, k)
    return Candidate(axes, sigmas**2 / (len(X) - 1), mean=mean, scores=(X - mean) @ axes.T)


@mistake("not_centred")
def inner_product_of_the_means_for_the_outer(X, k):
    mean, n = X.mean(axis=0), len(X)
    return Candidate(*leading((X.T @ X - n * (mean @ mean.T)) / (n - 1), k))


@mistake("wrong_mean")
def mean_stored_after_centring_in_place(X, k):
    X -= X.mean(axis=0)
    return Candidate(*leading(X.T @ X / (len(X) - 1), k), mean=X.mean(axis=0))


@mistake("wrong_mean")
def mean_divided_by_n_minus_one_too(X, k):
    mean = X.sum(axis=0) / (len(X) - 1)
    return Candidate(*leading((X - mean).T @ (X - mean) / (len(X) - 1), k), mean=mean)


@mistake("mean_cancellation", offset=1e6)
def gram_matrix_centred_afterwards_as_in_kernel_pca(X, k):
    K = X @ X.T
    K = K - K.mean(axis=0) - K.mean(axis=1)[:, None] + K.mean()
    return Candidate(explained_variance=leading(K, k)[1] / (len(X) - 1))


@mistake("mean_cancellation", offset=1e6)
def raw_moments_summed_over_batches(X, k):
    batches, n = np.array_split(X, 4), len(X)
    sums, products = sum(batch.sum(axis=0) for batch in batches), sum(batch.T @ batch for batch in batches)
    return Candidate(*leading((products - np.outer(sums, sums) / n) / (n - 1), k), mean=sums / n)


@mistake("single_precision")
def accumulator_allocated_in_float32(X, k):
    scatter = np.zeros((X.shape[1], X.shape[1]), np.float32)
    for batch in np.array_split(centred(X), 4):
        scatter += batch.T @ batch
    return Candidate(*leading(scatter.astype(X.dtype) / (len(X) - 1), k))


@mistake("rounded_output")
def passed_through_percent_g(X, k):
    reread = np.vectorize(lambda number: float(f"{number:g}"), otypes=[X.dtype])
    return Candidate(*map(reread, leading(covariance(X), k)))


@mistake("not_orthonormal")
def gram_trick_without_normalising(X, k):
    left, values = leading(centred(X) @ centred(X).T / (len(X) - 1), k)
    return Candidate(left @ centred(X), values)


@mistake("not_orthonormal")
def normalised_by_the_norm_of_the_whole_matrix(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes / np.linalg.norm(axes), values)


@mistake("not_orthonormal")
def deflation_without_the_eigenvalue(X, k):
    C, found = 100 * covariance(X), []
    for _ in range(k):
        found.append(leading(C, 1)[0][0])
        C = C - np.outer(found[-1], found[-1])
    axes = np.array(found)
    return Candidate(axes, (centred(X) @ axes.T).var(axis=0, ddof=1))


@mistake("wrong_scores")
def signs_fixed_in_the_axes_only(X, k):
    U, sigmas, axes = svd(centred(X), k)
    return Candidate(axes * np.sign(axes[:, :1]), singular_values=sigmas, scores=U * sigmas)


@mistake("wrong_scores")
def whitened_by_the_variance(X, k):
    axes, values = leading(covariance(X), k)
    return Candidate(axes, values, scores=centred(X) @ axes.T / values, whiten=True)


@mistake("wrong_scores")
def u_times_the_eigenvalues(X, k):
    U, sigmas, axes = svd(centred(X), k)
    values = sigmas**2 / (len(X) - 1)
    return Candidate(axes, values, scores=U * values)


@mistake("inaccurate")
def last_short_batch_dropped(X, k):
    size = (len(X) - 1) // 3
    A = centred(X)[: 3 * size]
    return Candidate(*leading(A.T @ A / (len(A) - 1), k), mean=X.mean(axis=0))


@mistake("inaccurate")
def upper_triangle_filled_and_lower_read(X, k):
    return Candidate(*leading(np.triu(covariance(X)), k))


@mistake("inaccurate")
def signs_removed_with_abs_of_the_covariance(X, k):
    return Candidate(*leading(np.abs(covariance(X)), k))


@mistake("wrong_shape")
def covariance_of_the_rows(X, k):
    return Candidate(*leading(np.cov(X).astype(X.dtype), k))


@mistake("complex_output")
def general_eigensolver_of_scipy(X, k):
    values, vectors = linalg.eig(covariance(X))
    order = np.argsort(-values.real)[:k]
    return Candidate(vectors[:, order].T, values[order])
