"""Each source gives what it promises, whether drawn or climbed to, and gives it on its own."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from reference.arithmetic import EXACT, FLOAT64, Irrational, rounded
from reference.minimal import by_svd
from theorems import given, kit, specimens
from theorems.kit import equal, theorem
from theorems.kit.climbing.moves import Moves
from theorems.kit.climbing.points import Space
from theorems.kit.sampling import Reach, draw
from theorems.notation import centred


def condition(A):
    values = np.linalg.svd(A.astype(float), compute_uv=False)
    return values[0] / values[-1]


def spectrum(S):
    return np.linalg.eigvalsh(S.astype(float))


def is_definite(A, condition):
    return 0 < spectrum(A)[-1] < 1.001 * condition * spectrum(A)[0]


def is_orthonormal(U):
    return np.array_equal(U.T @ U, np.eye(len(U.T)))


# Each source, and what it promises of its exact value A in d dimensions with n samples.
SOURCES = {
    "data": (given.data(), lambda A, d, n: A.shape == (d, n)),
    "centred": (given.data(centred=True), lambda A, d, n: not A.sum(axis=1).any()),
    "conditioned": (given.data(condition=10), lambda A, d, n: n >= d and condition(A) <= 10),
    "centred, conditioned": (given.data(centred=True, condition=3), lambda A, d, n: condition(A) <= 3),
    "cloud": (given.cloud(varying=True), lambda A, d, n: centred(A).any()),
    "full cloud": (given.cloud(full_rank=True), lambda A, d, n: n > d and condition(centred(A)) < 1.001e6),
    "linear_map": (given.linear_map(condition=5), lambda A, d, n: A.shape == (n, d) and condition(A) <= 5),
    "symmetric": (given.symmetric(), lambda A, d, n: np.array_equal(A, A.T)),
    "invertible": (given.symmetric(condition=4), lambda A, d, n: condition(A) < 4.000001),
    "semidefinite": (given.semidefinite(), lambda A, d, n: spectrum(A)[0] >= -1e-14 * spectrum(A)[-1]),
    "definite": (given.positive_definite(condition=8), lambda A, d, n: is_definite(A, 8)),
    "number": (given.number(), lambda A, d, n: A != 0),
    "share": (given.share(), lambda A, d, n: 0 < A < 1),
    "positive": (given.positive("n"), lambda A, d, n: (A > 0).all()),
    "between": (given.between("d"), lambda A, d, n: (abs(A) <= 1).all()),
    "vector": (given.vector().at_least(d=3, n=4), lambda A, d, n: A.any() and d >= 3 and n >= 4),
    "real": (given.real("n"), lambda A, d, n: A.shape == (n,)),
    "matrix": (given.matrix("n", "d"), lambda A, d, n: A.shape == (n, d)),
    "unit_vector": (given.unit_vector(), lambda A, d, n: A @ A == 1),
    "frame": (given.frame(), lambda A, d, n: is_orthonormal(A)),
    "proper": (given.frame(proper=True).at_least(k=2), lambda A, d, n: 2 <= len(A.T) < d),
    "orthogonal": (given.orthogonal(), lambda A, d, n: is_orthonormal(A.T)),
    "spread_columns": (given.spread_columns(), lambda A, d, n: condition(centred(A.T)) < 1000),
    "descending": (given.descending(), lambda A, d, n: list(A) == sorted(abs(A), reverse=True)),
    "count": (given.count(), lambda A, d, n: 1 <= A < min(d, n)),
    "ddof": (given.ddof(), lambda A, d, n: 0 <= A < n),
    "permutation": (given.permutation(), lambda A, d, n: sorted(A) == list(range(n))),
}  # fmt: skip


def arguments(**sources):
    return theorem(**sources)(lambda: []).arguments


def exactly(sources, inputs):
    return {name: EXACT.array(source.read(inputs[name])) for name, source in sources.items()}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_keeps_its_promise_when_drawn_and_after_any_change(name):
    source, promise = SOURCES[name]
    sources = arguments(sizes=given.matrix("d", "n"), A=source)
    space = Space(sources)
    moves = Moves(space, Reach(6, 9), np.random.default_rng(0))
    for seed in range(12):
        inputs = draw(sources, 3 + seed % 3, 4 + seed % 4, seed, detail=seed % 4, planted=False)
        point = space.point(inputs) if seed % 2 else moves.fresh(space.point(inputs))
        for _ in range(8):
            point = moves.near(point)
        for each in inputs, space.exact_inputs(point, 2**53):
            values = exactly(sources, each)
            assert promise(values["A"], *values["sizes"].shape)


def test_any_sources_can_be_climbed_together():
    sources = arguments(
        **{name: source for name, (source, _) in SOURCES.items()}, other=given.number(like="share")
    )
    space = Space(sources)
    moves = Moves(space, Reach(5, 7), np.random.default_rng(0))
    point = space.point(draw(sources, 4, 5))
    for _ in range(1000):
        point = moves.near(point)
    values = exactly(sources, space.exact_inputs(point, 2**53))
    assert all(promise(values[name], *values["data"].shape) for name, (_, promise) in SOURCES.items())


def test_every_pair_of_sources_shares_only_its_sizes():
    """What is drawn beside an input changes nothing of it, and two of one kind are not copies."""

    def drawn(seed, **sources):
        return exactly(arguments(**sources), draw(arguments(**sources), 4, 5, seed))

    alone = {name: drawn(0, second=source)["second"] for name, (source, _) in SOURCES.items()}
    for first, second in product(SOURCES, repeat=2):
        sources = arguments(first=SOURCES[first][0], second=SOURCES[second][0])
        assert np.array_equal(sources["second"].read(draw(sources, 4, 5, 0)["second"]), alone[second])
    for source, _ in SOURCES.values():
        pairs = [drawn(seed, first=source, second=source) for seed in range(12)]
        assert sum(not np.array_equal(*pair.values()) for pair in pairs) >= 4


def test_no_two_planted_inputs_share_their_axes():
    planted = {name: source for name, (source, _) in SOURCES.items() if source.plants}
    sources = arguments(**planted, lam=given.eigenvalues("data"))
    axes = [str(abs(each.components)) for each in draw(sources, 4, 5, detail=5).values()]
    assert len(set(axes)) == len(planted)


def test_inputs_are_related_when_that_is_asked_for():
    sources = arguments(
        k=given.count("d"),
        X=given.data(),
        U=given.frame(width="k", near="X"),
        V=given.frame("U"),
        M=given.positive_definite("U"),
        F=given.data(like="X"),
    )
    near = 0
    for seed in range(30):
        k, X, U, V, M, F = exactly(sources, draw(sources, 4, 5, seed)).values()
        assert (len(U.T), len(V), len(M)) == (k, k, k)
        assert abs(F).max() <= 2 * (abs(X).max() or 1)
        near += U[:, 0] @ X @ X.T @ U[:, 0] > 0.99 * spectrum(X @ X.T)[-1]
    assert near >= 8


def test_a_default_run_reaches_large_and_special_inputs_and_favours_small_ones():
    seen = []

    @theorem(X=given.data(), U=given.frame(), x=given.vector(), A=given.positive_definite())
    def watched(X, U, x, A):
        seen.append((X, U, x, A))
        yield equal("", 0, 0)

    for seed in range(2):
        kit.run(watched, "float64", seed=seed)
    assert np.max([X.shape for X, *_ in seen], axis=0).tolist() == [12, 40]
    assert sum(len(X) <= 4 for X, *_ in seen[:100]) > 30
    large = [example for example in seen if len(example[0]) > 6]
    assert any(is_definite(X @ X.T, 1) for X, *_ in large)
    assert any(len(U) == len(U.T) for _, U, *_ in large)
    assert any(len(set(x)) == 1 for *_, x, _ in large)
    assert any(condition(A) > 1e5 for *_, A in large)


def test_the_options_of_a_pca_reach_the_planted_answer_and_the_computed_one():
    pca = given.pca(by_svd, keep="share", ddof="ddof")

    @theorem(
        X=given.cloud(varying=True), share=given.share(), ddof=given.ddof(), k=pca.count(), v=pca.variances()
    )
    def outputs(k, v, ddof: int):
        yield equal("", [k, v[0]], [2, 81], 81)

    inputs = {"X": specimens.G, "share": "9/10", "ddof": 0}
    assert [kit.attempt(outputs, inputs, each).problem for each in (EXACT, FLOAT64)] == ["", ""]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: arguments(x=given.vector("k")), "an earlier count or frame"),
        (lambda: arguments(F=given.perturbation("X")), "not an earlier input"),
        (lambda: arguments(k=given.count("n"), U=given.frame(width="k")), "may exceed d"),
        (lambda: arguments(A=given.matrix(), T=given.symmetric_near("A")), "must then be given.symmetric"),
        (lambda: arguments(U=given.frame(), V=given.orthogonal(near="U")), "must then be given.orthogonal"),
        (lambda: given.frame(width="k", proper=True), "ask it of the other"),
        (lambda: given.vector().at_least(k=2), "is for a count"),
        (lambda: given.data(condition=1), "from 2 to"),
    ],
)
def test_what_a_source_cannot_give_is_refused(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()


def test_log_and_exp_are_as_precise_as_their_arithmetic():
    for arithmetic in FLOAT64, rounded(50):
        x = arithmetic.array([Fraction(1, 3), 2])
        assert max(abs(arithmetic.exp(arithmetic.log(x)) - x)) <= 8 * float(arithmetic.roundoff)
    assert str(rounded(30).log(2)).startswith("0.69314718055994530941723212145")
    assert (EXACT.log(1), EXACT.exp(0)) == (0, 1)
    for function in EXACT.log, EXACT.exp:
        with pytest.raises(Irrational):
            function(2)


def test_a_real_is_sometimes_0_and_a_claim_that_needs_more_is_not_proved():
    @theorem(x=given.real("d"))
    def has_a_length(x):
        yield kit.less("0 < x·x", 0, x @ x)

    assert kit.run(has_a_length, "exact", shrinks=0).status == "failed"
    assert not kit.prove(has_a_length).proved


def test_a_pca_gets_the_samples_that_its_ddof_needs_and_a_count_that_the_body_does_not_take():
    @theorem(X=given.cloud(), k=given.count(), v=given.pca(by_svd, keep="k", ddof=3).variances())
    def variances_are_not_negative(v):
        yield kit.at_most("0 ≤ v", 0, v)

    assert [result.status for result in kit.check(variances_are_not_negative, examples=3)] == ["held"] * 3


def test_a_ddof_that_is_not_whole_is_refused_and_not_cut_short():
    @theorem(X=given.cloud(), t=given.share(), v=given.pca(by_svd, ddof="t").variances())
    def variances_are_not_negative(v):
        yield kit.at_most("0 ≤ v", 0, v)

    failure = kit.run(variances_are_not_negative, "exact", examples=1, shrinks=0).failure
    assert "ddof must be a whole number" in failure.problem


def test_one_name_may_stand_alone_in_uses():
    assert kit.used(theorem(uses="ky_fan")(lambda: [])) == kit.used(theorem(uses=["ky_fan"])(lambda: []))


@pytest.mark.parametrize("data", [given.data(), given.cloud(), given.linear_map()])
def test_an_axis_near_data_may_be_as_long_as_either_side(data):
    claim = theorem(X=data, u=given.unit_vector(near="X"), V=given.frame("n", near="X"))(lambda: [])
    for seed in range(8):
        inputs = draw(claim.arguments, 3, 5, seed)
        assert (len(inputs["u"]), len(inputs["V"])) == (3, 5)
        assert (inputs["V"].T @ inputs["V"] == np.eye(len(inputs["V"].T))).all()


@pytest.mark.parametrize("other", [given.symmetric("n"), given.vector(), given.number()])
def test_an_axis_cannot_be_near_what_has_no_axes_of_its_length(other):
    with pytest.raises(TypeError, match="a matrix with d rows or columns"):
        theorem(A=other, u=given.unit_vector(near="A"))
