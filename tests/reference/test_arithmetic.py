from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from reference import arithmetic
from reference.arithmetic import EXACT, FLOAT64, Irrational, arithmetic_of, rounded
from reference.arrays import exact

FIFTY = rounded(50)


@pytest.mark.parametrize("kind", [FLOAT64, FIFTY, EXACT], ids=lambda kind: kind.name)
class TestEveryArithmetic:
    @pytest.mark.parametrize("value", [Fraction(1, 3), Decimal("0.1"), 3**200, 0.1, rounded(80).sqrt(2)])
    def test_a_number_is_rounded_once(self, kind, value):
        assert abs(exact(kind.number(value)) - exact(value)) <= kind.roundoff * exact(value)

    def test_an_array_knows_its_arithmetic(self, kind):
        found = arithmetic_of(kind.array([[1, 2]]))
        assert (found.name, found.roundoff) == (kind.name, kind.roundoff)

    def test_square_roots(self, kind):
        assert EXACT.array(kind.sqrt(kind.array([Fraction(9, 4), 0]))).tolist() == [Fraction(3, 2), 0]


@pytest.mark.parametrize("kind", [FLOAT64, FIFTY], ids=lambda kind: kind.name)
def test_the_roundoff_is_half_the_gap_above_1(kind):
    one, roundoff = kind.number(1), kind.number(kind.roundoff)
    assert one + roundoff == 1 < one + 2 * roundoff


def test_a_float_is_the_binary_number_that_it_holds():
    assert exact(FIFTY.number(0.1)) == Fraction(0.1) != Fraction(1, 10)


def test_a_difference_is_taken_before_rounding():
    assert FLOAT64.subtract(np.array([2**60 + 1]), np.array([2.0**60])).tolist() == [1]


def test_an_irrational_root_is_not_approximated():
    with pytest.raises(Irrational, match="square root of 2"):
        EXACT.sqrt(2)


@pytest.mark.parametrize(("failures", "converges"), [(3, True), (100, False)])
def test_a_solver_that_cycles_is_tried_at_other_precisions(monkeypatch, failures, converges):
    solver, attempts = type(arithmetic._context(60)).svd_r, []

    def cycling(context, A):
        attempts.append(context.dps)
        if len(attempts) <= failures:
            raise RuntimeError("no convergence")
        return solver(context, A)

    monkeypatch.setattr(type(arithmetic._context(60)), "svd_r", cycling)
    if converges:
        assert FIFTY.svd(FIFTY.array([[3], [4]]))[0].tolist() == [5]
    else:
        with pytest.raises(ArithmeticError, match="did not converge"):
            FIFTY.svd(FIFTY.array([[3], [4]]))
    assert len(set(attempts)) == len(attempts) > 1
