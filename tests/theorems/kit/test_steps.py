import math
from fractions import Fraction

import numpy as np
import pytest

from reference.arithmetic import EXACT, FLOAT64, rounded
from theorems.kit import at_most, equal, less, precedes, shown
from theorems.kit.literals import literal, numbers
from theorems.kit.steps import GROWTH, judge

FIFTY = rounded(50)
rounding = pytest.mark.parametrize("arithmetic", [FLOAT64, FIFTY], ids=lambda kind: kind.name)
every = pytest.mark.parametrize("arithmetic", [FLOAT64, FIFTY, EXACT], ids=lambda kind: kind.name)


@rounding
@pytest.mark.parametrize("scale", [Fraction(1, 2**300), 1, 2**300])
@pytest.mark.parametrize("relation", [equal, at_most, less, precedes])
@pytest.mark.parametrize("multiple", [Fraction(1, 2), 10])
def test_the_allowance_is_roundoff_times_growth_times_scale(arithmetic, scale, relation, multiple):
    error = multiple * arithmetic.roundoff * GROWTH * 4 * scale
    left, right = arithmetic.array([[scale + error]]), arithmetic.array([[scale]])
    verdict = judge(relation("", left, right, scale), arithmetic, 4)
    assert (verdict.held, verdict.ratio) == (multiple < 1, multiple)


def test_exact_arithmetic_allows_nothing():
    verdict = judge(equal("", 1 + Fraction(1, 10**500), 1, 10**9), EXACT, 4)
    assert (verdict.held, verdict.ratio) == (False, math.inf)
    assert judge(at_most("", 1, 1), EXACT, 4).held
    assert not judge(less("", 1, 1), EXACT, 4).held


@every
def test_only_an_equation_fails_on_both_sides(arithmetic):
    one, two = arithmetic.array([1, 2])
    assert judge(at_most("", one, two, 1), arithmetic, 2).held
    assert not judge(equal("", one, two, 1), arithmetic, 2).held


@every
@pytest.mark.parametrize("small", [1, 0])
def test_each_entry_may_have_a_scale_of_its_own(arithmetic, small):
    left, right = arithmetic.array([2**200 + 2**20, 2]), arithmetic.array([2**200 + 2**20, 1])
    verdict = judge(equal("", left, right, arithmetic.array([2**200, small])), arithmetic, 2)
    assert (verdict.held, verdict.left, verdict.right) == (False, 2, 1)


@every
@pytest.mark.parametrize(
    ("M", "semidefinite"),
    [
        ([[1, -1], [-1, 1]], True),
        ([[0, 0], [0, 1]], True),
        ([[1, 2], [2, 1]], False),
        ([[0, 1], [0, 0]], False),
        ([[0, 0], [0, -1]], False),
    ],
)
def test_forms_are_compared_along_every_direction(arithmetic, M, semidefinite):
    assert judge(precedes("", 0, arithmetic.array(M), 1), arithmetic, 4).held == semidefinite


@rounding
@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("place", range(3))
def test_a_side_or_scale_that_is_not_finite_fails(arithmetic, bad, place):
    operands = [arithmetic.array([1, 1]) for _ in range(3)]
    operands[place][1] *= bad
    verdict = judge(at_most("", *operands), arithmetic, 2)
    assert not verdict.held
    assert "NaN or infinite" in verdict.problem


@pytest.mark.parametrize(
    ("step", "arithmetic", "problem"),
    [
        (equal("", np.ones((2, 1)), np.ones(2)), FLOAT64, "shapes (2, 1) and (2,)"),
        (equal("", 1.0, 1.0, -1), FLOAT64, "negative"),
        (equal("", 0.5, 0.5, 1), FIFTY, "float64 0.5, in mpmath"),
        (equal("", 0.5, 0.5), EXACT, "float64 0.5, in exact"),
        (at_most("", 1j, 2), EXACT, "no order"),
        (precedes("", np.ones((1, 2)), 0), FLOAT64, "square"),
        (precedes("", np.ones((2, 2)), 1), FLOAT64, "c * identity(d)"),  # true of 11ᵀ, and false of I
        (precedes("", -1, np.eye(2, dtype=int)), EXACT, "c * identity(d)"),
    ],
)
def test_a_step_that_cannot_be_judged_fails(step, arithmetic, problem):
    verdict = judge(step, arithmetic, 2)
    assert not verdict.held
    assert problem in verdict.problem


def test_literals_are_the_numbers_that_they_read_as():
    values = numbers([[3, "4/5"], [0.1, "1e-3"]], EXACT)
    assert literal(values) == [[3, "4/5"], ["1/10", "1/1000"]]
    assert shown(values) == "[[3, 4/5], [1/10, 1/1000]]"


def test_an_array_of_floats_is_binary_and_survives_a_replay():
    floats = np.array([0.1])
    assert numbers(floats, EXACT)[0] == numbers(literal(floats), EXACT)[0] == Fraction(0.1)
    assert literal([0.1, None, True]) == ["0.1", None, True]


def test_rounded_numbers_are_shown_to_the_digits_asked():
    assert shown([1 / 3, np.array(FIFTY.number(Fraction(2, 3))), 1 + 2j], 4) == "[0.3333, 0.6667, 1+2i]"


@pytest.mark.parametrize(
    ("text", "cause"), [("1e999999999", "past the limit"), ("inf", "infinity"), ("one", "'one'")]
)
def test_a_literal_that_is_no_usable_number_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        numbers([text], EXACT)


@every
@pytest.mark.parametrize("relation", [at_most, less])
def test_a_slack_must_be_the_difference_of_the_sides(arithmetic, relation):
    one, two, three = arithmetic.array([1, 2, 3])
    assert judge(relation("", one, three, 1, slack=two), arithmetic, 2).held
    verdict = judge(relation("", one, three, 1, slack=one), arithmetic, 2)
    assert not verdict.held
    assert verdict.problem.startswith("its slack is wrong: right − left is 2")


@every
def test_a_false_step_is_reported_as_false_whatever_its_slack(arithmetic):
    one, two = arithmetic.array([1, 2])
    verdict = judge(at_most("", two, one, 1, slack=one), arithmetic, 2)
    assert (verdict.held, verdict.problem, verdict.left, verdict.right) == (False, "", 2, 1)


@every
def test_a_factor_and_its_weights_must_give_the_form(arithmetic):
    G, M = arithmetic.array([[1, 2]]), arithmetic.array([[3, 12], [0, 12]])
    assert judge(precedes("", 0, M, 12, factor=G, weights=arithmetic.array([3])), arithmetic, 4).held
    assert "its slack is wrong" in judge(precedes("", 0, M, 12, factor=G), arithmetic, 4).problem
    with pytest.raises(TypeError, match="weights need a factor"):
        precedes("", 0, M, weights=3)
