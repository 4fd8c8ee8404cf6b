"""The rule that turns measurements into a verdict, at each of its edges."""

import math

import numpy as np

from reference.oracle.verdict import Measurement, decide


def verdict(*ratios_and_sizes, swamped=False, rtol=0.0):
    return decide([Measurement("error", *pair) for pair in ratios_and_sizes], swamped=swamped, rtol=rtol)


def test_the_worst_error_is_measured_against_its_own_allowance():
    assert Measurement.of("error", np.array([-3.0, 6.0, 0.0]), np.array([2.0, 8.0, 0.0]), 8.0) == Measurement(
        "error", 15, 0.75
    )
    assert Measurement.of("error", np.array([1.0]), 4.0, 1.0).ratio == 2.5
    assert Measurement.of("error", np.array([0.0]), 0.0, 1.0).ratio == 0
    assert Measurement.of("error", np.array([1.0]), 40.0, 1.0).ratio == 0.25


def test_an_error_that_cannot_be_measured_is_infinite():
    with np.errstate(all="ignore"):
        for error, allowed in (math.nan, 1), (1, math.nan), (math.inf, math.inf), (1, 0), (1, -20):
            assert Measurement.of("error", np.array([0.0, error]), allowed, 1.0).ratio == math.inf


def test_one_error_past_the_threshold_fails():
    assert verdict((10, 0), (0, 0)) == "pass"
    assert verdict((0, 0), (math.nextafter(10, 11), 0)) == "fail"
    assert verdict((11, 1), swamped=True) == "fail"


def test_nothing_passes_without_a_correct_digit():
    assert verdict((1, 0.1)) == "pass"
    assert verdict((1, 0), (1, 0.11)) == "inconclusive"
    assert [verdict((1, size), rtol=0.25) for size in (0.34, 0.36)] == ["pass", "inconclusive"]
    assert verdict((1, 0), swamped=True) == verdict((1, math.nan)) == verdict() == "inconclusive"
