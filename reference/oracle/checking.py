"""`check` and `assert_pca`: from a candidate, through the truth and the measurements, to a report."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from reference.arrays import coarsest, precision_of
from reference.certified.scatter import Progress
from reference.conventions import check_ddof, check_n_components
from reference.oracle import outputs
from reference.oracle.candidate import RATIO, Candidate
from reference.oracle.diagnosis import FAULTS, Finding, diagnose
from reference.oracle.diagnosis.arrangement import OF_TRANSPOSE, TRANSPOSED, covariance_of_transpose
from reference.oracle.diagnosis.doubt import doubt, overflow, underflow, unjudged
from reference.oracle.diagnosis.form import NOT_FINITE, WRONG_SHAPE
from reference.oracle.measurements.allowance import Terms, overflows, underflows
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods import judge_methods, with_scores
from reference.oracle.outputs import Malformed
from reference.oracle.report import Report, assumptions
from reference.oracle.truth import Covariance, Undecided, covariance_of


def assert_pca(
    X: Any, candidate: Any, n_components: Any = None, *, allow: Iterable[str] = (), **options: Any
) -> Report:
    """Raise AssertionError with the report, unless the candidate passes or all its faults are in `allow`.

    "inconclusive" is rejected too, unless it is in `allow`. The options are those of `check`.
    """
    __tracebackhide__ = True  # pytest's traceback ends at the caller's line
    allowed = check_fault_names(allow)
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
    """Judge a PCA of X. It passes if rounding explains its errors, and each component is right to 1%.

    `candidate` is a `Candidate`, or a fitted PCA that `Candidate.of` reads, whose methods are then tried too.
    `n_components` is the count or share that was asked of it, if that is to be checked. `rtol` is the
    accuracy that an approximate solver promises. `standard="svd"` demands small variances as accurate as an
    SVD gives. `conventions` override the candidate's own. `progress(stage, done, total)` is called now and
    then.

    A wrong candidate is a verdict. Only a wrong X or option is an exception.
    """
    terms, claimed = check_terms(rtol, standard), Candidate.of(candidate, **conventions)
    claimed, broken = with_scores(X, claimed)
    precision = claimed.precision or coarsest(*map(_precision, claimed.outputs.values()))
    k, axes = outputs.preview(claimed.outputs)
    with np.errstate(all="ignore"):  # a ratio that overflows or is NaN counts as infinite
        try:
            covariance = covariance_of(X, claimed.center, claimed.scale, k, progress, axes, precision)
        except Undecided as undecided:
            claimed = replace(claimed, precision=precision or "float64")
            return Report("inconclusive", [unjudged(undecided)], X.shape, assumptions(claimed, terms))
        precision = claimed.precision or coarsest(covariance.precision, precision, "float64")
        claimed = replace(claimed, precision=precision, center=covariance.center, scale=covariance.scale)
        asked = _check_options(covariance, claimed, n_components)
        shape, assumed = (covariance.n, covariance.d), assumptions(claimed, terms)
        if broken:
            return Report("fail", [broken], shape, assumed)
        try:
            judgement, findings = _measured(covariance, claimed, terms)
            findings += _wrong_count(judgement, asked) + _faults(judgement)
        except Malformed as malformed:
            return Report("fail", [_explained(malformed.finding, covariance, claimed, terms)], shape, assumed)
        except Undecided as undecided:
            return Report("inconclusive", [unjudged(undecided)], shape, assumed)
        probed = judge_methods(X, candidate, judgement)
        findings = _distinct(findings + probed.findings)
        verdict = "fail" if findings else judgement.verdict
        if verdict == "inconclusive":
            findings = [unjudged(doubt(judgement))]
    return Report(verdict, findings, shape, assumed, judgement, probed)


def check_terms(rtol: Any, standard: Any) -> Terms:
    if standard not in ("covariance", "svd"):
        raise ValueError(f'standard must be "covariance" or "svd", not {standard!r}')
    if rtol is not None and (isinstance(rtol, bool) or not isinstance(rtol, Real)):
        raise TypeError(f"rtol must be a number or None, not {rtol!r}")
    if rtol is not None and not 0 <= float(rtol) < math.inf:
        raise ValueError(f"rtol must be finite and not negative, not {rtol!r}")
    return Terms(float(rtol or 0), standard == "svd")


def check_fault_names(names: Iterable[str]) -> set[str]:
    """One name or several, as a set."""
    names = {names} if isinstance(names, str) else set(names)
    if unknown := names - {*FAULTS, "inconclusive"}:
        raise ValueError(f"{unknown.pop()!r} is not a fault: they are {', '.join(FAULTS)} and inconclusive")
    return names


def _check_options(covariance: Covariance, claimed: Candidate, n_components: Any) -> int | Fraction | None:
    """The count or share that was asked for, once the options are known to suit X."""
    check_ddof(claimed.ddof, covariance.n)
    if covariance.standardised:
        check_ddof(claimed.sd_ddof, covariance.n)
    if claimed.scores is not None and not covariance.has_rows:
        raise ValueError("scores cannot be checked against a Scatter: pass the rows themselves as X")
    return None if n_components is None else check_n_components(n_components, covariance.n, covariance.d)


def _precision(output: Any) -> str | None:
    """An output that is no array has no precision, and gets its verdict later."""
    try:
        return precision_of(output)
    except (TypeError, ValueError):
        return None


def _measured(covariance: Covariance, claimed: Candidate, terms: Terms) -> tuple[Judgement, list[Finding]]:
    """The judgement, and any fault of form that did not prevent it."""
    given = {name: outputs.as_numbers(name, output) for name, output in claimed.outputs.items()}
    arrays: dict[str, Any] = outputs.oriented(given, covariance.n, covariance.d)
    k = outputs.count_components(arrays, covariance.n, covariance.d)
    swapped = [name for name in arrays if arrays[name] is not given[name]]
    findings = [TRANSPOSED.found(f"{name} has its rows and columns swapped") for name in swapped]
    candidate = _finite(covariance, replace(claimed, **arrays), terms)
    return Judgement.of(covariance, candidate, terms, k).with_trend().settled(), findings


def _finite(covariance: Covariance, candidate: Candidate, terms: Terms) -> Candidate:
    """The candidate, if no output is NaN or infinite but shares of a total variance that may be 0."""
    names = [name for name, array in candidate.outputs.items() if not np.isfinite(array).all()]
    if names == [RATIO] and _total_may_vanish(covariance, candidate, terms):
        shares = np.nan_to_num(candidate.explained_variance_ratio, posinf=0, neginf=0)
        return replace(candidate, explained_variance_ratio=shares)
    if names and overflows(covariance, candidate.precision):
        raise overflow(names[0], candidate.precision)
    if names:
        raise Malformed(NOT_FINITE, f"{names[0]} holds NaN, an infinity or a missing value")
    return candidate


def _total_may_vanish(covariance: Covariance, candidate: Candidate, terms: Terms) -> bool:
    """Whether the total variance is 0, is stated to be 0, or may round to 0."""
    if candidate.explained_variance is not None and not candidate.explained_variance.any():
        return True
    lenient = replace(terms, any_underflow=True)
    widest = Judgement(covariance, candidate, lenient, k=1, pairs=covariance.leading(1), axes=None)
    return bool(covariance.top <= widest.resolution[0])


def _wrong_count(judgement: Judgement, asked: int | Fraction | None) -> list[Finding]:
    if asked is None:
        return []
    if isinstance(asked, int):
        is_met, wanted = judgement.k == asked, str(asked)
    else:
        is_met, wanted = (
            _retains(judgement, asked),
            f"the fewest that retain {float(asked):g} of the variance",
        )
    if is_met:
        return []
    detail = f"there are {judgement.k or 'no'} components, where n_components asks for {wanted}"
    return [WRONG_SHAPE.found(detail, "Keep as many components as were asked for.")]


def _retains(judgement: Judgement, share: Fraction) -> bool:
    """Whether k is the fewest that retain it. A share that is met to within rounding may be met or not."""
    if not judgement.k:
        return False
    values, wanted = judgement.true.values, float(share) * judgement.covariance.trace
    unsure = 2 * np.minimum(judgement.resolution, judgement.tolerances.base * values).sum()
    return bool(values[:-1].sum() - unsure <= wanted <= values.sum() + unsure)


def _faults(judgement: Judgement) -> list[Finding]:
    """Why a failed candidate failed, unless its format could not have held the right answer."""
    if judgement.verdict != "fail":
        return []
    precision = judgement.candidate.precision
    if underflows(judgement.covariance, precision) and not judgement.under(any_underflow=True).failing:
        raise underflow(precision)
    return diagnose(judgement)


def _explained(finding: Finding, covariance: Covariance, claimed: Candidate, terms: Terms) -> Finding:
    """Outputs that have the wrong shapes for X may be right for Xᵀ."""
    transpose = covariance_of_transpose(covariance, claimed) if finding.fault == WRONG_SHAPE.name else None
    try:
        fits = transpose is not None and not _measured(transpose, claimed, terms)[0].failing
    except (Malformed, Undecided):
        return finding
    return WRONG_SHAPE.found(*OF_TRANSPOSE) if fits else finding


def _distinct(findings: list[Finding]) -> list[Finding]:
    """The first of each fault."""
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.fault, finding)
    return list(first.values())
