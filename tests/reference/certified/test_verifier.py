"""Given a bad guess, the verifier widens its bounds or refuses. It is never wrong."""

import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.certified.binary import Binary
from reference.certified.matrices import ROUNDING, Rational
from reference.certified.verifier import Guess, Verifier, axis_error, skewness, stacked
from reference.inputs.orthogonal import orthonormal_rows

TWO = Fraction(2)


def fraction(number):
    return Fraction(int(number.p), int(number.q))


def rational(number):
    return fmpq(*Fraction(number).as_integer_ratio())


def symmetric(S):
    common = math.lcm(*(Fraction(x).denominator for x in np.ravel(S)))
    ints, d = np.frompyfunc(int, 1, 1)(np.array(S, object) * common**2), len(S)
    return Rational(ints, np.zeros(d, int), np.full(d, common, object), d, d)


def measured(matrix, values, vectors, bits=60, weights=None, scales=None, point=None):
    d, point = matrix.size, bits if point is None else point
    scales = np.zeros(len(values), int) if scales is None else np.array(scales)
    verifier = Verifier(matrix, np.zeros(d, int) if weights is None else np.array(weights))
    ints = [
        math.floor(Fraction(v) * TWO ** (bits - 2 * s)) for v, s in zip(values, scales.tolist(), strict=True)
    ]
    rows = np.frompyfunc(lambda x: math.floor(Fraction(x) * TWO**point), 1, 1)(np.array(vectors, object))
    verifier.measure(list(range(len(values))), Guess(np.array(ints, object), scales, bits, rows, point))
    return verifier


@st.composite
def guesses(draw):
    """A matrix with known eigenpairs, and a verifier that has measured a damaged copy of them."""
    d, random = draw(st.integers(1, 5)), Random(draw(st.integers(0, 10**6)))
    choices = 0, 1, 1, 2, 7, 1 + Fraction(1, 2**20), Fraction(1, 3), Fraction(1, 1000)
    spectrum = np.array(sorted((Fraction(random.choice(choices)) for _ in range(d)), reverse=True))
    Q = orthonormal_rows(d, d, random.randint(0, 2), random)
    S = Q.T * spectrum @ Q

    def damage(shape):
        size = random.choice((0, TWO ** -random.randint(2, 60)))
        return np.array([random.randint(-9, 9) * size / 9 for _ in range(np.prod(shape))]).reshape(shape)

    values, vectors = spectrum + damage((d,)), Q + damage((d, d))
    fault = random.choice(("none",) * 6 + ("repeated", "swapped", "long", "zero"))
    if fault == "repeated":
        values[-1], vectors[-1] = values[0], vectors[0]
    values = values[::-1] if fault == "swapped" else values
    vectors[0] *= {"long": Fraction(21, 20), "zero": 0}.get(fault, 1)
    weights, scales = (
        [random.randint(-size, size) for _ in range(d)] for size in random.choices((0, 3), k=2)
    )
    bits = random.randint(10, 70)
    verifier = measured(symmetric(S), values, vectors, bits, weights, scales, bits + random.choice((0, 9)))
    return S, spectrum, Q, np.array([TWO**w for w in weights]), verifier, TWO ** random.randint(-12, 3)


def vector_of(pair):
    return pair.vector * TWO**-pair.point


@settings(max_examples=400)
@given(guesses())
def test_what_it_concludes_is_true(guess):
    _, spectrum, Q, _, verifier, shift = guess
    if enclosure := verifier.enclose(rational(shift)):
        for low, true, high in zip(enclosure.lower, spectrum, enclosure.upper, strict=True):
            assert low <= rational(true) <= high
        for cluster in enclosure.clusters(fmpq(1, 10**9)):
            skews = skewness(stacked(enclosure.pairs[cluster.start : cluster.stop]))
            for j, skew in zip(cluster, skews, strict=True):
                v, distance = vector_of(enclosure.pairs[j]), enclosure.distance(j, cluster)
                inside = sum((Q[i] @ v) ** 2 for i in cluster)
                assert v @ v - inside <= fraction(distance) ** 2
                # The nearest unit vector of the span is at distance² ‖v‖² + 1 − 2√inside.
                assert max(v @ v + 1 - fraction(axis_error(distance, skew)) ** 2, 0) ** 2 <= 4 * inside


@settings(max_examples=400)
@given(guesses())
def test_each_bound_is_at_least_what_the_theorem_says(guess):
    """The theorem's quantities, computed from their definitions with nothing rounded."""
    S, _, _, D, verifier, mu = guess
    enclosure, d = verifier.enclose(rational(mu)), len(S)
    pairs = enclosure.pairs if enclosure else list(verifier.pairs.values())
    V, tau = np.array([vector_of(pair) for pair in pairs]), np.array([fraction(pair.value) for pair in pairs])
    weighted, residual = ((V * D) ** 2).sum(axis=1), (((V @ S - tau[:, None] * V) / D) ** 2).sum(axis=1)
    for pair, v, own_weighted, own_residual in zip(pairs, V, weighted, residual, strict=True):
        assert fraction(pair.length) == v @ v
        assert TWO**pair.weighted >= own_weighted
        assert TWO**pair.residual >= own_residual
    if not enclosure:
        return
    t, eta = tau + mu, np.array([fraction(x) for x in enclosure.eta])
    K2 = sum(TWO**pair.weighted / tj for pair, tj in zip(pairs, t, strict=True))
    assert min(t) > 0
    assert all(x * x >= 2 * K2 * TWO**pair.residual / tj for x, pair, tj in zip(eta, pairs, t, strict=True))
    assert eta @ eta <= Fraction(1, 16)
    assert abs(V @ V.T - np.eye(d, dtype=int)).sum(axis=1).max() <= Fraction(1, 4)
    g = 2 * Fraction(math.isqrt(d << 120), 1 << 60) * eta
    assert all(
        fraction(x) <= y for x, y in zip(enclosure.lower, sorted(tau - g * (1 + g) * t)[::-1], strict=True)
    )
    assert all(
        fraction(x) >= y for x, y in zip(enclosure.upper, sorted(tau + g * (1 + g) * t)[::-1], strict=True)
    )
    for cluster in enclosure.clusters(fmpq()):
        outside = enclosure.lower[: cluster.start] + enclosure.upper[cluster.stop :]
        for j in cluster:
            for z in map(fraction, outside):
                assert (
                    fraction(enclosure.distance(j, cluster)) ** 2
                    >= eta[j] ** 2 * (z + mu) * t[j] / (z - tau[j]) ** 2
                )


def test_a_good_guess_gets_tight_bounds_and_a_worse_one_wider():
    matrix, widths = symmetric([[4, 0], [0, 1]]), []
    for error in 0, 2**-40, 2**-20:
        enclosure = measured(matrix, [4, 1], [[1, error], [-error, 1]]).enclose(fmpq(1))
        widths.append(enclosure.upper[1] - enclosure.lower[1])
        assert enclosure.clusters(fmpq(1, 100)) == [range(1), range(1, 2)]
    assert widths[0] < fmpq(1, 2**45) < widths[1] < widths[2] < fmpq(1, 2**10)


@pytest.mark.parametrize(
    ("values", "vectors", "shift"),
    [
        pytest.param([4, 4], [[1, 0], [1, 0]], 1, id="one pair twice, with no residual"),
        pytest.param([4, 9], [[1, 0], [0, 0]], 1, id="a zero vector, with no residual"),
        pytest.param([4], [[1, 0]], 1, id="a pair missing"),
        pytest.param([1, 4], [[1, 0], [0, 1]], 1, id="values swapped"),
        pytest.param([4, 1], [[2**2000, 0], [0, 1]], 1, id="a huge vector"),
        pytest.param([4, 1], [[1.2, 0], [0, 1]], 1, id="a long vector"),
        pytest.param([4, 1], [[0.8, 0], [0, 1]], 1, id="a short vector"),
        pytest.param([4, 1], [[1, 0], [0, 1]], -1, id="a shift that reaches zero"),
        pytest.param([4, 1], [[1, 0], [0, 1]], -2, id="a shift past zero"),
    ],
)
def test_it_refuses(values, vectors, shift):
    assert measured(symmetric([[4, 0], [0, 1]]), values, vectors).enclose(fmpq(shift)) is None


def test_small_overlaps_that_add_up_are_refused():
    V = np.eye(12) + 0.012 * (1 - np.eye(12))
    assert measured(symmetric(np.eye(12, dtype=int)), [1] * 12, V).enclose(fmpq(1)) is None


def test_skewness_counts_lengths_and_overlaps():
    assert skewness(Binary(np.array([[4, 0], [-1, 3]], object), np.array(-2))) == [
        fmpq(4, 16),
        fmpq(4 + 6, 16),
    ]
    assert axis_error(fmpq(1, 3), fmpq(1, 5)) == fmpq(1, 3) + fmpq(1, 9) + fmpq(1, 5)


@given(st.integers(0, 999), st.integers(1, 120), st.booleans())
def test_the_matrix_is_rounded_within_its_allowance(seed, bits, scaled):
    random = Random(seed)
    A = np.array([[random.randint(-(10**9), 10**9) for _ in range(3)] for _ in range(3)], object)
    exponents, weights = (np.array([random.randint(-40, 40) for _ in range(3)]) for _ in range(2))
    denominators = np.array(random.choice([[1, 1, 1], [1, 3, 25]]), object)
    roots = [Fraction(random.randint(1, 10**6), 7) if scaled else 1 for _ in range(3)]
    matrix = Rational(
        A @ A.T, exponents, denominators, 3, 3, [rational(x * x) for x in roots] if scaled else None
    )
    units = np.array([TWO**e for e in exponents.tolist()]) / denominators / roots
    S, D = A @ A.T * np.outer(units, units), np.array([TWO**w for w in weights.tolist()])
    C, lift = matrix.rounded(weights, bits)
    assert abs((C.ints << lift) - S / np.outer(D, D) * 2**bits).max() <= ROUNDING
    assert all(
        entry <= Fraction(4) ** m for entry, m in zip(S.diagonal(), matrix.magnitudes.tolist(), strict=True)
    )
    low, high = matrix.trace(bits)
    assert low <= rational(S.trace()) <= high
