"""The sliced arithmetic equals Python's own."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference.certified.binary import Binary
from reference.certified.integers import Factor, assemble, gram, product, shifted, squared_lengths, up
from reference.certified.residuals import LEADING, leading_bits

SIDES = st.sampled_from((1, 2, 9, 16, 17, 33, 64))
BITS = st.sampled_from((0, 1, 20, 23, 24, 25, 63, 64, 65, 127, 128, 300))
KINDS = st.sampled_from(("random", "all ones", "least", "mixed", "even"))


def matrix(rows, columns, bits, kind, seed=0):
    random = Random(seed)
    entry = {
        "random": lambda: random.randint(-(2**bits), 2**bits),
        "all ones": lambda: 2**bits - 1,  # every slice as large as it can be
        "least": lambda: -(2**bits),
        "mixed": lambda: random.choice((0, 1, -1, 2**bits - 1, -(2**bits))),
        "even": lambda: random.randint(-(2**bits), 2**bits) << 70,
    }[kind]
    return np.array([[entry() for _ in range(columns)] for _ in range(rows)], object)


def same(A, B):
    return A.shape == B.shape and A.tolist() == B.tolist() and {type(x) for x in A.flat} == {int}


@given(SIDES, SIDES, BITS, BITS, KINDS, KINDS, st.sampled_from((0, 5, 64)))
def test_products_are_exact(rows, terms, a_bits, b_bits, a_kind, b_kind, lift):
    A, B = matrix(rows, terms, a_bits, a_kind), matrix(terms, 16, b_bits, b_kind, seed=1)
    assert same(product(A, B, lift), A @ B << lift)
    assert squared_lengths(Factor(A)) == [sum(x * x for x in row) for row in A]
    assert same(gram(A[:17]), A[:17] @ A[:17].T)


@pytest.mark.parametrize("terms", [511, 512, 513, 2048, 2049])
def test_no_partial_sum_rounds_when_every_slice_is_full(terms):
    A = matrix(9, terms, 110, "all ones")
    assert same(gram(A), np.full((9, 9), terms * (2**110 - 1) ** 2, object))


def test_long_integers_are_exact_too():
    A = matrix(20, 20, 1500, "random")
    assert same(product(A, A), A @ A)
    assert same(gram(A), A @ A.T)


@given(st.integers(1, 9), st.integers(10, 32), st.integers(0, 130), st.integers(0, 99))
def test_levels_of_any_size_assemble(count, width, low, seed):
    levels = np.random.default_rng(seed).choice([-(2**62), 2**62, -1, 0, 12345], (count, 40))
    expected = sum(level.astype(object) << low + s * width for s, level in enumerate(levels))
    assert same(assemble(levels, width, low), expected)


@given(SIDES, BITS, BITS, KINDS, KINDS, st.sampled_from((0, 7, 200)), st.booleans())
def test_leading_bits_are_those_of_the_exact_residual(d, bits, m_bits, kind, b_kind, lift, cancels):
    A, m = matrix(20, d, bits, kind), matrix(1, 20, m_bits, kind, seed=1)[0]
    B, C = matrix(20, d, bits, b_kind, seed=2), matrix(d, d, m_bits, "random", seed=3)
    if cancels:
        B, C, m = A, np.eye(d, dtype=int).astype(object) * m[0], np.full(20, m[0] << lift, object) + (m > 0)
    R = (A @ C << lift) - m[:, None] * B
    leading, exponent = leading_bits(Factor(A), Factor(C), lift, m, Factor(B))
    assert leading.tolist() == (R >> exponent).tolist()
    assert exponent == max(max(max(x, ~x) for x in R.flat).bit_length() - LEADING, 0)


@pytest.mark.parametrize("size", [3, 200])
@pytest.mark.parametrize("amounts", [(0, 0), (3, 3), (-3, -3), (0, 70), (-70, 0), (-2, 70)])
def test_a_shift_rounds_down(size, amounts):
    ints, by = matrix(1, size, 80, "random")[0], np.resize(amounts, size)
    assert shifted(ints, by).tolist() == [
        x * Fraction(2) ** k // 1 for x, k in zip(ints, by.tolist(), strict=True)
    ]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_floats_survive_the_round_trip(floats):
    binary = Binary.of(np.array(floats)[:, None])
    assert binary.fractions().ravel().tolist() == [Fraction(x) for x in floats]
    assert binary.floats().ravel().tolist() == floats


@given(st.fractions(min_value=0), st.integers(-3000, 3000), st.integers(1, 200), st.sampled_from((1, 2)))
def test_roundings_go_the_way_they_say(number, exponent, bits, degree):
    below = Binary.below([number.as_integer_ratio()], bits, exponent, root=degree == 2)
    above = Binary(below.ints + 1, below.exponents)
    assert below.fractions()[0] ** degree <= number * Fraction(2) ** exponent < above.fractions()[0] ** degree
    assert number == 0 or below.ints[0] >= 2**bits
    assert up(number.numerator, exponent % 9 - 6) == math.ceil(
        number.numerator * Fraction(2) ** (exponent % 9 - 6)
    )
