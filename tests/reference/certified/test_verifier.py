"""Given a bad guess, the verifier widens its bounds or refuses. It is never wrong."""

import itertools
import math
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest

from reference.certified.exact import Exact
from reference.certified.gram import Gram
from reference.certified.guess import Guess
from reference.certified.matrices import Integers, Rational
from reference.certified.verifier import axis_errors, enclose, measure
from reference.inputs.orthogonal import orthonormal_rows

TWO, SEEDS = Fraction(2), range(250)


def rational(ints, exponents, denominators, squares=None):
    d = len(ints)
    products = Gram(np.zeros(d, bool), Exact.of(ints))
    return Rational(
        Integers(products.block, products.diagonal, products.is_long), exponents, denominators, squares, d, d
    )


def symmetric(S):
    common = math.lcm(*(Fraction(x).denominator for x in np.ravel(S)))
    ints, d = np.frompyfunc(int, 1, 1)(np.array(S, object) * common**2), len(S)
    return rational(ints, np.zeros(d, int), np.full(d, common, object))


def floor(values):
    return np.frompyfunc(math.floor, 1, 1)(values)


def log(x):
    """The least k with x ≤ 2^k."""
    k = x.numerator.bit_length() - x.denominator.bit_length()
    return k + (x > TWO**k)


def guess_of(values, vectors, weights, scales, point):
    values, vectors = (np.frompyfunc(Fraction, 1, 1)(np.array(x, object)) for x in (values, vectors))
    entries = floor(vectors * powers(abs(weights - scales[:, None]) + point))
    return Guess(
        floor(values * TWO**point / powers(2 * scales)), scales, weights, Exact.of(entries) << -point, point
    )


def powers(exponents):
    return np.frompyfunc(TWO.__pow__, 1, 1)(exponents)


def measured(matrix, values, vectors):
    guess = guess_of(values, vectors, matrix.flat, matrix.flat[: len(values)], 64)
    return measure(matrix, guess, np.full(len(values), 64))


class Trial:
    """A matrix with known eigenpairs, and a damaged copy of them that was measured, in two parts."""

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
        self.matrix, (reach, cut) = symmetric(self.S), (random.choice((0, 0, 3)), random.randint(0, d - 1))
        self.weights = self.matrix.flat + [random.randint(0, reach) for _ in range(d)]
        scales = self.matrix.flat + [random.randint(-reach, reach) for _ in range(d)]
        point = random.randint(1, 4) if seed % 4 == 0 else random.randint(12, 70)
        bits = np.array([random.choice((point, 20, 42, 108)) for _ in range(d)])
        self.pairs = measure(self.matrix, guess_of(values, vectors, self.weights, scales, point), bits)
        if cut:
            newer = guess_of(values[:cut], vectors[:cut], self.weights, scales[:cut], point + 22)
            self.pairs = self.pairs.replaced(np.arange(cut), measure(self.matrix, newer, bits[:cut]))
        guess = self.pairs.guess
        self.V, self.tau = guess.vectors.fractions(), guess.values * powers(2 * scales - guess.point)
        self.shift = random.randint(-12, 3) if seed % 7 else -75
        self.enclosure = enclose(self.pairs, self.shift)


@cache
def trial(seed):
    return Trial(seed)


def test_what_it_concludes_is_true():
    concluded, point = [t for t in map(trial, SEEDS) if t.enclosure], 50
    assert len(SEEDS) / 5 < len(concluded) < len(SEEDS) * 4 / 5
    for t in concluded:
        enclosure, unit = t.enclosure, TWO**t.enclosure.unit
        for low, true, high in zip(enclosure.lower, t.spectrum, enclosure.upper, strict=True):
            assert low * unit <= true <= high * unit
        clusters, V = enclosure.clusters(10**9), t.V[enclosure.order]
        distances = [enclosure.distance(k, cluster, point) for cluster in clusters for k in cluster]
        errors = axis_errors(t.pairs.guess.vectors[enclosure.order], distances, clusters, point)
        for cluster in clusters:
            for k in cluster:
                v, inside = V[k], sum((t.Q[i] @ V[k]) ** 2 for i in cluster)
                assert v @ v - inside <= (distances[k] * TWO**-point) ** 2
                # The nearest unit vector of the span is at distance² ‖v‖² + 1 − 2√inside.
                assert max(v @ v + 1 - (errors[k] * TWO**-point) ** 2, 0) ** 2 <= 4 * inside


def test_a_measurement_bounds_the_truth_at_any_precision():
    for t in map(trial, SEEDS):
        D, pairs = powers(t.weights), t.pairs
        for j, (v, tau, scale) in enumerate(zip(t.V, t.tau, powers(2 * pairs.guess.scales), strict=True)):
            assert powers(pairs.weighted)[j] * scale >= sum((v * D) ** 2)
            assert powers(pairs.residual)[j] * scale >= sum(((t.S @ v - tau * v) / D) ** 2)


def test_a_residual_that_rounding_hides_is_counted():
    tiny, one = TWO**-70, np.ones(1, int)
    hidden_in_the_matrix = measured(symmetric([[1 + tiny]]), [1], [[1]])
    assert powers(hidden_in_the_matrix.residual + 2)[0] >= (tiny / 2) ** 2
    hidden_in_the_product = measure(symmetric([[1]]), guess_of([1 + tiny], [[1]], one, one, 130), 20 * one)
    assert powers(hidden_in_the_product.residual + 2)[0] >= (tiny / 2) ** 2
    weights = np.array([1, 40])  # `right` rounds the second entry to 0, and that is all the residual
    hidden_by_grading = measure(
        symmetric([[1, 0], [0, 0]]), guess_of([1], [[1, TWO**-50]], weights, one, 20), 200 * one
    )
    assert powers(hidden_by_grading.residual + 2)[0] >= TWO**-180


def test_an_enclosure_is_what_the_theorem_says():
    """The theorem's quantities from their definitions, each rounded to a power of two on the safe side."""
    for t in map(trial, SEEDS):
        d, mu, enclosure = t.d, TWO**t.shift, t.enclosure
        order = sorted(range(d), key=lambda j: -t.tau[j])
        V, tau, scales = t.V[order], t.tau[order], 2 * t.pairs.guess.scales[order]
        if min(tau + mu) <= 0 or abs(V @ V.T - np.eye(d, dtype=int)).sum(axis=1).max() > Fraction(1, 8):
            assert enclosure is None
            continue
        inverses = powers([log(1 / x) for x in tau + mu])
        K2 = TWO ** log(powers(t.pairs.weighted[order] + scales) @ inverses)
        eta2 = 2 * K2 * powers(t.pairs.residual[order] + scales) * inverses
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
                distance = enclosure.distance(j, cluster, 50)
                assert max(distance - 2, 0) ** 2 <= square * 4**50 <= distance**2


def test_a_good_guess_gets_tight_bounds_and_a_worse_one_wider():
    matrix, widths = symmetric([[4, 0], [0, 1]]), []
    for error in 0, 2**-40, 2**-20:
        enclosure = enclose(measured(matrix, [4, 1], [[1, error], [-error, 1]]), 0)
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
        assert enclose(measured(symmetric([[4, 0], [0, 1]]), *guess), 0) is None, name


def test_weights_under_the_sizes_of_the_rows_are_refused():
    zeros = np.zeros(1, int)
    with pytest.raises(ArithmeticError, match="nothing is proven"):
        measure(symmetric([[100]]), guess_of([100], [[1]], zeros, zeros, 64), zeros + 64)


def test_one_poor_pair_among_many_gets_the_whole_window():
    found = [
        enclose(measured(symmetric(np.eye(20, dtype=int)), [1 + TWO**-k] + [1] * 19, np.eye(20)), 0)
        for k in range(5, 10)
    ]
    widest = next(filter(None, found))
    assert (widest.upper[0] - widest.tau[0]) ** 2 >= 80 * TWO ** widest.eta2[0] * (
        widest.tau[0] + widest.mu
    ) ** 2


def test_vectors_may_be_an_eighth_from_orthonormal_and_no_more():
    def accepted(V):
        return enclose(measured(symmetric(np.eye(len(V), dtype=int)), [1] * len(V), V), 0) is not None

    assert [accepted([[x]]) for x in (0.93541, 0.93542, 1.06066, 1.06067)] == [False, True, True, False]
    for overlap, verdict in (0.005, True), (0.006, False):  # each is small, but they add up
        assert accepted(np.eye(12) + overlap * (1 - np.eye(12))) == verdict


def test_an_axis_error_counts_the_distance_the_length_and_the_overlaps():
    axes = Exact.of([[8, 0], [-3, 5]]) << -3  # the sums of the defects are 24/64 and 54/64
    assert axis_errors(axes, [0, 0], [range(2)], 3) == [3 + 1, 7 + 1]
    assert axis_errors(axes, [5, 0], [range(1), range(1, 2)], 3) == [5 + 4, 4]
    assert axis_errors(Exact.of([[1 << 9]]) << -9 << np.zeros(1, int), [0], [range(1)], 3) == [2 + 1 + 2]
