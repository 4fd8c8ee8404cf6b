"""What the page of one claim shows, whether in the browser or in the terminal."""

import ast
import inspect
import io
import re
import tokenize
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from theorems import kit
from theorems.book import prose
from theorems.kit import Claim, Pitfall, Result, Theorem, Trial, Verdict
from theorems.kit.claims import Witness
from theorems.prover import Proof, prove

ON_PAPER = "On paper"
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
    variant: str = ""  # the code of a wrong right side, which stands in place of the true one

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

    @classmethod
    def of(cls, trial: Trial, names: Iterable[str]) -> "Example":
        given = {name: trial.values[name] for name in names if name in trial.values}
        values = {name: value for name, value in given.items() if not callable(value)}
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
    def title(self) -> str:
        """The first line of the text, with its formulas in backticks."""
        return self.claim.text.partition("\n")[0] or self.name

    @property
    def is_pitfall(self) -> bool:
        return isinstance(self.claim, Pitfall)

    @property
    def failed(self) -> bool:
        return any(result.failure for result in self.results)

    @property
    def sections(self) -> dict[str, str]:
        """The text under each heading but `ON_PAPER`. What comes before the first has the heading ""."""
        sections, opening = self.claim.sections, self.claim.text
        if sections:
            opening = re.split(rf"(?m)^{next(iter(sections))}\.\s", opening)[0]
        opening = opening.partition("\n")[2].strip()
        sections.pop(ON_PAPER, None)
        return {"": opening} | sections if opening else sections

    @property
    def on_paper(self) -> str:
        """What the author says that the steps leave out."""
        return self.claim.sections.get(ON_PAPER, "")

    @property
    def proof(self) -> Proof:
        """A step that failed on an example is never shown as proved."""
        return self._proof_by_symbols.in_view_of(self.results)

    @cached_property
    def _proof_by_symbols(self) -> Proof:
        return prove(self.claim)

    @cached_property
    def symbols(self) -> dict[str, str]:
        """What the page calls each argument: its letter, or else what its comment says, or else its name.

        Only a comment that has a formula counts, and only up to its colon.
        """
        lines, _ = self._module
        tokens = tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline)
        comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
        calls = [
            call for call in getattr(self._definition, "decorator_list", []) if isinstance(call, ast.Call)
        ]
        beside = {given.arg: comments.get(given.lineno, "") for call in calls for given in call.keywords}

        def called(name: str) -> str:
            if letter := symbol(name):
                return f"`{letter}`"
            comment = beside.get(name, "").removeprefix("#").partition(":")[0].strip()
            return comment if "`" in comment else name

        return {name: called(name) for name in self.claim.arguments}

    @property
    def assumptions(self) -> list[str]:
        """What the prover assumed, in the page's symbols. A letter of its own that clashes gets a prime."""
        renamed = {name: prose.unmarked(called) for name, called in self.symbols.items()}
        renamed = {called: f"{called}′" for called in renamed.values()} | renamed
        name = re.compile("[A-Za-z][A-Za-z0-9_]*|.")
        return [name.sub(lambda found: renamed.get(found[0], found[0]), a) for a in self.proof.assumptions]

    @property
    def definitions(self) -> list[str]:
        """The code of each argument that is built from others. The steps speak only of what it can be."""
        arguments = self.claim.arguments.items()
        return [
            f"{name} = {self._expression(source, name)}" for name, source in arguments if callable(source)
        ]

    @cached_property
    def example(self) -> Example | None:
        if self.claim.inputs is None:
            return None
        return Example.of(kit.worked_example(self.claim), inspect.signature(self.claim.body).parameters)

    @cached_property
    def witnesses(self) -> list[Example]:
        if not isinstance(self.claim, Theorem):
            return []
        return [self._broken(self.claim, witness) for witness in self.claim.witnesses]

    def _broken(self, theorem: Theorem, witness: Witness) -> Example:
        """A wrong formula is shown under the true step, so that the cross is not taken to refute that."""
        trial = kit.refutation(theorem, witness)
        run = Example.of(trial, witness.changes)
        lines = [] if trial.problem else run.lines[-1:]
        if witness.instead and lines:
            true = kit.refutation(theorem, replace(witness, instead=None)).verdicts[len(trial.verdicts) - 1]
            lines = [Line.of(true), replace(lines[0], variant=self._expression(witness.instead, "instead"))]
        return replace(run, lines=lines, why=witness.why)

    @cached_property
    def source(self) -> tuple[str, str]:
        """The code of the check, from its decorator on, and the code of the whole module."""
        lines, tree = self._module
        first = self.claim.body.__code__.co_firstlineno
        start = tree.body[0].end_lineno if ast.get_docstring(tree) else 0
        return "\n".join(lines[first - 1 : self._definition.end_lineno]), "\n".join(lines[start:]).strip()

    @property
    def _definition(self) -> ast.stmt:
        """The statement of the module that holds the check."""
        first = self.claim.body.__code__.co_firstlineno
        return next(node for node in self._module[1].body if (node.end_lineno or 0) >= first)

    @cached_property
    def _module(self) -> tuple[list[str], ast.Module]:
        with tokenize.open(self.claim.path) as file:
            text = file.read()
        return text.split("\n"), ast.parse(text)

    def _expression(self, function: Callable[..., Any], keyword: str) -> str:
        """The body of a lambda that was written after `keyword=`, or else the function's name."""
        at = inspect.isfunction(function) and function.__code__.co_firstlineno
        given = [
            node.value
            for node in ast.walk(self._module[1])
            if isinstance(node, ast.keyword) and node.arg == keyword
        ]
        found = [node for node in given if isinstance(node, ast.Lambda) and node.lineno == at]
        return ast.unparse(found[0].body) if len(found) == 1 else getattr(function, "__name__", keyword)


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
