"""A row of totals under a table would pass for a sample, and swamp all the others."""

import re

import numpy as np

from reference.arrays import Array
from reference.tables.grid import Cells

_LABEL = re.compile(
    r"((grand|column) )?(totals?|sums?|means?|averages?|avg|summe|gesamt|totale?)\b.{0,12}", re.I
)
_LAST = 4  # summaries come in a few rows: total, mean, deviation


class Totals:
    """Follows a table as it is read, to tell at its end whether it closed with totals."""

    def __init__(self, d: int) -> None:
        self._n, self._sums = 0, np.zeros(d)
        self._tail: list[tuple[int, Array, bool]] = []  # line, numbers, and whether its label says so

    def add(self, numbers: Array, cells: Cells, labels: list[int]) -> None:
        """`numbers` has a row for each column; `labels` are the columns of `cells` that hold words."""
        n = len(cells.lines)
        self._n += n
        with np.errstate(all="ignore"):
            self._sums += numbers.sum(axis=1)
        for i in range(max(n - _LAST, 0), n):
            labelled = any(_LABEL.fullmatch(cells.columns[j][i].as_py().strip()) for j in labels)
            self._tail = [*self._tail[1 - _LAST :], (int(cells.lines[i]), numbers[:, i].copy(), labelled)]

    def line(self, by_chance_too: bool = False) -> int | None:
        """The first of the last rows to hold the sums of those above, or their means if so labelled."""
        found, sums, n = None, self._sums, self._n
        with np.errstate(all="ignore"):
            for line, numbers, labelled in reversed(self._tail):
                sums, n = sums - numbers, n - 1
                summed = (numbers != 0) & np.isclose(numbers, sums, rtol=1e-2 if labelled else 1e-4, atol=0)
                averaged = (numbers != 0) & np.isclose(numbers * n, sums, rtol=1e-2, atol=0)
                unmistakable = summed.all() and n >= 3 and (by_chance_too or _beyond_chance(numbers, n))
                if n >= 2 and (unmistakable or (labelled and (summed | averaged).any())):
                    found = line
        return found


def _beyond_chance(sums: Array, n: int) -> bool:
    """A few round numbers add up by chance, as 10, 20, 30 and 60 do."""
    digits = sum(len(f"{x:e}".partition("e")[0].replace(".", "").rstrip("0")) for x in set(np.abs(sums)))
    return digits >= 4 or (n >= 10 and len(sums) > 1)
