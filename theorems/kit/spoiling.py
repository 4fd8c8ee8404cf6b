"""Make each step of a theorem slightly wrong, and see whether any example notices."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reference.arithmetic import FLOAT64
from theorems.kit.claims import Theorem
from theorems.kit.climbing.points import Space
from theorems.kit.literals import Printable
from theorems.kit.results import Result, with_every_step_run
from theorems.kit.runner import Effort, evidence
from theorems.kit.steps import Step, judge
from theorems.kit.trials import Trial, attempt

SLIP = 1e-9  # how wrong an equation is made, relative to its size
TIGHTENED = 0.9  # what is left of a bound
_TINY = 2.0**-40  # about 10⁻¹², where an absolute tolerance would accept anything


@dataclass(frozen=True, repr=False)
class Spoilt(Printable):
    name: str  # of the step
    noticed: bool
    reason: str = ""  # why not
    nearest: float | None = None  # of an inequality: how near it came to failing


def spoil(theorem: Theorem, **effort: Any) -> tuple[Result, list[Spoilt]]:
    """The float64 run, and how each step fared when spoilt. There are no steps if the run itself failed.

    An equation is put off by one part in 10⁹, on the examples and on the same with tiny data. A bound is
    tightened by a tenth. The keywords are those of `run`.
    """
    space, settings = Space(theorem.arguments), Effort(**effort)
    settings = replace(settings, tries=settings.full_climb)
    ordinary, tiny = _Equations(), _Equations()
    data = [name for name in space.arrays if space.sources[name].plants]
    seen = 0

    def watch(trial: Trial) -> None:
        nonlocal seen
        ordinary.spoil(trial)
        if data and (seen := seen + 1) <= settings.examples:
            point = space.point(trial.scene.inputs)
            shrunk = space.changed(point, {name: _made_tiny(point[name]) for name in data})
            tiny.spoil(attempt(theorem, space.inputs(shrunk), FLOAT64))

    [result] = with_every_step_run([evidence(theorem, "float64", settings, watch)])

    def outcome(step: str) -> Spoilt:
        if (nearest := result.nearest.get(step)) is not None:
            reason = f"it still holds when tightened by a tenth: no example came nearer than {nearest:.3f}"
            return Spoilt(step, nearest > TIGHTENED, "" if nearest > TIGHTENED else reason, nearest)
        if step not in ordinary.noticed:
            return Spoilt(step, False, "it had no entries in any example")
        if ordinary.missed(step):
            return Spoilt(step, False, "it still holds when off by one part in 10⁹: its scale is too large")
        if tiny.missed(step):
            return Spoilt(
                step, False, "on tiny data it holds when off by one part in 10⁹: its scale is absolute"
            )
        return Spoilt(step, True)

    return result, [] if result.failure else [outcome(step) for step in result.steps]


class _Equations:
    def __init__(self) -> None:
        self.noticed: dict[str, bool | None] = {}  # None while both sides have been exactly 0

    def spoil(self, trial: Trial) -> None:
        for step in (verdict.step for verdict in trial.verdicts if not verdict.is_empty):
            is_open = step.relation == "=" and not self.noticed.setdefault(step.name, None)
            if is_open and (spoilt := _put_off(step)):
                self.noticed[step.name] = not judge(spoilt, FLOAT64, trial.scene.dimension).held

    def missed(self, step: str) -> bool:
        return self.noticed.get(step) is False


def _put_off(step: Step) -> Step | None:
    """Where the terms cancel, the sides are smaller than they. The rounding error then tells their size."""
    left, right = (np.asarray(side, dtype=float) for side in (step.left, step.right))
    size = max(abs(right).max(), abs(left - right).max() / float(FLOAT64.roundoff))
    return replace(step, right=right + SLIP * size, slack=None) if size else None


def _made_tiny(A: Any) -> Any:
    return np.ldexp(A, -np.frexp(abs(A).max())[1]) * _TINY
