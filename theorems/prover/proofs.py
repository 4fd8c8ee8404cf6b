"""Gather the runs of a body on symbols into one account of its steps."""

import ast
import inspect
import textwrap
import traceback
from collections import Counter
from dataclasses import replace
from types import CodeType

from theorems.kit.claims import Body, Claim, Theorem
from theorems.kit.steps import at_most, equal, less, precedes
from theorems.kit.trials import attempt
from theorems.prover.assumptions import Assumptions
from theorems.prover.bodies import Refused
from theorems.prover.outcomes import Proof, ProofStep, Stop
from theorems.prover.restatements import may_restate, restatements
from theorems.prover.runs import Run

THE_REST = "the rest of the body"  # stands for steps whose names are not known
_RELATIONS = (equal, at_most, less, precedes)


def prove(theorem: Claim) -> Proof:
    """Each step of a theorem, proved for every size or not. A body that symbols cannot follow is no error."""
    if not isinstance(theorem, Theorem):
        return Proof(theorem.label, (), ())  # a pitfall has one input, and no size to vary
    steps, assumptions = _attempt(theorem, backwards=False)
    if assumptions is None:
        return Proof(theorem.label, tuple(steps.values()), ())
    matrices = [matrix for matrix, _ in assumptions.decompositions]
    if len(set(matrices)) < len(matrices) and not all(step.proved for step in steps.values()):
        again, _ = _attempt(theorem, backwards=True)
        steps |= {name: step for name, step in again.items() if step.proved and name in steps}
    confirmed = restatements(theorem, {name for name, step in steps.items() if step.restates})
    marked = (replace(step, restates=name in confirmed) for name, step in steps.items())
    return Proof(theorem.label, tuple(marked), tuple(dict.fromkeys(assumptions.words)))


def _attempt(theorem: Theorem, *, backwards: bool) -> tuple[dict[str, ProofStep], Assumptions | None]:
    """A name that is yielded twice is proved only if it is both times. Here `restates` says only "it may"."""
    steps: dict[str, ProofStep] = {}
    assumptions = None
    try:
        assumptions = Assumptions(theorem.arguments, backwards=backwards)
        run = Run(theorem, assumptions)
        for step, line in run.steps():
            outcome = run.decide(step, line)
            if step.name not in steps or steps[step.name].proved:
                restates = outcome.proved and may_restate(step, assumptions)
                steps[step.name] = replace(outcome, restates=restates)
    except Exception as error:  # whatever was not foreseen, "not proved" is a safe answer
        return _cut_short(theorem, steps, error), assumptions
    return steps, assumptions


def _cut_short(theorem: Theorem, steps: dict[str, ProofStep], error: Exception) -> dict[str, ProofStep]:
    """The steps of a body that stopped. One keeps its proof only if the body cannot yield its name again."""
    names, once = _names_in(theorem)
    if not once:  # then some names may show only when it runs
        names += [verdict.step.name for verdict in attempt(theorem, theorem.inputs or {}).verdicts]
    stopped = ProofStep("", False, reason=_reason(error), line=_line(error, theorem.body.__code__))
    kept = {name: step for name, step in steps.items() if name in once or not step.proved}
    return {name: kept.get(name, replace(stopped, name=name)) for name in [*steps, *names] or [THE_REST]}


def _reason(error: Exception) -> str:
    if isinstance(error, Stop):
        return str(error)
    # Unlike str, this survives a message that holds a symbol.
    return "on symbols it raises " + "".join(traceback.format_exception_only(error)).strip()


def _line(error: Exception, body: CodeType) -> int | None:
    """The last line of the theorem's own file that was reached, or else the first of its body."""
    if isinstance(error, Refused) and error.file == body.co_filename:
        return error.line
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == body.co_filename]
    return lines[-1] if lines else body.co_firstlineno


def _names_in(theorem: Theorem) -> tuple[list[str], set[str]]:
    """The names of steps in the source of the body, and those that it is certain to yield at most once."""
    try:
        function = ast.parse(textwrap.dedent(inspect.getsource(theorem.body.__code__))).body[0]
    except (OSError, SyntaxError):
        return [], set()
    yields = [node for node in ast.walk(function) if isinstance(node, ast.Yield | ast.YieldFrom)]
    yields.sort(key=lambda node: node.lineno)
    relations = _relations_of(theorem.body)
    names = {node: name for node in yields if (name := _name_of(node, relations))}
    if len(names) < len(yields) or not isinstance(function, ast.FunctionDef):
        return list(names.values()), set()
    outside_loops = [line.value for line in function.body if isinstance(line, ast.Expr)]
    counts = Counter(names.values())
    return list(counts), {name for node, name in names.items() if node in outside_loops and counts[name] == 1}


def _relations_of(body: Body) -> set[str]:
    """What the body calls `equal` and its like. A function of its own might give a step any name."""
    code = body.__code__
    names = {name for name, thing in body.__globals__.items() if any(thing is known for known in _RELATIONS)}
    return names - {*code.co_varnames, *code.co_cellvars, *code.co_freevars}


def _name_of(node: ast.Yield | ast.YieldFrom, relations: set[str]) -> str | None:
    match node:
        case ast.Yield(ast.Call(ast.Name(relation), [ast.Constant(str(name)), *_])) if relation in relations:
            return name
    return None
