"""Where the table lies among a file's first rows: what is title, what is header, and where data begin."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from reference.console.flags import Reading, listing
from reference.tables.edges import Edges
from reference.tables.grid import Grid, Row, is_comment
from reference.tables.notation import MISSING, counts_rows, is_number, is_word, roughly, unit_of
from reference.tables.signs import Sign, is_even

_SETTLE = "give --header if it holds names, or --no-header if it holds data"
_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # a spreadsheet's, such as #DIV/0!
_MISTYPED = re.compile(rf"\W*\d.*|\w?\d+[.,]\d.*|{_ERROR.pattern}")
_PACKED = re.compile(r"-?\d+e-\d{1,3}")  # a sheet's 400.5 comes as 4005e-1
_GARBLED = re.compile(r"\W*+\d[\W\d_eE]*+\w?[\W\d_eE]*")  # numbers run together, with a letter at most


class Layout:
    """The table's `width`, its `header` if it has one, its first rows of `data`, and `notes` on the rest.

    A row that could be data is never taken for a title or a header: it is left to be refused, with its line.
    """

    def __init__(self, grid: Grid, reading: Reading) -> None:
        self._grid, self._reading, self._spaced = grid, reading, grid.delimiter == " "
        self._comments = {row.line for row in grid.head if is_comment(row.cells)}
        rows = [self._uncommented(row) for row in grid.head if not _is_rule(row)]
        plain = [row for row in rows if row.line not in self._comments]
        numbered = [row for row in plain if any(is_number(cell) or unit_of(cell) for cell in row.cells)]
        if not numbered:
            lack = "has no column of numbers" if len(plain) > 1 else "has no rows of data"
            raise ValueError(f"it {lack}" if grid.head else "it is empty")
        widths, every = Counter(len(row.cells) for row in numbered), Counter(len(row.cells) for row in rows)
        self.width = max(widths, key=lambda width: (widths[width], every[width]))
        fitting = [row.cells for row in numbered if len(row.cells) == self.width]
        self._columns = list(zip(*fitting, strict=True))
        self._numeric = [j for j, column in enumerate(self._columns) if _mostly_numbers(column)]

        first = self._first_data(plain) or numbered[0]
        above, rest = [row for row in rows if row.line < first.line], plain[plain.index(first) :]
        self._refuse_prose(rest)
        names = None if reading.header is False else self._find_header(above, rest)
        top = names or next((row for row in plain if row.line < first.line and self._has_values(row)), first)
        body = [row for row in rows if row.line > top.line] if names else [top]
        if not body:
            raise ValueError("it has no rows of data")
        self.data = [row for row in grid.head if row.line >= body[0].line]
        self.header = self._names(names) if names else None
        titles, where = [str(row.line) for row in grid.head if row.line < top.line], f"{grid.unit} {top.line}"
        self.notes = [f"Skipped above the table: {grid.unit} {listing(titles)}."] if titles else []
        if self.header is None:
            self.notes.append(f"No header: {where} is data.")
        elif reading.header is None and any(_MISTYPED.fullmatch(self.header[j]) for j in self._numeric):
            self.notes.append(f"Taken as names, though it has numbers (see --no-header): {where}.")

    def _uncommented(self, row: Row) -> Row:
        """numpy.savetxt writes its header as a comment."""
        name, *others = row.cells
        name = name.lstrip("# ") if row.line in self._comments else name
        return Row(row.line, others if others and not name and self._spaced else [name, *others])

    def _is_data(self, row: Row) -> bool:
        if not self._numeric or len(row.cells) <= self._numeric[-1]:
            return False
        return 2 * sum(is_number(row.cells[j]) for j in self._numeric) >= len(self._numeric)

    def _has_values(self, row: Row) -> bool:
        """Without a header, a row that holds any value is data, however broken."""
        vouched = self._reading.header is False and _filled(row) == self.width
        return vouched or any(_is_value(cell) or _GARBLED.fullmatch(cell) for cell in row.cells)

    def _first_data(self, rows: list[Row]) -> Row | None:
        """'Table 1' may be a title or a row with a typo. It is a title if a header follows."""
        for above, row in zip([None, *rows], rows, strict=False):
            if self._is_data(row) and not any(is_word(row.cells[j]) for j in self._numeric):
                if above and len(above.cells) == self.width and all(map(_is_name, above.cells)):
                    return row
                break
        return next(filter(self._is_data, rows), None)

    def _refuse_prose(self, rows: list[Row]) -> None:
        """A long description has stray numbers in it, so only the user can say where it ends."""
        prose = [row for row in rows if not self._is_data(row) and any(map(is_word, row.cells))]
        fills_the_top = len(prose) >= 5 and rows.index(prose[-1]) < min(2 * len(prose), len(rows) - 1)
        if fills_the_top and any(len(row.cells) != self.width for row in prose):
            end = prose[-1].line - (len(prose[-1].cells) == self.width)
            raise ValueError(f"lines 1 to {end} mix text and numbers; to read on, give --skip 1-{end}")

    def _find_header(self, above: list[Row], rest: list[Row]) -> Row | None:
        names, last = self._header_among(above), [row for row in above[-1:] if row.line not in self._comments]
        if self._reading.header:
            return names or rest[0]
        if last and names is None:
            self._refuse_misfit(last[0])
        if names is None or names.line in self._grid.sentences:  # such as 'Length, cm'
            self._refuse_split_decimals(named=bool(names) or any(len(row.cells) == 1 for row in last))
        first, *below = [row for row in rest if len(row.cells) == self.width] or rest
        is_header = not names and first is rest[0] and below and self._holds_names(first, below)
        return first if is_header else names

    def _header_among(self, above: list[Row]) -> Row | None:
        """The fullest of the rows that name most columns, in the last paragraph that has any."""
        fitting = list(filter(self._could_name, above))
        fitting = [row for row in fitting if row.line not in self._comments] or fitting[-1:]
        if not fitting:
            return None
        paragraphs = [i for i, (a, b) in enumerate(pairwise(fitting), 1) if b.line > a.line + 1]
        fitting = fitting[max(paragraphs, default=0) :]
        lone_typo = self.width == 1 and re.search(r"\d", fitting[-1].cells[0])  # l8 under 'body mass'
        if all(map(_is_name, fitting[-1].cells)) and not lone_typo:
            fitting = [row for row in fitting[:-1] if not self._is_sentence(row)] + fitting[-1:]
        row = max(fitting, key=_filled)
        names = self._names(row)
        cells = [names[j] for j in self._numeric]
        words, distinct = list(filter(is_word, cells)), len(set(cells)) > 1 and not any(map(_is_value, cells))
        if words and all(map(_MISTYPED.fullmatch, words)) and not (distinct or self._reading.header):
            raise ValueError(f"line {row.line}: {words[0]!r} may be a name or a mistyped number; {_SETTLE}")
        return row

    def _could_name(self, row: Row) -> bool:
        names = self._aligned(row)
        if names is None or 2 * _filled(row) + (not names[0]) <= sum(map(any, self._columns)):
            return False  # it names too few columns, where an empty corner counts for half a name
        cells = [names[j] for j in self._numeric]
        has_words = any(is_word(cell) or cell == "Na" for cell in cells)  # sodium
        return self._reading.header or has_words or not cells

    def _is_sentence(self, row: Row) -> bool:
        if self._spaced:
            return any(map(is_number, row.cells))
        return row.line in self._grid.sentences or (self.width == 1 and len(row.cells[0].split()) > 1)

    def _holds_names(self, first: Row, below: list[Row]) -> bool:
        """Whether a first row of numbers is a header. If there are signs, but no proof, the user decides."""
        rows, columns = [first, *below], [j for j in self._numeric if is_number(first.cells[j])]
        numbers = np.array([[roughly(row.cells[j]) for j in columns] for row in rows])
        labels = [" ".join(filter(is_word, row.cells)) for row in rows]
        signs = Edges.of(numbers, labels=labels).signs_of_a_header()
        alone_is_text = [row for row in rows if row.line in self._grid.textual] == [first]
        index = [row.cells[0] for row in below]
        has_index = counts_rows(index) or _are_names(index) or Sign.NUMBERING in signs
        has_second_sign = len(signs) > 1 or np.all(numbers[1:] != np.rint(numbers[1:]))
        is_a_series = is_even(numbers.T).any()  # 0,1 also begins a table of x and exp(x)
        is_numbering = Sign.NUMBERING in signs and len(columns) > 1 and has_second_sign and not is_a_series
        if alone_is_text or is_numbering or (has_index and not first.cells[0]):
            return True
        if signs and not self._reading.keep_totals:
            raise ValueError(f"line {first.line} holds numbers, but looks like a header; {_SETTLE}")
        return False

    def _refuse_misfit(self, row: Row) -> None:
        """A header of the wrong width is a sign that commas have split the numbers. A title is any width."""
        maybe_row_names = len(row.cells) == self.width - 1 and all(map(str.isdecimal, self._columns[0]))
        if len(row.cells) != self.width and _filled(row) > 1 and (maybe_row_names or not self._spaced):
            title = f"{self._misfit(row)}; if it is a title, give --skip {row.line}"
            row_names = f"; if column 1 holds row names, give --skip {row.line} --exclude 1"
            raise ValueError(title + row_names if maybe_row_names else title)

    def _refuse_split_decimals(self, named: bool) -> None:
        """One column with decimal commas looks like two of integers. A lone name or 1,05 gives it away."""
        joined = [",".join(row) for row in zip(*self._columns, strict=True)]
        could_be = self.width == 2 and self._grid.delimiter == "," and all(map(is_number, joined))
        if could_be and (named or any(re.search(r",0\d", number) for number in joined)):
            raise ValueError(
                "it may be one column with decimal commas (give --delimiter ';'), "
                f"or two columns of integers (for line {self._grid.head[0].line}, {_SETTLE})"
            )

    def _aligned(self, row: Row) -> list[str] | None:
        """The row's cells, one a column; or None if it does not fit the table."""
        cells, lacking = row.cells, self.width - len(row.cells)
        if lacking <= 0:
            return None if any(cells[self.width :]) else cells[: self.width]
        if not any(map(any, self._columns[-lacking:])):
            return cells + [""] * lacking
        lacks_a_corner = lacking == 1 and all(cells) and row.line not in self._comments
        return ["", *cells] if lacks_a_corner and self._has_row_names() else None

    def _has_row_names(self) -> bool:
        """R's write.table gives them no heading. Between commas, a split number is as likely a cause."""
        labels, delimiter = list(self._columns[0]), self._grid.delimiter
        if self._grid.quoted_labels or delimiter == "," or len(set(labels)) < len(labels):
            return self._grid.quoted_labels and len(set(labels)) == len(labels)
        if all(re.fullmatch(r"\d{1,18}", label) for label in labels):
            rising = labels == sorted(labels, key=int)
            return counts_rows(labels) or delimiter == "\t" or (rising and delimiter != " ")
        return _are_names(labels)

    def _names(self, row: Row) -> list[str]:
        if (names := self._aligned(row)) is None:
            raise ValueError(self._misfit(row))
        is_sheet = self._grid.delimiter is None
        return [str(float(name)) if is_sheet and _PACKED.fullmatch(name) else name for name in names]

    def _misfit(self, row: Row) -> str:
        return f"line {row.line} has {len(row.cells)} cells, but the rows below have {self.width}"


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_name(cell: str) -> bool:
    return not cell or (is_word(cell) and not _MISTYPED.fullmatch(cell))


def _are_names(labels: list[str]) -> bool:
    return len(set(labels)) == len(labels) and all(map(is_word, labels))


def _is_value(cell: str) -> bool:
    """Whether the cell is a number, or says that there is none."""
    return bool(cell) and (not is_word(cell) or _ERROR.fullmatch(cell) is not None)


def _is_rule(row: Row) -> bool:
    return all(re.fullmatch(r"|[-=:+]{3,}", cell) for cell in row.cells)


def _mostly_numbers(column: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, column))
    return numbers > 0 and 2 * numbers >= sum(cell not in MISSING for cell in column)
