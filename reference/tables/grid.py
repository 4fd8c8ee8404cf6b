"""What a text file and a sheet have in common: numbered rows of cells, not yet understood."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from reference.arrays import Array
from reference.tables.source import MOST_COLUMNS

HEAD_ROWS, HEAD_CELLS = 1000, 10_000  # the top of the table, from which its layout is read


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped of surrounding spaces


@dataclass(frozen=True)
class Cells:
    """Rows of equal length, as one Arrow array of strings a column."""

    lines: Array
    columns: list[pa.Array]

    @classmethod
    def of(cls, rows: list[Row]) -> "Cells":
        n, width = len(rows), len(rows[0].cells)
        flat = pa.array([row.cells[j] for j in range(width) for row in rows], pa.string())
        return cls(np.array([row.line for row in rows]), [flat.slice(j * n, n) for j in range(width)])


class Grid(ABC):
    head: list[Row]
    unit, done = "line", 0.0  # what its rows are called, and the share of them read so far
    delimiter: str | None = None  # a sheet has none
    quoted_labels = False  # whether rows start with a quoted cell before bare numbers, as R's do
    textual: Collection[int] = ()  # the first lines whose every cell is text, by its quotes or its type
    sentences: Collection[int] = ()  # those with a space after a comma, where the table has none
    notes: Collection[str] = ()

    @abstractmethod
    def body(self, start: int, width: int) -> Iterator[Cells | list[Row]]:
        """The rows from line `start` on, in batches. Those known to be `width` wide may come as Cells."""


def head_of(rows: Iterable[Row]) -> list[Row]:
    """The first rows that hold anything."""
    head, size = [], 0
    for row in rows:
        if len(row.cells) > MOST_COLUMNS:
            raise ValueError(f"line {row.line} is past the limit of {MOST_COLUMNS:,} columns")
        if any(row.cells):
            head.append(row)
            size += len(row.cells)
        if len(head) >= HEAD_ROWS or (size >= HEAD_CELLS and len(head) >= 12):
            break
    return head


def is_comment(cells: list[str]) -> bool:
    """'#12' and '#N/A' are values."""
    return cells[0] == "#" or cells[0].startswith(("# ", "##"))
