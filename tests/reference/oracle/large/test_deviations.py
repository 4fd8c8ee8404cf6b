"""Implicit centring, against centring in rationals."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from reference.arrays import fractions_of
from reference.oracle.truth.computed.deviations import Deviations

FORMATS = "csr", "csc", "coo", "lil", "dok", "bsr", "dia"
RANDOM = np.random.default_rng(0)
# Empty, thin, half full, nearly full, full and constant columns.
COUNTS = np.c_[RANDOM.integers(1, 9, (12, 5)) * (np.arange(12)[:, None] < [0, 2, 6, 11, 12]), np.full(12, 3)]


def assert_centred_exactly(X, dense):
    exact = fractions_of(dense)
    mean = exact.sum(axis=0) / len(exact)
    deviations = Deviations(X)
    units = np.array([Fraction(2) ** int(exponent) for exponent in deviations.exponents])
    D = ((exact - mean) / units).astype(float)
    n, d = D.shape
    sd = np.sqrt(np.mean(D**2, axis=0))
    rounding = 8 * np.finfo(float).eps * sd
    assert (np.abs(deviations.times(np.eye(d)) - D) <= rounding).all()
    assert (np.abs(deviations.transpose_times(np.eye(n)).T - D) <= rounding).all()
    assert (np.abs(deviations.sd - sd) <= rounding).all()
    assert np.allclose(deviations.mean, (mean / units).astype(float), rtol=1e-15, atol=0)
    assert (np.abs(deviations.deviations(dense) - D) <= rounding + 2.0**-105).all()
    gain = 1 / np.where(sd > 0, sd, 1)
    assert np.allclose(deviations.row_lengths(sd, gain), np.linalg.norm((D + sd) * gain, axis=1), rtol=1e-13)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("format", FORMATS)
def test_every_sparse_format(format, kind):
    assert_centred_exactly(getattr(sparse, f"{format}_{kind}")(COUNTS), COUNTS)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, np.uint64, np.float32, np.longdouble])
@pytest.mark.parametrize("container", [sparse.csr_array, np.asarray])
def test_every_type(container, dtype):
    assert_centred_exactly(container(COUNTS.astype(dtype)), COUNTS.astype(dtype))


@pytest.mark.parametrize(
    "X",
    [
        COUNTS + np.array([0, 0, 0, 1e15, -1e15, 0.1]),
        COUNTS + np.array([0, 0, 0, 2**63 - 9, -(2**63), 2**60]),
        COUNTS.astype(np.uint64) + np.uint64(2**64 - 9),
        COUNTS.astype(np.longdouble) + np.longdouble(2**62),
        COUNTS * np.array([1, 1e300, 5e-324, 2e307, 1e-310, 1e-300]),
    ],
    ids=["float64", "int64", "uint64", "long double", "extremes"],
)
@pytest.mark.parametrize("container", [sparse.csc_array, np.asarray])
def test_a_far_mean_costs_no_digit(container, X):
    assert_centred_exactly(container(X), X)


def test_exact_objects():
    X = COUNTS.astype(object) + Fraction(10**15, 3)
    assert_centred_exactly(X, X)
    with pytest.raises(ValueError, match="overflow float64"):
        Deviations(X * 10**400)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32])
def test_duplicates_are_summed_as_scipy_sums_them_and_x_is_left_alone(dtype):
    entries, places = np.array([100, 100, 7, 0, 5]).astype(dtype), np.array([1, 1, 0, 2, 1])
    starts = np.array([0, 3, 3, 4, 5, 5])
    for X in (
        sparse.csr_array((entries, places, starts), shape=(5, 3)),
        sparse.csc_array((entries, places, starts), shape=(3, 5)),
        sparse.coo_array((entries, ([0, 0, 0, 2, 3], places)), shape=(5, 3)),
    ):
        assert_centred_exactly(X, X.toarray())
        assert X.data.tolist() == np.array([100, 100, 7, 0, 5]).astype(dtype).tolist()


@pytest.mark.parametrize(
    ("entry", "message"), [(np.nan, "row 7, column 1"), (np.inf, "row 7"), (1j, "complex")]
)
def test_a_bad_entry_is_named(entry, message):
    X = COUNTS.astype(type(entry))
    X[7, 1] = X[9, 0] = entry
    with pytest.raises((TypeError, ValueError), match=message):
        Deviations(sparse.csr_array(X))
