"""Indices, and what is known of their order. Trusted: see docs/prover.md."""

from collections.abc import Iterator
from typing import NamedTuple

POSITION, FREE, BOUND = range(3)


class Index(NamedTuple):
    """A position such as 0 or k − 1, the free index of an axis, or an index that is summed over."""

    kind: int
    size: str  # a position is this size, if any, plus `number`
    number: int

    def plus(self, number: int) -> "Index":
        return Index(self.kind, self.size, self.number + number)


def position(size: str = "", number: int = 0) -> Index:
    return Index(POSITION, size, number)


def free(axis: int) -> Index:
    """Axes count back from the last, −1, as they do when NumPy broadcasts."""
    return Index(FREE, "", axis)


def bound(number: int) -> Index:
    return Index(BOUND, "", number)


class Axis(NamedTuple):
    """The indices start ≤ i < stop. A slice keeps the indices that its entries had."""

    start: Index
    stop: Index


Axes = tuple[Axis, ...]
ZERO, ONE = position(), position(number=1)
SINGLE = Axis(ZERO, ONE)  # the one kind of axis that is broadcast


class Sizes:
    """Whole numbers such as d, n and k, of which only some lower bounds are known: k ≥ 1, d ≥ k + 1."""

    def __init__(self) -> None:
        self.floors: dict[str, set[Index]] = {}

    def floors_of(self, place: Index) -> Iterator[Index]:
        """Each position that this one is known to be at least."""
        yield place
        for floor in self.floors.get(place.size, ()):
            yield from self.floors_of(floor.plus(place.number))

    def at_most(self, i: Index, j: Index, axes: Axes = (), gap: int = 0) -> bool:
        """Whether i + gap ≤ j, whatever the sizes, and wherever on its axis a free index is."""
        if i.kind == BOUND:
            return False
        top = axes[i.number].stop.plus(-1) if i.kind == FREE else i
        bottom = axes[j.number].start if j.kind == FREE else ZERO if j.kind == BOUND else j
        return any(f.size == top.size and top.number + gap <= f.number for f in self.floors_of(bottom))

    def less(self, i: Index, j: Index, axes: Axes = ()) -> bool:
        return self.at_most(i, j, axes, gap=1)
