"""Digits that were lost on the way, and not declared."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from reference.arrays import Array, fits_float64
from reference.oracle.candidate import OUTPUTS
from reference.oracle.diagnosis.fault import Fault, Repair, altered
from reference.oracle.diagnosis.marks import cancelling, looks_like_noise
from reference.oracle.measurements.allowance import overflows, underflows
from reference.oracle.measurements.formats import FORMATS, arithmetic_type, stored_within
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import covariance_of
from reference.oracle.verdict import ONE_DIGIT, THRESHOLD, Kind

_LOOKED_AT = 200  # entries of an output: enough to count its digits by
_FEW_BITS = 16  # a number of no more, such as 2.5, may well be exact
_SINGLE = FORMATS["float32"].epsilon


def _digits_written(output: Array, precision: str) -> dict[str, int]:
    """The decimals and the significant digits that an output needs, or nothing if it carries them all."""
    dtype = arithmetic_type(precision)
    numbers = [Decimal(str(dtype(x))).normalize() for x in output.flat[:_LOOKED_AT] if x]
    shapes = [number.as_tuple() for number in numbers if number.is_finite()]
    significant = max((len(shape.digits) for shape in shapes), default=1)
    if significant >= np.finfo(dtype).precision:
        return {}
    return {"decimals": max([0, *(-int(shape.exponent) for shape in shapes)]), "significant": significant}


def _alone(failed: Judgement, name: str, **declared: Any) -> Judgement:
    others: dict[str, Any] = {other: None for other in OUTPUTS if other != name}
    return altered(failed, **others, **declared)


def _is_right_as_written(failed: Judgement, name: str, written: dict[str, int]) -> bool:
    """Whether this output is right to its own last digit, and has a digit to be right to."""
    largest = np.abs(getattr(failed.candidate, name)).max(keepdims=True)
    for kind, count in written.items():
        alone = _alone(failed, name, **{kind: count})
        has_a_digit = name == "mean" or stored_within(largest, alone.candidate) <= ONE_DIGIT * largest
        if has_a_digit and not alone.failing:
            return True
    return False


def _printing(failed: Judgement) -> Iterator[Repair]:
    """Some outputs are wrong even alone, and each of those is right to the digits that it has."""
    candidate = failed.candidate
    written = {name: _digits_written(x, candidate.precision) for name, x in candidate.outputs.items()}
    short = [each for each in written.values() if each]
    wrong = [name for name in written if short and _alone(failed, name).failing]
    if not wrong or not all(_is_right_as_written(failed, name, written[name]) for name in wrong):
        return
    counts = {kind: {each[kind] for each in short} for kind in ("decimals", "significant")}
    for kind in sorted(counts, key=lambda kind: len(counts[kind])):  # the one that the outputs share
        for count in sorted(counts[kind], reverse=True):
            digits = f"{count} decimals" if kind == "decimals" else f"{count} significant digits"
            if len(short) == len(written):
                detail = f"the outputs are right to {digits} only"
                remedy = f"Declare {kind}={count}, or give every digit."
            else:  # a declaration would loosen the others too
                detail, remedy = f"{' and '.join(wrong)}: right to {digits} only", "Give every digit."
            yield Repair(ROUNDED_OUTPUT.found(detail, remedy), {kind: count})


ROUNDED_OUTPUT = Fault(
    "rounded_output",
    "the outputs are right to the few digits given, which were not declared",
    "Give every digit, or declare decimals= or significant=.",
    excuses=_printing,
)


def _through_float32(failed: Judgement) -> Iterator[Repair]:
    """An output that float32 holds exactly, errors like its noise, or the PCA of X as float32 holds it."""
    covariance = failed.covariance
    if failed.candidate.precision != "float64" or underflows(covariance, "float32"):
        return
    offset = float(np.linalg.norm(covariance.offset)) / math.sqrt(failed.top)
    worst = max(measurement.size for measurement in failed.failing)
    if worst > THRESHOLD * _SINGLE * (1 + offset) * math.sqrt(covariance.n * covariance.d):
        return
    rounded = any(_is_float32(output) for output in failed.candidate.outputs.values())
    # The roundings of many rows may average out, as 1/√n.
    of_its_size = _SINGLE / (30 * math.sqrt(covariance.n)) <= worst <= THRESHOLD * _SINGLE
    like_noise = of_its_size and worst > THRESHOLD * cancelling(failed) and looks_like_noise(failed)
    if (rounded or like_noise or _is_of_rounded_data(failed)) and not _stopped_early(failed):
        yield Repair(SINGLE_PRECISION.found(), {"precision": "float32"})


def _is_float32(values: Array) -> bool:
    """Whether these were rounded to float32: it holds them, and they are too long to be exact by chance."""
    beyond_a_few_bits = (np.frexp(values)[0] * 2**_FEW_BITS) % 1
    return bool((values.astype(np.float32) == values).all() and beyond_a_few_bits.any())


def _is_of_rounded_data(failed: Judgement) -> bool:
    """Rounding X alone can leave errors far below float32's ε, so they are matched exactly."""
    covariance, entries = failed.covariance, failed.covariance.entries()
    if entries is None or not fits_float64(entries) or overflows(covariance, "float32"):
        return False
    singles = entries.astype(np.float32)
    if (singles == entries).all() or not np.isfinite(singles).all():
        return False
    try:
        rounded = covariance_of(singles, covariance.center, covariance.scale, failed.k)
    except ValueError:  # a column has become constant, and cannot be scaled
        return False
    return not altered(failed, rounded).failing


def _stopped_early(failed: Judgement) -> bool:
    """A solver that stopped early, whose data were float32, is not mended by a wider type."""
    return bool(failed.candidate.approximate_solver) and failed.size(Kind.RESIDUAL) > 100 * _SINGLE


SINGLE_PRECISION = Fault(
    "single_precision",
    "the outputs are float64, but right only to float32",
    'Keep float64 throughout, or declare precision="float32".',
    excuses=_through_float32,
)
