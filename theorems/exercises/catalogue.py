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
    hint: str

    @property
    def sheet(self) -> Path:
        return SHEETS / f"{self.name}.py"

    @property
    def task(self) -> str:
        """The first line of the sheet."""
        return (ast.get_docstring(ast.parse(self.sheet.read_bytes())) or "").partition("\n")[0]


EXERCISES = (
    Exercise(
        "ex1_refute_a_claim",
        markers.refutes_a_claim,
        "Make the entries off the diagonal larger than those on it, and give u entries of opposite signs.",
    ),
    Exercise(
        "ex2_supply_a_hypothesis",
        markers.supplies_a_hypothesis,
        "Doubling u makes the left side four times as large. For the choices: python -m pydoc theorems.given",
    ),
    Exercise(
        "ex3_write_a_witness",
        markers.writes_a_witness,
        "Try S = [[0, 1], [0, 0]] with the two coordinate axes, and work out both sides by hand.",
    ),
    Exercise(
        "ex4_tighten_a_bound",
        markers.tightens_a_bound,
        "The greatest of d numbers is at least their mean. What is the first axis's share in a round cloud?",
    ),
    Exercise(
        "ex5_choose_a_scale",
        markers.chooses_a_scale,
        "The result is 0, but its terms are not. How large are they? `abs(X).sum()` is one measure.",
    ),
    Exercise(
        "ex6_strengthen_a_vacuous_check",
        markers.strengthens_a_check,
        "Ask that q have length 1, that it attain top, and that no vector at all do better: S ⪯ top·I. "
        "Import `equal` and `precedes` from theorems.kit, and `identity` from theorems.notation.",
    ),
    Exercise(
        "ex7_find_the_hard_input",
        markers.finds_the_hard_input,
        "The formula subtracts two large numbers only if the mean is large. Read about `given.cloud`.",
    ),
    Exercise(
        "ex8_write_a_theorem",
        markers.writes_a_theorem,
        "Sum norm2(x - y) over x in X.T and y in X.T. For the witness, take two equal samples, not 0.",
    ),
    Exercise(
        "ex9_pass_the_audit",
        markers.passes_the_audit,
        "Subtract the mean, and take np.linalg.svd(..., full_matrices=False). A variance is σ²/(n − 1).",
    ),
)
