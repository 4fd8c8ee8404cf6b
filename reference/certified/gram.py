"""A symmetric matrix of integers, in which a few long rows do not make all the others as long."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reference.arrays import Array
from reference.certified.exact import FEW, Exact, assembled

Block = Callable[[Array, Array], Exact]  # the entries of a matrix in these rows and columns

_TILE = 160  # the side of a block that stays in cache
_SLACK = 64  # bits by which a column may pass twice the median length, and not count as long


def long_columns(lengths: Array) -> Array:
    """Which of these lengths, in bits, are far beyond the usual one."""
    return np.asarray(lengths > 2 * np.sort(lengths)[(len(lengths) - 1) // 2] + _SLACK)


def symmetric(block: Block, is_long: Array) -> Exact:
    """A whole symmetric matrix, from tiles of its lower triangle that keep the long rows apart."""
    if len(is_long) <= _TILE // 8 or (len(is_long) <= _TILE and not is_long.any()):
        whole = block(np.arange(len(is_long)), np.arange(len(is_long)))
        return whole if whole.few else whole.sliced()
    groups = [
        group[start : start + _TILE]
        for group in (np.flatnonzero(~is_long), np.flatnonzero(is_long))
        for start in range(0, len(group), _TILE)
    ]

    def tiles() -> Iterator[tuple[tuple[Array | slice, ...], Exact]]:
        for i, rows in enumerate(groups):
            for columns in groups[: i + 1]:
                tile = block(rows, columns)
                yield crossing(rows, columns), tile
                yield crossing(columns, rows), tile.T

    return assembled((len(is_long),) * 2, tiles())


def crossing(rows: Array, columns: Array) -> tuple[Array | slice, ...]:
    """An index for these rows and columns. Runs become slices, which NumPy copies far faster."""
    if len(rows) * len(columns) > FEW and all((x[1:] - x[:-1] == 1).all() for x in (rows, columns)):
        return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return rows[:, None], columns


@dataclass(frozen=True, eq=False)
class Gram:
    """`short` has the entries between short columns, and `long` has the whole rows of the long ones."""

    is_long: Array
    short: Exact
    long: Exact | None = None

    @classmethod
    def of(cls, block: Block, is_long: Array) -> "Gram":
        short, long = np.flatnonzero(~is_long), np.flatnonzero(is_long)
        inner = symmetric(lambda rows, columns: block(short[rows], short[columns]), is_long[short])
        return cls(is_long, inner, block(long, np.arange(len(is_long))) if len(long) else None)

    def block(self, rows: Array, columns: Array) -> Exact:
        if self.long is None:
            return self.short[crossing(rows, columns)]
        places, short_rows, short_columns = self._places, ~self.is_long[rows], ~self.is_long[columns]
        inner = self.short[crossing(places[rows[short_rows]], places[columns[short_columns]])]
        parts = [
            (np.ix_(short_rows, short_columns), inner),
            (~short_rows, self.long[crossing(places[rows[~short_rows]], columns)]),
            (np.s_[:, ~short_columns], self.long[crossing(places[columns[~short_columns]], rows)].T),
        ]
        return assembled((len(rows), len(columns)), parts)

    @cached_property
    def diagonal(self) -> Array:
        """In Python integers."""
        diagonal, short = np.empty(len(self.is_long), object), np.arange(len(self.short))
        diagonal[~self.is_long] = self.short[short, short].integers()
        if self.long is not None:
            places = np.arange(len(self.long)), np.flatnonzero(self.is_long)
            diagonal[self.is_long] = self.long[places].integers()
        return diagonal

    def row_sums(self) -> Array:
        """In Python integers."""
        every = np.arange(len(self.is_long))
        bands = np.array_split(every, len(every) // _TILE + 1)
        return np.concatenate([self.block(band, every).sum(axis=1).integers() for band in bands])

    @cached_property
    def _places(self) -> Array:
        """Each column's place among those of its own kind."""
        return np.where(self.is_long, self.is_long.cumsum(), (~self.is_long).cumsum()) - 1
