"""What every kind of file becomes: named columns of exact numbers, read a block at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from reference.arrays import Array, FixedPoint
from reference.console.flags import Reading, listing

T = TypeVar("T")


class Block(NamedTuple):
    numbers: FixedPoint | Array  # exact, one sample per row
    lines: Array  # where each row stands in the file, from 1


class Source(ABC):
    """A table that can be read more than once. `notes` is complete once it has been read through."""

    unit = "row"  # what Block.lines counts
    done = 0.0  # the share read so far

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.names: list[str] = []
        self._notes: list[str] = []
        self._dropped, self._first_dropped = 0, list[int]()

    @abstractmethod
    def _blocks(self) -> Iterator[Block]: ...

    def blocks(self) -> Iterator[Block]:
        self._dropped, self._first_dropped = 0, []
        empty = True
        for block in self._blocks():
            if len(block.lines):
                empty = False
                yield block
        if empty:
            raise ValueError("no row is complete" if self._dropped else "it has no rows of data")

    @property
    def notes(self) -> list[str]:
        """Sentences on everything that was left out."""
        if not self._dropped:
            return self._notes
        plural = "s" * (self._dropped > 1)
        lines = ", ".join(map(str, self._first_dropped)) + ", ..." * (
            self._dropped > len(self._first_dropped)
        )
        return [
            *self._notes,
            f"Dropped {self._dropped:,} incomplete row{plural} ({self.unit}{plural} {lines}).",
        ]

    def _choose(self, names: list[str], unusable: dict[int, str]) -> list[int]:
        """Settle which columns are used. `unusable` says why each of the others is left out by default."""
        excluded = self.reading.excluded(names)
        chosen = self.reading.chosen(names)
        if chosen is None:
            chosen = [j for j in range(len(names)) if j not in unusable]
            for reason in dict.fromkeys(filter(None, unusable.values())):
                if left := [names[j] for j in unusable if unusable[j] == reason and j not in excluded]:
                    self._notes.append(f"Left out ({reason}): {listing(left)}.")
        chosen = [j for j in chosen if j not in excluded]
        if not chosen:
            raise ValueError(" ".join(["it has no column of numbers to use.", *self._notes]))
        self.names = [names[j] for j in chosen]
        return chosen

    def _complete(self, missing: Array, lines: Array) -> Array:
        """Which rows to keep, given which cells are missing. It raises unless dropping was asked for."""
        incomplete = np.asarray(missing.any(axis=1))
        if incomplete.any() and not self.reading.drop_incomplete:
            row, column = np.argwhere(missing)[0]
            raise ValueError(
                f"{self._place(lines[row], column)}: the value is missing; --drop-incomplete drops such rows"
            )
        self._dropped += int(incomplete.sum())
        self._first_dropped = (self._first_dropped + lines[incomplete][:10].tolist())[:10]
        return ~incomplete

    def _place(self, line: int, column: int) -> str:
        name = self.names[column]
        return f"{self.unit} {line}, " + (name if name.startswith("column ") else f"column {name!r}")


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made in another thread while the one before is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def default_names(names: list[str]) -> list[str]:
    return [name or f"column {j}" for j, name in enumerate(names, 1)]
