"""Figures that others published, and true values on which real libraries have gone wrong."""

import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import reference
from reference.arrays import exact

B = np.array([[6, 8], [-6, -8], [-4, 3], [4, -3]], float)


def repeated(rows, times):
    return np.tile(rows, (times, 1))


def test_penguins(public_data):
    truth = reference.pca(pd.read_csv(public_data / "penguins.csv").iloc[:, 2:6].dropna(), scale=True)
    assert truth.n == 342
    assert truth.standard_deviation.round(7).tolist() == [1.6594442, 0.8789293, 0.6043475, 0.3293816]
    assert truth.components[0].round(7).tolist() == [0.4552503, -0.4003347, 0.5760133, 0.5483502]


def test_stackloss(public_data):
    truth = reference.pca(pd.read_csv(public_data / "stackloss.csv"), ddof=0)
    assert truth.standard_deviation.round(6).tolist() == [13.596589, 4.676077, 2.617533, 1.366320]


def test_iris():
    deviations = reference.pca(load_iris().data).standard_deviation
    assert deviations.round(7).tolist() == [2.0562689, 0.4926162, 0.2796596, 0.1543862]
    shifted = reference.pca(load_iris().data + 1e8).explained_variance
    assert shifted.round(4).tolist() == [4.2282, 0.2427, 0.0782, 0.0238]


@pytest.mark.parametrize("name", ["Mavro", "Michelso", "NumAcc1", "NumAcc2", "NumAcc3", "NumAcc4"])
def test_nist_to_every_certified_digit(public_data, name):
    header, column = re.split(r"^-{5,}\s*$", (public_data / "nist" / f"{name}.dat").read_text(), flags=re.M)
    truth = reference.pca([[Decimal(word)] for word in column.split()], digits=30).precise
    for label, found in (
        ("Sample Mean", truth.mean[0]),
        ("Sample Standard Deviation", truth.standard_deviation[0]),
    ):
        certified = Decimal(re.search(label + r".*:\s+(\S+)", header)[1])
        last_place = Fraction(10) ** (-20 if "NumAcc" in name else certified.as_tuple().exponent)
        assert abs(exact(found) - Fraction(certified)) <= last_place / 2


@pytest.mark.parametrize(
    ("X", "variances"),
    [
        (repeated([[0], [1]], 5) + 1e9, [5 / 18]),
        (repeated(B, 5) + 1e9, [1000 / 19, 250 / 19]),
        (np.c_[repeated(B, 25), np.full(100, 1700000000123.0)], [5000 / 99, 1250 / 99, 0]),
        ((B + 1e5).astype(np.float32), [200 / 3, 50 / 3]),
        (
            (repeated(B, 2**18) + 1000).astype(np.float32),
            [200 * 2**18 / (2**20 - 1), 50 * 2**18 / (2**20 - 1)],
        ),
        ((B * 2.0**-30).astype(np.float32), [200 / 3 * 2.0**-60, 50 / 3 * 2.0**-60]),
        (repeated(B * [[0.5], [0.5], [2.0**-30], [2.0**-30]], 5), [250 / 19, 250 / 19 * 2.0**-60]),
    ],
)
def test_variances_that_libraries_get_wrong(X, variances):
    truth = reference.pca(X)
    assert truth.explained_variance.tolist() == variances
    assert truth.components[0].tolist() == ([1] if X.shape[1] == 1 else [0.6, 0.8, 0][: X.shape[1]])


def test_a_constant_column_is_not_standardised():
    with pytest.raises(ValueError, match="column 2 is constant"):
        reference.pca(np.c_[repeated(B, 3), np.full(12, 0.1)], scale=True)


def test_the_leading_axes_of_noise_are_those_of_the_full_svd():
    X = np.random.default_rng(0).standard_normal((200, 200))
    _, singular_values, axes = np.linalg.svd(X - X.mean(axis=0))
    truth = reference.pca(X, 2)
    assert truth.singular_values == pytest.approx(singular_values[:2], rel=1e-13)
    assert np.abs(truth.components) == pytest.approx(np.abs(axes[:2]), abs=1e-11)
