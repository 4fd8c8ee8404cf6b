"""The solver, on matrices whose singular values are planted."""

import numpy as np
import pytest
from scipy.sparse.linalg import aslinearoperator

from reference.oracle.truth.computed import lanczos
from reference.oracle.truth.computed.lanczos import EPSILON, Unconverged, leading

SIDE, COUNT = 60, 8
STEPS = np.arange(SIDE)
SPECTRA = {
    "flat": 1 - STEPS / 600,
    "all tied": np.ones(SIDE),
    "tied in fives": 0.9 ** (STEPS // 5),
    "nearly tied": 0.9 ** (STEPS // 3) * (1 - 1e-11 * STEPS),
    "graded": 0.1**STEPS,
    "one far above": np.r_[1e10, 1 - STEPS[1:] / 100],
    "rank three": np.maximum(3.0 - STEPS, 0),
    "zero": np.zeros(SIDE),
}


def planted(roots, n, d, rotated=True):
    """The matrix, and its axes as rows."""
    random = np.random.default_rng(1)
    U, V = (np.linalg.qr(random.normal(size=(m, SIDE)))[0] if rotated else np.eye(m, SIDE) for m in (n, d))
    return (U * roots) @ V.T, V.T


def solved(A, guess, epsilon=EPSILON, count=COUNT):
    """The pairs, and the number of products that they took."""
    products = []
    return leading(aslinearoperator(A), count, guess, epsilon, lambda: products.append(1)), len(products)


def assert_right(pairs, A, roots):
    values, vectors, errors = pairs
    true = roots[: len(values)] ** 2
    assert (np.abs(values - true) <= errors).all()
    assert (errors <= 1e-3 * true)[true > 1e-21 * true[0]].all()
    assert np.abs(vectors @ vectors.T - np.eye(len(values))).max() < 1e-13
    assert (np.abs(np.sum((A @ vectors.T) ** 2, axis=0) - true) <= errors).all()


@pytest.mark.parametrize("shape", [(90, SIDE), (SIDE, 90)], ids=["tall", "wide"])
@pytest.mark.parametrize("name", SPECTRA)
def test_each_value_is_within_its_error_whatever_is_guessed(name, shape):
    A, axes = planted(SPECTRA[name], *shape)
    skipping, nonsense = np.delete(axes, 2, axis=0)[:COUNT], np.ones((COUNT, shape[1]))
    for guess in axes[:0], axes[:COUNT], skipping, axes[-COUNT:], nonsense, 0 * nonsense:
        for epsilon in EPSILON, 2.0**-23:
            assert_right(solved(A, guess, epsilon)[0], A, SPECTRA[name])


@pytest.mark.parametrize("skipped", [0, 4, COUNT - 1])
@pytest.mark.parametrize("name", ["flat", "tied in fives"])
def test_a_skipped_component_is_found_where_no_rounding_leads_to_it(name, skipped):
    A, axes = planted(SPECTRA[name], 90, SIDE, rotated=False)
    guess = np.delete(axes, skipped, axis=0)[: COUNT + 2]
    assert_right(solved(A, guess, count=COUNT + 2)[0], A, SPECTRA[name])


@pytest.mark.parametrize("count", [1, 30, SIDE])
def test_any_count(count):
    A, axes = planted(SPECTRA["tied in fives"], SIDE, 90)
    pairs, products = solved(A, axes[:0], count=count)
    assert len(pairs.values) == count
    assert (products == 0) == (count > 1)
    assert_right(pairs, A, SPECTRA["tied in fives"])


def test_a_right_guess_saves_products():
    A, axes = planted(SPECTRA["flat"], 90, SIDE)
    assert solved(A, axes[:COUNT])[1] < 0.6 * solved(A, axes[:0])[1]


def test_a_solver_that_runs_out_of_restarts_gives_no_answer(monkeypatch):
    monkeypatch.setattr(lanczos, "_MOST_RESTARTS", 1)
    A = np.diag(1 - np.linspace(0, 1, 500) ** 2)
    with pytest.raises(Unconverged, match="No convergence"):
        solved(A, np.eye(COUNT, 500))
