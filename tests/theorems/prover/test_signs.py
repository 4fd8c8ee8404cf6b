"""The rules for signs and for the order of indices, against every small case."""

import itertools

import pytest

from tests.theorems.prover.evaluation import sign
from theorems.prover import signs
from theorems.prover.indices import ONE, ZERO, Axis, Sizes, bound, free, position
from theorems.prover.symbols import Context

SETS = [frozenset(chosen) for count in range(4) for chosen in itertools.combinations((-1, 0, 1), count)]


def numbers(known):
    return [x for x in range(-2, 3) if sign(x) in known]


@pytest.mark.parametrize("left", SETS, ids=str)
def test_each_rule_gives_just_the_signs_that_can_occur(left):
    assert signs.of_negative(left) == {sign(-a) for a in numbers(left)}
    for power in (1, 2, 3):
        assert signs.of_power(left, power) == {sign(a**power) for a in numbers(left)}
    for right in SETS:
        pairs = list(itertools.product(numbers(left), numbers(right)))
        assert signs.of_sum(left, right) == {sign(a + b) for a, b in pairs}
        assert signs.of_product(left, right) == {sign(a * b) for a, b in pairs}


def test_the_names_of_the_signs():
    named = [signs.NULL, signs.POSITIVE, signs.NONNEGATIVE, signs.NONZERO, signs.ANY]
    assert named == [{0}, {1}, {0, 1}, {-1, 1}, {-1, 0, 1}]


def test_two_positions_are_in_order_just_when_they_are_at_every_size():
    sizes = Sizes()
    sizes.floors = {"k": {ONE}, "j": {ONE}, "d": {position("k", 1), position("j")}}
    triples = itertools.product(range(1, 9), repeat=3)
    values = [{"": 0, "k": k, "j": j, "d": d} for k, j, d in triples if k < d and j <= d]
    places = [position(size, number) for size in ("", "k", "j", "d") for number in (-1, 0, 1)]
    for a, b in itertools.product(places, repeat=2):
        least = min(at[b.size] + b.number - at[a.size] - a.number for at in values)
        assert (sizes.at_most(a, b), sizes.less(a, b)) == (least >= 0, least > 0)


def test_a_free_index_is_anywhere_on_its_axis_and_a_bound_one_anywhere_from_0():
    sizes, k, d = Sizes(), position("k"), position("d")
    sizes.floors = {"k": {ONE}, "d": {k}}
    axes, early, late = (Axis(ZERO, k), Axis(k, d)), free(-2), free(-1)
    assert sizes.less(early, late, axes)
    assert sizes.at_most(early, k.plus(-1), axes)
    assert not sizes.less(early, k.plus(-1), axes)
    assert sizes.at_most(k, late, axes)
    assert not sizes.less(k, late, axes)
    assert not sizes.at_most(late, early, axes)
    assert sizes.at_most(ZERO, bound(1))
    assert not any(sizes.at_most(*pair) for pair in [(ONE, bound(1)), (bound(0), d), (bound(0), bound(1))])


def test_a_fact_about_entries_that_may_not_exist_says_nothing_of_a_number():
    context, axis = Context(), Axis(ONE, position("d"))
    context.sizes.floors = {"d": {ONE}}
    t = context.array("t", ())
    context.facts.append((t.terms, (axis,), signs.POSITIVE))
    assert context.sign(t.terms, (axis,)) == context.sign(t.terms, (axis, axis)) == signs.POSITIVE
    assert context.sign(t.terms, ()) == signs.ANY


def test_a_descent_is_found_whichever_term_comes_first():
    context = Context()
    context.sizes.floors = {"d": {ONE}}
    lam = context.array("λ", (Axis(ZERO, position("d")),))
    context.descending.add("λ")
    for drop in (lam[0] - lam, -lam + lam[0]):
        assert context.sign(drop.terms, drop.axes) == signs.NONNEGATIVE
