from fractions import Fraction
from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reference.certified.gram import ScaledGram
from reference.certified.matrices import ROUNDING, Rational
from tests.reference.certified.test_verifier import TWO, powers


def assert_rounds(matrix, S, weights, bits):
    C, lift = matrix.rounded(weights, bits)
    assert abs((C.ints << lift) - S / np.outer(powers(weights), powers(weights)) * 2**bits).max() <= ROUNDING
    assert (S.diagonal() <= powers(2 * matrix.magnitudes)).all()
    low, high, unit = matrix.trace(bits)
    assert low <= S.trace() / TWO**unit <= high


@given(st.integers(0, 999), st.integers(1, 120), st.booleans())
def test_a_scatter_is_rounded_within_its_allowance(seed, bits, scaled):
    random = Random(seed)
    A = np.array([[random.randint(-(10**9), 10**9) for _ in range(3)] for _ in range(3)], object)
    exponents, weights = (np.array([random.randint(-40, 40) for _ in range(3)]) for _ in range(2))
    denominators = np.array(random.choice([[1, 1, 1], [1, 3, 25]]), object)
    roots = [Fraction(random.randint(1, 10**6), 7) if scaled else 1 for _ in range(3)]
    spreads = [(x * x).as_integer_ratio() for x in roots] if scaled else None
    units = powers(exponents) / denominators / roots
    assert_rounds(
        Rational(A @ A.T, exponents, denominators, 3, 3, spreads),
        A @ A.T * np.outer(units, units),
        weights,
        bits,
    )


@given(st.integers(0, 999), st.integers(1, 120), st.booleans())
def test_a_scaled_gram_matrix_is_rounded_within_its_allowance(seed, bits, center):
    rows = np.random.default_rng(seed).standard_normal((3, 7)) + 10.0 ** (seed % 9)
    X, matrix = np.frompyfunc(Fraction, 1, 1)(rows), ScaledGram(rows, center, None)
    A, spreads = 3 * X - center * X.sum(axis=0), 3 * (X * X).sum(axis=0) - X.sum(axis=0) ** 2
    assert_rounds(matrix, A / spreads @ A.T, matrix.flat, bits)
