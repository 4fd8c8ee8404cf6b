"""R's prcomp and princomp, audited through the script that the docs show."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from reference.cli import main
from reference.cli.programs import Program

SCRIPT = Path(__file__).parents[2] / "docs" / "pca.R"
FUNCTIONS = "prcomp", "princomp"


def r(code):
    return subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=True).stdout


def r_fits():
    """The scoreboard's rows for R, by label."""
    if not shutil.which("Rscript"):
        return {}
    version = r("cat(format(getRversion()))")
    return {f"R {version} {name}": Program(["Rscript", str(SCRIPT), name]) for name in FUNCTIONS}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_r_passes_its_audit(capsys, function):
    status = main(["audit", "--command", shlex.join(["Rscript", str(SCRIPT), function]), "--json"])
    audit = json.loads(capsys.readouterr().out)["results"][0]["audit"]
    assert status == 0, audit["failures"]
    assert ("declined" in audit["outcomes"].values()) == (function == "princomp")


def test_files_and_digits_as_r_writes_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    r('write.csv(iris, "a.csv"); write.csv2(iris, "b.csv"); write.table(iris, "c.txt")')
    deviations = r("cat(prcomp(iris[1:4])$sdev, sep = ',')")
    Path("result.json").write_text(f'{{"sdev": [{deviations}]}}')
    for name in "a.csv", "b.csv", "c.txt":
        assert main(["check", name, "result.json", "--significant", "7"]) == 0
    capsys.readouterr()
    assert main(["check", "a.csv", "result.json", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["faults"][0] == "rounded_output"


CALLS = [
    "prcomp(X, center = FALSE, scale. = TRUE)",
    "prcomp(X, scale. = TRUE, rank. = 2)",
    "prcomp(X, scale. = sqrt(apply(X, 2, sd)))",
    "prcomp(X, center = apply(X, 2, median), scale. = TRUE)",
    "prcomp(X, center = FALSE, retx = FALSE, tol = 0.1)",
    "summary(prcomp(~ ., X))",
    "princomp(X, scores = FALSE)",
    "princomp(X, cor = TRUE)",
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("digits", "flags"), [("NA", []), ("I(7)", ["--significant", "7"]), ("4", ["--decimals", "4"])]
)
def test_each_call_passes_as_jsonlite_writes_it(tmp_path, monkeypatch, call, digits, flags):
    monkeypatch.chdir(tmp_path)
    result = f"jsonlite::toJSON(unclass({call}), force = TRUE, digits = {digits})"
    Path("result.json").write_text(r(f'X <- USArrests; write.csv(X, "X.csv"); cat({result})'))
    assert main(["check", "X.csv", "result.json", *flags]) == 0
