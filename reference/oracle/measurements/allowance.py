"""What rounding can explain.

A sound PCA of the centred rows A, with covariance C = AᵀA/n, is the exact PCA of

    (A + F)ᵀ(A + F)/n + δδᵀ + E.

E is the rounding of sums and of the solver, and ‖E‖ is a small multiple of ε·λ₁. F is the rounding of entries
that still carry their mean, so its column j is of size ε·|meanⱼ|. δ is the error of the computed mean. No
term is as large as ε·‖mean‖². Every bound here includes the threshold, and is in the covariance's unit.
"""

import math
from dataclasses import dataclass

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.candidate import Candidate
from reference.oracle.measurements.formats import FORMATS, HALF, arithmetic, printed_within
from reference.oracle.truth import Covariance
from reference.oracle.verdict import ONE_DIGIT, THRESHOLD

_MOST_UNDERFLOW = 1e120  # far above any variance in this unit, and its square is finite


@dataclass(frozen=True)
class Terms:
    """What a candidate is held to. Those after `trend` are set only to try out a cause of its failure."""

    rtol: float = 0.0
    svd: bool = False
    trend: float = 0.0  # of the rows, which is measured only if the candidate fails without it
    any_underflow: bool = False
    any_drift: bool = False
    cancellation: float = 0.0  # the multiple of ‖mean‖² to allow
    ranks: tuple[int, ...] | None = None  # of the true components to compare with, if not the leading


@dataclass(frozen=True)
class Allowance:
    epsilon: float  # of the arithmetic
    solver: float  # the relative error of a factorisation
    relative: float  # the same, with long sums and half-precision storage
    gram: float  # ‖E‖/λ₁ for the n × n Gram matrix, whose error the axes inherit enlarged
    mean: float  # the relative error of a column's mean
    floor: float  # the absolute error of underflow
    top: float  # the λ₁ that E is relative to
    noise: Array  # bounds the root mean square of each column of F
    shift: Array  # bounds each entry of δ
    printed: Array  # the part of `noise` that comes from printing a vector `center` or `scale`
    approximation: float  # rtol·λ₁

    @property
    def matrix(self) -> float:
        """Bounds ‖E‖."""
        return self.relative * self.top + self.floor

    @property
    def reach(self) -> Array:
        """How far F and δ together may move each column."""
        return np.asarray(self.noise + self.shift)


def allowance_of(covariance: Covariance, candidate: Candidate, terms: Terms) -> Allowance:
    n, d = covariance.n, covariance.d
    epsilon = arithmetic(candidate.precision).epsilon
    storage = FORMATS[candidate.precision].epsilon if candidate.precision in HALF else 0.0
    roundings = THRESHOLD * epsilon  # the manual's T·ε

    # Roundings that vary add up as √n. Those of a running sum can all lean one way, and reach nε/4.
    # LAPACK's SVD stops once what is left is ε^(-1/8) roundings.
    random, drift = roundings * math.sqrt(n), n * epsilon / 4
    sums = max(random, drift if terms.any_drift else min(drift, math.sqrt(epsilon)))
    factorisation = roundings * (min(d, 10 * math.sqrt(d)) + epsilon ** (-1 / 8))
    passes = 2 if covariance.standardised else 1  # the standard deviations are long sums too
    mean = roundings + min(drift, sums) + storage / 2

    cast = storage / 2 if covariance.precision != candidate.precision else 0.0
    printed = _printed_treatment(covariance, candidate)
    noise = (roundings / 2 + cast) * covariance.offset + printed
    shift = np.fmin(mean, _reported_mean_error(covariance, candidate) + storage / 2) * covariance.offset
    if terms.trend:
        noise += _error_of_running_mean(covariance, shift, terms.trend)
    if covariance.standardised:
        noise += _error_of_standardising(covariance, candidate.precision, shift)

    floor = underflow(covariance, candidate.precision)
    if underflows(covariance, candidate.precision) and not terms.any_underflow:
        floor = 0.0  # it would excuse anything
    return Allowance(
        epsilon=epsilon,
        solver=factorisation + random,
        relative=factorisation + passes * sums + storage,
        gram=random,
        mean=mean,
        floor=floor + terms.cancellation * float(covariance.offset @ covariance.offset),
        top=_top_as_solved(covariance, candidate, noise + shift),
        noise=noise,
        shift=shift,
        printed=printed,
        approximation=terms.rtol * covariance.top,
    )


def underflow(covariance: Covariance, precision: str) -> float:
    """What underflow may take from a variance."""
    lost = np.ldexp(THRESHOLD * covariance.d * arithmetic(precision).least, -2 * covariance.exponent)
    return min(float(lost), _MOST_UNDERFLOW)


def underflows(covariance: Covariance, precision: str) -> bool:
    """Whether underflow may take a hundredth of the largest variance."""
    return 0 < ONE_DIGIT**2 * covariance.top < underflow(covariance, precision)


def overflows(covariance: Covariance, precision: str) -> bool:
    """Whether the sums of squares, or the variances as stored, overflow."""
    columns = covariance.columns
    squares = np.log2(covariance.n * covariance.trace) + 2 * covariance.exponent
    if covariance.standardised:
        squares = (np.log2(covariance.n * columns.sd**2) + 2 * columns.exponents).max()
    variance = np.log2(2 * covariance.top) + 2 * covariance.exponent
    entries = (np.log2(np.abs(columns.mean)) + columns.exponents).max()
    return bool(
        squares >= arithmetic(precision).overflow or max(variance, entries) >= FORMATS[precision].overflow
    )


def _reported_mean_error(covariance: Covariance, candidate: Candidate) -> Array | float:
    """A reported mean shows δ, but for the means of single batches. This is relative to the true mean."""
    if candidate.mean is None or covariance.center is not True:
        return math.inf
    columns = covariance.columns
    error = np.abs(np.ldexp(candidate.mean, -columns.exponents) - columns.mean)
    batches = arithmetic(candidate.precision).epsilon * math.sqrt(covariance.n)
    return np.asarray(2 * error * reciprocal(np.abs(columns.mean)) + batches)


def _error_of_running_mean(covariance: Covariance, shift: Array, trend: float) -> Array:
    """What Welford's update adds to F where the rows drift.

    Rounding the mean by e at row t moves the first t rows by e, which changes C by 2e/n times their sum. If
    every e leans one way, δ is n·e/2, and the changes add up as they would for an F of 2δ·trend.
    It counts only until it moves λ₁ by λ₁/2n, which is half of what a wrong divisor does.
    """
    moved, most = 2 * trend * shift, math.sqrt(covariance.top) / (4 * covariance.n)
    length = math.sqrt(moved @ moved)
    return moved if length <= most else moved * (most / length)


def _error_of_standardising(covariance: Covariance, precision: str, shift: Array) -> Array:
    """δ and underflow also change the standard deviations that are divided by."""
    sd, exponents = covariance.columns.sd, covariance.columns.exponents
    lost = np.ldexp(THRESHOLD * arithmetic(precision).least, -2 * exponents) * reciprocal(sd) ** 2
    return np.where(sd > 0, np.minimum(shift**2 + lost, 1), 0)


def _printed_treatment(covariance: Covariance, candidate: Candidate) -> Array:
    """How far each column of A is from the candidate's, if its centre and scale were printed."""
    moved = np.zeros(covariance.d)
    if candidate.printed and isinstance(covariance.center, tuple):
        error = printed_within(np.array(covariance.center, float), candidate)
        moved += np.ldexp(error, -covariance.columns.exponents) * covariance.gain
    if candidate.printed and isinstance(covariance.scale, tuple):
        scale = np.array(covariance.scale, float)
        moved += printed_within(scale, candidate) / scale * covariance.spread
    return moved


def _top_as_solved(covariance: Covariance, candidate: Candidate, reach: Array) -> float:
    """λ₁ of the matrix that the solver saw, which a far mean's error can raise far above the true one."""
    most = math.sqrt(reach @ reach)
    if most <= ONE_DIGIT * math.sqrt(covariance.top):
        return covariance.top
    if candidate.components is not None:
        most = min(most, float((np.abs(candidate.components) @ reach).max()))
    raised = (math.sqrt(covariance.top) + most) ** 2
    if candidate.explained_variance is not None:
        stated = float(np.ldexp(candidate.explained_variance.max(), -2 * covariance.exponent))
        raised = min(raised, 2 * stated)  # twice, whatever its divisor
    return max(raised, covariance.top)
