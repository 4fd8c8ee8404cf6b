"""The record of a proof's assumptions. Each is entered once, both as a formula and in words."""

from collections.abc import Mapping
from typing import Any

from theorems.kit.arguments import SHORTER, Argument, Solved, drawn
from theorems.prover.indices import ZERO, Axis, position
from theorems.prover.normal_form import value_of
from theorems.prover.outcomes import Stop
from theorems.prover.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from theorems.prover.symbols import Context, Symbol
from theorems.prover.values import Unknown

_IN_WORDS = {NONZERO: "≠ 0", POSITIVE: "> 0", NONNEGATIVE: "≥ 0"}


class Ledger:
    """Without `rewrites`, equations are listed and not applied, so that a step can be compared with them."""

    def __init__(self, sources: Mapping[str, Argument], rewrites: bool) -> None:
        self.context, self.sources, self.rewrites = Context(), sources, rewrites
        self.values: dict[str, Any] = {name: Unknown(f"nothing is known of {name}") for name in sources}
        self.words: list[str] = []
        self.statements: list[tuple[Symbol, Signs]] = []
        self.drawn = drawn(sources)
        owners = {name: source for name, source in self.drawn.items() if source.own}
        if owners.keys() & {"d", "n"}:
            raise Stop("a count or a frame is named d or n")
        labels = {"d": "d", "n": "n", SHORTER: SHORTER}
        labels |= {name: name for name, source in owners.items() if not source.shape}
        labels |= {name: "k" for name, source in owners.items() if source.shape}
        self.sizes = {size: position(self.context.name(label, NONNEGATIVE)) for size, label in labels.items()}
        self.context.sizes.floors = {place.size: set() for place in self.sizes.values()}
        self.words += [f"{name} has {self.sizes[name].size} columns" for name in owners if owners[name].shape]

    def at_least(self, size: str, floor: str, more: int, *, silently: bool = False) -> None:
        """size ≥ floor + more, where the floor is a size or ""."""
        larger, smaller = self.sizes[size].size, self.sizes[floor] if floor else ZERO
        self.context.sizes.floors[larger].add(smaller.plus(more))
        self.context.learn_sizes()
        if not silently:
            self.words.append(_bound_in_words(smaller.size, more, larger))

    def number(self, size: str) -> Symbol:
        return Symbol(self.context, (), value_of(self.sizes[size]))

    def array(self, name: str, *shape: str, signs: Signs = ANY, descends: bool = False) -> Symbol:
        A = self.context.array(name, tuple(Axis(ZERO, self.sizes[size]) for size in shape), signs)
        if signs != ANY:
            self.assume(f"{name_of(A)} {_IN_WORDS[signs]}", A, signs)
        if descends:
            self.context.descending.add(name_of(A))
            self.words.append(f"{name_of(A)} descends")
        return A

    def assume(self, words: str, statement: Symbol, signs: Signs) -> None:
        """A statement that has no words follows from those that have, or defines a new array."""
        if words:
            self.words.append(words)
        self.statements.append((statement, signs))

    def rewrite(self, words: str, left: Symbol, right: Any) -> None:
        self.assume(words, left - right, NULL)
        if self.rewrites:
            [(term, coefficient)] = left.terms.items()
            assert coefficient == 1
            self.context.add_rule(term, self.context.number(right).terms)

    def refresh(self) -> None:
        """Bring the values and the facts into the normal form that the rewrites now give."""
        self.values |= {name: x.normalised() for name, x in self.values.items() if isinstance(x, Symbol)}
        self.context.facts.clear()
        for statement, signs in self.statements:
            statement.normalised().learn(signs)

    def argument(self, kind: Any, of: str, method: Any = None) -> str | None:
        """The name that the theorem gives to an answer, if it asks for it."""
        for name, source in self.sources.items():
            if not isinstance(source, Solved):
                continue
            if (source.kind, source.of, source.options.get("by")) == (kind, of, method):
                return name
        return None


def _bound_in_words(smaller: str, more: int, larger: str) -> str:
    if not smaller:
        return f"{more} ≤ {larger}"
    if more == 1:
        return f"{smaller} < {larger}"
    return f"{smaller} + {more} ≤ {larger}" if more else f"{smaller} ≤ {larger}"


def name_of(array: Symbol) -> str:
    [((name, _),)] = array.terms
    return name
