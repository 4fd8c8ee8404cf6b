"""One call of a `fit`, judged as an audit judges it."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from reference.arrays import as_array, precision_of
from reference.oracle.audit.report import Failure
from reference.oracle.candidate import CONVENTIONS, Candidate, check_conventions
from reference.oracle.checking import check, check_terms
from reference.oracle.containers import entries_of, holds, part_of
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.conduct import CRASHED, MODIFIED_INPUT
from reference.oracle.report import Report
from reference.oracle.unsupported import Unsupported

Fit = Callable[[Any, int], Any]

LONG_KINDS = ("long drift", "long offset")
# These faults are seen directly. The others are a diagnosis's reading of wrong numbers, and may be misnamed.
OBSERVED = (
    "crashed",
    "modified_input",
    "modified_model",
    "not_finite",
    "complex_output",
    "wrong_inverse",
    "wrong_noise_variance",
    "inconclusive",
)
_MAY_LOSE_COMPONENTS = ("grading", "search")  # the kinds of input that defeat the covariance route
_MOST_CHARACTERS = 300  # of an exception's message


class Crashed(Exception):
    """Raised by a `fit` that runs another program, to report a crash in its own words."""

    def __init__(self, detail: str, remedy: str = "") -> None:
        super().__init__(detail)
        self.detail, self.remedy = detail, remedy


@dataclass(frozen=True, eq=False)
class Problem:
    """An input for `fit`. Its kind is a hard case's, "yours" or "search"."""

    X: Any
    k: Any
    kind: str
    name: str | None = None
    source: str | None = None  # an expression for X, for when it is too large to write out


@dataclass(frozen=True, eq=False)
class Trial:
    problem: Problem
    report: Report | None  # none if the input was declined
    failures: list[Failure]  # the likeliest cause, and each fault that was seen directly

    @property
    def named(self) -> list[str]:
        """All that the report found, excused or not."""
        return [] if self.report is None else [finding.fault for finding in self.report.findings]

    @property
    def outcome(self) -> str:
        if self.report is None:
            return "declined"
        return self.failures[0].fault if self.failures else next(iter(self.named), "pass")

    @property
    def is_excused(self) -> bool:
        """Whether it lost components, on an input that was built to lose them."""
        return self.outcome == "lost_components" and not self.failures


class Examiner:
    """A `fit`, with the options of `check` that it is held to."""

    def __init__(
        self, fit: Fit, rtol: float | None = None, standard: str = "covariance", **conventions: Any
    ) -> None:
        if not callable(fit):
            raise TypeError(f"audit takes a function fit(X, k), not a {type(fit).__name__}")
        check_terms(rtol, standard)
        self.fit, self.options = fit, check_conventions(**conventions)
        for name in "center", "scale":
            if not isinstance(self.options.get(name, False), bool):
                raise ValueError(
                    f"no one vector suits every case: have fit return a Candidate with its {name}="
                )
        if rtol:
            self.options["rtol"] = float(rtol)
        if standard == "svd":
            self.options["standard"] = standard
        self._has_returned_a_pca = False

    def try_on(self, problem: Problem) -> Trial:
        report = self._report(problem)
        if report is None:
            return Trial(problem, None, [])
        findings = [finding for finding in report.findings if not self._excuses(finding, problem, report)]
        diagnosed = [finding for finding in findings if finding.fault not in OBSERVED]
        failures = []
        for finding in findings:
            if finding.fault in OBSERVED or finding is diagnosed[0]:
                shown = replace(report, findings=[finding] if finding.fault in OBSERVED else diagnosed)
                names = [problem.name] if problem.name else []
                failures.append(
                    Failure(finding.fault, names, problem.X, problem.k, shown, self.options, problem.source)
                )
        return Trial(problem, report, failures)

    def _excuses(self, finding: Finding, problem: Problem, report: Report) -> bool:
        if finding.fault == "lost_components":
            beyond_an_svd = (
                self.options.get("standard") == "svd" and report.lost and not report.svd_would_lose
            )
            return problem.kind in _MAY_LOSE_COMPONENTS and not beyond_an_svd
        if finding.fault == "inconclusive":
            # A sound PCA passes each hard case outright, if it gives every digit of the case's own type.
            printed = any(report.conventions.get(name) is not None for name in ("decimals", "significant"))
            return (
                problem.kind in ("yours", "search") or printed or report.precision != precision_of(problem.X)
            )
        return False

    def _report(self, problem: Problem) -> Report | None:
        X, k = problem.X, problem.k
        given = part_of(X, *map(range, X.shape))
        try:
            fitted = self.fit(given, k)
        except Unsupported:
            return None
        except Crashed as crash:
            return self._crash(X, crash.detail, crash.remedy)
        except (Exception, SystemExit) as error:
            if isinstance(error, MemoryError) and problem.kind in LONG_KINDS:
                raise
            return self._crash(X, f"fit raised {type(error).__name__}: {error}")
        untouched = holds(given, entries_of(X))
        conventions = {name: value for name, value in self.options.items() if name in CONVENTIONS}
        try:
            candidate = Candidate.of(fitted, **conventions)
        except TypeError:
            if not self._has_returned_a_pca:  # fit has the wrong form, which is no fault of this input
                raise
            return self._crash(X, f"fit returned a {type(fitted).__name__}, which is not a PCA")
        self._has_returned_a_pca = True
        if not _exists(X, candidate):
            return None
        report = check(X, fitted, k, **self.options)
        if untouched:
            return report
        findings = [
            finding for finding in report.findings if finding.fault not in ("inconclusive", "modified_input")
        ]
        modified = MODIFIED_INPUT.found("fit changed the caller's X")
        return replace(report, verdict="fail", findings=[*findings, modified])

    def _crash(self, X: Any, detail: str, remedy: str = "") -> Report:
        finding = CRASHED.found(detail[:_MOST_CHARACTERS].rstrip("."), remedy)
        conventions = {"precision": precision_of(X) or "float64", **self.options}
        return Report("fail", [finding], (X.shape[0], X.shape[1]), conventions)


def _exists(X: Any, candidate: Candidate) -> bool:
    """Whether X has a PCA under the candidate's conventions."""
    if max(candidate.ddof, candidate.sd_ddof) >= X.shape[0]:
        return False
    if candidate.scale is True and candidate.center is not True:
        rows = as_array(X)
        unscalable = (rows[0] == rows).all(axis=0)
        if candidate.center is False:  # a column of zeros counts as zero
            unscalable &= rows[0] != 0
        return not unscalable.any()
    return True


_one_at_a_time = threading.RLock()


@contextmanager
def without_warnings() -> Iterator[None]:
    """Hard inputs are meant to upset a fit. The filters are the whole process's, so audits take turns."""
    with _one_at_a_time, warnings.catch_warnings(action="ignore"):
        yield
