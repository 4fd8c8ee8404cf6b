"""Refine a guess until the verifier proves what was asked of it."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from reference.arrays import Array
from reference.certified.deflation import approx_deflation
from reference.certified.digits import WIDTH
from reference.certified.exact import Exact
from reference.certified.guess import Guess
from reference.certified.limits import check_precision
from reference.certified.matrices import Rational, Symmetric
from reference.certified.newton import improve, levels_of
from reference.certified.ratios import up, whole_slices
from reference.certified.scatter import Progress
from reference.certified.start import BITS, CLEAR, approx_flat, approx_graded
from reference.certified.verifier import Enclosure, axis_errors, enclose, measure

SPARE_BITS = 24  # carried beyond the accuracy, in what is rounded after the proof
_STEP = 50  # bits that a step gains at most
_THEOREM_COST = 44  # bits between the working precision and the bounds, for the size and the gaps
_LOST_ALLOWED = 12  # bits of that cost which allow for a value that lies beneath its scale
_SURE_STEP = 30  # bits that a step can be expected to gain
_LEAST_GAIN = 4  # bits, over all the pairs, under which a step is idle
_COARSE_COST = 30  # bits beneath the least eigenvalue, for pairs that need only be kept out of the way
_FEW_PAIRS = 32  # which are not worth measuring apart
_MOST_IDLE_STEPS = 8


@dataclass(frozen=True)
class Request:
    """The leading pairs, by count or by share of the trace, each to one part in 2^accuracy."""

    asked: int | Fraction
    digits: int
    accuracy: int
    progress: Progress | None = None
    magnified: bool = False  # whether the error of vector j will be multiplied by σ₁/σⱼ


@dataclass(frozen=True)
class Spectrum:
    """The leading eigenpairs, proven. Values count in units of 2^unit, and distances in 2^−point."""

    values: list[tuple[int, int, int]]  # a lower bound, an estimate and an upper bound
    trace: tuple[int, int]  # a lower and an upper bound
    unit: int
    axes: Exact
    point: int
    distances: list[int]  # to the span of the cluster
    errors: list[int]  # those of `axis_errors`
    clusters: list[range]
    rank: int


@np.errstate(under="ignore")  # a guess may underflow, whatever the caller has set
def solve(matrix: Symmetric, request: Request) -> Spectrum:
    """The eigenpairs that were requested, or for a share, enough of them to hold it."""
    flat, asked = approx_flat(matrix), request.asked
    if flat.values[0] <= 0:
        return _of_zero(matrix, asked if isinstance(asked, int) else 1)
    if isinstance(asked, int):
        return _leading(matrix, flat, asked, request)
    values = _relative_values(flat)
    short = values.cumsum() < (float(asked) + 1e-9) * values.sum()  # the margin is for float64's error
    spectrum = _leading(matrix, flat, min(int(short.sum()) + 1, matrix.most_rank), request)
    retained = sum(low for low, _, _ in spectrum.values)
    if len(spectrum.values) >= spectrum.rank or retained >= asked * spectrum.trace[1]:
        return spectrum
    return _leading(matrix, flat, spectrum.rank, request)


def _relative_values(guess: Guess) -> Array:
    """Each value over the first, with each in its own scale. Those of a flat guess share one scale."""
    return np.asarray(guess.values / guess.values[0], np.float64)


def _leading(matrix: Symmetric, flat: Guess, count: int, request: Request) -> Spectrum:
    """From the first start that float64 resolves: the flat, the graded, or either after deflation."""
    if _relative_values(flat)[min(count, matrix.most_rank) - 1] <= CLEAR:
        if (graded := approx_graded(matrix)) and (spectrum := _refine(matrix, graded, count, request)):
            return spectrum
        if isinstance(matrix, Rational) and not matrix.squares and (rotation := approx_deflation(matrix)):
            # A rotation keeps eigenvalues and distances. Undoing it costs 4 units, which one bit covers.
            finer = replace(request, asked=count, accuracy=request.accuracy + 1)
            spectrum = solve(rotation.applied_to(matrix), finer)
            distances, errors = ([x + 4 for x in bounds] for bounds in (spectrum.distances, spectrum.errors))
            axes = rotation.undone(spectrum.axes, spectrum.point)
            return replace(spectrum, axes=axes, distances=distances, errors=errors)
    if spectrum := _refine(matrix, flat, count, request):
        return spectrum
    raise ArithmeticError("the eigenvectors did not converge, so nothing is proven: please report these data")


def _refine(matrix: Symmetric, start: Guess, count: int, request: Request) -> Spectrum | None:
    """None if the steps stop gaining."""
    # A clear last eigenvalue will be proven positive along the way, which settles the rank at no cost.
    rank = matrix.most_rank if _relative_values(start)[matrix.most_rank - 1] > CLEAR else matrix.rank
    pairs = measure(matrix, start, _first_bits(start, count, rank, request.accuracy))
    idle_steps, best = 0, 0.0
    while idle_steps < _MOST_IDLE_STEPS:
        guess, levels = pairs.guess, levels_of(pairs)
        order = sorted(range(matrix.size), key=guess.common_values()[0].tolist().__getitem__, reverse=True)
        wanted, last = order[:count], order[min(count, rank) - 1]
        lost = _lost(guess, last)
        if guess.values[last] > 0 and -levels[wanted].max() - lost > request.accuracy:
            wanted = order
            log_mu = 2 * int(guess.scales[last]) - lost - 1  # just under the last value that is wanted
            if enclosure := enclose(pairs, log_mu):
                rank = rank if enclosure.lower[rank - 1] > 0 else matrix.rank
                outcome = _judge(matrix, guess, enclosure, count, rank, request)
                if isinstance(outcome, Spectrum):
                    return outcome
                wanted = order if idle_steps else [enclosure.order[k] for k in outcome]
        reached = math.floor(-levels[wanted].max())
        enough = request.accuracy + _THEOREM_COST + max(lost - _LOST_ALLOWED, 0)
        # The next step needs to see what it can gain beyond this one's gain, unless this should be the last.
        bits = reached + 2 * _STEP if reached + _SURE_STEP > enough else min(reached + 2 * _STEP, enough)
        bits = whole_slices(max(bits, BITS))
        check_precision(bits, matrix.size)
        if request.progress:
            request.progress("refining", max(min(reached, enough - 1), 0), enough)
        if -levels.sum() > best + _LEAST_GAIN:
            idle_steps, best = 0, -levels.sum()
        else:
            idle_steps += 1
        places, better = improve(pairs, wanted, max(bits, guess.point))
        pairs = pairs.replaced(places, measure(matrix, better, np.full(len(places), bits)))
    return None


def _first_bits(start: Guess, count: int, rank: int, accuracy: int) -> Array:
    """How finely to measure each pair of the start."""
    one_step_will_do = accuracy + _THEOREM_COST + max(_lost(start, min(count, rank) - 1) - 8, 0) <= BITS
    bits = np.full(len(start.values), BITS - WIDTH if one_step_will_do else BITS)
    if len(bits) - count > _FEW_PAIRS:  # the others need only be bounded away from those wanted, and from 0
        bits[count:] = min(whole_slices(max(_lost(start, rank - 1), 0) + _COARSE_COST), BITS)
    return bits


def _lost(guess: Guess, place: int) -> int:
    """The bits by which a value lies beneath its scale, which the working precision must make up."""
    return guess.point - int(max(guess.values[place], 0).bit_length())


def _judge(
    matrix: Symmetric, guess: Guess, enclosure: Enclosure, count: int, rank: int, request: Request
) -> Spectrum | list[int]:
    """The leading pairs if their bounds are tight enough, or else the positions that need another step."""
    lower, upper, accuracy = enclosure.lower, enclosure.upper, request.accuracy
    clusters = [cluster for cluster in enclosure.clusters(10**request.digits) if cluster.start < count]

    def is_narrow(k: int) -> bool:
        return k < rank and ((upper[k] - lower[k]) << accuracy) <= lower[k]

    loose = [cluster for cluster in clusters if cluster.start < rank and not all(map(is_narrow, cluster))]
    factors = [
        math.isqrt(upper[0] // lower[k]) if request.magnified and is_narrow(k) else 1 for k in range(count)
    ]
    # The axes are cut a little beneath the accuracy, so that a true zero comes out as zero.
    rounding = math.isqrt(matrix.size) + 1
    point = whole_slices(accuracy + max(factors).bit_length() + rounding.bit_length() + 8)
    distances = [
        enclosure.distance(k, cluster, point) + rounding for cluster in clusters for k in cluster if k < count
    ]

    def too_far(bounds: list[int]) -> list[range]:
        return [c for c in clusters if (max(bounds[c.start : c.stop]) << accuracy) > (1 << point)]

    loose += too_far([distance * factor for distance, factor in zip(distances, factors, strict=True)])
    if not loose:
        kept = guess[enclosure.order[:count]]
        axes = replace(kept, entries=kept.entries.rounded(-point)).vectors
        errors = axis_errors(axes, distances, clusters, point)
        loose = too_far(errors)
    if loose:
        return [k for cluster in loose for k in cluster]
    values = [(lower[k], enclosure.tau[k], upper[k]) if k < rank else (0, 0, 0) for k in range(count)]
    low, high, unit = matrix.trace(whole_slices(accuracy + SPARE_BITS))
    trace = -up(-low, unit - enclosure.unit), up(high, unit - enclosure.unit)
    return Spectrum(values, trace, enclosure.unit, axes, point, distances, errors, clusters, rank)


def _of_zero(matrix: Symmetric, count: int) -> Spectrum:
    if matrix.rank:
        raise ArithmeticError("LAPACK found no positive eigenvalue where there is one, so nothing is proven")
    axes, zeros = Exact.identity(count, matrix.size), [0] * count
    return Spectrum([(0, 0, 0)] * count, (0, 0), 0, axes, 0, zeros, zeros, [range(matrix.size)], 0)
