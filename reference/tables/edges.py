"""Rows near the top or the bottom of a table that are not samples: totals, and headers made of numbers."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from reference.arrays import Array
from reference.tables.signs import RARE, UNCOMMON, Rest, Sign, is_far, last_place, looks, ranges_away, summary

NO_ACCIDENT = 1e-4  # a summary this unlikely is refused with no second sign
OUT_OF_REACH = 1000  # and so is a row this many times further out than the rest
_NOTED, _NAMED = 1e-3, 0.02  # a summary this unlikely earns a note; or is named, if its row earns one anyway
_REMOTE = 20  # a first row this much further out, in most columns, may be a header
_KEPT_ROWS, _KEPT_COLUMNS = 32, 256  # at each end
# Rows are set aside in blocks, since two headers hide each other: so many from the top and from the bottom.
_BLOCKS = [pair for pair in product(range(11), repeat=2) if 0 in pair or max(pair) < 3]
_SAYS_SO = re.compile(r"\b(total|sum|mean|median|average)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Suspect:
    """A block of rows at one end. It is refused on two signs, or on one that leaves no doubt."""

    lines: list[int]
    at_top: bool
    signs: set[Sign]
    statistic: str  # of the rest, if a row holds one
    chance: float  # of that
    refused: bool
    is_tight: bool  # whether its innermost row stands out too, so that it takes no sample with it

    def strength(self) -> tuple[bool, bool, float, int]:
        """The best summary in the fewest rows, or else the most rows."""
        size = len(self.lines)
        return self.refused, self.is_tight, -self.chance, -size if self.statistic else size

    def __str__(self) -> str:
        signs = " and ".join(sign.value for sign in Sign if sign in self.signs)
        return f"holds the {self.statistic} of the rest" if self.statistic else signs


class Edges:
    """Follows a table as it is read. It keeps the rows at both ends, and only sums of those between."""

    def __init__(self, drops_incomplete: bool = False) -> None:
        self._drops_incomplete = drops_incomplete
        self._rows, self._lines, self._labels = np.empty(0), np.empty(0, int), np.empty(0, object)

    @classmethod
    def of(cls, rows: Array, lines: Array | None = None, labels: list[str] | None = None) -> "Edges":
        edges, n = cls(), len(rows)
        edges.add(rows, np.arange(n) if lines is None else lines, np.array(labels or [""] * n, object))
        return edges

    @np.errstate(all="ignore")
    def add(self, rows: Array, lines: Array, labels: Array) -> None:
        """`rows` are floats, with NaN for a missing cell. A row's label is its text."""
        rows = rows[:, :_KEPT_COLUMNS]
        if not len(self._lines):
            self._rows, self._origin = rows[:0], np.nan_to_num(rows[len(rows) // 2])
            self._sums, self._extremes = np.zeros((3, rows.shape[1])), np.full((2, rows.shape[1]), np.nan)
        rows, between = np.concatenate([self._rows, rows]), slice(_KEPT_ROWS, -_KEPT_ROWS)
        self._sums, self._extremes = self._with_those_between(rows[between])
        self._rows = np.delete(rows, between, axis=0)
        self._unit = np.fmin.reduce(last_place(self._rows))
        self._lines = np.delete(np.concatenate([self._lines, lines]), between)
        self._labels = np.delete(np.concatenate([self._labels, labels]), between)

    @np.errstate(all="ignore")
    def signs_of_a_header(self) -> set[Sign]:
        """Those of the first row, where nothing stands above it. One is then enough to raise a doubt."""
        if len(self._rows) < 3:
            return set()
        row, rest, labels = self._rows[0], self._rest(slice(1, None)), list(self._labels)
        signs = looks(row, rest)
        if len(row) > 1 and ranges_away(row, rest)[1] > _REMOTE:
            signs.add(Sign.FAR)
        if labels.count(labels[0]) == 1 and min(map(labels.count, labels[1:])) > 3:
            signs.add(Sign.LABEL)
        return signs

    @np.errstate(all="ignore")
    def suspects(self) -> list[Suspect]:
        """The strongest at each end."""
        found = sorted(self._suspects(), key=Suspect.strength)
        return list({suspect.at_top: suspect for suspect in found}.values())

    def _suspects(self) -> Iterator[Suspect]:
        n = len(self._rows)
        for top, bottom in _BLOCKS:
            if top + bottom and n - top - bottom >= max(top + bottom, 2):
                rest = self._rest(slice(top, n - bottom))
                labelled = all(self._labels[top : n - bottom])
                for block in filter(None, (range(top), range(n - bottom, n))):
                    if not (self._drops_incomplete and np.isnan(self._rows[block]).any(axis=1).all()):
                        yield from self._judge(block, rest, labelled, tries=(top + bottom) ** 2)

    def _judge(self, block: range, rest: Rest, labelled: bool, tries: int) -> Iterator[Suspect]:
        """`tries` allows for the many ways in which a large block can match by chance."""
        rows, labels, inner = self._rows[block], self._labels[block], -1 if block.start == 0 else 0
        chances, statistics = zip(*(summary(row, rest) for row in rows), strict=True)
        all_differ_and_match = max(chances) < UNCOMMON and len(set(statistics)) == len(block)
        chance = tries * (math.prod(chances) if all_differ_and_match else min(chances))
        titled = [p for p, label in zip(chances, labels, strict=True) if _SAYS_SO.search(label)]
        says_so = tries * min(titled, default=1) < 0.5

        far = all(is_far(row, rest) for row in rows)
        own = [looks(row, rest) for row in rows] if far or len(block) == 1 else []  # each row's signs
        shown = {Sign.FAR: far, Sign.LABEL: own and labelled and not all(labels), Sign.TITLE: far and titled}
        signs = {sign for sign in shown if shown[sign]}.union(*own)
        stands_out = chance < RARE or bool(signs & {Sign.FAR, Sign.LABEL, Sign.NUMBERING})
        has_two_signs = stands_out and len(signs) + (chance < RARE) > 1
        out_of_reach = all(ranges_away(row, rest)[0] > OUT_OF_REACH for row in rows)

        refused = has_two_signs or says_so or chance < NO_ACCIDENT or out_of_reach
        statistic = min(zip(chances, statistics, strict=True))[1] if says_so or chance < _NAMED else ""
        if refused or chance < _NOTED or (far and len(block) == 1 and (statistic or len(rest.rows) > 4)):
            tight = len(block) == 1 or chances[inner] < UNCOMMON or out_of_reach or (far and any(own[inner]))
            lines, chance = self._lines[block].tolist(), chance if statistic else 1
            yield Suspect(lines, block.start == 0, signs, statistic, chance, refused, tight)

    def _rest(self, kept: slice) -> Rest:
        (n, total, squares), (least, greatest) = self._with_those_between(self._rows[kept])
        spread = np.maximum(squares - total**2 / n, 0)
        return Rest(n, self._origin + total / n, spread, least, greatest, self._rows[kept], self._unit)

    def _with_those_between(self, rows: Array) -> tuple[Array, Array]:
        """The count, sum and sum of squares from the origin, and the least and greatest, of each column."""
        present = ~np.isnan(rows)
        shifted = np.where(present, rows - self._origin, 0)
        sums = present.sum(axis=0), shifted.sum(axis=0), np.einsum("ij,ij->j", shifted, shifted)
        least = np.fmin(self._extremes[0], np.fmin.reduce(rows, initial=np.nan))
        greatest = np.fmax(self._extremes[1], np.fmax.reduce(rows, initial=np.nan))
        return self._sums + sums, np.array([least, greatest])
