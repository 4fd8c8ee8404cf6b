"""Refine a guess until the verifier proves what was asked of it."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reference.certified.basis import Basis
from reference.certified.binary import Binary
from reference.certified.integers import up
from reference.certified.matrices import Symmetric
from reference.certified.newton import improve
from reference.certified.scatter import Progress
from reference.certified.start import Start, approx_flat, approx_graded
from reference.certified.verifier import Enclosure, Verifier, axis_error, skewness

MOST_WORKING_BITS = 2**17
MOST_MATRIX_BITS = 2**34  # of one matrix at the working precision: 2 GiB
_CLEAR = 2.0**-36  # float64 resolves an eigenvalue that is this much of the largest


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
    """The leading eigenpairs, proven. Values count in units of 2^unit, and the rest in those of the axes."""

    values: list[tuple[int, int, int]]  # a lower bound, an estimate and an upper bound
    trace: tuple[int, int]  # a lower and an upper bound
    unit: int
    axes: Binary
    distances: list[int]  # to the span of the cluster
    errors: list[int]  # those of `axis_error`
    clusters: list[range]
    rank: int


@np.errstate(under="ignore")  # a guess may underflow, whatever the caller has set
def solve(matrix: Symmetric, request: Request) -> Spectrum:
    """The eigenpairs that were requested, or for a share, enough of them to hold it."""
    flat, asked = approx_flat(matrix), request.asked
    if not flat.values[0] > 0:
        return _of_zero(matrix, asked if isinstance(asked, int) else 1)
    if isinstance(asked, int):
        return _leading(matrix, flat, asked, request)
    short = flat.values.cumsum() < (float(asked) + 1e-9) * flat.values.sum()
    spectrum = _leading(matrix, flat, min(int(short.sum()) + 1, matrix.most_rank), request)
    retained = sum(low for low, _, _ in spectrum.values)
    if len(spectrum.values) >= spectrum.rank or retained >= asked * spectrum.trace[1]:
        return spectrum
    return _leading(matrix, flat, spectrum.rank, request)


def check_precision(bits: int, size: int) -> None:
    if bits > (most := min(MOST_WORKING_BITS, MOST_MATRIX_BITS // size**2)):
        raise ValueError(
            f"this needs a working precision of {bits:,} bits or more, past the limit of {most:,} for "
            f"{size:,} components: ask for fewer digits or components, or narrow the range of the data"
        )


def _leading(matrix: Symmetric, flat: Start, count: int, request: Request) -> Spectrum:
    resolved = flat.values[min(count, matrix.most_rank) - 1] > _CLEAR * flat.values[0]
    for start in filter(None, (None if resolved else approx_graded(matrix), flat)):
        if spectrum := _refine(matrix, start, count, request):
            return spectrum
    raise ArithmeticError("the eigenvectors did not converge, so nothing is proven: please report these data")


def _refine(matrix: Symmetric, start: Start, count: int, request: Request) -> Spectrum | None:
    """None if the steps stop gaining."""
    basis = Basis(start, Verifier(matrix, start.weights))
    # A clear last eigenvalue will be proven positive along the way, which settles the rank at no cost.
    rank = matrix.most_rank if start.values[matrix.most_rank - 1] > _CLEAR * start.values[0] else matrix.rank
    idle_steps, best = 0, 0.0
    while idle_steps < 8:
        order, levels = basis.order(), basis.levels.tolist()
        wanted, smallest = order[:count], basis.values[order[min(count, rank) - 1]]
        # The bits by which the smallest wanted value lies beneath its scale are lost, and must be made up.
        lost = basis.bits - max(smallest, 0).bit_length()
        if smallest > 0 and -max(levels[j] for j in wanted) - lost > request.accuracy:
            shift = 2 * int(basis.scales[order[min(count, rank) - 1]]) - lost - 1  # just under that value
            wanted = order
            if enclosure := basis.verifier.enclose(shift):
                rank = rank if enclosure.lower[rank - 1] > 0 else matrix.rank
                trace = matrix.trace(max(basis.bits, request.accuracy + 24))
                outcome = _judge(enclosure, count, rank, trace, request)
                if isinstance(outcome, Spectrum):
                    return outcome
                wanted = [order[k] for k in outcome]
        # A step gains 50 bits, and the next needs to see 50 more, unless this one should be the last.
        reached, enough = (
            math.floor(-max(levels[j] for j in wanted)),
            request.accuracy + 44 + max(lost - 12, 0),
        )
        bits = reached + 105 if reached + 30 > enough else min(reached + 105, enough)
        check_precision(bits, matrix.size)
        if request.progress:
            request.progress("refining", max(min(reached, enough - 1), 0), enough)
        idle_steps, best = (0, -sum(levels)) if -sum(levels) > best + 4 else (idle_steps + 1, best)
        basis.widen(bits)
        improve(basis, wanted)
    return None


def _judge(
    enclosure: Enclosure, count: int, rank: int, trace: tuple[int, int, int], request: Request
) -> Spectrum | list[int]:
    """The leading pairs if their bounds are tight enough, or else the positions that need another step."""
    lower, upper, point, accuracy = enclosure.lower, enclosure.upper, enclosure.point, request.accuracy
    clusters = [cluster for cluster in enclosure.clusters(10**request.digits) if cluster.start < count]
    distances: list[int] = []
    errors: list[int] = []
    short: list[int] = []
    for cluster in clusters:
        null, kept = cluster.start >= rank, slice(cluster.start, min(cluster.stop, count))
        if not null and not all(k < rank and upper[k] - lower[k] << accuracy <= lower[k] for k in cluster):
            short += cluster
            continue
        own, first = (
            [enclosure.distance(k, cluster) for k in range(kept.start, kept.stop)],
            enclosure.pairs[kept.start],
        )
        alone = up(abs(first.stretch), point - 2 * first.point)
        skews = skewness(enclosure.vectors(kept), point) if own[1:] else [alone]
        distances += own
        errors += [axis_error(distance, skew, point) for distance, skew in zip(own, skews, strict=True)]
        worst = max(errors[-len(own) :])
        if request.stretched and not null:
            worst = max(worst, max(own) * math.isqrt(upper[0] // lower[kept.stop - 1]))
        if worst << accuracy > 1 << point:
            short += cluster
    if short:
        return short
    values = [(lower[k], enclosure.tau[k], upper[k]) if k < rank else (0, 0, 0) for k in range(count)]
    low, high, unit = trace
    total = -up(-low, unit - enclosure.unit), up(high, unit - enclosure.unit)
    axes = Binary(enclosure.vectors(slice(count)), np.array(-point))
    return Spectrum(values, total, enclosure.unit, axes, distances, errors, clusters, rank)


def _of_zero(matrix: Symmetric, count: int) -> Spectrum:
    if matrix.rank:
        raise ArithmeticError("LAPACK found no positive eigenvalue where there is one, so nothing is proven")
    axes = Binary(np.eye(count, matrix.size, dtype=np.int64).astype(object), np.array(0))
    return Spectrum([(0, 0, 0)] * count, (0, 0), 0, axes, [0] * count, [0] * count, [range(matrix.size)], 0)
