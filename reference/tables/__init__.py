"""Tables as people save them, read as exact numbers. A file is known by its first bytes, not by its name.

Text and sheets:  delimited, workbook -> grid -> layout -> written (kinds, decimals, edges) -> Source
Arrays:           stored -> Source

Only NumPy's files are read without the `files` extra, so the other readers are imported when they are needed.
"""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reference.arrays import Array, FixedPoint, join
from reference.console.extras import require
from reference.console.flags import Reading
from reference.console.inputs import blaming, rereadable
from reference.tables.source import Source
from reference.tables.stored import NumPyFile, ParquetFile
from reference.tables.transposed import Transposed

_ZIP = b"PK\x03\x04", b"PK\x05\x06"
_FOREIGN = {
    (b"\xd0\xcf\x11\xe0",): "an old or encrypted Excel file; save it as .xlsx or CSV",
    (b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle, which is never loaded; save it as .npy or CSV",
    (b'{"', b"{\n", b"{\r", b"[[", b"[{", b"[\n", b"[\r"): "JSON or a printed array; save it as CSV",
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
    parts = [block.numbers for block in source.all_blocks(max_cells)]
    return join([part.fractions() if isinstance(part, FixedPoint) else part for part in parts])


@contextmanager
def open_table(name: str | Path, reading: Reading) -> Iterator[Source]:
    """The table in a file, or in standard input if `name` is '-'."""
    with rereadable(name) as path:
        with blaming(name):
            source = _source(path, reading)
            source = Transposed(source) if reading.transpose else source
        yield source


def _source(path: Path, reading: Reading) -> Source:
    with path.open("rb") as file:
        start = file.read(8)
    for signature, kind in _FOREIGN.items():
        if start.startswith(signature):
            raise ValueError(f"it is {kind}")
    members = zipfile.ZipFile(path).namelist() if start.startswith(_ZIP) else []
    if reading.sheet is not None and not start.startswith(_ZIP):
        raise ValueError("--sheet is for .xlsx and .npz files, and this is neither")
    if start.startswith(b"\x93NUMPY") or (members and all(name.endswith(".npy") for name in members)):
        return NumPyFile(path, reading, zipped=bool(members))
    if start.startswith(_ZIP) and "[Content_Types].xml" not in members:
        raise ValueError("it is a zip archive, but neither .xlsx nor .npz; unpack it, or save it as CSV")

    require("reading it", "files")
    from reference.tables.delimited import Delimited
    from reference.tables.written import Written

    if start.startswith(b"PAR1\x15"):  # a header may begin with PAR1 too
        return ParquetFile(path, reading)
    if members:
        from reference.tables.workbook import Workbook

        return Written(Workbook(path, reading), reading)
    return Written(Delimited(path, reading, compressed=start.startswith(b"\x1f\x8b")), reading)
