import json
from decimal import Decimal
from pathlib import Path

import pytest

import reference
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
