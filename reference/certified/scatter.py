"""The exact summary of some rows, which merges with others in any order."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from reference.arrays import (
    MOST_DECADES,
    Array,
    FixedPoint,
    Names,
    Table,
    check_gradual_underflow,
    coarsest,
    fractions_of,
    has,
    join,
    names_of,
    partitions,
)
from reference.certified.limits import check_size
from reference.certified.moments import Moments
from reference.certified.storage import Stored, public

Progress = Callable[[str, int, int], object]


@public
@dataclass(frozen=True, eq=False, repr=False)
class Scatter(Stored):
    """All that PCA needs to know of n rows, with nothing rounded.

    It holds the rows themselves while n < d, and from then on their sums and products, in O(d²) memory.
    """

    n: int
    d: int
    names: Names
    precision: str | None  # the coarsest floating-point format among the rows
    distinct: int  # at least the number of different rows, which bounds the rank
    held: Array | Moments

    @classmethod
    def of(cls, rows: Any, names: Sequence[str] | None = None, progress: Progress | None = None) -> "Scatter":
        """The summary of an array, data frame, sparse matrix or Dask collection, read a block at a time.

        `progress(stage, done, total)` is called after each block.
        """
        check_gradual_underflow()
        if isinstance(rows, Scatter):
            scatter = rows
        elif isinstance(rows, FixedPoint):
            scatter = _of_fixed_point(rows)
        elif has(rows, "to_delayed"):
            scatter = _of_dask(rows, progress)
        else:
            scatter = _of_table(rows if isinstance(rows, Table) else Table(rows), progress)
        if names is not None and len(names) != scatter.d:
            raise ValueError(f"there are {len(names)} names for {scatter.d} columns")
        return scatter if names is None else replace(scatter, names=tuple(map(str, names)))

    @property
    def rows(self) -> Array | None:
        """The rows, while there are fewer of them than columns."""
        return None if isinstance(self.held, Moments) else self.held

    @property
    def moments(self) -> Moments:
        return self.held if isinstance(self.held, Moments) else Moments.of(self.held)

    def select(self, columns: Sequence[int] | Array) -> "Scatter":
        """The summary of the same rows in these columns alone."""
        chosen = np.asarray(columns)
        if chosen.dtype.kind not in "biu" or chosen.ndim != 1 or not len(kept := np.arange(self.d)[chosen]):
            raise ValueError(f"select one column or more, by their indices or a mask, not {columns!r}")
        names = self.names and tuple(self.names[j] for j in kept)
        held = self.held.select(kept) if isinstance(self.held, Moments) else _kept(self.held[:, kept])
        return replace(self, d=len(kept), names=names, held=held)

    def __add__(self, other: "Scatter") -> "Scatter":
        if not isinstance(other, Scatter):
            return NotImplemented
        if self.d != other.d:
            raise ValueError(f"cannot merge rows of {self.d} columns with rows of {other.d} columns")
        if self.names and other.names and self.names != other.names:
            ours, theirs = next(
                pair for pair in zip(self.names, other.names, strict=True) if pair[0] != pair[1]
            )
            raise ValueError(f"cannot merge: one has the column {ours!r} where the other has {theirs!r}")
        names, n = self.names or other.names, self.n + other.n
        if not (self.n and other.n):
            return replace(self if self.n else other, names=names)
        check_size(n, self.d)
        check_gradual_underflow()
        if self.rows is not None and other.rows is not None:
            held = _kept(join([self.rows, other.rows]))
        else:
            held = self.moments + other.moments
        precision = coarsest(self.precision, other.precision)
        return Scatter(n, self.d, names, precision, self.distinct + other.distinct, held)

    def __radd__(self, other: object) -> "Scatter":
        """So that sum() works."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        """Rows of objects are stored as Fractions, for a class may round its numbers, as mpmath's does."""
        if self.rows is not None and self.rows.dtype == object:
            return Stored.__getstate__(replace(self, held=fractions_of(self.rows)))
        return super().__getstate__()

    def __repr__(self) -> str:
        return f"<Scatter of {self.n:,} rows and {self.d:,} columns>"


def _of_table(table: Table, progress: Progress | None = None) -> Scatter:
    check_size(table.n, table.d)
    total = None
    for block in table.blocks():
        part = Scatter(len(block), table.d, table.names, table.precision, _distinct(block), _kept(block))
        total = total + part if total else part
        if progress:
            progress("reading rows", total.n, table.n)
    return total or Scatter(0, table.d, table.names, table.precision, 0, np.empty((0, table.d)))


def _of_fixed_point(rows: FixedPoint) -> Scatter:
    n, d = rows.words.shape[:2]
    if len(rows.decimals) != d or not all(0 <= k <= MOST_DECADES for k in rows.decimals):
        raise ValueError(f"each of the {d} columns needs a count of decimals from 0 to {MOST_DECADES}")
    check_size(n, d)
    if n >= d > 0:
        return Scatter(n, d, None, None, _distinct(rows.words.reshape(n, -1), d), Moments.of(rows))
    return Scatter(n, d, None, None, n, rows.fractions())


def _of_dask(X: Any, progress: Progress | None) -> Scatter:
    """A summary of each partition, then a tree of sums, on whichever scheduler Dask is set to use."""
    from dask import delayed
    from dask.callbacks import Callback

    def report(key: object, result: object, graph: object, state: dict[str, Any], worker: object) -> None:
        if progress:
            done = len(state["finished"])
            progress("reading rows", done, done + sum(len(state[k]) for k in ("ready", "waiting", "running")))

    parts = [delayed(_of_partition)(part, index) for index, part in enumerate(partitions(X))]
    while len(parts) > 1:
        parts = [delayed(reduce)(operator.add, parts[start : start + 4]) for start in range(0, len(parts), 4)]
    scatter: Scatter = parts[0].compute(callbacks=[*Callback.active, Callback(posttask=report)._callback])
    return replace(scatter, names=names_of(X))


def _of_partition(rows: Any, index: int) -> Scatter:
    try:
        return _of_table(Table(rows))
    except (TypeError, ValueError) as error:
        raise type(error)(f"in partition {index}, {error}") from None


def _kept(rows: Array) -> Array | Moments:
    return rows.copy() if len(rows) < rows.shape[1] else Moments.of(rows)


def _distinct(rows: Array, d: int | None = None) -> int:
    """The number of different rows or more: counting stops once it could not bound the rank."""
    d = d or rows.shape[1]
    if d < 32 or not d <= len(rows) <= 64 * d:  # the rank then costs less than the counting would
        return len(rows)
    seen = set()
    for row in rows:
        seen.add(tuple(row) if row.dtype == object else row.tobytes())
        if len(seen) > d:
            return len(rows)
    return len(seen)
