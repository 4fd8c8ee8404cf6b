"""What `check` takes, what it refuses, and what it says."""

import io
import json
import subprocess
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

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
        {"center": [1, 2]},
        {"scale": [1, 1, 0, 1, 1]},
        {"unit_scores": True, "whiten": True},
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
    assert "approximate solver (randomized)" in str(check(X, fitted))


def test_importing_the_oracle_loads_no_test_library():
    code = "import sys, reference.oracle; assert not {'hypothesis', 'pytest', 'sklearn'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_frozen_estimator_is_the_one_inside():
    frozen = pytest.importorskip("sklearn.frozen")
    assert_pca(X, frozen.FrozenEstimator(TruncatedSVD(3, algorithm="arpack").fit(X)))


def test_the_standard_deviations_of_the_reference_are_read():
    assert "standard_deviations" in assert_pca(X, reference.pca(X)).judged


@pytest.mark.parametrize("data", [X, ordinary(4, 7), ordinary(30, 5) * [1e9, 1, 1, 1, 1e-9] + 1e3])
def test_a_centre_and_a_scale_may_be_vectors(data):
    centre, scale = np.median(data, axis=0), np.sqrt(data.std(axis=0))
    right = replace(sound((data - centre) / scale, 3, center=False), center=centre, scale=scale, mean=None)
    report = assert_pca(data, right)
    assert "center=a vector" in str(report)
    assert "The declared centre is not the mean of X." in report.notes
    assert json.loads(report.to_json())["conventions"]["scale"] == scale.tolist()
    assert not check(data, right, center=True)
    assert not check(data, right, scale=scale * np.linspace(1.1, 1.2, len(scale)))
    assert_pca(data, reference.pca(data, 3, center=centre, scale=scale))


def test_a_vector_is_taken_exactly():
    whole, far = ordinary(9, 2).round().astype(int).astype(object), 10**40 + Fraction(1, 3)
    right = replace(sound(whole.astype(float), 2, center=False), mean=None)
    assert check(whole + far, right, center=[far, far]).components[1].variance_digits > 13


def test_a_plain_svd_is_judged():
    U, S, Vt = np.linalg.svd(X, full_matrices=False)
    svd = Candidate(Vt, singular_values=S, scores=U, center=False, unit_scores=True)
    assert_pca(X, svd, standard="svd")
    assert check(X, replace(svd, scores=U * 1.001)).faults == ["wrong_scores"]
    assert_pca(X, Candidate(scores=U, center=False, unit_scores=True))


def test_the_report_says_what_was_judged():
    report = check(X, Candidate(explained_variance=RIGHT.explained_variance))
    assert report.judged == ["explained_variance"]
    assert {"components", "mean", "scores"} <= report.not_judged.keys()
    assert "Not judged: components (not given)" in str(report)


def test_a_report_prints_where_its_symbols_are_missing(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    report = check(X, RIGHT, ddof=0)
    assert "n - 1" in str(report).encode("cp1252").decode("cp1252")
    assert repr(report).encode("cp1252")


def test_threads_leave_the_warning_filters_alone():
    fitted, before = PCA(2).fit(X), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: check(X, fitted), range(16)))
    assert warnings.filters == before


@pytest.mark.parametrize("shape", [(30, 4000), (3000, 150)])
def test_printing_takes_less_memory_than_checking(shape):
    data = np.random.default_rng(0).normal(size=shape) * np.geomspace(1, 1e-9, shape[1])
    wrong = replace(sound(data, 30), ddof=0)
    tracemalloc.start()
    report = check(data, wrong)
    checking = tracemalloc.get_traced_memory()[1]
    tracemalloc.reset_peak()
    assert "true variance" in str(report)
    printing = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert printing <= checking


def test_the_json_has_every_field_of_format_1():
    document = check(X, RIGHT, ddof=0).to_dict()
    fields = "verdict ok faults headline findings notes shape conventions threshold ratio ratios n_components"
    assert document["format_version"] == 1
    assert document.keys() >= {*fields.split(), "resolved", "svd_accurate", "components"}
    assert document["findings"][0].keys() == {"fault", "detail", "remedy"}
    assert document["components"][0].keys() >= {"variance", "true_variance", "variance_digits", "axis_digits"}
