"""`audit`: the hard cases, then a search for more, then the smallest input of each fault."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from numbers import Real
from typing import Any

import numpy as np

from reference.arrays import Table, check_not_empty
from reference.certified.scatter import Progress
from reference.conventions import check_n_components
from reference.oracle.audit import hard_cases
from reference.oracle.audit.causes import Sighting, causes_of, grouped, wording
from reference.oracle.audit.climbing import Climb
from reference.oracle.audit.hard_cases import DTYPES, Case, check_dtypes
from reference.oracle.audit.report import Audit, Failure
from reference.oracle.audit.shrinking import Shrinker
from reference.oracle.audit.trial import LONG_KINDS, OBSERVED, Examiner, Fit, Problem, Trial, without_warnings
from reference.oracle.checking import check_fault_names
from reference.oracle.containers import is_sparse, part_of

_SHRINKING_STEPS = 4  # shrinking a fault may take as long as this many of the climb's longest steps


def audit(
    fit: Fit,
    *,
    dtypes: Any = ("float64",),
    cases: Iterable[tuple[Any, Any]] = (),
    seed: int = 0,
    examples: int = 200,
    expect: Mapping[Any, str] | None = None,
    max_rows: int | None = None,
    max_seconds: float = 5.0,
    progress: Progress | None = None,
    rtol: float | None = None,
    standard: str = "covariance",
    **conventions: Any,
) -> Audit:
    """Judge `fit(X, k)`, which returns what `check` takes, on the hard cases and on `examples` more a dtype.

    `cases` adds your own pairs (X, k), named "yours-1" and so on. The long cases double in length until one
    would have over `max_rows` rows, or take over `max_seconds` or 1 GB. Each fault's input is then shrunk, in
    about `examples` more calls. `expect` maps the names of cases to their known faults: the search overlooks
    those faults, and a case that lacks its fault is stale. `progress(stage, done, total)` is called after
    each input. The other options are those of `check`.
    """
    examiner = Examiner(fit, rtol, standard, **conventions)
    _check_limits(max_seconds, examples=examples, seed=seed, max_rows=0 if max_rows is None else max_rows)
    yours = [_your_problem(f"yours-{number}", pair) for number, pair in enumerate(cases, start=1)]
    expected = _expectations(expect or {}, yours)
    auditor = _Auditor(examiner, int(seed), int(examples), float(max_seconds), progress or (lambda *_: None))

    with without_warnings():
        stopped = auditor.run_cases(hard_cases.cases(dtypes, long=True), yours, max_rows)
        trials = {str(trial.problem.name): trial for trial in auditor.trials}
        causes = causes_of(auditor.trials)
        outcomes = {name: causes[t.failures[0]] if t.failures else t.outcome for name, t in trials.items()}
        unexpected = [_unexpected(trial, expected.get(name), causes) for name, trial in trials.items()]
        failures = auditor.investigate(grouped(unexpected), check_dtypes(dtypes), set(expected.values()))

    stale = [
        name
        for name, trial in trials.items()
        if name in expected and expected[name] not in [*trial.named, *map(causes.get, trial.failures)]
    ]
    excused = [name for name, trial in trials.items() if trial.is_excused]
    failures.sort(key=lambda failure: -len(failure.cases))
    judged, not_judged = _coverage(auditor.trials)
    return Audit(
        outcomes,
        failures,
        stale,
        auditor.searched,
        excused,
        auditor.lost_in_search,
        stopped,
        judged,
        not_judged,
    )


def _check_limits(max_seconds: Any, **counts: Any) -> None:
    for name, count in counts.items():
        if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"{name} must be a whole number, 0 or more, not {count!r}")
    if isinstance(max_seconds, bool) or not isinstance(max_seconds, Real) or not float(max_seconds) > 0:
        raise ValueError(f"max_seconds must be a positive number, not {max_seconds!r}")


def _your_problem(name: str, pair: Any) -> Problem:
    """Bad data is refused here, before it can pass for a fault of `fit`."""
    if not isinstance(pair, tuple | list) or len(pair) != 2 or pair[1] is None:
        raise TypeError(f"cases must be a list of pairs (X, k), which {name} is not")
    X, k = pair
    try:
        table = Table(X)
        check_not_empty(table.n, table.d)
        check_n_components(k, table.n, table.d)
        if not is_sparse(X):
            for _ in table.blocks():  # each is checked as it is read
                pass
        elif not np.isfinite(X.tocsr().data).all():
            raise ValueError("X has NaN or an infinity; every entry must be a finite real number")
    except (TypeError, ValueError) as error:
        raise type(error)(f"cases: in {name}, {error}") from None
    return Problem(part_of(X, range(table.n), range(table.d)), k, "yours", name)


def _expectations(expect: Mapping[Any, str], yours: list[Problem]) -> dict[str, str]:
    expected = {str(case): fault for case, fault in expect.items()}
    names = {case.name for case in hard_cases.cases(DTYPES, long=True)} | {problem.name for problem in yours}
    if unknown := expected.keys() - names:
        raise ValueError(
            f"expect names {unknown.pop()!r}, which is not one of reference.cases(long=True), nor yours"
        )
    check_fault_names(expected.values())
    return expected


def _unexpected(trial: Trial, known: str | None, causes: dict[Failure, str]) -> Trial:
    failures = [f for f in trial.failures if known not in (f.fault, causes[f], *f.report.faults)]
    return replace(trial, failures=failures)


def _coverage(trials: list[Trial]) -> tuple[dict[str, int], dict[str, str]]:
    """On how many cases each output and method was judged, and why any other never was."""
    reports = [trial.report for trial in trials if trial.report is not None]
    judged = Counter(name for report in reports for name in report.judged)
    reasons = Counter(pair for report in reports for pair in report.not_judged.items())
    not_judged: dict[str, str] = {}
    for (name, why), _ in reasons.most_common():
        if name not in judged:
            not_judged.setdefault(name, why)
    return dict(judged), not_judged


@dataclass
class _Auditor:
    examiner: Examiner
    seed: int
    examples: int
    max_seconds: float
    progress: Progress
    trials: list[Trial] = field(default_factory=list)  # of the named cases
    searched: int = 0
    lost_in_search: int = 0

    def run_cases(self, hard: list[Case], yours: list[Problem], max_rows: int | None) -> str | None:
        """Try the short cases, the user's, and the long ones that are affordable. Say why no more were."""
        total = len(hard) + len(yours)

        def run(problem: Problem) -> None:
            self.trials.append(self.examiner.try_on(problem))
            self.progress("hard cases", len(self.trials), total)

        for problem in [case.problem for case in hard if case.kind not in LONG_KINDS] + yours:
            run(problem)
        climb = Climb(self.max_seconds)
        long = sorted((case for case in hard if case.kind in LONG_KINDS), key=lambda case: len(case.X))
        for n, step in groupby(long, key=lambda case: len(case.X)):
            if max_rows is not None and n > max_rows:
                return f"the next has {n:,} rows, and max_rows is {max_rows:,}"
            if obstacle := climb.obstacle(n):
                return obstacle
            try:
                for case in step:
                    with climb.measuring(n):
                        run(case.problem)
            except MemoryError:
                return f"memory ran out on {n:,} rows"
        return None

    def investigate(self, found: list[Sighting], dtypes: list[str], known: set[str]) -> list[Failure]:
        """Search for new faults and simpler inputs, then shrink each case that the search did not better."""
        failures = {failure.fault: failure for _, failure in found}
        if self.examples:
            for dtype in dtypes:
                self._explore(dtype, failures, known)
            for trial, failure in found:
                if failures[failure.fault] is failure and failure.fault != "inconclusive":
                    failures[failure.fault] = _simpler(failure, self._shrunk(trial.problem, failure))
        return list(failures.values())

    def _explore(self, dtype: str, failures: dict[str, Failure], known: set[str]) -> None:
        """Search until the examples are spent, each time for a fault that this search has not shrunk yet."""
        shrunk = set(known)

        def wanted(failure: Failure) -> bool:
            if failure.fault in shrunk:
                return False
            if failure.fault in failures:
                return wording(failure) == wording(failures[failure.fault])
            # Beside a diagnosed bug, a name that no case showed is most likely a stray one.
            return failure.fault in OBSERVED or failures.keys() <= set(OBSERVED)

        goal = self.searched + self.examples
        while self.searched < goal and (new := self._search(dtype, wanted, goal - self.searched)):
            shrunk.add(new.fault)
            failures[new.fault] = _simpler(failures.get(new.fault, new), new)

    def _search(self, dtype: str, wanted: Callable[[Failure], bool], examples: int) -> Failure | None:
        from reference.search import search
        from reference.strategies import problems

        lost: list[bool] = []

        def attempt(drawn: tuple[Any, int]) -> Failure | None:
            trial = self.examiner.try_on(Problem(*drawn, "search"))
            lost.append(trial.is_excused)
            self.progress("searching", min(len(lost), examples), examples)
            return next(filter(wanted, trial.failures), None)

        result = search(
            problems(dtype),
            attempt,
            examples=examples,
            seed=self.seed,
            shrinks=self.examples,
            kind=lambda f: f.fault,
        )
        self.searched += result.examples
        self.lost_in_search += sum(lost[: result.examples])
        return result.found.failure if result.found else None

    def _shrunk(self, problem: Problem, failure: Failure) -> Failure | None:
        calls = 0

        def fails(part: Problem) -> Failure | None:
            nonlocal calls
            calls += 1
            self.progress("shrinking", calls, self.examples)
            alike = [f for f in self.examiner.try_on(part).failures if wording(f) == wording(failure)]
            return next(iter(alike), None)

        return Shrinker(problem, fails, self.examples, _SHRINKING_STEPS * self.max_seconds).smallest()


def _simpler(failure: Failure, other: Failure | None) -> Failure:
    """The same failure, with the other's input if that is simpler."""
    if other is None or other.length >= failure.length:
        return failure
    return replace(other, cases=failure.cases, strays=failure.strays)
