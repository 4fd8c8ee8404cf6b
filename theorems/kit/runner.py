"""Check a claim in one arithmetic: on sampled examples, on those of a climb, and on those written out."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException

from reference.arithmetic import EXACT, FLOAT64, Arithmetic, rounded
from reference.search import search
from theorems.kit import sampling
from theorems.kit.arguments import Drawn, Solved, strategies
from theorems.kit.catalogue import used
from theorems.kit.claims import Claim, Theorem
from theorems.kit.climbing.climb import Climb, is_strict_only_exactly
from theorems.kit.literals import literal, numbers
from theorems.kit.results import Failure, Result, with_every_step_run
from theorems.kit.trials import Trial, attempt, refutation, worked_example

ARITHMETICS = ("float64", "mpmath", "exact")

_TRIES_AN_EXAMPLE = 20


@dataclass(frozen=True)
class Effort:
    """How hard to search."""

    examples: int = 100  # sampled in each arithmetic
    digits: int = 50  # of mpmath
    seed: int = 0
    size: int = sampling.DEFAULT_SIZE  # the most features in float64
    tries: int | None = None  # of the climb; by default in proportion to the examples
    shrinks: int = 300

    @property
    def full_climb(self) -> int:
        return _TRIES_AN_EXAMPLE * self.examples if self.tries is None else self.tries


def arithmetics(claim: Claim) -> tuple[str, ...]:
    """Those that a claim is checked in. A pitfall needs only the exact one."""
    return ARITHMETICS if isinstance(claim, Theorem) else ("exact",)


def arithmetic_named(name: str, digits: int = 50) -> Arithmetic:
    if name not in ARITHMETICS:
        raise ValueError(f"the arithmetic must be one of {', '.join(ARITHMETICS)}, not {name!r}")
    return rounded(digits) if name == "mpmath" else FLOAT64 if name == "float64" else EXACT


def check(claim: Claim, **effort: Any) -> list[Result]:
    """`run` in each arithmetic. One in which nothing could be checked, for want of rationals, is left out."""
    return with_every_step_run([evidence(claim, name, Effort(**effort)) for name in arithmetics(claim)])


def run(claim: Claim, arithmetic: str, **effort: Any) -> Result:
    """Search for a counterexample. The keywords are the fields of `Effort`."""
    result = evidence(claim, arithmetic, Effort(**effort))
    with_every_step_run([result])
    return result


def evidence(
    claim: Claim, arithmetic: str, effort: Effort, watch: Callable[[Trial], None] = lambda trial: None
) -> Result:
    """`run`, before it is asked whether each step ran. `watch` sees every trial of the search that holds."""
    start, result = time.process_time(), Result(claim.label, arithmetic)
    if isinstance(claim, Theorem):
        used(claim)
        _Search(claim, result, effort, watch).run()
        if arithmetic == "exact" and not result.failure:
            _check_written(claim, result)
        if claim.inputs is not None and not all(result.yields.values()):
            result.ran(worked_example(claim).places)
    else:
        result.status, trial = "refuted", worked_example(claim)
        result.add(trial)
        if trial.problem:
            result.fail("its counterexample", trial)
    result.seconds = time.process_time() - start
    return result


def replay(
    claim: Claim, inputs: Mapping[str, Any], arithmetic: str, digits: int = 50
) -> tuple[Result, Trial]:
    """Run the body once more, on the literal inputs of a failure."""
    if unknown := inputs.keys() - claim.arguments.keys():
        raise ValueError(f"{claim.name} has no argument named {', '.join(sorted(unknown))}")
    for name, source in claim.arguments.items():
        if name not in inputs and isinstance(source, Drawn | st.SearchStrategy):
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
    return result_of(claim, arithmetic, trial, "the input given"), trial


def result_of(claim: Claim, arithmetic: str, trial: Trial, where: str) -> Result:
    """The result of a single trial."""
    result = Result(claim.label, arithmetic)
    result.add(trial)
    if trial.problem:
        result.fail(where, trial)
    return result


class _Search:
    """Hypothesis samples, and in float64 a climb follows. What they find goes into the result."""

    def __init__(
        self, theorem: Theorem, result: Result, effort: Effort, watch: Callable[[Trial], None]
    ) -> None:
        self._theorem, self._result, self._effort, self._watch = theorem, result, effort, watch
        self._arithmetic = arithmetic_named(result.arithmetic, effort.digits)
        reach = sampling.reach_of(effort.size, result.arithmetic)
        self._examples = sampling.examples(theorem.arguments, reach, planted=self._arithmetic is EXACT)
        self._climb = Climb(theorem, reach, effort.seed, self._arithmetic, self._note)
        self._has_failed = False

    def run(self) -> None:
        result, is_float64 = self._result, self._arithmetic is FLOAT64
        try:
            found = self._first_failure(self._sample, self._effort.examples)
        except (HypothesisException, ArithmeticError, LookupError, TypeError, ValueError) as error:
            problem = f"no example could be drawn: {type(error).__name__}: {error}"
            result.status, result.failure = "failed", Failure("its inputs", "", problem)
            return
        if not found:
            found = self._climbed()
        elif is_float64:
            found = _within_hypothesis(partial(self._climb.simplest, found, self._effort.shrinks))
        if is_float64:
            result.nearest = self._climb.nearest
        if found:
            result.fail("a shrunk example", found, _literals(self._theorem, found, self._arithmetic))
        elif not result.examples and self._arithmetic is not EXACT:
            result.status, result.failure = "failed", Failure("every example", "", "no step was reached")

    def _sample(self, inputs: dict[str, Any]) -> Trial | None:
        trial = attempt(self._theorem, inputs, self._arithmetic)
        if trial.declined:
            return None
        if not self._has_failed:  # what follows a failure is shrinking
            self._result.add(trial)
        if trial.problem:
            self._has_failed = True
            return trial
        self._watch(trial)
        if self._arithmetic is FLOAT64:
            self._climb.start_from(trial)
        elif self._arithmetic is EXACT and any(is_strict_only_exactly(v.step) for v in trial.verdicts):
            self._climb.start_from(attempt(self._theorem, inputs, FLOAT64))
        return None

    def _climbed(self) -> Trial | None:
        tries = self._effort.full_climb
        if self._arithmetic is EXACT:  # sides that can meet soon do
            tries //= 4
        if self._arithmetic is FLOAT64 and self._climb.nearest and strategies(self._theorem.arguments):
            # What a strategy draws cannot be changed from outside, so there Hypothesis climbs by itself.
            tries //= 2
            if found := self._first_failure(self._targeted, 1 + tries // 2):  # its tries cost twice as much
                return found
        if not self._climb.has_starts:
            return None
        return _within_hypothesis(partial(self._climb.run, tries, self._effort.shrinks))

    def _targeted(self, inputs: dict[str, Any]) -> Trial | None:
        trial = attempt(self._theorem, inputs, FLOAT64)
        if trial.problem:
            return None if trial.declined else trial
        self._note(trial)
        for step, near in self._climb.show(trial).items():
            hypothesis.target(near.apart, label=step)
        return None

    def _note(self, trial: Trial) -> None:
        self._result.tries += 1
        if self._arithmetic is FLOAT64:
            self._result.note(trial)
            self._watch(trial)

    def _first_failure(self, check: Callable[[Any], Trial | None], count: int) -> Trial | None:
        seed, shrinks = self._effort.seed, self._effort.shrinks
        found = search(
            self._examples, check, examples=count, seed=seed, shrinks=shrinks, kind=lambda t: t.step
        ).found
        return found.failure if found else None


def _within_hypothesis(work: Callable[[], Trial | None]) -> Trial | None:
    """Only there may a body call assume()."""
    outcome: list[Trial | None] = []
    search(st.none(), lambda _: outcome.append(work()), examples=1)
    return outcome[0]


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
            inputs[name] = literal(source.read(drawn) if isinstance(source, Drawn) else drawn)
        elif arithmetic is EXACT and isinstance(source, Solved) and name in trial.values:
            inputs[name] = literal(trial.values[name])
    return inputs
