"""Known losses of accuracy, each as the wider allowance that would explain it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from reference.arrays import Array, fits_float64
from reference.oracle.allowance import FORMATS, arithmetic, out_of_range, stored_within
from reference.oracle.candidate import VALUES
from reference.oracle.covariance import Covariance
from reference.oracle.data import Data
from reference.oracle.faults import Finding
from reference.oracle.measures import RATIO, Judgement
from reference.oracle.repairs import Repair
from reference.oracle.verdict import ONE_DIGIT, THRESHOLD

_MOST_COPIED = 2**24  # entries of X that a diagnosis may hold in memory


def excuses(failed: Judgement) -> Iterator[Repair]:
    """The narrowest come first."""
    yield from _printing(failed)
    yield from _cancellation(failed, THRESHOLD * failed.allowance.epsilon)
    if failed.covariance.n * math.sqrt(failed.allowance.epsilon) > 4:
        detail = f"a running sum over {failed.covariance.n:,} rows has lost more than half its digits"
        yield Repair(Finding.of("accumulation", detail), terms={"any_drift": True})
    # Only the sums carry the mean: the solver's own rounding comes after the cancelling.
    n, epsilon = failed.covariance.n, failed.allowance.epsilon
    sums = max(failed.allowance.gram, min(n * epsilon, 4 * math.sqrt(epsilon)))
    yield from _cancellation(failed, sums + 4 * FORMATS[failed.candidate.precision].epsilon)
    yield from _single_precision(failed)


def _printing(failed: Judgement) -> Iterator[Repair]:
    candidate = failed.candidate
    kind = np.float64 if candidate.precision == "float64" else np.float32
    counts: dict[str, set[int]] = {"decimals": set(), "significant": set()}
    for output in candidate.outputs.values():
        sample = [Decimal(str(kind(x))).normalize() for x in output.flat[:200] if x]
        places = [(-int(x.as_tuple().exponent), x.adjusted() + 1) for x in sample if x.is_finite()]
        if places and (significant := max(map(sum, places))) < np.finfo(kind).precision:
            counts["decimals"].add(max(0, *(decimals for decimals, _ in places)))
            counts["significant"].add(significant)
    trials = [(name, count) for name in counts for count in sorted(counts[name], reverse=True)]
    # The count that every output shares comes first.
    for name, count in sorted(trials, key=lambda trial: len(counts[trial[0]])):
        printed = replace(candidate, **{name: count})  # type: ignore[arg-type]
        claims = [np.abs(output).max() for name, output in candidate.outputs.items() if name != "mean"]
        if (stored_within(np.array(claims), printed) <= ONE_DIGIT * np.array(claims)).all():
            digits = f"{count} decimals" if name == "decimals" else f"{count} significant digits"
            detail, remedy = (
                f"the outputs are right to {digits} only",
                f"Declare {name}={count}, or give every digit.",
            )
            yield Repair(Finding.of("rounded_output", detail, remedy), {name: count})


def _cancellation(failed: Judgement, multiple: float) -> Iterator[Repair]:
    offset, top = failed.covariance.offset, failed.covariance.top
    expected = failed.allowance.epsilon * float(offset @ offset) / (top or math.inf)
    seen = max((m.size for m in failed.measurements if not m.explained), default=0)
    likely = seen >= min(expected / 1e6, ONE_DIGIT) and not failed.candidate.approximate_solver
    if offset @ offset > 100 * top and likely and _looks_cancelled(failed):
        size = f", and ε·‖mean‖² is {expected:.1e} of the largest" if top else ""
        detail = f"the variances were lost in cancelling a large mean{size}"
        yield Repair(Finding.of("mean_cancellation", detail), terms={"cancellation": multiple})


def _looks_cancelled(failed: Judgement) -> bool:
    """An allowance of ε·‖mean‖² above λ₁ covers any mistake, so look for the marks of this one."""
    covariance, first = failed.covariance, next(iter(failed.stated), RATIO)
    varies = covariance.spread > 0
    offsets = covariance.offset[varies]
    if covariance.scale:  # a column that varies no more than its mean's rounding is lost to any method
        return not (covariance.n * 2.0**-52 * offsets >= 1).any()
    if first == RATIO or not varies.any():
        return True
    # A difference of sums of size mean² is a multiple of about ε·mean²: it is that large, or it is zero.
    largest, step = failed.stated[first].values.max(), failed.allowance.epsilon * offsets.min() ** 2
    return not failed.allowance.relative * covariance.top < largest < step / 1e4


def _single_precision(failed: Judgement) -> Iterator[Repair]:
    """An output that float32 holds exactly, errors of float32's size, or the PCA of X as float32 holds it."""
    if failed.candidate.precision != "float64":
        return
    outputs = failed.candidate.outputs
    suspects = [name for name in outputs if name in failed.failing or name == "components"]
    rounded = any(_is_float32(outputs[name]) for name in suspects)
    if rounded or _errs_like_float32(failed) or _is_of_rounded_data(failed):
        yield Repair(Finding.of("single_precision"), {"precision": "float32"})


def _errs_like_float32(failed: Judgement) -> bool:
    """Whether both the variances and the axes are off, by about as much as its arithmetic would make them."""
    names = [name for name in VALUES if name != RATIO] + ["residual"] * (failed.covariance.d > 1)
    names += ["scores"] * (failed.candidate.components is None)  # or else they only follow the axes
    telling = [m for m in failed.measurements if m.name in names]
    telling = telling or [m for m in failed.measurements if m.name == RATIO]
    likely = arithmetic("float32").epsilon / 100 <= max((m.size for m in telling), default=0) < ONE_DIGIT
    return likely and not any(m.explained for m in telling) and not failed.candidate.approximate_solver


def _is_of_rounded_data(failed: Judgement) -> bool:
    """Rounding X alone can leave errors far below float32's ε, so they are matched exactly."""
    covariance, table = failed.covariance, failed.covariance.data.table
    offset = np.linalg.norm(covariance.offset) / (math.sqrt(covariance.top) or math.inf)
    most = THRESHOLD * arithmetic("float32").epsilon * (1 + offset) * math.sqrt(covariance.d)
    small = all(m.explained or m.size < most for m in failed.measurements)
    if table is None or not small or covariance.n * covariance.d > _MOST_COPIED:
        return False
    if out_of_range(covariance, "float32") or not all(map(fits_float64, table.blocks())):
        return False
    data = Data(np.concatenate([block.astype(np.float32) for block in table.blocks()]))
    if covariance.scale and not covariance.center and not data.sd.all():
        return False
    rounded = Covariance(data, covariance.center, covariance.scale)
    return not Judgement.of(rounded, failed.candidate, failed.terms, failed.k).failing


def _is_float32(values: Array) -> bool:
    """Whether these were rounded to float32: it holds them, and they are too long to be exact by chance."""
    return bool((values.astype(np.float32) == values).all() and (np.frexp(values)[0] * 2**16 % 1).any())
