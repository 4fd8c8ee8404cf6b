"""The theorems can fail: allowances are tight, bounds are reached, and a wrong solver is caught."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from reference import minimal
from reference.arithmetic import FLOAT64, Multiprecision, rounded
from tests.theorems.test_claims import THEOREMS, each
from theorems import kit
from theorems.kit.sampling import allows, draw
from theorems.kit.steps import GROWTH, judge

# Bounds that these samples do not come within a tenth of. They must still fail when divided by 30.
BLUNT = {
    "|s − r| ≤ (k + dr)Δ/(T − dΔ)",
    "some |λ − τ|²‖x‖² ≤ ‖Sx − τx‖²",
    "some k eigenvalues match the ρᵢ within ‖R‖",
    "if δ > ‖R‖, then λᵢ − ρᵢ ≤ ‖R‖",
    "g²‖sin Θ‖_F² ≤ 4‖E‖_F²",
    "g²‖sin Θ‖_F² ≤ 4k‖E‖²",
    "g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖",
    "‖Z − U‖ ≤ η",
}


def trials(theorem, arithmetic=FLOAT64, count=30):
    shapes = [s for s in [(2, 2), (3, 5), (4, 3), (2, 4), (4, 6), (1, 3)] if allows(theorem.arguments, *s)]
    drawn = [draw(theorem.arguments, *shapes[seed % len(shapes)], seed) for seed in range(count)]
    return [kit.attempt(theorem, inputs, arithmetic) for inputs in drawn]


def spoilt(step, blunt):
    """An equation that is off by one part in 10⁹, or a bound that is too tight."""
    left, right = (np.asarray(side, dtype=float) for side in (step.left, step.right))
    nudge = 1e-9 * (np.max(step.scale) or 1)  # for a side that is 0, and has no size of its own
    if step.relation == "=":
        return replace(step, right=right + (1e-9 * abs(right).max() or nudge))
    if step.relation == "⪯":
        return replace(step, left=left + nudge * np.eye(len(left)))
    if step.relation == "<":
        return replace(step, right=left)
    if isinstance(step.left, int) and step.left == 0:
        return replace(step, left=nudge)
    return (
        replace(step, right=right / 30) if blunt else replace(step, left=left + (abs(left) + abs(right)) / 20)
    )


@each(THEOREMS)
def test_each_step_is_reached_and_would_notice_being_wrong(claim):
    """The data are about 10⁻¹² in size, where an absolute tolerance would accept anything."""
    unnoticed = {verdict.step.name for verdict in kit.worked_example(claim).verdicts}
    for trial in trials(
        claim,
    ):
        assert not trial.problem
        for step in (v.step for v in trial.verdicts if v.step.name in unnoticed and not v.is_empty):
            blunt = step.name in BLUNT or claim.name.startswith("rounding")
            if not judge(spoilt(step, blunt), FLOAT64, trial.scene.dimension).held:
                unnoticed.discard(step.name)
    assert unnoticed == set()


@pytest.mark.parametrize("name", ["scatter_is_psd", "stretch_le_sigma1", "retained_ratio"])
def test_the_error_falls_as_the_digits_rise(name):
    def worst_error(digits):
        arithmetic = rounded(digits)
        found = trials(kit.find(name), arithmetic, count=4)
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
