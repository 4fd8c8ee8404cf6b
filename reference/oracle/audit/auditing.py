"""`audit`: the hard cases, then a search for more, then the smallest input of each fault."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.certified.scatter import Progress
from reference.oracle.audit.hard_cases import Case, cases, check_dtypes
from reference.oracle.audit.report import Audit, Failure
from reference.oracle.candidate import CONVENTIONS, Candidate, check_conventions
from reference.oracle.checking import check, check_fault_names, check_terms
from reference.oracle.faults import Finding
from reference.oracle.report import Report
from reference.oracle.unsupported import Unsupported

Fit = Callable[[Array, int], Any]


def audit(
    fit: Fit,
    *,
    dtypes: Any = ("float64",),
    seed: int = 0,
    examples: int = 200,
    expect: Mapping[Any, str] | None = None,
    progress: Progress | None = None,
    rtol: float | None = None,
    standard: str = "covariance",
    **conventions: Any,
) -> Audit:
    """Judge `fit(X, k)`, which returns what `check` takes, on the hard cases and on `examples` more a dtype.

    Each fault's input is then shrunk, in about `examples` more calls. `expect` maps the names of cases to
    their known faults: the search overlooks those faults, and a case that lacks its fault is stale.
    `progress(stage, done, total)` is called after each input. The other options are those of `check`.
    """
    if not callable(fit):
        raise TypeError(f"audit takes a function fit(X, k), not a {type(fit).__name__}")
    for name, count in ("examples", examples), ("seed", seed):
        if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"{name} must be a whole number, 0 or more, not {count!r}")
    check_terms(rtol, standard)
    options = check_conventions(**conventions)
    options |= ({"rtol": float(rtol)} if rtol else {}) | ({"standard": standard} if standard == "svd" else {})
    hard, expected = cases(dtypes), {str(case): fault for case, fault in (expect or {}).items()}
    for unknown in expected.keys() - {case.name for case in cases(("float64", "float32"))}:
        raise ValueError(f"expect names {unknown!r}, which is not one of reference.cases()")
    auditor = _Auditor(fit, options, int(seed), int(examples), progress, check_fault_names(expected.values()))

    with warnings.catch_warnings():  # hard inputs are meant to upset a fit
        warnings.simplefilter("ignore")
        outcomes, stale = auditor.run_cases(hard, expected)
        searched = sum(auditor.explore(dtype) for dtype in check_dtypes(dtypes)) if examples else 0
        failures = [
            auditor.shrunk(failure, hard) if examples else failure for failure in auditor.found.values()
        ]
    return Audit(outcomes, sorted(failures, key=lambda failure: -len(failure.cases)), stale, searched)


@dataclass
class _Auditor:
    fit: Fit
    options: dict[str, Any]
    seed: int
    examples: int
    progress: Progress | None
    known: set[str]

    def __post_init__(self) -> None:
        self.found: dict[str, Failure] = {}
        self.readable = False  # whether fit has returned a PCA yet

    def attempt(self, X: Array, k: int) -> list[Report]:
        """A report on the result, and one on the input if that was changed. None if it was declined."""
        given = X.copy(order="K")
        try:
            fitted = self.fit(given, k)
        except Unsupported:
            return []
        except (Exception, SystemExit) as error:
            return [self._crash(X, f"fit raised {type(error).__name__}: {error}")]
        untouched = given.dtype == X.dtype and np.array_equal(given, X)
        conventions = {name: value for name, value in self.options.items() if name in CONVENTIONS}
        try:
            candidate = Candidate.of(fitted, **conventions)
        except TypeError:
            if not self.readable:  # fit has the wrong shape, which is no fault of this input
                raise
            return [self._crash(X, f"fit returned a {type(fitted).__name__}, which is not a PCA")]
        self.readable = True
        unscalable = candidate.scale and not candidate.center and (X[0] == X).all(axis=0).any()
        if unscalable or max(candidate.ddof, candidate.scale_ddof or 0) >= len(X):  # X has no such PCA
            return []
        return [check(X, fitted, k, **self.options)] + [self._misconduct(X, "modified_input")] * (
            not untouched
        )

    def _crash(self, X: Array, detail: str) -> Report:
        return self._misconduct(X, "crashed", detail[:300].rstrip("."))

    def _misconduct(self, X: Array, fault: str, detail: str = "") -> Report:
        conventions = {"precision": X.dtype.name, **self.options}
        return Report("fail", [Finding.of(fault, detail)], (len(X), X.shape[1]), conventions)

    def _failures(self, X: Array, k: int, reports: list[Report]) -> list[Failure]:
        return [
            Failure(report.faults[0], [], X, k, report, self.options) for report in reports if report.faults
        ]

    def _keep(self, failure: Failure) -> None:
        """Of each fault, keep the smallest input and the names of all the cases."""
        old = self.found.get(failure.fault, replace(failure, cases=[]))
        self.found[failure.fault] = replace(min(old, failure, key=_length), cases=old.cases + failure.cases)

    def run_cases(self, hard: list[Case], expected: dict[str, str]) -> tuple[dict[str, str], list[str]]:
        outcomes, stale = {}, []
        for done, case in enumerate(hard, start=1):
            reports, known = self.attempt(case.X, case.k), expected.get(case.name)
            seen = [finding.fault for report in reports for finding in report.findings]
            outcomes[case.name] = next(iter(seen), "pass" if reports else "declined")
            stale += [case.name] * (known is not None and known not in seen)
            for failure in self._failures(case.X, case.k, reports):
                if known not in failure.report.faults:
                    self._keep(replace(failure, cases=[case.name], source=_expression(case)))
            if reports and known != "inconclusive" and _should_be_conclusive(case, reports[0]):
                doubt = Failure("inconclusive", [case.name], case.X, case.k, reports[0], self.options)
                self._keep(replace(doubt, source=_expression(case)))
            if self.progress:
                self.progress("hard cases", done, len(hard))
        return outcomes, stale

    def _search(
        self, stage: str, strategy: Any, wanted: Callable[[str], bool], examples: int
    ) -> tuple[int, Failure | None]:
        from reference.search import search

        calls = 0

        def attempt(problem: tuple[Any, ...]) -> Failure | None:
            nonlocal calls
            X, k, *source = problem
            calls += 1
            if self.progress:
                self.progress(stage, min(calls, examples), examples)
            failures = [
                failure for failure in self._failures(X, k, self.attempt(X, k)) if wanted(failure.fault)
            ]
            return replace(failures[0], source=next(iter(source), None)) if failures else None

        result = search(
            strategy,
            attempt,
            examples=examples,
            seed=self.seed,
            shrinks=self.examples,
            kind=lambda f: f.fault,
        )
        return result.examples, result.found.failure if result.found else None

    def explore(self, dtype: str) -> int:
        """Search until the examples are spent, each time for a fault that has not been shrunk yet."""
        from reference.strategies import problems

        tried, shrunk = 0, set(self.known)
        while tried < self.examples:
            wanted = lambda fault: fault not in shrunk  # noqa: E731
            count, failure = self._search("searching", problems(dtype), wanted, self.examples - tried)
            tried += count
            if failure is None:
                break
            shrunk.add(failure.fault)
            self._keep(failure)
        return tried

    def shrunk(self, failure: Failure, hard: list[Case]) -> Failure:
        """A failure that only a hard case shows, cut down to fewer rows, columns and digits."""
        if failure.source is None or failure.fault == "inconclusive":
            return failure
        case = min((case for case in hard if case.name in failure.cases), key=lambda case: case.X.size)
        _, smaller = self._search("shrinking", _parts(case), failure.fault.__eq__, -(-self.examples // 4))
        return replace(min(failure, smaller or failure, key=_length), cases=failure.cases)


def _should_be_conclusive(case: Case, report: Report) -> bool:
    """Whether a report is inconclusive where a sound PCA passes: with every digit of the case's own type."""
    printed = any(report.conventions.get(name) is not None for name in ("decimals", "significant"))
    return report.verdict == "inconclusive" and report.precision == case.dtype and not printed


def _length(failure: Failure) -> tuple[int, int]:
    return failure.X.size, len(str(failure.X[:4].tolist()))


def _expression(case: Case) -> str:
    return f"next(case for case in reference.cases({case.dtype!r}) if case.name == {case.name!r}).X"


def _parts(case: Case) -> Any:
    """A strategy for the first rows and columns of a case, perhaps rounded. Often it takes them all."""
    from hypothesis import strategies as st

    X = case.X

    def up_to(least: int, most: int) -> Any:
        return st.integers(least, 2 * most).map(lambda count: min(count, most))

    def part(n: int, d: int, k: int, decimals: int | None) -> tuple[Array, int, str]:
        source = f"{_expression(case)}[:{n}, :{d}]" + f".round({decimals})" * (decimals is not None)
        rows = X[:n, :d] if decimals is None else X[:n, :d].round(decimals)
        return rows.copy(order="K"), min(k, n, d), source

    return st.builds(
        part, up_to(2, len(X)), up_to(1, X.shape[1]), up_to(1, case.k), st.sampled_from([0, 2, None, None])
    )
