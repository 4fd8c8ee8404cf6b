"""What `audit` says: each fault once, with the smallest input found for it."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle.report import FORMAT_VERSION, Report

_MOST_ENTRIES = 400  # of an input that is written out in full


@dataclass(frozen=True, eq=False, repr=False)
class Failure:
    fault: str
    cases: list[str]  # the hard cases that show it; none if only the search found it
    X: Array
    k: int
    report: Report
    options: dict[str, Any]
    source: str | None = None  # an expression for X, for when it is too large to write out

    @property
    def reproduce(self) -> str:
        """Python that fails in the same way, given the `fit` that was audited."""
        X = f"np.array({self.X.tolist()}, dtype=np.{self.X.dtype})"
        if self.source and self.X.size > _MOST_ENTRIES:
            X = self.source
        elif np.isfortran(self.X):
            X = f"np.asfortranarray({X})"
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        test = f"reference.assert_pca(X, fit(X.copy(order='K'), {self.k}), {self.k}{options})"
        if self.fault == "modified_input":
            test = f"before = X.copy()\nfit(X, {self.k})\nassert np.array_equal(X, before)"
        return f"import numpy as np, reference\nX = {X}\n{test}"

    def __str__(self) -> str:
        shown = ", ".join(self.cases[:5]) + f" and {len(self.cases) - 5} more" * (len(self.cases) > 5)
        code = "\n".join(f"    {line}" for line in self.reproduce.splitlines())
        return f"{self.report}\n\nSeen in: {shown or 'the search'}. To reproduce:\n{code}"

    def __repr__(self) -> str:
        return f"<Failure {self.fault}, on {self.X.shape[0]:,} × {self.X.shape[1]:,}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "fault": self.fault,
            "cases": self.cases,
            "X": self.X.tolist(),
            "dtype": self.X.dtype.name,
            "k": self.k,
            "report": self.report.to_dict(),
            "reproduce": self.reproduce,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """`print(audit)` shows each failure's report, and the lines that reproduce it."""

    outcomes: dict[str, str]  # for each hard case: "pass", "inconclusive", "declined" or its likeliest fault
    failures: list[Failure]  # one for each fault that was not expected, the most common first
    stale: list[str]  # the cases whose expected fault did not appear
    examples: int  # the number of inputs that the search tried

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
        tally = f"{counts['pass']} of {len(self.outcomes)} hard cases passed"
        tally += "".join(f", {counts[name]} {name}" for name in ("declined", "inconclusive") if counts[name])
        if self.failures:
            return f"FAIL ({', '.join(self.faults)}): {tally}."
        if not self.ok:
            why = "mostly inconclusive" if counts["pass"] else "nothing passed"
            return f"FAIL ({'stale expectations' if self.stale else why}): {tally}."
        return (
            f"PASS: {tally}"
            + f", and no new fault in {self.examples:,} searched inputs" * bool(self.examples)
            + "."
        )

    def __str__(self) -> str:
        stale = [f"Stale: {name} no longer fails as expected ({self.outcomes[name]})." for name in self.stale]
        return "\n\n".join(["\n".join([self.headline, *stale]), *map(str, self.failures)])

    def __repr__(self) -> str:
        return f"<Audit {self.headline}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "ok": self.ok,
            "headline": self.headline,
            "outcomes": self.outcomes,
            "failures": [failure.to_dict() for failure in self.failures],
            "stale": self.stale,
            "examples": self.examples,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)
