"""Each operation on exact arrays, beside the same one on Python's integers and Fractions."""

import contextlib
import math
import sys
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from reference.arrays import fractions_of
from reference.certified import digits, exact
from reference.certified.digits import HALF, WIDTH
from reference.certified.exact import Exact, assembled, total
from reference.certified.products import gram, product, rough_product, squared_lengths
from reference.certified.ratios import below, floor_log

TWO = Fraction(2)
powers = np.frompyfunc(TWO.__pow__, 1, 1)
floor = np.frompyfunc(math.floor, 1, 1)


@pytest.fixture(autouse=True, params=["in slices", "in strips", "in integers"])
def either_form(request, monkeypatch):
    if request.param != "in integers":
        monkeypatch.setattr(exact, "FEW", 0)
    if request.param == "in strips":
        monkeypatch.setattr(digits, "_STRIP", 2)


def integers(random, shape, bits=None):
    """Of mixed lengths, with the numbers at which a digit or a carry turns over."""
    bits = bits or random.choice([1, 21, 22, 23, 44, 70, 200, 1000])

    def one():
        edge = 1 << random.randint(0, bits)
        fullest = HALF * ((1 << (WIDTH * (bits // WIDTH))) // ((1 << WIDTH) - 1))
        return random.choice([1, -1]) * random.choice([0, edge, edge - 1, fullest, random.getrandbits(bits)])

    return np.array([one() for _ in range(math.prod(shape))], object).reshape(shape)


def numbers(random, shape):
    reach = random.choice([0, 3, 30, 300])
    exponents = np.array([random.randint(-reach, reach) for _ in range(math.prod(shape))]).reshape(shape)
    return Exact.of(integers(random, shape)) << random.choice(
        [int(exponents.flat[0]), exponents, exponents[0]]
    )


@pytest.mark.parametrize("seed", range(8))
def test_arithmetic_is_exact_and_rounding_is_to_nearest(seed):
    random = Random(seed)
    for _ in range(10):
        A, B, unit = numbers(random, (2, 3)), numbers(random, (2, 3)), random.randint(-100, 400)
        a, b = A.fractions(), B.fractions()
        assert ((A + B).fractions() == a + b).all()
        assert ((A - B[:1]).fractions() == a - b[:1]).all()
        assert ((A * B[:, 1:2]).fractions() == a * b[:, 1:2]).all()
        assert (A.T[1:].fractions() == a.T[1:]).all()
        assert (A.rounded(unit).fractions() == floor(a / TWO**unit + Fraction(1, 2)) * TWO**unit).all()
        assert abs(total([A, B], unit).fractions() - a - b).max() <= TWO**unit * 3 / 4
        mantissas, exponents = A.frexp()
        assert (abs(fractions_of(mantissas) * powers(exponents) - a) <= abs(a) / 2**52).all()


@pytest.mark.parametrize("seed", range(5))
def test_integers_come_back_and_equal_numbers_have_equal_slices(seed):
    random = Random(seed)
    for _ in range(10):
        ints = integers(random, (3, 4))
        A = Exact.of(ints)
        assert (A.integers() == ints).all()
        assert (A.sum(axis=0).integers() == ints.sum(axis=0)).all()
        assert np.array_equal((Exact.of(ints - 5) + Exact.of([[5]])).sliced().slices, A.sliced().slices)
        floats, exponent = A.leading()
        error = abs(fractions_of(floats) - ints / TWO**exponent)
        assert (error <= abs(fractions_of(floats)) / 2**52 + TWO**-66).all()
        if abs(ints).max() < 2**900:
            assert (A.floats() == ints.astype(float)).all()


@pytest.mark.parametrize(
    "values",
    [
        np.array([0.5, 1.5, -0.5, -1.5, 0.49999999999999994, 2.0**21 - 0.5, -(2.0**43) - 0.5, 0.1]),
        np.array([5e-324, -1.7976931348623157e308, 0, 1.7976931348623157e308]),
        np.array([1, -3e38, 1e-45], np.float32),
        np.array([1, -2], np.longdouble) / 3,
        np.array([2**63 - 1, -(2**63), 3]),
        np.array([2**64 - 1, 1], np.uint64),
        np.array([True, False]),
        np.array([Fraction(1, 2), Fraction(-7, 3), 10**40], object),
    ],
    ids=lambda values: str(values.dtype),
)
def test_every_type_is_rounded_alike(values):
    for shift in 0, -1, -30, 60, 1100, np.arange(len(values)) * 40:
        expected = floor(fractions_of(values) * powers(shift) + Fraction(1, 2))
        assert (Exact.nearest(values, shift).integers() == expected).all()


def test_parts_of_any_length_are_assembled_in_turn():
    parts = (np.s_[:], Exact.of([7 << 44, 1 << 90, 0])), ([1], Exact.of([-3]) << -22)
    assert assembled((3,), parts).fractions().tolist() == [7 << 44, -3 * TWO**-22, 0]
    with pytest.raises(ValueError, match="line up"):
        assembled((2,), [([0], Exact.of([1])), ([1], Exact.of([1], 1))])


@pytest.mark.parametrize(
    ("shape", "bits"), [((3, 4), None), ((70, 40), 100), ((2500, 2), 66), ((17_000, 1), 44)]
)
def test_products_are_exact(shape, bits):
    random = Random(0)
    for _ in range(1 if bits else 30):
        a, b = integers(random, shape, bits), integers(random, (shape[0], 2), bits)
        A, B = Exact.of(a), Exact.of(b)
        assert (product(A.T, B).integers() == a.T @ b).all()
        assert (gram(A).integers() == a.T @ a).all()
        assert (squared_lengths(A.T) << (2 * A.exponent) == (a * a).sum(axis=0)).all()


@pytest.mark.parametrize("digit", [-HALF, HALF - 1])
@pytest.mark.parametrize(("rows", "count"), [(2049, 3), (2**14, 5), (2**15 + 1, 2)])
def test_the_largest_digits_overflow_nothing(digit, rows, count):
    A = Exact(np.full((count, rows, 1), digit, np.int32))
    square = rows * A[:1].integers().item() ** 2
    assert product(A.T, A).integers().item() == gram(A).integers().item() == squared_lengths(A.T)[0] == square


@pytest.mark.parametrize("seed", range(4))
def test_a_rough_product_is_within_its_bound_and_the_bound_is_of_use(seed):
    random = Random(seed)
    for inner in 1, 3, 40, 300:
        a, b = integers(random, (2, inner), 130), integers(random, (inner, 3), random.choice([20, 130]))
        if seed % 2:
            a, b = abs(a), abs(b)  # so that roundings pile up
        for unit in range(0, 280, 17):
            found, error = rough_product(Exact.of(a), Exact.of(b), unit)
            assert abs(found.fractions() - a @ b).max() <= TWO**error <= TWO**unit * (inner + 20) ** 2 / 50


def test_ratios_are_rounded_down_by_their_value_alone():
    assert [floor_log(p, 3) for p in (1, 2, 3, 5, 6, 2**70)] == [-2, -1, 0, 0, 1, 68]
    assert [x.tolist() for x in below([(1, 3), (7, 21), (0, 1)], 4)] == [[10, 10, 0], [-5, -5, 0]]
    assert [x.tolist() for x in below([(1, 1), (9, 2)], 4, 1, root=True)] == [[11, 12], [-3, -2]]


def test_an_interrupted_product_frees_nothing_that_is_still_in_use(monkeypatch):
    monkeypatch.setattr(exact, "FEW", 2)
    entry = object()
    holders = [entry] * 10  # so that a fault cannot really free it

    class Factor:
        def __mul__(self, other):
            if other == 2:
                raise KeyboardInterrupt
            return entry

    before = sys.getrefcount(entry)
    with contextlib.suppress(KeyboardInterrupt):
        product(Exact.of([[Factor()]]), Exact.of([[1, 2]]))
    assert sys.getrefcount(entry) == before > len(holders)
