"""Run a claim's body once, on given inputs, and say what if anything went wrong."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from reference.arithmetic import EXACT, Arithmetic, Array, Irrational, arithmetic_of
from theorems.kit.arguments import Drawn, Scene, drawn, fill
from theorems.kit.claims import Claim, Theorem, Witness
from theorems.kit.literals import Printable, shown
from theorems.kit.sampling import allows, draw
from theorems.kit.steps import Step, Verdict, has_sides, judge
from theorems.kit.yields import Place, paused_at

_AS_GOOD_AS_EQUAL = 1e-13
_MOST_DRAWS = 20  # of the other inputs, for a claim that declines some


@dataclass(eq=False, repr=False)
class Trial(Printable):
    """One run of a body. It is sound when `problem` is empty."""

    scene: Scene
    verdicts: list[Verdict] = field(default_factory=list)
    problem: str = ""
    step: str = ""  # the step at fault, if there is one
    irrational: str = ""  # why exact arithmetic could go no further
    declined: bool = False  # the claim is not about these inputs, which is a problem unless they were sampled
    places: set[Place] = field(default_factory=set, repr=False)  # the yields that ran

    @property
    def values(self) -> dict[str, Any]:
        """The arguments, as the body saw them."""
        return self.scene.values

    def _fault(self, problem: str, step: str = "") -> "Trial":
        self.problem, self.step = problem, step
        return self


def attempt(claim: Claim, inputs: Mapping[str, Any], arithmetic: Arithmetic = EXACT) -> Trial:
    """Every step must hold, but for those marked `refuted`. The trial stops at the first that does not."""
    trial = Trial(Scene(claim.arguments, inputs))
    with _answerable(claim, trial):
        for verdict in _verdicts(claim, trial, arithmetic):
            trial.verdicts.append(verdict)
            if verdict.step.refuted_by is not None:
                problem = _unless_refuted(verdict, verdict.step.refuted_by)
            else:
                problem = "" if verdict.held else _why_false(verdict)
            if problem:
                return trial._fault(problem, verdict.step.name)
    if not (trial.problem or trial.irrational) and all(verdict.is_empty for verdict in trial.verdicts):
        return trial._fault("it yields no step, and so checks nothing")
    return trial


def worked_example(claim: Claim) -> Trial:
    """A theorem's worked example, or a pitfall's counterexample. It must be exact to its end."""
    trial = attempt(claim, claim.inputs or {})
    if trial.problem:
        return trial
    if trial.irrational:
        return trial._fault(f"it cannot be done exactly: {trial.irrational}")
    if not isinstance(claim, Theorem) and all(verdict.held for verdict in trial.verdicts):
        return trial._fault("it refutes nothing")
    return trial


def refutation(theorem: Theorem, witness: Witness) -> Trial:
    """Run the body on a witness, as far as the step that it must break. That step's verdict comes last."""
    trial = Trial(Scene(theorem.arguments, {**(theorem.inputs or {}), **witness.changes}))
    with _answerable(theorem, trial):
        for verdict in _verdicts(theorem, trial, EXACT):
            if verdict.step.name == witness.at and witness.instead:
                if not verdict.held:
                    return trial._fault(f"the true step is false here too: {_why_false(verdict)}", witness.at)
                verdict = judge(replace(verdict.step, right=trial.scene.apply(witness.instead)), EXACT, 0)
            trial.verdicts.append(verdict)
            if verdict.step.name == witness.at and not verdict.held:
                problem = _unless_refuted(verdict, witness.sides)
                return trial._fault(problem, witness.at) if problem else trial
    if trial.problem:
        return trial
    if any(verdict.step.name == witness.at for verdict in trial.verdicts):
        return trial._fault("the step holds, so this witness refutes nothing", witness.at)
    return trial._fault(
        f"the step was never reached: {trial.irrational or 'no step has this name'}", witness.at
    )


def is_about(theorem: Theorem, rows: Array) -> bool:
    """Whether a user's rows, as floats, are what its sources promise: in size, in varying and in rank."""
    if not (theorem.takes_data and allows(theorem.arguments, d=len(rows.T), n=len(rows))):
        return False
    for source in drawn(theorem.arguments).values():
        if source.take and (source.options.get("varying") or source.options.get("condition")):
            taken = source.take(rows)
            if abs(source.nearest(taken, {}) - taken).max() > _AS_GOOD_AS_EQUAL * abs(taken).max():
                return False
    return True


def on_data(theorem: Theorem, rows: Array, arithmetic: Arithmetic, seed: int = 0) -> Trial:
    """Run the body on a user's data, one sample per row. The other inputs are drawn to fit."""
    rows, sources = arithmetic.array(rows), theorem.arguments.items()
    taken = {name: source.take(rows) for name, source in sources if isinstance(source, Drawn) and source.take}
    for each in range(seed, seed + _MOST_DRAWS):
        trial = attempt(
            theorem, draw(theorem.arguments, len(rows.T), len(rows), each, fixed=taken), arithmetic
        )
        if not trial.declined:
            break
    return trial


def _verdicts(claim: Claim, trial: Trial, arithmetic: Arithmetic) -> Iterator[Verdict]:
    fill(trial.scene, claim.body, arithmetic)
    steps, dimension = trial.scene.apply(claim.body), trial.scene.dimension
    if isinstance(steps, Step):
        raise TypeError("a body yields its steps: write yield in place of return")
    for step in steps or ():
        if not isinstance(step, Step) or not isinstance(step.name, str):
            raise TypeError(f'a body yields steps such as equal("name", left, right, scale), not {step!r}')
        trial.places.update(paused_at(steps))
        yield judge(step, arithmetic, dimension)


@contextmanager
def _answerable(claim: Claim, trial: Trial) -> Iterator[None]:
    """Whatever the claim's own code raises is the trial's problem, even a call of sys.exit(0)."""
    try:
        with np.errstate(all="ignore"):  # a NaN or an infinity fails the step that it reaches
            yield
    except Irrational as reason:
        trial.irrational = str(reason)
    except UnsatisfiedAssumption:
        trial.declined = True
        trial._fault("these inputs do not meet its assume()")
    except (Exception, SystemExit) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_globals is claim.body.__globals__]
        where = f" (line {lines[-1]})" if lines else ""
        trial._fault(f"it raised {type(error).__name__}: {error}{where}")
        # A claim that speaks of λₖ₊₁ says nothing of a frame with k = d.
        trial.declined = isinstance(error, IndexError) and _has_square_frame(trial.scene)


def _has_square_frame(scene: Scene) -> bool:
    frames = [name for name, source in drawn(scene.sources).items() if source.kind == "frame" and source.own]
    return any(len(set(np.shape(scene.values[name]))) == 1 for name in frames if name in scene.values)


def _why_false(verdict: Verdict) -> str:
    if verdict.problem:
        return verdict.problem
    sides = f"{shown(verdict.left, 25)} {verdict.step.relation} {shown(verdict.right, 25)} is false"
    if np.isfinite(verdict.ratio):
        return f"{sides}, by {verdict.ratio:.3g} times the allowance"
    is_rounded = arithmetic_of(verdict.left) is not EXACT or arithmetic_of(verdict.right) is not EXACT
    return f"{sides}, and with the scale 0 no rounding is allowed" if is_rounded else sides


def _unless_refuted(verdict: Verdict, sides: tuple[Any, Any] | None) -> str:
    if verdict.problem:
        return verdict.problem
    if verdict.held:
        return "the step holds, so it is not refuted"
    if sides is not None and not has_sides(verdict.step, sides):
        actual = f"{shown(verdict.step.left)} and {shown(verdict.step.right)}"
        return f"its sides are {actual}, not {shown(sides[0])} and {shown(sides[1])}"
    return ""
