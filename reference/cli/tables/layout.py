"""Where the table lies among a file's first rows: what is title, what is header, and where data begin."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from reference.cli.tables.grid import Grid, Row, is_comment
from reference.cli.tables.notation import MISSING, is_number, is_word, roughly, starts_as_number, unit_of

_SETTLE = "give --header if it holds names, or --no-header if it holds data"


@dataclass(frozen=True)
class Layout:
    width: int
    header: list[str] | None  # one name a column, empty where there is none
    data: list[Row]  # the first rows of data
    titles: list[int]  # the lines above the table


def layout_of(grid: Grid, header: bool | None) -> Layout:
    """`header` is what the user said, if anything."""
    rows = grid.head
    if not rows:
        raise ValueError("it is empty")
    rows = [_uncommented(row) if is_comment(row.cells) else row for row in rows]
    comments = {row.line for row in grid.head if is_comment(row.cells)}
    plain = [row for row in rows if row.line not in comments]
    numbered = [row for row in plain if any(is_number(cell) or unit_of(cell) for cell in row.cells)]
    if not numbered:
        alone = len(plain) <= 1
        raise ValueError(
            "it has no rows of data" if alone else "it has no column of numbers in its first rows"
        )
    widths, every = Counter(len(row.cells) for row in numbered), Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], every[width]))
    body = [row.cells for row in numbered if len(row.cells) == width]
    numeric = [j for j, column in enumerate(zip(*body, strict=True)) if _mostly_numbers(column)]

    def is_data(row: Row) -> bool:
        cells = [row.cells[j] for j in numeric if j < len(row.cells)]
        return len(row.cells) >= max(numeric) + 1 and 2 * sum(map(is_number, cells)) >= len(numeric)

    first = next((row for row in numbered if numeric and is_data(row)), numbered[0])
    above = [row for row in rows if row.line < first.line]
    below = [row.cells for row in plain if row.line > first.line and len(row.cells) == width]
    names = None
    if header is not False:
        names = _header_among(above, body, numeric, grid, comments, insist=bool(header))
        if header or len(first.cells) == width:
            if names is None and (header or _holds_names(first, below, numeric)):
                names = first
    if names is not None:
        start = names.line + 1
    else:  # a row that holds any value is data, however broken
        valued = (r for r in above if any(is_number(c) or c in MISSING - {"", "-", "--"} for c in r.cells))
        start = next((row.line for row in valued if row.line not in comments), first.line)
        if header is False:
            start = min([start] + [r.line for r in above if _filled(r) == width and r.line not in comments])
    data = [row for row in grid.head if row.line >= start]
    if not data:
        raise ValueError("it has no rows of data")
    titles = [row.line for row in above if row.line < (names.line if names else start)]
    return Layout(width, names and _names(names, body, grid), data, titles)


def _uncommented(row: Row) -> Row:
    """numpy.savetxt writes its header as a comment."""
    first = row.cells[0].lstrip("# ")
    return Row(row.line, [first, *row.cells[1:]] if first or len(row.cells) == 1 else row.cells[1:])


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _mostly_numbers(column: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, column))
    return numbers > 0 and numbers >= sum(map(is_word, column))


def _header_among(
    above: list[Row], body: list[list[str]], numeric: list[int], grid: Grid, comments: set[int], insist: bool
) -> Row | None:
    """The fullest row above the data that names most of its columns."""
    width = len(body[0])
    used = sum(any(column) for column in zip(*body, strict=True))
    fitting = []
    for row in above:
        names = _aligned(row, body, grid)
        if (
            names
            and 2 * _filled(row) + (not names[0]) > used
            and not all(re.fullmatch(r"[-=:]*", c) for c in names)
        ):
            cells = [names[j] for j in numeric]
            if insist or not cells or any(is_word(cell) or cell in ("Na", "na") for cell in cells):
                fitting.append((row, cells))
    if not fitting:
        last = above[-1] if above else None
        if (
            last
            and last.line not in comments
            and grid.delimiter not in (" ", None)
            and len(last.cells) != width
        ):
            if _filled(last) > 1:
                raise ValueError(
                    f"line {last.line} has {len(last.cells)} cells, but the rows below have {width}; if it is "
                    f"a title, give --skip {last.line}"
                )
            if width == 2 and all(is_number(",".join(cells)) for cells in body) and " " not in last.cells[0]:
                raise ValueError(
                    f"line {last.line} may name one column with decimal commas (give --delimiter ';'), or be "
                    f"a title over two columns (give --skip {last.line})"
                )
        return None
    fitting = [(row, cells) for row, cells in fitting if row.line not in comments] or fitting[-1:]
    most = max(_filled(row) for row, _ in fitting)
    fullest = [(row, cells) for row, cells in fitting if _filled(row) == most]
    while (
        len(fullest) > 1
        and fullest[1][0].line > fullest[0][0].line + 1
        and (width < 3 or grid.delimiter == " ")
    ):
        fullest.pop(0)  # a title may have as many words as the table has columns
    row, cells = fullest[0]
    if not insist and len(cells) == 1 and starts_as_number(cells[0]):
        raise ValueError(f"line {row.line}: {cells[0]!r} may be a name or a mistyped number; {_SETTLE}")
    return row


def _aligned(row: Row, body: list[list[str]], grid: Grid) -> list[str] | None:
    """The row's cells, one a column; or None if it does not fit the table."""
    width, cells = len(body[0]), row.cells
    if len(cells) >= width:
        return None if any(cells[width:]) else cells[:width]
    if not any(any(other[len(cells) :]) for other in body):
        return cells + [""] * (width - len(cells))
    if len(cells) == width - 1 and all(cells):  # R's write.table gives the row names no heading
        labels = [other[0] for other in body]
        counting = all(re.fullmatch(r"\d{1,18}", label) for label in labels) and all(
            0 < int(b) - int(a) <= (1 if width == 2 else 10**18) for a, b in pairwise(labels)
        )
        if len(set(labels)) == len(labels) and (counting or grid.quoted_labels or all(map(is_word, labels))):
            return ["", *cells]
    return None


def _names(row: Row, body: list[list[str]], grid: Grid) -> list[str]:
    original = next(other for other in grid.head if other.line == row.line)
    hash_column = original.cells[0] == "#" and grid.delimiter != " " and len(original.cells) == len(body[0])
    names = original.cells if hash_column else _aligned(row, body, grid)
    if names is None:
        raise ValueError(
            f"line {row.line} has {len(row.cells)} cells, but the rows below have {len(body[0])}"
        )
    if grid.delimiter is None:
        return [str(Decimal(name)) if re.fullmatch(r"-?\d+e-\d{1,3}", name) else name for name in names]
    return names


def _holds_names(first: Row, below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a first row of numbers is a header, such as years or wavelengths. In doubt, this raises."""
    columns = [j for j in numeric if is_number(first.cells[j])]
    cells = [first.cells[j] for j in columns]
    if not below or not cells or len(set(cells)) < len(cells):
        return False
    labels = [row[0] for row in below]
    if not first.cells[0] and len(set(labels)) == len(labels):  # an empty corner over an index
        counts = [[str(start + i) for i in range(len(labels))] for start in (0, 1)]
        if labels in counts or all(map(is_word, labels)) or cells == list(map(str, range(len(cells)))):
            return True
    top = list(map(roughly, cells))
    rest = [[roughly(row[j]) for row in below if is_number(row[j])] or [0.0] for j in columns]
    whole = all(map(str.isdecimal, cells))
    steps = {round(b - a, 6) for a, b in pairwise(top)}
    years = whole and len(top) > 1 and len(steps) == 1 and all(1800 <= year <= 2200 for year in top)
    positions = len(top) > 1 and cells == list(map(str, range(len(top))))
    regular = len(top) > 2 and len(steps) == 1
    others = [row[j] for row in below for j in columns if is_number(row[j])]
    unlike = (
        whole
        and len(below) > 1
        and 10 * sum(re.fullmatch(r"-?\d+", c) is not None for c in others) <= len(others)
    )
    beyond = [
        max(min(c) - x, x - max(c)) / (max(c) - min(c) or abs(c[0]) or 1)
        for x, c in zip(top, rest, strict=True)
    ]
    distant = (
        len(below) > (1 if years or regular else 3) and len(top) > 1 and min(beyond) > (3 if regular else 10)
    )
    words = [first.cells[j] for j in numeric if is_word(first.cells[j])]
    named = bool(words) and not any(re.search(r"\d", word) for word in words)
    if (positions and unlike) or ((years or (named and regular)) and (unlike or distant)):
        return True
    strange = len(below) > 3 and max(beyond) > 0
    if (
        distant
        or (regular and unlike and strange)
        or (years and max(beyond) > 0)
        or (positions and (regular or strange))
    ):
        raise ValueError(f"line {first.line} is all numbers, but looks like a header; {_SETTLE}")
    return False
