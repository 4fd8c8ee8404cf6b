"""A guess at some eigenpairs: all that passes from the solver to the verifier."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reference.arrays import Array
from reference.certified.digits import Exponent
from reference.certified.exact import Exact, assembled


@dataclass(frozen=True, eq=False)
class Guess:
    """The values τⱼ = values[j]·2^−point·4^scales[j], in Python integers, and the vectors vⱼ, as rows.

    D is diag(2^weights). When the columns differ in size, entry i of vⱼ is about 2^−|weights[i] − scales[j]|,
    and `entries` holds it without that factor. So a tiny entry keeps as many digits as a large one.
    """

    values: Array
    scales: Array
    weights: Array
    entries: Exact
    point: int

    @cached_property
    def graded(self) -> bool:
        return bool((self.weights != self.scales[0]).any() or (self.scales != self.scales[0]).any())

    @property
    def relative_weights(self) -> Exponent:
        """weights[i] − scales[j], in row j and column i."""
        return self.weights - self.scales[:, None] if self.graded else 0

    @property
    def vectors(self) -> Exact:
        return self.entries << -np.abs(self.relative_weights) if self.graded else self.entries

    @cached_property
    def left(self) -> Exact:
        """Dvⱼ/2^scales[j], which is rounded to 2^−point if the guess is graded."""
        if not self.graded:
            return self.entries
        return (self.vectors << self.relative_weights).rounded(-self.point)

    @cached_property
    def right(self) -> Exact:
        """D⁻¹vⱼ·2^scales[j], likewise."""
        if not self.graded:
            return self.entries
        return (self.vectors << -self.relative_weights).rounded(-self.point)

    def common_values(self) -> tuple[Array, int]:
        """The τⱼ as integers, and the exponent of their one unit."""
        least = int(self.scales.min())
        return self.values << (2 * (self.scales - least)), 2 * least - self.point

    def __getitem__(self, places: Array | slice | list[int]) -> "Guess":
        return Guess(self.values[places], self.scales[places], self.weights, self.entries[places], self.point)

    def replaced(self, places: Array, newer: "Guess") -> "Guess":
        """With the newer pairs at `places`. They have the same weights, and no fewer bits."""
        if newer.point < self.point or (newer.weights != self.weights).any():
            raise ValueError("the newer pairs are not in the terms of the old")
        values = overwritten(self.values << (newer.point - self.point), places, newer.values)
        entries = assembled(self.entries.shape, [(np.s_[:], self.entries), (places, newer.entries)])
        return Guess(
            values, overwritten(self.scales, places, newer.scales), self.weights, entries, newer.point
        )


def overwritten(old: Array, places: Array, new: Array) -> Array:
    array = old.copy()
    array[places] = new
    return array
