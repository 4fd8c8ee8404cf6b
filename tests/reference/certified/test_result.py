import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest

import reference
from tests.reference.certified.test_moments import fixed_point
from tests.reference.certified.test_scatter import bits, noise

B = np.array([[6, 8], [-6, -8], [-4, 3], [4, -3]])
SCORES = [[10, 0], [-10, 0], [0, -5], [0, 5]]


def test_the_summary_keeps_names_and_shows_proven_digits_only():
    frame = pd.DataFrame(B, columns=["height", "weight"])
    assert str(reference.pca(frame, digits=3)).splitlines() == [
        "PCA of 4 × 2 (centred, ddof=1): rank 2, proven to 3 digits",
        "            PC1     PC2",
        "variance   66.7    16.7",
        "share       0.8     0.2",
        "height    0.600   0.800",
        "weight    0.800  -0.600",
    ]


def test_the_summary_marks_ties_and_fits_a_screen():
    text = str(reference.pca(np.eye(40), center=False))
    assert "PC1 to PC40 cannot be told apart" in text
    assert "Showing 6 of 40 components and 12 of 40 columns" in text
    assert "share" not in str(reference.pca([[1], [1]]))
    assert "mean" in repr(reference.pca(B).precise)


@pytest.mark.parametrize(
    "X",
    [
        B,
        B + 1e15,
        B + 2**62,
        B.astype(object) + Fraction(10**60, 3),
        fixed_point(B.astype(object) + 10**30, [0, 0]),
    ],
)
def test_scores_lose_nothing_to_the_mean(X):
    assert reference.pca(X).transform(X) == pytest.approx(np.array(SCORES), abs=1e-14)


def test_a_mean_that_is_no_float_is_subtracted_in_full():
    X = np.array([[0], [0], [1]]) + 1e15
    assert reference.pca(X).transform(X).ravel().tolist() == pytest.approx([-1 / 3, -1 / 3, 2 / 3], rel=1e-15)


@pytest.mark.parametrize("scale", [False, True])
def test_all_components_reconstruct_the_data(scale):
    X = noise(9, 4)
    truth = reference.pca(X, scale=scale)
    truth.components[:], truth.mean[:] = 0, 0  # the caller's to change
    assert truth.transform(X).var(axis=0, ddof=1) == pytest.approx(truth.explained_variance, rel=1e-12)
    assert truth.inverse_transform(truth.transform(X)) == pytest.approx(X, abs=1e-12)
    assert truth.scale == (pytest.approx(X.std(axis=0, ddof=1), rel=1e-15) if scale else None)


def test_data_of_another_shape_or_order_are_refused():
    frame = pd.DataFrame(B, columns=["a", "b"])
    truth = reference.pca(frame, 1)
    with pytest.raises(ValueError, match="3 columns"):
        truth.transform(np.ones((2, 3)))
    with pytest.raises(ValueError, match="has the columns"):
        truth.transform(frame[["b", "a"]])
    with pytest.raises(ValueError, match="1 components"):
        truth.inverse_transform(B)
    with pytest.raises(OverflowError, match="scores"):
        truth.transform([[1.7e308, 1.7e308]])
    with pytest.raises(ValueError, match="column 'b' is constant"):
        reference.pca(frame.assign(b=0.1), scale=True)


def test_a_view_that_overflows_raises_and_the_rest_stands():
    truth = reference.pca(B * 2.0**1000)
    with pytest.raises(OverflowError, match=r"\.precise\.explained_variance"):
        truth.explained_variance  # noqa: B018
    assert truth.explained_variance_ratio.tolist() == [0.8, 0.2]
    assert "e+603" in str(truth)


def test_the_callers_precision_is_neither_read_nor_changed():
    expected = bits(reference.pca(noise(6, 3), digits=40))
    with mpmath.workdps(3):
        truth = reference.pca(noise(6, 3), digits=40)
        assert bits(truth) == expected
        assert type(truth.precise.mean[0]) is mpmath.mpf
        assert mpmath.mp.dps == 3


def test_threads_do_not_disturb_each_other():
    def run(digits):
        return bits(reference.pca(noise(30, 20), digits=digits))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, [16, 60, 30, 90])) == [run(digits) for digits in (16, 60, 30, 90)]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda truth: pickle.loads(pickle.dumps(truth))])
def test_a_result_is_copied_whole_after_it_has_been_read(duplicate):
    truth = reference.pca(pd.DataFrame(noise(6, 3)), digits=60, scale=True)
    expected = bits(truth)
    assert bits(duplicate(truth)) == expected
    assert duplicate(truth.precise).mean[0]._mpf_ == truth.precise.mean[0]._mpf_
    assert str(duplicate(truth)) == str(truth)
