import numpy as np
import pytest
from flint import fmpz_mat

import reference
from reference.certified.rank import exact_rank


def gram_of_rank(rank, size, largest, seed=0):
    A = np.random.default_rng(seed).integers(-largest, largest + 1, (rank, size)).astype(object)
    return A.T @ A


@pytest.mark.parametrize("largest", [1, 10**15])
@pytest.mark.parametrize("rank", [0, 1, 5, 11, 12])
@pytest.mark.parametrize("prime", [3, 101, 2**61 - 1])
def test_the_rank_is_exact_whatever_the_prime(rank, largest, prime):
    M = gram_of_rank(rank, 12, largest) if rank else np.zeros((12, 12), object)
    assert exact_rank(M, 12, prime) == fmpz_mat(M.tolist()).rank()


def test_a_prime_that_divides_a_minor_is_not_believed():
    prime = 2**61 - 1
    assert exact_rank(np.array([[1, 1], [1, 1 + prime]], object), 2) == 2
    assert exact_rank(np.array([[prime, 0], [0, prime]], object), 2) == 2


def test_repeated_rows_bound_the_rank():
    X = np.random.default_rng(0).standard_normal((20, 40))[np.arange(60) % 20]
    assert reference.pca(X, 2).rank == 19
    assert reference.pca(X, 2, center=False).rank == 20


def test_a_variance_far_below_those_asked_for_still_counts():
    X = np.random.default_rng(0).standard_normal((9, 3))
    X[:, 2] = X[:, 1]
    assert reference.pca(X, 1).rank == 2
    X[0, 2] = np.nextafter(X[0, 2], 9)
    assert reference.pca(X, 1).rank == 3
