import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.datasets import load_iris

from reference.arithmetic import EXACT
from reference.minimal import by_eigenvectors, by_svd
from reference.strategies import planted_data

G = np.array([[10, 5, -1], [2, 1, -11], [-6, 3, 9], [-6, -9, 3]])
G_AXES = EXACT.array([[2, 1, -2], [1, 2, 2], [2, -2, 1]]) / 3
CROSS = [[2, 0], [-2, 0], [0, 1], [0, -1]]

pytestmark = pytest.mark.parametrize("method", [by_eigenvectors, by_svd])
both_arithmetics = pytest.mark.parametrize(("digits", "tolerance"), [(None, 1e-14), (50, 1e-49)])


def error(computed, true):
    """The greatest error over the greatest true entry, found exactly."""
    true = EXACT.array(true)
    assert computed.shape == true.shape
    return abs(EXACT.array(computed) - true).max() / abs(true).max()


@both_arithmetics
def test_the_five_outputs(method, digits, tolerance):
    pca = method(G + np.array([1, 2, 3]), 2, digits=digits)
    assert error(pca.components, G_AXES[:2]) < tolerance
    assert error(pca.explained_variance, [108, 48]) < tolerance
    assert error(pca.explained_variance_ratio, [Fraction(9, 14), Fraction(4, 14)]) < tolerance
    assert error(pca.singular_values, [18, 12]) < tolerance
    assert error(pca.mean, [1, 2, 3]) < tolerance


@both_arithmetics
def test_projection_and_reconstruction(method, digits, tolerance):
    pca = method(G + 7, 2, digits=digits)
    scores = pca.transform(G + 7)
    assert error(scores, G @ G_AXES[:2].T) < tolerance
    assert error(pca.inverse_transform(scores), G @ G_AXES[:2].T @ G_AXES[:2] + 7) < tolerance


def test_divisor_and_centring_are_options(method):
    assert method(G, ddof=0).explained_variance == pytest.approx([81, 36, 9])
    uncentred = method([[2, 1], [2, -1]], center=False)
    assert uncentred.explained_variance == pytest.approx([8, 2])
    assert uncentred.mean.tolist() == [0, 0]


@pytest.mark.parametrize("digits", [None, 50])
@pytest.mark.parametrize(("share", "count"), [(0.5, 1), (0.8, 1), (0.8000001, 2)])
def test_a_share_keeps_the_fewest_components_that_reach_it(method, digits, share, count):
    assert len(method(CROSS, share, digits=digits).components) == count


def test_rounding_never_adds_more_components_than_samples(method):
    X = np.random.default_rng(0).normal(size=(3, 300))
    assert len(method(X, 1 - 2e-16, center=False).components) == 3


@settings(max_examples=25)
@given(planted_data())
def test_rational_data_is_centred_before_it_is_rounded(method, planted):
    true = planted.eigenvalues[: len(planted.X)] / (len(planted.X) - 1)
    for digits, tolerance in [(None, 1e-13), (30, 1e-28)]:
        variances = EXACT.array(method(planted.X, digits=digits).explained_variance)
        assert abs(variances - true).max() <= Fraction(tolerance) * true[0]


@pytest.mark.parametrize("offset", [1e15, 2**62, Decimal(10) ** 25], ids=["float", "int64", "Decimal"])
def test_a_large_offset_costs_no_digits(method, offset):
    X = [[offset + int(entry) for entry in row] for row in G]
    assert error(method(X).explained_variance, [108, 48, 12]) < 1e-14


@pytest.mark.parametrize("digits", [None, 50])
@pytest.mark.parametrize("value", [0.1, Fraction(1, 3), 1e308])
def test_constant_data_has_no_variance_and_no_ratio(method, digits, value):
    pca = method([[value] * 2] * 3, digits=digits)
    assert pca.explained_variance.tolist() == [0, 0]
    assert error(pca.mean, [value] * 2) < 1e-16
    with pytest.raises(ValueError, match="constant"):
        _ = pca.explained_variance_ratio
    with pytest.raises(ValueError, match="constant"):
        method([[value] * 2] * 3, 0.9, digits=digits)


def test_data_whose_squares_underflow(method):
    pca = method(G * 2.0**-600)
    assert error(pca.singular_values * 2.0**600, [18, 12, 6]) < 1e-14
    assert error(pca.components, G_AXES) < 1e-14
    assert pca.explained_variance_ratio[0] == pytest.approx(9 / 14)


@pytest.mark.parametrize("X", [G * 1e200, [[10**400], [0]]], ids=["variance", "entry"])
def test_overflow_is_refused_with_its_remedy(method, X):
    with pytest.raises(ValueError, match=r"overflow.*digits"):
        method(X)
    assert method(X, digits=16).explained_variance[0] > 10**400


@pytest.mark.parametrize(
    "X",
    [[[0, 0, 0], [0, 0, 1]], [[0, 0, 0, 1], [1, 0, 1, 0], [0, 0, 0, -1], [0, 0, -1, 0], [1, 0, -1, 0]]],
    ids=["wide", "cycling"],
)
@pytest.mark.parametrize("digits", [40, 50])
def test_matrices_that_trouble_mpmath(method, X, digits):
    axes = EXACT.array(method(X, digits=digits, center=False).components)
    assert error(axes @ axes.T, np.eye(len(axes))) < 10.0 ** (1 - digits)


def test_the_callers_precision_is_neither_used_nor_changed(method):
    expected = method(G / 7, digits=50)
    with mpmath.workdps(3):
        pca = method(G / 7, digits=50)
        scores = pca.transform(G)
        assert mpmath.mp.dps == 3
    assert isinstance(pca.components[0, 0], mpmath.mpf)
    assert error(pca.components, expected.components) == 0
    assert error(scores, expected.transform(G)) == 0


def test_threads_do_not_disturb_each_other(method):
    def fit(digits):
        return EXACT.array(method(G / 7, digits=digits).components).tolist()

    precisions = [20, 60, 35] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit, precisions)) == [fit(digits) for digits in precisions[:3]] * 4


def test_the_input_is_not_changed(method):
    X = np.asfortranarray(G + 0.5)
    method(X).transform(X)
    assert np.array_equal(X, G + 0.5)


@pytest.mark.parametrize(
    ("X", "options", "cause"),
    [
        ([[1, np.nan], [2, 3]], {}, "NaN"),
        ([[1, np.inf], [2, 3]], {}, "(?i)infinit"),
        ([[1, 1j], [2, 3]], {}, "complex"),
        ([[1, 2], [3]], {}, "ragged"),
        (np.empty((0, 2)), {}, "empty"),
        ([1, 2, 3], {}, "dimension"),
        ([[1, 2]], {}, "too few samples"),
        (CROSS, {"n_components": 3}, "n_components must be from 1 to 2"),
        (CROSS, {"digits": 0}, "digits"),
    ],
)
def test_bad_input_is_refused_by_name(method, X, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        method(X, **options)


def test_the_wrong_number_of_columns_is_refused(method):
    with pytest.raises(ValueError, match="expected 3 columns, not 1"):
        method(G, 2).transform([[1], [2]])
    with pytest.raises(ValueError, match="expected 2 columns, not 3"):
        method(G, 2).inverse_transform(G)


def deviations(pca):
    return pytest.approx(np.sqrt(pca.explained_variance.astype(float)), abs=5e-7, rel=0)


@pytest.mark.parametrize("digits", [None, 30])
class TestPublishedFigures:
    def test_iris(self, method, digits):
        assert deviations(method(load_iris().data, digits=digits)) == [
            2.0562689,
            0.4926162,
            0.2796596,
            0.1543862,
        ]

    def test_stackloss(self, method, digits, public_data):
        pca = method(pd.read_csv(public_data / "stackloss.csv"), ddof=0, digits=digits)
        assert deviations(pca) == [13.596589, 4.676077, 2.617533, 1.366320]

    def test_penguins(self, method, digits, public_data):
        table = pd.read_csv(public_data / "penguins.csv").filter(regex="_mm|_g").dropna()
        pca = method(table / table.std(), digits=digits)
        assert deviations(pca) == [1.6594442, 0.8789293, 0.6043475, 0.3293816]
        first = [0.4552503, -0.4003347, 0.5760133, 0.5483502]
        assert pca.components[0].astype(float) == pytest.approx(first, abs=5e-8)

    def test_nist(self, method, digits, public_data):
        for path in sorted((public_data / "nist").glob("*.dat")):
            heading, _, data = path.read_text().rpartition("---")
            mean, sd = map(Fraction, re.findall(r"Sample (?:Mean|Standard Deviation).*: *(\S+)", heading))
            pca = method([[Decimal(number)] for number in data.split()], digits=digits)
            assert error(pca.mean, [mean]) < 1e-14, path.name
            assert error(pca.explained_variance, [sd**2]) < 1e-13, path.name


@pytest.mark.parametrize("digits", [None, 50])
def test_a_result_is_pickled_with_all_its_digits(method, digits):
    found = method([[1, 2], [3, 5], [4, 4]], digits=digits)
    restored = pickle.loads(pickle.dumps(found))
    for name in "components", "explained_variance", "explained_variance_ratio", "singular_values", "mean":
        assert getattr(restored, name).tolist() == getattr(found, name).tolist()
