"""Where both truths apply, the computed one is used only for components that it can resolve."""

import numpy as np
import pytest
from scipy import sparse

import reference
from reference.oracle import truth


@pytest.mark.parametrize(("size", "proven"), [(1e-3, False), (2.0**-49, True)])
def test_a_component_too_small_to_compute_gets_the_exact_truth(monkeypatch, size, proven):
    monkeypatch.setattr(truth, "_is_cheaper_computed", lambda *_: True)
    X = np.zeros((200, 100))
    X[:, :2] = np.random.default_rng(0).normal(size=(200, 2)) * [1, size]
    lacking = reference.Candidate(explained_variance=reference.pca(X, 2).explained_variance * [1, 0])
    report = reference.check(sparse.csr_array(X), lacking)
    assert (report.proven, report.verdict) == (proven, "fail")
