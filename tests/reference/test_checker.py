"""The checker confirms a claim that is just true, and refuses one that is just false.

Claims and witnesses are written by hand from rational answers. These tests also judge the checker's mutants.
"""

import math
from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import pytest
from flint import fmpq

from reference import checker
from reference.arrays import Table

AXES = np.array([[6, 2, 3], [3, -6, -2], [-2, -3, 6]], object) * np.array([[F(1, 7)], [F(-1, 7)], [F(1, 7)]])
CONTRASTS = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1], [0, 0, 0]], object) * F(1, 2)
MEAN = np.array([F(5), F(-7, 3), F(0)])
NUMBERS = ["mean", "explained_variance", "standard_deviation", "singular_values", "explained_variance_ratio"]
TINY, HAIR = (
    F(1, 10**20),
    F(1, 10**6),
)  # a bound, and the part of a limit by which a claim is within or past it


def case(sigma=(7, 5, 3), k=3, clusters=None, digits=4, wide=False, scale=None):
    """Data with these singular values and the divisor 4, all that is true of it, and an exact witness."""
    sigma, zeros = np.array(list(map(F, sigma))), np.full((3, 3 if wide else 0), F(0))
    axes, mean = np.hstack([AXES, zeros]), np.append(MEAN, zeros[0])
    X = CONTRASTS * sigma @ axes * (1 if scale is None else np.array(scale)) + mean
    values = {
        "components": axes[:k],
        "mean": mean,
        "explained_variance": sigma[:k] ** 2 / 4,
        "standard_deviation": sigma[:k] / 2,
        "singular_values": sigma[:k],
        "explained_variance_ratio": sigma[:k] ** 2 / (sigma @ sigma or 1),
    } | ({} if scale is None else {"scale": np.array(list(map(F, scale)))})
    errors = {name: abs(value) * TINY for name, value in values.items()} | {"components": np.full(k, TINY)}
    truth = SimpleNamespace(
        **({"scale": None} | {name: floats(value) for name, value in values.items()}),
        precise=SimpleNamespace(**{name: value.copy() for name, value in values.items()}),
        error=SimpleNamespace(**errors),
        rank=np.count_nonzero(sigma),
        clusters=clusters or tuple(range(i, i + 1) for i in range(k)),
        n=5,
        digits=digits,
        ddof=1,
        center=True,
        scaling=scale or False,
        share=None,
    )
    exact = SimpleNamespace(explained_variance=sigma**2 / 4, components=axes.copy())
    return X, truth, SimpleNamespace(precise=exact, digits=80)


def nearest(rationals):
    """python-flint 0.8 has no float() of a rational."""
    return np.vectorize(lambda x: int(x.numerator) / int(x.denominator), otypes=[float])(rationals)


def floats(values):
    return np.array([float(x) if abs(x) < 1e308 else math.inf for x in values.flat]).reshape(values.shape)


def refused(arguments, claim):
    with pytest.raises(ValueError, match=f"^cannot confirm {claim}"):
        checker.confirm(*arguments)


def is_sharp(make, claim):
    """`make(1)` is on the limit."""
    checker.confirm(*make(1 - HAIR))
    refused(make(1 + HAIR), claim)


def changed(arguments, **attributes):
    vars(arguments[1]).update(attributes)
    return arguments


def test_true_claims():
    checker.confirm(*case(scale=(2, F(1, 3), 10**60)))
    checker.confirm(*case(k=2, wide=True, digits=1))
    checker.confirm(*case((7, 0, 0), clusters=(range(1), range(1, 6)), wide=True))
    checker.confirm(*case((5, 5, 3), k=1, clusters=(range(2),)))
    checker.confirm(*changed(case(), center=tuple(MEAN)))
    X, truth, witness = changed(case(), n=8, ddof=4)
    checker.confirm(np.vstack([X, MEAN, MEAN, MEAN]), truth, witness)
    X, truth, witness = case((0, 0, 0), clusters=(range(3),))
    truth.error.components *= 0
    checker.confirm(X, truth, witness)


def test_options():
    X, truth, witness = case()
    refused((X[:4], truth, witness), "the shape of X")
    refused((np.vstack([X, MEAN]), truth, witness), "the shape of X")
    refused((X[:, :2], truth, witness), "the shape of X")
    for options in {"digits": 0}, {"ddof": 5}, {"ddof": 6}:
        refused(changed(case(), **options), "the digits and ddof")
    for rank in 2, 4:
        refused(changed(case(), rank=rank), "the rank, which is 3$")
    refused(changed(case(), center=False), "the bound on mean")
    refused(changed(case(), scale=np.ones(3)), "that there is no scale")
    refused(changed(case(), scaling=(1, 0, 1)), r"that there is a scale for each column\[1\]")


def test_what_is_read_of_the_data():
    generator = np.random.default_rng(0)
    for n, d in (7, 3), (5, 5), (4, 6):
        X, given = generator.integers(1, 99, (n, d)), tuple(range(2, d + 2))
        for center, centre in (True, X.mean(axis=0)), (False, np.zeros(d)), (given, np.array(given)):
            for scaling, scale in (
                (True, X.std(axis=0, ddof=2)),
                (False, np.ones(d)),
                (given, np.array(given)),
            ):
                data = checker.read(Table(X), SimpleNamespace(center=center, scaling=scaling, ddof=2))
                scatter = np.linalg.multi_dot([np.eye(d), *(nearest(factor) for factor in data.factors)])
                assert np.allclose(scatter, (X - centre).T @ (X - centre), rtol=1e-12)
                assert np.allclose(nearest(data.centre), centre, rtol=1e-12)
                assert np.allclose(nearest(data.squared_scale), scale**2, rtol=1e-12)
                assert math.isclose(nearest(data.trace), (((X - centre) / scale) ** 2).sum())
                assert data.rank == np.linalg.matrix_rank(X - centre)
                assert len(data.factors) == (1 if n >= d else 2)


def test_each_bound_on_a_number_is_sharp():
    for name in [*NUMBERS, "scale"]:
        for sign in 1, -1:

            def moved(part, name=name, sign=sign):
                X, truth, witness = case(scale=(2, 3, 5))
                getattr(truth.precise, name)[1] += sign * part * getattr(truth.error, name)[1]
                return X, truth, witness

            is_sharp(moved, rf"the bound on {name}\[1\]")


def test_both_ends_of_an_enclosure_are_used():
    for name in NUMBERS[1:]:
        for sign in 1, -1:
            X, truth, witness = case()
            getattr(truth.precise, name)[1] += sign * getattr(truth.error, name)[1]
            refused((X, truth, witness), f"the bound on {name}")


def test_the_digits_of_a_number_are_sharp():
    def widened(part):
        X, truth, witness = case()
        truth.error.mean[1] = F(7, 3) / 10_001 * part
        return X, truth, witness

    is_sharp(widened, r"the digits of mean\[1\]")


def test_a_negative_root_is_refused():
    X, truth, witness = case()
    truth.precise.singular_values[0] *= -1
    truth.error.singular_values[0] *= -1
    refused((X, truth, witness), "the bound on singular_values")


def test_the_views_are_within_one_ulp():
    for name, index in ("singular_values", 1), ("mean", 0):  # both are 5
        for sign in 1, -1:
            X, truth, witness = case()
            getattr(truth, name)[index] += sign * 2 * math.ulp(5)
            refused((X, truth, witness), f"the float64 {name}")
    checker.confirm(*changed(case(), mean=np.array([5 + math.ulp(5), -7 / 3, 0])))
    refused(changed(case(), mean=np.array([5.0])), "the length of mean")
    refused(changed(case(), mean=np.zeros(4)), "the length of mean")
    for length in 1, 4:
        X, truth, witness = case()
        truth.error.mean = np.full(length, TINY)
        refused((X, truth, witness), "the length of mean")

    def far_view(part):
        X, truth, witness = case()
        truth.error.components[1] = F(1, 2**54)
        truth.components = AXES + np.array([[0, 0, 0], [0, 0, part * F(3, 2**54)], [0, 0, 0]])
        return X, truth, witness

    is_sharp(far_view, r"the float64 components\[1\]")


def test_a_view_may_overflow_only_if_its_value_does():
    class Overflowing(SimpleNamespace):
        @property
        def scale(self):
            raise OverflowError

    def overflowing(largest):
        X, truth, witness = case(scale=(1, largest, 1))
        return X, Overflowing(**vars(truth)), witness

    checker.confirm(*overflowing(2**1024))
    refused(overflowing(2**1023), "that scale overflows")


def test_the_count_for_a_share():
    def asking(share):
        return changed(case(k=2), share=share)

    is_sharp(lambda part: asking(F(74, 83) / (1 - part / 10**14)), "that the components retain")
    is_sharp(lambda part: asking(F(49, 83) / (1 - (2 - part) / 10**15)), "that fewer do not")
    refused(asking(F(74, 83) / (1 - F(1, 10**14))), "that the components retain")
    refused(changed(case(k=3), share=F(3, 4)), "that fewer do not")


def test_clusters():
    def with_gap(gap, clusters):
        return case((7, 5, 5 * F(math.sqrt(1 - gap))), clusters=clusters)

    is_sharp(lambda part: with_gap(2 * part / 10**4, (range(1), range(1, 3))), "the tie within")
    is_sharp(lambda part: with_gap((2 - part) / 10**4, None), r"the gap after the cluster range\(1, 2\)")
    refused(case((5, 5, 3), k=1), "the gap after")
    refused(case((7, 0, 0)), "the gap after")
    refused(case((7, 5, 0), clusters=(range(1), range(1, 3))), "the tie within")
    refused(case((7, 0, 0), clusters=(range(1), range(1, 4))), "that the clusters end")
    for clusters in [(0, 1)], [(0, 1), (2, 3)], [(1, 2)], [(0, 1), (1, 1), (1, 2)], [(0, 1), (1, 2), (2, 3)]:
        refused(case(k=2, clusters=tuple(range(*ends) for ends in clusters)), "that the clusters cover")
    refused(case(k=1, clusters=(range(1), range(1, 2), range(2, 3))), "that the clusters cover")
    refused(case(k=2, clusters=(range(2), range(2, 1), range(1, 2))), "that the clusters cover")


def test_each_eigenvalue_is_compared_with_the_one_before_it():
    def confirm(values, clusters):
        values = checker.rationals(values)
        checker.confirm_clusters(clusters, 4, SimpleNamespace(lower=values, upper=values), fmpq(1, 100))

    confirm([9, 7, 5, 5], (range(1), range(1, 2), range(2, 4)))
    with pytest.raises(ValueError, match="the gap after"):
        confirm([9, 7, 5, 5], (range(1), range(1, 2), range(2, 3), range(3, 4)))


def test_the_bound_on_an_axis_is_sharp():
    singles, tied, null = ((7, 5, 3), None), ((7, 5, 5), (range(1), range(1, 3))), ((7, 0, 0), None)
    for sigma, clusters in singles, tied, (null[0], tied[1]):
        for away in AXES[0], AXES[1], AXES[0] * F(3, 5) - AXES[1] * F(4, 5):

            def moved(part, sigma=sigma, clusters=clusters, away=away):
                X, truth, witness = case(sigma, clusters=clusters)
                truth.precise.components[1] += part * TINY * away
                return X, truth, witness

            is_sharp(moved, r"the bound on components\[1\]")


def test_tied_axes_may_turn_but_not_lean_on_each_other():
    def leaning(part):
        X, truth, witness = case((7, 5, 5), clusters=(range(1), range(1, 3)))
        truth.error.components[2] *= 2
        truth.precise.components[1] -= 3 * part * TINY * AXES[2]
        return X, truth, witness

    is_sharp(leaning, r"the orthogonality of components\[1, 2\]")
    X, truth, witness = case((7, 5, 5), clusters=(range(1), range(1, 3)))
    truth.precise.components = AXES[[0, 2, 1]]
    checker.confirm(*changed((X, truth, witness), components=floats(AXES[[0, 2, 1]])))


def test_the_form_of_the_axes():
    for error in -TINY, F(1, 10**4) + TINY:
        X, truth, witness = case()
        truth.error.components[2] = error
        refused((X, truth, witness), r"the digits of components\[2\]")
    for view in floats(AXES[:1]), floats(AXES[[0, 1, 2, 2]]):
        refused(changed(case(), components=view), "the shape of components")
    for columns in [0, 1], [0, 1, 2, 2]:
        X, truth, witness = case()
        truth.precise.components = AXES[:, columns]
        refused((X, truth, witness), "the shape of components")
    for count in 1, 4:
        X, truth, witness = case()
        truth.error.components = np.full(count, TINY)
        refused((X, truth, witness), "the shape of components")
    X, truth, witness = case()
    truth.precise.components[2] *= -1
    truth.components[2] *= -1
    refused((X, truth, witness), r"the sign of components\[2\]")


def test_a_bad_witness_confirms_nothing():
    def witnessed(variances, axes):
        X, truth, witness = case()
        vars(witness.precise).update(explained_variance=np.array(variances) * F(1, 4), components=axes)
        return X, truth, witness

    checker.confirm(*witnessed([9, 49, 25], AXES[[2, 0, 1]]))
    refused(witnessed([-(10**6)] * 3, AXES * F(2, 3)), "the witness: its residuals")  # ρ is never negative
    refused(witnessed([49, 25], AXES[:2]), "the witness: it has the wrong shape")
    refused(witnessed([49, 25, 9], AXES[:, [0, 1, 2, 2]]), "the witness: it has the wrong shape")
    refused(witnessed([49, 25, 25], AXES[[0, 1, 1]]), "the witness: its axes")
    refused(witnessed([49, 25, 0], AXES * np.array([[1], [1], [0]])), "the witness: its axes")
    refused(witnessed([49 + F(9, 2) * (1 + HAIR), 25, 9], AXES), "the witness: its residuals")
    residual = 3 - F(4 * 83, 2**266)  # which makes τ₃ = 2ρ exactly, for 80 digits are 266 bits
    refused(witnessed([49, 25, 9 - residual], AXES), "the witness: its residuals")
    refused(witnessed([49 + F(9, 2) * (1 - HAIR), 25, 9], AXES), "the bound on")


def test_the_enclosure_is_the_one_that_the_theorems_give():
    """On a rough witness every term of each formula counts. The formulas are evaluated again in floats."""
    for sigma, wide in ((7, 5, 3), False), ((7, 5, 0), False), ((7, 5, 3), True):
        X, truth, witness = case(sigma, wide=wide)
        data, r, d = checker.read(Table(X), truth), truth.rank, X.shape[1]
        witness.precise.components += np.arange(3 * d).reshape(3, d) * F(1, 10**5)
        witness.precise.explained_variance += F(1, 1000)
        witness.digits = 5
        proven, norm = checker.enclose(data, witness, 4), np.linalg.norm

        A, V = floats(X - truth.precise.mean), floats(witness.precise.components[:r].T)
        S, tau = A.T @ A, floats(witness.precise.explained_variance[:r] * 4)
        eta = norm(V.T @ V - np.eye(r))
        rho = norm(S @ V - V * tau) + 6 * S.trace() / 2**17 + (S.trace() + tau[0]) * eta
        upper = np.append(tau + 2 * rho, [0] * (d - r))
        assert np.allclose(nearest(proven.upper), upper, rtol=1e-11, atol=0)
        assert np.allclose(nearest(proven.lower), upper - 4 * rho * (upper > 0), rtol=1e-11, atol=0)

        axes = np.arange(3 * d).reshape(3, d) % 5 + 1
        sines = [0, *(rho / (tau[k] - upper[k + 1]) for k in range(min(r, d - 1))), *[0] * d]
        for cluster in range(1), range(1, 2), range(2), range(1, r), range(2, 3 if r == 3 else d):
            own, span = axes[cluster.start : cluster.stop], V[:, cluster.start : cluster.stop]
            outside = own - own @ span @ span.T if cluster.start < r else own @ V @ V.T
            drift = sines[cluster.start] + sines[cluster.stop] + 3 * eta
            found = nearest(checker.distances_to_span(checker.rationals(axes), cluster, proven))
            assert np.allclose(found, norm(outside, axis=1) + drift * norm(own, axis=1), rtol=1e-11, atol=0)


def test_roots_are_rounded_up():
    for x in [fmpq(2, 10**41), fmpq(10**41 + 1, 7), *(fmpq(p, q) for p in range(1, 20) for q in (1, 3, 7))]:
        for bits in 0, 1, 9, 70:
            assert x <= checker.root_above(x, bits) ** 2 <= x * (1 + fmpq(1, 2**bits)) ** 2
    assert checker.root_above(fmpq(9, 4), 5) == fmpq(3, 2)
    assert checker.norm(checker.rationals([0, 0])) == 0
