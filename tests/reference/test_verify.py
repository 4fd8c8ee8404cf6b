"""`reference.verify` confirms what `reference.pca` returns, and nothing else."""

import ast
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
from reference import checker, strategies
from reference.arrays import exact

X = np.random.default_rng(0).standard_normal((9, 4)) * [1, 1e-30, 1e20, 1] + 3


@pytest.mark.parametrize("case", reference.cases(), ids=lambda case: case.name)
def test_every_hard_case(case):
    assert reference.verify(case.X, reference.pca(case.X, case.k)) is None


@settings(max_examples=40)
@given(
    problem=strategies.problems(max_rows=9, max_columns=7),
    share=st.none() | st.floats(0.01, 0.99),
    digits=st.sampled_from((1, 16, 40)),
    ddof=st.integers(0, 1),
    center=st.sampled_from((True, False, "given")),
    scale=st.sampled_from((True, False, "given")),
)
def test_every_option(problem, share, digits, ddof, center, scale):
    X, k = problem
    varies = (X[0] != X).any(axis=0)
    asked = share if share and varies.any() else k
    center = X[-1] if center == "given" else center
    scale = [Fraction(j + 1, 3) for j in range(len(varies))] if scale == "given" else scale and varies.all()
    reference.verify(X, reference.pca(X, asked, digits, ddof, center, scale))


@pytest.mark.parametrize(
    "container", [np.ndarray.tolist, pd.DataFrame, scipy.sparse.csr_array, np.longdouble]
)
def test_any_container_and_any_order_of_rows(container):
    reference.verify(container(X[::-1]), reference.pca(X, 1))


def test_rows_in_several_blocks():
    long = np.random.default_rng(0).integers(9, size=(2 * checker.BLOCK_ROWS + 1, 2))
    reference.verify(long, reference.pca(long, scale=True))


def test_the_result_of_other_data_is_refused():
    nudged = X.copy()
    nudged[0, 0] = np.nextafter(X[0, 0], 0)
    with pytest.raises(ValueError, match=r"cannot confirm the bound on mean\[0\]"):
        reference.verify(nudged, reference.pca(X))
    with pytest.raises(ValueError, match="cannot confirm the bound on explained_variance"):
        reference.verify(X * 2, reference.pca(X, center=False))
    with pytest.raises(ValueError, match="it is 4 × 9, not 9 × 4"):
        reference.verify(X.T, reference.pca(X))


def test_an_error_far_below_the_digits_is_found_if_it_breaks_a_bound():
    truth = reference.pca(X, digits=30)
    variances, errors = truth.precise.explained_variance, truth.error.explained_variance
    variances[2] = exact(variances[2]) + 2 * exact(errors[2])
    with pytest.raises(ValueError, match=r"cannot confirm the bound on explained_variance\[2\]"):
        reference.verify(X, truth)


def test_a_wrong_count_for_a_share_is_refused():
    cross = [[2, 0], [-2, 0], [0, 1], [0, -1]]
    for count, share, claim in (
        (1, Fraction(81, 100), "retain the share"),
        (2, Fraction(4, 5), "fewer do not"),
    ):
        with pytest.raises(ValueError, match=claim):
            reference.verify(cross, replace(reference.pca(cross, count), share=share))


def test_a_solver_that_is_wrong_twice_in_the_same_way_is_no_witness(monkeypatch):
    def doubling(_, *options, **keywords):
        return reference.pca(2 * X, *options, **keywords)

    monkeypatch.setattr("reference.witness.pca", doubling)
    with pytest.raises(ValueError, match="cannot confirm the witness"):
        reference.verify(X, doubling(X, center=False))


def test_what_cannot_be_verified_is_named(monkeypatch):
    with pytest.raises(TypeError, match="the rows themselves"):
        reference.verify(reference.Scatter.of(X), reference.pca(X))
    with pytest.raises(TypeError, match="not a Candidate"):
        reference.verify(X, reference.Candidate(mean=X[0]))
    truth = reference.pca(X)
    truth.error.components[0] = Fraction(1, 10**10_000)
    with pytest.raises(ValueError, match=r"without a witness of 10,\d+ digits"):
        reference.verify(X, truth)
    monkeypatch.setattr("reference.witness.MOST_ENTRIES", 15)
    with pytest.raises(ValueError, match="16 entries, past the checker's limit of 15"):
        reference.verify(X, truth)


def test_the_checker_is_short_stands_alone_and_cites_theorems_that_exist():
    source = Path(checker.__file__).read_text(encoding="utf-8")
    assert len(source.splitlines()) <= 250
    imported = {node.module for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)}
    assert {name for name in imported if "reference" in name} == {"reference.arrays", "reference.conventions"}
    cited = re.findall(r"\(`(\w+)`\)", checker.__doc__)
    stated = {path.stem for path in Path(checker.__file__).parents[1].glob("theorems/consequences/*.py")}
    assert len(cited) == 5
    assert set(cited) <= stated
