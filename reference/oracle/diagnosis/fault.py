"""A fault, and what was found of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import Covariance


@dataclass(frozen=True)
class Finding:
    """A fault, what was seen of it, and what to change or declare."""

    fault: str
    detail: str
    remedy: str


@dataclass(frozen=True)
class Repair:
    """The change that would undo a mistake: to the candidate's fields, to the terms, or to the truth."""

    finding: Finding
    fields: dict[str, Any] = field(default_factory=dict)
    terms: dict[str, Any] = field(default_factory=dict)
    covariance: Covariance | None = None

    def applied_to(self, failed: Judgement) -> Judgement:
        return altered(failed, self.covariance, **self.fields).under(**self.terms)


def altered(judgement: Judgement, covariance: Covariance | None = None, **fields: Any) -> Judgement:
    """The judgement of another candidate, or by another truth. What is unchanged is not computed again."""
    candidate = replace(judgement.candidate, **fields)
    source_of_axes = "scores" if candidate.components is None else "components"
    if covariance is None and fields.keys().isdisjoint({"components", source_of_axes}):
        return replace(judgement, candidate=candidate)
    return Judgement.of(covariance or judgement.covariance, candidate, judgement.terms, judgement.k)


def as_keywords(conventions: Mapping[str, Any]) -> str:
    """As they are declared: "scale=True, scale_ddof=0"."""
    return ", ".join(f"{name}={value}" for name, value in conventions.items())


def _none(failed: Judgement) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Fault:
    """The last four are the ways to recognise it, from the strongest evidence to the weakest."""

    name: str
    meaning: str
    remedy: str
    _: KW_ONLY
    corrections: Callable[[Judgement], Iterable[Repair]] = _none  # undo a slip exactly
    excuses: Callable[[Judgement], Iterable[Repair]] = _none  # allow for a loss whose marks are there
    signs: Callable[[Judgement], Iterable[Finding]] = _none  # patterns that only this fault leaves
    symptoms: Callable[[Judgement], Iterable[Finding]] = _none  # what is wrong, whatever caused it

    def found(self, detail: str = "", remedy: str = "") -> Finding:
        return Finding(self.name, detail or self.meaning, remedy or self.remedy)
