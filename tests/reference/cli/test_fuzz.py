"""The parsing that is our own, against Python's Decimal and csv modules."""

import csv
import io
import re
from decimal import Decimal
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from reference.arrays import FixedPoint
from reference.console.flags import Reading
from reference.tables import delimited, read_table
from reference.tables.decimals import exact_decimals


def digits(least):
    return st.sampled_from([2, 7, 18, 38, 80]).flatmap(
        lambda most: st.text("00123456789999", min_size=least, max_size=most)
    )


numerals = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "-", "+"]),
    digits(1),
    st.just("") | digits(0).map(".{}".format),
    st.just("") | (st.integers(-40, 40) | st.integers(-400, 400)).map("e{}".format),
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "data.csv"

    def read(text, **options):
        path.write_bytes(text.encode())
        return read_table(path, Reading(keep_totals=True, **options))

    return read


def parsed(cells):
    array = pa.array(cells)
    return exact_decimals(array, array.cast(pa.float64()).to_numpy()[None])


@given(st.lists(numerals, min_size=1, max_size=3))
@example([str(2**128 + 1)])
@example([str(2**256 + 1)])
@example(["1e-999", "1"])
@example(["0e99", "0e-9999", "1.5"])
@example(["9007199254740993"])
@example(["0.99999999999999999999", "99999999999999999999e-25"])
@example(["123456789012345", "0.0000001"])
@example(["1.5", "1e-05"])
@example(["1e" + "0" * 30 + "1"])
def test_numerals_are_never_rounded_or_wrapped(cells):
    block = parsed(cells)
    assert (block.fractions() if isinstance(block, FixedPoint) else block)[:, 0].tolist() == list(
        map(Decimal, cells)
    )


@pytest.mark.parametrize(
    ("cells", "words"),
    [(["39.1", "-2"], 1), (["0.1234567890123456789", "-1.5e-5"], 2), (["1e30", "1e-20"], 4)],
)
def test_usual_numerals_take_a_quick_route(cells, words):
    block = parsed(cells)
    assert isinstance(block, FixedPoint)
    assert block.words.shape == (2, 1, words)


@given(st.text("0123456789+-.eExnaif_ ()", min_size=1, max_size=7))
def test_a_cell_is_read_only_if_it_is_a_number(read, cell):
    content = f"a,b\n1.5,2\n{cell},3\n"
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", cell.strip()):
        assert read(content).rows[1, 0] == Decimal(cell)
    elif not re.fullmatch(r"[-+]?(\d+ \d{3}\.?\d*(e-?\d+)?|[\d.]+[eE][-+]?\d{4,})", cell.strip()):
        with pytest.raises(ValueError, match="line 3, column 'a'"):
            read(content)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.decimals(-999, 999, places=2), st.text('xy ,;\t"\n#', max_size=6), st.integers()),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from([1, 4, 1000]),
)
def test_what_the_csv_module_writes_is_read_back(read, rows, delimiter, quoting, chunk):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("a", "note", "b"), *rows])
    with mock.patch.object(delimited, "CHUNK", chunk):
        assert read(text.getvalue()).rows.tolist() == [[a, b] for a, _, b in rows]


@given(
    st.lists(
        st.sampled_from(
            [*'\n\n\n,,,;\t "#', "1", "2.5", "0", "a", "NA", "# ", "1e9", "\ufeff", "\0", "inf", "5%"]
        )
    ),
    st.sampled_from([None, True, False]),
)
def test_any_text_gives_a_table_or_a_message(read, pieces, header):
    try:
        table = read("".join(pieces), header=header, drop_incomplete=True)
    except ValueError as error:
        message = str(error)
    else:
        assert table.rows.shape[1] == len(table.names)
        return
    assert re.search(r"data.csv: (line \d|it (is empty|has no)|column |no row)", message)
