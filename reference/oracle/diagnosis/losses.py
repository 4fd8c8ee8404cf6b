"""What rounding explains, but is wrong all the same."""

import math
from collections.abc import Iterator

import numpy as np

from reference.oracle.diagnosis.fault import Fault, Finding
from reference.oracle.measurements.comparison import OWN_SIZE
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.verdict import Kind, Measurement

_FEW = 30  # roundings
_MOST_RUNS = 6  # of lost components, in a message
_WORDS = {Kind.VARIANCE: "variance", Kind.ALONG_AXES: "variance along the axis"}


def svd_would_lose(judgement: Judgement) -> bool:
    """Whether every lost root is so far below σ₁ that rounding σ₁ may move it by 1%."""
    roots = np.sqrt(judgement.true.values[judgement.lost])
    error = judgement.allowance.relative * math.sqrt(judgement.covariance.top)
    error += float(np.linalg.norm(judgement.allowance.reach))
    return bool(len(roots) and (OWN_SIZE * roots <= error).all())


def _losses(failed: Judgement) -> Iterator[Finding]:
    wrong = [measurement for measurement in failed.at_own_size if not measurement.explained]
    if not failed.lost:
        yield from (lost_centre(failed, "the mean", measurement) for measurement in wrong)
        return
    wrong = [measurement for measurement in wrong if measurement.kind is not Kind.MEAN]
    worst = max(wrong, key=lambda measurement: (measurement.kind is Kind.VARIANCE, measurement.ratio))
    index = int(np.argmax(worst.ratios))
    what, error = _WORDS.get(worst.kind, worst.name), worst.errors[index]
    amount = f"{error:.1%} of" if error < 1 else f"{error:.3g} times"
    which = f"components {_runs(failed.lost)} are" if len(failed.lost) > 1 else f"component {index + 1} is"
    needs_rtol = failed.terms.rtol and failed.under(rtol=0.0).failing
    excuse = "The rtol" if needs_rtol else f"Rounding in {failed.candidate.precision}"
    detail = (
        f"{which} wrong: the error in the {what} of component {index + 1} is {amount} its own size. "
        f"{excuse} explains that much, beside the largest variance"
    )
    remedy = "; or ".join([*_ways_out(failed), 'accept the loss with allow=["lost_components"]'])
    yield LOST_COMPONENTS.found(detail, f"{remedy[0].upper()}{remedy[1:]}.")


def lost_centre(failed: Judgement, what: str, measurement: Measurement) -> Finding:
    error = measurement.errors[measurement.ratios.argmax()]
    detail = (
        f"{what} is off by {error:.3g} times the standard deviation of a component. "
        f"A running sum in {failed.candidate.precision} explains that much, beside so far a mean"
    )
    return LOST_COMPONENTS.found(detail, "Take the mean of all the rows, and sum it in a wider type.")


def _runs(indices: list[int]) -> str:
    """Counted from 1, as in "2, 5 to 9"."""
    runs = np.split(np.array(indices) + 1, np.flatnonzero(np.diff(indices) > 1) + 1)
    shown = [f"{run[0]} to {run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
    return ", ".join(shown if len(shown) <= _MOST_RUNS else [*shown[: _MOST_RUNS - 1], "…", shown[-1]])


def _ways_out(failed: Judgement) -> Iterator[str]:
    """Each only where it would help the first component that is lost."""
    covariance, allowance, first = failed.covariance, failed.allowance, failed.lost[0]
    value, top = failed.true.values[first], covariance.top
    rounding = _FEW * allowance.epsilon  # what a sound solver really loses, beside λ₁ or σ₁
    too_small = rounding * top > OWN_SIZE * value
    far_mean = allowance.reach @ allowance.reach > OWN_SIZE**2 * value
    spread_of_its_columns = np.abs(failed.pairs.axes[first]) @ covariance.spread
    unconverged = failed.candidate.approximate_solver or _has_the_variance_of_its_axis(failed, first)
    by_solver = unconverged and not (too_small or far_mean)
    if first:
        yield f"keep only the first {first}"
    if by_solver or failed.candidate.approximate_solver:
        yield "see that the solver converges and skips none, or use a direct one"
    if far_mean and not too_small:
        yield "sum the mean in a wider type, or centre twice"
    if too_small and not covariance.standardised and spread_of_its_columns**2 < OWN_SIZE * top:
        yield "scale the columns, if their units are arbitrary"
    if too_small and OWN_SIZE**2 * value > allowance.epsilon**2 * top and not failed.terms.svd:
        yield "take the SVD of the centred data, not the covariance"
    if failed.candidate.precision != "float64" and not by_solver:
        yield "compute in a wider type"


def _has_the_variance_of_its_axis(failed: Judgement, index: int) -> bool:
    """As a solver that stopped early leaves it, and rounding does not."""
    along = failed.axes.variances[index] if failed.axes else math.inf
    return bool(abs(failed.claimed[index] - along) < abs(failed.true.values[index] - along))


LOST_COMPONENTS = Fault(
    "lost_components",
    "rounding explains the errors, but some components are wrong at their own size",
    'Keep fewer components, scale the columns, use an SVD or a wider type, or allow=["lost_components"].',
    symptoms=_losses,
)
