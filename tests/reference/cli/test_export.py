import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import reference
from reference.cli import export, main
from reference.cli.bases import canonical_axes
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


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        ([[5, 0, 0], [-5, 0, 0], [0, 5, 0], [0, -5, 0]], [[3, 4, 0], [-3, -4, 0], [4, -3, 0], [-4, 3, 0]]),
        ([[1, 2, 2, 4], [0, 0, 0, 0], [0, 0, 0, 0]], [[3, 6, 6, 12], [1, 2, 2, 4], [0, 0, 0, 0]]),
    ],
    ids=["tied", "null"],
)
def test_tied_axes_depend_on_their_span_alone(X, Y):
    ours, theirs = (np.array(canonical_axes(reference.pca(Z, digits=50), 3)) for Z in (X, Y))
    assert abs(ours - theirs).max() < Decimal("1e-45")
    np.testing.assert_allclose(ours.astype(float) @ ours.astype(float).T, np.eye(3), atol=1e-15)


def test_other_files_are_never_overwritten(run, write):
    readme = write("mine", "README.md")
    assert "holds other files" in run("export", ".").err
    assert "is a file" in run("export", readme).err
    assert readme.read_text() == "mine"
