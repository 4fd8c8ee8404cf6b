"""A sheet of an .xlsx file as rows of cells. A number is the shortest decimal that gives its stored value."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from reference.console.flags import Reading, listing
from reference.console.inputs import damage
from reference.tables.grid import HEAD_ROWS, Cells, Grid, Row, head_of
from reference.tables.notation import is_number

MOST_BYTES = 2**31  # unpacked
_BATCH_CELLS, _BROKEN = 2**17, "damaged, or is not an .xlsx workbook"
warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions


class Workbook(Grid):
    unit = "row"

    def __init__(self, path: Path, reading: Reading) -> None:
        self._path, self._reading, self._without_numbers = path, reading, set[tuple[str, int]]()
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError("unpacked, it is past the limit of 2 GB; save it as CSV or Parquet")
            settings = b"".join(archive.read(name) for name in archive.namelist() if "workbook.xml" in name)
        if b"purl.oclc.org/ooxml" in settings:
            raise ValueError("it is Strict Open XML; save it as an ordinary Excel Workbook, or as CSV")
        # XlsxWriter saves 0 for every formula, and sets this. openpyxl reports it as set where it is absent.
        self._uncomputed = bool(re.search(rb"fullCalcOnLoad=.(1|true)", settings))
        with self._open(data_only=False) as book:
            titles = [sheet.title for sheet in book.worksheets]
            if reading.sheet is not None and reading.sheet not in titles:
                raise ValueError(f"--sheet: there is no sheet {reading.sheet!r}, only {listing(titles)}")
            visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            wanted = [reading.sheet] if reading.sheet else visible
            heads = {title: head_of(self._rows(book[title])) for title in wanted}
        tables = [t for t, head in heads.items() if sum(any(map(is_number, row.cells)) for row in head) > 1]
        if len(tables) > 1:
            raise ValueError(f"several sheets hold numbers ({listing(tables)}); choose one with --sheet")
        self.title = (tables or list(heads) or titles)[0]
        self.notes = [] if len(titles) == 1 or reading.sheet else [f"Read the sheet {self.title}."]
        head = heads.get(self.title, [])
        self.textual = {line for title, line in self._without_numbers if title == self.title}
        width = max((len(row.cells) for row in head), default=0)
        self.head = [Row(line, cells + [""] * (width - len(cells))) for line, cells in head]

    def body(self, start: int, width: int) -> Iterator[Cells | list[Row]]:
        with self._open(data_only=False) as book, closing(self._rows(book[self.title])) as all_rows:
            rows = (row for row in all_rows if row.line >= start)
            while batch := list(islice(rows, _BATCH_CELLS // width + 1)):
                yield batch

    @contextmanager
    def _open(self, data_only: bool) -> Iterator[Any]:
        with self._path.open("rb") as file:
            with damage(_BROKEN):
                book = openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
            yield book

    def _rows(self, sheet: Any) -> Any:
        """Formulas come with their saved values, which only a second reading of the sheet gives."""
        claimed = sheet.max_row or 1
        sheet.reset_dimensions()  # some programs write them wrongly, and rows would be lost
        saved = None
        with ExitStack() as stack, damage(_BROKEN):
            for line, cells in enumerate(sheet.iter_rows(), 1):
                if saved is None and any(cell.data_type == "f" for cell in cells):
                    twin = stack.enter_context(self._open(data_only=True))[sheet.title]
                    twin.reset_dimensions()
                    saved = twin.iter_rows(min_row=line)
                values = cells if saved is None else next(saved)
                texts = [_text(*pair, self._uncomputed) for pair in zip(cells, values, strict=False)]
                if line <= HEAD_ROWS and all(isinstance(cell.value, str | None) for cell in values):
                    self._without_numbers.add((sheet.title, line))
                while texts and not texts[-1]:
                    texts.pop()
                self.done = min(line / claimed, 1)
                if texts and not self._reading.skips(line):
                    yield Row(line, texts)


def _text(written: Any, saved: Any, uncomputed: bool) -> str:
    value = saved.value
    if written.data_type == "f" and saved.data_type == "n" and (value is None or (uncomputed and value == 0)):
        return str(getattr(written.value, "text", written.value))
    if value is None:
        return ""
    if isinstance(value, float) and Decimal(value).is_finite():  # no mark, to suit any notation
        sign, digits, exponent = Decimal(repr(value).removesuffix(".0")).as_tuple()
        return ("-" if sign else "") + "".join(map(str, digits)) + (f"e{exponent}" if exponent else "")
    return str(value).strip()
