"""What every kind of file becomes: named columns of exact numbers, read a block at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array, FixedPoint
from reference.console.flags import Reading, listing
from reference.console.output import counted
from reference.tables.edges import Suspect

MOST_COLUMNS = 200_000


class Text(NamedTuple):
    numerals: Any  # an Arrow array, column after column
    nearest: Array  # their floats, with a row for each column
    labels: Array  # of the rows


class Block(NamedTuple):
    numbers: FixedPoint | Array  # exact, one sample per row
    lines: Array  # where each row stands in the file, from 1
    text: Text | None = None  # if they were written


class Source(ABC):
    """A table that can be read more than once. `notes` is complete once it has been read through."""

    unit, leave_out = "row", "--skip"  # what Block.lines counts, and the flag that takes such numbers
    done = 0.0  # the share read so far

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.names: list[str] = []
        self._notes: list[str] = []
        self._close_calls: list[str] = []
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

    def all_blocks(self, max_cells: int) -> list[Block]:
        blocks, n = [], 0
        for block in self.blocks():
            n += len(block.lines)
            if n * len(self.names) > max_cells:
                raise ValueError(f"it is past this command's limit of {max_cells:,} numbers")
            blocks.append(block)
        return blocks

    @property
    def notes(self) -> list[str]:
        """Sentences on everything that was left out, and on what was used in doubt."""
        lines = [*map(str, self._first_dropped), "..."][: self._dropped]
        where = f"{self.unit if len(lines) == 1 else self.unit + 's'} {', '.join(lines)}"
        dropped = [f"Dropped {counted(self._dropped, 'incomplete row')} ({where})."] if lines else []
        return self._notes + dropped + self._close_calls

    def _settle(self, suspects: list[Suspect]) -> None:
        """Refuse the rows that are not samples, and note those that may not be."""
        self._close_calls = []
        for suspect in [] if self.reading.keep_totals else suspects:
            first, last = suspect.lines[0], suspect.lines[-1]
            where = f"{self.unit} {first}"
            span = str(first) if first == last else f"{first}-{last}"
            span = f"{first}-" if self.leave_out == "--skip" and not suspect.at_top else span
            if suspect.refused:
                advice = f"give {self.leave_out} {span} to leave it out, or --keep-totals to use it"
                raise ValueError(f"{where} does not look like a sample: it {suspect}; {advice}")
            self._close_calls.append(f"Used, though it {suspect} (see {self.leave_out}): {where}.")

    def _choose(self, names: list[str], unusable: dict[int, str]) -> None:
        """Settle which columns are used. `unusable` says why each of the others is left out by default."""
        excluded = self.reading.excluded(names)
        chosen = self.reading.chosen(names)
        if chosen is None:
            chosen = [j for j in range(len(names)) if j not in unusable]
            for reason in dict.fromkeys(filter(None, unusable.values())):
                if left := [names[j] for j in unusable if unusable[j] == reason and j not in excluded]:
                    self._notes.append(f"Left out ({reason}): {listing(left)}.")
        self.used = [j for j in chosen if j not in excluded]
        if not self.used:
            raise ValueError(" ".join(["it has no column of numbers to use.", *self._notes]))
        self.names = [names[j] for j in self.used]

    def _complete(self, missing: Array, lines: Array) -> Array:
        """Which rows to keep, given which cells are missing. It raises unless dropping was asked for."""
        incomplete = np.asarray(missing.any(axis=1))
        if incomplete.any() and not self.reading.drop_incomplete:
            row, column = np.argwhere(missing)[0]
            raise ValueError(
                f"{self._place(lines[row], column)}: the value is missing; --drop-incomplete drops such "
                f"rows, and --skip {lines[row]} leaves out one that is no sample, such as a row of units"
            )
        self._dropped += int(incomplete.sum())
        self._first_dropped = (self._first_dropped + lines[incomplete][:10].tolist())[:10]
        return ~incomplete

    def _place(self, line: int, column: int) -> str:
        name = self.names[column]
        return f"{self.unit} {line}, " + (name if name.startswith("column ") else f"column {name!r}")


def default_names(names: list[str]) -> list[str]:
    return [name or f"column {j}" for j, name in enumerate(names, 1)]
