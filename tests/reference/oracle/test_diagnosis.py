"""Mistakes as people make them, where one slip spoils the outputs in different ways."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reference.oracle import FAULTS, Candidate, check
from tests.reference.oracle import mistakes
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
    ("wrong_divisor", "by 9,999", variances(lambda values, n, d: values * (n - 1) / 9999)),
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
    assert check(X, Candidate(explained_variance=[4.2, 0.24]), rtol=0.1).ok
    assert check(X, Candidate(explained_variance=[4.2, -0.01]), rtol=0.1).faults == ["inaccurate"]


def test_underflow_is_named_whichever_outputs_are_given():
    X = (DATA["iris"] * 1e-25).astype(np.float32)
    assert "underflow" in check(X, Candidate(explained_variance=np.zeros(2))).headline


def test_durations_are_not_numbers():
    assert check(DATA["iris"], Candidate(explained_variance=np.array([1], "m8[s]"))).faults == ["wrong_shape"]


CROSS = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])
IRIS = DATA["iris"]
VECTORS = np.linalg.eigh(np.cov(IRIS.T))[1]


@pytest.mark.parametrize(
    ("X", "candidate", "fault", "words"),
    [
        (CROSS + 1e9, Candidate(np.eye(2), [8 / 3, 2 / 3], [8 / 30, 2 / 30]), "wrong_ratio", "ratios"),
        (
            CROSS,
            Candidate(explained_variance=[64 / 3, 4 / 3], singular_values=[8, 2]),
            "sigma_for_variance",
            "squared",
        ),
        (CROSS, Candidate(explained_variance=[0.8, 0.2]), "ratio_for_variance", "are the ratios"),
        (CROSS, Candidate(explained_variance=[80, 20]), "ratio_for_variance", "percentages"),
        (CROSS, Candidate(explained_variance=[3.5, -1 / 6]), "inaccurate", "variance 2 is negative"),
        (CROSS, Candidate(np.eye(2), [8 / 3 + 1e-8, 2 / 3 + 1e-8]), "inaccurate", "ridge"),
        (CROSS, Candidate(np.eye(2), scores=CROSS / [8**0.5, 2**0.5]), "wrong_scores", "unit_scores=True"),
        (CROSS, Candidate(scores=CROSS / [8**0.5, 2**0.5]), "wrong_scores", "unit_scores=True"),
        (IRIS, Candidate(VECTORS[::-1].T), "permuted_features", "permuted"),
        (
            IRIS,
            Candidate(VECTORS[::-1].T[:2], sound(IRIS, 2).explained_variance),
            "permuted_features",
            "permuted",
        ),
        (
            IRIS,
            Candidate([[0.8, 0.6], [-0.6, 0.8]] @ sound(IRIS, 2).components),
            "inaccurate",
            "right subspace",
        ),
        (ordinary(5, 9), PCA(2).fit(ordinary(5, 9).T), "wrong_shape", "PCA of Xᵀ"),
        (ordinary(6, 6), PCA(2).fit(ordinary(6, 6).T), "transposed", "PCA of Xᵀ"),
    ],
)
def test_one_bug_gets_one_fault_and_no_advice_that_would_hide_it(X, candidate, fault, words):
    report = check(X, candidate)
    assert report.faults == [fault]
    assert words in f"{report.headline} {report.findings[0].remedy}"
    assert not {"rtol=", "decimals="} & {
        word[: word.find("=") + 1] for word in report.findings[0].remedy.split()
    }


def test_a_randomized_solver_is_only_inaccurate():
    X, solver = load_digits().data, PCA(10, svd_solver="randomized", random_state=0)
    scores = solver.fit_transform(X)
    assert check(X, solver).faults == ["inaccurate"]
    assert check(X, replace(Candidate.of(solver), scores=scores, approximate_solver=None)).faults == [
        "inaccurate"
    ]


def test_outputs_that_carry_all_their_digits_are_not_declared_rounded():
    right = sound(IRIS, 2)
    report = check(IRIS, replace(right, explained_variance=right.explained_variance.round(3)))
    assert (report.faults, report.findings[0].remedy) == (["rounded_output"], "Give every digit.")


def test_noise_of_the_size_of_cancellation_is_not_cancellation():
    X = ordinary(40, 3) + 1e6
    noise = np.random.default_rng(0).normal(size=(3, 3)) * 2.0**-52 * 1e12
    report = check(X, Candidate(*mistakes.eigen(np.cov(X.T) + noise + noise.T, 3)))
    assert report.faults == ["inaccurate"]
    assert "rtol" not in report.findings[0].remedy


@pytest.mark.parametrize("name", mistakes.MISTAKES)
def test_whole_wrong_programs(name):
    fault, fit, offset = mistakes.MISTAKES[name]
    X = DATA["small"] + offset
    assert check(X, fit(X.copy(), 3)).faults == [fault]


def test_the_manual_has_each_fault_as_the_code_does():
    manual = (Path(__file__).parents[3] / "docs" / "oracle.md").read_text(encoding="utf-8")
    table = manual.partition("| Fault | Meaning | Remedy |\n|---|---|---|\n")[2].strip()
    assert sorted(table.splitlines()) == sorted(
        f"| `{f.name}` | {f.meaning} | {f.remedy} |" for f in FAULTS.values()
    )


def test_entries_that_match_by_chance_are_not_taken_for_a_transpose():
    """Axes that are nearly columns have many tiny entries, and in float32 any is near to some other."""
    random = np.random.default_rng(0)
    X = (random.normal(size=(2000, 150)) / np.arange(1, 151)).astype(np.float32)
    rough = sound(X[:1000], 4)
    assert check(X, Candidate(rough.components)).faults == ["inaccurate"]


FAR = (ordinary(300, 8) + 1000).astype(np.float32)
SLIPS = {
    "half of the rows": (lambda: sound(FAR[::2], 3), "inaccurate"),
    "clipped": (lambda: sound(np.minimum(FAR, np.quantile(FAR, 0.95, axis=0).astype("f")), 3), "inaccurate"),
    "reversed columns": (lambda: sound(FAR[:, ::-1], 3), "permuted_features"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_of_the_size_of_cancelling_is_not_called_that(slip):
    fit, fault = SLIPS[slip]
    assert check(FAR, Candidate(fit().components, fit().explained_variance)).faults == [fault]


def test_one_pass_is_recognised_when_it_is_summed_row_by_row():
    n, mean = len(FAR), FAR.mean(axis=0)
    scatter = sum(np.outer(row, row) for row in FAR) - n * np.outer(mean, mean)
    assert check(FAR, Candidate(*mistakes.eigen(scatter / (n - 1), 3))).faults == ["mean_cancellation"]
