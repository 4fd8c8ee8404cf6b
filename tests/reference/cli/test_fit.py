import io
import re
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import reference
from reference.arrays import exact
from reference.cli import plot
from reference.console import output
from reference.tables import delimited

CROSS = "x,y\n2,0\n-2,0\n0,1\n0,-1\n"  # variances 8/3 and 2/3
TILTED = "a,b,c\n1.5,20,-3\n2.25,10,4\n0.5,40,1\n7,1,1.1\n"


def row(run, label):
    return next(line.split()[1:] for line in run.out.splitlines() if line.startswith(label))


def test_the_table(run, write):
    result = run("fit", write(CROSS))
    assert result.status == 0
    assert row(result, "PC1") == ["2.666667", "1.632993", "0.8000000", "0.8000000"]
    assert row(result, "PC2") == ["0.6666667", "0.8164966", "0.2000000", "1.000000"]
    assert row(result, "x") == ["1.0000000", "0.0000000"]
    assert row(run("fit", "data.csv", "--digits", 40), "PC2")[0] == "0." + "6" * 39 + "7"
    assert row(run("fit", write("x\n0\n2000\n"), "--digits", 2), "PC1")[0] == "2.0e+6"


@pytest.mark.parametrize(
    ("flags", "variances"),
    [(["--ddof", 0], [2, 0.5]), (["--ddof", 0, "-k", "80%"], [2]), (["--scale", "-k", 2], [1, 1])],
)
def test_options(run, write, flags, variances):
    assert run("fit", write(CROSS), "--json", *flags).json["explained_variance"] == variances


def test_json_loses_none_of_the_digits(run, write):
    result = run("fit", write(TILTED), "--json", "--digits", 60).json
    truth = reference.pca([list(map(Decimal, line.split(","))) for line in TILTED.split()[1:]], digits=80)
    for name in ("components", "explained_variance", "explained_variance_ratio", "singular_values", "mean"):
        for ours, true in zip(np.ravel(result[name]), getattr(truth.precise, name).ravel(), strict=True):
            assert abs(Fraction(ours) - exact(true)) <= Fraction(1, 10**60) * max(
                abs(exact(true)), name == "components"
            )


def test_extreme_and_degenerate_data(run, write):
    assert run("fit", write("x\n-1e400\n1e400\n"), "--json").json["explained_variance"] == [Decimal("2e800")]
    assert "PC1 to PC2 are tied" in run("fit", write(CROSS), "--scale").out
    assert row(run("fit", write("x\n3\n3\n")), "PC1") == ["0", "0"]
    assert "explained_variance_ratio" not in run("fit", "data.csv", "--json").json


def test_penguins(run, public_data):
    refused = run("fit", public_data / "penguins.csv")
    assert (refused.status, refused.out) == (2, "")
    assert "line 5, column 'bill_length_mm'" in refused.err
    result = run("fit", public_data / "penguins.csv", "--scale", "--exclude", "year", "--drop-incomplete")
    assert [row(result, f"PC{k}")[1] for k in "1234"] == ["1.659444", "0.8789293", "0.6043475", "0.3293816"]
    assert row(result, "bill_depth_mm")[0] == "-0.4003347"
    assert "342 rows" in result.out
    assert "Dropped 2 incomplete rows" in result.out


def test_stackloss(run, public_data):
    result = run("fit", public_data / "stackloss.csv", "--ddof", 0)
    assert [row(result, f"PC{k}")[1] for k in "1234"] == ["13.59659", "4.676077", "2.617533", "1.366320"]


@pytest.mark.parametrize(
    ("name", "deviation"),
    [("NumAcc4", "0.1" + "0" * 39), ("Mavro", "0.000429123454003053"), ("Michelso", "0.0790105478190518")],
)
def test_nist(run, public_data, name, deviation):
    result = run("fit", public_data / "nist" / f"{name}.dat", "--digits", len(deviation.lstrip("0.")))
    assert row(result, "PC1")[1] == deviation


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CROSS.encode())))
    assert run("fit", "-", "--json", "--scores", "s.csv").json["names"] == ["x", "y"]


def test_scores(run, write, tmp_path):
    write("old", "s.csv")
    content = (
        "x,y\n1000000000000002.1,0\n999999999999998.1,0\nNA,1\n1000000000000000.1,1\n1000000000000000.1,-1\n"
    )
    assert run("fit", write(content), "--scores", "s.csv", "--drop-incomplete").status == 0
    assert (tmp_path / "s.csv").read_text().startswith("line,PC1,PC2\n")
    scores = np.loadtxt("s.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(scores, [[2, 2, 0], [3, -2, 0], [5, 0, 1], [6, 0, -1]], atol=1e-15)


def test_names_stay_text(run, write):
    names = ["=1+1", "[bold]", "$x^$<b>"]
    result = run("fit", write(",".join(names) + TILTED[5:]), "--plot", "p.svg")
    assert all(len(row(result, name)) == 3 for name in names)
    assert set(names) <= set(ElementTree.parse("p.svg").getroot().itertext())
    result = run("fit", write('"\x1b[2Ja\nb",重さ,c' + TILTED[5:]), "--plot", "p.png", "-k", 1)
    assert "\\x1b[2Ja\\nb" in result.out
    assert "font lacks" in result.out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["absent.csv"], "absent.csv: No such file"),
        (["."], "Is a directory"),
        (["data.csv", "--scores", "./data.csv"], "will not be overwritten"),
        (["data.csv", "--scores", "link.csv"], "will not be overwritten"),
        (["data.csv", "--scores", "a.png", "--plot", "a.png"], "two outputs"),
        (["data.csv", "--scores", "no/s.csv"], "no folder"),
        (["data.csv", "--scores", "."], "is a folder"),
        (["data.csv", "--scores", "s.xlsx"], "writes CSV"),
        (["data.csv", "--plot", "p.doc"], ".png"),
        (["data.csv", "-k", "3"], "from 1 to 2"),
        (["data.csv", "-k", "1.5"], "a count"),
        (["data.csv", "-k", "two"], "a count"),
        (["data.csv", "--digits", "0"], "digits must be"),
        (["data.csv", "--skip", "3-1"], "line numbers"),
        (["data.csv", "--delimiter", "ab"], "one punctuation mark"),
        (["data.csv", "--skip", "2,3-4", "--delimiter", "comma"], "too few samples"),
        (["data.csv", "--skip", "4-", "--scale"], "'y'"),
    ],
)
def test_mistakes(run, write, tmp_path, args, message):
    data = write(CROSS)
    (tmp_path / "link.csv").hardlink_to(data)
    result = run("fit", *args)
    assert (result.status, result.out, data.read_text()) == (2, "", CROSS)
    assert message in result.err
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (MemoryError, 2)])
def test_nothing_is_left_half_written(run, write, tmp_path, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(plot, "draw", fail)
    old = write("old", "s.csv")
    assert run("fit", write(CROSS), "--scores", old, "--plot", "p.png").status == status
    assert (old.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_without_matplotlib(run, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert re.search(r"pip install '.*\[plot\]'", run("fit", write(CROSS), "--plot", "p.png").err)


def test_progress_is_drawn_only_on_a_terminal(run, write, monkeypatch):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    assert run("fit", write(CROSS)).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    result = run("fit", "data.csv", "--json")
    assert "%" in result.err
    assert result.json["n"] == 4


def test_memory_does_not_grow_with_the_rows(run, write, monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK", 2**15)
    peaks = []
    for copies in (5_000, 5_000, 50_000):
        path = write(CROSS + CROSS[4:] * copies)
        tracemalloc.start()
        assert run("fit", path, "--scores", "s.csv", "--json").json["n"] == 4 * copies + 4
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@pytest.mark.parametrize("command", [[], ["fit"], ["check"], ["audit"], ["export"]])
def test_help_has_an_example(run, command):
    result = run(*command, "--help")
    assert result.status == 0
    assert "example" in result.out


def test_a_wide_table_prints_about_a_screen(run, write):
    X = np.random.default_rng(0).normal(size=(30, 300))
    X[:, 200] *= 100
    np.savetxt("wide.csv", X, delimiter=",")
    brief, whole = run("fit", "wide.csv").out.splitlines(), run("fit", "wide.csv", "--all").out.splitlines()
    assert len(brief) <= 35 < 300 < len(whole)
    assert next(line for line in brief if line.startswith("column 201")) in whole
    assert "10 of 30 components" in brief[-2]
    assert "--all" in brief[-2]
    assert "--all" not in run("fit", write(CROSS)).out


def test_verify(run, write, monkeypatch):
    assert "Verified" in run("fit", write(TILTED), "--verify", "--scale", "-k", "0.9").out
    other = reference.pca(np.eye(4, 3))
    monkeypatch.setattr("reference.cli.fit.pca", lambda *_, **__: other)
    result = run("fit", "data.csv", "--verify")
    assert (result.status, result.out) == (2, "")
    assert "cannot confirm" in result.err


def test_a_pipe_may_come_from_the_output_so_that_is_kept(run, write, monkeypatch):
    data = write(CROSS)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CROSS.encode())))
    assert "--overwrite" in run("fit", "-", "--scores", data).err
    with data.open() as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", redirected)
        assert "is the data file" in run("fit", "-", "--scores", data, "--overwrite").err
    assert data.read_text() == CROSS
    assert run("fit", "-", "--scores", data, "--overwrite").status == 0
    assert data.read_text().startswith("line,PC1")


def test_without_the_files_extra(run, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert re.fullmatch(r"error: .* needs pyarrow. Run: .*\[files\]'\n", run("fit", write(CROSS)).err)
    np.save("data.npy", np.eye(3))
    assert run("fit", "data.npy").status == 0
    assert "[files]" in run("fit", "data.npy", "--scores", "s.csv").err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "reference", "fit", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"numpy|pyarrow|rich|mpmath", imported)


def test_a_named_encoding(run, write):
    path = write("\ufeff,a\n0,1\n1,3\n")
    assert run("fit", path, "--encoding", "UTF8", "--json").json["names"] == ["a"]
    for name in ("klingon", "hex"):
        assert "not a known text encoding" in run("fit", path, "--encoding", name).err


def test_closed_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    assert run("fit", "-") == (2, "", "error: standard input is closed\n")


def test_scores_beyond_float64_leave_no_file(run, write, tmp_path):
    path = write("1e400,2\n3e400,5\n1,1\n")
    assert "these data overflow" in run("fit", path, "--scores", "scores.csv").err
    assert list(tmp_path.iterdir()) == [path]


def test_an_npy_file_with_a_broken_header(run, write):
    assert "damaged" in run("fit", write(b"\x93NUMPY\x01\x00\x06\x00{((((\n")).err
