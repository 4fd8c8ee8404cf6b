"""The trusted core: bounds on the eigenpairs of a symmetric matrix, from any guess at them.

Theorem.  Let S be real symmetric, d×d. Take any numbers τⱼ and vectors vⱼ (j = 1…d), any invertible diagonal
D, and any μ that makes each tⱼ = τⱼ + μ positive. With rⱼ = Svⱼ − τⱼvⱼ, let

    K² ≥ Σ ‖Dvⱼ‖²/tⱼ,    ρⱼ² ≥ ‖D⁻¹rⱼ‖²/tⱼ,    ηⱼ² = 2K²ρⱼ²,    gⱼ = 2√d·ηⱼ.

Suppose that Σ ηⱼ² ≤ 1/16, and that the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4. Then:

1. The eigenvalues of S can be paired with the τⱼ so that each is within gⱼ(1 + gⱼ)tⱼ of its own.
2. For x > τⱼ, the part of vⱼ along eigenvectors with λ ≥ x has length at most ηⱼ√((x + μ)tⱼ)/|x − τⱼ|.
   The same holds for x < τⱼ and λ ≤ x.

The proof is in docs/proof.md. D and μ make the bounds relative, so that small eigenvalues get their digits.

Nothing here knows how the guess was made: a bad one widens the bounds or is refused. All arithmetic is on
integers and rationals, and what is dropped from a number is added to its bound.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq

from reference.arrays import Array
from reference.certified.binary import Binary, power, roots
from reference.certified.integers import gram, product, shifted, squared_lengths
from reference.certified.matrices import ROUNDING, Symmetric

COARSE = 25  # bits of the vectors from which their near-orthogonality is shown


@dataclass(frozen=True)
class Guess:
    """Some pairs τⱼ = values[j]·2^(2·scales[j] − bits) and vⱼ = vectors[j]·2^−point, in Python integers."""

    values: Array
    scales: Array
    bits: int
    vectors: Array
    point: int


@dataclass(frozen=True)
class Pair:
    """One τ and v = vector·2^−point, with what was measured of them."""

    value: fmpq
    vector: Array
    point: int
    coarse: Array  # ⌊v·2^COARSE⌋
    length: fmpq  # ‖v‖²
    weighted: fmpq  # at least ‖Dv‖²
    residual: fmpq  # at least ‖D⁻¹r‖²


@dataclass(frozen=True)
class Enclosure:
    """lower[k] ≤ λₖ ≤ upper[k] for the eigenvalues in descending order, and the pairs in the same order."""

    pairs: list[Pair]
    lower: list[fmpq]
    upper: list[fmpq]
    eta2: list[fmpq]
    shift: fmpq

    def clusters(self, apart: fmpq) -> list[range]:
        """Chains of neighbours that are not proven to differ by more than `apart` times the larger."""
        size = len(self.pairs)
        cuts = [
            k for k in range(1, size) if self.lower[k - 1] - self.upper[k] > apart * abs(self.upper[k - 1])
        ]
        return [range(start, stop) for start, stop in pairwise([0, *cuts, size])]

    def distance(self, j: int, cluster: range) -> fmpq:
        """A bound on the distance from vⱼ to the span of its cluster's eigenvectors, by part 2."""
        tau, mu, nearest = self.pairs[j].value, self.shift, []
        if cluster.start > 0:
            nearest.append(self.lower[cluster.start - 1])
        if cluster.stop < len(self.pairs):
            nearest.append(self.upper[cluster.stop])
        return roots(self.eta2[j] * sum(((x + mu) * (tau + mu) / (x - tau) ** 2 for x in nearest), fmpq()))[1]


class Verifier:
    """Measures pairs against S, a few at a time, and proves what follows. D is diag(2^weights)."""

    def __init__(self, matrix: Symmetric, weights: Array) -> None:
        self._matrix, self._weights = matrix, weights
        self.pairs: dict[int, Pair] = {}

    def measure(self, places: list[int], guess: Guess) -> Array:
        """Put the guess's pairs at `places`. Returns nearly each D⁻¹rⱼ·2^(2·bits − scales[j]), as a row."""
        d, bits, V = self._matrix.size, guess.bits, guess.vectors
        C = self._matrix.rounded(self._weights, bits)  # D⁻¹SD⁻¹·2^bits
        tilt = self._weights - guess.scales[:, None]
        left = shifted(V, bits - guess.point + tilt)  # Dv·2^(bits − scale)
        right = shifted(V, bits - guess.point - tilt)  # D⁻¹v·2^(bits + scale)
        residuals: Array = product(left, C) - guess.values[:, None] * right
        coarse = shifted(V, COARSE - guess.point)
        lengths, residual_lengths = squared_lengths(V), squared_lengths(residuals)
        left_lengths = lengths if left is V else squared_lengths(left)
        for j, (place, value, scale) in enumerate(
            zip(places, guess.values, guess.scales.tolist(), strict=True)
        ):
            # Each entry of `left` and `right` is short by less than 1, and ‖a + b‖² ≤ 2‖a‖² + 2‖b‖².
            weighted = 2 * (left_lengths[j] + d)
            # The residual errs by (C's error)·(true left) + C·(left's error) + value·(right's error).
            dropped = 3 * ((ROUNDING * d) ** 2 * weighted + (d << C.bits) ** 2 * d + value**2 * d)
            self.pairs[place] = Pair(
                value=value * power(2 * scale - bits),
                vector=V[j].copy(),
                point=guess.point,
                coarse=_as_floats(coarse[j]),
                length=lengths[j] * power(-2 * guess.point),
                weighted=weighted * power(2 * scale - 2 * bits),
                residual=2 * (residual_lengths[j] + dropped) * power(2 * scale - 4 * bits),
            )
        return residuals

    def enclose(self, shift: fmpq) -> Enclosure | None:
        """Part 1 of the theorem with μ = shift, or None if its hypotheses are not met."""
        pairs, d = sorted(self.pairs.values(), key=lambda pair: pair.value, reverse=True), self._matrix.size
        if len(pairs) != d or pairs[-1].value + shift <= 0 or not _nearly_orthonormal(pairs):
            return None
        t = [pair.value + shift for pair in pairs]
        K2 = sum(roots(pair.weighted / tj)[1] ** 2 for pair, tj in zip(pairs, t, strict=True))
        eta = [roots(2 * K2 * pair.residual / tj)[1] for pair, tj in zip(pairs, t, strict=True)]
        eta2 = [x * x for x in eta]
        if 16 * sum(eta2, fmpq()) > 1:
            return None
        spread = 2 * roots(fmpq(d))[1]
        radii = [spread * x * (1 + spread * x) * tj for x, tj in zip(eta, t, strict=True)]
        lower = sorted((pair.value - radius for pair, radius in zip(pairs, radii, strict=True)), reverse=True)
        upper = sorted((pair.value + radius for pair, radius in zip(pairs, radii, strict=True)), reverse=True)
        return Enclosure(pairs, lower, upper, eta2, shift)


def stacked(pairs: list[Pair]) -> Binary:
    """The vectors as rows, with one exponent for all."""
    point = max(pair.point for pair in pairs)
    return Binary(np.array([shifted(pair.vector, point - pair.point) for pair in pairs]), np.array(-point))


def skewness(axes: Binary) -> list[fmpq]:
    """Σᵢ |vᵢᵀvⱼ − δᵢⱼ| for each row vⱼ of `axes`, which have one exponent."""
    unit, products = power(2 * int(axes.exponents)), gram(axes.ints)
    sums = zip(np.abs(products).sum(axis=1), products.diagonal(), strict=True)
    return [(total - own) * unit + abs(own * unit - 1) for total, own in sums]


def axis_error(distance: fmpq, skew: fmpq) -> fmpq:
    """A bound on the distance from v to a unit vector of a space, given its distance to that space.

    The projection p of v has |‖p‖ − 1| ≤ |‖p‖² − 1| ≤ |‖v‖² − 1| + distance², and skew ≥ |‖v‖² − 1|.
    """
    return distance + distance**2 + skew


def _as_floats(coarse: Array) -> Array:
    """Exact up to 2⁵³. A larger entry stays large, so `_nearly_orthonormal` refuses it."""
    try:
        return coarse.astype(np.int64).astype(np.float64)
    except OverflowError:
        return np.full(len(coarse), 2.0**63)


def _nearly_orthonormal(pairs: list[Pair]) -> bool:
    """Whether the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4.

    Lengths near 1 keep every partial sum below 2⁵³ (Cauchy–Schwarz), so the floats are exact. The largest row
    sum bounds the norm for the coarse vectors by 1/8. They are within d·2^−COARSE ≤ 1/32 of the true ones in
    the Frobenius norm, which adds at most 2·√(9/8)/32 + 1/32² < 1/8.
    """
    if 32 * len(pairs) > 2**COARSE or any(pair.length > 2 for pair in pairs):
        return False
    coarse = np.array([pair.coarse for pair in pairs])
    defects = (coarse @ coarse.T).astype(np.int64) - 4**COARSE * np.eye(len(pairs), dtype=np.int64)
    return bool(np.minimum(np.abs(defects), 4**COARSE >> 2).sum(axis=1).max() <= 4**COARSE >> 3)
