"""Mistakes as people make them, where one slip spoils the outputs in different ways."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reference.oracle import Candidate, check
from tests.reference.oracle.implementations import ordinary, sound

DATA = {"small": ordinary(12, 5), "wide": ordinary(7, 11), "iris": load_iris().data, "wine": load_wine().data}
K = 2


def about(X, centre):
    """The axes and variances of X less `centre`, with scores that are centred as they should be."""
    wrong = sound(X - centre, K, center=False)
    scores = (X - X.mean(axis=0)) @ wrong.components.T
    return Candidate(wrong.components, wrong.explained_variance, scores=scores)


def variances_from_scores(X):
    wrong = about(X, 0)
    return replace(wrong, explained_variance=wrong.scores.var(axis=0, ddof=1), mean=np.zeros(X.shape[1]))


def mean_over_one_row_fewer(X):
    mean = X.sum(axis=0) / (len(X) - 1)
    return replace(about(X, mean), mean=mean, scores=None)


def axes_left_unsorted(X):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return Candidate(vectors.T[:K], values[::-1][:K])


def covariance_in_float32(X):
    values, vectors = np.linalg.eigh(np.cov(X.T).astype(np.float32).astype(float))
    axes = vectors.T[::-1][:K]
    return Candidate(axes, values[::-1][:K], scores=(X - X.mean(axis=0)) @ axes.T)


def variances(change):
    return lambda X: Candidate(explained_variance=change(sound(X, K).explained_variance, *X.shape))


def scores(change):
    return lambda X: replace(sound(X, K), scores=change(X, sound(X, K)))


MISTAKES = [
    ("not_centred", "uncentred", lambda X: about(X, 0)),
    ("not_centred", "uncentred", variances_from_scores),
    ("not_centred", "all the entries", lambda X: about(X, X.mean())),
    ("not_centred", "each row's mean", lambda X: about(X, X.mean(axis=1, keepdims=True))),
    (
        "not_centred",
        "uncentred",
        lambda X: Candidate(explained_variance=sound(X, K, center=False, ddof=0).explained_variance),
    ),
    ("wrong_mean", "centred on it", mean_over_one_row_fewer),
    ("wrong_order", "but not the axes", axes_left_unsorted),
    ("wrong_order", "unsorted", variances(lambda values, n, d: values[::-1] * (n - 1) / n)),
    ("wrong_divisor", "by d − 1", variances(lambda values, n, d: values * (n - 1) / (d - 1))),
    ("wrong_divisor", "by n + 1", variances(lambda values, n, d: values * (n - 1) / (n + 1))),
    ("sigma_for_variance", "squared", variances(lambda values, n, d: values**2 / (n - 1))),
    ("single_precision", "float32", covariance_in_float32),
    ("single_precision", "float32", lambda X: sound(X.astype(np.float32).astype(float), K)),
    ("inaccurate", "1.0e-10", variances(lambda values, n, d: values * (1 + 1e-10))),
    ("wrong_scores", "2 have the opposite sign", scores(lambda X, right: right.scores * [1, -1])),
    ("wrong_scores", "mean left in", scores(lambda X, right: X @ right.components.T)),
]


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize(("fault", "words", "fit"), MISTAKES)
def test_the_cause_is_named_first(fault, words, fit, data):
    report = check(DATA[data], fit(DATA[data]))
    assert report.faults[0] == fault
    assert words in report.headline


def test_a_vast_mean_is_not_blamed_for_every_error():
    X = ordinary(12, 5) + 1e12
    right = sound(X, K)
    assert check(X, Candidate(explained_variance=right.explained_variance * 0.6)).faults == ["inaccurate"]
    assert check(X, Candidate(explained_variance=[0, 0])).faults == ["mean_cancellation"]
    assert check(X, Candidate(right.components[[0, 0]])).faults[0] == "not_orthonormal"
    X = np.float32([[101, 100], [100, 99]])
    assert check(X, Candidate([[1, 0]], [0.5])).faults == ["inaccurate"]


def test_a_column_that_a_scaler_takes_for_constant_is_not_called_cancelled():
    X = np.c_[ordinary(400, 2), 1 + np.arange(400) % 2 * 1.6e-13]
    fitted = make_pipeline(StandardScaler(), PCA(svd_solver="full")).fit(X)
    assert "mean_cancellation" not in check(X, fitted).faults


def test_rtol_excuses_no_negative_variance():
    X = DATA["iris"]
    assert check(X, Candidate(explained_variance=[4.2, 0.0]), rtol=0.1).ok
    assert check(X, Candidate(explained_variance=[4.2, -0.01]), rtol=0.1).verdict == "fail"


def test_underflow_is_named_whichever_outputs_are_given():
    X = (DATA["iris"] * 1e-25).astype(np.float32)
    assert "underflow" in check(X, Candidate(explained_variance=np.zeros(2))).headline


def test_durations_are_not_numbers():
    assert check(DATA["iris"], Candidate(explained_variance=np.array([1], "m8[s]"))).faults == ["wrong_shape"]


@pytest.mark.parametrize(("error", "faults"), [(ValueError, ["wrong_scores"]), (TypeError, [])])
def test_a_transform_that_raises_fails_unless_it_may_want_other_arrays(error, faults):
    class Broken(PCA):
        def transform(self, X):
            raise error

    report = check(DATA["iris"], Broken(K, svd_solver="full").fit(DATA["iris"]))
    assert report.faults == faults
    assert f"transform raised {error.__name__}" in str(report)
