import json
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import reference
from reference import checker
from reference.arrays import Table, fractions_of
from reference.cli import export, main
from reference.cli.results import candidate_of, read_result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "new" / "cases"
    assert main(["export", str(folder)]) == 0
    return folder


def test_every_case_comes_with_an_answer_that_passes(folder):
    index = json.loads((folder / "index.json").read_text())
    assert index["format_version"] == 1
    assert len(list(folder.iterdir())) == 2 * len(index["cases"]) + 2
    for entry, case in zip(index["cases"], reference.cases(), strict=True):
        text = (folder / entry["data"]).read_text()
        assert [list(map(Decimal, line.split(","))) for line in text.split()] == case.X.tolist()
        reference.assert_pca(
            case.X, candidate_of(read_result(folder / entry["answer"])), n_components=entry["k"]
        )


def test_the_checker_confirms_the_digits_as_they_are_written(folder):
    for case in reference.cases():
        answer = json.loads((folder / f"{case.name}.json").read_text(), parse_float=Decimal)
        witness = reference.pca(case.X, digits=120)
        data, part = checker.read(Table(case.X), witness), Fraction(1, 10 ** answer["digits"])
        proven = checker.enclose(data, witness, answer["n"] - 1)
        lower, upper, k = proven.lower[: case.k], proven.upper[: case.k], case.k
        for name, power, divisor in ("explained_variance", 1, answer["n"] - 1), ("singular_values", 2, 1):
            written = fractions_of(np.array(answer[name], object))
            assert (checker.rationals((written * (1 - part)) ** power * divisor) <= lower).all()
            assert (checker.rationals((written * (1 + part)) ** power * divisor) >= upper).all()
        axes = np.array(answer["components"], object)
        tied = [range(*ends) for ends in answer["clusters"]]
        alone = [range(i, i + 1) for i in range(k) if not any(i in cluster for cluster in tied)]
        written = SimpleNamespace(
            components=axes.astype(float),
            precise=SimpleNamespace(components=axes),
            error=SimpleNamespace(components=[part] * k),
            clusters=sorted(tied + alone, key=min),
        )
        checker.confirm_axes(written, proven, checker.rationals(part))


def test_nothing_is_written_that_the_checker_does_not_confirm(run, monkeypatch):
    monkeypatch.setattr(export, "pca", lambda X, digits: reference.pca(X[::-1] / 2, digits=digits))
    assert "cannot confirm" in run("export", "cases").err
    assert list(Path("cases").iterdir()) == []


def test_the_files_have_names_and_line_ends_that_any_system_keeps(folder):
    for path in folder.iterdir():
        assert re.fullmatch(r"README\.md|[a-z0-9-]+\.(csv|json)", path.name)
        assert b"\r" not in path.read_bytes()


def test_neither_pyarrow_nor_openpyxl_is_needed(tmp_path):
    script = """
import sys
sys.modules.update(pyarrow=None, openpyxl=None)
import reference
from reference.cli import export, main
export.cases = lambda dtypes: reference.cases(dtypes)[:2]
assert reference.pca([[1, 2], [3, 5.5]]).rank == 1
sys.exit(main(["export", "cases"]))
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "cases" / "index.json").is_file()


def test_an_export_of_format_1_is_replaced(run, monkeypatch):
    monkeypatch.setattr(export, "cases", lambda dtypes: reference.cases(dtypes)[:1])
    Path("old").mkdir()
    Path("old/index.json").write_text(
        '{\n  "format": "verified-pca cases",\n  "format_version": 1,\n  "cases": []\n}\n'
    )
    assert run("export", "old").status == 0
    assert len(json.loads(Path("old/index.json").read_text())["cases"]) == 1


def test_the_same_bytes_again(run, folder, monkeypatch):
    monkeypatch.setattr(export, "cases", lambda dtypes: reference.cases(dtypes)[::9])
    assert run("export", "again").status == 0
    index = run("export", "again", "--json").json
    for name in ["README.md", *(entry[part] for entry in index["cases"] for part in ("data", "answer"))]:
        assert Path("again", name).read_bytes() == (folder / name).read_bytes()


def test_other_files_are_never_overwritten(run, write):
    readme = write("mine", "README.md")
    assert "holds other files" in run("export", ".").err
    assert "is a file" in run("export", readme).err
    assert readme.read_text() == "mine"
