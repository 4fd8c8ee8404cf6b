"""Sound results pass, wrong ones fail with the right fault, and nonsense never passes."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA, IncrementalPCA
from sklearn.utils.extmath import randomized_svd

import reference
from reference.oracle import THRESHOLD, Candidate, check
from reference.oracle.audit.matrices import CROSS
from reference.strategies import problems
from tests.reference.oracle.implementations import ROUTES, WRONG, ordinary, sound

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
X = ordinary(12, 5)
RIGHT = sound(X, 3)


def crosses(count):
    return np.tile(CROSS, (count, 1))


@pytest.mark.parametrize("shape", [(12, 5), (6000, 6), (7, 11)], ids=str)
@pytest.mark.parametrize("name", WRONG)
def test_each_fault_is_named_first(name, shape):
    fault, fit = WRONG[name]
    X = ordinary(*shape) + 1e7 * (fault == "mean_cancellation")
    assert check(X, fit(X, 3)).faults[0] == fault


@given(st.sampled_from(["float64", "float32"]).flatmap(problems), st.data())
def test_nonsense_never_passes(problem, data):
    X, k = problem
    truth = reference.pca(X, k)
    top = truth.explained_variance[0]
    factors = st.sampled_from([-1, 0, 0.3, 0.8, 1, 1.2, 2, 7, 1e6])
    variances = top * np.array(data.draw(st.lists(factors, min_size=k, max_size=k)))
    axes = np.linalg.qr(np.random.default_rng(data.draw(st.integers(0, 99))).normal(size=(X.shape[1], k)))[
        0
    ].T
    if check(X, Candidate(data.draw(st.sampled_from([None, axes, truth.components])), variances)).ok:
        assert np.abs(variances - truth.explained_variance).max() <= 0.11 * top
    if check(X, Candidate(axes)).ok and top:
        along = (truth.transform(X) @ truth.components @ axes[0]).var(ddof=1)
        assert along >= 0.5 * top or k < min(X.shape)


def test_a_large_constant_column_excuses_nothing_in_the_others():
    X = np.array([[2, 0, 1e9], [-2, 0, 1e9], [0, 1, 1e9], [0, -1, 1e9]], np.float32)
    assert check(X, Candidate(np.eye(3)[::-1], [7, 5, 1])).verdict == "fail"
    assert check(X, Candidate(np.eye(3), [8 / 3, 2 / 3, 0])).ok
    assert check(X, Candidate(np.eye(3), [8 / 3 * 1.001, 2 / 3, 0])).verdict == "fail"
    assert check(X, Candidate(explained_variance=[8 / 3 * 1.02, 2 / 3])).verdict == "fail"
    X = np.c_[crosses(25), np.full(100, 1700000000123)]
    assert check(X, Candidate(explained_variance=[5000 / 99 * (1 + 1e-5), 1250 / 99])).verdict == "fail"


def test_zero_variances_never_pass_for_data_that_vary():
    noise, zeros = np.random.default_rng(0).normal(size=(10_000, 3)), Candidate(np.eye(3), np.zeros(3))
    assert check((noise + 3e4).astype(np.float32), zeros).verdict == "fail"
    assert check(noise, zeros, precision="bfloat16").verdict == "fail"
    assert check((noise + 1e7).astype(np.float32), zeros).faults == ["lost_components"]
    assert "rtol" in check(noise, zeros, rtol=2).headline
    assert "too few digits" in check(noise / 10, replace(zeros, components=None), decimals=1).headline


def test_what_is_out_of_range_is_not_failed():
    small, large = (X * 1e-25).astype(np.float32), (X * 1e25).astype(np.float32)
    assert "underflow" in check(small, sound(small, 3)).headline
    assert check(large, sound(large, 3)).verdict == "inconclusive"
    for size in 1e-200, 1e200:
        assert check(X * size, Candidate(RIGHT.components, singular_values=RIGHT.singular_values * size)).ok
        assert not check(
            X * size, Candidate(RIGHT.components, singular_values=RIGHT.singular_values * size * 1.01)
        )


def test_scaling_a_tiny_spread_passes():
    X = 1 + 1e-6 * ordinary(50, 3)
    assert check(X, sound(X, 3, scale=True)).ok


def test_signs_ties_and_null_axes_are_free():
    X = np.array([[1, 0, 0, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, -1, 0, 0]])
    turn = np.kron(np.eye(2), [[-0.6, 0.8], [0.8, 0.6]])
    assert check(X, Candidate(turn, [2 / 3, 2 / 3, 0, 0], scores=X @ turn.T)).ok


THIN = np.tile([[3, 4], [-3, -4], [-(2.0**-28), 3 * 2.0**-30], [2.0**-28, -3 * 2.0**-30]], (5, 1))


@pytest.mark.parametrize(
    "X",
    [
        np.arange(10.0)[:, None] % 2 + 1e9,
        crosses(5) + 1e9,
        load_iris().data + 1e8,
        np.c_[crosses(25), [1.7e12 + 123] * 100],
    ],
)
def test_scikit_learn_is_failed_exactly_where_it_cancels_the_mean(X):
    fitted = PCA().fit(X)
    right = np.allclose(fitted.explained_variance_, reference.pca(X).explained_variance, atol=1e-6)
    assert check(X, fitted).faults[:1] == ([] if right else ["mean_cancellation"])
    assert check(X, PCA(svd_solver="full").fit(X)).ok
    assert check(X, IncrementalPCA(X.shape[1], batch_size=5).fit(X)).ok


def test_a_drifting_sum_is_named():
    X = (crosses(2**18) + 1000).astype(np.float32)
    mean = np.cumsum(X, axis=0)[-1] / len(X)
    values, vectors = np.linalg.eigh((X - mean).T.astype(float) @ (X - mean) / (len(X) - 1))
    drifted = Candidate(vectors.T[::-1], values[::-1], mean=mean)
    assert check(X, drifted).faults == check(X, replace(drifted, mean=None)).faults == ["accumulation"]


def test_whitening():
    small = (CROSS * 2.0**-30).astype(np.float32)
    right = sound(small, 2, whiten=True)
    assert check(small, right).ok
    assert check(small, replace(right, scores=right.scores / 16)).faults == ["wrong_scores"]
    right = sound(THIN, 2, whiten=True)
    blown_up = replace(
        right, explained_variance=right.explained_variance * [1, 0], scores=right.scores + np.array([0, 1e7])
    )
    assert "blown up" in check(THIN, blown_up).headline
    null = np.c_[CROSS, CROSS.sum(axis=1)]
    assert check(null, PCA(svd_solver="full", whiten=True).fit(null)).ok
    assert "whiten=True" in str(check(X, replace(sound(X, 3, whiten=True), whiten=False)))


def test_the_svd_standard_demands_the_small_variances():
    by_svd, by_covariance = sound(THIN, 2), replace(sound(THIN, 2), singular_values=[np.sqrt(250), 0])
    assert check(THIN, by_svd, standard="svd").svd_accurate
    assert check(THIN, by_covariance).faults == ["lost_components"]
    assert check(THIN, by_covariance).svd_accurate is False
    assert check(THIN, by_covariance, standard="svd").faults == ["inaccurate"]
    assert check(X, replace(RIGHT, ddof=0), standard="svd").faults == ["wrong_divisor"]


def test_rtol_loosens_the_variances_and_axes_alone():
    near = Candidate(RIGHT.components, RIGHT.explained_variance * 1.001)
    assert check(X, near, rtol=2e-3).ok
    assert "rtol=0.002" in str(check(X, near, rtol=5e-4))
    for name in "components", "mean", "scores", "singular_values":
        assert not check(X, replace(RIGHT, **{name: getattr(RIGHT, name) * 1.0001}), rtol=0.01)


@pytest.mark.parametrize("whiten", [False, True])
def test_rtol_covers_an_approximate_solvers_own_scores(whiten):
    X = ordinary(200, 40) * np.geomspace(1, 0.01, 40)
    U, sigmas, axes = randomized_svd(X - X.mean(axis=0), 3, n_iter=2, random_state=0)
    scores = U * (199**0.5 if whiten else sigmas)
    candidate = Candidate(axes, singular_values=sigmas, scores=scores, whiten=whiten)
    assert np.abs(U * sigmas - (X - X.mean(axis=0)) @ axes.T).max() > 1e-6
    report = check(X, candidate)
    assert report.faults == ["inaccurate"]
    assert check(X, candidate, rtol=float(report.findings[0].remedy.rpartition("=")[2].rstrip("."))).ok


def test_printed_digits_pass_once_declared():
    printed = np.vectorize(lambda x: float(f"{x:.5g}"))
    rounded = Candidate(**{name: printed(output) for name, output in RIGHT.outputs.items()})
    assert "significant=5" in str(check(X, rounded))
    assert check(X, rounded, significant=5).ok
    assert not check(X, rounded, significant=7)
    assert check(X, Candidate(standard_deviations=np.sqrt(RIGHT.explained_variance).round(3), decimals=3)).ok
    stored = Candidate(**{name: output.astype(np.float16) for name, output in RIGHT.outputs.items()})
    assert check(X, stored).ok
    assert check(X, stored, ddof=0).faults == ["wrong_divisor"]


@pytest.mark.parametrize(
    ("candidate", "faults"),
    [
        (replace(sound(X, 5), components=sound(X, 5).components.T), ["transposed"]),
        (replace(RIGHT, scores=RIGHT.scores.T), ["transposed"]),
        (replace(sound(X, 3, center=False, ddof=0), center=True, ddof=1), ["not_centred", "wrong_divisor"]),
        (replace(sound(X, 3, scale=True, scale_ddof=0), scale_ddof=1), ["wrong_divisor"]),
        (replace(RIGHT, singular_values=RIGHT.singular_values**2), ["sigma_for_variance"]),
        (replace(RIGHT, explained_variance_ratio=[0.5, 0.2, 0.1]), ["wrong_ratio"]),
        (replace(RIGHT, center=False), ["inaccurate"]),
        (replace(RIGHT, scale=True), ["inaccurate"]),
        (Candidate(scores=RIGHT.scores[:, ::-1]), ["wrong_order"]),
        (Candidate(scores=RIGHT.scores[::-1]), ["wrong_scores"]),
        (Candidate(explained_variance=RIGHT.explained_variance[1:]), ["not_leading"]),
        (Candidate(mean=RIGHT.mean + 1e-10), ["wrong_mean"]),
        (Candidate(components=[[1, 2], [3]]), ["wrong_shape"]),
        (Candidate(explained_variance=["a"]), ["wrong_shape"]),
        (Candidate(explained_variance=[]), ["wrong_shape"]),
        (Candidate(RIGHT.components, [1, 2]), ["wrong_shape"]),
        (Candidate(explained_variance=[1.0, None]), ["not_finite"]),
        (Candidate(explained_variance=[10**400]), ["not_finite"]),
        (Candidate(explained_variance=[Decimal(1), 1j]), ["complex_output"]),
    ],
)
def test_further_mistakes(candidate, faults):
    assert check(X, candidate).faults == faults


@pytest.mark.parametrize("shape", [(9, 3), (3, 6)])
@pytest.mark.parametrize("size", [Fraction(1, 3), Fraction(1, 10**290)])
def test_exact_data_are_centred_before_they_are_rounded(shape, size):
    whole = ordinary(*shape).round().astype(int).astype(object)
    right = sound(whole.astype(float), 2)
    assert check(whole * size, Candidate(right.components, scores=right.scores * float(size))).ok
    report = check(whole + 10**13 + Fraction(1, 7), Candidate(right.components, right.explained_variance))
    assert max(measurement.size for measurement in report.judgement.by_rounding) < 1e-14


@pytest.mark.parametrize("route", ["gesdd", "syevd"])
def test_the_oracles_own_rounding_is_a_small_part_of_the_threshold(route):
    for shape in (3, 2), (12, 5), (200, 30), (10, 60):
        X = ordinary(*shape)
        assert check(X, reference.pca(X)).ratios["residual"] < THRESHOLD / 50
        assert check(X, reference.pca(X)).ratios["explained_variance"] < THRESHOLD / 50
        assert check(X, sound(X, 2, ROUTES[route])).ok


def test_a_chance_likeness_to_another_mistake_is_not_taken_for_it():
    lost = Candidate([[0, 1]], [0.0])
    assert check(np.array([[1, 0], [0, 0]]) + 1e13, lost).faults == ["mean_cancellation"]
    near = Candidate(
        explained_variance=RIGHT.explained_variance * (1 - 1e-6), approximate_solver="incremental"
    )
    assert check(X + 1e5, near).faults == ["inaccurate"]
    assert check(np.diag([1e-78, -1e-78]), Candidate([[1, 0]], [5e-157])).faults == ["inaccurate"]


def test_the_svd_standard_does_not_count_the_oracles_own_rounding_of_the_mean():
    X = np.array([[9999999999.9, 10000000000.6], [10000000001.0, 9999999999.4]])
    assert check(X, reference.minimal.by_svd(X), standard="svd").ok


@pytest.mark.parametrize("offset", [1e6, 4e6, 1.6e7])
def test_however_far_the_mean_a_right_variance_passes_and_a_wrong_one_fails(offset):
    far = (offset + np.tile([0, 1, 1, 1], 1024)).astype(np.float32)[:, None]
    verdicts = [
        check(far, Candidate(explained_variance=np.float32([variance]))).verdict
        for variance in (0.18754579, 208.7, 0.25, 0)
    ]
    assert verdicts == ["pass", "fail", "fail", "fail"]


def test_a_variance_too_small_to_divide_by_is_null():
    rows = np.random.default_rng(0).normal(size=(30, 2)) * [1, 1e-158]
    assert check(rows, Candidate(explained_variance=[rows[:, 0].var(ddof=1), 3e-17])).ok
