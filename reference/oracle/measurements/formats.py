"""The formats that a candidate computes, stores and prints in."""

from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import Candidate


class Format(NamedTuple):
    epsilon: float  # the spacing of numbers just above 1
    least: float  # the smallest positive number
    overflow: int  # every number is below 2^overflow


FORMATS = {
    "float64": Format(2.0**-52, 2.0**-1074, 1024),
    "float32": Format(2.0**-23, 2.0**-149, 128),
    "float16": Format(2.0**-10, 2.0**-24, 16),
    "bfloat16": Format(2.0**-7, 2.0**-133, 128),
}
HALF = ("float16", "bfloat16")  # these store results, and float32 computes them
_MOST_PLACES = 400  # past the end of float64's range


def arithmetic(precision: str) -> Format:
    return FORMATS["float32" if precision in HALF else precision]


def arithmetic_type(precision: str) -> type[np.floating[Any]]:
    return np.float64 if precision == "float64" else np.float32


def stored_within(values: Array, candidate: Candidate) -> Array:
    """How far each output may be from the number computed, once it is stored and printed."""
    epsilon, least, _ = FORMATS[candidate.precision]
    stored = np.abs(values) * (epsilon / 2) + least
    return np.asarray(stored + printed_within(values, candidate) if candidate.printed else stored)


def printed_within(values: Array, candidate: Candidate) -> Array:
    """Half a unit in the last place that was declared."""
    half_unit = np.zeros(np.shape(values))
    if candidate.decimals is not None:
        half_unit += 0.5 * 10.0 ** -min(candidate.decimals, _MOST_PLACES)
    if candidate.significant is not None:
        # A printed power of ten may be stored just below itself.
        leading = np.floor(np.log10(np.abs(values) * (1 + 2 * FORMATS[candidate.precision].epsilon)))
        half_unit = np.maximum(half_unit, 5 * 10.0 ** (leading - min(candidate.significant, _MOST_PLACES)))
    return half_unit
