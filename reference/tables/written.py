"""A grid of written cells as a Source: which columns hold numbers, and the numbers in them."""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reference.arrays import MOST_DECADES, Array
from reference.console.flags import Reading, listing
from reference.tables.decimals import exact_decimals
from reference.tables.grid import Cells, Grid, Row, is_comment
from reference.tables.kinds import Watch, refuse_disguised_numbers, unusable_columns
from reference.tables.layout import Layout
from reference.tables.notation import (
    MISSING,
    Notation,
    ambiguity,
    counts_rows,
    is_number,
    notation_of,
)
from reference.tables.source import Block, Source, default_names
from reference.tables.totals import Totals

LONGEST_NUMBER = 5_000  # characters


class Written(Source):
    def __init__(self, grid: Grid, reading: Reading, notes: list[str]) -> None:
        super().__init__(reading)
        self._grid, self._notes = grid, notes
        self.unit = "row" if grid.delimiter is None else "line"
        self._layout = layout = Layout(grid, reading.header)
        header = layout.header or [""] * layout.width
        self._all_names = default_names(header)
        self._ignored = self._blank = 0
        self._sum_line: int | None = None
        if layout.titles:
            self._notes.append(
                f"Skipped above the table: {self.unit} {listing(list(map(str, layout.titles)))}."
            )
        if layout.header is None:
            self._notes.append(f"No header: {self.unit} {layout.data[0].line} is data.")
        if line := layout.doubtful_header:
            self._notes.append(
                f"Taken as names, though it has numbers (see --no-header): {self.unit} {line}."
            )

        rows = [row for row in layout.data if len(row.cells) == layout.width]
        columns = [[row.cells[j] for row in rows] for j in range(layout.width)]
        self._needed = max((j + 1 for j in range(layout.width) if header[j] or any(columns[j])), default=0)
        unusable = unusable_columns(layout.header, columns, grid.quoted_labels)
        self._used = self._choose_among(columns, unusable)
        passed_over = set(unusable) - reading.excluded(self._all_names) - set(self._used)
        self._words = sorted(
            j for j in passed_over if unusable[j] != "row labels" and reading.columns is None
        )
        self._labels = sorted(set(unusable) - set(self._used))[:3]
        cells = ((row.cells[j], f"{self.unit} {row.line}") for row in rows for j in self._used)
        self._notation = notation_of(cells, grid.delimiter, reading.decimal)

    def _choose_among(self, columns: list[list[str]], unusable: dict[int, str]) -> list[int]:
        if self.reading.columns is None:
            for j in sorted(set(unusable) - self.reading.excluded(self._all_names)):
                if unusable[j] == "text":
                    refuse_disguised_numbers(self._all_names[j], columns[j])
        used = self._choose(self._all_names, unusable)
        first = columns[used[0]]
        if self.reading.columns is None and len(used) > 1 and len(first) >= 3 and counts_rows(first):
            self._notes.append(f"Used, though it seems to count the rows (see --exclude): {self.names[0]}.")
        return used

    @property
    def notes(self) -> list[str]:
        ignored = max(self._ignored, self._blank)
        note = f"Skipped among the data: {ignored:,} empty or comment row{'s' * (ignored > 1)}."
        summed = f"Used, though it is the sum of the rows above (see --skip): {self.unit} {self._sum_line}."
        return super().notes + [note] * bool(ignored) + [summed] * bool(self._sum_line)

    def _blocks(self) -> Iterator[Block]:
        self._ignored = self._blank = 0
        totals, watch = Totals(len(self._used)), Watch()
        last_line = self._layout.data[0].line - 1
        for cells in self._batches():
            if self._layout.width == 1 and not self.reading.skip:  # a blank line may be a missing cell
                self._blank += int(cells.lines[-1]) - last_line - len(cells.lines)
                last_line = int(cells.lines[-1])
            self.done = self._grid.done
            numerals, nearest, missing = self._numerals(cells)
            watch.add(cells, self._words)
            totals.add(nearest, cells, self._labels)
            if missing is not None:
                if cells.lines[missing.any(axis=0).argmax()] == totals.line():  # they often leave cells empty
                    self._refuse_totals(totals)
                keep = self._complete(missing.T, cells.lines)
                numerals = numerals.filter(pa.array(np.tile(keep, len(self._used))))
                nearest, cells = nearest[:, keep], Cells(cells.lines[keep], [])
            if len(cells.lines):
                yield Block(exact_decimals(numerals, nearest), cells.lines)
        for j, line in watch.mostly_numbers():
            raise ValueError(
                f"column {self._all_names[j]!r} starts without numbers, but has many from {self.unit} {line} "
                "on; name it in --columns to use it, or in --exclude to leave it out"
            )
        self._refuse_totals(totals)
        self._sum_line = None if self.reading.keep_totals else totals.line(by_chance_too=True)

    def _refuse_totals(self, totals: Totals) -> None:
        if not self.reading.keep_totals and (line := totals.line()):
            raise ValueError(
                f"{self.unit} {line} looks like a row of totals; give --skip {line}- to leave it out, "
                "or --keep-totals if it is a sample"
            )

    def _batches(self) -> Iterator[Cells]:
        for batch in self._grid.body(self._layout.data[0].line, self._layout.width):
            if isinstance(batch, Cells):
                yield from self._without_empty_rows(batch)
            elif rows := [fitted for row in batch if (fitted := self._fitted(row))]:
                yield Cells.of(rows)

    def _without_empty_rows(self, cells: Cells) -> Iterator[Cells]:
        empty = np.ones(len(cells.lines), bool)
        for column in cells.columns:
            empty &= pc.binary_length(pc.utf8_trim_whitespace(column)).to_numpy() == 0
            if not empty.any():
                yield cells
                return
        self._ignored += int(empty.sum()) if len(cells.columns) > 1 else 0
        if not empty.all():
            yield cells.where(~empty)

    def _fitted(self, row: Row) -> Row | None:
        """The row at the table's width, or None if it holds no data."""
        width, cells = self._layout.width, row.cells
        fits = len(cells) >= self._needed and not any(cells[width:])
        plain_comment = self._grid.delimiter == " " or (self._grid.delimiter and cells[0].startswith("# "))
        if not any(cells) or (is_comment(cells) and (plain_comment or not fits)):
            self._ignored += 1
            return None
        if not fits:
            raise ValueError(
                f"{self.unit} {row.line} has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has "
                f"{width} columns ({listing(cells, 4)!r}); mend it, or give --skip {row.line}"
            )
        return row if len(cells) == width else Row(row.line, (cells + [""] * width)[:width])

    def _numerals(self, cells: Cells) -> tuple[pa.Array, Array, Array | None]:
        """The used cells, column after column: in plain notation, as floats, and which are missing."""
        numerals = pa.concat_arrays([cells.columns[j] for j in self._used])
        shape = len(self._used), len(cells.lines)
        lengths = pc.binary_length(numerals).to_numpy()
        self._refuse_first(numerals, lengths > LONGEST_NUMBER, cells)
        nearest = _floats(numerals) if self._notation.mark == "." else None
        if nearest is not None and np.isfinite(nearest).all() and _only_zeros(numerals, nearest == 0):
            return numerals, nearest.reshape(shape), None

        written = pc.utf8_trim_whitespace(numerals)
        missing = pc.is_in(written, pa.array(MISSING))
        written = pc.if_else(missing, "0", written)
        unusual = pc.invert(pc.match_substring_regex(written, self._notation.simple))
        numerals = pc.replace_substring(written, ",", ".") if self._notation.mark == "," else written
        if unusual.true_count:
            plain = pa.array(
                [self._notation.plain(c) for c in written.filter(unusual).to_pylist()], pa.string()
            )
            numerals = pc.replace_with_mask(numerals, unusual, plain)
            self._refuse_first(written, _mask(numerals.is_null()), cells)
        nearest = numerals.cast(pa.float64()).to_numpy()
        extreme = pa.array(~np.isfinite(nearest) | (nearest == 0))
        past = [c for c in pc.unique(numerals.filter(extreme)).to_pylist() if _past_the_limit(c)]
        if past:
            self._refuse_first(written, _mask(pc.is_in(numerals, pa.array(past))), cells)
        return numerals, nearest.reshape(shape), _mask(missing).reshape(shape) if missing.true_count else None

    def _refuse_first(self, written: pa.Array, bad: Array, cells: Cells) -> None:
        if not bad.any():
            return
        row, column = np.argwhere(bad.reshape(len(self._used), -1).T)[0]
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
        if line == self._layout.data[0].line and self._layout.header is None:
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


def _only_zeros(numerals: pa.Array, suspects: Array) -> bool:
    """Whether the cells that round to zero are plainly zero."""
    spellings = pc.unique(numerals.filter(pa.array(suspects))).to_pylist() if suspects.any() else []
    return all(re.fullmatch(r"[-+0.]+([eE][-+]?0{1,3})?", spelling) for spelling in spellings)


def _past_the_limit(numeral: str) -> bool:
    number = Decimal(numeral)
    return bool(number) and abs(number.adjusted()) > MOST_DECADES


def _mask(booleans: pa.Array) -> Array:
    return np.asarray(booleans.to_numpy(zero_copy_only=False))
