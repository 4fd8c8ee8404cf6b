"""Which proved steps only say again what was assumed. This labels them, and has no part in proving them."""

from contextlib import suppress

from theorems.kit.arguments import Solved
from theorems.kit.claims import Theorem
from theorems.kit.steps import Step
from theorems.prover.assumptions import Assumptions
from theorems.prover.outcomes import NotAlgebra, Stop
from theorems.prover.runs import Run
from theorems.prover.symbols import Symbol


def may_restate(step: Step, assumptions: Assumptions) -> bool:
    """A quick test that spares most steps the slow one. An equation must share a side with an assumption."""
    if step.slack is not None:
        return False
    if step.relation != "=" or _has_answer_as_side(step, assumptions):
        return True
    sides = [assumptions.context.number(side).terms for side in (step.left, step.right)]
    parts = (part for statement, _ in assumptions.statements for part in _parts(statement))
    return any(part.normalised().terms in sides for part in parts)


def restatements(theorem: Theorem, names: set[str]) -> set[str]:
    """Those of these steps that, with nothing rewritten, are an assumption or an answer's definition."""
    waiting, found = set(names), set()
    if waiting:
        with suppress(Exception):  # the body stops here as it did in the proof, which has the reason
            assumptions = Assumptions(theorem.arguments, backwards=False, rewrites=False)
            run = Run(theorem, assumptions)
            for step, _ in run.steps():
                with suppress(NotAlgebra, Stop):
                    if step.name in waiting and _restates(step, run.difference(step), assumptions):
                        found.add(step.name)
                waiting.discard(step.name)
                if not waiting:
                    break
    return found


def _restates(step: Step, difference: Symbol, assumptions: Assumptions) -> bool:
    if difference.is_zero():
        return _has_answer_as_side(step, assumptions)
    arrays = {term[0][0] if len(term) == 1 else None for term in difference.terms}
    if step.relation != "=" and len(arrays) == 1 and arrays <= assumptions.context.descending:
        return True
    return any(
        statement.axes == difference.axes
        and (difference.minus(statement).is_zero() or difference.plus(statement).is_zero())
        for statement, _ in assumptions.statements
        if statement.terms.keys() == difference.terms.keys()
    )


def _has_answer_as_side(step: Step, assumptions: Assumptions) -> bool:
    answers = [name for name, source in assumptions.sources.items() if isinstance(source, Solved)]
    return any(side is assumptions.values[name] for side in (step.left, step.right) for name in answers)


def _parts(statement: Symbol) -> list[Symbol]:
    """The left side of left − right, or of (left − right)/divisor."""
    match statement.operands:
        case (Symbol(operands=(left, _)), Symbol(axes=()) as reciprocal):
            return [statement.operands[0], left * reciprocal]
        case (left, _):
            return [left]
    return []
