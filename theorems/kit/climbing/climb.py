"""Look over many patterned examples, and then climb from the most promising towards a violation."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, FLOAT64, Arithmetic
from theorems.kit.claims import Theorem
from theorems.kit.climbing.moves import Moves
from theorems.kit.climbing.nearness import ATTAINED, Nearness, may_be_equal, nearness
from theorems.kit.climbing.points import Point, Space
from theorems.kit.climbing.shrink import simplest
from theorems.kit.sampling import Reach
from theorems.kit.steps import Step
from theorems.kit.trials import Trial, attempt

_SURVEY = 0.2  # the share of the tries that go to looking around
_FRESH = 0.6  # the share of those that start from new patterns
_ASSURED = 0.25  # the share of the tries that is made however slow the body
_SECONDS_A_TRY = 0.0004  # of the processor. The rest are made only within this time, so that a run is short.
_MOST_STARTS = 2000  # that are remembered, for a run may have millions of examples
_PATIENCE = 40  # tries without progress, after which a climb is left for another
_NEARLY = 0.995  # the height at which the sides all but meet
_PROGRESS = 0.02  # the share of the way that counts as progress
_ROUNDING = 1e-9  # a smaller rise shows no direction


def is_strict_only_exactly(step: Step) -> bool:
    """Whether it is a `less` with a scale, which rounding cannot tell from `at_most`."""
    return step.relation == "<" and bool(np.any(step.scale))


@dataclass(frozen=True)
class _Goal:
    """An inequality to break. Where its sides meet, as most do at d = 1, there is seldom a way further up.

    So most climbs keep the sides apart, and only some walk `along` the examples where they meet.
    """

    step: str
    along: bool

    def height(self, steps: Mapping[str, Nearness]) -> float:
        near = steps.get(self.step, Nearness())
        return min(near.nearest, ATTAINED) if self.along else near.apart


@dataclass(eq=False)
class _Start:
    inputs: Mapping[str, Any]
    steps: dict[str, Nearness]
    dimension: int
    used_for: set[_Goal] = field(default_factory=set)

    @property
    def size_class(self) -> int:
        """Each is half as large again as the one before."""
        return int(math.log(self.dimension, 1.5))


class Climb:
    """It is shown the samples, and then tries examples of its own. `watch` sees each trial that holds.

    It always climbs in float64. A failure must be confirmed in `arithmetic`, on exact inputs nearby.
    """

    def __init__(
        self,
        theorem: Theorem,
        reach: Reach,
        seed: int,
        arithmetic: Arithmetic,
        watch: Callable[[Trial], None],
    ) -> None:
        self._theorem, self._watch, self._space = theorem, watch, Space(theorem.arguments)
        self._arithmetic = arithmetic
        self._random = np.random.default_rng(abs(seed))
        self._moves = Moves(self._space, reach, self._random)
        self._starts: deque[_Start] = deque(maxlen=_MOST_STARTS)
        self.nearest: dict[str, float] = {}  # for each inequality, in any example so far
        self._tries = self._most = self._shrinks = 0  # `run` sets the limits
        self._deadline = math.inf

    def show(self, trial: Trial) -> dict[str, Nearness]:
        """Take note of a trial that held, and return how near each inequality came in it."""
        steps: dict[str, Nearness] = {}
        for verdict in trial.verdicts:
            step = verdict.step
            if step.relation != "=" and verdict.held and not verdict.is_empty:
                near = nearness(step, trial.scene.dimension)
                steps[step.name] = near.or_nearer(steps.get(step.name, near))
                self.nearest[step.name] = max(self.nearest.get(step.name, 0.0), near.nearest)
        return steps

    def start_from(self, trial: Trial) -> None:
        self._starts.append(_Start(trial.scene.inputs, self.show(trial), trial.scene.dimension))

    @property
    def has_starts(self) -> bool:
        return bool(self._starts and self._space.sources)

    def run(self, tries: int, shrinks: int) -> Trial | None:
        """A failing trial on exact inputs, if one turns up."""
        self._most, self._shrinks = tries, shrinks
        self._deadline = time.process_time() + tries * _SECONDS_A_TRY
        try:
            self._survey()
            for goal, start in self._promising():
                if not self._has_tries_left():
                    break
                self._ascend(goal, start)
        except _Refuted as refuted:
            return refuted.trial
        return None

    def simplest(self, trial: Trial, shrinks: int) -> Trial:
        """A failing sample, simplified if that can be done."""
        point = self._space.point(trial.scene.inputs)
        return simplest(self._theorem, point, trial.step, shrinks, FLOAT64) or trial

    def _has_tries_left(self) -> bool:
        is_in_time = time.process_time() < self._deadline
        return self._tries < (self._most if is_in_time else self._most * _ASSURED)

    def _survey(self) -> None:
        """Patterns, and changes to earlier examples. An equation is false on a thin set, if anywhere."""
        while self._tries < self._most * _SURVEY:
            point = self._space.point(self._starts[self._random.integers(len(self._starts))].inputs)
            is_fresh = self._random.random() < _FRESH
            point = self._moves.fresh(point) if is_fresh else self._moves.near(point)
            for _ in range(self._random.integers(3)):
                point = self._moves.near(point)
            if trial := self._try(point):
                self.start_from(trial)

    def _promising(self) -> Iterator[tuple[_Goal, _Start]]:
        """For each inequality in turn, its highest unused start: of all sizes, and then of each class."""
        classes = sorted({start.size_class for start in self._starts}, reverse=True)
        rounds = [(False, classes), *((False, [each]) for each in classes)]
        rounds.insert(2, (True, classes))
        for along, allowed in rounds * len(self._starts):
            for goal in [_Goal(step, along) for step in self.nearest]:
                sized = (start for start in self._starts if start.size_class in allowed)
                unused = [start for start in sized if goal.step in start.steps and goal not in start.used_for]
                if unused:
                    highest = max(unused, key=lambda start: (goal.height(start.steps), start.dimension))
                    highest.used_for.add(goal)
                    yield goal, highest

    def _ascend(self, goal: _Goal, start: _Start) -> None:
        """Keep each change that is no lower, and after one that is higher, go on in its direction."""
        point, height = self._space.point(start.inputs), goal.height(start.steps)
        mark, idle, onwards = height, 0, None
        while idle < _patience(goal, height) and self._has_tries_left():
            candidate = onwards or self._moves.near(point)
            onwards = None
            trial = self._try(candidate)
            if trial and (reached := goal.height(self.show(trial))) >= height:
                onwards = self._moves.onwards(point, candidate) if reached > height + _ROUNDING else None
                point, height = candidate, reached
            if _is_progress(mark, height):
                mark, idle = height, 0
            else:
                idle += 1

    def _try(self, point: Point) -> Trial | None:
        self._tries += 1
        trial = attempt(self._theorem, self._space.inputs(point), FLOAT64)
        trial.scene.inputs = point
        for step in self._suspects(trial):
            if confirmed := simplest(self._theorem, point, step, self._shrinks, self._arithmetic):
                raise _Refuted(confirmed)
        if trial.problem:
            return None
        self._watch(trial)
        return trial

    def _suspects(self, trial: Trial) -> Iterator[str]:
        if trial.problem and not trial.declined:
            yield trial.step
        elif self._arithmetic is EXACT:
            for verdict in trial.verdicts:
                if is_strict_only_exactly(verdict.step) and may_be_equal(verdict.step, trial.scene.dimension):
                    yield verdict.step.name


def _patience(goal: _Goal, height: float) -> int:
    """Less once the sides all but meet: most climbs end so, and a violation would be one step away."""
    return _PATIENCE // 3 if height > _NEARLY and not goal.along else _PATIENCE


def _is_progress(mark: float, height: float) -> bool:
    """A rise by a share of the way to 1, or when the height is near 0, by a share of itself."""
    return height - mark > _PROGRESS * min(max(1 - mark, 0.05), max(2 * abs(mark), 0.02))


class _Refuted(Exception):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
