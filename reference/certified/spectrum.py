"""Refine a guess until the verifier proves what was asked of it."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq

from reference.certified.binary import Binary, magnitude, power, root_above
from reference.certified.matrices import Symmetric
from reference.certified.refinement import Refinement
from reference.certified.scatter import Progress
from reference.certified.start import Start, approx_flat, approx_graded
from reference.certified.verifier import Enclosure, Verifier, axis_error, skewness, stacked

MOST_WORKING_BITS = 2**17
MOST_MATRIX_BITS = 2**34  # of one matrix at the working precision: 2 GiB


@dataclass(frozen=True)
class Request:
    """The leading pairs, by count or by share of the trace, each to one part in 2^accuracy."""

    asked: int | Fraction
    digits: int
    accuracy: int
    progress: Progress | None = None
    stretched: bool = False  # whether the error of vector j will be multiplied by σ₁/σⱼ


@dataclass(frozen=True)
class Spectrum:
    """The leading eigenpairs, proven. Each value is a lower bound, an estimate and an upper bound."""

    values: list[tuple[fmpq, fmpq, fmpq]]
    axes: Binary
    distances: list[fmpq]  # to the span of the cluster
    errors: list[fmpq]  # those of `axis_error`
    clusters: list[range]
    rank: int
    trace: tuple[fmpq, fmpq]


def solve(matrix: Symmetric, request: Request) -> Spectrum:
    """The eigenpairs that were requested, or for a share, enough of them to hold it."""
    flat = approx_flat(matrix)
    values, count = flat.values, request.asked
    if not values[0] > 0:
        return _of_zero(matrix.size, count if isinstance(count, int) else 1)
    if not isinstance(count, int):
        count = 1 + int((values.cumsum() < (float(count) + 1e-9) * values.sum()).sum())
        count = min(count, matrix.most_rank)
    smallest = values[min(count, matrix.most_rank) - 1] / values[0]
    graded = approx_graded(matrix) if smallest < 2.0**-36 else None
    for start in filter(None, (graded, flat)):
        if spectrum := _refine(matrix, start, count, request):
            return spectrum
    raise ArithmeticError("the eigenvectors did not converge, so nothing is proven: please report these data")


def check_precision(bits: int, size: int) -> None:
    if bits > (most := min(MOST_WORKING_BITS, MOST_MATRIX_BITS // size**2)):
        raise ValueError(
            f"this needs a working precision of {bits:,} bits or more, past the limit of {most:,} for "
            f"{size:,} components: ask for fewer digits or components, or narrow the range of the data"
        )


def _refine(matrix: Symmetric, start: Start, count: int, request: Request) -> Spectrum | None:
    """None if the steps stop gaining."""
    verifier = Verifier(matrix, start.weights)
    guess = Refinement(start, verifier)
    # A clear last eigenvalue will be proven positive along the way, which settles the rank at no cost.
    presumed = start.values[matrix.most_rank - 1] > 2.0**-36 * start.values.max()
    rank = matrix.most_rank if presumed else matrix.rank
    wanted, steps_without_gain, best = guess.order()[:count], 0, 0.0
    while steps_without_gain < 8:
        order = guess.order()
        last = order[min(count, rank) - 1]
        shift = verifier.pairs[last].value
        # The bits by which the smallest wanted value lies beneath its scale are lost, and must be made up.
        lost = 2 * int(guess.scales[last]) - magnitude(shift) if shift > 0 else guess.bits
        accuracy = -float(guess.levels[order[:count]].max())
        if shift > 0 and accuracy - lost > request.accuracy:
            enclosure = verifier.enclose(power(magnitude(shift) - 2))
            if enclosure and not enclosure.lower[rank - 1] > 0:
                rank = matrix.rank
            outcome = _judge(enclosure, count, rank, request) if enclosure else order
            if enclosure and isinstance(outcome, tuple):
                return Spectrum(*outcome, rank, matrix.trace(max(guess.bits, request.accuracy + 24)))
            wanted = [order[k] for k in outcome] if enclosure else order  # type: ignore[index]
        else:
            wanted = order[:count]
        enough = request.accuracy + 44 + max(lost - 12, 0)
        reached = math.floor(-guess.levels[wanted].max())
        bits = reached + 105 if reached + 30 > enough else min(reached + 105, enough)
        check_precision(bits, matrix.size)
        if request.progress:
            request.progress("refining", max(min(reached, enough - 1), 0), enough)
        guess.improve(wanted, bits)
        gained = -float(guess.levels.sum())
        steps_without_gain, best = (0, gained) if gained > best + 4 else (steps_without_gain + 1, best)
    return None


Proven = tuple[list[tuple[fmpq, fmpq, fmpq]], Binary, list[fmpq], list[fmpq], list[range]]


def _judge(enclosure: Enclosure, count: int, rank: int, request: Request) -> Proven | list[int]:
    """The leading pairs if their bounds are tight enough, or else the positions that need another step."""
    tolerance, lower, upper, pairs = (
        power(-request.accuracy),
        enclosure.lower,
        enclosure.upper,
        enclosure.pairs,
    )
    clusters = [
        cluster for cluster in enclosure.clusters(fmpq(1, 10**request.digits)) if cluster.start < count
    ]
    distances, errors, short = [], [], []
    for cluster in clusters:
        null, kept = cluster.start >= rank, range(cluster.start, min(cluster.stop, count))
        if not null and not all(k < rank and upper[k] - lower[k] <= tolerance * lower[k] for k in cluster):
            short += cluster
            continue
        distances += [enclosure.distance(k, cluster) for k in kept]
        alone = [abs(pairs[kept.start].length - 1)]
        skews = alone if len(kept) == 1 else skewness(stacked(pairs[kept.start : kept.stop]))
        own = distances[-len(kept) :]
        errors += map(axis_error, own, skews)
        stretch = root_above(upper[0] / lower[kept.stop - 1]) if request.stretched and not null else 0
        if max(errors[-len(kept) :]) > tolerance or stretch * max(own) > tolerance:
            short += cluster
    if short:
        return short
    values = [(lower[k], pairs[k].value, upper[k]) if k < rank else (fmpq(),) * 3 for k in range(count)]
    return values, stacked(pairs[:count]), distances, errors, clusters


def _of_zero(size: int, count: int) -> Spectrum:
    zero, axes = fmpq(), Binary(np.eye(count, size, dtype=np.int64).astype(object), np.array(0))
    return Spectrum(
        [(zero, zero, zero)] * count, axes, [zero] * count, [zero] * count, [range(size)], 0, (zero, zero)
    )
