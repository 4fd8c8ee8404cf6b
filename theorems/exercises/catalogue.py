"""The exercises, in rising order."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from theorems.exercises import markers

SHEETS = Path(__file__).parent / "sheets"


@dataclass(frozen=True)
class Exercise:
    name: str
    marker: Callable[[Path], None]  # raises probes.NotYet

    @property
    def sheet(self) -> Path:
        return SHEETS / f"{self.name}.py"

    @property
    def task(self) -> str:
        """The first line of the sheet."""
        return (ast.get_docstring(ast.parse(self.sheet.read_bytes())) or "").partition("\n")[0]

    def is_attempted_in(self, path: Path) -> bool:
        """Whether the file says anything other than the sheet, in whatever layout."""
        return path.is_file() and path.read_bytes().split() != self.sheet.read_bytes().split()


EXERCISES = (
    Exercise("ex1_refute_a_claim", markers.refutes_a_claim),
    Exercise("ex2_supply_a_hypothesis", markers.supplies_a_hypothesis),
    Exercise("ex3_write_a_witness", markers.writes_a_witness),
    Exercise("ex4_tighten_a_bound", markers.tightens_a_bound),
    Exercise("ex5_choose_a_scale", markers.chooses_a_scale),
    Exercise("ex6_strengthen_a_vacuous_check", markers.strengthens_a_check),
    Exercise("ex7_find_the_hard_input", markers.finds_the_hard_input),
    Exercise("ex8_write_a_theorem", markers.writes_a_theorem),
    Exercise("ex9_pass_the_audit", markers.passes_the_audit),
    Exercise("ex10_find_the_slack", markers.finds_the_slack),
    Exercise("ex11_doubt_a_passing_check", markers.doubts_a_passing_check),
)
