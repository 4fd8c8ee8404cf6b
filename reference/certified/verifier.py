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
integers and rationals, and what is dropped from a number is added to its bound.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq

from reference.arrays import Array
from reference.certified.binary import Binary, magnitude, power, root_above
from reference.certified.integers import Factor, gram, shifted, squared_lengths
from reference.certified.matrices import ROUNDING, Symmetric
from reference.certified.residuals import leading_bits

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
    coarse: Array | None  # ⌊v·2^COARSE⌋, unless v is far too long
    length: fmpq  # ‖v‖²
    weighted: int  # ‖Dv‖² ≤ 2^weighted
    residual: int  # ‖D⁻¹r‖² ≤ 2^residual


@dataclass(frozen=True)
class Enclosure:
    """lower[k] ≤ λₖ ≤ upper[k] for the eigenvalues in descending order, and the pairs in the same order."""

    pairs: list[Pair]
    lower: list[fmpq]
    upper: list[fmpq]
    eta: list[fmpq]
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
        ratios = [(x + mu) * (tau + mu) / (x - tau) ** 2 for x in nearest]
        return self.eta[j] * root_above(max(ratios, default=fmpq()))


class Verifier:
    """Measures pairs against S, a few at a time, and proves what follows. D is diag(2^weights)."""

    def __init__(self, matrix: Symmetric, weights: Array) -> None:
        self._matrix, self._weights = matrix, weights
        self.pairs: dict[int, Pair] = {}

    def measure(self, places: list[int], guess: Guess) -> tuple[Array, int]:
        """Put the guess's pairs at `places`. Returns rows R and an e with R[j]·2^e near D⁻¹rⱼ/2^scales[j]."""
        d, bits, V = self._matrix.size, guess.bits, Factor(guess.vectors)
        C, lift = self._matrix.rounded(self._weights, bits)  # C·2^lift is D⁻¹SD⁻¹·2^bits
        tilt = self._weights - guess.scales[:, None]
        left = V.shifted(bits - guess.point + tilt)  # Dv·2^(bits − scale)
        right = V.shifted(bits - guess.point - tilt)  # D⁻¹v·2^(bits + scale)
        R, exponent = leading_bits(left, C, lift, guess.values, right)
        largest = np.abs(R).max(axis=1).tolist()
        lengths = squared_lengths(V)
        left_lengths = lengths if left is V else squared_lengths(left)
        coarse = shifted(V.ints, COARSE - guess.point)
        for j, (place, value, scale) in enumerate(
            zip(places, guess.values, guess.scales.tolist(), strict=True)
        ):
            length = lengths[j] * power(-2 * guess.point)
            # Each entry of `left`, `right` and R is short by less than 1, and ‖a + b‖² ≤ 2‖a‖² + 2‖b‖².
            weighted = 2 * (left_lengths[j] + d)
            found = d * (largest[j] + 1 << exponent) ** 2
            # The residual errs by (C's error)·(true left) + C·(left's error) + value·(right's error).
            dropped = 3 * ((ROUNDING * d) ** 2 * weighted + (d << C.bits + lift) ** 2 * d + value**2 * d)
            self.pairs[place] = Pair(
                value=value * power(2 * scale - bits),
                vector=V.ints[j].copy(),
                point=guess.point,
                coarse=coarse[j].astype(np.float64) if length <= 2 else None,
                length=length,
                weighted=(weighted - 1).bit_length() + 2 * scale - 2 * bits,
                residual=(2 * (found + dropped) - 1).bit_length() + 2 * scale - 4 * bits,
            )
        return R, exponent - 2 * bits

    def enclose(self, shift: fmpq) -> Enclosure | None:
        """Part 1 of the theorem with μ = shift, or None if its hypotheses are not met."""
        pairs, d = sorted(self.pairs.values(), key=lambda pair: pair.value, reverse=True), self._matrix.size
        if len(pairs) != d or pairs[-1].value + shift <= 0 or not _nearly_orthonormal(pairs):
            return None
        t = [pair.value + shift for pair in pairs]
        inverses = [magnitude(1 / tj) for tj in t]  # 1/tⱼ < 2^inverses[j]
        K2 = sum(power(pair.weighted + inverse) for pair, inverse in zip(pairs, inverses, strict=True))
        eta = [
            root_above(K2 * power(1 + pair.residual + inverse))
            for pair, inverse in zip(pairs, inverses, strict=True)
        ]
        if 16 * sum(x * x for x in eta) > 1:
            return None
        factor = root_above(fmpq(4 * d))
        radii = [g * (1 + g) * tj for g, tj in zip((factor * x for x in eta), t, strict=True)]
        lower = sorted((pair.value - radius for pair, radius in zip(pairs, radii, strict=True)), reverse=True)
        upper = sorted((pair.value + radius for pair, radius in zip(pairs, radii, strict=True)), reverse=True)
        return Enclosure(pairs, lower, upper, eta, shift)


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


def _nearly_orthonormal(pairs: list[Pair]) -> bool:
    """Whether the matrix of the |vᵢᵀvⱼ − δᵢⱼ| has 2-norm at most 1/4.

    Lengths near 1 keep every partial sum below 2⁵³ (Cauchy–Schwarz), so the floats are exact. The largest row
    sum bounds the norm for the coarse vectors by 1/8. They are within d·2^−COARSE ≤ 1/32 of the true ones in
    the Frobenius norm, which adds at most 2·√(9/8)/32 + 1/32² < 1/8.
    """
    if 32 * len(pairs) > 2**COARSE or any(pair.coarse is None for pair in pairs):
        return False
    coarse = np.array([pair.coarse for pair in pairs])
    defects = (coarse @ coarse.T).astype(np.int64) - 4**COARSE * np.eye(len(pairs), dtype=np.int64)
    return bool(np.minimum(np.abs(defects), 4**COARSE >> 2).sum(axis=1).max() <= 4**COARSE >> 3)
