import sys
from fractions import Fraction

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from reference.arithmetic import FLOAT64
from reference.minimal import by_svd
from theorems import given, kit
from theorems.kit import at_most, equal, pitfall, refuted, theorem
from theorems.kit.runner import replay
from theorems.kit.trials import on_data
from theorems.notation import det, norm2, size, sqrt
from theorems.specimens import CROSS, ISO
from theorems.spectra import pencil


def squares():
    @theorem(x=given.vector(), t=given.number())
    def scaling(x, t):
        yield equal("‖tx‖² = t²‖x‖²", norm2(x * t), t**2 * norm2(x), t**2 * norm2(x))
        yield at_most("x₁² ≤ ‖x‖²", x[0] ** 2, norm2(x), norm2(x))

    scaling.example(x=[3, 4], t=2)
    return scaling


def problem(claim, arithmetic="exact"):
    result = kit.run(claim, arithmetic, examples=5, shrinks=5)
    assert result.status == "failed"
    return result.failure.problem


def test_a_true_theorem_holds_in_each_arithmetic():
    results = kit.check(squares(), examples=10)
    assert [(r.arithmetic, r.status, r.examples) for r in results] == [
        (a, "held", 10) for a in kit.ARITHMETICS
    ]
    assert results[0].steps == {"‖tx‖² = t²‖x‖²": 10, "x₁² ≤ ‖x‖²": 10}


@pytest.mark.parametrize("arithmetic", kit.ARITHMETICS)
def test_a_false_theorem_fails_on_a_small_input_that_replays(arithmetic):
    @theorem(X=given.data(), lam=given.eigenvalues())
    def rank_one(X, lam):
        yield equal("λ₁ = tr S", lam[0], norm2(X), norm2(X))

    failure = kit.run(rank_one, arithmetic).failure
    assert failure.step == "λ₁ = tr S"
    assert [[type(entry) for entry in row] for row in failure.inputs["X"]] == [[int, int], [int, int]]
    assert replay(rank_one, failure.inputs, arithmetic)[0].failure.problem == failure.problem


def test_the_shapes_of_one_example_fit_together():
    @theorem(A=given.matrix("d", "n"), x=given.vector("n"), y=given.vector("d"))
    def adjoint(A, x, y):
        yield equal("y·Ax = Aᵀy·x", y @ (A @ x), (A.T @ y) @ x, size(A) * size(x) * size(y))

    assert {result.status for result in kit.check(adjoint, examples=10)} == {"held"}


def test_a_hypothesis_strategy_is_an_input_too():
    @theorem(n=st.integers(0, 1000), x=st.fractions(), u=given.unit_vector())
    def small(n: int, x, u):
        assume(n != 3)
        yield at_most("n ≤ 9", len(range(n)), 9 * norm2(u), 1)

    assert kit.run(small, "float64").failure.inputs == {"n": 10, "x": 0, "u": [1]}
    assert not small.takes_data


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda x: None, "yields no step"),
        (lambda x: iter([]), "yields no step"),
        (lambda x: [equal("nothing", x[:0], 0)], "yields no step"),
        (lambda x: [True], "yields steps such as equal"),
        (lambda x: [equal(x, x, 1)], 'such as equal("name"'),
        (lambda x: equal("", x, x), "yield in place of return"),
        (lambda x: [x[99]], "IndexError"),
        (lambda x: sys.exit(0), "SystemExit"),
        (lambda x: assume(False), "no step was reached"),
        (lambda x: [equal("", det(x), 0)], "no determinant"),
        (lambda x: [equal("", x / 0, x / 0)], "NaN or infinite"),
    ],
)
def test_a_body_that_checks_nothing_fails(body, cause):
    assert cause in problem(theorem(x=given.vector())(body), "float64")


def test_a_step_with_no_scale_allows_no_rounding_and_says_so():
    claim = theorem(t=st.just("1/49"))(lambda t: [equal("49t = 1", 49 * t, 1)])
    assert "with the scale 0 no rounding is allowed" in problem(claim, "float64")
    assert kit.run(claim, "exact").status == "held"


def test_inputs_that_cannot_be_drawn_fail():
    assert "no example could be drawn" in problem(theorem(x=st.nothing())(lambda x: [equal("", x, x)]))


def test_exact_arithmetic_stops_at_an_irrational_number():
    @theorem(t=st.integers(2, 3))
    def roots(t):
        yield equal("t = t", t, t)
        yield equal("(√t)² = t", sqrt(t) ** 2, t, t)

    result = kit.run(roots, "exact")
    assert (result.status, result.examples, result.partial, result.steps) == ("held", 2, 2, {"t = t": 2})
    roots.example(t=2)
    assert "square root of 2 is irrational" in problem(roots)


def test_an_arithmetic_that_reaches_no_step_is_not_reported_as_held():
    roots = theorem(t=st.integers(2, 3))(lambda t: [equal("(√t)² = t", sqrt(t) ** 2, t, t)])
    assert [result.arithmetic for result in kit.check(roots)] == ["float64", "mpmath"]
    with pytest.raises(ValueError, match="no step can be checked exactly"):
        replay(roots, {"t": 2}, "exact")
    roots.example(t=4)
    assert kit.run(roots, "exact").examples == 1


def test_a_tie_has_no_exact_eigenvectors_to_offer():
    claim = theorem(X=given.data())(lambda X: [equal("", pencil(X @ X.T, X @ X.T, 1)[0], 1)])
    assert "repeated eigenvalue" in kit.attempt(claim, {"X": ISO}).irrational


@pytest.mark.parametrize(
    ("witness", "cause"),
    [
        ({"at": "x₁² ≤ ‖x‖²", "x": [1, 1]}, "refutes nothing"),
        ({"at": "a misprint"}, "no step has this name"),
        ({"at": "x₁² ≤ ‖x‖²", "x": []}, "IndexError"),
        ({"at": "x₁² ≤ ‖x‖²", "instead": lambda x: x[1] - 4, "sides": (9, 1)}, "are 9 and 0, not 9 and 1"),
        ({"at": "x₁² ≤ ‖x‖²", "instead": lambda x: 0.5}, "holds the float64"),
        ({"at": "x₁² ≤ ‖x‖²", "instead": lambda x: x[99]}, "IndexError"),
        ({"at": "x₁² ≤ ‖x‖²", "instead": lambda x: sqrt(x[0])}, "square root of 3 is irrational"),
        ({"at": "x₁² ≤ ‖x‖²", "instead": lambda x: 0, "sides": (9, "none")}, "'none'"),
    ],
)
def test_a_witness_must_fail_for_the_reason_that_it_gives(witness, cause):
    claim = squares()
    claim.fails("why", **witness)
    assert cause in problem(claim)


def test_a_wrong_variant_is_refuted_only_where_the_true_step_holds():
    claim = theorem(t=given.number())(lambda t: [at_most("t ≤ |t|", t, abs(t)), at_most("t ≤ 1", t, 1)])
    claim.fails("why", at="t ≤ 1", instead=lambda t: 0, t=2)
    assert "the true step is false here too" in kit.refutation(claim, claim.witnesses[0]).problem


def test_a_sound_witness_exposes_both_sides():
    claim = squares()
    claim.fails("The factor is squared.", at="‖tx‖² = t²‖x‖²", instead=lambda x, t: t * norm2(x), t="1/2")
    verdict = kit.refutation(claim, claim.witnesses[0]).verdicts[-1]
    assert (verdict.held, verdict.left, verdict.right) == (False, Fraction(25, 4), Fraction(25, 2))


def test_a_worked_example_must_be_whole():
    claim = squares()
    claim.example(x=[3, 4])
    assert "no value was given for t" in problem(claim)
    solved = theorem(X=given.data(), lam=given.eigenvalues())(lambda lam: [at_most("", 0, lam)])
    solved.example(X=CROSS.X.T)
    assert "must be written out" in problem(solved)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (lambda a: [equal("true", a, 2)], "refutes nothing"),
        (lambda a: [refuted(equal("true", a, 2), sides=(2, 2))], "not refuted"),
        (lambda a: [refuted(equal("false", a, 3), sides=(2, 4))], "not 2 and 4"),
        (
            lambda a: [equal("hypothesis", a, 1), refuted(equal("false", a, 3), sides=(2, 3))],
            "2 = 1 is false",
        ),
    ],
)
def test_a_pitfall_needs_its_hypotheses_and_its_exact_sides(steps, cause):
    assert cause in problem(pitfall(a=2)(steps))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: theorem(x=given.vector())(lambda x, y: []), "where y comes from"),
        (lambda: theorem(x=3), "x must come from"),
        (lambda: theorem(S=lambda X: X, X=given.data()), "not an earlier argument"),
        (lambda: theorem(X=given.cloud), r"write cloud\(\)"),
        (lambda: theorem(Y=given.data(), lam=given.eigenvalues()), "from X, which is not an earlier"),
        (lambda: theorem(X=given.cloud(), lam=given.eigenvalues()), "must then be given.data"),
        (lambda: theorem(X=given.symmetric(), U=given.singular_vectors()), "must then be given.data"),
        (lambda: theorem(S=given.data(), lam=given.spectrum()), "must then be given.symmetric"),
        (lambda: theorem(X=given.data(), m=given.pca(by_svd).mean()), "must then be given.cloud"),
        (lambda: squares().example(z=1), "no argument named z"),
        (lambda: kit.run(squares(), "float32"), "must be one of"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake()


def test_centred_data_has_the_same_answers_about_its_mean_and_about_the_origin():
    @theorem(X=given.data(centred=True), lam=given.eigenvalues(), variances=given.pca(by_svd).variances())
    def both(X, lam, variances):
        yield equal("", sum(lam), sum(variances) * (len(X.T) - 1), norm2(X))

    assert [result.status for result in kit.check(both, examples=10)] == ["held"] * 3


@pytest.mark.filterwarnings("ignore:Using `assume` outside")
def test_an_example_that_is_assumed_away_is_neither_a_failure_nor_evidence():
    @theorem(n=st.integers(0, 3))
    def positive(n):
        assume(n)
        yield at_most("1 ≤ n", 1, n)

    assert [(result.status, result.examples) for result in kit.check(positive)] == [("held", 3)] * 3
    with pytest.raises(ValueError, match="do not meet its assume"):
        replay(positive, {"n": 0}, "exact")
    positive.example(n=0)
    assert "do not meet its assume" in problem(positive)


def test_an_exception_gives_the_line_that_raised_it():
    claim = theorem(x=given.vector())(lambda x: [det(x)])
    assert problem(claim).endswith(f"(line {claim.body.__code__.co_firstlineno})")


def test_a_claim_about_the_next_eigenvalue_is_not_tried_on_a_square_frame():
    sources = {"S": given.symmetric(), "lam": given.spectrum(), "U": given.frame()}
    next_one = theorem(**sources)(lambda lam, U: [at_most("", lam[len(U.T)], lam[0], size(lam))])
    assert {result.status for result in kit.check(next_one, examples=8)} == {"held"}
    assert not on_data(next_one, CROSS.X, FLOAT64).problem
    two_on = theorem(**sources)(lambda lam, U: [at_most("", lam[len(U.T) + 1], lam[0], size(lam))])
    assert "IndexError" in kit.run(two_on, "float64", shrinks=0).failure.problem
