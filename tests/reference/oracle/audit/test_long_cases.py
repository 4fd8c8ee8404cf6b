"""The long cases reach bugs of batches and of sums, and no further than a fit can afford."""

import mmap
import sys
import time
from functools import partial

import numpy as np
import pytest

from reference import Candidate, audit, cases, check
from reference.oracle.audit import climbing
from reference.oracle.audit.climbing import Climb
from reference.oracle.audit.hard_cases import LONG_LENGTHS
from reference.oracle.audit.memory import Memory
from tests.reference.oracle.audit import fits

LONG = {case.name: case for case in cases(("float64", "float32"), long=True)}


def test_no_batch_size_divides_a_length():
    assert all((n % np.arange(2, n)).all() for n in LONG_LENGTHS)


@pytest.mark.parametrize("size", [1000, 50_000])
def test_a_wrong_merge_is_caught_at_any_batch_size(size):
    with pytest.raises(AssertionError, match="FAIL"):
        LONG["drift-100003"].assert_passes(fits.merged_without_the_term_between(size))


def test_a_wrong_merge_is_one_fault_with_a_short_reproduction():
    fit = fits.merged_without_the_term_between(4096)
    result = audit(fit, examples=10, max_rows=7000)
    (failure,) = result.failures
    assert (failure.fault, failure.cases) == ("inaccurate", ["drift-6247"])
    assert "stopped early: the next has 12,503 rows" in str(result)
    assert len(failure.reproduce) < 300
    with pytest.raises(AssertionError, match="inaccurate"):
        exec(failure.reproduce, {"fit": fit})


def test_a_wrong_merge_is_shown_by_the_case_that_it_spoils_most():
    (failure,) = audit(fits.merged_without_the_term_between(65_536), examples=0, max_seconds=600).failures
    assert failure.cases == ["drift-100003", "offset-100003"]
    assert "drift-100003" in failure.reproduce


def test_a_float32_running_sum_is_caught_and_a_wider_one_is_not():
    case = LONG["offset-100003-float32"]
    assert case.assert_passes(fits.by_svd) == "pass"
    with pytest.raises(AssertionError, match="accumulation"):
        case.assert_passes(partial(fits.by_svd, accumulator=np.float32))


def welford(X, k, ddof=1):
    mean, means = X[0], [X[0]]
    for count, row in enumerate(X[1:], start=2):
        mean = mean + (row - mean) / count
        means.append(mean)
    means = np.array(means)
    return fits.of_covariance((X[1:] - means[:-1]).T @ (X[1:] - means[1:]) / (len(X) - ddof), k)


def test_welfords_update_is_sound_on_a_far_mean_that_drifts():
    assert LONG["offset-25013"].assert_passes(welford) == "pass"
    timestamps = 1.7e9 + np.arange(3000)[:, None] / 10  # every rounding of the mean leans one way
    assert check(timestamps, welford(timestamps, 1)).ok
    assert check(timestamps, welford(timestamps, 1, ddof=0)).faults == ["wrong_divisor"]


def test_only_rows_that_drift_are_allowed_a_running_means_error():
    X = LONG["offset-25013"].X
    off = Candidate(explained_variance=fits.by_svd(X, 1).explained_variance * (1 + 1e-7))
    assert check(X, off).ok
    assert not check(np.random.default_rng(0).permutation(X), off).ok


def test_the_climb_stops_before_a_square_matrix_passes_the_limit(monkeypatch):
    monkeypatch.setattr(climbing, "MOST_BYTES", 10**8)
    asked = []

    def fit(X, k):
        asked.append(np.empty((len(X), len(X))).nbytes)
        return fits.by_svd(X, k)

    result = audit(fit, examples=0)
    assert result.ok
    assert max(asked) == 8 * 3121**2
    assert result.stopped.startswith("6,247 rows might take 0.3 GB")
    assert "drift-6247" not in result.outcomes


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives the resident size")
def test_memory_outside_numpy_counts_below_an_earlier_peak():
    np.ones(4_000_000)
    memory = Memory()
    with memory.watching(trace=False), mmap.mmap(-1, 20_000_000) as block:
        for place in range(0, len(block), mmap.PAGESIZE):
            block[place] = 1
        time.sleep(0.3)
    assert memory.peak > 15_000_000


@pytest.mark.parametrize(
    ("seconds", "stops"), [((1, 1), False), ((1, 2), False), ((0.125, 1), True), ((3, 3), True)]
)
def test_time_is_predicted_from_its_growth(seconds, stops, monkeypatch):
    climb = Climb(max_seconds=5)
    for n, taken in zip((1000, 2000), seconds, strict=True):
        with monkeypatch.context() as patch:
            patch.setattr(climbing.time, "perf_counter", iter([0, taken]).__next__)
            with climb.measuring(n):
                pass
    assert (climb.obstacle(4000) is not None) == stops


def test_running_out_of_memory_on_a_long_case_is_no_fault():
    def fit(X, k):
        if len(X) > 3000:
            raise MemoryError
        return fits.by_svd(X, k)

    result = audit(fit, examples=0)
    assert (result.ok, result.stopped) == (True, "memory ran out on 3,121 rows")
