"""Imports point one way, and the light entry points stay light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
HEAVY = {"hypothesis", "pytest", "rich", "pyarrow", "openpyxl", "matplotlib", "pandas", "sklearn", "torch"}
CHAPTERS = ["theorems.derivation", "theorems.consequences", "theorems.pitfalls"]
FOUNDATIONS = ["arrays", "arithmetic.py", "conventions.py", "spans.py", "minimal.py", "inputs"]

FORBIDDEN = {
    "reference": ["theorems", "tests", "benchmarks"],
    **{
        f"reference/{part}": [
            "reference.certified",
            "reference.oracle",
            "reference.cli",
            "hypothesis",
            "flint",
        ]
        for part in FOUNDATIONS
    },
    "reference/certified": ["reference.minimal", "reference.oracle", "reference.cli", "hypothesis"],
    "reference/checker.py": [
        "reference.certified",
        "reference.oracle",
        "reference.minimal",
        "reference.witness",
    ],
    "reference/oracle": ["reference.cli", "reference.console", "reference.tables"],
    "reference/console": ["reference.cli", "reference.tables", "reference.certified", "reference.oracle"],
    "reference/tables": ["reference.cli", "reference.certified", "reference.oracle"],
    "theorems": ["tests", "benchmarks", "reference.cli"],
    "theorems/kit": [*CHAPTERS, "theorems.given", "theorems.spectra", "theorems.book", "reference.minimal"],
    **{
        chapter.replace(".", "/"): [*CHAPTERS, "theorems.book", "reference.certified", "reference.oracle"]
        for chapter in CHAPTERS
    },
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield from (".".join(filter(None, [*package, node.module, alias.name])) for alias in node.names)


@pytest.mark.parametrize("part", FORBIDDEN)
def test_import_directions(part):
    files = [ROOT / part] if part.endswith(".py") else sorted((ROOT / part).rglob("*.py"))
    assert files
    wrong = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in files
        for name in imports_of(path)
        if any(f"{name}.".startswith(f"{forbidden}.") for forbidden in FORBIDDEN[part])
    ]
    assert wrong == []


def loaded_by(code):
    script = f"import sys; {code}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    return {name.partition(".")[0] for name in done.stdout.split()}


def test_the_reference_loads_no_test_terminal_or_plotting_library():
    assert (
        loaded_by("import reference, reference.minimal, reference.inputs") & (HEAVY | {"theorems"}) == set()
    )


def test_the_theorems_command_loads_nothing_heavy_before_it_has_work():
    assert loaded_by("import theorems.__main__") & (HEAVY | {"numpy", "mpmath"}) == set()
