"""Where the table lies among a file's first rows: what is title, what is header, and where data begin."""

import re
from collections import Counter
from decimal import Decimal
from itertools import pairwise

from reference.tables.grid import Grid, Row, is_comment
from reference.tables.notation import MISSING, counts_rows, is_number, is_word, unit_of
from reference.tables.numeric_header import SETTLE, holds_names

_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # a spreadsheet's, such as #DIV/0!
_MISTYPED = re.compile(rf"\W*\d.*|\w?\d+[.,]\d.*|{_ERROR.pattern}")


class Layout:
    """The table's `width`, its `header` if it has one, its first rows of `data`, and the lines of `titles`.

    A row that could be data is never taken for a title or a header: it is left to be refused, with its line.
    """

    def __init__(self, grid: Grid, has_header: bool | None) -> None:
        """`has_header` is what the user said, if anything."""
        self._grid = grid
        self._comments = {row.line for row in grid.head if is_comment(row.cells)}
        rows = [self._uncommented(row) for row in grid.head]
        plain = [row for row in rows if row.line not in self._comments]
        numbered = [row for row in plain if any(is_number(cell) or unit_of(cell) for cell in row.cells)]
        if not numbered:
            lack = "has no column of numbers" if len(plain) > 1 else "has no rows of data"
            raise ValueError(f"it {lack}" if rows else "it is empty")

        widths, every = Counter(len(row.cells) for row in numbered), Counter(len(row.cells) for row in rows)
        self.width = max(widths, key=lambda width: (widths[width], every[width]))
        self._body = [row.cells for row in numbered if len(row.cells) == self.width]
        self._columns = list(zip(*self._body, strict=True))
        self._numeric = [j for j, column in enumerate(self._columns) if _mostly_numbers(column)]

        first = self._first_data(plain) or numbered[0]
        above = [row for row in rows if row.line < first.line]
        below = [row.cells for row in plain if row.line > first.line and len(row.cells) == self.width]
        self._refuse_prose([row for row in plain if row.line >= first.line])
        names = None if has_header is False else self._header_among(above, insist=bool(has_header))
        if names is None and has_header:
            names = first
        elif names is None and has_header is None:
            self._refuse_misfit(above)
            self._refuse_split_decimals(above)
            if len(first.cells) == self.width and holds_names(first, below, self._numeric):
                names = first

        start = names.line + 1 if names else self._start(above, first, has_header)
        if names and above and above[-1].line == start and _is_rule(above[-1]):
            start += 1
        self.header = self._names(names) if names else None
        self.doubtful_header = None  # its line, if it was taken for a header though it has numbers
        if (
            names
            and has_header is None
            and any(_MISTYPED.fullmatch(self._names(names)[j]) for j in self._numeric)
        ):
            self.doubtful_header = names.line
        self.titles = [row.line for row in above if row.line < (names.line if names else start)]
        self.data = [row for row in grid.head if row.line >= start]
        if not self.data:
            raise ValueError("it has no rows of data")

    def _uncommented(self, row: Row) -> Row:
        """numpy.savetxt writes its header as a comment."""
        if row.line not in self._comments:
            return row
        cells = [row.cells[0].lstrip("# "), *row.cells[1:]]
        return Row(
            row.line, cells[1:] if self._grid.delimiter == " " and cells[1:] and not cells[0] else cells
        )

    def _is_data(self, row: Row) -> bool:
        if not self._numeric or len(row.cells) <= self._numeric[-1]:
            return False
        return 2 * sum(is_number(row.cells[j]) for j in self._numeric) >= len(self._numeric)

    def _first_data(self, rows: list[Row]) -> Row | None:
        """'Table 1' may be a title or a row with a typo. It is a title if a header follows."""
        for above, row in zip([None, *rows], rows, strict=False):
            if self._is_data(row) and not any(is_word(row.cells[j]) for j in self._numeric):
                if above and len(above.cells) == self.width and all(map(_is_name, above.cells)):
                    return row
                break
        return next(filter(self._is_data, rows), None)

    def _is_sentence(self, row: Row) -> bool:
        """Whether a row as wide as the table reads as a title."""
        if self._grid.delimiter == " ":
            return any(map(is_number, row.cells))
        return row.line in self._grid.sentences or (self.width == 1 and len(row.cells[0].split()) > 1)

    def _refuse_prose(self, rows: list[Row]) -> None:
        """A long description has stray numbers in it, so only the user can say where it ends."""
        misfits = [i for i, row in enumerate(rows) if not self._is_data(row) and any(map(is_word, row.cells))]
        if len(misfits) >= 5 and 2 * len(misfits) > misfits[-1] and misfits[-1] < len(rows) - 1:
            last = rows[misfits[-1]]
            if any(len(rows[i].cells) != self.width for i in misfits):
                end = last.line - (len(last.cells) == self.width)
                raise ValueError(
                    f"lines 1 to {end} mix text and numbers; if the table follows, give --skip 1-{end}"
                )

    def _header_among(self, above: list[Row], insist: bool) -> Row | None:
        """The fullest of the rows that name most columns, in the last paragraph that has any."""
        fitting = [row for row in above if self._could_name(row, insist)]
        fitting = [row for row in fitting if row.line not in self._comments] or fitting[-1:]
        if not fitting:
            return None
        breaks = [i + 1 for i, (a, b) in enumerate(pairwise(fitting)) if b.line > a.line + 1]
        fitting = fitting[max(breaks, default=0) :]
        lone_typo = self.width == 1 and re.search(r"\d", fitting[-1].cells[0])  # l8 under 'body mass'
        fitting = fitting[:1] if lone_typo else fitting
        while len(fitting) > 1 and self._is_sentence(fitting[0]) and all(map(_is_name, fitting[-1].cells)):
            del fitting[0]
        row = max(fitting, key=_filled)
        names = self._names(row)
        cells = [names[j] for j in self._numeric]
        typos = [cell for cell in cells if is_word(cell) and _MISTYPED.fullmatch(cell)]
        sure = len(typos) < sum(map(is_word, cells)) or (
            len(set(cells)) > 1 and not any(map(_is_value, cells))
        )
        if typos and not sure and not insist:
            raise ValueError(f"line {row.line}: {typos[0]!r} may be a name or a mistyped number; {SETTLE}")
        return row

    def _could_name(self, row: Row, insist: bool) -> bool:
        names = self._aligned(row)
        if names is None or _is_rule(row):
            return False
        if 2 * _filled(row) + (not names[0]) <= sum(map(any, self._columns)):
            return False
        cells = [names[j] for j in self._numeric]
        return insist or not cells or any(is_word(cell) or cell == "Na" for cell in cells)  # sodium

    def _refuse_misfit(self, above: list[Row]) -> None:
        """A header of the wrong width is a sign that commas have split the numbers."""
        if not above or above[-1].line in self._comments or self._grid.delimiter is None:
            return
        line, cells = above[-1]
        maybe_row_names = len(cells) == self.width - 1 and all(map(str.isdecimal, self._columns[0]))
        if self._grid.delimiter == " " and not maybe_row_names:  # a title has any number of words
            return
        if len(cells) != self.width and _filled(above[-1]) > 1:
            advice = f"; if column 1 holds row names, give --skip {line} --exclude 1" * maybe_row_names
            raise ValueError(f"{self._misfit(above[-1])}; if it is a title, give --skip {line}{advice}")

    def _refuse_split_decimals(self, above: list[Row]) -> None:
        """One column with decimal commas looks like two of integers. A lone name or 1,05 gives it away."""
        if self.width != 2 or self._grid.delimiter != ",":
            return
        named = bool(above) and len(above[-1].cells) == 1 and above[-1].line not in self._comments
        padded = any(re.match(r"0\d", cell) for cell in self._columns[1])
        if (named or padded) and all(is_number(",".join(row)) for row in self._body):
            raise ValueError(
                "it may be one column with decimal commas (give --delimiter ';'), "
                "or two columns of integers with no header (give --no-header)"
            )

    def _start(self, above: list[Row], first: Row, has_header: bool | None) -> int:
        """Without a header, a row that holds any value is data, however broken."""
        for row in above:
            valued = any(_is_value(cell) or _is_garbled(cell) for cell in row.cells)
            if row.line not in self._comments and (
                valued or (has_header is False and _filled(row) == self.width)
            ):
                return row.line
        return first.line

    def _aligned(self, row: Row) -> list[str] | None:
        """The row's cells, one a column; or None if it does not fit the table."""
        cells, lacking = row.cells, self.width - len(row.cells)
        if lacking <= 0:
            return None if any(cells[self.width :]) else cells[: self.width]
        if not any(map(any, self._columns[-lacking:])):
            return cells + [""] * lacking
        if lacking == 1 and all(cells) and row.line not in self._comments and self._has_row_names():
            return ["", *cells]
        return None

    def _has_row_names(self) -> bool:
        """R's write.table gives them no heading. Between commas, a split number is as likely a cause."""
        labels, delimiter = self._columns[0], self._grid.delimiter
        if len(set(labels)) < len(labels):
            return False
        if self._grid.quoted_labels or delimiter == ",":
            return self._grid.quoted_labels
        if all(re.fullmatch(r"\d{1,18}", label) for label in labels):
            rising = all(int(a) < int(b) for a, b in pairwise(labels))
            return counts_rows(list(labels)) or delimiter == "\t" or (rising and delimiter != " ")
        return all(map(is_word, labels))

    def _names(self, row: Row) -> list[str]:
        names = self._aligned(row)
        if names is None:
            raise ValueError(self._misfit(row))
        if self._grid.delimiter is None:  # a sheet's 400.5 comes as 4005e-1
            return [str(Decimal(name)) if re.fullmatch(r"-?\d+e-\d{1,3}", name) else name for name in names]
        return names

    def _misfit(self, row: Row) -> str:
        return f"line {row.line} has {len(row.cells)} cells, but the rows below have {self.width}"


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_name(cell: str) -> bool:
    return not cell or (is_word(cell) and not _MISTYPED.fullmatch(cell))


def _is_value(cell: str) -> bool:
    """Whether the cell is a number, or says that there is none."""
    return bool(cell) and (not is_word(cell) or _ERROR.fullmatch(cell) is not None)


def _is_garbled(cell: str) -> bool:
    """Whether the cell is numbers run together, such as a row with other delimiters than the rest."""
    return re.match(r"\W*\d", cell) is not None and sum(c.isalpha() and c not in "eE" for c in cell) < 2


def _is_rule(row: Row) -> bool:
    """Whether the row is a line drawn in dashes."""
    return all(re.fullmatch(r"|[-=:+]{3,}", cell) for cell in row.cells)


def _mostly_numbers(column: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, column))
    return numbers > 0 and 2 * numbers >= sum(cell not in MISSING for cell in column)
