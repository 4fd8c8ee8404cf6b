"""What the page of one claim shows, whether in the browser or in the terminal."""

import ast
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from tokenize import open as open_source
from typing import Any

import numpy as np

from theorems import kit
from theorems.kit import Claim, Pitfall, Result, Theorem, Trial, Verdict

_NEGATIONS = {"=": "≠", "≤": "≰", "<": "≮", "⪯": "⋠"}
_ABBREVIATIONS = {"lam": "lamda", "eps": "epsilon"}  # as Unicode spells them


@dataclass(frozen=True)
class Line:
    """One step, with both sides computed exactly."""

    name: str
    left: Any
    relation: str  # struck through if the step is false
    right: Any
    held: bool

    @classmethod
    def of(cls, verdict: Verdict) -> "Line":
        step = verdict.step
        relation = step.relation if verdict.held else _NEGATIONS[step.relation]
        left, right = _filled(step.left, step.right), _filled(step.right, step.left)
        return cls(step.name, left, relation, right, verdict.held)


@dataclass(frozen=True)
class Example:
    """A run on exact inputs: the worked example, a pitfall's counterexample, or a witness."""

    values: dict[str, Any]
    lines: list[Line]
    problem: str
    why: str = ""
    variant: str = ""  # the code of the wrong right-hand side, if the step was given one

    @classmethod
    def of(cls, trial: Trial, names: Iterable[str]) -> "Example":
        values = {name: trial.values[name] for name in names if name in trial.values}
        lines = [Line.of(verdict) for verdict in trial.verdicts if not (verdict.is_empty or verdict.problem)]
        return cls(values, lines, trial.problem)


@dataclass(eq=False)
class Page:
    claim: Claim
    label: str  # such as "Theorem 7"
    rests_on: list[str]  # what a theorem uses, or what a pitfall is a pitfall of
    leads_to: list[str]
    pitfalls: list[str]
    results: Sequence[Result] = ()

    @property
    def name(self) -> str:
        return self.claim.name

    @property
    def is_pitfall(self) -> bool:
        return isinstance(self.claim, Pitfall)

    @property
    def failed(self) -> bool:
        return any(result.failure for result in self.results)

    @property
    def sections(self) -> dict[str, str]:
        """The text under each heading. Text that is under none is a remark."""
        rest = self.claim.text.partition("\n")[2].strip()
        return self.claim.sections or ({"Remark": rest} if rest else {})

    @cached_property
    def example(self) -> Example | None:
        if self.claim.inputs is None:
            return None
        seen = self.claim.body.__code__.co_varnames[: self.claim.body.__code__.co_argcount]
        return Example.of(kit.worked_example(self.claim), seen)

    @cached_property
    def witnesses(self) -> list[Example]:
        if not isinstance(self.claim, Theorem):
            return []
        examples = []
        for witness in self.claim.witnesses:
            run = Example.of(kit.refutation(self.claim, witness), witness.changes)
            variant = self._expression(witness.instead) if witness.instead else ""
            examples.append(replace(run, lines=run.lines[-1:], why=witness.why, variant=variant))
        return examples

    @cached_property
    def source(self) -> tuple[str, str]:
        """The code of the check, from its decorator on, and the code of the whole module."""
        lines, tree = self._module
        first = self.claim.body.__code__.co_firstlineno
        last = next(node.end_lineno for node in tree.body if (node.end_lineno or 0) >= first)
        start = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
        return "\n".join(lines[first - 1 : last]), "\n".join(lines[start:]).strip()

    @cached_property
    def _module(self) -> tuple[list[str], ast.Module]:
        with open_source(self.claim.path) as file:
            text = file.read()
        return text.split("\n"), ast.parse(text)

    def _expression(self, function: Callable[..., Any]) -> str:
        """The body of a lambda that was written as `instead=`, or else the function's name."""
        at = function.__code__.co_firstlineno
        given = [
            node.value
            for node in ast.walk(self._module[1])
            if isinstance(node, ast.keyword) and node.arg == "instead"
        ]
        found = [node for node in given if isinstance(node, ast.Lambda) and node.lineno == at]
        return ast.unparse(found[0].body) if len(found) == 1 else function.__name__


def pages(claims: Sequence[Claim]) -> dict[str, Page]:
    """A page for each claim, linked both ways with those of the others."""
    book: dict[str, Page] = {}
    for claim in claims:
        if claim.name in book:
            raise ValueError(f"two claims are named {claim.name}: rename {claim.path}")
        is_pitfall = isinstance(claim, Pitfall)
        number = 1 + sum(page.is_pitfall == is_pitfall for page in book.values())
        rests_on = claim.of if isinstance(claim, Pitfall) else getattr(claim, "uses", ())
        label = f"{'Pitfall' if is_pitfall else 'Theorem'} {number}"
        book[claim.name] = Page(claim, label, list(rests_on), [], [])
    for page in book.values():
        for earlier in filter(None, map(book.get, page.rests_on)):
            (earlier.pitfalls if page.is_pitfall else earlier.leads_to).append(page.name)
    return book


def symbol(argument: str) -> str | None:
    """The letter that an argument's name stands for, such as λ for `lam`, or None if the name is a word."""
    stem = argument.rstrip("0123456789")
    if len(stem) == 1 and stem.isascii() and stem.isalpha():
        return stem + argument[1:].translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
    case = "CAPITAL" if argument.istitle() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {_ABBREVIATIONS.get(argument.lower(), argument)}")
    except KeyError:
        return None


def _filled(side: Any, other: Any) -> Any:
    """A lone number stands for every entry of the other side. A reader expects that only of 0."""
    return side if np.ndim(side) or side == 0 else np.full(np.shape(other), side, dtype=object)
