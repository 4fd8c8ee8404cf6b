"""Given a bad guess, the verifier widens its bounds or refuses. It is never wrong."""

import itertools
import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.certified.matrices import ROUNDING, Rational
from reference.certified.verifier import Guess, Verifier, axis_error, skewness
from reference.inputs.orthogonal import orthonormal_rows

TWO = Fraction(2)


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
    return S, spectrum, Q, np.array([TWO**w for w in weights]), verifier, random.randint(-12, 3)


def vector_of(pair):
    return pair.vector * TWO**-pair.point


@settings(max_examples=400)
@given(guesses())
def test_what_it_concludes_is_true(guess):
    _, spectrum, Q, _, verifier, shift = guess
    if not (enclosure := verifier.enclose(shift)):
        return
    unit, point = TWO**enclosure.unit, enclosure.point
    for low, true, high in zip(enclosure.lower, spectrum, enclosure.upper, strict=True):
        assert low * unit <= true <= high * unit
    for cluster in enclosure.clusters(10**9):
        vectors = enclosure.vectors(slice(cluster.start, cluster.stop))
        for j, v, skew in zip(cluster, vectors * TWO**-point, skewness(vectors, point), strict=True):
            distance, inside = enclosure.distance(j, cluster), sum((Q[i] @ v) ** 2 for i in cluster)
            assert v @ v - inside <= (distance * TWO**-point) ** 2
            # The nearest unit vector of the span is at distance² ‖v‖² + 1 − 2√inside.
            assert (
                max(v @ v + 1 - (axis_error(distance, skew, point) * TWO**-point) ** 2, 0) ** 2 <= 4 * inside
            )


@settings(max_examples=400)
@given(guesses())
def test_each_bound_is_at_least_what_the_theorem_says(guess):
    """The theorem's quantities, computed from their definitions with nothing rounded."""
    S, _, _, D, verifier, shift = guess
    enclosure, d, mu = verifier.enclose(shift), len(S), TWO**shift
    pairs = enclosure.pairs if enclosure else list(verifier.pairs.values())
    V, tau = np.array([vector_of(pair) for pair in pairs]), np.array([p.value * TWO**p.unit for p in pairs])
    weighted, residual = ((V * D) ** 2).sum(axis=1), (((V @ S - tau[:, None] * V) / D) ** 2).sum(axis=1)
    for j, pair in enumerate(pairs):
        assert pair.stretch * TWO ** (-2 * pair.point) == V[j] @ V[j] - 1
        assert TWO**pair.weighted >= weighted[j]
        assert TWO**pair.residual >= residual[j]
    if not enclosure:
        return
    lower, upper = (
        np.array(ends, object) * TWO**enclosure.unit for ends in (enclosure.lower, enclosure.upper)
    )
    t, eta2 = tau + mu, np.array([TWO**x for x in enclosure.eta2])
    K2 = sum(TWO ** pairs[j].weighted / t[j] for j in range(d))
    assert list(tau) == sorted(tau, reverse=True) == [x * TWO**enclosure.unit for x in enclosure.tau]
    assert min(t) > 0
    assert all(eta2[j] >= 2 * K2 * TWO ** pairs[j].residual / t[j] for j in range(d))
    assert sum(eta2) <= Fraction(1, 16)
    assert abs(V @ V.T - np.eye(d, dtype=int)).sum(axis=1).max() <= Fraction(1, 4)
    g = np.array([Fraction(math.isqrt(int(4 * d * x * 4**200)), 2**200) for x in eta2])
    assert (lower <= sorted(tau - g * (1 + g) * t, reverse=True)).all()
    assert (upper >= sorted(tau + g * (1 + g) * t, reverse=True)).all()
    for cluster in enclosure.clusters(10**30):
        for j, z in itertools.product(cluster, [*lower[: cluster.start], *upper[cluster.stop :]]):
            distance = enclosure.distance(j, cluster) * TWO**-enclosure.point
            assert distance**2 >= eta2[j] * (z + mu) * t[j] / (z - tau[j]) ** 2


def test_a_good_guess_gets_tight_bounds_and_a_worse_one_wider():
    matrix, widths = symmetric([[4, 0], [0, 1]]), []
    for error in 0, 2**-40, 2**-20:
        enclosure = measured(matrix, [4, 1], [[1, error], [-error, 1]]).enclose(0)
        widths.append((enclosure.upper[1] - enclosure.lower[1]) * TWO**enclosure.unit)
        assert enclosure.clusters(100) == [range(1), range(1, 2)]
    assert widths[0] < 2**-45 < widths[1] < widths[2] < 2**-10


@pytest.mark.parametrize(
    ("values", "vectors"),
    [
        pytest.param([4, 4], [[1, 0], [1, 0]], id="one pair twice, with no residual"),
        pytest.param([4, 9], [[1, 0], [0, 0]], id="a zero vector, with no residual"),
        pytest.param([4], [[1, 0]], id="a pair missing"),
        pytest.param([1, 4], [[1, 0], [0, 1]], id="values swapped"),
        pytest.param([4, 1], [[2**2000, 0], [0, 1]], id="a huge vector"),
        pytest.param([4, 1], [[1.2, 0], [0, 1]], id="a long vector"),
        pytest.param([4, 1], [[0.8, 0], [0, 1]], id="a short vector"),
        pytest.param([4, -1], [[1, 0], [0, 1]], id="a value that the shift brings to zero"),
        pytest.param([4, -3], [[1, 0], [0, 1]], id="a value that the shift leaves negative"),
    ],
)
def test_it_refuses(values, vectors):
    assert measured(symmetric([[4, 0], [0, 1]]), values, vectors).enclose(0) is None


def test_small_overlaps_that_add_up_are_refused():
    V = np.eye(12) + 0.012 * (1 - np.eye(12))
    assert measured(symmetric(np.eye(12, dtype=int)), [1] * 12, V).enclose(0) is None


def test_skewness_counts_lengths_and_overlaps():
    assert skewness(np.array([[4, 0], [-1, 3]], object), 2) == [
        1,
        3,
    ]  # 4/16 and 10/16, rounded up to quarters
    assert axis_error(5, 100, 2) == 5 + 7 + 100


@given(st.integers(0, 999), st.integers(1, 120), st.booleans())
def test_the_matrix_is_rounded_within_its_allowance(seed, bits, scaled):
    random = Random(seed)
    A = np.array([[random.randint(-(10**9), 10**9) for _ in range(3)] for _ in range(3)], object)
    exponents, weights = (np.array([random.randint(-40, 40) for _ in range(3)]) for _ in range(2))
    denominators = np.array(random.choice([[1, 1, 1], [1, 3, 25]]), object)
    roots = [Fraction(random.randint(1, 10**6), 7) if scaled else 1 for _ in range(3)]
    matrix = Rational(
        A @ A.T,
        exponents,
        denominators,
        3,
        3,
        [(x * x).as_integer_ratio() for x in roots] if scaled else None,
    )
    units = np.array([TWO**e for e in exponents.tolist()]) / denominators / roots
    S, D = A @ A.T * np.outer(units, units), np.array([TWO**w for w in weights.tolist()])
    C, lift = matrix.rounded(weights, bits)
    assert abs((C.ints << lift) - S / np.outer(D, D) * 2**bits).max() <= ROUNDING
    assert all(
        entry <= Fraction(4) ** m for entry, m in zip(S.diagonal(), matrix.magnitudes.tolist(), strict=True)
    )
    low, high, unit = matrix.trace(bits)
    assert low <= S.trace() / TWO**unit <= high
