"""Audits of real libraries. None is required to stay broken, but whatever is reported of one must be so."""

import json
import shlex
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA

from benchmarks.confirmation import confirmed
from benchmarks.scoreboard import ML_PCA, libraries, recipes
from reference.cli import main
from reference.cli.programs import Program
from reference.oracle import FAULTS, Candidate, assert_pca, check
from reference.oracle.audit.matrices import CROSS
from tests.reference.oracle.calibration import trial
from tests.reference.oracle.implementations import ordinary

LIBRARIES = libraries()
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("label", LIBRARIES)
def test_each_recipe_passes_on_ordinary_data(label):
    library = LIBRARIES[label]
    for dtype in library.dtypes:
        X, k = ordinary(40, 5).astype(dtype), 5 if library.approximate else 3
        assert_pca(X, library.fit(X, k), k)


@pytest.mark.parametrize("label", LIBRARIES)
def test_each_failure_is_confirmed_without_the_oracle(label):
    library = LIBRARIES[label]._replace(examples=50)
    result = library.audit()
    assert "pass" in result.outcomes.values()
    for failure in result.failures:
        assert confirmed(library.fit, failure), str(failure)


@pytest.mark.parametrize("method", ["SVD", "covarianceMatrix"])
def test_each_failure_of_ml_pca_is_confirmed_without_the_oracle(capsys, monkeypatch, tmp_path, method):
    monkeypatch.chdir(tmp_path)  # an audit writes its failing inputs there
    command = ["node", str(ML_PCA / "pca.js"), method]
    main(["audit", "--command", shlex.join(command), "--examples", "5", "--json"])
    result = json.loads(capsys.readouterr().out)["results"][0]["audit"]
    assert result["outcomes"]["ordinary"] == "pass"
    for failure in result["failures"]:
        assert confirmed(Program(command), SimpleNamespace(**failure | {"X": np.array(failure["X"])}))


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("n", [40, 4000])
@pytest.mark.parametrize("whiten", [False, True])
def test_no_fault_of_a_right_pca_is_confirmed(whiten, n, dtype):
    def fit(X, k):
        return PCA(k, svd_solver="full", whiten=whiten).fit(X)

    X = ordinary(n, 5).astype(dtype)
    assert not [fault for fault in FAULTS if confirmed(fit, SimpleNamespace(X=X, k=3, fault=fault))]


def test_pytorchs_svd_raises_no_false_alarm():
    def route(A):
        _, sigmas, axes = torch.linalg.svd(torch.as_tensor(A), full_matrices=False)
        return sigmas.numpy() ** 2, axes.numpy()

    for seed in range(2000):
        assert trial(seed, {"PyTorch": route}).report.faults in ([], ["lost_components"]), seed


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_counts_once_as_storage(dtype):
    X = torch.tensor(ordinary(200, 5)).to(dtype).requires_grad_()
    stored = {name: output.to(dtype) for name, output in recipes()["torch_svd"](X.float(), 3).outputs.items()}
    assert check(X, Candidate(**stored)).ok
    assert check(X, Candidate(singular_values=stored["singular_values"] * 1.05)).verdict == "fail"
    assert check(X, Candidate(**{name: 0 * output for name, output in stored.items()})).verdict == "fail"


def test_faiss_is_failed_where_it_cancels_the_mean():
    X = (CROSS + 1e5).astype(np.float32)
    result = recipes()["faiss_pca"](X, 2)
    right = np.allclose(result.explained_variance, [200 / 3, 50 / 3], rtol=0.01)
    assert check(X, result).faults[:1] == ([] if right else ["mean_cancellation"])


def test_statsmodels_is_failed_where_it_invents_a_component():
    X = np.c_[np.tile(CROSS, (3, 1)), np.full(12, 0.1)]
    result = recipes()["statsmodels_pca"](X, 2, standardize=True)
    assert check(X, result).ok == np.isclose(np.sum(result.singular_values**2), 24)


def test_scikit_learn_is_failed_where_its_mean_drifts():
    X = (np.tile(CROSS, (2**18, 1)) + 1000).astype(np.float32)
    fitted = PCA(svd_solver="full").fit(X)
    right = np.allclose(fitted.explained_variance_, [50, 12.5], rtol=1e-3)
    assert check(X, fitted).faults[:1] == ([] if right else ["accumulation"])


@pytest.mark.parametrize("solver", ["auto", "full"])
@pytest.mark.parametrize(
    "X",
    [(CROSS * 2.0**-30).astype(np.float32), np.tile(CROSS * [[0.5], [0.5], [2.0**-30], [2.0**-30]], (5, 1))],
    ids=["absolute threshold", "blow-up"],
)
def test_scikit_learn_is_failed_where_its_whitening_goes_wrong(X, solver):
    fitted = PCA(whiten=True, svd_solver=solver).fit(X)
    right = np.allclose(fitted.transform(X).std(axis=0, ddof=1), 1, rtol=1e-3)
    faults = [fault for fault in check(X, fitted).faults if fault != "lost_components"]
    assert faults == ([] if right else ["wrong_scores"])
