"""The trusted core: bounds on the eigenpairs of a symmetric matrix, from any guess at them.

Theorem.  Let S be real symmetric, d×d. Take any numbers τⱼ and vectors vⱼ (j = 1…d), any invertible diagonal
D, and any μ that makes each tⱼ = τⱼ + μ positive. With rⱼ = Svⱼ − τⱼvⱼ, let

    K² ≥ Σ ‖Dvⱼ‖²/tⱼ,    ρⱼ² ≥ ‖D⁻¹rⱼ‖²/tⱼ,    ηⱼ² = 2K²ρⱼ²,    gⱼ = 2√d·ηⱼ.

Suppose that Σ ηⱼ² ≤ 1/16, and that the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4. Then:

1. The eigenvalues of S can be paired with the τⱼ so that each is within gⱼ(1 + gⱼ)tⱼ of its own.
2. If x < τⱼ < y, the part of vⱼ along eigenvectors with λ ≤ x or λ ≥ y has length at most ηⱼ times the larger
   of √((z + μ)tⱼ)/|z − τⱼ| at z = x and z = y.

The proof is in docs/proof.md. D and μ make the bounds relative, so that small eigenvalues get their digits.

Nothing here knows how the guess was made: a bad one widens the bounds or is refused. All arithmetic is on
integers, and whatever is dropped from a number is added to its bound.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.integers import Factor, gram, shifted, squared_lengths, up
from reference.certified.matrices import ROUNDING, Symmetric
from reference.certified.residuals import leading_bits

COARSE = 25  # bits of the vectors from which their near-orthogonality is shown


class Guess(NamedTuple):
    """Some pairs τⱼ = values[j]·2^(2·scales[j] − bits) and vⱼ = vectors[j]·2^−point, in Python integers."""

    values: Array
    scales: Array
    bits: int
    vectors: Array
    point: int


class Pair(NamedTuple):
    """One τ = value·2^unit and v = vector·2^−point, with what was measured of them."""

    value: int
    unit: int
    vector: Array
    point: int
    stretch: int  # (‖v‖² − 1)·4^point
    weighted: int  # ‖Dv‖² ≤ 2^weighted
    residual: int  # ‖D⁻¹r‖² ≤ 2^residual


@dataclass(frozen=True)
class Enclosure:
    """lower[k] ≤ λₖ ≤ upper[k] for the eigenvalues in descending order, and the pairs in the same order.

    These, the τ and μ count in units of 2^unit. Vectors, and distances between them, count in 2^−point.
    """

    pairs: list[Pair]
    lower: list[int]
    tau: list[int]
    upper: list[int]
    mu: int
    eta2: list[int]  # ηⱼ² = 2^eta2[j]
    unit: int
    point: int

    def clusters(self, parts: int) -> list[range]:
        """Chains of neighbours that are not proven to differ by more than one part in `parts`."""
        lower, upper, d = self.lower, self.upper, len(self.pairs)
        cuts = [k for k in range(1, d) if (lower[k - 1] - upper[k]) * parts > abs(upper[k - 1])]
        return [range(start, stop) for start, stop in pairwise([0, *cuts, d])]

    def distance(self, j: int, cluster: range) -> int:
        """A bound on the distance from vⱼ to the span of its cluster's eigenvectors, by part 2."""
        tau, mu, square = self.tau[j], self.mu, 0
        for z in self.lower[: cluster.start][-1:] + self.upper[cluster.stop :][:1]:
            square = max(square, up((z + mu) * (tau + mu), self.eta2[j] + 2 * self.point) // (z - tau) ** 2)
        return isqrt(square) + 1

    def vectors(self, part: slice) -> Array:
        return np.array([shifted(pair.vector, self.point - pair.point) for pair in self.pairs[part]])


class Verifier:
    """Measures pairs against S, a few at a time, and proves what follows. D is diag(2^weights)."""

    def __init__(self, matrix: Symmetric, weights: Array) -> None:
        self._matrix, self._weights = matrix, weights
        self.pairs: dict[int, Pair] = {}

    def measure(self, places: list[int], guess: Guess) -> tuple[Array, int]:
        """Put the guess's pairs at `places`. Returns R and e, with R[j]·2^e near D⁻¹rⱼ/2^scales[j]."""
        d, bits, V = self._matrix.size, guess.bits, Factor(guess.vectors)
        C, lift = self._matrix.rounded(self._weights, bits)  # C·2^lift is D⁻¹SD⁻¹·2^bits
        tilt = self._weights - guess.scales[:, None]
        left = V.shifted(tilt + (bits - guess.point))  # Dv·2^(bits − scale)
        right = V.shifted(bits - guess.point - tilt)  # D⁻¹v·2^(bits + scale)
        R, exponent = leading_bits(left, C, lift, guess.values, right)
        largest, lengths = np.abs(R).max(axis=1).tolist(), squared_lengths(V)
        left_lengths = lengths if left is V else squared_lengths(left)
        for j, (value, scale) in enumerate(zip(guess.values, guess.scales.tolist(), strict=True)):
            # Each entry of `left`, `right` and R is short by less than 1, and ‖a + b‖² ≤ 2‖a‖² + 2‖b‖².
            weighted = 2 * (left_lengths[j] + d)
            found = d * (largest[j] + 1 << exponent) ** 2
            # R errs by (C's error)·(true left) + C·(left's error) + value·(right's error).
            dropped = 3 * ((ROUNDING * d) ** 2 * weighted + (d << C.bits + lift) ** 2 * d + value**2 * d)
            self.pairs[places[j]] = Pair(
                value=value,
                unit=2 * scale - bits,
                vector=V.ints[j].copy(),
                point=guess.point,
                stretch=lengths[j] - (1 << 2 * guess.point),
                weighted=_log(weighted) + 2 * scale - 2 * bits,
                residual=_log(2 * (found + dropped)) + 2 * scale - 4 * bits,
            )
        return R, exponent - 2 * bits

    def enclose(self, shift: int) -> Enclosure | None:
        """Part 1 of the theorem with μ = 2^shift, or None if its hypotheses are not met."""
        d, unit = self._matrix.size, min(shift, *(pair.unit for pair in self.pairs.values()))
        pairs = sorted(self.pairs.values(), key=lambda pair: -pair.value << pair.unit - unit)
        tau, mu = [pair.value << pair.unit - unit for pair in pairs], 1 << shift - unit
        if len(pairs) != d or tau[-1] + mu <= 0 or not _nearly_orthonormal(pairs):
            return None
        log_t = [(x + mu).bit_length() - 1 + unit for x in tau]  # 2^log_t[j] ≤ tⱼ
        K2 = _log_sum([pairs[j].weighted - log_t[j] for j in range(d)])
        eta2 = [1 + K2 + pairs[j].residual - log_t[j] for j in range(d)]
        if _log_sum(eta2) > -4:
            return None
        log_g = [(_log(4 * d) + x + 1) // 2 for x in eta2]
        radii = [up(tau[j] + mu, log_g[j]) + up(tau[j] + mu, 2 * log_g[j]) for j in range(d)]
        lower = sorted((tau[j] - radii[j] for j in range(d)), reverse=True)
        upper = sorted((tau[j] + radii[j] for j in range(d)), reverse=True)
        return Enclosure(pairs, lower, tau, upper, mu, eta2, unit, max(pair.point for pair in pairs))


def skewness(vectors: Array, point: int) -> list[int]:
    """Bounds on Σᵢ |vᵢᵀvⱼ − δᵢⱼ| for each row vⱼ. They and the rows count in units of 2^−point."""
    defects = gram(vectors)
    defects[np.diag_indices(len(vectors))] -= 1 << 2 * point
    return [up(total, -point) for total in np.abs(defects).sum(axis=1)]


def axis_error(distance: int, skew: int, point: int) -> int:
    """A bound on the distance from v to a unit vector of a space, given its distance to that space.

    The projection p of v has |‖p‖ − 1| ≤ |‖p‖² − 1| ≤ |‖v‖² − 1| + distance², and skew ≥ |‖v‖² − 1|.
    """
    return distance + up(distance**2, -point) + skew


def _nearly_orthonormal(pairs: list[Pair]) -> bool:
    """Whether the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4.

    Lengths near 1 keep every partial sum below 2⁵³ (Cauchy–Schwarz), so the floats are exact. The largest row
    sum bounds the norm for the coarse vectors by 1/8. They are within d·2^−COARSE ≤ 1/32 of the true ones in
    the Frobenius norm, which adds at most 2·√(9/8)/32 + 1/32² < 1/8.
    """
    if 32 * len(pairs) > 2**COARSE or any(pair.stretch > 1 << 2 * pair.point for pair in pairs):
        return False
    coarse = np.array([shifted(pair.vector, COARSE - pair.point).astype(np.float64) for pair in pairs])
    defects = coarse @ coarse.T
    defects.flat[:: len(pairs) + 1] -= 4**COARSE
    # A sum of integers is exact below 2⁵³, and one that passes 2⁵³ fails the test however it is rounded.
    return bool(np.abs(defects).sum(axis=1).max() <= 4**COARSE // 8)


def _log(x: int) -> int:
    """The least k with x ≤ 2^k."""
    return (x - 1).bit_length()


def _log_sum(exponents: list[int]) -> int:
    """The least k with Σ 2^exponent ≤ 2^k."""
    least = min(exponents)
    return least + _log(sum(1 << exponent - least for exponent in exponents))
