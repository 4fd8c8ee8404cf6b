"""Bounds on the eigenpairs of a symmetric matrix, from any guess at them.

Theorem.  Let S be real symmetric, d×d. Take any numbers τⱼ and vectors vⱼ (j = 1…d), any invertible diagonal
D, and any μ that makes each tⱼ = τⱼ + μ positive. With rⱼ = Svⱼ − τⱼvⱼ, let

    K² ≥ Σ ‖Dvⱼ‖²/tⱼ,    ρⱼ² ≥ ‖D⁻¹rⱼ‖²/tⱼ,    ηⱼ² = 2K²ρⱼ²,    gⱼ = 2√d·ηⱼ.

Suppose that Σ ηⱼ² ≤ 1/16, and that the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4. Then:

1. The eigenvalues of S can be paired with the τⱼ so that each is within gⱼ(1 + gⱼ)tⱼ of its own.
2. If x < τⱼ < y, the part of vⱼ along eigenvectors with λ ≤ x or λ ≥ y has length at most ηⱼ times the larger
   of √((z + μ)tⱼ)/|z − τⱼ| at z = x and z = y.

The proof is in docs/proof.md. D and μ make the bounds relative, so that small eigenvalues get their digits.

Nothing here knows how the guess was made: a bad one widens the bounds or is refused. Whatever is dropped
from a number is added to its bound.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.digits import WIDTH
from reference.certified.exact import CACHED_ENTRIES, Exact, total
from reference.certified.guess import Guess, overwritten
from reference.certified.matrices import Symmetric
from reference.certified.products import gram, rough_product, squared_lengths
from reference.certified.ratios import up

COARSE = 25  # bits of the vectors from which their near-orthogonality is shown
_MARGIN = 1 + 2.0**-20  # covers the rounding of a floating-point norm, of up to 2³⁰ terms


class Pairs(NamedTuple):
    """A guess, with ‖Dvⱼ‖² ≤ 2^weighted[j] and ‖D⁻¹rⱼ‖² ≤ 2^residual[j], both times 4^scales[j].

    The rest is for whoever improves the guess, and is no part of the proof: row j of `approx_residuals` times
    2^approx_units[j] is D⁻¹rⱼ/2^scales[j], which was worked out to about `bits[j]` bits.
    """

    guess: Guess
    weighted: Array
    residual: Array
    approx_residuals: Array
    approx_units: Array
    bits: Array

    def replaced(self, places: Array, newer: "Pairs") -> "Pairs":
        """These pairs, with the newer ones at `places`, which ascend."""
        if len(places) == len(self.bits):
            return newer
        arrays = (overwritten(old, places, new) for old, new in zip(self[1:], newer[1:], strict=True))
        return Pairs(self.guess.replaced(places, newer.guess), *arrays)


@dataclass(frozen=True)
class Enclosure:
    """lower[k] ≤ λₖ ≤ upper[k] for the eigenvalues in descending order. Pair order[k] has the value tau[k].

    These and μ count in units of 2^unit.
    """

    order: list[int]
    lower: list[int]
    tau: list[int]
    upper: list[int]
    mu: int
    eta2: list[int]  # ηₖ² = 2^eta2[k]
    unit: int

    def clusters(self, parts: int) -> list[range]:
        """Chains of neighbours that are not proven to differ by more than one part in `parts`."""
        lower, upper, d = self.lower, self.upper, len(self.tau)
        cuts = [k for k in range(1, d) if (lower[k - 1] - upper[k]) * parts > abs(upper[k - 1])]
        return [range(start, stop) for start, stop in pairwise([0, *cuts, d])]

    def distance(self, k: int, cluster: range, point: int) -> int:
        """A bound, in units of 2^−point, on the distance from vₖ to its cluster's span, by part 2."""
        tau, mu, square = self.tau[k], self.mu, 0
        above = [self.lower[cluster.start - 1]] if cluster.start else []
        for z in above + self.upper[cluster.stop : cluster.stop + 1]:
            square = max(square, up((z + mu) * (tau + mu), self.eta2[k] + 2 * point) // (z - tau) ** 2)
        return math.isqrt(square) + 1


def measure(matrix: Symmetric, guess: Guess, bits: Array) -> Pairs:
    """Bound the residuals of the guess's pairs, each worked out to about so many bits."""
    count, d = guess.entries.shape
    weighted, residual, units = np.empty((3, count), np.int64)
    residuals, step = np.empty((count, d)), max(CACHED_ENTRIES // d, 256)
    cuts = sorted({*range(0, count, step), *(np.flatnonzero(bits[1:] != bits[:-1]) + 1).tolist(), count})
    for start, stop in pairwise(cuts):
        part = slice(start, stop)
        found = _measure(matrix, guess if stop - start == count else guess[part], int(bits[start]))
        weighted[part], residual[part], residuals[part], units[part] = found
    return Pairs(guess, weighted, residual, residuals, units, bits)


def _measure(matrix: Symmetric, guess: Guess, bits: int) -> tuple[Array, Array, Array, int]:
    """With C = D⁻¹SD⁻¹ and θ = τ/4^scale, the residual D⁻¹r/2^scale is C·left − θ·right."""
    C, bits_of_C = matrix.rounded(guess.weights, bits)
    left, right, thetas = guess.left, guess.right, Exact.of(guess.values[:, None], -guess.point)
    image, image_error = rough_product(left, C, 2 - bits)
    unit = 2 - bits - WIDTH
    R, exponent = total([image, -thetas * right], unit).leading()

    # Each error below is the exponent of a bound on the length of a row. Entries under 2^e give e + root.
    log_d = (matrix.size - 1).bit_length()
    root = (log_d + 1) // 2
    sides = [root - guess.point] if guess.graded else []  # the rounding of `left` and of `right`
    weighted = _log_squared_lengths(*left.leading(), sides)
    errors = [
        image_error + root,
        unit + root,
        # C's error has norm at most d·2^−bits, and `left` is no longer than the bound on the true one.
        log_d - bits_of_C + (int(weighted.max()) + 1) // 2,
        # The true C is semidefinite with no entry above 1, so its norm is at most d.
        *(side + log_d for side in sides),
        *(side + thetas.top for side in sides),
    ]
    return weighted, _log_squared_lengths(R, exponent, errors), R, exponent


def enclose(pairs: Pairs, shift: int) -> Enclosure | None:
    """Part 1 of the theorem with μ = 2^shift, or None if its hypotheses are not met."""
    guess, (count, d) = pairs.guess, pairs.guess.entries.shape
    values, unit = guess.common_values()
    values, unit = (values << max(unit - shift, 0)).tolist(), min(unit, shift)
    order = sorted(range(count), key=values.__getitem__, reverse=True)
    tau, mu = [values[j] for j in order], 1 << (shift - unit)
    if count != d or tau[-1] + mu <= 0:
        return None
    # 2^log_t[k] ≤ tₖ/4^scale, so the scales cancel in each of the theorem's quotients.
    log_t = np.array([(x + mu).bit_length() - 1 + unit for x in tau]) - 2 * guess.scales[order]
    K2 = _log_sum((pairs.weighted[order] - log_t).tolist())
    eta2 = (1 + K2 + pairs.residual[order] - log_t).tolist()
    if _log_sum(eta2) > -4 or not _nearly_orthonormal(guess.vectors):
        return None
    log_g = [(_log(4 * d) + x + 1) // 2 for x in eta2]
    radii = [up(tau[k] + mu, log_g[k]) + up(tau[k] + mu, 2 * log_g[k]) for k in range(d)]
    lower = sorted((tau[k] - radii[k] for k in range(d)), reverse=True)
    upper = sorted((tau[k] + radii[k] for k in range(d)), reverse=True)
    return Enclosure(order, lower, tau, upper, mu, eta2, unit)


def axis_errors(axes: Exact, distances: list[int], clusters: list[range], point: int) -> list[int]:
    """Bounds on the distance from each axis to a unit vector of a space, given its distance δ to that space.

    All count in units of 2^−point. The projection p of v has |‖p‖ − 1| ≤ |‖p‖² − 1| ≤ |‖v‖² − 1| + δ². The
    bound has Σᵢ |vᵢᵀvⱼ − δᵢⱼ| over the cluster for its first term, and so covers the angles within it too.
    """
    moved = 0
    if not isinstance(axes.exponent, int) or axes.exponent < -point:
        axes, moved = axes.rounded(-point), math.isqrt(axes.shape[1]) + 1  # the bounds are made for these
    lengths = squared_lengths(axes) << (2 * (int(axes.exponent) + point))
    skews = [up(abs(length - (1 << (2 * point))), -point) for length in lengths]
    for cluster in clusters:
        kept = slice(cluster.start, cluster.stop)
        if len(skews[kept]) > 1:
            skews[kept] = _skews(axes[kept], point)
    distances = [distance + moved for distance in distances]
    return [x + up(x * x, -point) + skew + moved for x, skew in zip(distances, skews, strict=True)]


def _skews(axes: Exact, point: int) -> list[int]:
    """Bounds on Σᵢ |vᵢᵀvⱼ − δᵢⱼ| for each row vⱼ, in units of 2^−point."""
    finer = len(axes).bit_length()  # so that rounding a whole row costs under one unit
    defects = total([gram(axes.T), -Exact.identity(len(axes))], -point - finer)
    sizes = Exact(np.abs(defects.slices), defects.exponent + point + finer)  # |Σ slices| ≤ Σ |slices|
    return [up(size, -finer) + 1 for size in sizes.sum(axis=1).integers()]


@np.errstate(over="ignore", invalid="ignore")
def _nearly_orthonormal(vectors: Exact) -> bool:
    """Whether the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4.

    The coarse vectors are integers. If the test passes, each diagonal entry is a sum of squares that came out
    under 2⁵³, so it is exact, and by Cauchy–Schwarz so is every other entry. The largest row sum then bounds
    the norm for the coarse vectors by 1/8. They are within d·2^−COARSE ≤ 1/32 of the true ones in the
    Frobenius norm, which adds at most 2·√(9/8)/32 + 1/32² < 1/8.
    """
    coarse = np.rint((vectors << COARSE).floats())
    defects = coarse @ coarse.T
    defects.flat[:: len(coarse) + 1] -= 4**COARSE
    # A sum of integers is exact below 2⁵³, and one that passes 2⁵³ fails the test however it is rounded.
    return 32 * len(coarse) <= 2**COARSE and bool(np.abs(defects).sum(axis=1).max() <= 4**COARSE // 8)


def _log_squared_lengths(rows: Array, exponent: int, errors: list[int]) -> Array:
    """For each row of `Exact.leading`, a k with (its true length + Σ 2^errors)² ≤ 2^k."""
    errors = [*errors, exponent - 66 + (rows.shape[1].bit_length() + 1) // 2]  # the digits left out of it
    top = max(exponent, *errors)
    own, *others = (2.0 ** max(x - top, -200) for x in (exponent, *errors))  # raised, so as not to underflow
    lengths = own * np.sqrt(np.einsum("ij,ij->i", rows, rows)) + sum(others)
    return np.asarray(np.frexp(lengths * lengths * _MARGIN)[1] + np.int64(2 * top))


def _log(x: int) -> int:
    """The least k with x ≤ 2^k."""
    return (x - 1).bit_length()


def _log_sum(exponents: list[int]) -> int:
    """The least k with Σ 2^exponent ≤ 2^k."""
    least = min(exponents)
    return least + _log(sum(1 << (exponent - least) for exponent in exponents))
