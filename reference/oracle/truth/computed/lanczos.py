"""The leading eigenpairs of AᵀA, for a matrix A that is known only by its products.

One Lanczos run can miss the copies of a tied eigenvalue, and it blurs those far below its largest. But its
largest is right, unless the random start was all but orthogonal to that vector. So the vectors found are
projected out, and a fresh run finds the largest of the rest, until nothing that is left outranks them.

A guess only saves the first run. Its vectors count as found if their residuals show them to be eigenvectors,
and whatever it skipped outranks them in the next run.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, svd
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.truth.covariance import EPSILON

_FINEST = 8 * EPSILON  # the least tolerance that float64 can meet
_NOISE = 10 * EPSILON  # what the rounding of the products does to a singular value, beside the largest
_SHARP = 1e-4  # a run's eigenvalues down to this share of its largest lose at most four digits, and are kept
_SHORT_CUT = 1e-4  # a short cut must leave each eigenvalue right to this share of itself
_SPARE_VECTORS = 30  # the least by which the Lanczos basis exceeds the vectors that are wanted
_MOST_RESTARTS = 300


class Unconverged(Exception):
    """The leading eigenpairs were not found."""


class Pairs(NamedTuple):
    """Eigenvalues, their unit vectors as rows, and how far each value may be off."""

    values: Array
    vectors: Array
    errors: Array

    def select(self, chosen: Array) -> "Pairs":
        return Pairs(*(part[chosen] for part in self))

    def merged(self, other: "Pairs", count: int) -> "Pairs":
        """The `count` largest of both, in descending order."""
        both = Pairs(*map(np.concatenate, zip(self, other, strict=True)))
        return both.select(np.argsort(-both.values, kind="stable")[:count])


def leading(
    A: LinearOperator, count: int, guess: Array, epsilon: float, on_product: Callable[[], object]
) -> Pairs:
    """The `count` largest eigenpairs of AᵀA.

    Two short cuts are tried: the rows of `guess`, which may be none, and stopping once the
    pairs are well beyond an arithmetic whose `epsilon` is coarser than float64's.
    """
    if A.shape[0] < A.shape[1]:
        # AAᵀ is the smaller. If AAᵀu = λu, then Aᵀu is an axis, but for errors along the larger axes.
        pairs = leading(A.T, count, _rows_times(guess, A.T), epsilon, on_product)
        return pairs._replace(vectors=_orthonormal(_rows_times(pairs.vectors, A)))

    if is_direct(A.shape, count):
        _, roots, vectors = svd(A @ np.eye(A.shape[1]), full_matrices=False, overwrite_a=True)
        values = roots[:count] ** 2
        pairs = Pairs(values, vectors[:count], _FINEST * math.sqrt(len(roots)) * values)
    else:
        pairs = _Solver(A, epsilon, on_product).leading(count, guess)
        took_short_cut = len(guess) > 0 or epsilon > EPSILON
        if took_short_cut and (pairs.errors > _SHORT_CUT * pairs.values).any():
            pairs = _Solver(A, EPSILON, on_product).leading(count, guess[:0])
    noise = _NOISE * math.sqrt(pairs.values[0])
    return pairs._replace(errors=pairs.errors + noise * (2 * np.sqrt(pairs.values) + noise))


def is_direct(shape: tuple[int, int], count: int) -> bool:
    """Whether so many pairs are wanted that Lanczos would span the whole space, and A is written out."""
    return min(shape) <= count + basis_size(count)


def basis_size(wanted: int) -> int:
    return wanted + max(wanted, _SPARE_VECTORS)


@dataclass(frozen=True)
class _Solver:
    A: LinearOperator  # with at least as many rows as columns
    epsilon: float
    on_product: Callable[[], object]

    @property
    def tolerance(self) -> float:
        return max(self.epsilon / 16, _FINEST)

    def leading(self, count: int, guess: Array) -> Pairs:
        side, random = self.A.shape[1], np.random.default_rng(0)
        found, outranked = self._confirmed(guess), 0
        while True:
            wanted = max(count - 1 - len(found.values), outranked, 1)  # the run that checks finds the last
            new = self._run(found, wanted, random.standard_normal(side))
            largest_left = np.max(new.values - new.errors)
            outranked = int(np.sum(found.values + found.errors < largest_left))
            found = found.merged(new, count)
            missing = count - len(found.values)
            if not missing and np.min(found.values + found.errors) >= largest_left:
                break
            if largest_left <= _NOISE**2 * found.values[0]:  # the rank is reached, so any other axes will do
                others = self._measured(random.standard_normal((missing, side)), found)
                found = found.merged(others, count)
                break
        # A vector that is turned by θ leaves λ·sin²θ behind when it is projected out.
        left_behind = np.minimum(found.errors**2 * reciprocal(found.values), found.errors)
        # Among d values that nearly tie, one that is larger by √d tolerances need not show in a residual.
        unseen = 2 * self.tolerance * math.sqrt(side) * found.values
        return found._replace(errors=found.errors + np.cumsum(left_behind) + unseen)

    def _confirmed(self, guess: Array) -> Pairs:
        """The guess's vectors that are eigenvectors, to within a tenth of what the oracle allows."""
        n, d = self.A.shape
        roundings = math.sqrt(n) + 10 * math.sqrt(d)  # of the sums, and of a solver
        pairs = self._measured(guess, Pairs(np.empty(0), guess[:0], np.empty(0)))
        beside_largest = roundings * self.epsilon * pairs.values.max(initial=0)
        return pairs.select(pairs.errors < np.minimum(beside_largest, _SHORT_CUT / 4 * pairs.values))

    def _run(self, found: Pairs, wanted: int, start: Array) -> Pairs:
        """At most `wanted` of the largest pairs that are orthogonal to those found."""

        def gram_times(vector: Array) -> Array:
            self.on_product()
            return _without(found, self.A.T @ (self.A @ _without(found, vector)))

        start = _without(found, start) / math.sqrt(len(start))
        unit = np.linalg.norm(gram_times(start))
        if unit == 0:
            return self._measured(start[None], found)
        # ARPACK's tolerance is relative to each eigenvalue. The shift stops it chasing those near 0.
        shifted = LinearOperator((len(start),) * 2, lambda x: gram_times(x) / unit + _SHARP * x, dtype=float)
        options = {"ncv": basis_size(wanted), "tol": self.tolerance, "maxiter": _MOST_RESTARTS}
        try:
            _, vectors = eigsh(shifted, wanted, which="LA", v0=start, **options)
        except ArpackError as error:
            if wanted == 1:
                raise Unconverged(str(error)) from None
            return self._run(found, 1, start)  # it can stall on many values that tie to ten digits or more
        pairs = self._measured(vectors.T, found)
        return pairs.select(pairs.values >= _SHARP * pairs.values.max())

    def _measured(self, vectors: Array, found: Pairs) -> Pairs:
        """Vectors, made orthogonal to those found, with the length of each residual as the error.

        The value is ‖Av‖², whose root is right to ε·σ₁ however small it is.
        """
        vectors = _orthonormal(np.vstack([found.vectors, vectors]))[len(found.vectors) :]
        images = _rows_times(vectors, self.A.T)
        values = np.einsum("ij,ij->i", images, images)
        residuals = _without(found, _rows_times(images, self.A) - values[:, None] * vectors)
        return Pairs(values, vectors, np.linalg.norm(residuals, axis=1))


def _rows_times(rows: Array, A: LinearOperator) -> Array:
    """rows @ A, which SciPy does not offer for no rows."""
    return np.asarray(rows @ A) if len(rows) else np.empty((0, A.shape[1]))


def _without(found: Pairs, rows: Array) -> Array:
    return np.asarray(rows - (rows @ found.vectors.T) @ found.vectors)


def _orthonormal(rows: Array) -> Array:
    """Gram–Schmidt, up to signs."""
    return np.asarray(qr(rows.T, mode="economic")[0].T)
