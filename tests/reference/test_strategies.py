"""Each hard regime is reached. It is measured in the data, never read off the recipe."""

import numpy as np
import pytest

from reference import strategies
from reference.search import search


def sample(strategy, examples):
    drawn = []
    search(strategy, drawn.append, examples=examples)
    return drawn


def gaps(planted):
    """Between neighbouring non-zero eigenvalues, relative to the greater."""
    lam = planted.eigenvalues[planted.eigenvalues > 0]
    return list(1 - lam[1:] / lam[:-1])


def spread(planted):
    return abs(planted.X - planted.mean).max()


PLANTED_REGIMES = {
    "ties": lambda p: 0 in gaps(p),
    "near-ties": lambda p: any(0 < gap < 1e-6 for gap in gaps(p)),
    "low rank": lambda p: np.count_nonzero(p.eigenvalues) < min(len(p.X) - 1, len(p.mean)),
    "n ≤ d": lambda p: len(p.X) <= len(p.mean),
    "graded": lambda p: any(gap > 1 - 1e-6 for gap in gaps(p)),
    "huge": lambda p: spread(p) > 2.0**90,
    "tiny": lambda p: 0 < spread(p) < 2.0**-70,
    "general position": lambda p: 3 <= len(p.mean) != len(p.X) and (p.components != p.components.T).any(),
}


@pytest.mark.parametrize("center", [True, False])
def test_a_default_run_reaches_each_planted_regime(center):
    regimes = PLANTED_REGIMES | (
        {"offset": lambda p: abs(p.mean).max() > 1e7 * spread(p) > 0} if center else {}
    )
    drawn = sample(strategies.planted_data(center=center), 100)
    counts = {name: sum(map(reached, drawn)) for name, reached in regimes.items()}
    assert min(counts.values()) >= 3, counts


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_float_matrices_are_usable_and_reach_each_regime(dtype):
    drawn = sample(strategies.problems(dtype), 200)
    for X, k in drawn:
        assert X.dtype == dtype
        assert len(X) >= 2
        assert 1 <= k <= min(X.shape)
        assert np.isfinite((X * X).sum())

    matrices, half = [X.astype(float) for X, _ in drawn], np.finfo(dtype).eps ** 0.5
    assert any(len(X) <= len(X.T) for X in matrices)
    assert any((X.std(axis=0) == 0).any() and X.std(axis=0).any() for X in matrices)
    assert any(0 < X.std(axis=0).min() < half * X.std(axis=0).max() for X in matrices)
    assert any(0 < X[:, -1].std() < half * abs(X[:, -1].mean()) for X in matrices)


def test_a_failure_shrinks_to_a_few_short_numbers():
    def one_pass_variance_is_wrong(X):
        true = X.var(axis=0)
        return abs((X * X).mean(axis=0) - X.mean(axis=0) ** 2 - true).max() > 1e-6 * true.max() > 0 or None

    X = search(strategies.data_matrices(), one_pass_variance_is_wrong).found.example
    assert X.size <= 4
    assert all(len(repr(entry)) <= 12 for entry in X.ravel().tolist())
