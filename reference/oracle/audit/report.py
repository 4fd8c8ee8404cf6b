"""What `audit` says: each fault once, with the smallest input found for it."""

import json
import math
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any, Self

import numpy as np

from reference.arrays import as_array
from reference.oracle.audit.as_python import as_python, copy_as_python
from reference.oracle.containers import is_sparse, part_of
from reference.oracle.report import FORMAT_VERSION, Report
from reference.spelling import for_stdout

_MOST_PRINTED = 400  # entries of an input that a printout writes in full
_MOST_WRITTEN = 10**6  # entries of an input that `reproduce` and the JSON write in full
_MOST_LISTED = 5
_CORNER = 6  # rows and columns, by whose digits two inputs of one size are compared


@dataclass(frozen=True, eq=False, repr=False)
class Failure:
    fault: str
    cases: list[str]  # the cases that show it; none if only the search found it
    X: Any  # a NumPy array, or the kind of container that one of the user's cases came in
    k: int
    report: Report
    options: dict[str, Any]
    source: str | None = None  # an expression for X, for when it is too large to write out
    strays: dict[str, str] = field(default_factory=dict)  # the cases on which it was given another name
    instructions: str | None = None  # how to reproduce it, if not in Python

    @property
    def length(self) -> tuple[int, int]:
        """How long the input is to read: its entries, and the characters of the first few."""
        corner = part_of(self.X, *(range(min(size, _CORNER)) for size in self.X.shape))
        return math.prod(self.X.shape), len(str(as_array(corner).tolist()))

    @property
    def reproduce(self) -> str:
        """Python that fails in the same way, given the `fit` that was audited."""
        return self._reproduction(_MOST_PRINTED if self.source else _MOST_WRITTEN)

    def _reproduction(self, most_entries: int) -> str:
        if self.instructions is not None:
            return self.instructions
        entries = self.X.nnz if is_sparse(self.X) else math.prod(self.X.shape)
        module, X = as_python(self.X) if entries <= most_entries else ("", self.source or "failure.X")
        copier, copied = copy_as_python(self.X)
        modules = ["numpy as np", "reference", *filter(None, [module, copier])]
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        lines = [f"import {', '.join(modules)}", f"X = {X}"]
        if self.fault == "modified_input":
            if isinstance(self.X, np.ndarray):
                same = "np.array_equal(X, given)"
            else:
                same = "np.array_equal(*map(reference.arrays.as_array, (X, given)))"
            lines += [f"given = {copied}", f"fit(given, {self.k})", f"assert {same}"]
        return "\n".join([*lines, f"reference.assert_pca(X, fit({copied}, {self.k}), {self.k}{options})"])

    def __str__(self) -> str:
        lines = [str(self.report), ""]
        if self.strays:
            names = ", ".join(dict.fromkeys(self.strays.values()))
            lines.append(f"On {_listed(self.strays)} it looks like {names}, which is taken for the same bug.")
        lines.append(f"Seen in: {_listed(self.cases) or 'the search'}. To reproduce:")
        return for_stdout("\n".join([*lines, textwrap.indent(self._reproduction(_MOST_PRINTED), "    ")]))

    def __repr__(self) -> str:
        return for_stdout(f"<Failure {self.fault}, on {self.X.shape[0]:,} × {self.X.shape[1]:,}>")

    def to_dict(self) -> dict[str, Any]:
        X = as_array(self.X) if math.prod(self.X.shape) <= _MOST_WRITTEN else None
        if X is not None and X.dtype == object:
            X = X.astype(np.float64)
        return {
            "fault": self.fault,
            "cases": self.cases,
            "strays": self.strays,
            "X": None if X is None else X.tolist(),
            "dtype": None if X is None else X.dtype.name,
            "k": int(self.k) if isinstance(self.k, Integral) else float(self.k),
            "report": self.report.to_dict(),
            "reproduce": self.reproduce,
        }


@dataclass(frozen=True, eq=False, repr=False)
class _Results:
    outcomes: dict[str, str]  # for each case that was tried: "pass", "inconclusive", "declined" or its fault
    failures: list[Failure]  # one for each cause that was not expected, the most common first
    stale: list[str]  # the cases whose expected fault did not appear
    examples: int  # the number of inputs that the search tried
    excused: list[str]  # the cases that lost components, and were built to
    lost_in_search: int  # the number of searched inputs that lost components
    stopped: str | None  # why some long cases were not tried
    judged: dict[str, int]  # on how many cases each output and method was judged
    not_judged: dict[str, str]  # why each of the others never was

    @property
    def ok(self) -> bool:
        """Nonsense is right on a trivial case or two, so most of the cases judged must pass outright."""
        counts = Counter(self.outcomes.values())
        return not self.failures and not self.stale and counts["pass"] > counts["inconclusive"]

    def __bool__(self) -> bool:
        return self.ok

    @property
    def faults(self) -> list[str]:
        return [failure.fault for failure in self.failures]

    @property
    def headline(self) -> str:
        counts = Counter(self.outcomes.values())
        others = {
            "declined": counts["declined"],
            "inconclusive": counts["inconclusive"],
            "excused": len(self.excused),
        }
        tally = f"{counts['pass']} of {len(self.outcomes)} hard cases passed"
        tally += "".join(f", {count} {name}" for name, count in others.items() if count)
        if self.failures:
            return f"FAIL ({', '.join(self.faults)}): {tally}."
        if self.stale:
            return f"FAIL (stale expectations): {tally}."
        if not self.ok:
            return f"FAIL ({'mostly inconclusive' if counts['pass'] else 'nothing passed'}): {tally}."
        searched = f", and no new fault in {self.examples:,} searched inputs" if self.examples else ""
        return f"PASS: {tally}{searched}."

    def __str__(self) -> str:
        summary = for_stdout("\n".join([self.headline, *self._remarks()]))
        return "\n\n".join([summary, *map(str, self.failures)])

    def _remarks(self) -> list[str]:
        lines = [f"Stale: {name} no longer fails as expected ({self.outcomes[name]})." for name in self.stale]
        if self.judged:
            most = max(self.judged.values())
            judged = [
                name if count == most else f"{name} (on {count} cases)" for name, count in self.judged.items()
            ]
            lines.append(f"Judged: {', '.join(judged)}.")
        for why in dict.fromkeys(self.not_judged.values()):
            names = [name for name, reason in self.not_judged.items() if reason == why]
            lines.append(f"Not judged: {', '.join(names)} ({why}).")
        if inconclusive := [name for name, outcome in self.outcomes.items() if outcome == "inconclusive"]:
            lines.append(f"Inconclusive: {', '.join(inconclusive)}.")
        if declined := [name for name, outcome in self.outcomes.items() if outcome == "declined"]:
            lines.append(f"Declined: {_listed(declined)}.")
        lost = list(self.excused)
        if self.lost_in_search:
            lost.append(f"{self.lost_in_search:,} searched inputs")
        if lost:
            lines.append(
                f"Excused (lost_components), as built to defeat the covariance route: {', '.join(lost)}."
            )
        if self.stopped:
            lines.append(f"The long cases stopped early: {self.stopped}.")
        return lines

    def __repr__(self) -> str:
        return f"<Audit {self.headline}>"

    def to_dict(self) -> dict[str, Any]:
        results = {each.name: getattr(self, each.name) for each in fields(self)}
        failures = [failure.to_dict() for failure in self.failures]
        return {
            "format_version": FORMAT_VERSION,
            "ok": self.ok,
            "headline": self.headline,
            **results,
            "failures": failures,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def reproduced_by(self, instructions: Callable[[Failure], str]) -> Self:
        """The same audit, with other instructions than Python for reproducing each failure."""
        return replace(
            self, failures=[replace(each, instructions=instructions(each)) for each in self.failures]
        )


class Audit(_Results, str):
    """`print(audit)` shows each failure's report, and the lines that reproduce it.

    It is also that text, for pytest cuts the message of `assert audit.ok, audit` short unless it is a `str`.
    """

    def __new__(cls, *results: Any, **named: Any) -> Self:
        return str.__new__(cls, str(_Results(*results, **named)))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(getattr(self, each.name) for each in fields(self))


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    shown = ", ".join(names[:_MOST_LISTED])
    return f"{shown} and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else shown
