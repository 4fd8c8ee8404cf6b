"""Workbooks, NumPy's files and Parquet."""

import datetime
import io
import re
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from reference.console import numpy_files
from reference.console.flags import Reading
from reference.tables import read_table, stored, workbook

TABLE = [["a", "b"], [0.1, 20], [2.125, 1e-7], [-3.0, 12.5]]
ROWS = [[Decimal("0.1"), 20], [2.125, Decimal("1e-7")], [-3, 12.5]]


def saved(save, *args, **options):
    file = io.BytesIO()
    save(file, *args, **options)
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def edited(content, pattern, replacement, part="sheet1"):
    """The workbook with its sheet's XML changed, as another program would have written it."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, re.sub(pattern, replacement, data) if part in name else data)
    return file.getvalue()


def parquet(table):
    return saved(lambda file: pyarrow.parquet.write_table(table, file))


FORMULA = xlsx(s=[*TABLE[:3], [-3, "=5*2.5"]])
WORKBOOKS = {
    "plain": xlsx(s=TABLE),
    "title and margin": xlsx(s=[[None, "Survey"], [], *([None, *row] for row in TABLE)]),
    "notes first": xlsx(notes=[["Read me"], ["version", 3]], s=TABLE, hidden=TABLE),
    "numbers as text": xlsx(s=[[str(cell) for cell in row] for row in TABLE]),
    "decimal commas among numbers": xlsx(s=[*TABLE[:3], [-3, "12,5"]]),
    "dates and truths": xlsx(
        s=[["a", "b", "t", "ok"], *([*r, datetime.date(2024, 1, 2), True] for r in TABLE[1:])]
    ),
    "wrong dimensions": edited(xlsx(s=TABLE), rb'ref="A1:B4"', b'ref="A1:A2"'),
    "computed formula": edited(FORMULA, rb"</f><v ?/?>(</v>)?", b"</f><v>12.5</v>"),
    "seventeen digits": edited(xlsx(s=TABLE), rb">0.1<", b">0.10000000000000001<"),
}


@pytest.mark.parametrize("content", WORKBOOKS.values(), ids=WORKBOOKS)
def test_a_workbook_gives_the_decimals_that_were_typed(read, content):
    table = read(content)
    assert (table.names, table.rows.tolist()) == (["a", "b"], ROWS)


def test_sheets_and_numeric_names(read):
    content = xlsx(one=TABLE, two=[[400.5, 410], [1, 2], [3, 5]])
    assert read(content, sheet="two", header=True).names == ["400.5", "410"]
    assert read(WORKBOOKS["notes first"]).notes == ["Read the sheet s."]


X = np.array([[0.1, 2], [3, 4], [5, 7]])
HOLED = np.array([[0.1, 2], [3, np.nan], [5, 7]])
FRAME = pd.DataFrame({"a": X[:, 0], "t": list("xyz"), "b": X[:, 1].astype(int)}, index=[7, 3, 9])
RECORDS = np.array([(a, "x", b) for a, b in X], [("a", "f8"), ("t", "U1"), ("b", "i4")])


@pytest.mark.parametrize(
    "content",
    [
        saved(np.save, X),
        saved(np.save, np.asfortranarray(X).astype(">f8")),
        saved(np.save, RECORDS),
        saved(np.savez, X),
        saved(np.savez_compressed, X=X, y=[0, 1, 1], names=np.array(["a", None])),
        saved(FRAME.to_parquet),
    ],
    ids=["npy", "big-endian", "records", "npz", "npz with labels", "parquet"],
)
def test_stored_floats_keep_their_bits(read, content):
    assert read(content).rows.tolist() == X.tolist()


def test_stored_types_are_kept(read):
    assert read(saved(np.save, X.astype("f4"))).rows.dtype == np.float32
    assert read(saved(np.save, X[:, 1])).rows.tolist() == [[2], [4], [7]]
    assert read(saved(np.save, X), columns="2,1").rows.tolist() == X[:, ::-1].tolist()
    mixed = pa.table(
        {"i": [2**53 + 1, None, 2], "f": [0.5, 1.0, 2.0], "d": [Decimal("0.1"), Decimal(1), None]}
    )
    table = read(parquet(mixed), drop_incomplete=True)
    assert table.rows.tolist() == [[2**53 + 1, 0.5, Decimal("0.1")]]
    assert table.notes == ["Dropped 2 incomplete rows (rows 2, 3)."]


REFUSED = {
    "row 4, column 'b': '=5.2.5' is not a number": (FORMULA, {}),
    "formulas with no saved value": (xlsx(s=[["a", "b"], [1, "=A2"], [2, "=A3"]]), {}),
    "row 3, column 'b': the value is missing": (xlsx(s=[["a", "b"], [1, 2], [3], [5, 6]]), {}),
    "row 3, column 'b': '2024-01-02": (
        xlsx(s=[["a", "b"], [1, 2], [3, datetime.date(2024, 1, 2)], [5, 6]]),
        {},
    ),
    "several sheets hold numbers .one, two.": (xlsx(one=TABLE, two=TABLE), {}),
    "no sheet 'x', only s": (xlsx(s=TABLE), {"sheet": "x"}),
    "Strict Open XML": (
        edited(xlsx(s=TABLE), rb"schemas.openxmlformats.org", b"purl.oclc.org/ooxml", ""),
        {},
    ),
    "it is empty": (xlsx(s=[]), {}),
    "damaged, or is not an .xlsx": (edited(xlsx(s=TABLE), rb"</sheetData>", b"<"), {}),
    "damaged or cut short": (xlsx(s=TABLE)[:-30], {}),
    "cut short": (saved(FRAME.to_parquet)[:-30], {}),
    "it is damaged": (saved(np.save, X)[:-8], {}),
    "neither .xlsx nor .npz": (saved(np.savez), {}),
    "row 2, column 2: the value is missing": (saved(np.save, HOLED), {}),
    "row 2, column 2: inf is not finite": (saved(np.save, np.nan_to_num(HOLED, nan=np.inf)), {}),
    "pickled": (saved(np.save, X.astype(object)), {}),
    "never loaded": (saved(np.savez, X.astype(object)), {}),
    "complex128": (saved(np.save, X * 1j), {}),
    "shape .1, 3, 2.": (saved(np.save, X[None]), {}),
    "no rows of data": (saved(np.save, X[:0]), {}),
    "arrays A, B; choose one with --sheet": (saved(np.savez, A=X, B=X), {}),
    "column 't' is not stored as numbers": (saved(FRAME.to_parquet), {"columns": "t"}),
    "the same name": (parquet(pa.table([[1], [2]], ["a", "a"])), {}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    content, options = REFUSED[message]
    with pytest.raises(ValueError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("module", "limit", "content"),
    [
        (numpy_files, "MOST_BYTES", saved(np.savez, X)),
        (stored, "MOST_COLUMNS", saved(np.save, X)),
        (workbook, "MOST_BYTES", xlsx(s=TABLE)),
    ],
    ids=["npz", "npy", "xlsx"],
)
def test_limits(read, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(ValueError, match="past the limit"):
        read(content)


def test_a_whole_table_has_a_limit(write):
    with pytest.raises(ValueError, match="limit of 5 numbers"):
        read_table(write(saved(np.save, X)), Reading(), max_cells=5)
