"""Given a bad guess, the verifier widens its bounds or refuses. It is never wrong."""

import itertools
import math
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np

from reference.certified.matrices import ROUNDING, Rational
from reference.certified.verifier import Guess, Verifier, axis_error, skewness
from reference.inputs.orthogonal import orthonormal_rows

TWO, SEEDS = Fraction(2), range(250)


def symmetric(S):
    common = math.lcm(*(Fraction(x).denominator for x in np.ravel(S)))
    ints, d = np.frompyfunc(int, 1, 1)(np.array(S, object) * common**2), len(S)
    return Rational(ints, np.zeros(d, int), np.full(d, common, object), d, d)


def floor(values):
    return np.frompyfunc(math.floor, 1, 1)(values)


def log(x):
    """The least k with x ≤ 2^k."""
    k = x.numerator.bit_length() - x.denominator.bit_length()
    return k + (x > TWO**k)


def guess_of(values, vectors, bits=60, scales=None, point=60):
    scales = np.zeros(len(values), int) if scales is None else np.array(scales)
    values, vectors = (np.frompyfunc(Fraction, 1, 1)(np.array(x, object)) for x in (values, vectors))
    return Guess(
        floor(values * TWO**bits / powers(2 * scales)), scales, bits, floor(vectors * TWO**point), point
    )


def powers(exponents):
    return np.array([TWO**k for k in np.asarray(exponents).tolist()])


def measured(matrix, values, vectors):
    verifier = Verifier(matrix, np.zeros(matrix.size, int))
    verifier.measure(list(range(len(values))), guess_of(values, vectors))
    return verifier


class Trial:
    """A matrix with known eigenpairs, and a verifier that has measured a damaged copy, in two parts."""

    def __init__(self, seed):
        random = Random(seed)
        self.d = d = random.randint(1, 5)
        choices = 0, 1, 1, 2, 7, 1 + Fraction(1, 2**20), Fraction(1, 3), Fraction(1, 1000)
        self.spectrum = np.array(sorted((Fraction(random.choice(choices)) for _ in range(d)), reverse=True))
        self.Q = orthonormal_rows(d, d, random.randint(0, 2), random)
        self.S = self.Q.T * self.spectrum @ self.Q

        def damage(shape):
            size = random.choice((0, TWO ** -random.randint(2, 60), TWO ** -random.randint(2, 12)))
            return np.array([random.randint(-9, 9) * size / 9 for _ in range(np.prod(shape))]).reshape(shape)

        values, vectors = self.spectrum + damage((d,)), self.Q + damage((d, d))
        fault = random.choice(("none",) * 8 + ("repeated", "swapped", "long", "zero"))
        if fault == "repeated":
            values[-1], vectors[-1] = values[0], vectors[0]
        values = values[::-1] if fault == "swapped" else values
        vectors[0] *= {"long": Fraction(21, 20), "zero": 0}.get(fault, 1)
        weights, scales = ([random.randint(-k, k) for _ in range(d)] for k in random.choices((0, 3), k=2))
        self.weights, self.matrix, self.guesses = np.array(weights), symmetric(self.S), []
        self.verifier, cut = Verifier(self.matrix, self.weights), random.randint(0, d)
        for part in filter(None, (range(cut), range(cut, d))):
            bits = random.randint(1, 4) if seed % 4 == 0 else random.randint(12, 70)
            own = slice(part.start, part.stop)
            guess = guess_of(values[own], vectors[own], bits, scales[own], bits + random.choice((0, 9)))
            self.guesses.append((part, guess, self.verifier.measure(list(part), guess)))
        self.shift = random.randint(-12, 3) if seed % 7 else -75
        self.enclosure = self.verifier.enclose(self.shift)


@cache
def trial(seed):
    return Trial(seed)


def vector_of(pair):
    return pair.vector * TWO**-pair.point


def test_what_it_concludes_is_true():
    concluded = [t for t in map(trial, SEEDS) if t.enclosure]
    assert len(SEEDS) / 5 < len(concluded) < len(SEEDS) * 4 / 5
    for t in concluded:
        enclosure, unit, point = t.enclosure, TWO**t.enclosure.unit, t.enclosure.point
        for low, true, high in zip(enclosure.lower, t.spectrum, enclosure.upper, strict=True):
            assert low * unit <= true <= high * unit
        for cluster in enclosure.clusters(10**9):
            vectors = enclosure.vectors(slice(cluster.start, cluster.stop))
            for j, v, skew in zip(cluster, vectors * TWO**-point, skewness(vectors, point), strict=True):
                assert (v == vector_of(enclosure.pairs[j])).all()
                distance, inside = enclosure.distance(j, cluster), sum((t.Q[i] @ v) ** 2 for i in cluster)
                assert v @ v - inside <= (distance * TWO**-point) ** 2
                # The nearest unit vector of the span is at distance² ‖v‖² + 1 − 2√inside.
                error = axis_error(distance, skew, point) * TWO**-point
                assert max(v @ v + 1 - error**2, 0) ** 2 <= 4 * inside


def test_a_measurement_bounds_the_truth_and_counts_every_rounding():
    for t in map(trial, SEEDS):
        d, D = t.d, powers(t.weights)
        for places, guess, (R, exponent) in t.guesses:
            C, lift = t.matrix.rounded(t.weights, guess.bits)
            C, ulp = C.ints << lift, TWO**-guess.bits
            for j, scale in enumerate(powers(guess.scales)):
                pair, v = t.verifier.pairs[places[j]], guess.vectors[j] * TWO**-guess.point
                tau = guess.values[j] * ulp * scale**2
                assert (pair.value * TWO**pair.unit, list(vector_of(pair))) == (tau, list(v))
                assert pair.stretch * TWO ** (-2 * pair.point) == v @ v - 1
                assert TWO**pair.weighted >= sum((v * D) ** 2)
                assert TWO**pair.residual >= sum(((t.S @ v - tau * v) / D) ** 2)
                # A rounding that happened to be kind would hide a missing term, so each must be there.
                left, right = floor(v * D / scale / ulp), floor(v / D * scale / ulp)
                assert list(R[j]) == list(
                    floor((left @ C - guess.values[j] * right) * ulp**2 / TWO**exponent)
                )
                weighted = 2 * (left @ left + d)
                of_C = (ROUNDING * d) ** 2 * weighted
                of_left = d**3 * 4 ** max(abs(C).max().bit_length(), lift)
                found = d * ((int(abs(R[j]).max()) + 1) * TWO**exponent / ulp**2) ** 2
                residual = 2 * found + 6 * (of_C + of_left + d * guess.values[j] ** 2)
                assert pair.weighted == log(weighted * (scale * ulp) ** 2)
                assert pair.residual == log(residual * (scale * ulp**2) ** 2)


def test_an_enclosure_is_what_the_theorem_says():
    """The theorem's quantities from their definitions, each rounded to a power of two on the safe side."""
    for t in map(trial, SEEDS):
        d, mu, enclosure = t.d, TWO**t.shift, t.enclosure
        pairs = sorted(t.verifier.pairs.values(), key=lambda pair: -pair.value * TWO**pair.unit)
        V, tau = np.array(list(map(vector_of, pairs))), np.array([p.value * TWO**p.unit for p in pairs])
        if min(tau + mu) <= 0 or abs(V @ V.T - np.eye(d, dtype=int)).sum(axis=1).max() > Fraction(1, 8):
            assert enclosure is None
            continue
        inverses = powers([log(1 / x) for x in tau + mu])
        K2 = TWO ** log(powers([pair.weighted for pair in pairs]) @ inverses)
        eta2 = 2 * K2 * powers([pair.residual for pair in pairs]) * inverses
        assert (enclosure is None) == (sum(eta2) > Fraction(1, 16))
        if enclosure is None:
            continue
        unit, g = TWO**enclosure.unit, powers([math.ceil(log(4 * d * x) / 2) for x in eta2])
        radii = (-floor(-g * (tau + mu) / unit) - floor(-g * g * (tau + mu) / unit)) * unit
        lower, upper = sorted(tau - radii, reverse=True), sorted(tau + radii, reverse=True)
        assert [x * unit for x in enclosure.lower + enclosure.tau + enclosure.upper] == [*lower, *tau, *upper]
        for parts in 3, 10**30:
            clusters = enclosure.clusters(parts)
            starts = [k for k in range(d) if not k or lower[k - 1] - upper[k] > abs(upper[k - 1]) / parts]
            assert clusters == [range(*ends) for ends in itertools.pairwise([*starts, d])]
            for j, cluster in ((j, own) for own in clusters for j in own):
                outside = lower[: cluster.start] + upper[cluster.stop :]
                square = eta2[j] * max(
                    [(z + mu) * (tau[j] + mu) / (z - tau[j]) ** 2 for z in outside], default=0
                )
                distance = enclosure.distance(j, cluster)
                assert max(distance - 2, 0) ** 2 <= square * 4**enclosure.point <= distance**2


def test_a_good_guess_gets_tight_bounds_and_a_worse_one_wider():
    matrix, widths = symmetric([[4, 0], [0, 1]]), []
    for error in 0, 2**-40, 2**-20:
        enclosure = measured(matrix, [4, 1], [[1, error], [-error, 1]]).enclose(0)
        widths.append((enclosure.upper[1] - enclosure.lower[1]) * TWO**enclosure.unit)
        assert enclosure.clusters(100) == [range(1), range(1, 2)]
    assert widths[0] < 2**-45 < widths[1] < widths[2] < 2**-10


REFUSED = {
    "one pair twice, with no residual": ([4, 4], [[1, 0], [1, 0]]),
    "a zero vector, with no residual": ([4, 9], [[1, 0], [0, 0]]),
    "a pair missing": ([4], [[1, 0]]),
    "values swapped": ([1, 4], [[1, 0], [0, 1]]),
    "a long vector, with no residual": ([4, 1], [[2, 0], [0, 1]]),
    "a huge vector": ([4, 1], [[2**2000, 0], [0, 1]]),
    "a value that the shift brings to zero": ([4, -1], [[1, 0], [0, 1]]),
    "a value that the shift leaves negative": ([4, -3], [[1, 0], [0, 1]]),
}


def test_it_refuses():
    for name, guess in REFUSED.items():
        assert measured(symmetric([[4, 0], [0, 1]]), *guess).enclose(0) is None, name
    for least in -1, -3:  # the pairs are exact, but the shift is too small
        assert measured(symmetric([[4, 0], [0, least]]), [4, least], [[1, 0], [0, 1]]).enclose(0) is None


def test_the_bits_below_a_residuals_leading_ones_are_counted():
    verifier = Verifier(symmetric([[0]]), np.zeros(1, int))
    verifier.measure([0], guess_of([TWO**-200 - 1], [[1]], bits=200, point=200))
    assert verifier.pairs[0].residual == 2  # twice a square that is rounded up to 1, and a little more


def test_one_poor_pair_among_many_gets_the_whole_window():
    found = [
        measured(symmetric(np.eye(20, dtype=int)), [1 + TWO**-k] + [1] * 19, np.eye(20)).enclose(0)
        for k in range(5, 10)
    ]
    widest = next(filter(None, found))
    assert (widest.upper[0] - widest.tau[0]) ** 2 >= 80 * TWO ** widest.eta2[0] * (
        widest.tau[0] + widest.mu
    ) ** 2


def test_vectors_may_be_an_eighth_from_orthonormal_and_no_more():
    def accepted(V):
        return measured(symmetric(np.eye(len(V), dtype=int)), [1] * len(V), V).enclose(0) is not None

    assert [accepted([[x]]) for x in (0.93541, 0.93542, 1.06066, 1.06067)] == [False, True, True, False]
    for overlap, verdict in (0.005, True), (0.006, False):  # each is small, but they add up
        assert accepted(np.eye(12) + overlap * (1 - np.eye(12))) == verdict


def test_skewness_counts_lengths_and_overlaps():
    assert skewness(np.array([[8, 0], [-3, 5]], object), 3) == [3, 7]  # 24/64 and 54/64, in eighths
    assert axis_error(5, 100, 2) == 5 + 7 + 100
