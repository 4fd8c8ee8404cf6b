"""Which columns of written cells are not columns of numbers."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from reference.console.flags import listing
from reference.tables.grid import Cells
from reference.tables.notation import MISSING, NUMBER, is_number, unit_of

_NUMBER_SHARE = 0.2  # a column with this share of numbers is one of numbers, and its words are mistakes


class Watch:
    """Counts the numbers in columns that were left out for what their first rows held."""

    def __init__(self) -> None:
        self._numbers, self._filled, self._first = Counter[int](), Counter[int](), dict[int, int]()

    def add(self, cells: Cells, columns: list[int]) -> None:
        for j in columns:
            column = pc.utf8_trim_whitespace(cells.columns[j])
            numbers = pc.match_substring_regex(column, f"^(?:{NUMBER})$")
            self._filled[j] += len(column) - pc.is_in(column, pa.array(MISSING)).true_count
            if numbers.true_count:
                self._numbers[j] += numbers.true_count
                self._first.setdefault(j, int(cells.lines[pc.index(numbers, True).as_py()]))

    def mostly_numbers(self) -> list[tuple[int, int]]:
        """Each such column, with the line of its first number."""
        return [
            (j, line)
            for j, line in self._first.items()
            if self._numbers[j] >= _NUMBER_SHARE * self._filled[j]
        ]


def unusable_columns(header: list[str] | None, columns: list[list[str]], quoted: bool) -> dict[int, str]:
    """Why each column that is not one of numbers is left out; no reason is given for mere padding.

    `quoted` says that the first column is in quotes and the numbers are not, as R writes its row names.
    """
    reasons = {}
    leading = header is not None
    for j, column in enumerate(columns):
        name = header[j] if header else ""
        filled = [cell for cell in column if cell not in MISSING]
        leading = leading and re.fullmatch(r"|Unnamed: \d+(\.\d+)?|\.\.\.1", name) is not None
        if not filled:
            reasons[j] = "empty" if name or any(column) else ""
        elif leading or (quoted and j == 0 and not name and all(map(str.isdecimal, column))):
            reasons[j] = "row labels"
        elif sum(map(is_number, filled)) < _NUMBER_SHARE * len(filled):
            reasons[j] = "text"
    return reasons


def refuse_disguised_numbers(name: str, column: list[str]) -> None:
    """A column of '39.1 mm' or '=A2*2' was meant as numbers, so leaving it out is the user's decision."""
    filled = [cell for cell in column if cell not in MISSING]
    kinds = ["=" if cell.startswith("=") else unit_of(cell) for cell in filled]
    kind, count = Counter(kinds).most_common(1)[0]
    if not (kind and count >= 0.8 * len(filled)):  # decimals are no codes, whatever their letters
        kinds = ["mark" if re.fullmatch(r"\W{0,2}\d+[.,]\d+\D{0,3}", cell) else None for cell in filled]
        kind, count = "mark", kinds.count("mark")
    if count >= 0.8 * len(filled):
        example = listing([filled[kinds.index(kind)]])
        what = "formulas with no saved value" if kind == "=" else "numbers with a unit or a sign beside them"
        raise ValueError(
            f"column {name!r} holds {what} ({example!r}); make them plain numbers, or --exclude it"
        )
