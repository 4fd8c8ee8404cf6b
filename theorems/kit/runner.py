"""Check a claim in one arithmetic, on many examples, and sum up the evidence."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hypothesis.errors import HypothesisException
from hypothesis.strategies import SearchStrategy

from reference.arithmetic import EXACT, FLOAT64, Arithmetic, rounded
from reference.search import search
from theorems.kit import arguments, sampling
from theorems.kit.claims import Claim, Theorem
from theorems.kit.literals import literal, numbers
from theorems.kit.trials import Trial, attempt, refutation, worked_example

ARITHMETICS = ("float64", "mpmath", "exact")


@dataclass(frozen=True)
class Failure:
    where: str  # which example, witness or data
    step: str  # empty if no one step is at fault
    problem: str
    inputs: dict[str, Any] | None = None  # literals that `replay` takes


@dataclass
class Result:
    """The evidence for one claim in one arithmetic."""

    name: str
    arithmetic: str
    status: str = "held"  # or "failed", or for a pitfall "refuted"
    examples: int = 0
    worst_ratio: float = 0.0  # of error to allowance
    worst_step: str = ""
    steps: Counter[str] = field(default_factory=Counter)  # the examples in which each step had entries
    partial: int = 0  # exact examples that ended early, at a step that needs an irrational number
    witnesses: int = 0  # refuted exactly
    seconds: float = 0.0
    failure: Failure | None = None

    @property
    def says_something(self) -> bool:
        """False for an exact run in which no example had a rational step."""
        return bool(self.examples or self.witnesses or self.failure)

    def add(self, trial: Trial) -> None:
        checked = [verdict for verdict in trial.verdicts if not verdict.is_empty]
        self.examples += bool(checked or trial.problem)
        self.partial += bool(checked and trial.irrational)
        self.steps.update(dict.fromkeys((verdict.step.name for verdict in trial.verdicts), 0))
        self.steps.update({verdict.step.name: 1 for verdict in checked})
        for verdict in checked:
            if verdict.held and verdict.ratio > self.worst_ratio:
                self.worst_ratio, self.worst_step = verdict.ratio, verdict.step.name

    def fail(self, where: str, trial: Trial, inputs: dict[str, Any] | None = None) -> None:
        self.status, self.failure = "failed", Failure(where, trial.step, trial.problem, inputs)
        if trial.step and trial.verdicts:
            self.worst_ratio, self.worst_step = trial.verdicts[-1].ratio, trial.step


def arithmetics(claim: Claim) -> tuple[str, ...]:
    """Those that a claim is checked in. A pitfall needs only the exact one."""
    return ARITHMETICS if isinstance(claim, Theorem) else ("exact",)


def arithmetic_named(name: str, digits: int = 50) -> Arithmetic:
    if name not in ARITHMETICS:
        raise ValueError(f"the arithmetic must be one of {', '.join(ARITHMETICS)}, not {name!r}")
    return rounded(digits) if name == "mpmath" else FLOAT64 if name == "float64" else EXACT


def run(
    claim: Claim, arithmetic: str, *, examples: int = 100, digits: int = 50, seed: int = 0, shrinks: int = 300
) -> Result:
    """Search for a counterexample. The exact run also checks the worked example and every witness."""
    start, result = time.process_time(), Result(claim.name or claim.body.__name__, arithmetic)
    if isinstance(claim, Theorem):
        _sample(claim, arithmetic_named(arithmetic, digits), result, examples, seed, shrinks)
        if arithmetic == "exact" and not result.failure:
            _check_written(claim, result)
    else:
        result.status, trial = "refuted", worked_example(claim)
        result.add(trial)
        if trial.problem:
            result.fail("its counterexample", trial)
    result.seconds = time.process_time() - start
    return result


def check(claim: Claim, *, examples: int = 100, digits: int = 50, seed: int = 0) -> list[Result]:
    """`run` in each arithmetic. One in which nothing could be checked, for want of rationals, is left out."""
    results = [run(claim, name, examples=examples, digits=digits, seed=seed) for name in arithmetics(claim)]
    return [result for result in results if result.says_something]


def replay(
    claim: Claim, inputs: Mapping[str, Any], arithmetic: str, digits: int = 50
) -> tuple[Result, Trial]:
    """Run the body once more, on the literal inputs of a failure."""
    if unknown := inputs.keys() - claim.arguments.keys():
        raise ValueError(f"{claim.name} has no argument named {', '.join(sorted(unknown))}")
    for name, source in claim.arguments.items():
        if name not in inputs and isinstance(source, arguments.Drawn | SearchStrategy):
            raise ValueError(f"{claim.name} needs a value for {name}")
    for name, value in inputs.items():
        try:
            numbers(0 if value is None else value, EXACT)
        except (ValueError, TypeError, ArithmeticError) as error:
            raise ValueError(f"{name} must be a number or a regular array of numbers: {error}") from error
    trial = attempt(claim, inputs, arithmetic_named(arithmetic, digits))
    if trial.declined:
        raise ValueError(trial.problem)
    if trial.irrational and not trial.verdicts:
        raise ValueError(f"no step can be checked exactly: {trial.irrational}")
    return summary(claim, arithmetic, trial, "the input given"), trial


def summary(claim: Claim, arithmetic: str, trial: Trial, where: str) -> Result:
    """The result of a single trial."""
    result = Result(claim.name, arithmetic)
    result.add(trial)
    if trial.problem:
        result.fail(where, trial)
    return result


def _sample(
    theorem: Theorem, arithmetic: Arithmetic, result: Result, count: int, seed: int, shrinks: int
) -> None:
    shrinking = False

    def failing(inputs: dict[str, Any]) -> Trial | None:
        nonlocal shrinking
        trial = attempt(theorem, inputs, arithmetic)
        if trial.declined:
            return None
        if not shrinking:
            result.add(trial)
        shrinking |= bool(trial.problem)
        return trial if trial.problem else None

    strategy = sampling.examples(theorem.arguments, sampling.SMALL, planted=arithmetic is EXACT)
    try:
        found = search(
            strategy, failing, examples=count, seed=seed, shrinks=shrinks, kind=lambda t: t.step
        ).found
    except (HypothesisException, ArithmeticError, LookupError, TypeError, ValueError) as error:
        problem = f"no example could be drawn: {type(error).__name__}: {error}"
        result.status, result.failure = "failed", Failure("its inputs", "", problem)
        return
    if found:
        result.fail("a shrunk example", found.failure, _literals(theorem, found.failure, arithmetic))
    elif not result.examples and arithmetic is not EXACT:
        result.status, result.failure = "failed", Failure("every example", "", "no step was reached")


def _check_written(theorem: Theorem, result: Result) -> None:
    if theorem.inputs is not None:
        trial = worked_example(theorem)
        if trial.problem:
            return result.fail("the worked example", trial)
        if not result.examples:
            result.add(trial)
    for witness in theorem.witnesses:
        trial = refutation(theorem, witness)
        if trial.problem:
            return result.fail(f'the witness "{witness.why}"', trial)
        result.witnesses += 1
    return None


def _literals(theorem: Theorem, trial: Trial, arithmetic: Arithmetic) -> dict[str, Any]:
    """What was drawn, and in exact arithmetic what was planted too, since a literal carries no plant."""
    inputs = {}
    for name, source in theorem.arguments.items():
        if name in trial.scene.inputs:
            drawn = trial.scene.inputs[name]
            inputs[name] = literal(source.read(drawn) if isinstance(source, arguments.Drawn) else drawn)
        elif arithmetic is EXACT and isinstance(source, arguments.Solved) and name in trial.values:
            inputs[name] = literal(trial.values[name])
    return inputs
