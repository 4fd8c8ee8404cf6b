"""Text tables as people save them give the clean table, or a message that names the cause."""

import gzip
from decimal import Decimal

import pytest

from reference.tables import delimited, grid

CLEAN = "a,b,c\n1.5,20,-3\n2.25,10,4\n0.5,40,1\n"
ROWS = [[1.5, 20, -3], [2.25, 10, 4], [0.5, 40, 1]]
BODY = CLEAN.partition("\n")[2]


def lines(*spans):
    return tuple(range(first, last + 1) for first, last in spans)


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CRLF": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": "   a    b   c\n 1.5   20  -3 \n2.25\t10   4\n 0.5   40   1\n",
    "space after commas": CLEAN.replace(",", ", "),
    "quoted": '"a","b","c"\n"1.5","20","-3"\n"2.25","10","4"\n"0.5","40","1"\n',
    "quoted and padded": '"a" , "b" , "c"\n"1.5" , "20", "-3" \n"2.25", "10", "4"\n"0.5", "40", "1"\n',
    "quoted decimal commas": 'a,b,c\n"1,5",20,-3\n"2,25",10,4\n"0,5",40,1\n',
    "title": "Survey of 2024\n\n" + CLEAN,
    "title with commas": "Survey, spring, north\n\n" + CLEAN,
    "title as wide as the table": "Survey, spring, north\n" + CLEAN,
    "title with a year": "Results for 2024\n" + CLEAN.replace(",", " "),
    "details that look like a row": "Rows,3,4\n\n" + CLEAN,
    "row made a comment": CLEAN + "# 7,8,9\n",
    "days of a month": "t,a,b,c\n1-Jan,1.5,20,-3\n2-Jan,2.25,10,4\n3 Jan,0.5,40,1\n",
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title of three words": "My own data\n\n" + CLEAN.replace(",", " "),
    "export details": "Exported:,2024-05-01\nRows:,3\n\n" + CLEAN,
    "group names": "Size,,Other\n" + CLEAN,
    "underlined header": "a b c\n-------\n" + BODY.replace(",", " "),
    "Markdown": "| a | b | c |\n|---|---|--:|\n| 1.5 | 20 | -3 |\n| 2.25 | 10 | 4 |\n| 0.5 | 40 | 1 |\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "comments": "# made by x, y, z\n# 1,2,3\n" + CLEAN + "# the end\n",
    "comments among spaces": CLEAN.replace(",", " ") + "# the end\n",
    "savetxt header": "# " + CLEAN.replace(",", " "),
    "savetxt header with commas": "# " + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n  \n") + "\n\n",
    "rows of separators": CLEAN + ",,\n,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "a,b,c\n" + BODY.replace("\n", ",\n"),
    "one trailing separator": CLEAN.replace("4\n", "4,\n"),
    "write.csv": '"","a","b","c"\n"1",1.5,20,-3\n"2",2.25,10,4\n"3",0.5,40,1\n',
    "write.table": '"a" "b" "c"\n"7" 1.5 20 -3\n"2" 2.25 10 4\n"3" 0.5 40 1\n',
    "write.table unquoted": "a\tb\tc\nFiat 128\t1.5\t20\t-3\nMerc 230\t2.25\t10\t4\nVolvo 142\t0.5\t40\t1\n",
    "write.table sorted": "a\tb\tc\n7\t1.5\t20\t-3\n2\t2.25\t10\t4\n5\t0.5\t40\t1\n",
    "pandas index": ",a,b,c\n0,1.5,20,-3\n1,2.25,10,4\n2,0.5,40,1\n",
    "numbered rows": "#,a,b,c\n1,1.5,20,-3\n2,2.25,10,4\n3,0.5,40,1\n",
    "pandas index twice": ",Unnamed: 0,a,b,c\n0,5,1.5,20,-3\n1,6,2.25,10,4\n2,9,0.5,40,1\n",
    "pandas printed": "      a   b  c\n0  1.50  20 -3\n1  2.25  10  4\n2  0.50  40  1\n",
    "dates": "t,a,b,c\n2024-01-02 10:00,1.5,20,-3\n01.02.2024,2.25,10,4\n1/2/24,0.5,40,1\n",
    "quoted line end": 'a,b,c,note\n1.5,20,-3,"one,\n\ntwo ""x"""\n2.25,10,4,5" nail\n0.5,40,1,\n',
    "lists in a text column": "a,b,c,tags\n1.5,20,-3,x;5;y\n2.25,10,4,x;6;y\n0.5,40,1,x;7;z\n",
    "empty column": "a,b,z,c\n1.5,20,,-3\n2.25,10,NA,4\n0.5,40,,1\n",
    "other spellings": "a,b,c\n15e-1,+2.0D+01,−3\n2.250,１０,4.\n.5,4E1,\u00a001\n",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_gives_the_clean_table(read, content):
    table = read(content)
    assert (table.names, table.rows.tolist()) == (["a", "b", "c"], ROWS)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (BODY, ROWS),
        (BODY.replace(",", ";").replace(".", ","), ROWS),
        (BODY.replace(",", " ").replace(".", ","), ROWS),
        ("Survey\n" + BODY, ROWS),
        ("# a comment\n" + BODY, ROWS),
        ("1,2,3\n4,5,6\n7,8,10\n", [[1, 2, 3], [4, 5, 6], [7, 8, 10]]),
        ("1,2\n1.5,2.5\n3.5,4.5\n", [[1, 2], [1.5, 2.5], [3.5, 4.5]]),
        ("0,1\n1,0\n2,2\n", [[0, 1], [1, 0], [2, 2]]),
        ("1,1\n1,1\n2,2\n4,4\n", [[1, 1], [1, 1], [2, 2], [4, 4]]),
        ("1.125,2.375\n3.625,4.875\n", [[1.125, 2.375], [3.625, 4.875]]),
        ("1,125;2,375\n3,625;4,875\n", [[1.125, 2.375], [3.625, 4.875]]),
        ("Room 12\t1.5\nRoom 13\t2.5\n", [[1.5], [2.5]]),
        ("  1.5\n  2\n", [[1.5], [2]]),
        ("1,2,3\n", [[1, 2, 3]]),
        ("0,1,2\n3,4,5\n6,7,8\n", [[0, 1, 2], [3, 4, 5], [6, 7, 8]]),
        ("10,20\n20,40\n30,60\n60,120\n", [[10, 20], [20, 40], [30, 60], [60, 120]]),
        ('"1" 1.5 20\n"2" 2.5 10\n"5" 0.5 7\n', [[1.5, 20], [2.5, 10], [0.5, 7]]),
        ('"1","1.5"\n"2","2.5"\n', [[1, 1.5], [2, 2.5]]),
    ],
)
def test_no_header(read, content, rows):
    table = read(content)
    assert table.rows.tolist() == rows
    assert any(note.startswith("No header") for note in table.notes)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("0,1,2", None),
        ("2019,2020,2021", None),
        ("Na,Mg,K", None),
        ("PAR1,PK,x", None),
        ("400nm,410nm,420nm", None),
        ("a,b,2020", None),
        ("1990,2000,2015", None),
        ("длина,重さ,عرض", None),
        ("=1+1,[bold],a", None),
        ("a,,a", ["a", "column 2", "a"]),
    ],
)
def test_headers(read, header, names):
    table = read(header + "\n1.5,2.5,3.5\n0.5,1.25,0.75\n2.5,0.25,1.5\n")
    assert (table.names, len(table.rows)) == (names or header.split(","), 3)


def test_pandas_positions_over_integers_are_a_header(read):
    assert read("0,1,2,3,4\n" + "3,1,4,1,5\n" * 3).names == list("01234")


def test_numbers_over_an_index_are_a_header(read):
    table = read(",0,1\n0,5,6\n1,7,9\n")
    assert (table.names, table.rows.tolist()) == (["0", "1"], [[5, 6], [7, 9]])


@pytest.mark.parametrize(
    ("content", "options", "column"),
    [
        ('a,b\n"1,234.5",1\n"2,000",2\n', {}, [1234.5, 2000]),
        ("a;b\n1.234,5;1\n2.000;2\n", {}, [1234.5, 2000]),
        ("a;b\n1\u00a0234,5;1\n2 000;2\n", {}, [1234.5, 2000]),
        ("a;b\n1'234.5;1\n2'000;2\n", {}, [1234.5, 2000]),
        ('a,b\n"1,125",1\n"2,000",2\n', {"decimal": "."}, [1125, 2000]),
        ('a,b\n"1,125",1\n"2,000",2\n', {"decimal": ","}, [1.125, 2]),
        ("a\n1,5\n2,5\n", {"delimiter": ";"}, [1.5, 2.5]),
        ("a,b\nmm,kg\n1,2\n3,4\n", {"skip": lines((2, 2))}, [1, 3]),
        ('"open\na,b\n1,2\n3,4\nSource: me\n', {"skip": lines((1, 1), (5, 9))}, [1, 3]),
        ("My data\nx\n1\n3\n", {}, [1, 3]),
        ("Table 1\nx y\n1 2\n3 5\n", {}, [1, 3]),
        ("n,a\nx,1\n# y,2\nz,3\n", {}, [1, 3]),
        ("1,05\n2,5\n", {"delimiter": ";"}, [Decimal("1.05"), 2.5]),
        ("1,05\n2,5\n", {"header": False}, [1, 2]),
        ("Title\n7,9\n1,2\n3,4\n", {"header": True}, [1, 3]),
        ("0,1,2\n3,4,5\n", {"header": False}, [0, 3]),
        ("a,b\n1,NA\n2,5\n,6\n4,n/a\n5,7\n", {"drop_incomplete": True}, [2, 5]),
        ("a,b\n1,NA\n2,x\n", {"columns": "a"}, [1, 2]),
        ("a,b\n1,5\n2,x\n", {"exclude": "2"}, [1, 2]),
        ("a,b,c\n1,2,3\n4,5,6\n", {"columns": "c, 1-2"}, [3, 6]),
        ("a,b\n10,20\n10,20\n20,40\n40,80\n", {"keep_totals": True}, [10, 10, 20, 40]),
        ("firm,a\nShell,1\nBP,2\nEni,9\nTotal,7\n", {}, [1, 2, 9, 7]),
        ("é,b\n1,2\n3,4\n".encode("cp1252"), {"encoding": "cp1252"}, [1, 3]),
        ("a\tb\n1\t2\n3\t4\n".encode("utf-16"), {"encoding": "utf-16"}, [1, 3]),
    ],
)
def test_first_column(read, content, options, column):
    assert read(content, **options).rows[:, 0].tolist() == column


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\nx,y\n", "no column of numbers"),
        (CLEAN.replace("1.5", "18.5x"), "line 2, column 'a': '18.5x' is not a number"),
        (CLEAN.replace("40", "4O"), "line 4, column 'b': '4O'"),
        (CLEAN.replace("40", "#DIV/0!"), "line 4, column 'b'"),
        (CLEAN.replace("40", "10²"), "line 4, column 'b'"),
        (CLEAN.replace("40", "0x10"), "line 4, column 'b'"),
        (CLEAN.replace("40", "1_0"), "line 4, column 'b'"),
        (CLEAN.replace("40", "-inf"), "line 4, column 'b': '-inf' is not a finite"),
        (CLEAN.replace("40", "1e-10000000"), "line 4, column 'b'.*limit"),
        (CLEAN.replace("40", "1e99999999999999999999"), "line 4, column 'b'.*limit"),
        (CLEAN.replace("40", "4" * 6000), "line 4, column 'b'.*limit"),
        (CLEAN.replace("40", ""), "line 4, column 'b': the value is missing; --drop-incomplete"),
        (CLEAN.replace("40", "NaN"), "line 4, column 'b': the value is missing"),
        (CLEAN.replace(",10", ""), "line 3 has 2 cells"),
        (CLEAN.replace("1.5", "1,5"), "line 2 has 4 cells"),
        (CLEAN.replace("1.5,20,-3", "1.5"), "line 2 has 1 cell "),
        (CLEAN.replace("1.5,20,-3", "x,y,z"), "line 2, column 'a'.*units"),
        (CLEAN.replace("1.5,20,-3", "NA,NA,NA"), "line 2, column 'a': the value is missing"),
        (CLEAN + "Source: a survey\n", "line 5 has 1 cell.*--skip 5"),
        (CLEAN + CLEAN, "line 5, column 'a'"),
        (BODY.replace("1.5", "18.5x"), "line 1, column 1: '18.5x'.*--header"),
        ("1x,2x,3\n" + BODY, "line 1"),
        (BODY.replace("1.5", ""), "line 1, column 1: the value is missing"),
        ("NA,NA,NA\n" + BODY, "line 1, column 1: the value is missing"),
        ("7\n" + BODY, "line 1 has 1 cell"),
        ("18.5x\n1\n2\n", "line 1: '18.5x' may be a name"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1 has 2 cells, but the rows below have 4"),
        ("a,b\n3,5,2\n1,5,4\n", "line 1 has 2 cells"),
        ("a\n1,5\n7,5\n", "--delimiter ';'"),
        ("0,1,2\n3,4,5\n6,7,9\n", "looks like a header; give --header"),
        ("400.5,410.2\n1,2\n2,1\n3,3\n1,1\n", "looks like a header"),
        ("name,2019,2020\nx,1500,2500\ny,3000,1000\nz,2800,900\n", "looks like a header"),
        ('a,b\n"1,234",1\n"2,500",2\n', "line 2: '1,234' is ambiguous: give --decimal"),
        ("a;b\n1.234;1\n2.500;2\n", "line 2: '1.234' is ambiguous"),
        ('a,b\n1.5,1\n"1,234",2\n', "line 3, column 'a': '1,234' is ambiguous"),
        ("a;b\n1,5;1,5\n2.5;2,5\n", "line 3, column 'a': '2.5' has '.' where"),
        ("a,b\n1,5 mm\n2,6.5 mm\n", "column 'b' holds numbers with a unit"),
        ("a,b\n1,$5\n2,$16\n", "column 'b' holds numbers with a unit"),
        ("a,b\n5%,1%\n6%,2%\n", "column 'a' holds numbers with a unit"),
        ('a,b,c\n1,2,"x\n3,4,y\n', "line 2: a quote"),
        ('a,b,c\n1,2,x\n3,4,"\n5,6,"\n7,8,y\n', "line 3: a quote"),
        ('a,b\n1,2\n"12"3,4\n', "line 3: a quote"),
        ('a,b,note\n1,2,"x\ny"\n3,z,w\n', "line 4, column 'b'"),
        ("n,a,b\nx,1,2\ny,3,5\nTotal,4,7\n", "line 4 does not look like a sample.*--skip 4-"),
        ("n,a,b\nx,1,2\ny,3,5\nMean,2,3.5\nSD,1.4,2.1\n", "line 4 does not look like a sample"),
        ("n,a,b\nx,1,2\ny,3,5\nTotal,4,\n", "line 4 does not look like a sample"),
        ('x\n1\n""\n3\n', "line 3, column 'x': the value is missing"),
        ("0\n1.5\n-2.5\n0.5\n3.5\n", "looks like a header"),
        ("my data\n1 2 3\n4 5 7\n", "if it is a title, give --skip 1"),
        ("a,b\n1.5x,1\n2.5y,2\n", "column 'a' holds numbers with"),
        ("[[1. 2.]\n [3. 4.]]", "printed array"),
        ("a,b\n11,2\n13,5\n17,8\n41,15\n", "line 5 does not look like a sample"),
        ("Study\n7\n" + "of mice, and men\n" * 5 + "1\n2\n" * 5, "--skip 1-7"),
        ("name,pop\nA,1,234\nB,2,345\n", "line 1 has 2 cells"),
        ("name,2019\nA,15\nB,3000\n", "looks like a header"),
        ("kind,3,5,9\n" + "x,9,2,4\ny,1,8,12\n" * 4, "looks like a header"),
        ("1,2,4,5,6,7,8,9\n" + "9,1,8,2,7,3,6,4\n1,9,2,8,3,7,4,9\n" * 2, "looks like a header"),
        ("0,1\n0.1,1.10517\n0.2,1.2214\n0.3,1.34986\n", "looks like a header"),
        ("1.5;20;-3\n" + BODY, "line 1 has 1 cell"),
        ("#DIV/0!\n1\n2\n", "line 1: '#DIV/0!' may be a name"),
        ("#REF!,#NUM!\n1,2\n3,5\n", "line 1: '#REF!' may be a name"),
        ("body mass\n18.5x\n1\n2\n", "line 2, column 'body mass'"),
        ("a, b\n18.5x,2\n1,2\n3,5\n", "line 2, column 'a'"),
        ("body mass\nl8\n1\n2\n", "line 2, column 'body mass'"),
        ("a b\n7 1.5 2\n2 2.5 3\n", "row names, give --skip 1 --exclude 1"),
        ("1,05\n2,5\n", "one column with decimal commas"),
        ("x\n1.25\n2.5\n7.13\n10.88\n", "line 5 does not look like a sample"),
        (CLEAN + "####,1,2\n", "line 5, column 'a'"),
        ("l8.5\n1\n2\n", "may be a name"),
        ("é,b\n1,2\n".encode("cp1252"), "not UTF-8 text.*--encoding"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted Excel"),
        (b"\x80\x04\x95", "pickle"),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_refusals(read, content, message):
    with pytest.raises(ValueError, match=f"data.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "z"}, "no column 'z'; the columns are a, a, b, t"),
        ({"columns": "a"}, "several columns are called 'a'"),
        ({"columns": "b,3"}, "twice"),
        ({"columns": "t"}, "line 2, column 't': 'x' is not a number"),
        ({"exclude": "1-3"}, "no column of numbers"),
        ({"sheet": "one"}, "--sheet is for"),
        ({"drop_incomplete": True}, "no row is complete"),
        ({"header": False}, "line 1, column 1: 'a' is not a number"),
    ],
)
def test_options_that_do_not_fit(read, options, message):
    with pytest.raises(ValueError, match=message):
        read("a,a,b,t\n1,2,,x\n,5,6,y\n", **options)


def test_everything_left_out_is_named(read):
    content = "Title\n,a,t,z,b\n0,1,x,,2\n1,NA,y,,3\n,,,,\n2,4,z,,7\n"
    assert read(content, drop_incomplete=True).notes == [
        "Skipped above the table: line 1.",
        "Left out (row labels): column 1.",
        "Left out (text): t.",
        "Left out (empty): z.",
        "Dropped 1 incomplete row (line 4).",
        "Skipped among the data: 1 empty or comment row.",
    ]


def test_a_named_counter_is_used_and_pointed_out(read):
    table = read("id,a\n" + "".join(f"{i},{i * i % 7}\n" for i in range(1, 20)))
    assert table.names == ["id", "a"]
    assert "count the rows" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("0,1\n1.5,2.5\n0.5,7.5\n", "Taken as names, though it has numbers (see --no-header): line 1."),
        ("a,b\n1,4\n2,5\n4,6\n7,15\n", "Used, though it holds the sum of the rest (see --skip): line 5."),
        ("x\n1\n\n3\n\n", "Skipped among the data: 1 empty or comment row."),
        ("index,a\n0,5\n1,7\n2,1\n", "Used, though it seems to count the rows (see --exclude): index."),
    ],
)
def test_a_close_call_is_pointed_out(read, content, note):
    assert read(content).notes == [note]


class TestFarDownALongFile:
    @pytest.fixture(autouse=True)
    def short_chunks(self, monkeypatch):
        monkeypatch.setattr(delimited, "CHUNK", 50)
        monkeypatch.setattr(grid, "HEAD_ROWS", 10)

    TOP = "a,b,t\n" + "1,2,x\n3,5,y\n" * 100

    @pytest.mark.parametrize(
        ("last", "message"),
        [
            ("1,2x,z", "line 202, column 'b'"),
            ("1,2", "line 202 has 2 cells"),
            ("\n\n1,,z", "line 204, column 'b': the value is missing"),
            ('1,2,"a' + "\nb" * 400 + '"\nq,2,z', "line 603, column 'a'"),
        ],
        ids=["typo", "ragged", "missing", "after a long cell"],
    )
    def test_a_fault_has_its_line(self, read, last, message):
        with pytest.raises(ValueError, match=message):
            read(self.TOP + last + "\n" + "1,2,x\n" * 100)

    def test_longer_numbers_lose_nothing(self, read):
        assert read(self.TOP + "1e-30,0.125,z\n").rows[-1].tolist() == [Decimal("1e-30"), 0.125]

    def test_a_column_that_starts_empty_is_not_lost(self, read):
        content = "a,b\n" + "1,\n" * 30 + "2,7\n3,8\n"
        with pytest.raises(ValueError, match=r"column 'b' starts without numbers.*line 32"):
            read(content)
        assert read(content, columns="a,b", drop_incomplete=True).rows.tolist() == [[2, 7], [3, 8]]

    def test_a_rare_number_leaves_text_as_text(self, read):
        assert read(self.TOP + "1,2,1917\n").names == ["a", "b"]

    def test_a_row_made_a_comment_is_left_out(self, read):
        assert len(read("t,a\n" + "x,1\ny,2\n" * 100 + "# z,3\n").rows) == 200

    def test_chunks_of_empty_rows(self, read):
        assert len(read(self.TOP + ",,\n" * 900).rows) == 200


def test_limits(read, monkeypatch):
    monkeypatch.setattr(grid, "MOST_COLUMNS", 2)
    with pytest.raises(ValueError, match="limit of 2 columns"):
        read(CLEAN)
    monkeypatch.setattr(delimited, "LONGEST_LINE", 8)
    with pytest.raises(ValueError, match="limit of 8 characters"):
        read(CLEAN)
