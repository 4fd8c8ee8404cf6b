"""The evidence for a claim, summed up over its examples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from theorems.kit.literals import Printable
from theorems.kit.trials import Trial
from theorems.kit.yields import Place, Yield, yields_of


@dataclass(frozen=True, repr=False)
class Failure(Printable):
    where: str  # which example, witness or data
    step: str  # empty if no one step is at fault
    problem: str
    inputs: dict[str, Any] | None = None  # literals that `replay` takes


@dataclass(repr=False)
class Result(Printable):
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
    stopped: int = 0  # the partial examples, and those that ended before their first step
    tries: int = 0  # the further examples of the climb, in float64
    nearest: dict[str, float] = field(default_factory=dict)  # each inequality's nearness to failing, up to 1
    yields: dict[Yield, bool] = field(default_factory=dict, repr=False)  # whether each ran

    @property
    def says_something(self) -> bool:
        """False for an exact run in which no example had a rational step."""
        return bool(self.examples or self.witnesses or self.failure)

    @property
    def complete(self) -> int:
        """The examples that ran to their end."""
        return self.examples - self.partial

    def add(self, trial: Trial) -> None:
        """Count a trial as one of the examples."""
        has_checked = any(not verdict.is_empty for verdict in trial.verdicts)
        self.examples += bool(has_checked or trial.problem)
        self.stopped += bool(trial.irrational)
        self.partial += bool(has_checked and trial.irrational)
        self.steps.update({verdict.step.name: 1 for verdict in trial.verdicts if not verdict.is_empty})
        self.note(trial)

    def note(self, trial: Trial) -> None:
        """Keep what a trial shows, without counting it."""
        self.ran(trial.places)
        for verdict in trial.verdicts:
            self.steps[verdict.step.name] = max(self.steps[verdict.step.name], int(not verdict.is_empty))
            if verdict.held and verdict.ratio > self.worst_ratio:
                self.worst_ratio, self.worst_step = verdict.ratio, verdict.step.name

    def ran(self, places: Iterable[Place]) -> None:
        for code, line in places:
            for each, lines in yields_of(code, code.co_filename).items():
                self.yields[each] = self.yields.get(each, False) or line in lines

    def fail(self, where: str, trial: Trial, inputs: dict[str, Any] | None = None) -> None:
        self.status, self.failure = "failed", Failure(where, trial.step, trial.problem, inputs)
        if trial.step and trial.verdicts:
            self.worst_ratio, self.worst_step = trial.verdicts[-1].ratio, trial.step


def with_every_step_run(results: Sequence[Result]) -> list[Result]:
    """Those results of one claim that say something. They all fail if one of its steps ran in none."""
    results = [result for result in results if result.says_something]
    if any(result.failure for result in results) or not any(result.complete for result in results):
        return results
    ran = {each for result in results for each, has_run in result.yields.items() if has_run}
    missed = list(dict.fromkeys(each for result in results for each in result.yields if each not in ran))
    if missed:
        others = "".join(f'; nor did "{each.step}" (line {each.line})' for each in missed[1:])
        problem = f"the step never ran, so nothing checked it (line {missed[0].line}){others}"
        for result in results:
            result.status, result.failure = "failed", Failure("every example", missed[0].step, problem)
    return results
