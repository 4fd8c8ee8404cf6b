"""The hard cases are hard, and an audit finds, groups, shrinks and replays faults."""

import json
from functools import partial

import numpy as np
import pytest

import reference
from reference.oracle import Candidate, Unsupported
from reference.oracle.audit import audit, cases
from tests.reference.oracle.implementations import MISBEHAVING, ROUTES, WRONG, sound

BOTH = ("float64", "float32")


@pytest.mark.parametrize("case", cases(BOTH), ids=str)
def test_sound_routes_pass_each_case(case):
    for route in "gesdd", "running sums":
        outcome = case.assert_passes(partial(sound, route=ROUTES[route]))
        assert outcome == "pass" or (route, case.kind) == ("running sums", "grading")


def test_cases_have_the_property_of_their_kind():
    assert len({case.name for case in cases()}) >= 40
    for case in cases():
        X = case.X
        sigmas = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
        holds = {
            "ties": case.name == "equal-loadings" or (-np.diff(sigmas) <= 2e-3 * sigmas[0]).any(),
            "rank": sigmas[-1] <= 1e-14 * sigmas[0],
            "grading": sigmas[-1] < 1e-4 * sigmas[0],
            "offset": np.abs(X.mean(axis=0)).max() > 10 * X.std(axis=0).min() or case.name == "drifting-rows",
            "magnitude": not 2**-50 < sigmas[0] < 2**50,
            "long sums": len(X) >= 2500,
            "counts": (X == 0).mean() > 0.8 and (X.round() == X).all(),
            "realistic": sigmas[case.k - 1] < sigmas[0] / 30,
        }
        assert holds.get(case.kind, True), case


@pytest.mark.usefixtures("few_cases")
def test_a_sound_pca_is_cleared():
    stages = set()
    result = audit(sound, examples=10, max_rows=0, progress=lambda stage, done, total: stages.add(stage))
    assert result
    assert (result.examples, stages) == (10, {"hard cases", "searching"})
    assert repr(result).startswith("<Audit PASS")


@pytest.mark.parametrize(("fault", "fit"), [WRONG["divisor n"], WRONG["one pass"], *MISBEHAVING.items()])
@pytest.mark.usefixtures("few_cases")
def test_a_fault_is_shrunk_and_its_lines_reproduce_it(fault, fit):
    result = audit(fit, examples=15, max_rows=0)
    failure = result.failures[0]
    assert (failure.fault, result.ok) == (fault, False)
    assert failure.cases
    assert failure.X.size <= 30
    assert failure.reproduce.splitlines()[-1] in str(result)
    assert json.loads(result.to_json())["failures"][0]["X"] == failure.X.tolist()
    with pytest.raises((AssertionError, ZeroDivisionError)):
        exec(failure.reproduce, {"fit": fit})


def test_a_large_input_is_reproduced_by_name():
    def fit(X, k):
        return WRONG["NaN"][1](X, k) if len(X) > 1500 else sound(X, k)

    (failure,) = audit(fit, examples=3, max_rows=0, rtol=1e-9).failures
    assert len(failure.reproduce) < 300
    with pytest.raises(AssertionError, match="not_finite"):
        exec(failure.reproduce, {"fit": fit})


@pytest.mark.usefixtures("few_cases")
def test_known_failures_are_excused_and_stale_ones_reported():
    def fit(X, k):
        return 1 / 0 if X.shape == (9, 1) else sound(X, k)

    assert audit(fit, examples=0, max_rows=0, expect={"one-column": "crashed"}).ok
    stale = audit(sound, examples=0, max_rows=0, expect={"one-column": "crashed"})
    assert (stale.ok, stale.stale) == (False, ["one-column"])
    assert "Stale: one-column" in str(stale)


def test_declining_everything_is_not_ok():
    def fit(X, k):
        raise Unsupported

    assert audit(fit, examples=5, max_rows=0).headline.startswith("FAIL (nothing passed)")


@pytest.mark.usefixtures("few_cases")
def test_options_reach_the_check():
    assert audit(WRONG["divisor n"][1], examples=0, max_rows=0, ddof=0, dtypes=np.float32).ok


@pytest.mark.parametrize(
    "option",
    [
        {"examples": -1},
        {"dtypes": ["int8"]},
        {"expect": {"x": "crashed"}},
        {"fit": 3},
        {"max_rows": 1.5},
        {"max_seconds": 0},
        {"center": [0, 1]},
    ],
    ids=str,
)
def test_a_wrong_option_is_an_exception(option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        reference.audit(**{"fit": sound} | option)


@pytest.mark.parametrize("options", [{"rtol": 2}, {"decimals": 0}], ids=str)
@pytest.mark.usefixtures("few_cases")
def test_nonsense_that_cannot_be_judged_is_not_cleared(options):
    result = audit(lambda X, k: Candidate(np.eye(X.shape[1])[:k]), examples=0, max_rows=0, **options)
    assert not result.ok
    assert "Inconclusive: " in str(result)


@pytest.mark.usefixtures("few_cases")
def test_a_hard_case_must_pass_outright_unless_digits_were_dropped():
    printed = audit(
        lambda X, k: Candidate(singular_values=sound(X, k).singular_values.round(4)), examples=0, decimals=4
    )
    assert printed.ok
    assert "inconclusive" in printed.outcomes.values()
    (failure,) = audit(sound, examples=5, max_rows=0, rtol=1.5).failures
    assert failure.fault == "inconclusive"
    with pytest.raises(AssertionError, match="INCONCLUSIVE"):
        exec(failure.reproduce, {"fit": sound})
    assert (
        audit(
            sound, examples=0, max_rows=0, rtol=1.5, expect=dict.fromkeys(failure.cases, "inconclusive")
        ).failures
        == []
    )


@pytest.mark.usefixtures("few_cases")
def test_a_fit_that_sometimes_returns_no_pca_has_crashed():
    assert audit(lambda X, k: sound(X, k) if len(X) > 3 else None, examples=0, max_rows=0).faults == [
        "crashed"
    ]
    with pytest.raises(TypeError, match="Candidate"):
        audit(lambda X, k: None)


def test_a_sound_pca_that_forms_an_n_by_n_matrix_can_afford_every_case():
    """The Gram route does, and so does NumPy's SVD by default."""
    assert max(max(case.X.shape) for case in cases()) <= 2500
