"""The second half of the rule: no component hides behind a larger one, and no right one is failed."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.utils.extmath import randomized_svd

import reference
from reference.oracle import Candidate, assert_pca, check
from tests.reference.oracle.calibration import rounded_truth, spoiling, trial, worst_error
from tests.reference.oracle.implementations import ROUTES, ordinary, sound

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def star(*sizes, dtype=float):
    """Two opposite points on each column's axis."""
    return np.vstack([np.diag(sizes), -np.diag(sizes)]).astype(dtype)


@pytest.mark.parametrize(("dtype", "size"), [("float32", 3e4), ("float64", 3e8), ("float64", 3e100)])
def test_small_components_are_judged_beside_a_vast_one(dtype, size):
    X, first = star(size, 2, 1, dtype=dtype), 0.4 * size**2
    assert check(X, Candidate(np.eye(3), [first, 1.6, 0.4])).resolved == 3
    report = check(X, Candidate(np.eye(3)[[0, 2, 1]], [first, -1.6, 0]))
    assert (report.faults, report.lost) == (["lost_components"], [1, 2])
    assert [row.true_variance for row in report.components] == pytest.approx([first, 1.6, 0.4])
    assert "components 2 to 3 are wrong" in report.headline


def test_random_small_axes_of_wine_fail():
    X = load_wine().data.astype(np.float32)
    right = sound(X, 13)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 9)))[0].astype(np.float32)
    axes = np.vstack([right.components[:4], turn @ right.components[4:]])
    variances = right.explained_variance * np.where(np.arange(13) < 4, 1, -1).astype(np.float32)
    assert check(X, right).ok
    assert check(X, Candidate(axes, variances)).lost == check(X, Candidate(axes)).lost == [*range(4, 13)]


def test_an_unconverged_or_skipped_component_of_embeddings_fails():
    random, deviations = np.random.default_rng(0), np.arange(1, 97) ** -0.5 * np.r_[12, np.ones(95)]
    X = (random.normal(size=(5000, 96)) * deviations @ np.linalg.qr(random.normal(size=(96, 96)))[0]).astype(
        "f4"
    )
    right = sound(X, 41)
    skipped = Candidate(np.delete(right.components, 29, 0), np.delete(right.explained_variance, 29))
    assert check(X, right).resolved == 41
    assert check(X, skipped).lost[0] == 29
    _, sigmas, axes = randomized_svd(X - right.mean, 40, n_iter=1, random_state=0)
    report = check(X, Candidate(axes, singular_values=sigmas), rtol=1e-9)
    true, angles = right.singular_values[:40] ** 2, np.linalg.svd(axes @ right.components[:40].T)[1]
    assert report.verdict == "fail"
    assert report.approximation.variance_error == pytest.approx((1 - sigmas**2 / true).max(), rel=1e-2)
    assert report.approximation.angle == pytest.approx(np.degrees(np.arccos(angles.min())), rel=1e-2)
    captured = (((X - right.mean) @ axes.T).astype(float) ** 2).sum() / true.sum()
    assert report.approximation.captured == pytest.approx(captured, abs=1e-5)
    assert "angle to the true subspace" in str(report)


def test_a_far_mean_leaves_nothing_inconclusive():
    X = np.tile(np.float32([0, 1, 1, 1]) + np.float32(1e6), 1024)[:, None]
    verdicts = [check(X, Candidate(explained_variance=[v])).verdict for v in (0.18754579, 208.7, 0.21, 0)]
    assert verdicts == ["pass", "fail", "fail", "fail"]
    assert "centre twice" in str(check(X, Candidate(explained_variance=[208.7])))
    far = ordinary(50, 3) + 1e9  # float64 holds it, whatever the candidate computes in
    assert check(far, rounded_truth(far, 3, "float32")[0]).ok
    assert check(far, sound(far.astype(np.float32), 3)).verdict == "fail"


@pytest.mark.parametrize("seed", range(5))
def test_the_rounded_truth_passes_and_five_percent_off_never_does(seed):
    assert spoiling(seed) == []


def test_sound_routes_get_no_fault_but_losses_that_are_real():
    confirmed = 0
    for seed in range(300):
        result = trial(seed)
        report = result.report
        assert report.ok if result.ordinary else report.faults in ([], ["lost_components"]), (
            f"{seed}: {report}"
        )
        if report.lost and result.X.size < 100:
            assert worst_error(result.X, result.whole, report.lost[0]) > 0.01, seed
            confirmed += 1
    assert confirmed > 1


def test_a_loss_names_only_the_ways_out_that_would_help():
    X = load_breast_cancer().data.astype(np.float32)
    report = check(X, sound(X, 30, ROUTES["syevr"]))
    assert report.faults == ["lost_components"]
    for way in f"Keep only the first {report.lost[0]}", "scale the columns", "SVD", "wider type", "allow=":
        assert way in report.findings[0].remedy
    assert check(X, sound(X, report.lost[0], ROUTES["syevr"])).ok
    assert not assert_pca(X, sound(X, 30, ROUTES["syevr"]), allow="lost_components")

    X = star(1, 1e-10) @ [[0.6, 0.8], [-0.8, 0.6]]
    report = check(X, Candidate(explained_variance=[2 / 3, 0]))
    assert "scale the columns" not in str(report)
    assert "wider type" not in str(report)
    assert not report.svd_would_lose
    assert check(star(1, 1e-15), Candidate(singular_values=[2**0.5, 0]), standard="svd").svd_would_lose


def test_a_null_component_need_only_meet_the_first_half():
    X = ordinary(20, 3) @ ordinary(3, 5)
    right = sound(X, 5, ROUTES["syevd"])
    report = check(
        X, replace(right, explained_variance=right.explained_variance + np.r_[0, 0, 0, 1e-13, -1e-13])
    )
    assert (report.ok, report.resolved, report.n_components) == (True, 3, 5)
    assert report.digits > 10


def test_axes_whose_variances_nearly_tie_may_turn():
    turn = np.array([[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]])
    assert check(star(1e9, 1.002, 1), Candidate(turn)).ok
    assert check(star(1e9, 1.05, 1), Candidate(turn)).lost == [1, 2]


def test_rtol_adds_to_the_one_percent_and_the_headline_claims_only_what_was_measured():
    X = star(1e3, 1)
    off = Candidate(explained_variance=np.array([2e6, 2.06]) / 3)
    assert check(X, off, rtol=0.001).lost == [1]
    assert check(X, off, rtol=0.03).headline.endswith("at least 1.5 correct digits.")
    assert "rtol" not in check(X, off, rtol=0.03).headline


def test_stored_digits_widen_it_as_far_as_they_must():
    X = load_wine().data
    right = sound(X, 13)
    for name, stored in ("float16", lambda x: x.astype(np.float16)), ("decimals", lambda x: x.round(3)):
        outputs = {name: stored(x) for name, x in right.outputs.items() if name != "explained_variance"}
        candidate = Candidate(**outputs, decimals=3 if name == "decimals" else None)
        assert check(X, candidate).ok
        assert not check(
            X, replace(candidate, singular_values=stored(right.singular_values * np.r_[[1] * 12, 1.02]))
        )


def test_a_frame_has_the_precision_of_its_common_type():
    frame = pd.DataFrame(ordinary(20_000, 4)).astype({0: "float32"})
    assert check(frame, sound(frame.to_numpy(), 2, ddof=0), ddof=1).faults == ["wrong_divisor"]


def test_a_mean_alone_does_not_meet_n_components():
    X = ordinary(9, 3)
    for asked in 2, 0.9:
        assert check(X, Candidate(mean=X.mean(axis=0)), asked).faults == ["wrong_shape"]


def test_a_scatter_is_enough_for_the_small_components():
    X = ordinary(30, 3) * [1e12, 1, 1e-12]
    right = replace(rounded_truth(X, 3, "float64")[0], scores=None)
    assert check(reference.Scatter.of(X), right).resolved == 3
    wrong = replace(right, explained_variance=right.explained_variance * [1, 1, 1.02])
    assert check(reference.Scatter.of(X), wrong).lost == [2]


@pytest.mark.parametrize("alone", [True, False])
def test_a_far_mean_is_held_to_the_size_of_the_components(alone):
    X = (ordinary(20_000, 4) + 1e5).astype(np.float32)
    right = sound(X.astype(float), 2)
    right = Candidate(None if alone else right.components, mean=right.mean.astype(np.float32))
    assert check(X, right).ok
    across = np.linalg.svd(X - right.mean, full_matrices=False)[2][-1]
    for mean in X[0], right.mean + 12 * across:
        report = check(X, replace(right, mean=mean))
        assert (report.faults, report.lost) == (["lost_components"], [])
        assert "the mean is off by" in str(report)


def test_the_headline_claims_no_digits_of_a_null_variance():
    X = star(3, 2, 0)
    assert "variances that are not null have" in check(X, Candidate(np.eye(3), [3.6, 1.6, 1e-16])).headline
