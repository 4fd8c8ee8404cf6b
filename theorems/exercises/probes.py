"""The questions that a marker asks of a student's claim. Each raises NotYet if the answer is no."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, FLOAT64, Arithmetic
from reference.search import search
from theorems import kit
from theorems.kit import Claim, Theorem, sampling, shown
from theorems.kit.arguments import drawn, strategies
from theorems.kit.claims import Witness

EXAMPLES = 25


class NotYet(Exception):
    """Why an exercise is not done."""

    hint = ""


@contextmanager
def hint(text: str) -> Iterator[None]:
    """What to tell a student whose attempt gets one of these questions wrong."""
    try:
        yield
    except NotYet as reason:
        reason.hint = reason.hint or text
        raise


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise NotYet(otherwise)


def claim_in(path: Path) -> Claim:
    claims = kit.load(path)
    require(len(claims) == 1, "The file must hold just one theorem or pitfall.")
    return claims[0]


def theorem_in(path: Path) -> Theorem:
    if not isinstance(claim := claim_in(path), Theorem):
        raise NotYet("It must stay a @theorem.")
    return claim


def holds(claim: Claim, *arithmetics: str) -> None:
    for name in arithmetics or [name for name in ("exact", "float64") if name in kit.arithmetics(claim)]:
        if failure := kit.run(claim, name, examples=EXAMPLES, tries=EXAMPLES, size=6, shrinks=40).failure:
            step = f', at the step "{failure.step}"' if failure.step else ""
            inputs = failure.inputs or {}
            seen = kit.attempt(claim, inputs, FLOAT64).values if name == "float64" else {}  # as decimals
            listed = "".join(f"\n  {key} = {shown(seen.get(key, inputs[key]), 6)}" for key in inputs)
            raise NotYet(
                f"In {name} arithmetic it fails on {failure.where}{step}: {failure.problem}.{listed}"
            )


def accepts(claim: Claim, what: str, arithmetic: Arithmetic = EXACT, /, **inputs: Any) -> None:
    trial = kit.attempt(claim, _completed(claim, inputs), arithmetic)
    require(not trial.problem, f"Your check fails on {what}: {trial.problem}.")


def rejects(claim: Claim, what: str, arithmetic: Arithmetic = EXACT, /, **inputs: Any) -> None:
    """A step must be false. To crash is not to reject."""
    trial = kit.attempt(claim, _completed(claim, inputs), arithmetic)
    require(bool(trial.problem), f"Your check is too weak: it accepts {what}.")
    require(bool(trial.step), f"Your check could not judge {what}: {trial.problem}.")


def computes(theorem: Theorem, left: Any, right: Any, /, **inputs: Any) -> str:
    """The name of the step that has these two sides, in either order: the claim, and not an easier one."""
    # A witness that names no step runs the body to its end, past any hypothesis that these inputs break.
    trial = kit.refutation(theorem, Witness("", "", _completed(theorem, inputs), None, None))
    for step in (verdict.step for verdict in trial.verdicts if not verdict.is_empty):
        if any(np.all(step.left == a) and np.all(step.right == b) for a, b in [(left, right), (right, left)]):
            return step.name
    values = ", ".join(f"{name} = {shown(trial.values.get(name))}" for name in inputs)
    plain = kit.attempt(theorem, _completed(theorem, inputs))
    with hint("Mend that error first."):
        require(bool(plain.step) or not plain.problem, f"For {values}, {plain.problem}.")
    raise NotYet(f"For {values}, no step has the claim's two sides, which are {left} and {right}.")


def witness_of(theorem: Theorem, step: str) -> Witness:
    for witness in theorem.witnesses:
        if witness.at == step and witness.sides is not None and not witness.instead:
            return witness
    raise NotYet(f'It has no witness that changes the inputs, breaks "{step}", and states both sides.')


def examples_of(claim: Claim) -> list[dict[str, Any]]:
    """The arguments of some sampled examples, in float64."""
    trials: list[kit.Trial] = []
    search(_examples(claim), lambda inputs: trials.append(kit.attempt(claim, inputs, FLOAT64)), examples=100)
    return [trial.values for trial in trials if not trial.problem]


def _examples(claim: Claim) -> Any:
    return sampling.examples(claim.arguments, sampling.SMALL, planted=True)


def _completed(claim: Claim, inputs: dict[str, Any]) -> dict[str, Any]:
    """A student may draw an argument of their own, to make the sheet's from it. Any value of it will do."""
    missing = (drawn(claim.arguments) | strategies(claim.arguments)).keys() - inputs.keys()
    found = search(_examples(claim), lambda _: True, examples=1, shrinks=0).found if missing else None
    return {**(found.example if found else {}), **inputs}
