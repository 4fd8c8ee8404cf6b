"""Rows that are not samples are refused, with the flag that settles it; rows that are samples are not."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from reference.tables import delimited, transposed
from tests.reference.cli.clean_tables import KINDS, is_misjudged

X = np.round(np.random.default_rng(0).normal([15, 16, 60, 55], [3, 4, 9, 8], (12, 4)), 2)
SITES = [f"site {i}" for i in range(len(X))]
FRAME = pd.DataFrame(X, SITES, list("abcd"))
PIVOT = FRAME.set_axis(pd.MultiIndex.from_product([["temp", "rain"], [2019, 2020]]), axis=1)


def line(label, numbers, digits=2):
    return ",".join([label, *(f"{x:.{digits}f}" for x in numbers)]) + "\n"


def workbook(frame, engine="xlsxwriter", **options):
    file = io.BytesIO()
    frame.to_excel(file, engine=engine, **options)
    return file.getvalue()


HEADER, BODY = "site,a,b,c,d\n", "".join(map(line, SITES, X))
TOTAL, MEAN, SD = line("Summe", X.sum(0)), line("Mittelwert", X.mean(0)), line("SD", X.std(0, ddof=1))
NOT_SAMPLES = {
    "a pivot's years": "site,temp,temp,rain,rain\n,2019,2020,2019,2020\n" + BODY,
    "a pivot by pandas": PIVOT.rename_axis(index="site", columns=[None, "year"]).to_csv(),
    "a pivot as a workbook": workbook(PIVOT),
    "two headers of numbers": line("k", [25e6, 22.2e6, 20e6, 18.2e6])
    + line("nm", [4e6, 4.5e6, 5e6, 5.5e6])
    + BODY,
    "wavelengths under names": HEADER + line("nm", [400.5, 410.5, 420.5, 430.5]) + BODY,
    "R's quoted names": '"","40","45","52","51"\n' + BODY.replace("site ", ""),
    "names as text in a workbook": workbook(FRAME.set_axis(["40", "45", "52", "51"], axis=1), index=False),
    "a total first": HEADER + TOTAL + BODY,
    "a total at both ends": HEADER + TOTAL + BODY + TOTAL,
    "mean and deviation": HEADER + BODY + MEAN + SD,
    "a deviation with the divisor n": HEADER + BODY + line("標準偏差", X.std(0), 3),
    "least and greatest": HEADER + BODY + line("min", X.min(0)) + line("max", X.max(0)),
    "a total of hidden digits": HEADER + BODY + line("Σ", np.add(X.sum(0), [0.01, -0.01, 0.02, 0])),
    "a total with a gap": HEADER + BODY + line("Σ", X.sum(0)[:3]).replace("\n", ",\n"),
    "describe": pd.concat([FRAME, FRAME.describe()]).to_csv(),
    "Polars' describe, of nine rows": HEADER
    + BODY
    + FRAME.agg(["count", lambda column: column.isna().sum()]).to_csv(header=False)
    + FRAME.describe()[1:].to_csv(header=False),
    "a total of some columns": HEADER + BODY + line("Gesamt", [*X.sum(0)[:2], 61.37, 52.19]),
    "a standard error": HEADER + BODY + line("SE", X.std(0, ddof=1) / len(X) ** 0.5),
    "a median": HEADER + BODY + line("médiane", np.median(X, axis=0), 3),
    "a total that is out of date": HEADER + BODY + line("Total", X[2:].sum(0)),
    "a code for missing": HEADER + BODY + line("site", [-99999] * 4),
    "a far row with no label": HEADER + BODY + line("", [311.21, 140.57, 712.13, 95.71]),
    "totals never computed": workbook(
        pd.concat([FRAME, pd.DataFrame([["=SUM(B2:B13)"] * 4], ["all"], list("abcd"))])
    ),
}


@pytest.mark.parametrize("content", NOT_SAMPLES.values(), ids=NOT_SAMPLES)
def test_following_each_refusal_gives_the_clean_answer(run, write, content):
    clean, path, flags, skipped = run("fit", write(HEADER + BODY), "--json").json, write(content), [], []
    for _ in range(4):
        result = run("fit", path, "--json", *flags, *(["--skip", ",".join(skipped)] if skipped else []))
        if result.status == 0:
            break
        assert re.search(r"(line|row) \d+", result.err)
        skipped += re.findall(r"--skip (\d+-?\d*)", result.err)[:1]
        flags += re.findall("--header", result.err)
    assert result.json["explained_variance"] == clean["explained_variance"]


def test_totals_of_a_long_file_are_found_across_its_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", 2000)
    long = np.round(np.random.default_rng(1).lognormal(size=(500, 4)) + 1e6, 3)
    content = HEADER + "".join(line("x", row, 3) for row in long) + line("SD", long.std(0, ddof=1), 3)
    with pytest.raises(ValueError, match=r"line 502 .*deviation of the rest"):
        read(content)
    assert len(read(content, keep_totals=True).rows) == 501


def test_a_far_row_with_no_second_sign_earns_a_note(read):
    table = read(HEADER + BODY + line("site 12", [311.21, 140.57, 712.13, 95.71]))
    assert table.notes[-1] == "Used, though it lies far from the others (see --skip): line 14."


def test_a_grand_total_gives_subtotals_away(read):
    groups = [line("Nord", X[:6].sum(0)), line("Süd", X[6:].sum(0))]
    rows = BODY.splitlines(keepends=True)
    with pytest.raises(ValueError, match=r"line 16 .*sum of the subtotals"):
        read("".join([HEADER, *rows[:6], groups[0], *rows[6:], groups[1], TOTAL]))


def test_the_advice_leaves_out_no_sample(read):
    outlier = line("site", [41.13, 2.57, 7.21, 99.35])
    with pytest.raises(ValueError, match="--skip 2 to"):
        read(HEADER + line("nm", [400.5, 410.5, 420.5, 430.5]) + outlier + BODY)


def test_few_clean_tables_are_misjudged(read):
    """tests/slow/test_clean_tables.py measures the rate."""
    assert sum(is_misjudged(read, kind, seed) for kind in KINDS for seed in range(12)) <= 1


@pytest.mark.parametrize("ids", [range(1001, 1013), [f"{7 * i % 12:04}" for i in range(12)]])
def test_an_id_is_pointed_out_wherever_it_stands(read, ids):
    assert read(FRAME.assign(code=ids).to_csv(index=False)).notes == [
        "Used, though it seems to count the rows (see --exclude): code."
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(FRAME.assign(e="=B2*2")), "column 'e' holds formulas with no saved value"),
        ("Length, cm\n1,5\n2,25\n3,5\n", "--delimiter ';'"),
        (HEADER + "unit,-,-,-,-\n" + BODY, "--skip 2 .* row of units"),
    ],
    ids=["formulas", "decimal commas", "units"],
)
def test_other_refusals(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_text_column_may_hold_documents(read):
    assert read(f'a,text\n1,"{"word " * 10**5}\nend"\n3,x\n').rows.tolist() == [[1], [3]]


@pytest.mark.parametrize("form", ["dia", "csr", "csc", "coo", "bsr"])
def test_a_saved_sparse_matrix_is_the_matrix(read, form):
    file, matrix = io.BytesIO(), np.triu(X)
    scipy.sparse.save_npz(file, scipy.sparse.coo_array(matrix).asformat(form))
    assert read(file.getvalue()).rows.tolist() == matrix.tolist()


class TestTranspose:
    def test_gives_the_table_that_was_turned(self, read, monkeypatch):
        monkeypatch.setattr(delimited, "CHUNK", 100)
        clean = read(FRAME.to_csv())
        for content in FRAME.T.to_csv(), FRAME.T.assign(note="text").to_csv(sep="\t"), workbook(FRAME.T):
            turned = read(content, transpose=True)
            assert (turned.names, turned.rows.tolist()) == (clean.names, clean.rows.tolist())

    def test_a_stored_matrix(self, read):
        file = io.BytesIO()
        np.save(file, X.T)
        assert read(file.getvalue(), transpose=True).rows.tolist() == X.tolist()

    def test_wavelengths_name_the_features(self, read):
        spectra = FRAME.set_axis([400, 402.5, 405, 407.5], axis=1).T.rename_axis("nm").to_csv()
        table = read(spectra, transpose=True)
        assert (table.names, len(table.rows)) == (["400", "402.5", "405", "407.5"], 12)

    def test_a_column_of_totals_is_no_sample(self, read):
        content = FRAME.T.assign(all=X.sum(0).round(2)).to_csv()
        with pytest.raises(ValueError, match=r"column 14 does not look like a sample.*--exclude 14"):
            read(content, transpose=True)
        assert len(read(content, transpose=True, exclude="14").rows) == 12

    def test_features_may_differ_in_size(self, read):
        assert read(FRAME.assign(d=X[:, 3] * 1e6).T.to_csv(), transpose=True).rows.shape == X.shape

    def test_scores_name_the_columns_of_the_file(self, run, write, tmp_path):
        assert run("fit", write(FRAME.T.to_csv()), "--transpose", "--scores", "s.csv").status == 0
        assert pd.read_csv(tmp_path / "s.csv")["column"].tolist() == list(range(2, 14))

    def test_the_limit(self, read, monkeypatch):
        monkeypatch.setattr(transposed, "MOST_CELLS", 40)
        with pytest.raises(ValueError, match="limit of 40 numbers"):
            read(FRAME.T.to_csv(), transpose=True)
