"""What `check` takes, what it refuses, and what it says."""

import json
import subprocess
import sys
from dataclasses import replace

import dask.array
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.decomposition import PCA, FastICA, IncrementalPCA, TruncatedSVD
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import reference
from reference.oracle import Candidate, assert_pca, check
from tests.reference.oracle.implementations import ordinary, sound

X = ordinary(30, 5)
RIGHT = sound(X, 3)


@pytest.mark.parametrize(
    "estimator",
    [
        PCA(3),
        PCA(3, whiten=True),
        IncrementalPCA(5),
        TruncatedSVD(3, algorithm="arpack"),
        make_pipeline(StandardScaler(), PCA(3)),
        make_pipeline(StandardScaler(with_std=False), TruncatedSVD(3)),
        make_pipeline(StandardScaler(with_mean=False), TruncatedSVD(3)),
        make_pipeline(StandardScaler(with_mean=False, with_std=False), PCA(3)),
        make_pipeline("passthrough", PCA(3)),
    ],
    ids=str,
)
def test_fitted_estimators_are_read_and_their_transform_tried(estimator):
    for data in X, pd.DataFrame(X, columns=list("abcde")):
        assert "scores" in assert_pca(data, estimator.fit(data)).ratios


def test_the_references_pass():
    for result in reference.pca(X, 2, ddof=0, scale=True), reference.minimal.by_svd(X, 2, digits=30):
        assert_pca(X, result, 2)
    assert_pca(np.ones((3, 2)), reference.pca(np.ones((3, 2))))


def test_a_constant_column_is_zero_once_scaled():
    constant = np.c_[X, np.full(30, 0.1)]
    report = assert_pca(constant, make_pipeline(StandardScaler(), PCA(6)).fit(constant))
    assert report.components[5].true_variance == 0
    with pytest.raises(ValueError, match="column 5 is constant"):
        check(constant, Candidate(explained_variance=[1], scale=True, center=False))


def test_every_kind_of_table_is_read_a_block_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr("reference.arrays.table.BLOCK_ENTRIES", 100)
    X, stages = ordinary(300, 4), set()
    np.save(tmp_path / "X.npy", X)
    right = sound(X, 2)
    wrong = replace(right, scores=np.r_[right.scores[:-1], [[0, 0]]])
    for data in (
        np.load(tmp_path / "X.npy", "r"),
        scipy.sparse.csr_array(X),
        dask.array.from_array(X, (70, 2)),
    ):
        assert check(data, right, progress=lambda stage, done, total: stages.add(stage)).ok
        assert check(data, wrong).faults == ["wrong_scores"]
    assert stages == {"reading rows", "projecting rows"}
    assert check(reference.Scatter.of(X), PCA(2).fit(X)).ok


@pytest.mark.parametrize(
    "thing",
    [FastICA(2, max_iter=999, tol=1).fit(X), (1, 2), PCA(), make_pipeline(MinMaxScaler(), PCA()).fit(X)],
)
def test_anything_else_shows_how_to_build_a_candidate(thing):
    with pytest.raises(TypeError, match=r"reference\.Candidate\("):
        check(X, thing)


@pytest.mark.parametrize(
    "option",
    [
        {"rtol": -1},
        {"rtol": "1"},
        {"standard": "qr"},
        {"ddof": 30},
        {"ddof": 0.5},
        {"center": 1},
        {"centre": True},
        {"precision": "double"},
        {"significant": 0},
        {"n_components": 9},
    ],
    ids=str,
)
def test_a_wrong_option_is_an_exception_that_names_it(option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        check(X, RIGHT, **option)


def test_other_mistakes_of_the_caller():
    with pytest.raises(ValueError, match="NaN"):
        check(X * np.nan, RIGHT)
    with pytest.raises(ValueError, match="Scatter"):
        check(reference.Scatter.of(X), RIGHT)
    with pytest.raises(ValueError, match="at least one"):
        Candidate()
    with pytest.raises(ValueError, match="not a fault"):
        assert_pca(X, RIGHT, allow=["wrong_sign"])


def test_the_count_or_share_asked_for_is_checked():
    assert check(X, RIGHT, 2).faults == check(X, RIGHT, 0.2).faults == ["wrong_shape"]
    assert check(X, PCA(0.8).fit(X), 0.8).ok


def test_assert_pca_raises_the_report_unless_all_is_allowed():
    with pytest.raises(AssertionError, match=r"^FAIL \(wrong_divisor\).*\n.*Declare ddof=1"):
        assert_pca(X, RIGHT, ddof=0, allow=["inaccurate"])
    assert not assert_pca(X, RIGHT, ddof=0, allow="wrong_divisor")
    with pytest.raises(AssertionError, match=r"^INCONCLUSIVE"):
        assert_pca(X, RIGHT, rtol=1)
    assert assert_pca(X, RIGHT, rtol=1, allow=["inconclusive"]).faults == []


def test_the_report_fits_a_screen_and_converts_to_json():
    X = ordinary(30, 300)
    right = sound(X, 29)
    report = check(
        X, replace(right, explained_variance=right.explained_variance * (1 + 1e-6 * (np.arange(29) == 17)))
    )
    assert len(str(report).splitlines()) <= 24
    assert "\n       18 " in str(report)
    document = json.loads(report.to_json())
    assert (document["verdict"], document["faults"], document["resolved"]) == ("fail", ["inaccurate"], 29)
    assert document["components"][17]["variance_digits"] == 6
    assert document["components"][0]["axis_digits"] > 12
    assert document["components"][0]["true_variance"] == pytest.approx(right.explained_variance[0], rel=1e-13)
    assert json.loads(check(X, Candidate(mean=[1])).to_json())["ratio"] is None
    assert "the mean is right" in str(check(X, Candidate(mean=right.mean)))
    assert "are as accurate as an SVD" in str(check(X, right))
    assert repr(check(X, right, precision=np.float32)).startswith(
        "<Report PASS: the PCA of X to within float32"
    )


def test_the_report_says_what_it_could_not_take_for_granted():
    assert "approximate solver (incremental)" in str(check(X, IncrementalPCA(1, batch_size=5).fit(X)))
    fitted = PCA(2, svd_solver="randomized").fit(X)
    fitted.transform = lambda rows: rows.cuda()
    assert "approximate solver (randomized)" in str(check(X, fitted))
    assert "scores were not checked" in str(check(X, fitted))


def test_importing_the_oracle_loads_no_test_library():
    code = "import sys, reference.oracle; assert not {'hypothesis', 'pytest', 'sklearn'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
