"""The user's own data reaches fit in its own kind of container, and is shrunk in it."""

import json
from functools import partial

import dask.array
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import reference
from reference.arrays import as_array
from tests.reference.oracle.audit import fits

audit = partial(reference.audit, max_rows=0)
CONTAINERS = {
    "array": np.asarray,
    "lists": np.ndarray.tolist,
    "sparse": scipy.sparse.csc_matrix,
    "pandas": lambda X: pd.DataFrame(X, columns=list("abcde")),
    "polars": pl.DataFrame,
    "arrow": lambda X: pa.table(dict(zip("abcde", X.T, strict=True))),
    "dask": dask.array.from_array,
}


def data():
    X = np.random.default_rng(0).normal(size=(100, 5))
    X[71, 3] = -9999
    return X


def chokes_on_a_sentinel(X, k):
    rows = as_array(X)
    if (rows == -9999).any():
        raise ValueError(f"sentinel in a {type(X).__name__}")
    return fits.by_svd(rows, k)


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_case_is_shrunk_to_the_entry_that_matters(kind, monkeypatch):
    monkeypatch.setattr("reference.oracle.audit.hard_cases.cases", lambda *_, **__: [])
    monkeypatch.setattr("reference.oracle.audit.auditing._Auditor._explore", lambda *_: None)
    X = CONTAINERS[kind](data())
    result = audit(chokes_on_a_sentinel, cases=[(X, 3)])
    (failure,) = result.failures
    assert (failure.cases, failure.X.shape, failure.k) == (["yours-1"], (2, 1), 1)
    assert type(failure.X) is (np.ndarray if kind == "lists" else type(X))
    assert [-9999] in json.loads(result.to_json())["failures"][0]["X"]
    with pytest.raises(ValueError, match=f"sentinel in a {type(failure.X).__name__}"):
        exec(failure.reproduce, {"fit": chokes_on_a_sentinel})


@pytest.mark.usefixtures("few_cases")
def test_the_data_is_left_as_it_was_and_a_large_input_is_not_printed():
    def fit(X, k):
        right = fits.by_svd(as_array(X), k)
        if hasattr(X, "nnz"):
            X.data[:] = 0
        return right

    X = scipy.sparse.csr_array(data())
    (failure,) = audit(fit, cases=[(X, 2)], examples=0).failures
    assert (X.toarray() == data()).all()
    assert failure.fault == "modified_input"
    assert "X = failure.X" in str(failure)
    with pytest.raises(AssertionError):
        exec(failure.reproduce, {"fit": fit})


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([np.eye(2)], "pairs"),
        ((np.eye(2), 1), "pairs"),
        ([(np.eye(2), 1), (np.eye(2), 3)], "in yours-2, n_components"),
        ([([[1, np.nan], [2, 3]], 1)], "in yours-1, X has"),
        ([(scipy.sparse.csr_array([[1, np.nan], [2, 3]]), 1)], "NaN"),
    ],
)
def test_bad_cases_are_refused_before_fit_is_called(cases, message):
    with pytest.raises((TypeError, ValueError), match=message):
        audit(pytest.fail, cases=cases)
