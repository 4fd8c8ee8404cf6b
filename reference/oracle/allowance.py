"""What rounding can explain.

A sound PCA of the centred rows A, with covariance C = AᵀA/n, is the exact PCA of

    (A + F)ᵀ(A + F)/n + δδᵀ + E.

E is the rounding of sums and of the solver, and ‖E‖ is a small multiple of ε·λ₁. F is the rounding of entries
that still carry their mean, so its column j is of size ε·|meanⱼ|. δ is the error of the computed mean. No
term is as large as ε·‖mean‖². Every bound here includes the threshold, and is in the covariance's unit.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import Candidate
from reference.oracle.covariance import Covariance
from reference.oracle.data import reciprocal
from reference.oracle.verdict import ONE_DIGIT, THRESHOLD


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


@dataclass(frozen=True)
class Terms:
    """What a candidate is held to. Only a diagnosis sets the last three, to try out a mistake."""

    rtol: float = 0.0
    svd: bool = False
    any_drift: bool = False
    cancellation: float = 0.0  # the multiple of ‖mean‖² to allow
    positions: tuple[int, ...] | None = None  # of the true components to compare with, if not the leading


@dataclass(frozen=True)
class Allowance:
    epsilon: float  # of the arithmetic
    least: float  # its smallest positive number, which is in X's unit
    solver: float  # the relative error of a factorisation
    relative: float  # the same, with long sums and half-precision storage
    mean: float  # the relative error of a column's mean
    floor: float  # the absolute error of underflow
    top: float  # the λ₁ that E is relative to
    noise: Array  # bounds the root mean square of each column of F
    shift: Array  # bounds each entry of δ
    gram: float  # ‖E‖/λ₁ for the n × n Gram matrix, whose error the axes inherit enlarged
    approximation: float  # rtol·λ₁

    @property
    def matrix(self) -> float:
        """Bounds ‖E‖."""
        return self.relative * self.top + self.floor


def arithmetic(precision: str) -> Format:
    return FORMATS["float32" if precision in HALF else precision]


def allowances(covariance: Covariance, candidate: Candidate, terms: Terms) -> tuple[Allowance, Allowance]:
    """What a pass may rest on, and all that rounding explains. They differ only if rounding is vast."""
    n, d, data, top = covariance.n, covariance.d, covariance.data, covariance.top
    epsilon, least, _ = arithmetic(candidate.precision)
    storage = FORMATS[candidate.precision].epsilon if candidate.precision in HALF else 0.0
    unit = THRESHOLD * epsilon

    # Roundings that vary add up as √n. Those of a running sum can all lean one way, and reach nε/4.
    # LAPACK's SVD stops once what is left is ε^(-1/8) roundings.
    random, drift = unit * math.sqrt(n), n * epsilon / 4
    sums = max(random, drift if terms.any_drift else min(drift, math.sqrt(epsilon)))
    factorisation = unit * (min(d, 10 * math.sqrt(d)) + epsilon**-0.125)
    relative = factorisation + sums * (1 + covariance.scale) + storage
    mean = unit + min(drift, sums) + storage / 2

    cast = storage / 2 if data.scatter.precision != candidate.precision else 0.0
    noise, shift = (unit / 2 + cast) * covariance.offset, mean * covariance.offset
    if candidate.mean is not None and covariance.center:  # then δ is known, but for means of single batches
        error = np.abs(np.ldexp(candidate.mean, -data.exponents) - data.mean) * reciprocal(np.abs(data.mean))
        shift = np.fmin(shift, (2 * error + epsilon * math.sqrt(n) + storage / 2) * covariance.offset)
    floor = min(float(np.ldexp(THRESHOLD * d * least, -2 * covariance.exponent)), 1e120)
    floor += terms.cancellation * float(covariance.offset @ covariance.offset)

    def allowance(noise: Array, shift: Array, floor: float) -> Allowance:
        if covariance.scale:  # δ and underflow also change the standard deviations that are divided by
            lost = np.ldexp(THRESHOLD * least, -2 * data.exponents) * reciprocal(data.sd) ** 2
            noise = noise + np.where(data.sd > 0, np.minimum(shift**2 + lost, 1), 0)
        solver, rtol = factorisation + random, terms.rtol
        return Allowance(epsilon, least, solver, relative, mean, floor, top, noise, shift, random, rtol * top)

    full, vast = allowance(noise, shift, floor), ONE_DIGIT**2 * top
    if max(noise @ noise, shift @ shift, floor) <= vast:
        return full, full
    full = replace(full, top=_largest_claimed(covariance, candidate, full))
    if not top:
        return full, full
    # A column whose rounding could pass for a component would excuse anything that leans towards it.
    order = np.argsort(shift)
    shift = np.where((np.cumsum(shift[order] ** 2) <= vast)[np.argsort(order)], shift, 0)
    noise = np.where(noise**2 <= vast, noise, np.minimum(noise, covariance.spread))
    return allowance(noise, shift, floor if floor <= vast else 0.0), full


def _largest_claimed(covariance: Covariance, candidate: Candidate, allowance: Allowance) -> float:
    """λ₁ of the matrix that the solver saw, which a vast δ can lift far above the true one."""
    reach = allowance.noise + allowance.shift
    most = float(np.linalg.norm(reach))
    if candidate.components is not None:
        most = min(most, float((np.abs(candidate.components) @ reach).max()))
    claimed = (math.sqrt(covariance.top) + most) ** 2
    if candidate.explained_variance is not None:
        claimed = min(
            claimed, float(np.ldexp(candidate.explained_variance.max(), 1 - 2 * covariance.exponent))
        )
    return max(claimed, covariance.top)


def stored_within(values: Array, candidate: Candidate) -> Array:
    """How far each output may be from the number computed, once it is stored and printed."""
    format, sizes = FORMATS[candidate.precision], np.abs(values)
    slack = format.least + (sizes * (format.epsilon / 2) if candidate.precision in HALF else 0 * sizes)
    printed = 0.0 if candidate.decimals is None else 0.5 * 10.0 ** -min(candidate.decimals, 400)
    if candidate.significant is not None:
        leading = np.floor(np.log10(sizes * (1 + 2 * format.epsilon)))
        printed = np.maximum(printed, 5 * 10.0 ** (leading - min(candidate.significant, 400)))
    return np.asarray(slack + printed)


def out_of_range(covariance: Covariance, precision: str) -> bool:
    """Whether the sums of squares, or the variances as stored, overflow."""
    data = covariance.data
    squares = np.log2(covariance.n * covariance.trace) + 2 * covariance.exponent
    if covariance.scale:
        squares = (np.log2(covariance.n * data.sd**2) + 2 * data.exponents).max()
    variance = np.log2(2 * covariance.top) + 2 * covariance.exponent
    entries = (np.log2(np.abs(data.mean)) + data.exponents).max()
    most = FORMATS[precision].overflow
    return bool(squares >= arithmetic(precision).overflow or max(variance, entries) >= most)
