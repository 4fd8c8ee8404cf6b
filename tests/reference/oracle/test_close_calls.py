"""The oracle's own rounding does not decide a verdict."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from reference.oracle import Candidate, check
from reference.oracle.close_calls import remeasured
from tests.reference.oracle.implementations import ordinary, sound

CONVENTIONS = [{}, {"center": False}, {"scale": True, "scale_ddof": 0}, {"whiten": True, "ddof": 0}]


@pytest.mark.parametrize("conventions", CONVENTIONS, ids=str)
@pytest.mark.parametrize("shape", [(12, 5), (4, 9)], ids=str)
@pytest.mark.parametrize("only_scores", [False, True])
def test_both_ways_of_measuring_agree_on_errors_far_above_rounding(shape, conventions, only_scores):
    X, random = ordinary(*shape) * 2.0**40, np.random.default_rng(0)
    X[:, 0] = 3 if "scale" in conventions else X[:, 0]
    right = sound(X, 3, **conventions)
    outputs = {"scores": right.scores} if only_scores else right.outputs
    noisy = {name: out * (1 + 1e-6 * random.normal(size=out.shape)) for name, out in outputs.items()}
    for data in X, np.frompyfunc(Fraction, 1, 1)(X):
        rough = check(data, Candidate(**noisy, **conventions), standard="svd").judgement
        exact = remeasured(rough, {m.name for m in rough.measurements})
        assert {"scores", "residual", "variance along the axes"} <= exact.exact.keys()
        for before, after in zip(rough.measurements, exact.measurements, strict=True):
            assert after.ratio == pytest.approx(before.ratio, rel=1e-5, abs=0.5), before.name


def test_an_exact_pca_has_no_error_at_all():
    X = np.array([[3, 3, 3, 3], [-3, -3, -3, -3], [1, -1, 1, -1], [-1, 1, -1, 1]]) + 2.0**30
    axes = np.array([[1, 1, 1, 1], [1, -1, 1, -1]]) / 2
    rough = check(X, Candidate(axes, [18, 2], mean=X.mean(axis=0), scores=(X - 2**30) @ axes.T, ddof=0))
    assert rough.ok
    assert remeasured(rough.judgement, set(rough.ratios)).ratio < 1e-25


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("output", ["mean", "explained_variance"])
def test_the_last_float_to_pass_is_the_last_within_the_allowance(output, seed):
    X = np.random.default_rng(seed).normal(0.5, size=(7, 1))
    column = [Fraction(x) for x in X[:, 0]]
    mean = sum(column) / 7
    true = mean if output == "mean" else sum((x - mean) ** 2 for x in column) / 6

    def report(value):
        return check(X, Candidate(**{output: [value]}))

    far = float(true) + 1e-4  # where float64 measures the allowance well
    allowed = float(Fraction(far) - true) * 10 / report(far).ratio
    value = float(true + Fraction(allowed))
    for step in range(-2, 3):
        near = value + step * math.ulp(value)
        ratio = float(Fraction(near) - true) / allowed * 10
        assert report(near).ratio == pytest.approx(ratio, rel=1e-9)
        assert report(near).ok == (ratio <= 10)


def test_printed_outputs_are_near_their_allowance_but_are_no_close_call():
    X = ordinary(300, 4)
    right = sound(X, 2)
    report = check(X, replace(right, scores=right.scores.round(3), mean=right.mean.round(3), decimals=3))
    assert report.ok
    assert "scores" not in report.judgement.exact
