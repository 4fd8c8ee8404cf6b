"""`check` and `assert_pca`."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from reference.arrays import Array, coarsest, precision_of
from reference.certified.scatter import Progress
from reference.conventions import check_ddof, check_n_components
from reference.oracle import outputs
from reference.oracle.allowance import Terms, allowances, out_of_range
from reference.oracle.candidate import Candidate
from reference.oracle.close_calls import settled
from reference.oracle.covariance import Covariance
from reference.oracle.data import Data
from reference.oracle.diagnosis import SAMPLE, diagnose
from reference.oracle.faults import FAULTS, Finding
from reference.oracle.measures import RATIO, Judgement
from reference.oracle.outputs import Malformed
from reference.oracle.report import Report
from reference.oracle.verdict import THRESHOLD, Verdict


def assert_pca(
    X: Any, candidate: Any, n_components: Any = None, *, allow: Iterable[str] = (), **options: Any
) -> Report:
    """Raise AssertionError with the report, unless the candidate passes or all its faults are in `allow`.

    "inconclusive" is rejected too, unless it is in `allow`. The options are those of `check`.
    """
    __tracebackhide__ = True  # pytest's traceback ends at the caller's line
    allowed = check_fault_names([allow] if isinstance(allow, str) else allow)
    report = check(X, candidate, n_components, **options)
    if not report.ok and not allowed.issuperset(finding.fault for finding in report.findings):
        raise AssertionError(str(report))
    return report


def check(
    X: Any,
    candidate: Any,
    n_components: Any = None,
    rtol: float | None = None,
    standard: str = "covariance",
    *,
    progress: Progress | None = None,
    **conventions: Any,
) -> Report:
    """Judge a PCA of X. It passes if it is the exact PCA of a covariance that differs from X's by rounding.

    `candidate` is a `Candidate`, or a fitted PCA that `Candidate.of` reads, whose `transform` is then tried
    too. `n_components` is the count or share that was asked of it, if that is to be checked. `rtol` is the
    accuracy that an approximate solver promises, relative to the largest variance. `standard="svd"` demands
    small variances as accurate as an SVD gives. `conventions` override the candidate's own.
    `progress(stage, done, total)` is called now and then.

    A wrong candidate is a verdict. Only a wrong X or option is an exception.
    """
    terms, claimed = check_terms(rtol, standard), Candidate.of(candidate, **conventions)
    with np.errstate(all="ignore"):  # a ratio that overflows or is NaN counts as infinite
        data = Data(X, progress)
        for ddof in claimed.ddof, claimed.scale_ddof if claimed.scale and claimed.scale_ddof else 0:
            check_ddof(ddof, data.n)
        asked = None if n_components is None else check_n_components(n_components, data.n, data.d)
        if claimed.scores is not None and data.table is None:
            raise ValueError("scores cannot be checked against a Scatter: pass the rows themselves as X")
        precision = claimed.precision or coarsest(
            data.scatter.precision, *map(_precision, claimed.outputs.values())
        )
        claimed = replace(claimed, precision=precision or "float64")
        covariance = Covariance(data, claimed.center, claimed.scale)
        scored, broken, notes = _transformed(X, candidate, data)
        try:
            judgement, findings = _measured(covariance, claimed, scored, terms, asked)
            verdict: Verdict = "fail" if findings else judgement.verdict
        except Malformed as malformed:
            judgement, findings = None, [malformed.finding]
            verdict = "inconclusive" if malformed.finding.fault == "inconclusive" else "fail"
        if judgement is not None and judgement.verdict == "fail":
            findings += [
                found for found in diagnose(judgement) if found.fault not in [f.fault for f in findings]
            ]
        elif judgement is not None and verdict == "inconclusive":
            findings = [_doubt(judgement)]
        if broken and judgement is not None:
            findings, verdict = findings * (verdict == "fail") + broken, "fail"
    if claimed.approximate_solver:
        advice = "" if rtol else ": rtol= states the accuracy that it promises"
        notes.append(f"An approximate solver ({claimed.approximate_solver}) was in use{advice}.")
    assumed = claimed.conventions | {"rtol": terms.rtol or None, "standard": standard}
    return Report(verdict, findings, (data.n, data.d), assumed, notes, judgement)


def check_terms(rtol: Any, standard: Any) -> Terms:
    if standard not in ("covariance", "svd"):
        raise ValueError(f'standard must be "covariance" or "svd", not {standard!r}')
    if rtol is not None and (isinstance(rtol, bool) or not isinstance(rtol, Real)):
        raise TypeError(f"rtol must be a number or None, not {rtol!r}")
    if rtol is not None and not 0 <= float(rtol) < math.inf:
        raise ValueError(f"rtol must be finite and not negative, not {rtol!r}")
    return Terms(float(rtol or 0), standard == "svd")


def check_fault_names(names: Iterable[str]) -> set[str]:
    names = set(names)
    for unknown in names - {*FAULTS, "inconclusive"}:
        raise ValueError(f"{unknown!r} is not a fault: they are {', '.join(FAULTS)} and inconclusive")
    return names


def _precision(output: Any) -> str | None:
    """An output that is no array has no precision, and gets its verdict later."""
    try:
        return precision_of(output)
    except (TypeError, ValueError):
        return None


def _transformed(X: Any, fitted: Any, data: Data) -> tuple[tuple[Any, int] | None, list[Finding], list[str]]:
    """A fitted estimator's scores for the first rows, and how many rows those are; or a fault, or a note."""
    if data.table is None or not (hasattr(fitted, "transform") and hasattr(fitted, "fit")):
        return None, [], []
    in_pandas = hasattr(X, "iloc") and not hasattr(X, "compute")  # the estimator may want the column names
    for rows in *([X.iloc] if in_pandas else []), next(data.table.blocks()):
        sample = rows[:SAMPLE].copy()
        try:
            with warnings.catch_warnings(action="ignore"):  # which a test run may have made errors
                return (fitted.transform(sample), len(sample)), [], []
        except Exception as error:
            raised = error
    what = f"transform raised {type(raised).__name__} on a NumPy array"
    if isinstance(raised, TypeError | AttributeError | NotImplementedError):  # it may want its own arrays
        return None, [], [f"The scores were not checked, for {what}."]
    remedy = "Make transform work on the rows of X, or check Candidate.of(fitted), which has no scores."
    return None, [Finding.of("wrong_scores", what, remedy)], []


def _measured(
    covariance: Covariance, claimed: Candidate, scored: tuple[Any, int] | None, terms: Terms, asked: Any
) -> tuple[Judgement, list[Finding]]:
    """The judgement, and any fault of form that did not prevent it."""
    given, rows = (
        (claimed.outputs | {"scores": scored[0]}, scored[1]) if scored else (claimed.outputs, covariance.n)
    )
    as_given = {name: outputs.as_numbers(name, output) for name, output in given.items()}
    arrays = outputs.turned(as_given, rows, covariance.d)
    k = outputs.count_components(arrays, rows, covariance.d)
    swapped = [name for name in arrays if arrays[name] is not as_given[name]]
    findings = [Finding.of("transposed", f"{name} has its rows and columns swapped") for name in swapped[:1]]
    candidate = _finite(covariance, replace(claimed, **arrays), terms)  # type: ignore[arg-type]

    judgement = Judgement.of(covariance, candidate, terms, k)
    # LAPACK's eigenvalues are off by a small part of the allowance, so they settle all but the close calls.
    if k and (terms.svd or THRESHOLD / 2 < judgement.ratio < 2 * THRESHOLD):
        judgement = Judgement.of(covariance.certified(k + 1), candidate, terms, k, judgement.axes)
    judgement = settled(judgement)
    if k and asked is not None and not _is_as_asked(judgement, asked):
        wanted = (
            asked if isinstance(asked, int) else f"the fewest that retain {float(asked):g} of the variance"
        )
        detail = f"there are {k} components, where n_components asks for {wanted}"
        findings.append(Finding.of("wrong_shape", detail, "Keep as many components as were asked for."))
    return judgement, findings


def _finite(covariance: Covariance, candidate: Candidate, terms: Terms) -> Candidate:
    name = outputs.first_not_finite(candidate.outputs)
    if name and candidate.explained_variance_ratio is not None:
        # Where the total variance is 0, may round to 0 or is claimed to be 0, its shares are 0/0.
        claims_none = candidate.explained_variance is not None and not candidate.explained_variance.any()
        full = allowances(covariance, candidate, terms)[1]
        if claims_none or not covariance.top or Judgement(covariance, candidate, terms, 1, None, full).blind:
            shares: Array = np.nan_to_num(candidate.explained_variance_ratio, posinf=0, neginf=0)
            candidate = replace(candidate, **{RATIO: shares})  # type: ignore[arg-type]
            name = outputs.first_not_finite(candidate.outputs)
    if name and out_of_range(covariance, candidate.precision):
        detail = f"{name} is not finite, but this data's squares overflow {candidate.precision}"
        raise Malformed("inconclusive", detail, "Divide X by a power of two, or use a wider type.")
    if name:
        raise Malformed("not_finite", f"{name} holds NaN, an infinity or a missing value")
    return candidate


def _is_as_asked(judgement: Judgement, asked: int | Fraction) -> bool:
    """A share that is reached to within rounding may be taken as reached or not."""
    if isinstance(asked, int):
        return judgement.k == asked
    values, doubt = judgement.true.values, 2 * judgement.resolution.sum()
    wanted = float(asked) * judgement.covariance.trace
    return bool(values[:-1].sum() - doubt <= wanted <= values.sum() + doubt)


def _doubt(judgement: Judgement) -> Finding:
    precision, allowance, top = judgement.candidate.precision, judgement.allowance, judgement.covariance.top
    if judgement.terms.rtol >= 1:
        return Finding(
            "inconclusive", "with this rtol, zero variances would pass", "Give an rtol well below 1."
        )
    if allowances(judgement.covariance, judgement.candidate, judgement.terms)[1].floor > top / 100:
        detail = f"the variances underflow in {precision}, so nothing can be judged"
        return Finding("inconclusive", detail, "Multiply X by a power of two, or use a wider type.")
    if (
        judgement.vast
        or judgement.blind
        or max(allowance.noise.max(), allowance.shift.max()) ** 2 > top / 1e4
    ):
        detail = f"the mean is so large that its rounding in {precision} swamps the variance"
        return Finding("inconclusive", detail, "Centre X in a wider type first, and check that.")
    detail = "the outputs have too few digits to be told from nonsense"
    return Finding("inconclusive", detail, "Give more digits of each output.")
