"""What a theorem's page says of its proof by machine, in the same words in the browser and the terminal."""

from collections import Counter
from collections.abc import Iterable

from theorems.prover import Proof, ProofStep

MARKS = (
    "A step is proved if the machine derived it from the assumptions, for every size. It is assumed if it "
    "only says an assumption again."
)
ON_TRUST = (
    "The machine takes its assumptions on trust. It never proves the spectral theorem: that is done on "
    "paper. The words that lead from the steps to the claim are on paper too."
)


def tally(proofs: Iterable[Proof]) -> str:
    """Such as "5 proved, 4 assumed". A step that only restates an assumption does not count as proved."""
    counts = Counter(status(step) for proof in proofs for step in proof.steps)
    return ", ".join(f"{counts[mark]} {mark}" for mark in ("proved", "assumed", "not proved") if counts[mark])


def count_proved(proof: Proof) -> int:
    return sum(status(step) == "proved" for step in proof.steps)


def status(step: ProofStep) -> str:
    if not step.proved:
        return "not proved"
    return "assumed" if step.restates else "proved"


def obstacle(step: ProofStep) -> str:
    """Why a step is not proved."""
    return f"{step.reason} (line {step.line})" if step.line else step.reason
