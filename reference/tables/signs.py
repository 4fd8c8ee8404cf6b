"""The signs that a row is not a sample, by arithmetic on it and on the rest of its table.

Each function takes floats, with NaN for a missing cell. A chance is an estimate of how often a sample would
show the sign: a rough one, so the tests measure how often clean tables are refused.
"""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from reference.arrays import Array

RARE, UNCOMMON = 0.01, 0.05  # a chance that makes a sign, and one that can only support others
_MOST_ROWS = 100  # in a longer table, a row is far if it would be among this many


class Sign(Enum):
    FAR = "lies far from the others"
    NUMBERING = "holds years or positions"
    EVEN = "is evenly spaced"
    ORDERED = "alone is in order"
    FORMAT = "is written in another format"
    LABEL = "lacks a label like the others'"
    TITLE = "is labelled as a summary"


@dataclass(frozen=True)
class Rest:
    """What a row is held against: each column's statistics over the other rows, and some of those rows."""

    n: Array
    mean: Array
    squares: Array  # about the mean
    least: Array
    greatest: Array
    rows: Array
    unit: Array  # the place of the last digit in each column

    @cached_property
    def statistics(self) -> list[tuple[str, Array]]:
        n, total, variance = self.n, self.n * self.mean, self.squares / (self.n - 1)
        return [
            ("sum", total), ("sum of the subtotals", total / 2), ("count", n), ("mean", self.mean),
            ("median", np.median(self.rows, axis=0)), ("least", self.least), ("greatest", self.greatest),
            ("deviation", variance**0.5), ("deviation", (self.squares / n) ** 0.5), ("variance", variance),
            ("standard error", (variance / n) ** 0.5),
        ]  # fmt: skip


def last_place(numbers: Array) -> Array:
    """0.01 for 2.25 and 10 for 60. It is NaN for 0, and looks at no more than 13 digits."""
    place = 10.0 ** np.floor(np.log10(np.where(numbers == 0, np.nan, np.abs(numbers))))
    for _ in range(12):
        goes_on = np.abs(numbers - np.rint(numbers / place) * place) > 1e-14 * np.abs(numbers)
        place = np.where(goes_on, place / 10, place)
    return np.asarray(place)


def summary(row: Array, rest: Rest) -> tuple[float, str]:
    """The statistic of the rest that the row holds, to the digits shown, and how likely that match is."""
    best = 1.0, ""
    if (rest.rows == row).all(axis=1).any():  # a sample's twin
        return best
    shown = np.fmax(last_place(row), rest.unit)
    span = np.fmax(rest.greatest, row) - np.fmin(rest.least, row) + rest.unit
    for name, values in rest.statistics:
        miss = np.abs(row - values)
        hidden_digits = rest.unit * (np.sqrt(rest.n) if name == "sum" else 1 / np.sqrt(rest.n))
        if not (matches := miss <= (shown + hidden_digits) / 2).any():
            continue
        as_near = np.mean(np.abs(rest.rows - values) <= miss, axis=0)
        chances = np.maximum((2 * miss + rest.unit) / span, as_near)[matches]
        distinct = np.unique(row[matches], return_index=True)[1]  # equal answers may well go together
        filled, matched = np.isfinite(row).sum(), matches.sum()
        chance = float(math.comb(filled, matched) * chances[distinct].prod())
        enough = 2 * matched > filled or (name == "sum" and matched > 1)  # ratios are seldom summed
        best = min(best, (chance if enough else max(chance, UNCOMMON), name))
    return best


def is_far(row: Array, rest: Rest) -> bool:
    """Whether it would be the first component: scaled or not, it has more variance than all the rest."""
    own = (row - rest.mean) ** 2
    theirs = rest.squares * np.minimum(rest.n + 1, _MOST_ROWS) / rest.n
    varies = np.isfinite(own) & (theirs > 0)
    scaled = (own / theirs)[varies].sum() > varies.sum()
    return len(rest.rows) > 2 and bool(scaled or np.nansum(own) > np.nansum(theirs))


def ranges_away(row: Array, rest: Rest) -> tuple[float, float]:
    """Its distance over the furthest that the rest reach: as a whole, and in the median column."""
    distance, reach = np.abs(row - rest.mean), np.fmax(rest.greatest - rest.mean, rest.mean - rest.least)
    whole = np.nanmax(distance, initial=0) / np.nanmax(reach, initial=0)
    typical = np.median(distance / np.fmax(reach, rest.unit))
    return (whole if np.any(reach > 0) else 0, typical) if len(rest.rows) > 2 else (0, 0)


def looks(row: Array, rest: Rest) -> set[Sign]:
    """The ways in which the row's own numbers look like names, or unlike the rest's."""
    found, d, others = set(), len(row), rest.rows
    is_whole, whole_cells = np.all(row % 1 == 0), others % 1 == 0
    grain = 1 / (1 + np.ptp([row, rest.least, rest.greatest]) / np.fmin.reduce(rest.unit))
    if is_whole and _is_year(row).all() and _is_year(others).mean() ** d < RARE:
        found.add(Sign.NUMBERING)
    unusual = np.mean(is_even(others)) <= 0.5 if d > 2 else not whole_cells.any()
    if np.array_equal(row, np.arange(d)) and unusual:
        found.add(Sign.NUMBERING)
    if d > 2 and is_even(row) and unusual and grain ** (d - 2) < RARE:
        found.add(Sign.EVEN)
    elif 2 / math.factorial(min(d, 20)) < RARE / 10 and _is_ordered(row) and not _is_ordered(others).any():
        found.add(Sign.ORDERED)
    unseen = 0.5 / (len(others) + 1)  # the chance of what no other row shows
    whole_by_chance = np.prod(np.maximum(whole_cells.mean(axis=0), unseen))
    fractions_by_chance = unseen ** np.sum(whole_cells.all(axis=0) & (row % 1 > 0))
    if np.ptp(row) > 0 and (whole_by_chance if is_whole else fractions_by_chance) < RARE:
        found.add(Sign.FORMAT)
    return found


def _is_year(numbers: Array) -> Array:
    return np.asarray((numbers >= 1900) & (numbers <= 2100))


@np.errstate(all="ignore")
def is_even(rows: Array) -> Array:
    steps = np.diff(rows)
    return np.asarray(_is_ordered(rows) & np.isclose(steps, steps[..., :1], rtol=1e-4, atol=0).all(axis=-1))


def _is_ordered(rows: Array) -> Array:
    return np.asarray((np.diff(rows) > 0).all(axis=-1) | (np.diff(rows) < 0).all(axis=-1))
