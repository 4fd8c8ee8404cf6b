"""The theorems can fail: allowances are tight, bounds are reached, and a wrong solver is caught."""

from fractions import Fraction

import pytest

from reference import minimal
from reference.arithmetic import FLOAT64, Multiprecision, rounded
from tests.theorems.test_claims import THEOREMS, each
from theorems import kit
from theorems.kit.sampling import draw
from theorems.kit.steps import GROWTH


@each(THEOREMS)
def test_each_equation_would_notice_being_wrong(claim):
    """The bounds need a whole climb, which tests/slow/test_soak.py gives them."""
    result, steps = kit.spoil(claim, examples=12, tries=0, size=6)
    assert result.failure is None
    assert [step for step in steps if not step.noticed and step.nearest is None] == []


@pytest.mark.parametrize("name", ["scatter_is_psd", "stretch_le_sigma1", "scores_are_uncorrelated"])
def test_the_error_falls_as_the_digits_rise(name):
    def worst_error(digits):
        arithmetic = rounded(digits)
        claim = kit.find(name)
        found = [kit.attempt(claim, draw(claim.arguments, 3, 5, seed), arithmetic) for seed in range(4)]
        return max(v.ratio for trial in found for v in trial.verdicts) * GROWTH * arithmetic.roundoff

    for digits in (20, 50, 120):
        assert Fraction(1, 10 ** (digits + 3)) < worst_error(digits) < Fraction(1, 10 ** (digits - 1))


@pytest.mark.parametrize(("solver", "name"), [("eigh", "scatter_is_psd"), ("svd", "stretch_le_sigma1")])
def test_a_float64_solver_in_the_mpmath_run_is_caught(monkeypatch, solver, name):
    def smuggled(self, A):
        return tuple(map(self.array, getattr(FLOAT64, solver)(FLOAT64.array(A))))

    monkeypatch.setattr(Multiprecision, solver, smuggled)
    result = kit.run(kit.find(name), "mpmath", examples=20, shrinks=0)
    assert result.status == "failed"
    assert result.worst_ratio > 1e20


def plain_centring(X, arithmetic):
    X = arithmetic.array(X)
    return X.mean(axis=0), X - X.mean(axis=0)


def test_centring_that_loses_digits_to_an_offset_is_caught(monkeypatch):
    monkeypatch.setattr(minimal, "_centre", plain_centring)
    assert kit.run(kit.find("methods_agree"), "float64", shrinks=0).status == "failed"


def test_the_svd_keeps_a_variance_that_the_scatter_matrix_loses():
    X = [[2**27, 2**27], [-(2**27), -(2**27)], [1, -1], [-1, 1]]
    assert minimal.by_svd(X).singular_values[1] == pytest.approx(2, abs=2**-22)
    assert minimal.by_eigenvectors(X).singular_values[1] != pytest.approx(2, abs=0.1)
