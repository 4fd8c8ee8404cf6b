"""The oracle on 100,000 sound results, and on wrong ones of every size. `-s` shows the worst ratios."""

from collections import Counter, defaultdict

import numpy as np
import pytest
import sklearn.datasets
import statsmodels.datasets
from sklearn.decomposition import PCA

from benchmarks.timing import print_table
from reference.oracle import Candidate, assert_pca, check
from reference.oracle.audit import audit
from tests.reference.oracle import more_mistakes
from tests.reference.oracle.calibration import is_real_loss, rounded_truth, spoiling, spoilt, trial
from tests.reference.oracle.implementations import ROUTES, WRONG, ordinary, sound
from tests.reference.oracle.mistakes import MISTAKES, diagnoses


def test_no_false_alarm_in_100_000_sound_results():
    """None gets any fault but lost_components. Each loss is real, and none is on well-conditioned data."""
    outcomes, worst, alarms = Counter(), defaultdict(float), []
    for seed in range(100_000):
        route, dtype, is_ordinary, report, X, whole = trial(seed)
        outcomes[report.faults[0] if report.faults else report.verdict] += 1
        real_loss = report.faults == ["lost_components"] and is_real_loss(X, whole, report.lost)
        if (report.faults and not real_loss) or (is_ordinary and not report.ok):
            alarms.append((seed, route, dtype, report.headline))
        elif report.judgement:
            worst[route, dtype] = max(worst[route, dtype], report.ratio)
    rows = ([route, *(f"{worst[route, dtype]:.1f}" for dtype in ("float64", "float32"))] for route in ROUTES)
    print_table(["route", "float64", "float32"], rows)
    print(dict(outcomes), *alarms, sep="\n")
    assert not alarms


def test_the_rounded_truth_passes_and_five_percent_off_never_does_on_400_inputs():
    assert {seed: wrong for seed in range(400) if (wrong := spoiling(seed))} == {}


def bundled_tables():
    """The numeric columns and complete rows of each table that scikit-learn or statsmodels ships."""
    for name in "breast_cancer", "digits", "iris", "linnerud", "wine":
        yield name, getattr(sklearn.datasets, f"load_{name}")().data
    yield "diabetes", sklearn.datasets.load_diabetes(scaled=False).data
    for name, module in vars(statsmodels.datasets).items():
        if hasattr(module, "load_pandas"):
            table = module.load_pandas().data.select_dtypes("number")
            yield name, table.dropna(axis=1, how="all").dropna().to_numpy(float)


@pytest.mark.parametrize("X", [pytest.param(X, id=name) for name, X in bundled_tables()])
def test_on_public_tables_every_float64_route_and_the_truth_in_float32_pass(X):
    k = min(X.shape)
    for name, route in ROUTES.items():
        if name != "Gram" or len(X) < 2000:
            assert (report := check(X, sound(X, k, route))).ok, f"{name}: {report}"
    assert_pca(X, PCA(svd_solver="full").fit(X))
    assert_pca(X, PCA().fit(X), allow="mean_cancellation")  # its default forms XᵀX − n·mean·meanᵀ
    for data in X, X.astype(np.float32):
        right, above = rounded_truth(data, k, "float32")
        assert_pca(data, right)
        held = np.flatnonzero(above >= 200)
        assert [how for i in held[-2:] for how, wrong in spoilt(right, i, held) if check(data, wrong)] == []


def test_how_often_the_diagnosis_is_right():
    mistakes = MISTAKES | more_mistakes.MISTAKES
    named = [(report.faults, fault) for _, fault, report in diagnoses(mistakes)]
    first = np.mean([faults[0] == fault for faults, fault in named])
    false = np.mean([bool(set(faults) - {fault, "inaccurate"}) for faults, fault in named])
    print(f"\n{len(mistakes)} wrong PCAs, {len(named)} failures: {first:.1%} right, {false:.1%} a false name")
    assert first >= 0.95
    assert false <= 0.02


@pytest.mark.parametrize("shape", [(12, 5), (50, 20), (1000, 8), (10_000, 30), (100_000, 5)], ids=str)
@pytest.mark.parametrize("name", WRONG)
def test_each_fault_is_named_first_at_every_size(name, shape):
    fault, fit = WRONG[name]
    X = ordinary(*shape) + 1e7 * (fault == "mean_cancellation")
    assert check(X, fit(X, 3)).faults[0] == fault


@pytest.mark.parametrize("name", WRONG)
def test_an_audit_finds_each_wrong_implementation(name):
    fault, fit = WRONG[name]
    assert fault in audit(fit, examples=40, max_rows=0).faults


@pytest.mark.parametrize("route", ROUTES)
def test_an_audit_clears_each_sound_route(route):
    result = audit(lambda X, k: sound(X, k, ROUTES[route]), dtypes=("float64", "float32"), max_rows=0)
    assert result.ok, str(result)


def test_a_running_sum_over_a_million_bits_passes():
    X = 1.0 * (ordinary(1_000_000, 3) > 2)
    assert check(X, sound(X, 3, ROUTES["running sums"])).ok


def test_one_wrong_row_of_scores_in_a_million_fails():
    X = np.asfortranarray(ordinary(1_000_000, 2), np.float32)
    right = sound(X, 2)
    right.scores[777_777] += 4
    assert check(X, Candidate(right.components, scores=right.scores)).faults == ["wrong_scores"]
