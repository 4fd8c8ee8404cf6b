"""Years, wavelengths and pandas' 0, 1, 2 make headers that look like data."""

import math
import re
from itertools import pairwise

from reference.tables.grid import Row
from reference.tables.notation import counts_rows, is_number, is_word, roughly

SETTLE = "give --header if it holds names, or --no-header if it holds data"


def holds_names(first: Row, below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a first row with numbers in the `numeric` columns is a header.

    It takes two independent signs to say so. With one, this raises, and the user decides.
    """
    columns = [j for j in numeric if is_number(first.cells[j])]
    cells = [first.cells[j] for j in columns]
    if not below or not cells or len(set(cells)) < len(cells):
        return False
    top, d, n = list(map(roughly, cells)), len(cells), len(below)
    positions = d > 1 and cells == list(map(str, range(d)))
    if not first.cells[0] and (positions or _is_index([row[0] for row in below])):
        return True

    # How the row looks by itself.
    whole, ordered = all(map(str.isdecimal, cells)), _is_ordered(top)
    regular = d > 2 and _is_regular(top)
    words = [first.cells[j] for j in numeric if is_word(first.cells[j])]
    named = bool(words) and not any(re.search(r"\d", word) for word in words)

    # How it stands out from the rows below.
    written = [[row[j] for row in below if is_number(row[j])] or ["0"] for j in columns]
    rest = [list(map(roughly, column)) for column in written]
    years = whole and ordered and all(map(_is_year, top)) and not any(all(map(_is_year, c)) for c in rest)
    integers = sum(re.fullmatch(r"-?\d+", cell) is not None for column in written for cell in column)
    unlike = whole and n > 1 and 10 * integers <= sum(map(len, written))
    spreads_away = [
        max(min(c) - x, x - max(c)) / (max(c) - min(c) or abs(c[0]) or 1)
        for x, c in zip(top, rest, strict=True)
    ]
    outside = n > 3 and max(spreads_away) > 0
    distant = d > 1 and n > (1 if years or regular else 3) and min(spreads_away) > (3 if regular else 10)
    alone_in_order = ordered and n > 2 and not any(map(_is_ordered, zip(*rest, strict=False)))
    stepping = [n > 1 and _is_regular([x, *c]) for x, c in zip(top, rest, strict=True)]
    labels = [j for j, cell in enumerate(first.cells) if j not in numeric and is_word(cell)]
    heads_groups = any(_heads_groups(first.cells[j], [row[j] for row in below]) for j in labels)

    doubt = ValueError(f"line {first.line} holds numbers, but looks like a header; {SETTLE}")
    if all(stepping):  # as in 0,1 over 2,3 over 4,5
        return False
    if (positions and (unlike or (alone_in_order and d >= 5))) or (
        ((years and d > 1) or (named and regular)) and (unlike or distant)
    ):
        if not any(stepping):  # 0,1 also begins a table of x and exp(x)
            return True
        raise doubt
    if (
        distant
        or (cells == ["0"] and unlike and n > 3)
        or (years and (d > 1 or labels) and (labels or outside))
        or (positions and (regular or outside))
        or (unlike and ordered and n > 3 and (d > 2 or labels))
        or (alone_in_order and (d >= 8 or (regular and d >= 5)))
        or (heads_groups and ordered and (d > 2 or outside))
    ):
        raise doubt
    return False


def _is_index(labels: list[str]) -> bool:
    return counts_rows(labels) or (len(set(labels)) == len(labels) and all(map(is_word, labels)))


def _is_ordered(numbers: list[float] | tuple[float, ...]) -> bool:
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _is_regular(numbers: list[float]) -> bool:
    """Whether they rise or fall in equal steps."""
    steps = [b - a for a, b in pairwise(numbers)]
    return all(step and math.isclose(step, steps[0], rel_tol=1e-4) for step in steps)


def _is_year(number: float) -> bool:
    return 1800 <= number <= 2200


def _heads_groups(word: str, column: list[str]) -> bool:
    """Whether the column is a few values, much repeated, and the word is none of them."""
    return word not in column and 4 * len(set(column)) <= len(column)
