"""From a failing point to the simplest exact inputs that fail in the same step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, Arithmetic, Array
from theorems.kit.claims import Theorem
from theorems.kit.climbing.points import Point, Space
from theorems.kit.trials import Trial, attempt

_FINEST = 2**53
_DIVISIBLE = 5040  # by every number up to 10, so that simple fractions are hit exactly
_PRECISIONS = (2, 12, _DIVISIBLE, 10**6, _FINEST)


def simplest(theorem: Theorem, point: Point, step: str, tries: int, arithmetic: Arithmetic) -> Trial | None:
    """None if the failure is lost when the inputs are made exactly what their sources promise."""
    space = Space(theorem.arguments)

    def failing(inputs: dict[str, Any]) -> Trial | None:
        trial = attempt(theorem, inputs, arithmetic)
        return trial if trial.problem and not trial.declined and trial.step == step else None

    finest = _DIVISIBLE if arithmetic is EXACT else _FINEST
    confirmed = failing(space.exact_inputs(point, finest))
    if not (confirmed and tries):
        return confirmed

    def first_failing(candidates: Iterator[Point]) -> Point | None:
        nonlocal tries
        for candidate in candidates:
            if (tries := tries - 1) < 0:
                break
            inputs = space.exact_inputs(candidate, finest) if arithmetic is EXACT else space.inputs(candidate)
            if failing(inputs):
                return candidate
        return None

    point = first_failing(_diagonalised(space, point)) or point
    for _ in range(2):  # shorter numbers can make room for smaller sizes
        while smaller := first_failing(_smaller(space, point)):
            point = smaller
        for name in space.arrays:
            shorter = (space.changed(point, {name: A}) for A in _simpler(point[name]))
            point = first_failing(shorter) or point
    exact = (failing(space.exact_inputs(point, precision)) for precision in _PRECISIONS)
    return next(filter(None, exact), confirmed)


def _smaller(space: Space, point: Point) -> Iterator[Point]:
    """Along each size: half of the indices, and then all but one."""
    sizes = space.sizes(point)
    for size in ("d", "n", *space.own_sizes):
        indices = np.arange(sizes[size])
        halves = [indices[: len(indices) // 2], indices[len(indices) // 2 :]] if len(indices) > 3 else []
        for kept in (*halves, *(np.delete(indices, i) for i in indices[::-1])):
            smaller = space.resized(point, size, kept)
            if smaller and space.sizes(smaller) != sizes:
                yield smaller


def _simpler(A: Array) -> Iterator[Array]:
    """The identity, then small whole numbers in about the same proportions, then the same to a few digits."""
    largest = abs(A).max()
    if A.ndim == 2:
        yield np.eye(*A.shape)
    if largest:  # adding 0.0 turns −0 into 0
        yield from (np.round(A / largest * most) + 0.0 for most in (1, 2, 3, 5, 10))
        places = -int(np.floor(np.log10(largest)))
        yield from (np.round(A, places + digits) + 0.0 for digits in (0, 1, 2, 4))


def _diagonalised(space: Space, point: Point) -> Iterator[Point]:
    """If a claim does not care how a matrix is turned, whole rows of this form can be left out."""
    for name in space.arrays:
        if (A := point[name]).ndim == 2:
            diagonal = np.zeros(A.shape)
            is_symmetric = np.array_equal(A, A.T)
            values = np.linalg.eigvalsh(A)[::-1] if is_symmetric else np.linalg.svd(A, compute_uv=False)
            np.fill_diagonal(diagonal, values)
            yield space.changed(point, {name: diagonal})
