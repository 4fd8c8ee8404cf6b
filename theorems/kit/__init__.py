"""What a theorem is, how its steps are judged, and how it is run. No mathematics of PCA is here."""

from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import NDArray

from theorems.kit.catalogue import CHAPTERS, contents, discover, find, load, select, used
from theorems.kit.claims import Claim, Pitfall, Theorem, Witness, pitfall, theorem
from theorems.kit.literals import shown
from theorems.kit.results import Failure, Result
from theorems.kit.runner import ARITHMETICS, arithmetics, check, run
from theorems.kit.spoiling import spoil
from theorems.kit.steps import Step, Steps, Verdict, at_most, equal, less, precedes, refuted
from theorems.kit.trials import Trial, attempt, refutation, worked_example

if TYPE_CHECKING:
    from theorems.prover import Proof

# A body is written once, and these hold floats, mpmath numbers or Fractions by turns. NumPy's own
# annotations give most formulas the type Any, which the unions let a body return.
Scalar: TypeAlias = Any
Vector: TypeAlias = NDArray[Any] | Any
Matrix: TypeAlias = NDArray[Any] | Any

__all__ = [
    "ARITHMETICS", "CHAPTERS", "Claim", "Failure", "Matrix", "Pitfall", "Result", "Scalar", "Step", "Steps",
    "Theorem", "Trial", "Vector", "Verdict", "Witness", "arithmetics", "at_most", "attempt", "check",
    "contents", "discover", "equal", "find", "less", "load", "pitfall", "precedes", "prove", "refutation",
    "refuted", "run", "select", "shown", "spoil", "theorem", "used", "worked_example",
]  # fmt: skip


def prove(theorem: Claim) -> "Proof":
    """Which steps of a theorem are proved for every size, and why each of the others is not."""
    from theorems import prover  # which is built on this package

    return prover.prove(theorem)
