"""Tables as people save them, read as exact numbers. A file is known by its first bytes, not by its name.

Text and sheets:  delimited, workbook -> grid -> layout -> written (kinds, decimals, totals) -> Source
Arrays:           stored -> Source
"""

import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from reference.arrays import Array, join
from reference.certified.scatter import Scatter
from reference.console.flags import Reading
from reference.console.output import Progress
from reference.tables.decimals import as_numbers
from reference.tables.delimited import Delimited
from reference.tables.source import Source, ahead
from reference.tables.stored import NumPyFile, ParquetFile
from reference.tables.written import Written

_FOREIGN = {
    (b"\xd0\xcf\x11\xe0",): "an old or encrypted Excel file; save it as .xlsx or CSV",
    (b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle, which is never loaded; save it as .npy or CSV",
    (b'{"', b"{\n", b"[[", b"[{", b"[\n"): "JSON or a printed array, not a table; save it as CSV",
}


class WholeTable(NamedTuple):
    rows: Array  # exact, one sample per row
    names: list[str]
    notes: list[str]


def read_table(name: str | Path, reading: Reading, max_cells: int = 5_000_000) -> WholeTable:
    """All of a table, in memory."""
    with open_table(name, reading) as source, blaming(name):
        return WholeTable(rows_of(source, max_cells), source.names, source.notes)


def rows_of(source: Source, max_cells: int) -> Array:
    blocks, n = [], 0
    for block in source.blocks():
        n += len(block.lines)
        if n * len(source.names) > max_cells:
            raise ValueError(f"it is past this command's limit of {max_cells:,} numbers")
        blocks.append(block.numbers)
    return join(list(map(as_numbers, blocks)))


def scatter_of(source: Source, progress: Progress) -> Scatter:
    """The exact summary of a table, in memory that does not grow with its rows."""
    total = None
    for block in ahead(source.blocks()):
        part = Scatter.of(block.numbers, source.names)
        total = part if total is None else total + part
        progress("reading", int(1000 * source.done), 1000)
    assert total is not None  # a table without rows has raised
    return total


@contextmanager
def open_table(name: str | Path, reading: Reading) -> Iterator[Source]:
    """The table in a file, or in standard input if `name` is '-'."""
    with rereadable(name) as path:
        with blaming(name):
            source = _source(path, reading)
        yield source


@contextmanager
def rereadable(name: str | Path) -> Iterator[Path]:
    """The file itself, or a temporary copy of what a pipe holds."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    if name == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    with ExitStack() as stack:
        stream = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


@contextmanager
def blaming(name: str | Path) -> Iterator[None]:
    """Put the file's name before the message of whatever goes wrong with it."""
    label = "standard input" if name == "-" else name
    try:
        yield
    except (pa.ArrowException, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{label}: it is damaged or cut short ({error})") from None
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None


def _source(path: Path, reading: Reading) -> Source:
    with path.open("rb") as file:
        start = file.read(8)
    for signature, kind in _FOREIGN.items():
        if start.startswith(signature):
            raise ValueError(f"it is {kind}")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _archive(path, reading)
    if reading.sheet is not None:
        raise ValueError("--sheet is for .xlsx and .npz files, and this is neither")
    if start.startswith(b"\x93NUMPY"):
        return NumPyFile(path, reading, zipped=False)
    if start.startswith(b"PAR1\x15"):  # a header may begin with PAR1 too
        return ParquetFile(path, reading)
    return Written(Delimited(path, reading, compressed=start.startswith(b"\x1f\x8b")), reading, [])


def _archive(path: Path, reading: Reading) -> Source:
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()
    if members and all(member.endswith(".npy") for member in members):
        return NumPyFile(path, reading, zipped=True)
    if "[Content_Types].xml" not in members:
        raise ValueError("it is a zip archive, but neither .xlsx nor .npz; unpack it, or save it as CSV")
    from reference.tables.workbook import Workbook

    book = Workbook(path, reading)
    return Written(book, reading, [] if book.alone or reading.sheet else [f"Read the sheet {book.title}."])
