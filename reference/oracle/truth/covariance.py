"""The true covariance of X under a candidate's conventions, in a unit that makes it of order 1."""

import math
from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from reference.arrays import Array, Names, column_label, fits_float64
from reference.certified.standardised import reciprocal
from reference.conventions import check_center, check_scale

Treatment = bool | tuple[Fraction, ...]  # by each column's own mean or sd, not at all, or by these numbers

EPSILON = 2.0**-52  # of float64, which the truth is held in

_FARTHEST = 1e60  # a mean further than this above the spread excuses no more, and its fourth power is finite
_CLEAR = 1e4  # a variance this far above its own error can be judged to 1%, with two digits to spare
_NEAR = 4  # a centre within this many spreads of 0 costs a projection under a digit
_SAFE_EXPONENT = 300  # a column's unit may be up to 2^this from 1, and its weight still stay in range
_PIECE, _LEAST_ROWS = 2**16, 256  # entries and rows handled at a time, to stay in cache
_WAVES = 8  # a faster wave than these adds little to a running sum
_BY_CHANCE = 1.5  # over √n: the trend of shuffled rows, at nearly five standard deviations


class Undecided(Exception):
    """Nothing can be judged, for this reason."""

    def __init__(self, detail: str, remedy: str) -> None:
        super().__init__(detail, remedy)
        self.detail, self.remedy = detail, remedy


class Columns(Protocol):
    """Each column's mean and standard deviation (divisor n), in its unit 2^exponent."""

    @property
    def exponents(self) -> Array: ...
    @property
    def mean(self) -> Array: ...
    @property
    def sd(self) -> Array: ...
    def deviations(self, rows: Array) -> Array:
        """rows − mean, in those units."""


class Eigenpairs(NamedTuple):
    """The largest eigenvalues of C, and their axes as rows. The axis of an exact 0 may be left as zeros."""

    values: Array
    axes: Array
    error: Any  # bounds the error of the values: one number, or one for each
    complete: bool  # whether all the other eigenvalues are 0

    def unclear(self, count: int) -> Array:
        """Which of the first values are too near their own error to be judged at their own size."""
        return np.asarray(self.values < _CLEAR * self.error)[:count]


class Covariance(ABC):
    """C = AᵀA/n, where A is X, centred and scaled as declared, over 2^`exponent`.

    A is (X − mean + `displacement`)·`gain`, with X in the columns' units. `spread` is each column's root mean
    square in A, and `offset` is the size of what was subtracted from it. `precision` is X's own format.
    """

    proven = True  # whether this comes from the exact scatter
    has_rows = True  # whether the rows can be read again, as scores need

    def __init__(
        self, n: int, columns: Columns, precision: str | None, center: Any, scale: Any, names: Names = None
    ) -> None:
        self.n, self.d, self.columns, self.precision = n, len(columns.sd), columns, precision
        self.center: Treatment = check_center(center, self.d)
        self.scale: Treatment = check_scale(scale, self.d)
        self.standardised = self.scale is True
        if self.standardised and self.center is not True:
            _check_scalable(columns, self.center, names)
        self.displacement = _displacement(columns, self.center)
        sizes = np.hypot(columns.sd, self.displacement)
        self.exponent, gain = _unit_and_gain(columns, sizes, self.scale)
        self.gain = np.where(sizes > 0, gain, 0)
        self.spread = sizes * self.gain
        self.offset = np.fmin(np.abs(columns.mean - self.displacement) * gain, _FARTHEST)
        self.offset[columns.mean == self.displacement] = 0
        self.trace = float(self.spread @ self.spread)

    @cached_property
    def top(self) -> float:
        """λ₁."""
        return float(self.leading(1).values[0])

    @property
    def rows_in_a_piece(self) -> int:
        return max(_PIECE // self.d, _LEAST_ROWS)

    def centred(self, rows: Array) -> Array:
        """Any rows of d columns, centred and scaled as A is."""
        deviations = self.columns.deviations(rows)
        if self.center is not True:
            deviations += self.displacement
        deviations *= self.gain
        return deviations

    def projections_of(self, rows: Array, axes: Array) -> Array:
        """centred(rows) @ axes.T. Many rows are done in pieces, and in fewer passes.

        They are moved to an origin near the centre, and the rest of the way is projected once.
        """
        exponents, step = self.columns.exponents, self.rows_in_a_piece
        pieces = [slice(start, start + step) for start in range(0, len(rows), step)]
        if len(rows) < _LEAST_ROWS or not fits_float64(rows) or np.abs(exponents).max() > _SAFE_EXPONENT:
            return np.concatenate([self.centred(rows[piece]) @ axes.T for piece in pieces])
        is_far = (self.offset > _NEAR * self.spread)[self.spread > 0].any()
        origin = np.ldexp(self.columns.mean, exponents) if is_far else np.zeros(self.d)
        rest = self.centred(origin[None]) @ axes.T
        weights = np.ascontiguousarray((axes * np.ldexp(self.gain, -exponents)).T)
        projections = np.empty((len(rows), len(axes)))
        for piece in pieces:
            moved = rows[piece] - origin if is_far else rows[piece].astype(np.float64, copy=False)
            np.add(moved @ weights, rest, out=projections[piece])
        return projections

    def trend(self) -> float:
        """How far the rows drift, beyond chance: 0 if they are shuffled, and about 0.3 if they are sorted.

        It is the root mean square of a column's running sum, over n times its spread, in the worst column.
        The running sum of the wave cos(ωt) is sin(ωt)/ω, so the slowest waves make nearly all of it.
        """
        frequencies, times = np.pi * np.arange(1, _WAVES + 1), (np.arange(self.n) + 0.5) / self.n
        amplitudes = self.back_project(math.sqrt(2) * np.cos(np.outer(times, frequencies)))
        sums = np.linalg.norm(amplitudes / frequencies[:, None], axis=0)
        return max(float((sums * reciprocal(self.spread)).max()) - _BY_CHANCE / math.sqrt(self.n), 0)

    @abstractmethod
    def leading(self, count: int, hint: Array | None = None) -> Eigenpairs:
        """At least `count` eigenpairs, in float64. `hint` holds axes that may be near theirs."""

    def refined(self, count: int) -> Eigenpairs:
        """The same, each as accurate at its own size as this truth can make it."""
        return self.leading(count)

    @abstractmethod
    def times(self, rows: Array) -> Array:
        """rows @ C."""

    @abstractmethod
    def project(self, axes: Array) -> Array:
        """A @ axes.T."""

    @abstractmethod
    def back_project(self, scores: Array) -> Array:
        """scores.T @ A / n."""

    @abstractmethod
    def row_lengths(self) -> Array:
        """The length of each row of A."""

    @abstractmethod
    def treated(self, center: Treatment, scale: Treatment) -> "Covariance":
        """The covariance of the same X under other conventions."""

    def entries(self) -> Array | None:
        """X itself, if it is at hand and small enough to copy. Only a diagnosis asks."""
        return None


def _check_scalable(columns: Columns, center: Treatment, names: Names) -> None:
    """A constant column counts as zero, so it must be zero. Sparse data often have such columns."""
    unscalable = (columns.sd == 0) & ((columns.mean != 0) | isinstance(center, tuple))
    if unscalable.any():
        column = column_label(int(unscalable.argmax()), names)
        raise ValueError(f"{column} is constant, so it cannot be scaled unless it is centred on its mean")


def _displacement(columns: Columns, center: Treatment) -> Array:
    """The mean less what is subtracted."""
    if isinstance(center, tuple):
        return np.asarray(-columns.deviations(np.array([center], object))[0])
    return np.zeros_like(columns.mean) if center else columns.mean


def _unit_and_gain(columns: Columns, sizes: Array, scale: Treatment) -> tuple[int, Array]:
    """The exponent of A's unit, and what each column is multiplied by to get there from its own."""
    if scale is True:
        return 0, np.where(columns.sd > 0, reciprocal(columns.sd), np.ldexp(1.0, columns.exponents))
    mantissas, powers = np.frexp(np.array(scale, float)) if scale else (1.0, 0)
    exponents = columns.exponents - powers
    largest = (exponents + np.frexp(sizes)[1])[sizes > 0]
    exponent = int((largest if len(largest) else exponents).max())
    return exponent, np.ldexp(1 / mantissas, exponents - exponent)
