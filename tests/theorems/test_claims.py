"""Every theorem in every arithmetic, and every pitfall. `python -m theorems` runs more examples of each."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from reference.arithmetic import FLOAT64
from theorems import kit, specimens
from theorems.kit.trials import is_about, on_data

CLAIMS = kit.discover()
THEOREMS = [claim for claim in CLAIMS if isinstance(claim, kit.Theorem)]
PITFALLS = [claim for claim in CLAIMS if isinstance(claim, kit.Pitfall)]
EXAMPLES = 10


def each(claims):
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.name)


@pytest.mark.parametrize("arithmetic", kit.ARITHMETICS)
@each(THEOREMS)
def test_theorem_holds(claim, arithmetic):
    result = kit.run(claim, arithmetic, examples=EXAMPLES, tries=15)
    assert (result.status, result.failure) == ("held", None)
    if arithmetic == "exact":  # where an input is irrational, such as a singular value, nothing runs
        assert result.examples > 1
        assert result.witnesses == len(claim.witnesses) > 0
    else:
        assert result.examples == EXAMPLES


@each(PITFALLS)
def test_pitfall_is_refuted(claim):
    assert [(result.status, result.failure) for result in kit.check(claim)] == [("refuted", None)]


@each(CLAIMS)
def test_each_module_is_a_whole_page(claim):
    is_theorem = isinstance(claim, kit.Theorem)
    headings = ["Claim", "Proof"] if is_theorem else ["Tempting", "Counterexample", "Repair"]
    assert [heading for heading in claim.sections if heading not in ("On paper", "Remark")] == headings
    assert claim.idea.endswith(".")
    assert claim.body.__name__ == claim.name == claim.path.stem
    assert claim.inputs is not None
    assert set(claim.uses if is_theorem else claim.of) <= {theorem.name for theorem in THEOREMS}
    assert all(witness.sides for witness in claim.witnesses) if is_theorem else claim.of
    assert not re.search(r"\d[eE]-\d|allclose|isclose|[ar]tol", claim.path.read_text(encoding="utf-8"))


def test_no_proof_rests_on_a_later_one():
    order = [theorem.name for theorem in THEOREMS]
    assert all(order.index(used) < i for i, theorem in enumerate(THEOREMS) for used in theorem.uses)


@pytest.mark.parametrize("name", ["PAIR", "CROSS", "TRI", "ISO", "G"])
def test_each_specimen_has_the_eigenpairs_that_it_declares(name):
    data = getattr(specimens, name)
    assert not data.X.sum(axis=0).any()
    assert np.array_equal(data.X.T @ data.X, specimens.scatter(data).S)
    assert np.array_equal(data.components @ data.components.T, np.eye(len(data.mean)))


@pytest.mark.parametrize("name", ["iris", "penguins", "stackloss"])
def test_the_theorems_hold_on_public_data(name, request):
    if name == "iris":
        rows = load_iris().data
    else:
        table = pd.read_csv(request.getfixturevalue("public_data") / f"{name}.csv")
        rows = table.select_dtypes("number").dropna().to_numpy()
    problems = {t.name: on_data(t, rows, FLOAT64).problem for t in THEOREMS if is_about(t, rows)}
    assert len(problems) >= 30
    assert {name: problem for name, problem in problems.items() if problem} == {}
