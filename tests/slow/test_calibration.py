"""The oracle on 100,000 sound results, and on wrong ones of every size. `-s` shows the worst ratios."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from benchmarks.timing import print_table
from reference.oracle import Candidate, check
from reference.oracle.audit import audit
from tests.reference.oracle.calibration import ratio_to_failing, trial
from tests.reference.oracle.implementations import ROUTES, WRONG, ordinary, sound


def test_no_false_alarm_in_100_000_sound_results():
    verdicts, worst, alarms = Counter(), defaultdict(float), []
    for seed in range(100_000):
        route, dtype, is_ordinary, report = trial(seed)
        verdicts[report.verdict] += 1
        if report.verdict == "fail" or (is_ordinary and not report.ok):
            alarms.append((seed, route, dtype, report.headline))
        elif report.judgement:
            worst[route, dtype] = max(worst[route, dtype], ratio_to_failing(report))
    rows = ([route, *(f"{worst[route, dtype]:.1f}" for dtype in ("float64", "float32"))] for route in ROUTES)
    print_table(["route", "float64", "float32"], rows)
    print(dict(verdicts))
    assert not alarms


@pytest.mark.parametrize("shape", [(12, 5), (50, 20), (1000, 8), (10_000, 30), (100_000, 5)], ids=str)
@pytest.mark.parametrize("name", WRONG)
def test_each_fault_is_named_first_at_every_size(name, shape):
    fault, fit = WRONG[name]
    X = ordinary(*shape) + 1e7 * (fault == "mean_cancellation")
    assert check(X, fit(X, 3)).faults[0] == fault


@pytest.mark.parametrize("name", WRONG)
def test_an_audit_finds_each_wrong_implementation(name):
    fault, fit = WRONG[name]
    assert fault in audit(fit, examples=40).faults


@pytest.mark.parametrize("route", ROUTES)
def test_an_audit_clears_each_sound_route(route):
    result = audit(lambda X, k: sound(X, k, ROUTES[route]), dtypes=("float64", "float32"))
    assert result.ok, str(result)
    assert set(result.outcomes.values()) == {"pass"}


def test_a_running_sum_over_a_million_bits_passes():
    X = 1.0 * (ordinary(1_000_000, 3) > 2)
    assert check(X, sound(X, 3, ROUTES["running sums"])).ok


def test_one_wrong_row_of_scores_in_a_million_fails():
    X = np.asfortranarray(ordinary(1_000_000, 2), np.float32)
    right = sound(X, 2)
    right.scores[777_777] += 4
    assert check(X, Candidate(right.components, scores=right.scores)).faults == ["wrong_scores"]
