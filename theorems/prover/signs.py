"""The rule for signs. Trusted: see docs/prover.md.

What is known of an array's sign is a set of −1, 0 and 1, which holds the sign of each of its entries.
"""

from collections import Counter
from fractions import Fraction
from functools import cache

from theorems.prover.indices import Axes, position
from theorems.prover.normal_form import BELOW, DELTA, Algebra, Sum, Term, bound_in, collected, value_of

Signs = frozenset[int]
ANY, NULL, POSITIVE, NONZERO = Signs({-1, 0, 1}), Signs({0}), Signs({1}), Signs({-1, 1})
NONNEGATIVE = NULL | POSITIVE


@cache
def of_product(left: Signs, right: Signs) -> Signs:
    return Signs(a * b for a in left for b in right)


@cache
def of_sum(left: Signs, right: Signs) -> Signs:
    return ANY if -1 in of_product(left, right) else Signs(a or b for a in left for b in right)


def of_negative(signs: Signs) -> Signs:
    return Signs(-a for a in signs)


@cache
def of_power(signs: Signs, power: int) -> Signs:
    return Signs(a**power for a in signs)


class Knowledge(Algebra):
    """The algebra of one proof, with all that it has assumed or shown about signs."""

    def __init__(self) -> None:
        super().__init__()
        self.signs = {DELTA: NONNEGATIVE, BELOW: NONNEGATIVE}  # of each named array
        self.descending: set[str] = set()
        self.facts: list[tuple[Sum, Axes, Signs]] = []
        self._of_sizes: list[tuple[Sum, Axes, Signs]] = []

    def learn_sizes(self) -> None:
        """Make facts of their lower bounds."""
        pairs = {(a, b) for a in map(position, self.sizes.floors) for b in self.sizes.floors_of(a)}
        self._of_sizes = [(_plus(value_of(a), value_of(b), -1), (), NONNEGATIVE) for a, b in pairs]

    def sign(self, entry: Sum, axes: Axes) -> Signs:
        """What the normal form shows by itself, or once a known fact is added to it or taken from it."""
        signs = NULL if self.is_zero(entry, axes) else self._evident(entry, axes)
        for fact, extent, known in (*self._of_sizes, *self.facts):
            if not fact.keys().isdisjoint(entry) and self._covers(extent, axes):
                signs &= of_sum(known, self._evident(_plus(entry, fact, -1), axes))
                signs &= of_sum(of_negative(known), self._evident(_plus(entry, fact, 1), axes))
        return signs

    def _covers(self, extent: Axes, axes: Axes) -> bool:
        return len(extent) <= len(axes) and all(
            self.sizes.at_most(outer.start, inner.start) and self.sizes.at_most(inner.stop, outer.stop)
            for outer, inner in zip(reversed(extent), reversed(axes), strict=False)
        )

    def _evident(self, entry: Sum, axes: Axes) -> Signs:
        signs = NULL
        for term, coefficient in entry.items():
            if (signs := of_sum(signs, self._of_term(term, coefficient))) == ANY:
                return self._of_descent(entry, axes) if len(entry) == 2 else ANY
        return signs

    def _of_term(self, term: Term, coefficient: Fraction | int) -> Signs:
        signs = Signs({1 if coefficient > 0 else -1})
        for (array, _), power in Counter(term).items():
            signs = of_product(signs, of_power(self.signs[array], power))
        return signs | NULL if bound_in(term) else signs

    def _of_descent(self, entry: Sum, axes: Axes) -> Signs:
        """c·(λᵢ − λⱼ) has the sign of c, or is 0, if i ≤ j. So has c·(σᵢ² − σⱼ²), as σ is not negative."""
        for (high, c), (low, opposite) in (entry.items(), reversed(entry.items())):
            upper, lower = Counter(high) - Counter(low), Counter(low) - Counter(high)
            if c != -opposite or len(upper) != 1 or len(lower) != 1:
                continue
            [((array, i), power)], [((other, j), other_power)] = upper.items(), lower.items()
            descends = array in self.descending and (power == 1 or self.signs[array] <= NONNEGATIVE)
            if descends and (array, power) == (other, other_power) and self.sizes.at_most(i[0], j[0], axes):
                common = tuple((Counter(high) - upper).elements())
                return of_product(self._of_term(common, c), NONNEGATIVE)
        return ANY


def _plus(left: Sum, right: Sum, times: int) -> Sum:
    return collected([*left.items(), *((term, times * c) for term, c in right.items())])
