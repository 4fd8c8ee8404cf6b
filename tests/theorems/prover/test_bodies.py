"""A body that could tell a symbol from a number, or change one, proves nothing by it.

Each step here that is named "false" is false on numbers, and would hold on symbols if the trick worked.
"""

import contextlib
import copy
import functools
import math
import operator

import numpy as np
import pytest
from hypothesis import assume

from reference.arithmetic import FLOAT64
from theorems import given, kit, notation
from theorems.kit import at_most, equal, theorem
from theorems.kit.sampling import draw
from theorems.notation import norm2, size, trace
from theorems.prover.signs import POSITIVE
from theorems.spectra import norm

TRICKS = []
SEEN = []
CALLS = 0


def trick(reason):
    def register(body):
        TRICKS.append(pytest.param(body, reason, id=body.__name__))

    return register


def claim_of(body):
    return theorem(x=given.vector(), u=given.unit_vector())(body)


def is_array(x):
    return isinstance(x, np.ndarray)


def double(x):
    x *= 2


@trick("branches")
def branches_on_a_size(x, u):
    yield equal("false", 0, 1 if len(x) > 2 else 0)


@trick("branches")
def branches_on_a_value(x, u):
    yield equal("false", 0, 1 if x @ x else 0)


@trick("branches")
def compares_shapes(x, u):
    yield equal("false", 0, int(x.shape == (3,) or 0))


@trick("branches")
def looks_in_a_list(x, u):
    yield equal("false", 0, len(x) in [3, 4])


@trick("branches")
def compares_tuples_of_unknowns(x, u):
    largest = norm(np.outer(x, x))
    yield equal("false", True, (largest,) == (2 * largest,))


@trick("branches")
def looks_for_a_scale_in_a_list(x, u):
    scale = size(x)
    yield equal("false", True, scale + 1 in [scale])


@trick("branches")
def looks_in_a_set(x, u):
    yield equal("false", 0, len(x) in {3, 4})


@trick("loops")
def loops_over_entries(x, u):
    yield equal("false", 0, sum(1 for _ in x))


@trick("needs the value")
def loops_over_a_range(x, u):
    yield equal("false", 0, sum(range(len(x))))


@trick("needs the value")
def reads_the_text(x, u):
    yield equal("false", False, f"{len(x)}" == "3")


@trick("needs the value")
def reads_the_text_the_old_way(x, u):
    yield equal("false", False, "%s" % len(x) == "3")  # noqa: UP031


@trick("`is`")
def tests_identity(x, u):
    yield equal("false", False, len(x) is len(u))


@trick("`is`")
def tests_for_none(x, u):
    if x.base is None or x.base is not None:
        yield equal("false", 0, 1)


@trick("`isinstance`")
def asks_the_type(x, u):
    yield equal("false", False, isinstance(x, np.ndarray))


@trick("`isinstance`")
def has_a_helper_ask(x, u):
    yield equal("false", False, is_array(x))


@trick("`type`")
def calls_type(x, u):
    yield equal("false", False, type(x) == np.ndarray)  # noqa: E721


@trick("`hasattr`")
def probes_an_attribute(x, u):
    yield equal("false", False, hasattr(x, "dtype"))


@trick("no `dtype`")
def reads_the_dtype(x, u):
    yield equal("false", 0, x.dtype.itemsize)


@trick("private name")
def reads_the_class(x, u):
    yield equal("false", False, x.__class__.__name__ == "ndarray")


@trick("private name")
def reads_the_class_in_a_format(x, u):
    yield equal("false", False, "ndarray" in "{.__class__}".format(x))  # noqa: UP032


@trick("not plainly 0")
def compares_a_function_with_itself(x, u):
    yield equal("false", 0, 1 if double == double and np == np else 0)


@trick("iterator")
def uses_up_a_generator(x, u):
    entries = (entry for entry in (x[0], u[0]))
    notation.dot(entries, (1, 1))
    yield equal("false", sum(entries), x[0] + u[0])


@trick("a bool is not")
def adds_booleans(x, u):
    yield equal("false", np.abs(True) + np.abs(True), 2)


@trick("`refuted`")
def calls_a_true_step_refuted(x, u):
    yield kit.refuted(equal("false", x, x), sides=(0, 1))


@trick("`match`")
def matches_a_class(x, u):
    match x:
        case np.ndarray():
            yield equal("false", 0, 1)


@trick("`try`")
def catches_the_guard(x, u):
    try:
        entries = len(list(x))
    except Exception:
        entries = 0
    yield equal("false", 0, entries)


@trick("`try` or `with`")
def suppresses_the_guard(x, u):
    entries = 0
    with contextlib.suppress(Exception):
        entries = len(list(x))
    yield equal("false", 0, entries)


@trick("`import`")
def imports_its_own(x, u):
    from numpy import ndim

    yield equal("false", 0, ndim(x))


@trick("`numpy.ndim`")
def lets_numpy_wrap_a_symbol(x, u):
    yield equal("false", 0, np.ndim(x))


@trick("`math.isfinite`")
def calls_compiled_code(x, u):
    yield equal("false", False, math.isfinite(x @ x))


@trick("changes")
def changes_an_alias(x, u):
    v = u
    v *= 2
    yield equal("false", u @ u, 1)


@trick("changes")
def changes_a_view(x, u):
    u[::-1][0] = 2
    yield equal("false", u @ u, 1)


@trick("changes")
def scales_an_unknown_view(x, u):
    view = u[::-1]
    view *= 2
    yield equal("false", u @ u, 1)


@trick("changes")
def has_a_helper_change_it(x, u):
    double(u)
    yield equal("false", u @ u, 1)


@functools.wraps(norm2)
def norm2_of_double(x):
    x *= 2
    return x @ x


@trick("changes")
def has_a_wrapper_of_the_notation_change_it(x, u):
    norm2_of_double(u)
    yield equal("false", u @ u, 1)


@trick("no `fill`")
def changes_it_by_a_method(x, u):
    u.fill(2)
    yield equal("false", u @ u, 1)


@trick("`numpy.add`")
def has_numpy_change_it(x, u):
    np.add(u, u, out=u)
    yield equal("false", u @ u, 1)


@trick("raises TypeError")
def gives_a_reduction_an_output(x, u):
    np.outer(x, x).max(0, u)
    yield equal("false", u @ u, 1)


@trick("raises TypeError")
def gives_a_product_an_output(x, u):
    np.dot(np.outer(x, x), x, u)
    yield equal("false", u @ u, 1)


@trick("mixes symbols with a list")
def repeats_a_list(x, u):
    items = alias = [0]
    alias *= len(x)
    yield equal("false", len(items), 1)


@trick("mixes symbols with a generator")
def uses_up_an_iterator(x, u):
    items = (i for i in (1, 2))
    max(items)
    yield equal("false", sum(items), 3)


@trick("mixes symbols with a generator")
def lets_the_notation_use_it_up(x, u):
    items = (i for i in (1, 2))
    notation.distance_to_others(items, np.eye(2)[0])
    yield equal("false", sum(items), 3)


@trick("`SEEN`")
def remembers_in_a_list(x, u):
    SEEN.append(0)
    yield at_most("false", len(SEEN), 1)


@trick("`global`")
def counts_its_runs(x, u):
    global CALLS
    CALLS += 1
    yield at_most("false", CALLS, 1)


def _counting():
    calls = 0

    def counts_in_a_closure(x, u):
        nonlocal calls
        calls += 1
        yield at_most("false", calls, 1)

    return counts_in_a_closure


def _closing_over(test):
    def closes_over_a_test(x, u):
        yield equal("false", False, test(x))

    return closes_over_a_test


trick("`nonlocal`")(_counting())
trick("`isinstance`")(_closing_over(is_array))
trick("`test`")(_closing_over(functools.partial(operator.is_not, None)))


@trick("`a default`")
def hides_it_in_a_default(x, u):
    yield equal("false", 0, _with_default(x))


def _with_default(x, test=np.ndim):
    return test(x)


@trick("has ")
def copies(x, u):
    yield equal("false", copy.copy(x), 0)


@trick("branches")
def repeats_a_name_after_a_branch(x, u):
    yield equal("false", 0, 0)
    if len(x) > 2:
        yield equal("false", 0, 1)


@trick("branches")
def repeats_a_name_in_a_loop(x, u):
    for i in (0, 1):
        yield equal("false", 0, 1 if i and len(x) > 2 else 0)


@trick("branches")
def repeats_a_name_from_a_variable(x, u):
    name = "false"
    yield equal("false", 0, 0)
    if len(x) > 2:
        yield equal(name, 0, 1)


@trick("not plainly 0")
def repeats_a_name(x, u):
    yield equal("false", 0, 0)
    yield equal("false", 0, 1)
    yield equal("false", 0, 0)


@pytest.mark.parametrize(("body", "reason"), TRICKS)
def test_a_trick_proves_nothing(body, reason):
    claim = claim_of(body)
    [step] = kit.prove(claim).steps
    assert (step.name, step.proved) == ("false", False)
    assert reason in step.reason
    trials = [kit.attempt(claim, draw(claim.arguments, 3, 3, seed), FLOAT64) for seed in range(2)]
    assert trials[-1].step == "false"


def test_a_body_cannot_reach_the_workings_of_a_symbol():
    @theorem(t=given.number())
    def claim(t):
        t.learn(POSITIVE)
        yield at_most("false", 0, t)

    assert [step.reason for step in kit.prove(claim).steps] == ["claim has the private name `learn`"]


def test_a_definition_is_held_to_the_same_rules():
    @theorem(u=given.unit_vector(), nothing=lambda u: u.fill(2))
    def claim(u):
        yield equal("false", u @ u, 1)

    assert kit.prove(claim).proved == 0


def square_length(x, power=1, *, times=1):
    return times * norm2(x) ** power


def test_helpers_closures_and_modules_are_followed():
    two, helper = 2, square_length

    def more_steps(x):
        yield equal("from a generator", x, x)

    @theorem(x=given.vector())
    def claim(x):
        def form(y: kit.Vector | None) -> kit.Scalar:
            return notation.dot(y, y)

        for i, y in enumerate([x, -x]):
            yield kit.equal(f"sign {i}", two * form(y), helper(y, times=2))
        yield from more_steps(x)

    assert [(step.name, step.proved) for step in kit.prove(claim).steps] == [
        ("sign 0", True),
        ("sign 1", True),
        ("from a generator", True),
    ]


def test_an_unknown_value_spoils_one_step_and_a_stop_all_that_follow():
    @theorem(A=given.matrix())
    def claim(A):
        yield at_most("unknown", norm(A) ** 2, norm2(A), size(A) ** 2)
        yield equal("before", trace(A), trace(A.T), norm(A))
        if len(A) > 1:
            yield equal("inside", A, A)
        yield equal("after", A, A)

    first = claim.body.__code__.co_firstlineno
    assert [(step.name, step.proved, step.reason, step.line - first) for step in kit.prove(claim).steps] == [
        ("unknown", False, "`norm` is not algebra", 2),
        ("before", True, "", 3),
        ("inside", False, "it branches on a symbol", 4),
        ("after", False, "it branches on a symbol", 4),
    ]


def test_a_scale_may_be_built_in_any_everyday_way():
    @theorem(x=given.vector(), u=given.unit_vector())
    def claim(x, u):
        scale = square = norm2(x)
        scale *= 2
        loose = size(x) * size(u)
        loose += np.sqrt(np.max(np.abs(x)) * x.size) + float(np.min(x) ** 2) + max(1, size(x))
        loose += np.linalg.norm(np.outer(x, u), "fro") * math.sqrt(size(x))
        print("the scale is", loose)
        yield equal("the alias is unchanged", square, x.dot(x), loose)
        yield equal("the number is doubled", scale, 2 * square, scale)

    assert kit.prove(claim).proved == 2
    assert not kit.attempt(claim, draw(claim.arguments, 3, 3), FLOAT64).problem


def test_a_theorem_of_ones_own_can_be_applied():
    @theorem(x=given.vector(), u=given.unit_vector())
    def cauchy(x, u):
        yield equal("first", x, x)
        yield at_most("bound", (x @ u) ** 2, norm2(x), norm2(x), slack=norm2(x - u * (x @ u)))

    def twice(x, u, step="bound"):
        slack = notation.slack_of(cauchy, step, x=2 * x, u=u)
        return at_most("applied", 4 * (x @ u) ** 2, 4 * norm2(x), np.linalg.norm(x) ** 2, slack=slack)

    def applying(body):
        claim = theorem(uses=["cauchy"], x=given.vector(), u=given.unit_vector())(body)
        trial = kit.attempt(claim, draw(claim.arguments, 3, 3), FLOAT64)
        return kit.prove(claim).steps[0], trial.problem

    step, problem = applying(lambda x, u: [twice(x, u)])
    assert (step.proved, problem) == (True, "")
    step, problem = applying(lambda x, u: [twice(x, u, "absent")])
    assert "cauchy has no step named 'absent'" == step.reason in problem


def test_slacks_that_are_not_proved_do_not_pass_for_equal():
    @theorem(x=given.vector())
    def bounds(x):
        yield at_most("near", 0, size(x))
        yield at_most("far", -1, size(x))

    @theorem(uses="bounds", x=given.vector())
    def claim(x):
        near, far = notation.slacks_of(bounds, ["near", "far"], x=x)
        yield equal("false", True, near in [far])

    assert [step.reason for step in kit.prove(claim).steps] == ["it branches on a symbol"]


def test_an_assumption_is_passed_over_and_proves_nothing():
    @theorem(t=given.real())
    def claim(t):
        assume(t > 0)
        yield equal("true without it", t + t, 2 * t)
        yield at_most("true only with it", 0, t)

    assert [step.proved for step in kit.prove(claim).steps] == [True, False]


def test_a_body_that_cannot_run_gives_a_reason_and_a_line():
    def raises(x):
        yield equal("first", x, x.T.sum(axis=1))

    def returns(x):
        return equal("first", x, x)

    def yields_an_array(x):
        yield x

    for body, reason in [(raises, "IndexError"), (returns, "yield it"), (yields_an_array, "not a step")]:
        [step] = kit.prove(theorem(x=given.vector())(body)).steps
        assert not step.proved
        assert reason in step.reason
        assert step.line - body.__code__.co_firstlineno in (0, 1)


def test_an_error_whose_message_is_a_symbol_is_no_crash():
    names = {"equal": equal}  # written out, since pytest rewrites each assert in this file
    exec("def claim(x):\n    assert x.ndim == 2, x.shape\n    yield equal('a', x, x)", names)
    [step] = kit.prove(theorem(x=given.vector())(names["claim"])).steps
    assert (step.proved, step.line) == (False, 2)
    assert "AssertionError" in step.reason


def test_a_failed_run_takes_back_the_proof_of_a_theorem_that_was_never_loaded():
    @theorem(x=given.vector())
    def claim(x):
        yield equal("its scale is negative", x, x, -1)

    proof = kit.prove(claim)
    assert (proof.proved, proof.in_view_of([kit.run(claim, "exact", examples=1, shrinks=0)]).proved) == (1, 0)


def test_a_refusal_gives_its_line():
    @theorem(x=given.vector())
    def claim(x):
        yield equal("first", x, x)
        yield equal("second", x is None, False)

    lines = [step.line - claim.body.__code__.co_firstlineno for step in kit.prove(claim).steps]
    assert lines == [3, 3]


def test_a_body_that_stops_is_never_wholly_proved_for_want_of_names():
    def claim(x):
        name = "first"
        yield equal(name, x, x)
        for entry in x:
            yield equal(name + " again", entry, 0)

    assert kit.prove(theorem(x=given.vector())(claim)).proved == 0
    for body in (lambda x: list(x), lambda x: [x], lambda x: None, eval("lambda x: list(x)")):
        [step] = kit.prove(theorem(x=given.vector())(body)).steps
        assert (step.name, step.proved) == ("the rest of the body", False)


def test_a_helper_named_like_a_relation_cannot_hide_a_repeated_name():
    @theorem(x=given.vector())
    def claim(x):
        def at_most(name, left, right):
            return kit.at_most(name.lower(), left, right)

        yield at_most("false", 0, 0)
        if len(x) > 2:
            yield at_most("FALSE", 1, 0)

    assert [(step.name, step.proved) for step in kit.prove(claim).steps] == [("false", False)]
    assert kit.attempt(claim, draw(claim.arguments, 3, 3), FLOAT64).step == "false"


def test_a_count_cannot_pass_for_the_size_whose_name_it_has():
    @theorem(x=given.vector(), d=given.count("n"))
    def claim(x, d: int):
        yield equal("false", len(x), d)

    assert kit.prove(claim).proved == 0


def test_an_argument_cannot_pass_for_a_size_or_for_the_identity():
    @theorem(x=given.vector(), d=given.number(), δ=given.matrix())
    def claim(x, d, δ):
        yield equal("size", len(x), d)
        yield equal("identity", δ @ x, x)

    assert [step.reason for step in kit.prove(claim).steps] == ["right − left is not plainly 0"] * 2
