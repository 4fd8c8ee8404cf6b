"""Better eigenpairs from exact residuals. Nothing here is trusted.

A step is Newton's: vⱼ gains (vᵢᵀrⱼ)/(τⱼ − τᵢ) times each other vᵢ. The residual is exact and the correction is
in float64, so a step gains up to 50 bits. Pairs too close for that form a group, which is shifted, rescaled and
solved again (Ogita and Aishima 2018, 2019), or only made orthonormal while it looks like a tie.
"""

import math

import numpy as np

from reference.arrays import Array
from reference.certified.binary import Binary
from reference.certified.integers import gram, product, shifted
from reference.certified.start import BITS, Start
from reference.certified.verifier import Guess, Verifier

_SAFETY = 24  # a gap is trusted when it is this many bits above the residuals on either side
_PANEL = 2**16  # entries measured at a time, to stay in cache
_KEPT = 60  # bits taken from a float


class Refinement:
    """The current guess at all d pairs, in the integers of `Guess` and the floats of `Start`."""

    def __init__(self, start: Start, verifier: Verifier) -> None:
        self._verifier, self.scales, self.bits = verifier, start.scales, BITS
        self._tilt = start.weights - start.scales[:, None]
        self._span = int(np.abs(self._tilt).max())
        self._left = start.left.copy()
        self._right = start.right.copy() if self._span else self._left
        self._values = _integers(start.values, self.bits)
        self._vectors = self._vector_integers(start.left, start.right, self._tilt, 0)
        self._residuals = np.empty(self._vectors.shape)  # D⁻¹rⱼ/2^scales[j], in units of 2^_residual_units[j]
        self._residual_units = np.zeros(len(self.scales), np.int32)
        self._residual_bits = np.zeros(len(self.scales), np.int64)
        self.levels = np.zeros(len(self.scales))  # log₂ of how far each τⱼ/4^scales[j] may be off
        self._measure(np.arange(len(self.scales)))

    def order(self) -> list[int]:
        """The places of the pairs, by descending value."""
        pairs = self._verifier.pairs
        return sorted(pairs, key=lambda j: pairs[j].value, reverse=True)

    def improve(self, wanted: list[int], bits: int) -> None:
        """One step for the `wanted` pairs and any that are grouped with them, to a precision of `bits`."""
        self._raise_precision(bits)
        values = shifted(self._values, 2 * (self.scales - self.scales.min()))
        groups = self._groups(values, set(wanted))
        places = np.array([j for group in groups for j in group])
        # Floats hold the residuals, and so the corrections, in units of 2^level.
        level = math.ceil(self.levels[places].max())
        residuals = np.ldexp(self._residuals[places], self._residual_units[places, None] - level)
        coupling = residuals @ self._left.T
        gaps, gap_powers = self._gaps(values, places)
        mix, powers, rows = coupling / gaps, -gap_powers, np.arange(len(places))
        updates, turns, start = coupling[rows, places], [], 0
        lengths = [self._verifier.pairs[j].length for j in places.tolist()]
        stretch = [(int(length.p - length.q), 1 - length.q.bit_length()) for length in lengths]
        own = Binary(np.array([s[0] for s in stretch], object), np.array([s[1] for s in stretch]) - level - 1)
        fractions, powers[rows, places] = own.frexp()
        mix[rows, places] = -fractions
        for group in groups:
            inside, start = slice(start, start + len(group)), start + len(group)
            if len(group) == 1:
                continue
            if solved := self._solve_again(group, coupling[inside, group], values, level):
                turns.append((group, *solved))
                mix[inside, group] = 0
            else:
                mix[inside, group], powers[inside, group] = self._straightening(group, level)
        self._values[places] += _integers(updates, level + self.bits)
        stale = self._add(places, mix, powers, level) or turns
        for group, rotation, new_values in turns:
            self._vectors[group] = product(_integers(rotation, _KEPT), self._vectors[group]) >> _KEPT
            self._values[group] = new_values
        if stale:
            self._refresh_floats(places)
        self._measure(places)

    def _measure(self, places: Array) -> None:
        step = max(_PANEL // len(self.scales), 32)
        for start in range(0, len(places), step):
            part = places[start : start + step]
            guess = Guess(
                self._values[part], self.scales[part], self.bits, self._vectors[part], self.bits + self._span
            )
            self._residuals[part], self._residual_units[part] = self._verifier.measure(part.tolist(), guess)
        self._residual_bits[places] = self.bits
        pairs = map(self._verifier.pairs.__getitem__, places.tolist())
        self.levels[places] = [(pair.residual + pair.weighted) / 2 - 4 for pair in pairs] - 2 * self.scales[
            places
        ]

    def _raise_precision(self, bits: int) -> None:
        more = max(bits - self.bits, 0)
        self._values, self._vectors = shifted(self._values, more), shifted(self._vectors, more)
        self.bits += more

    def _groups(self, values: Array, wanted: set[int]) -> list[list[int]]:
        """The chains of pairs within reach of each other that hold a wanted pair."""
        reach = (
            np.minimum(self.levels + _SAFETY, self.levels / 2)
            + self.bits
            + 2 * (self.scales - self.scales.min())
        )
        radii = [1 << max(int(bits), 0) for bits in reach.tolist()]
        groups: list[list[int]] = []
        end = None
        for low, high, j in sorted(
            (v - r, v + r, j) for j, (v, r) in enumerate(zip(values, radii, strict=True))
        ):
            if end is None or low > end:
                groups.append([])
            groups[-1].append(j)
            end = high if end is None else max(end, high)
        return [group for group in groups if not wanted.isdisjoint(group)]

    def _gaps(self, values: Array, places: Array) -> tuple[Array, Array]:
        """(τⱼ − τᵢ)/4^max(scales) for j in `places` and every i, as floats times powers of two."""
        floats = Binary(self._values, np.array(-self.bits)).floats()
        ours, theirs = floats[places, None], floats
        if self._span:
            above = 2 * (self.scales - self.scales[places, None])
            ours, theirs = np.ldexp(ours, -np.maximum(above, 0)), np.ldexp(theirs, np.minimum(above, 0))
        gaps = ours - theirs
        powers = np.zeros(gaps.shape, np.int64)
        gaps[np.arange(len(places)), places] = 1e300
        j, i = np.nonzero(np.abs(gaps) <= 2.0**-4 * np.abs(ours) + 2.0**-200)  # where the floats cancel
        if len(j):
            scale = np.maximum(self.scales[i], self.scales[places[j]]) - self.scales.min()
            gaps[j, i], powers[j, i] = Binary(values[places[j]] - values[i], -self.bits - 2 * scale).frexp()
            gaps[gaps == 0] = 1
        return gaps, powers

    def _solve_again(
        self, group: list[int], coupling: Array, values: Array, level: int
    ) -> tuple[Array, Array] | None:
        """The rotation that diagonalises S within a group, and the new values; None while it looks like a tie."""
        top = int(self.scales[group].max())
        below, centre = self.scales[group] - top, values[group[len(group) // 2]]
        lift = 2 * (top - int(self.scales.min()))
        offsets = Binary(values[group] - centre, np.array(-self.bits - lift - level)).floats()
        block = np.ldexp(coupling + coupling.T, below[:, None] + below - 1) + np.diag(offsets)
        spread = np.abs(block - np.eye(len(group)) * block.diagonal().mean()).max()
        rounding = 4 + math.log2(len(self.scales)) - self._residual_bits[group].min()
        if spread <= 2.0 ** (max(self.levels[group].max() - _SAFETY + 4, rounding) - level):
            return None
        offsets, rotation = np.linalg.eigh(block)
        new_values = centre + _integers(offsets, level + self.bits + lift)
        return rotation.T, shifted(new_values, -lift - 2 * below)

    def _straightening(self, group: list[int], level: int) -> tuple[Array, Array]:
        """(I − VVᵀ)/2 for a group, in units of 2^level."""
        point = self.bits + self._span
        defects = gram(self._vectors[group])
        defects[np.diag_indices(len(group))] -= 1 << 2 * point
        apart = np.abs(self.scales[group] - self.scales[group, None])
        fractions, powers = Binary(defects, apart - 2 * point - level - 1).frexp()
        return -fractions, powers

    def _add(self, places: Array, mix: Array, powers: Array, level: int) -> bool:
        """Add mix[j, i]·2^(powers[j, i] + level − |scales[j] − scales[i]|) times vᵢ to each vⱼ.

        The rounding error of a large correction would undo what the other directions have gained, so those
        corrections are made in integers. Returns whether there were any, for the floats then lack them.
        """
        above = self.scales - self.scales[places, None] if self._span else np.zeros((1, 1), np.int64)
        fractions, powers = (parts := np.frexp(mix))[0], parts[1] + powers
        large = (powers > _SAFETY + 2) & (fractions != 0)
        small = np.ldexp(np.where(large, 0, fractions), np.maximum(powers, -1100).astype(np.int32))
        if self._span:
            left = np.ldexp(small, 2 * np.minimum(above, 0)) @ self._left
            right = np.ldexp(small, -2 * np.maximum(above, 0)) @ self._right
        else:
            left = right = small @ self._left
        tilt = self._tilt[places]
        vectors = self._vectors[places] + self._vector_integers(left, right, tilt, level)
        if large.any():
            j, i = np.flatnonzero(large.any(axis=1)), np.flatnonzero(large.any(axis=0))
            exponents = (powers + level - np.abs(above))[np.ix_(j, i)]
            point = _KEPT - int(exponents[large[np.ix_(j, i)]].min())
            exponents = np.where(large[np.ix_(j, i)], exponents + point, _KEPT)
            ints = _integers(np.where(large, fractions, 0)[np.ix_(j, i)], exponents)
            vectors[j] += shifted(product(ints, self._vectors[i]), -point)
        self._left[places] += np.ldexp(left, max(level, -1100))
        if self._span:
            self._right[places] += np.ldexp(right, max(level, -1100))
        # What is left of an entry that the correction cancels is noise, so a true zero comes out as zero.
        entries = (
            np.where(tilt >= 0, self._left[places], self._right[places]) if self._span else self._left[places]
        )
        j, i = np.nonzero(np.abs(entries) < 2.0**-40)
        if len(j) and not large.any():
            noise = np.abs(np.where(tilt >= 0, left, right)).max(axis=1)[j] * 2.0**-44
            fractions, powers = Binary(
                vectors[j, i], np.abs(tilt[j, i]) - self.bits - self._span - level
            ).frexp()
            cancelled = np.ldexp(np.abs(fractions), np.clip(powers, -200, 200)) < noise
            vectors[j[cancelled], i[cancelled]] = 0
        self._vectors[places] = vectors
        return bool(large.any())

    def _vector_integers(self, left: Array, right: Array, tilt: Array, level: int) -> Array:
        """Vectors, given as in `Start` and in units of 2^level. Each entry is taken from the form that has it."""
        if not self._span:
            return _integers(left, self.bits + level)
        return _integers(np.where(tilt >= 0, left, right), self.bits + level + self._span - np.abs(tilt))

    def _refresh_floats(self, places: Array) -> None:
        vectors, tilt, point = self._vectors[places], self._tilt[places], self.bits + self._span
        self._left[places] = Binary(vectors, tilt - point).floats()
        if self._span:
            self._right[places] = Binary(vectors, -tilt - point).floats()


def _integers(floats: Array, exponents: Array | int) -> Array:
    """Nearly floats·2^exponents, as Python integers that keep _KEPT bits of the largest."""
    top = math.frexp(np.abs(floats).max())[1]
    return shifted(np.ldexp(floats, _KEPT - top).astype(np.int64).astype(object), exponents + top - _KEPT)
