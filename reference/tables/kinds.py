"""Which columns of written cells are not columns of numbers."""

import re
from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from reference.tables.notation import MISSING, NUMBER, counts_rows, is_number, unit_of

NUMBER_SHARE = 0.2  # a column with this share of numbers is one of numbers, and its words are mistakes


def unusable_columns(header: list[str] | None, columns: list[list[str]], quoted: bool) -> dict[int, str]:
    """Why each column is left out, if it is. R writes row names `quoted`, before numbers that are not."""
    reasons, leading = {}, header is not None
    for j, column in enumerate(columns):
        name, filled = header[j] if header else "", [cell for cell in column if cell not in MISSING]
        leading = leading and re.fullmatch(r"|Unnamed: \d+(\.\d+)?|\.\.\.1", name) is not None
        if not filled:
            reasons[j] = "empty" if name or any(column) else ""  # mere padding needs no mention
        elif leading or (quoted and j == 0 and not name and all(map(str.isdecimal, column))):
            reasons[j] = "row labels"
        elif sum(map(is_number, filled)) < NUMBER_SHARE * len(filled):
            reasons[j] = "text"
    return reasons


def refuse_disguised_numbers(name: str, column: list[str]) -> None:
    """A column of '39.1 mm' or '=A2*2' was meant as numbers, so leaving it out is the user's decision."""
    filled = [cell for cell in column if cell not in MISSING]
    formulas = [cell for cell in filled if cell.startswith("=")]
    unit = Counter(map(unit_of, filled)).most_common(1)[0][0]
    marked = [
        c for c in filled if (unit and unit_of(c) == unit) or re.fullmatch(r"\W{0,2}\d+[.,]\d+\D{0,3}", c)
    ]
    for cells, what in (formulas, "formulas with no saved value"), (marked, "numbers with a unit or a sign"):
        if len(cells) >= (1 - NUMBER_SHARE) * len(filled):
            raise ValueError(f"column {name!r} holds {what} ({cells[0][:60]!r}); mend it, or --exclude it")


def is_an_id(column: list[str]) -> bool:
    padded = all(map(str.isdecimal, column)) and any(cell != "0" and cell[0] == "0" for cell in column)
    return len(column) > 2 and (padded or counts_rows(column))


def numbers_among(column: pa.Array) -> tuple[pa.Array, int]:
    """Which of a column's cells are numbers, and how many are filled."""
    cells = pc.utf8_trim_whitespace(column)
    filled = len(cells) - pc.is_in(cells, pa.array(MISSING)).true_count
    return pc.match_substring_regex(cells, f"^(?:{NUMBER})$"), filled
