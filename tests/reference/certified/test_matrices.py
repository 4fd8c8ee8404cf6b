from fractions import Fraction
from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.arrays import fractions_of
from reference.certified.centring import Treatment
from reference.certified.rows import Rows
from tests.reference.certified.test_verifier import TWO, powers, rational


def assert_rounds(matrix, S, weights, bits):
    C, _ = matrix.rounded(weights, bits)
    assert abs(C.fractions() - S / np.outer(powers(weights), powers(weights))).max() <= TWO**-bits
    assert (S.diagonal() <= powers(2 * matrix.magnitudes)).all()
    low, high, unit = matrix.trace(bits)
    assert low <= S.trace() / TWO**unit <= high


@given(st.integers(0, 999), st.integers(1, 120), st.booleans())
def test_a_scatter_is_rounded_within_its_allowance(seed, bits, scaled):
    random = Random(seed)
    A = np.array([[random.randint(-(10**9), 10**9) for _ in range(3)] for _ in range(3)], object)
    exponents, above = (np.array([random.randint(low, 40) for _ in range(3)]) for low in (-40, 0))
    denominators = np.array(random.choice([[1, 1, 1], [1, 3, 25]]), object)
    roots = [Fraction(random.randint(1, 10**6), 7) if scaled else 1 for _ in range(3)]
    squares = [(x * x).as_integer_ratio() for x in roots] if scaled else None
    matrix, units = (
        rational(A @ A.T, exponents, denominators, squares),
        powers(exponents) / denominators / roots,
    )
    assert_rounds(matrix, A @ A.T * np.outer(units, units), matrix.magnitudes + above * (seed % 2), bits)


@settings(max_examples=60)
@given(st.integers(0, 999), st.integers(1, 120), st.sampled_from(["mean", "origin", "given"]))
def test_a_scaled_gram_matrix_is_rounded_within_its_allowance(seed, bits, kind):
    data = np.random.default_rng(seed).standard_normal((4, 7)) + 10.0 ** (seed % 9)
    data = data[data[:, 0].argsort()]  # the order in which the matrix takes the rows
    X, given_centre = fractions_of(data[:3]), fractions_of(data[3]) / (1 + seed % 3)
    center = {"mean": True, "origin": False, "given": tuple(given_centre)}[kind]
    A = {"mean": 3 * X - X.sum(axis=0), "origin": X, "given": X - given_centre}[kind]
    rows, variances = Rows(data[:3], Treatment(center, True, 1, None)), X.var(axis=0, ddof=1)
    matrix = rows.gram_matrix()
    assert_rounds(matrix, A / variances @ A.T, matrix.flat, bits)
    assert (fractions_of(data[:3]) ** 2 / variances < 4**rows.top).all()
