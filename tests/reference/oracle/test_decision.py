"""The rule that turns measurements into a verdict, at each of its edges."""

import math

import numpy as np

from reference.oracle.verdict import Kind, Measurement, decide


def measurement(ratio, size=0.0):
    return Measurement(Kind.SCORES, None, None, None, ratio, size)


def verdict(*ratios_and_sizes, own=(), rtol=0.0):
    return decide(
        [measurement(*pair) for pair in ratios_and_sizes], [measurement(*pair) for pair in own], rtol
    )


def measured(errors, allowed, *unit):
    with np.errstate(all="ignore"):
        return Measurement.of(Kind.SCORES, np.array(errors), np.array(allowed), *unit)


def test_each_error_is_measured_against_its_own_allowance():
    found = measured([-3.0, 6.0, 0.0], [2.0, 8.0, 0.0], 8.0)
    assert (found.errors.tolist(), found.ratios.tolist()) == ([3, 6, 0], [15, 7.5, 0])
    assert (found.ratio, found.size) == (15, 0.75)
    assert (measured([1.0], 40.0).ratio, measured([1.0], 40.0).size) == (0.25, 0)


def test_an_error_that_cannot_be_measured_is_infinite():
    for error, allowed in (math.nan, 1), (1, math.nan), (math.inf, math.inf), (1, 0), (1, -20):
        assert measured([0.0, error], allowed).ratio == math.inf


def test_a_measurement_is_named_by_its_kind_and_its_output():
    assert Measurement.of(Kind.AGREEMENT, 0.0, 1, 1, "singular_values").name == "agreement of singular_values"
    assert len({kind.value for kind in Kind}) == len(Kind.__members__)


def test_one_error_past_the_threshold_in_either_half_fails():
    assert verdict((10, 0), (0, 0), own=[(10, 5)]) == "pass"
    assert verdict((0, 0), (math.nextafter(10, 11), 0)) == "fail"
    assert verdict((0, 0), own=[(0, 0), (math.nextafter(10, 11), 0)]) == "fail"
    assert verdict((11, 1), rtol=2) == verdict((1, 1), own=[(11, 0)]) == "fail"


def test_nothing_passes_without_a_correct_digit():
    assert verdict((1, 0.1)) == "pass"
    assert verdict((1, 0), (1, 0.11)) == "inconclusive"
    assert [verdict((1, size), rtol=0.25) for size in (0.34, 0.36)] == ["pass", "inconclusive"]
    assert [verdict((1, 0), rtol=rtol) for rtol in (0.99, 1, 2)] == ["pass", "inconclusive", "inconclusive"]
    assert verdict((1, math.nan)) == verdict() == "inconclusive"
