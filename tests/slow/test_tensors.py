"""A PCA in PyTorch gets tensors like the user's own, from `check` and from an audit."""

import pytest
import torch

from reference import Candidate, audit, check
from tests.reference.oracle.implementations import ordinary

pytestmark = pytest.mark.filterwarnings("ignore")
X = torch.tensor(ordinary(40, 5))
TENSORS = {
    "float64": X,
    "float32": X.float(),
    "float16": X.half(),
    "bfloat16": X.bfloat16(),
    "int64": (10 * X).long(),
    "coo": X.to_sparse(),
    "csr": X.to_sparse_csr(),
    "requires_grad": X.clone().requires_grad_(),
}


def fit(X, k):
    rows = X.to_dense().double()
    mean = rows.mean(0)
    axes = torch.linalg.svd(rows - mean, full_matrices=False).Vh[:k]

    def transform(new):
        assert (new.dtype, new.layout) == (X.dtype, X.layout)
        return (new.to_dense().double() - mean) @ axes.T

    return Candidate(axes, mean=mean, transform=transform, inverse_transform=lambda Z: Z @ axes + mean)


@pytest.mark.parametrize("kind", TENSORS)
def test_the_methods_get_the_users_kind_of_tensor(kind):
    report = check(TENSORS[kind], fit(TENSORS[kind], 3))
    assert report.ok, report
    assert report.judged[-2:] == ["transform", "inverse_transform"]


def test_a_tensor_changed_in_place_is_a_fault_and_is_not_the_users():
    right, before = fit(X, 3), X.clone()
    wrong = Candidate(right.components, transform=lambda rows: rows.sub_(right.mean) @ right.components.T)
    assert check(X, wrong).faults == ["modified_input"]
    assert torch.equal(X, before)


@pytest.mark.parametrize("kind", TENSORS)
def test_a_case_is_shrunk_and_reproduced_as_the_same_kind_of_tensor(kind, monkeypatch):
    monkeypatch.setattr("reference.oracle.audit.hard_cases.cases", lambda *_, **__: [])
    monkeypatch.setattr("reference.oracle.audit.auditing._Auditor._explore", lambda *_: None)

    def crashes(X, k):
        raise ValueError(f"{X.dtype} {X.layout}")

    tensor = TENSORS[kind]
    (failure,) = audit(crashes, cases=[(tensor, 3)], examples=30).failures
    assert failure.X.shape < tensor.shape
    with pytest.raises(ValueError, match=f"{tensor.dtype} {tensor.layout}"):
        exec(failure.reproduce, {"fit": crashes})
