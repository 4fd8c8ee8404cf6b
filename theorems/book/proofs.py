"""What a theorem's page says of its proof by machine, in the same words in the browser and the terminal."""

from theorems.prover import Proof, ProofStep

ON_TRUST = (
    "The machine takes its assumptions on trust. It never proves the spectral theorem: that is done on "
    "paper, in orthonormal_eigenbasis. The words that lead from the steps to the claim are on paper too."
)


def tally(proof: Proof) -> str:
    """A sentence that counts the steps which are proved, and those of them which were assumed."""
    sentence = f"Steps proved by machine, for every size: {proof.proved} of {len(proof.steps)}."
    restating = sum(step.restates for step in proof.steps)
    if not restating:
        return sentence
    return (
        f"{sentence} Of those, {restating} only {'restates' if restating == 1 else 'restate'} an assumption."
    )


def status(step: ProofStep) -> str:
    if not step.proved:
        return "not proved"
    return "assumed" if step.restates else "proved"


def obstacle(step: ProofStep) -> str:
    """Why a step is not proved."""
    return f"{step.reason} (line {step.line})" if step.line else step.reason
