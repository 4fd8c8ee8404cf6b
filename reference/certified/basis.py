"""The current guess at all the eigenpairs, and the moves that change it. Nothing here is trusted."""

import math
from typing import NamedTuple

import numpy as np

from reference.arrays import Array
from reference.certified.binary import Binary
from reference.certified.integers import gram, product, shifted
from reference.certified.start import BITS, Start
from reference.certified.verifier import Guess, Verifier

QUIET = 26  # log₂ of the largest correction, over the residuals, that is safe to make in floats
_PANEL = 2**16  # entries measured at a time, to stay in cache
_KEPT = 60  # bits taken from a float


class Entries(NamedTuple):
    """Some entries of a matrix, of any size: fractions·2^powers at [rows, columns]."""

    rows: Array
    columns: Array
    fractions: Array
    powers: Array


class Basis:
    """The pairs in the integers of `Guess`, with a copy in the floats of `Start`. A pair keeps its place."""

    def __init__(self, start: Start, verifier: Verifier) -> None:
        size = len(start.values)
        self.verifier, self.scales, self.bits = verifier, start.scales, BITS
        self._tilt = start.weights - start.scales[:, None]
        self._span = int(np.abs(self._tilt).max())
        self._left = start.left.copy()
        self._right = start.right.copy() if self._span else self._left
        self.values = integers(start.values, BITS)
        self._vectors = self._as_integers(start.left, start.right, slice(None), 0)
        self._residuals, self._residual_units = np.empty((size, size)), np.empty(size, np.int32)
        self.measured_bits = np.empty(size)
        self.levels = np.empty(size)  # log₂ of how far each τⱼ/4^scales[j] may be off
        self.measure(np.arange(size))

    @property
    def graded(self) -> bool:
        return self._span > 0

    @property
    def _point(self) -> int:
        return self.bits + self._span

    def order(self) -> list[int]:
        """The places of the pairs, by descending value."""
        return sorted(range(len(self.values)), key=self.common_values().tolist().__getitem__, reverse=True)

    def common_values(self) -> Array:
        """The τⱼ as integers, in units of 2^(2·min(scales) − bits)."""
        return self.values << 2 * (self.scales - self.scales.min()) if self.graded else self.values

    def coupling(self, places: Array, level: int) -> Array:
        """vᵢᵀrⱼ/2^(scales[i] + scales[j] + level), with a row for each j in `places`."""
        return np.asarray(
            np.ldexp(self._residuals[places], self._residual_units[places, None] - level) @ self._left.T
        )

    def stretches(self, places: Array) -> Binary:
        """‖vⱼ‖² − 1 for each j in `places`."""
        pairs = [self.verifier.pairs[j] for j in places.tolist()]
        return Binary(
            np.array([pair.stretch for pair in pairs], object), np.array([-2 * pair.point for pair in pairs])
        )

    def overlaps(self, group: list[int]) -> Binary:
        """vᵢᵀvⱼ·2^|scales[i] − scales[j]| within a group."""
        apart = np.abs(self.scales[group] - self.scales[group, None])
        return Binary(gram(self._vectors[group]), apart - 2 * self._point)

    def measure(self, places: Array) -> None:
        """Show the verifier these pairs as they now stand."""
        step = max(_PANEL // len(self.scales), 32)
        for start in range(0, len(places), step):
            part = places[start : start + step]
            guess = Guess(self.values[part], self.scales[part], self.bits, self._vectors[part], self._point)
            self._residuals[part], self._residual_units[part] = self.verifier.measure(part.tolist(), guess)
        pairs = map(self.verifier.pairs.__getitem__, places.tolist())
        sizes = [(pair.residual + pair.weighted) / 2 - 4 for pair in pairs]  # the verifier rounds up
        self.levels[places], self.measured_bits[places] = sizes - 2 * self.scales[places], self.bits

    def widen(self, bits: int) -> None:
        more = max(bits - self.bits, 0)
        self.values, self._vectors = shifted(self.values, more), shifted(self._vectors, more)
        self.bits += more

    def rotate(self, group: list[int], rotation: Array) -> None:
        self._vectors[group] = product(integers(rotation, _KEPT), self._vectors[group]) >> _KEPT
        self._refresh_floats(group)

    def add(self, places: Array, mix: Array, entries: Entries, level: int) -> None:
        """Add mix[row, i]·2^(level − |scales[j] − scales[i]|) times vᵢ to each vⱼ, for j = places[row].

        `entries` overrides `mix`. The rounding error of a loud one would undo what the other directions have
        gained, so it is added in integers.
        """
        rows, columns, fractions, powers = entries
        loud = (powers > QUIET) & (fractions != 0)
        mix[rows, columns] = np.ldexp(fractions * ~loud, np.minimum(powers, QUIET))
        if self.graded:
            above = 2 * (self.scales - self.scales[places, None])
            left = np.ldexp(mix, np.minimum(above, 0)) @ self._left
            right = np.ldexp(mix, -np.maximum(above, 0)) @ self._right
            self._right[places] += right * 2.0**level
        else:
            left = right = mix @ self._left
        self._left[places] += left * 2.0**level
        vectors = self._vectors[places] + self._as_integers(left, right, places, level)
        if not loud.any():
            self._vectors[places] = self._without_noise(
                vectors, self._either(left, right, places), places, level
            )
            return
        (targets, j), (sources, i) = (np.unique(x[loud], return_inverse=True) for x in (rows, columns))
        powers = powers[loud] + level - np.abs(self.scales[sources[i]] - self.scales[places[targets[j]]])
        point, weights = _KEPT - int(powers.min()), np.zeros((len(targets), len(sources)), object)
        weights[j, i] = integers(fractions[loud], powers + point)
        vectors[targets] += shifted(product(weights, self._vectors[sources]), -point)
        self._vectors[places] = vectors
        self._refresh_floats(places[targets])

    def _without_noise(self, vectors: Array, change: Array, places: Array, level: int) -> Array:
        """What is left of an entry that the change cancels is noise: a true zero should come out as zero."""
        j, i = np.nonzero(np.abs(self._either(self._left[places], self._right[places], places)) < 2.0**-40)
        if len(j):
            exponents = np.abs(self._tilt[places[j], i]) - self._point - level
            fractions, powers = Binary(vectors[j, i], exponents).frexp()
            sizes = np.ldexp(np.abs(fractions), np.clip(powers, -200, 200))
            cancelled = sizes < 2.0**-44 * np.abs(change).max(axis=1)[j]
            vectors[j[cancelled], i[cancelled]] = 0
        return vectors

    def _either(self, left: Array, right: Array, places: Array | slice) -> Array:
        """Each entry from the form in which it is the larger, and so the more accurate."""
        return np.where(self._tilt[places] >= 0, left, right) if self.graded else left

    def _as_integers(self, left: Array, right: Array, places: Array | slice, level: int) -> Array:
        lift = self._span - np.abs(self._tilt[places]) if self.graded else 0
        return integers(self._either(left, right, places), self.bits + level + lift)

    def _refresh_floats(self, places: Array | list[int]) -> None:
        vectors, tilt = self._vectors[places], self._tilt[places]
        self._left[places] = Binary(vectors, tilt - self._point).floats()
        if self.graded:
            self._right[places] = Binary(vectors, -tilt - self._point).floats()


def integers(floats: Array, exponents: Array | int) -> Array:
    """Nearly floats·2^exponents, as Python integers that keep _KEPT bits of the largest."""
    top = math.frexp(np.abs(floats).max())[1]
    return shifted(np.ldexp(floats, _KEPT - top).astype(np.int64).astype(object), exponents + top - _KEPT)
