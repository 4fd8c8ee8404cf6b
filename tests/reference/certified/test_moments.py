"""The sums and products are exact, by whichever route the data take."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from reference.arrays import FixedPoint, exact
from reference.certified.moments import Moments

LARGEST = np.finfo(float).max


def noise(n=700, d=6, seed=0):
    return np.random.default_rng(seed).standard_normal((n, d))


def having(X, *entries):
    for row, column, value in entries:
        X[row, column] = value
    return X


def fixed_point(ints, decimals, words=2):
    raw = b"".join(int(x).to_bytes(8 * words, "little", signed=True) for x in np.ravel(ints))
    return FixedPoint(np.frombuffer(raw, "<u8").reshape(*np.shape(ints), words), decimals)


DATA = {
    "noise": noise(),
    "few rows": noise(5, 3),
    "one column": noise(1500, 1),
    "many columns": noise(140, 85),
    "too many columns for one core": noise(130, 125),
    "heavy tails": np.exp(4 * noise()),
    "a sparse slice in every row": having(
        noise(300, 60).round(), (slice(None), 7, noise(300, 1)[:, 0] / 2**11)
    ),
    "fortran": np.asfortranarray(noise()),
    "strided": noise(1400, 12)[::-2, ::2],
    "offset": noise() + 1e15,
    "graded": noise() * np.logspace(-300, 300, 6),
    "graded rows": noise() * np.logspace(-8, 0, 700)[:, None],
    "one tiny entry": having(noise(), (3, 2, 1e-300)),
    "one huge entry": having(noise(), (3, 2, 1e300)),
    "an entry that underflows when scaled": having(
        np.full((700, 6), 2.0**900), (3, 2, 5e-324), (9, 4, 2.0**-190)
    ),
    "two long columns": having(noise(), (3, 2, 1e-300), (3, 4, -5e-324), (8, 4, 1e-100), (9, 0, 1e-9)),
    "every exponent": np.ldexp(noise(150), np.random.default_rng(1).integers(-1074, 1020, (150, 6))),
    "many long columns": np.exp(-50 * noise() ** 2),
    "many long columns, with full slices": np.ldexp(
        1 - 2.0**-53, -np.arange(4200).reshape(700, 6) % 900 - 900
    ),
    "a column that is long in many rows": having(noise(20_000, 2), (0, 1, 1e300)),
    "timestamps beside floats": having(
        noise().astype(object), (slice(None), 2, 2**60 + np.arange(700).astype(object))
    ),
    "long doubles past float64": noise(700, 2).astype(np.longdouble)
    * np.finfo(np.longdouble).smallest_normal,
    "Fractions of NumPy integers": np.array([[Fraction(np.int64(10**4), np.int32(3))], [Fraction(0.1)]]),
    "subnormal": noise() * 1e-315,
    "largest": np.sign(noise()) * LARGEST,
    "full slices": np.full((1100, 4), 1 - 2.0**-22 - 2.0**-44),
    "halves": np.full((1100, 4), 1 - 2.0**-22 + 2.0**-44),
    "zero columns": noise() * [0, 1, 0, 1, 1, 0],
    "zeros": np.zeros((700, 6)),
    "float32": noise().astype(np.float32) ** 5,
    "float16": noise().astype(np.float16),
    "long double": noise(200).astype(np.longdouble) / 3,
    "big-endian": noise().astype(">f8"),
    "bool": noise() > 0,
    "int8": np.where(noise() > 0, 127, -128).astype(np.int8),
    "int32": (noise() * 1e8).astype(np.int32),
    "int64": having((noise() * 1e18).astype(np.int64), (0, 0, -(2**63)), (1, 0, 2**63 - 1)),
    "uint64": (np.abs(noise()) * 1e18).astype(np.uint64) + np.uint64(2**63),
    "Python integers": having((noise(60) * 1e17).astype(int).astype(object) * 1001, (3, 2, -(7**200))),
    "few int64": np.array([[2**63 - 1, 1], [2**53 + 1, -(2**63)]]),
    "objects": np.array(
        [[Decimal("0.1"), Fraction(1, 3), 10**40], [mpmath.mpf(0.3), np.int8(2), 0.7]] * 9, object
    ),
}


def integers(X):
    """X as integers over one denominator, by no code under test."""
    fractions = np.frompyfunc(exact, 1, 1)(X)
    common = np.lcm.reduce(np.array([x.denominator for x in fractions.flat], object))
    return np.frompyfunc(int, 1, 1)(fractions * common), common


def products_of(moments):
    every = np.arange(len(moments.sums))
    products = moments.products.block(every, every).integers()
    assert (moments.products.diagonal == products.diagonal()).all()
    return products


def assert_exact(moments, X):
    (ints, common), units = integers(X), np.array(moments.units)
    assert moments.n == len(X)
    assert (moments.sums * units * common == ints.sum(axis=0)).all()
    assert (products_of(moments) * np.outer(units, units) * common**2 == ints.T @ ints).all()


@pytest.mark.parametrize("name", DATA)
def test_moments_are_exact(name):
    with np.errstate(all="raise"):
        moments = Moments.of(DATA[name])
    assert_exact(moments, DATA[name])


@pytest.mark.parametrize(("n", "d"), [(300_000, 3), (70_000, 40), (2100, 100), (2100, 130)])
def test_long_data_with_the_largest_slices_overflow_nothing(n, d):
    for value in 1 - 2.0**-53, 1 - 2.0**-21 - 2.0**-43, 1 - 2.0**-22 - 2.0**-45, 1 - 2.0**-23 - 2.0**-47:
        moments = Moments.of(np.full((n, d), value))
        assert set(products_of(moments).flat) == {n * (Fraction(value) / moments.units[0]) ** 2}


def test_deep_slices_of_long_data_overflow_nothing():
    X = np.full((130_000, 2), (1 - 2.0**-53) * 2.0**-120)
    X[0] = 1
    moments = Moments.of(X)
    assert products_of(moments)[0, 1] * moments.units[0] ** 2 == 1 + 129_999 * Fraction(X[1, 0]) ** 2


def test_moments_in_different_units_merge():
    parts = DATA["noise"][:40, :3], DATA["objects"], DATA["int64"][:300, :3]
    merged = Moments.of(parts[0]) + Moments.of(parts[1]) + Moments.of(parts[2])
    assert_exact(merged, np.concatenate([part.astype(object) for part in parts]))


@pytest.mark.parametrize(("words", "bits"), [(1, 63), (2, 70), (2, 127), (4, 255)])
def test_fixed_point_is_exact(words, bits):
    ints = np.array([[-(2**bits), 2**bits - 1, 0], [7 ** (bits // 3), -1, 8]] * 30, object)
    X = ints * np.array([Fraction(1, 10**k) for k in (0, 3, 30)])
    assert_exact(Moments.of(fixed_point(ints, (0, 3, 30), words)), X)


def test_denominators_without_end_are_refused():
    with pytest.raises(ValueError, match="common denominator"):
        Moments.of(np.array([[Fraction(1, 2**4000 + k)] for k in range(1, 200, 2)], object))
