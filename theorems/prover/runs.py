"""One run of a theorem's body on symbols, in which each step is proved or not."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from theorems import notation
from theorems.kit.arguments import Solved, parameters
from theorems.kit.catalogue import find
from theorems.kit.claims import Theorem
from theorems.kit.steps import Step
from theorems.prover.assumptions import Assumptions
from theorems.prover.bodies import Cited, Translator
from theorems.prover.formulas import written
from theorems.prover.functions import on_symbols
from theorems.prover.outcomes import NotAlgebra, ProofStep, Stop
from theorems.prover.signs import NONNEGATIVE, NULL, POSITIVE
from theorems.prover.symbols import Symbol
from theorems.prover.values import Unknown

# For each relation, the signs that right − left may have, and how to say that it might have others.
_ALLOWED = {"=": (NULL, "0"), "≤": (NONNEGATIVE, "at least 0"), "<": (POSITIVE, "positive")}


class Run:
    def __init__(self, theorem: Theorem, assumptions: Assumptions) -> None:
        self._assumptions, self.context, self._citing = assumptions, assumptions.context, [theorem]
        citations: dict[Callable[..., Any], Callable[..., Any]] = {
            notation.slack_of: self._slack_of,
            notation.slacks_of: self._slacks_of,
        }
        self._translate = Translator(on_symbols(self.context) | citations)

    def steps(self) -> Iterator[tuple[Step, int | None]]:
        """Each step that the body yields, and its line."""
        theorem, values = self._citing[0], self._assumptions.values
        for name, source in theorem.arguments.items():
            if callable(source):
                values[name] = self.call(source)
            elif isinstance(source, Solved) and isinstance(values[name], Unknown):
                self._assumptions.enter(name, source)  # it may have waited for a definition
        yield from _yielded(self.call(theorem.body))

    def call(self, function: Callable[..., Any]) -> Any:
        """Call a function with the symbols that its parameters name."""
        arguments = {name: self._assumptions.values[name] for name in parameters(function)}
        return self._translate(function, "a definition")(**arguments)

    def decide(self, step: Step, line: int | None = None) -> ProofStep:
        """Prove a step if it can be, and then add it to what is known."""
        if step.refuted_by is not None:
            return ProofStep(step.name, False, reason="it is marked as `refuted`", line=line)
        why_not = self._why_not_form if step.relation == "⪯" else self._why_not
        try:
            reason, leftover = why_not(step, self.difference(step))
        except NotAlgebra as problem:
            return ProofStep(step.name, False, reason=str(problem), line=line)
        if leftover is None:
            return ProofStep(step.name, True, line=line)
        return ProofStep(step.name, False, reason=reason, line=line, leftover=written(leftover))

    def difference(self, step: Step) -> Symbol:
        return self._minus(step.right, step.left)

    def _minus(self, first: Any, second: Any) -> Symbol:
        """Unlike the operator, a step broadcasts only a number."""
        a, b = self.context.number(first), self.context.number(second)
        if a.axes and b.axes and a.axes != b.axes:
            raise NotAlgebra("the sides may differ in shape")
        return a.minus(b)

    def _why_not(self, step: Step, difference: Symbol) -> tuple[str, Symbol | None]:
        allowed, words = _ALLOWED[step.relation]
        slack, subject = difference, "right − left"
        if step.slack is not None:
            slack, subject = self.context.number(step.slack), "the slack"
            rest = self._minus(difference, slack)
            if rest.axes != difference.axes or not rest.signs() <= NULL:
                return "right − left − slack does not reduce to 0", rest
        if not (slack.signs() <= allowed or self._is_equation_of_roots(step)):
            hint = "" if step.slack is not None or step.relation == "=" else ", and no slack= is given"
            return f"{subject} is not plainly {words}{hint}", slack
        difference.learn(allowed)
        return "", None

    def _is_equation_of_roots(self, step: Step) -> bool:
        """√a = b if b ≥ 0 and a = b²."""
        left, right = self.context.number(step.left), self.context.number(step.right)
        return step.relation == "=" and (left.is_root_equal_to(right) or right.is_root_equal_to(left))

    def _why_not_form(self, step: Step, difference: Symbol) -> tuple[str, Symbol | None]:
        """Only the symmetric part of a matrix counts in its quadratic form."""
        sides = [self.context.number(side) for side in (step.left, step.right)]
        if difference.ndim != 2 or not all(side.axes or side.is_zero() for side in sides):
            raise NotAlgebra("⪯ compares a matrix with a matrix or with 0")
        rest = self._minus(difference, difference.T.negative())
        if step.slack is not None:
            G, weights = map(self.context.number, step.slack)
            if G.ndim != 2 or weights.axes not in ((), G.axes[:1]):
                raise NotAlgebra("a factor is a matrix, with a weight for each row")
            if not weights.signs() <= NONNEGATIVE:
                return "the weights are not plainly at least 0", weights
            form = G.T.times(weights).matmul(G)
            rest = self._minus(rest, form.plus(form))
        if rest.signs() <= NULL:
            return "", None
        return "right − left is not GᵀG for a factor= G", rest / 2

    def _slack_of(self, theorem: str | Cited, step: str, /, **arguments: Any) -> Any:
        return self._slacks_of(theorem, [step], **arguments)[0]

    def _slacks_of(self, theorem: str | Cited, steps: Sequence[str], /, **arguments: Any) -> list[Any]:
        """The theorem is not taken on trust. Its steps are proved again, of these arguments."""
        if not self._assumptions.rewrites:
            return [Unknown("this run only compares steps with assumptions") for _ in steps]
        used = theorem.theorem if isinstance(theorem, Cited) else find(theorem)
        name = used.body.__name__
        if not isinstance(used, Theorem) or {name, used.name}.isdisjoint(self._citing[-1].uses):
            raise Stop(f"it applies {name}, which is not among its `uses`")
        self._citing.append(used)
        slacks: dict[str, Symbol | Unknown] = {}
        unproved = f"{name} is not proved of these arguments"
        for found, _ in _yielded(self._translate(used.body, name)(**arguments)):
            is_proved = self.decide(found).proved
            if found.name in steps and found.name not in slacks:
                slacks[found.name] = self.difference(found) if is_proved else Unknown(unproved)
            if slacks.keys() == set(steps):
                self._citing.pop()
                return [slacks[step] for step in steps]
        missing = next(step for step in steps if step not in slacks)
        raise Stop(f"{name} has no step named {missing!r}")


def _yielded(steps: Any) -> Iterator[tuple[Step, int | None]]:
    if isinstance(steps, Step):
        raise Stop("it returns a step, and should yield it")
    for step in steps:
        if not isinstance(step, Step) or not isinstance(step.name, str):
            raise Stop("it yields something that is not a step")
        frame = getattr(steps, "gi_frame", None)
        yield step, frame.f_lineno if frame else None
