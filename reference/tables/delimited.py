"""CSV, TSV and whitespace tables as rows of cells.

The csv module defines how a file is read. Arrow takes its place for each chunk in which every line is one
whole row, which is nearly every chunk of a long file.
"""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reference.console.flags import Reading
from reference.tables.grid import Cells, Grid, Row, head_of, is_comment
from reference.tables.notation import is_number

CHUNK = 2**22  # characters
LONGEST_LINE = 2**24
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))  # a text column may hold whole documents


class Delimited(Grid):
    def __init__(self, path: Path, reading: Reading, compressed: bool = False) -> None:
        self._path, self._reading, self._compressed = path, reading, compressed
        with self._open() as (text, _):
            top = self._top(text)
        self.delimiter = reading.delimiter or _delimiter_of(list(top.values()))
        last = next(reversed(top.values()), "")
        self.textual = {n for n, line in top.items() if not re.search(r"\d", re.sub('"[^",]*"', "", line))}
        self.quoted_labels = last.startswith('"') and bool(re.search(r"\d", re.sub('"[^"]*"', "", last)))
        gap = f"{self.delimiter} "
        self.sentences = {n for n, line in top.items() if gap in line and gap not in last and gap.strip()}
        with self._open() as (text, _):
            self.head = head_of(self._rows(_lines(text), 1))

    def body(self, start: int, width: int) -> Iterator[Cells | list[Row]]:
        length = min(max(CHUNK, 100 * width**2), 16 * CHUNK)  # enough rows to repay a block's d² costs
        size = self._path.stat().st_size
        with self._open() as (text, raw):
            for _ in islice(_lines(text), start - 1):
                pass
            while chunk := text.read(length):
                if not chunk.endswith("\n"):
                    chunk += next(_lines(text), "").removesuffix("\n") + "\n"
                self.done = raw.tell() / size
                count = chunk.count("\n")
                if cells := self._by_arrow(chunk, start, count, width):
                    yield cells
                    start += count
                else:  # a quoted cell may run on past the chunk
                    rows = self._rows(chain(io.StringIO(chunk), _lines(text)), start, start + count)
                    yield list(rows)
                    start = self._next_line

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[str], IO[bytes]]]:
        encoding = self._reading.encoding
        with self._path.open("rb") as raw:
            try:
                yield io.TextIOWrapper(gzip.GzipFile(fileobj=raw) if self._compressed else raw, encoding), raw
            except UnicodeError:
                raise ValueError(
                    f"it is not {encoding.removesuffix('-sig').upper()} text; save it as UTF-8, "
                    "or name its encoding, such as --encoding cp1252 or --encoding utf-16"
                ) from None

    def _top(self, text: IO[str]) -> dict[int, str]:
        """Enough lines to tell the delimiter by, with their numbers."""
        top, size = dict[int, str](), 0
        for number, line in enumerate(_lines(text), 1):
            if line.strip() and not self._reading.skips(number) and not (top and line.startswith("# ")):
                top[number] = line
                size += len(line)
            if len(top) >= 200 or (size > 2**15 and len(top) >= 4):
                break
        return top

    def _rows(self, lines: Iterable[str], start: int, stop: int | None = None) -> Iterator[Row]:
        """The rows that begin on the lines from `start` up to `stop`."""
        kept = ("\n" if self._reading.skips(number) else line for number, line in enumerate(lines, start))
        kept = ("NA\n" if line.rstrip() == '""' else line for line in kept)  # a lone column's missing cell
        delimiter = str(self.delimiter)
        reader, line = _reader(kept, delimiter), start
        try:
            for cells in reader:
                self._next_line = start + reader.line_num
                if self._next_line > line + 1 and _swallows_rows(cells, delimiter):
                    raise csv.Error("it takes in the rows below")
                if len(cells) > 1 or "".join(cells).strip():
                    yield Row(line, [cell.strip() for cell in cells])
                line = self._next_line
                if stop is not None and line >= stop:
                    return
        except csv.Error as error:
            raise ValueError(f"line {line}: a quote is out of place ({error}); mend or --skip it") from None

    def _by_arrow(self, chunk: str, start: int, count: int, width: int) -> Cells | None:
        delimiter = str(self.delimiter)
        if any(lines.start < start + count and start < lines.stop for lines in self._reading.skip):
            return None
        if delimiter == " " and (chunk[0] == " " or any(gap in chunk for gap in ("\t", "  ", " \n", "\n "))):
            chunk = "".join(map(_single_spaced, io.StringIO(chunk)))
        if not _is_plain(chunk, delimiter):
            return None
        names = list(map(str, range(width)))
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(chunk.encode()),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * len(chunk)),
                pyarrow.csv.ParseOptions(delimiter=delimiter),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != count:
            return None
        return Cells(np.arange(start, start + count), [column.chunk(0) for column in table.columns])


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise ValueError(f"a line is past the limit of {LONGEST_LINE:,} characters")
        yield line


def _single_spaced(line: str) -> str:
    return " ".join(filter(None, line.rstrip("\n").replace("\t", " ").split(" "))) + "\n"


def _reader(lines: Iterable[str], delimiter: str, strict: bool = True) -> Any:
    if delimiter == " ":
        return csv.reader(map(_single_spaced, lines), delimiter=" ", strict=strict)
    padded = re.compile(rf'(?<=[^"{re.escape(delimiter)} ]") +(?={re.escape(delimiter)}|$)')  # "a" , "b"
    tidy = (padded.sub("", line) if '" ' in line else line for line in lines)
    return csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _is_plain(chunk: str, delimiter: str) -> bool:
    """Whether no line is empty or a comment, and all quotes enclose whole cells, each on one line."""
    mark, comment = rf"\x{ord(delimiter):02x}", "#" if delimiter == " " else "# "
    cell, holds = rf'(?:"(?:[^"\n]|"")*"|[^"\n{mark}]*)', partial(pc.match_substring_regex, pa.scalar(chunk))
    if holds(rf'(?:\A|\n)(?:[\s\pZ"{mark}]*\n| *{comment}|\x{{feff}})').as_py():
        return False
    return '"' not in chunk or bool(holds(rf"\A(?:{cell}[\n{mark}])*\z").as_py())


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines is whole rows, caught between two stray quotes such as ditto marks."""
    for cell in cells:
        pieces = re.split(f"[\n{re.escape(delimiter)}]", cell)
        numbers = sum(is_number(piece.strip()) for piece in pieces)
        if "\n" in cell and len(pieces) == (cell.count("\n") * len(cells) + 1) and len(cells) > 1 and numbers:
            return True
    return False


def _delimiter_of(top: list[str]) -> str:
    """The first delimiter that gives a header over numbers; failing that, the first that gives numbers."""
    tables: dict[str, list[list[str]]] = {}
    for delimiter in "\t;|, ":
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += ([cell.strip() for cell in row] for row in _reader(top, delimiter, strict=False))
        numeric = [row for row in rows if any(map(is_number, row))]
        widths = Counter(map(len, numeric))
        width = max(widths, key=widths.__getitem__, default=0)
        if width > 1:
            tables[delimiter] = [row for row in rows if len(row) == width]
    most = max(map(len, tables.values()), default=0)
    whole_lines = sum(is_number(line.strip()) for line in top if "," not in line and " " not in line.strip())
    tables = {mark: rows for mark, rows in tables.items() if 2 * len(rows) > max(most, 2 * whole_lines)}
    for delimiter, rows in tables.items():
        if len(rows) > 1 and not any(map(is_number, rows[0])) and not is_comment(rows[0]):
            return delimiter
    for delimiter, rows in tables.items():
        glued = sum(any(re.fullmatch(r"[-+\d.,eE]*\d\s+[-+\d.,eE\s]+", cell) for cell in row) for row in rows)
        if 2 * glued <= len(rows) or " " not in tables or delimiter in ";|":
            return delimiter
    return max(",;\t", key=lambda mark: sum(mark in line for line in top))
