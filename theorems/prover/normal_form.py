"""The normal form of an entry of an array, whatever the array's size. Trusted: see docs/prover.md.

An entry is a sum of terms, each with a rational coefficient. A term is a product of indexed factors, summed
over its bound indices. Those run over 0, 1, 2, …, and a factor [a < d] ends the sum: x·y is Σₐ [a < d]xₐyₐ.
Each rewrite below replaces a term by terms of the same value.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count

from theorems.prover.indices import BOUND, Axes, Index, Sizes, bound
from theorems.prover.naming import canonical_order
from theorems.prover.outcomes import Stop

Factor = tuple[str, tuple[Index, ...]]  # the name of an array, and the indices of its entry
Term = tuple[Factor, ...]
Sum = dict[Term, Fraction | int]
Terms = Iterable[tuple[Term, Fraction | int]]

DELTA, BELOW = "δ", "<"  # δ[i, j] is 1 if i = j, and <[i, limit] is 1 if i < limit. Otherwise they are 0.
_SUMMED, _BLANK = bound(-1), bound(-2)  # marks in a pattern; no term has these indices
MOST_REWRITES = 20_000  # in one proof; the package's longest needs under 2,000


def renamed(term: Term, names: Mapping[Index, Index]) -> Term:
    return tuple((array, tuple(names.get(i, i) for i in indices)) for array, indices in term)


def bound_in(term: Term) -> set[Index]:
    return {i for _, indices in term for i in indices if i.kind == BOUND}


def fresh(term: Term) -> int:
    """The number from which on no index is bound in this term."""
    return 1 + max((i.number for i in bound_in(term)), default=-1)


def apart(term: Term, other: Term) -> dict[Index, Index]:
    """New names for the bound indices of a term, none of which is bound in the other."""
    first = fresh(other)
    return {i: i.plus(first) for i in bound_in(term)}


def product(left: Sum, right: Sum) -> Terms:
    return ((s + renamed(t, apart(t, s)), a * b) for s, a in left.items() for t, b in right.items())


def collected(terms: Terms) -> Sum:
    total: Sum = {}
    for term, coefficient in terms:
        total[term] = total.get(term, 0) + coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def value_of(place: Index) -> Sum:
    """A position, such as k − 1, as a number."""
    size: Terms = [(((place.size, ()),), 1)] if place.size else []
    return collected([*size, ((), place.number)])


class Algebra:
    """The sizes of one proof, and the equations that it uses as rewrites."""

    def __init__(self) -> None:
        self.sizes = Sizes()
        self.symmetric = {DELTA}
        self.reciprocals: dict[str, str] = {}  # each of a pair of arrays is 1 over the other
        self.denominators: dict[str, Sum] = {}  # numbers that stand for sums, so as to have reciprocals
        self.rules: dict[Term, tuple[list[Index], Sum]] = {}
        self._found: dict[tuple[Term, Axes], Sum] = {}
        self._rewrites = count()

    def add_rule(self, left: Term, right: Sum) -> None:
        """From now on, replace `left`: one entry, its square, or one sum over all of its factors."""
        pattern, others = _pattern(left, next(iter(bound_in(left)), None))
        self.rules[pattern] = (others, right)
        self._found.clear()

    def normal(self, terms: Terms, axes: Axes) -> Sum:
        """Rewrite until nothing applies. The free indices range over `axes`."""
        return collected((new, a * b) for term, a in terms for new, b in self._normal(term, axes).items())

    def _normal(self, term: Term, axes: Axes) -> Sum:
        term = self._sorted(term)
        if (term, axes) not in self._found:
            if next(self._rewrites) > MOST_REWRITES:
                raise Stop("its expressions are too long to expand")
            new = next(self._rewritings(term, axes), None)
            self._found[term, axes] = {self._canonical(term): 1} if new is None else self.normal(new, axes)
        return self._found[term, axes]

    def is_zero(self, entry: Sum, axes: Axes) -> bool:
        """Whether nothing is left once the denominators, none of which is 0, are multiplied out."""
        for name, value in reversed(self.denominators.items()):
            number, reciprocal = (name, ()), (self.reciprocals[name], ())
            while any(reciprocal in term for term in entry):
                entry = self.normal(product(entry, {(number,): 1}), axes)
            while having := {_without(term, number): c for term, c in entry.items() if number in term}:
                lacking = [(term, c) for term, c in entry.items() if number not in term]
                entry = self.normal([*lacking, *product(having, value)], axes)
        return not entry

    def _rewritings(self, term: Term, axes: Axes) -> Iterator[Terms]:
        for factor in term:
            array, indices = factor
            if array == DELTA:
                yield from self._of_delta(indices[0], indices[1], _without(term, factor), axes)
            elif array == BELOW:
                yield from self._of_below(indices[0], indices[1], _without(term, factor), axes)
            elif array in self.reciprocals and (self.reciprocals[array], indices) in term:
                yield [(_without(_without(term, factor), (self.reciprocals[array], indices)), 1)]
        for i in sorted(bound_in(term)):
            yield from self._by_rule(term, tuple(factor for factor in term if i in factor[1]), i)
        for factor in term:
            yield from self._by_rule(term, (factor,), None)
            if term.count(factor) > 1:
                yield from self._by_rule(term, (factor, factor), None)

    def _of_delta(self, i: Index, j: Index, rest: Term, axes: Axes) -> Iterator[Terms]:
        """They are sorted, so if either index is bound then j is."""
        if i == j or j.kind == BOUND:  # Σⱼ δ[i, j]·f(j) = f(i)
            yield [(renamed(rest, {j: i}), 1)]
        elif self.sizes.less(i, j, axes) or self.sizes.less(j, i, axes):
            yield []
        elif any(j in indices for _, indices in rest):  # δ[i, j]·f(j) = δ[i, j]·f(i)
            yield [(((DELTA, (i, j)), *renamed(rest, {j: i})), 1)]

    def _of_below(self, i: Index, limit: Index, rest: Term, axes: Axes) -> Iterator[Terms]:
        limits = [indices[1] for array, indices in rest if array == BELOW and indices[0] == i]
        if self.sizes.less(i, limit, axes) or any(self.sizes.at_most(other, limit) for other in limits):
            yield [(rest, 1)]
        elif self.sizes.at_most(limit, i, axes):
            yield []
        elif limit.number > 0:  # [i < k + 1] = [i < k] + δ[i, k]
            yield [(((array, (i, limit.plus(-1))), *rest), 1) for array in (BELOW, DELTA)]
        elif i.kind == BOUND and i not in bound_in(rest):  # Σᵢ [i < k] = k
            yield product({rest: 1}, value_of(limit))

    def _by_rule(self, term: Term, group: Term, summed: Index | None) -> Iterator[Terms]:
        pattern, others = _pattern(group, summed)
        if pattern in self.rules:
            variables, right = self.rules[pattern]
            names, rest = dict(zip(variables, others, strict=True)), reduce(_without, group, term)
            yield [(rest + renamed(new, names | apart(new, term)), c) for new, c in right.items()]

    def _canonical(self, term: Term) -> Term:
        """Whatever order `naming` suggests, this gives distinct indices distinct names."""
        order = sorted(bound_in(term), key=canonical_order(term, frozenset(self.symmetric)).index)
        return self._sorted(renamed(term, {i: bound(number) for number, i in enumerate(order)}))

    def _sorted(self, term: Term) -> Term:
        return tuple(sorted((a, tuple(sorted(at)) if a in self.symmetric else at) for a, at in term))


def _without(term: Term, factor: Factor) -> Term:
    return term[: term.index(factor)] + term[term.index(factor) + 1 :]


@lru_cache(maxsize=2**14)
def _pattern(group: Term, summed: Index | None) -> tuple[Term, list[Index]]:
    """Some factors with their indices blanked, but for a sum's index and limit; and what was blanked."""
    marked = []
    for array, indices in group:
        marks = tuple(_SUMMED if i == summed else i if array == BELOW else _BLANK for i in indices)
        marked.append(((array, marks), [i for i, mark in zip(indices, marks, strict=True) if mark == _BLANK]))
    marked.sort()
    return tuple(factor for factor, _ in marked), [i for _, blanked in marked for i in blanked]
