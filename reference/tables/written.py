"""A grid of written cells as a Source: which columns hold numbers, and the numbers in them."""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reference.arrays import MOST_DECADES, Array
from reference.console.flags import Reading, listing
from reference.console.inputs import ahead
from reference.console.output import counted
from reference.tables import kinds
from reference.tables.decimals import exact_decimals
from reference.tables.edges import Edges, Suspect
from reference.tables.grid import Cells, Grid, Row, is_comment
from reference.tables.layout import Layout
from reference.tables.notation import MISSING, Notation, ambiguity, is_number, is_word, notation_of
from reference.tables.source import Block, Source, Text, default_names

LONGEST_NUMBER = 5_000  # characters


class Written(Source):
    def __init__(self, grid: Grid, reading: Reading) -> None:
        super().__init__(reading)
        self._grid, self.unit, self._ignored = grid, grid.unit, 0
        self._layout = layout = Layout(grid, reading)
        self._notes = [*grid.notes, *layout.notes]
        rows = [row for row in layout.data if len(row.cells) == layout.width]
        self._choose_among([[row.cells[j] for row in rows] for j in range(layout.width)])
        cells = ((row.cells[j], f"{self.unit} {row.line}") for row in rows for j in self.used)
        self._notation = notation_of(cells, grid.delimiter, reading.decimal)

    def _choose_among(self, columns: list[list[str]]) -> None:
        header = self._layout.header or [""] * len(columns)
        self._all_names = names = default_names(header)
        self._needed = max((j + 1 for j, column in enumerate(columns) if header[j] or any(column)), default=0)
        unusable = kinds.unusable_columns(self._layout.header, columns, self._grid.quoted_labels)
        passed_over = [] if self.reading.columns else sorted(set(unusable) - self.reading.excluded(names))
        self._watched = [j for j in passed_over if unusable[j] != "row labels"]
        for j in passed_over:
            if unusable[j] == "text":
                kinds.refuse_disguised_numbers(names[j], columns[j])
        self._choose(names, unusable)
        words = [j for j in unusable if any(map(is_word, columns[j]))]
        self._label = next((j for j in [*words, 0] if j not in self.used), None)
        counters = [names[j] for j in self.used if len(self.used) > 1 and kinds.is_an_id(columns[j])]
        if counters and not self.reading.columns:
            ids = listing(counters)
            self._notes.append(f"Used, though it seems to count the rows (see --exclude): {ids}.")

    @property
    def notes(self) -> list[str]:
        skipped = f"Skipped among the data: {counted(self._ignored, 'empty or comment row')}."
        return [*super().notes, skipped] if self._ignored else super().notes

    def _blocks(self) -> Iterator[Block]:
        edges, n, self._ignored = Edges(self.reading.drop_incomplete), 0, 0
        surplus, first_number = dict.fromkeys(self._watched, 0.0), dict[int, int]()
        for cells in self._batches():
            self.done, n, last = self._grid.done, n + len(cells.lines), int(cells.lines[-1])
            text, lines = self._text(cells), cells.lines
            for j in self._watched:  # these were left out for what their first rows held
                numbers, filled = kinds.numbers_among(cells.columns[j])
                surplus[j] += numbers.true_count - kinds.NUMBER_SHARE * filled
                if numbers.true_count:
                    first_number.setdefault(j, lines[np.asarray(numbers).argmax()])
            edges.add(text.nearest.T, lines, text.labels)
            if (missing := np.isnan(text.nearest).T).any():
                if not self.reading.drop_incomplete:  # totals and headers often leave cells empty
                    line = lines[missing.any(axis=1).argmax()]
                    self._settle([it for it in self._suspects(edges) if it.lines[0] <= line])
                keep = self._complete(missing, lines)
                numerals, lines = text.numerals.filter(pa.array(np.tile(keep, len(self.used)))), lines[keep]
                text = Text(numerals, text.nearest[:, keep], text.labels[keep])
            if len(lines):
                yield Block(exact_decimals(text.numerals, text.nearest), lines, text)
        for j, line in [(j, line) for j, line in first_number.items() if surplus[j] >= 0]:
            raise ValueError(
                f"column {self._all_names[j]!r} starts without numbers, but has many from {self.unit} {line} "
                "on; name it in --columns to use it, or in --exclude to leave it out"
            )
        if n and self._layout.width == 1 and not self.reading.skip:  # a blank line may be a missing cell
            self._ignored = max(self._ignored, last + 1 - self._layout.data[0].line - n)
        self._settle(self._suspects(edges))

    def _suspects(self, edges: Edges) -> list[Suspect]:
        """Features may differ in any way, and so may a row that the user calls data."""
        turned, vouched = self.reading.transpose, self.reading.header is False
        return [it for it in edges.suspects() if it.statistic or not (turned or (vouched and it.at_top))]

    def _batches(self) -> Iterator[Cells]:
        for batch in ahead(self._grid.body(self._layout.data[0].line, self._layout.width)):
            if isinstance(batch, Cells):
                yield batch
            elif rows := [fitted for row in batch if (fitted := self._fitted(row))]:
                yield Cells.of(rows)

    def _fitted(self, row: Row) -> Row | None:
        """The row at the table's width, or None if it holds no data."""
        width, cells = self._layout.width, row.cells
        fits = (len(cells) >= self._needed or self._grid.delimiter is None) and not any(cells[width:])
        plain_comment = self._grid.delimiter == " " or (self._grid.delimiter and cells[0].startswith("# "))
        if not any(cells) or (is_comment(cells) and (plain_comment or not fits)):
            self._ignored += 1
            return None
        if not fits:
            raise ValueError(
                f"{self.unit} {row.line} has {counted(len(cells), 'cell')} where the table has "
                f"{width} columns ({listing(cells, 4)!r}); mend it, or give --skip {row.line}"
            )
        return row if len(cells) == width else Row(row.line, (cells + [""] * width)[:width])

    def _text(self, cells: Cells) -> Text:
        """The used cells in plain notation. A missing one has NaN for its float."""
        numerals = written = pa.concat_arrays([cells.columns[j] for j in self.used])
        self._refuse_first(written, pc.binary_length(written).to_numpy() > LONGEST_NUMBER, cells)
        nearest = _floats(written) if self._notation.mark == "." else None
        if nearest is None or not np.isfinite(nearest).all():
            written = pc.utf8_trim_whitespace(written)
            missing = pc.is_in(written, pa.array(MISSING))
            numerals = self._plain(pc.if_else(missing, "0", written))
            self._refuse_first(written, np.asarray(numerals.is_null()), cells)
            nearest = np.where(np.asarray(missing), np.nan, numerals.cast(pa.float64()).to_numpy())
        extreme = pc.unique(numerals.filter(pa.array(np.isinf(nearest) | (nearest == 0)))).to_pylist()
        if past := list(filter(_past_the_limit, extreme)):
            self._refuse_first(written, np.asarray(pc.is_in(numerals, pa.array(past))), cells)
        n = len(cells.lines)
        labels = np.full(n, "", object) if self._label is None else np.asarray(cells.columns[self._label])
        return Text(numerals, nearest.reshape(-1, n), labels)

    def _plain(self, written: pa.Array) -> pa.Array:
        """Null where a cell is no number in the table's notation."""
        unusual = pc.invert(pc.match_substring_regex(written, self._notation.simple))
        numerals = pc.replace_substring(written, ",", ".") if self._notation.mark == "," else written
        plain = pa.array(map(self._notation.plain, written.filter(unusual).to_pylist()), pa.string())
        return pc.replace_with_mask(numerals, unusual, plain) if len(plain) else numerals

    def _refuse_first(self, written: pa.Array, bad: Array, cells: Cells) -> None:
        if not bad.any():
            return
        row, column = np.argwhere(bad.reshape(len(self.used), -1).T)[0]
        cell, line = written[column * len(cells.lines) + row].as_py(), int(cells.lines[row])
        raise ValueError(f"{self._place(line, column)}: {self._problem(cell, line)}")

    def _problem(self, cell: str, line: int) -> str:
        shown, mark = repr(listing([cell])), self._notation.mark
        other = ".,".replace(mark, "")
        if len(cell) > LONGEST_NUMBER:
            return f"the cell is past the limit of {LONGEST_NUMBER:,} characters"
        if self._notation.plain(cell) or re.fullmatch(r"[-+\d.,]+[eE][-+]?\d{10,}", cell):
            return f"{shown} is past the limit of 10^±{MOST_DECADES}"
        if Notation(mark, grouped=True).plain(cell):
            return ambiguity(cell)
        if Notation(other, grouped=True).plain(cell):
            return f"{shown} has '{other}' where the decimal mark is '{mark}'; mend it, or see --decimal"
        if "inf" in cell.lower() and is_number(cell):
            return f"{shown} is not a finite number"
        advice = f"mend it, or leave out its column (--exclude) or its {self.unit} (--skip {line})"
        if cell.startswith("=") and self._grid.delimiter is None:
            advice = f"it is a formula that was never computed. Save the file from Excel, or --skip {line}"
        elif line == self._layout.data[0].line and self._layout.header is None:
            advice = f"mend it, or give --header if the row holds names, or --skip {line} if it is a title"
        elif line == self._layout.data[0].line:
            advice += ". A header has one row: --skip any row of units below it, or title above it"
        return f"{shown} is not a number; {advice}"


def _floats(numerals: pa.Array) -> Array | None:
    try:
        numerals.slice(0, 64).cast(pa.float64())  # each failure is slow, so find them early
        return np.asarray(numerals.cast(pa.float64()).to_numpy())
    except pa.ArrowInvalid:
        return None


def _past_the_limit(numeral: str) -> bool:
    if re.search(r"[eE][-+]?\d{10,}", numeral):  # too long for Decimal
        return True
    return bool(Decimal(numeral)) and abs(Decimal(numeral).adjusted()) > MOST_DECADES
