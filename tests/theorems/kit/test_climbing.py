"""The climb refutes what the samples miss. tests/slow/test_corpus.py runs the whole corpus."""

import numpy as np
import pytest
from hypothesis import strategies as st

from tests.theorems import false_claims
from theorems import given, kit
from theorems.kit import at_most, less, precedes, theorem
from theorems.kit.climbing import climb
from theorems.kit.climbing.nearness import Nearness, nearness
from theorems.kit.runner import replay
from theorems.notation import norm2


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """So that the tests do not depend on the machine's speed."""
    monkeypatch.setattr(climb, "_SECONDS_A_TRY", 1.0)


def test_a_slow_body_still_gets_a_quarter_of_its_tries(monkeypatch):
    monkeypatch.setattr(climb, "_SECONDS_A_TRY", 0.0)
    claim = theorem(x=given.vector())(lambda x: [at_most("", 0, x @ x)])
    assert kit.run(claim, "float64", examples=5, tries=100).tries == 25


@pytest.mark.parametrize(
    ("name", "arithmetic", "shapes"),
    [
        ("symmetric_matrices_commute", "float64", [(2, 2), (2, 2)]),
        ("trace_is_four_top_eigenvalues", "float64", [(5, 5)]),
        ("no_sample_beyond_three_sigma", "float64", [(1, 11)]),
        ("kantorovich_with_three", "float64", [(2, 2), (2,)]),
        ("entries_of_an_axis_sum_to_three", "float64", [(10,)]),
        ("davis_kahan_without_the_two", "float64", None),
        ("cauchy_schwarz_is_strict", "exact", [(3,), (3,)]),
    ],
)
def test_a_false_claim_is_refuted_at_about_its_least_size_and_replays(name, arithmetic, shapes):
    claim = getattr(false_claims, name)
    failure = kit.run(claim, arithmetic, examples=30, tries=2000, shrinks=150).failure
    assert replay(claim, failure.inputs, arithmetic)[0].failure.problem == failure.problem
    for value, least in zip(failure.inputs.values(), shapes or [], strict=False):
        assert sum(np.shape(value)) <= sum(least) + 3


def test_a_climbed_counterexample_meets_its_hypotheses_exactly():
    claim = false_claims.entries_of_an_axis_sum_to_three
    u = kit.attempt(claim, kit.run(claim, "float64").failure.inputs).values["u"]
    assert u @ u == 1
    assert u.sum() > 3


def test_a_sharp_bound_comes_near_1_and_a_slack_one_near_its_best_constant():
    @theorem(x=given.vector().at_least(d=5), y=given.vector())
    def bounds(x, y):
        both = norm2(x) * norm2(y)
        yield at_most("sharp", (x @ y) ** 2, both, both)
        yield at_most("slack", (x @ y) ** 2, 4 * both, both)

    result = kit.run(bounds, "float64", examples=15)
    assert result.nearest == pytest.approx({"sharp": 1, "slack": 1 / 4}, rel=0.01)
    assert (result.status, result.examples) == ("held", 15)


def test_the_exact_run_climbs_to_where_a_strict_inequality_is_an_equation():
    @theorem(x=given.vector().at_least(d=9), y=given.vector())
    def apart(x, y):
        yield less("", 0, norm2(x - y), norm2(x) + norm2(y))

    result = kit.run(apart, "exact", examples=3, tries=2000, shrinks=20)
    assert result.tries > 0
    assert result.failure.problem == "0 < 0 is false"


def test_hypothesis_climbs_what_a_strategy_draws():
    claim = theorem(t=st.integers(0, 10**4))(lambda t: [at_most("", 10**8 - (t - 7654) ** 2, 10**8 - 1000)])
    assert kit.run(claim, "float64").failure.inputs == {"t": 7623}


def test_a_body_that_changes_its_arguments_does_not_mislead_the_climb():
    @theorem(u=given.unit_vector())
    def doubling(u):
        u *= 2
        yield at_most("", u @ u, 4, 4)

    assert kit.run(doubling, "float64", examples=10).status == "held"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (at_most("", np.array([1.0, 3.0]), np.array([2.0, 3.0])), Nearness(1, 1 / 2)),
        (at_most("", -4.0, -1.0), Nearness(1 / 4, 1 / 4)),
        (at_most("", -1.0, 2.0, 1), Nearness(-3 / 4, -3 / 4)),
        (less("", 0, 1.0, 3), Nearness(3 / 4, 3 / 4)),
        (at_most("", 1e-20, 1e-20, 1), Nearness()),
        (precedes("", np.diag([1.0, 3.0]), np.diag([4.0, 4.0])), Nearness(3 / 4, 3 / 4)),
    ],
)
def test_nearness_is_the_ratio_of_the_sides_and_ignores_mere_rounding(step, expected):
    assert nearness(step, 2) == expected


def test_the_claim_that_survives_is_false():
    trial = kit.attempt(false_claims.correlation_is_nearly_transitive, false_claims.NOT_TRANSITIVE)
    assert trial.problem == "0 ≤ -2 is false"
