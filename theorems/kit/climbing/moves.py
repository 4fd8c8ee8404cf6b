"""The changes that a climb tries. None knows what an input is: its source brings it back afterwards."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from reference.arithmetic import Array
from reference.inputs.patterns import patterned
from theorems.kit.climbing.points import Point, Space
from theorems.kit.sampling import Reach, enough_samples, shared_sizes, size_options

_Change = Callable[[Array, Generator], Any]

_MODERATE = 2.0**20  # no change takes an input further than this factor from 1, lest a power of it overflow


class Moves:
    def __init__(self, space: Space, reach: Reach, random: Generator) -> None:
        self._space, self._random = space, random
        self._size_options = size_options(space.arguments, reach)

    def fresh(self, template: Point) -> Point:
        """A pattern for each input, at new sizes. The template gives what strategies drew."""
        space, random = self._space, self._random
        d, n = (_pick(self._size_options[size], random) for size in "dn")
        sizes = shared_sizes(d, enough_samples(space.least, d, n))
        for name in space.own_sizes:
            sizes[name] = int(random.integers(space.least[name], space.most(name, sizes) + 1))
        arrays = {}
        for name in space.arrays:
            shape = tuple(sizes[size] for size in space.sources[name].shape) or template[name].shape
            A = _pattern(np.ones(shape), random)
            arrays[name] = _flat_spectrum(A, random) if A.ndim == 2 and random.random() < 0.15 else A
        return space.changed(template | {name: sizes[name] for name in space.own_sizes}, arrays)

    def near(self, point: Point) -> Point:
        """The point after one change: to a size, to one input, or to one input by way of another."""
        random, names = self._random, self._space.arrays
        if random.random() < (0.1 if names else 1) and (resized := self._resized(point)):
            return resized
        if not names:
            return point
        name = _pick(names, random)
        A, others = point[name], [point[other] for other in names if other != name]
        if others and random.random() < 0.3:
            changed = _by_way_of(A, _pick(others, random), random)
        else:
            changed = _changed(A, random)
        return self._space.changed(point, {name: _moderated(changed, A)})

    def onwards(self, start: Point, end: Point) -> Point | None:
        """Twice as far again, in the direction that led from `start` to `end`."""
        moved = [name for name in self._space.arrays if end[name] is not start[name]]
        if not moved or any(end[name].shape != start[name].shape for name in moved):
            return None
        further = {name: _moderated(3 * end[name] - 2 * start[name], end[name]) for name in moved}
        return self._space.changed(end, further)

    def _resized(self, point: Point) -> Point | None:
        """d and n only grow, for small examples have climbs of their own."""
        random, size = self._random, _pick(["d", "n", *self._space.own_sizes], self._random)
        length = self._space.sizes(point)[size]
        if size in self._size_options:
            wanted = min(length + _pick([1, 1, 2, length], random), self._size_options[size][-1])
        else:
            wanted = length + _pick([-1, 1], random)
        if min(length, wanted) < 1 or wanted == length:
            return None
        copies = random.integers(length, size=wanted) if random.random() < 0.5 else np.arange(wanted) % length
        return self._space.resized(point, size, np.concatenate([np.arange(length), copies])[:wanted])


def _changed(A: Array, random: Generator) -> Any:
    return _pick(_OF_MATRICES if A.ndim == 2 else _OF_ARRAYS, random)(A, random)


def _noise(A: Array, random: Generator) -> Any:
    return A + random.normal(size=A.shape) * _step(random) * (_largest(A) or 1)


def _relative_noise(A: Array, random: Generator) -> Any:
    return A * np.exp(random.normal(size=A.shape) * _step(random))


def _one_part(A: Array, random: Generator) -> Any:
    """Change one entry, row or column, or a leading block of them."""

    def index(length: int) -> Any:
        i = int(random.integers(length))
        return _pick([i, i, i, 0, -1, slice(None), slice(None), slice(i + 1), slice(i, None)], random)

    where, A = tuple(map(index, A.shape)), np.array(A)
    part, other = A[where], A.flat[random.integers(A.size)]
    nudge = random.normal(size=np.shape(part)) * _step(random) * (_largest(A) or 1)
    factor = np.exp(random.normal() * _step(random) * 3)
    A[where] = _pick([0, -part, other, part * factor, part * factor, part + nudge, part + nudge], random)
    return A


def _power(A: Array, random: Generator) -> Any:
    """Towards entries of one size, or towards a single entry that is not 0."""
    exponent = _pick([0, 0.5, 0.8, 1.25, 2, 8], random)
    return np.sign(A) * (abs(A) / (_largest(A) or 1)) ** exponent * _largest(A)


def _snapped(A: Array, random: Generator) -> Any:
    """To a coarse grid, to the two extremes, or to one sign."""
    grid = (_largest(A) or 1) / _pick([1, 2, 4], random)
    extremes = np.where(random.uniform(A.min(), A.max()) < A, A.max(), A.min())
    return _pick([np.round(A / grid) * grid, extremes, abs(A)], random)


def _shifted(A: Array, random: Generator) -> Any:
    shift = _pick([A.mean(), A.min(), A.max(), random.normal() * _step(random) * _largest(A)], random)
    return A - shift


def _scaled(A: Array, random: Generator) -> Any:
    return A * _pick([-1, 0.01, 0.5, 2, 100, np.exp(random.normal() * _step(random))], random)


def _pattern(A: Array, random: Generator) -> Any:
    pattern = patterned(A.shape or (1,), random).reshape(A.shape)
    return pattern * 2.0 ** np.round(np.log2(_largest(A) or 1))


def _spectrum(A: Array, random: Generator, change: _Change = _changed) -> Any:
    """Change the eigenvalues, or else the singular values about the origin or the mean. The vectors stay."""
    offset = A.mean(axis=1, keepdims=True) if not _is_symmetric(A) and random.random() < 0.4 else 0
    left, values, right = _factors(A - offset)
    return (left * change(values, random)) @ right + offset


def _flat_spectrum(A: Array, random: Generator) -> Any:
    """One value along all the axes, or along the first few and 0 along the rest."""

    def flattened(values: Array, random: Generator) -> Any:
        rank = _pick([len(values), len(values), 1, 1 + random.integers(len(values))], random)
        return np.where(np.arange(len(values)) < rank, _largest(values), 0)

    return _spectrum(A, random, flattened)


def _turned(A: Array, random: Generator) -> Any:
    """Rotate two rows in their plane, and in a symmetric matrix the same two columns. The spectrum stays."""
    if len(A) < 2:
        return A
    plane = random.permutation(len(A))[:2]
    angle = _pick([np.pi / 4, np.pi / 2, *(random.normal(size=4) * _step(random))], random)
    R = np.eye(len(A))
    R[np.ix_(plane, plane)] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return R @ A @ R.T if _is_symmetric(A) else R @ A


def _reordered(A: Array, random: Generator) -> Any:
    """Transposed if it is square; or else reversed, sorted or shuffled along one axis."""
    if not A.ndim or (A.shape == A.T.shape and A.ndim == 2 and random.random() < 0.6):
        return A.T
    axis = int(random.integers(A.ndim))
    return _pick([np.flip(A, axis), np.sort(A, axis), random.permutation(A, axis)], random)


def _diagonal(A: Array, random: Generator) -> Any:
    """Strengthen or weaken the diagonal against the rest."""
    diagonal, factor = A * np.eye(*A.shape), _pick([0, 0.5, 0.9, 1.1, 2], random)
    return _pick([diagonal + (A - diagonal) * factor, A + diagonal * (factor - 1)], random)


def _by_way_of(A: Array, B: Array, random: Generator) -> Any:
    """Bring A nearer to B or further from it, or line it up with some of B's own axes."""
    if A.shape == B.shape and (B.ndim < 2 or random.random() < 0.5):
        B = _pick([B, B, B, -B], random)
        rescaled = (A - B) * _pick([0, 0.1, 0.5, 0.9, 1.1, 2], random)
        return B + _pick([rescaled, _changed(B, random) - B], random)
    if not (A.ndim in (1, 2) and B.ndim in (1, 2) and len(A) in B.shape):
        return _changed(A, random)
    B = B.reshape(len(B), -1)
    axes = _factors(B if len(B) == len(A) else B.T, complete=True)[0]
    order = _pick([np.arange(len(A)), np.arange(len(A))[::-1], random.permutation(len(A))], random)
    if A.ndim == 1:  # one axis, or an even mixture of two, such as the first and the last
        weight = _pick([0, 0, 1, random.normal()], random)
        lined_up = (axes[:, order[0]] + axes[:, order[-1]] * weight) * np.linalg.norm(A)
    else:
        _, values, right = _factors(A)
        left = axes[:, order[: len(values)]]
        lined_up = (left * values) @ (left.T if _is_symmetric(A) else right)
    return A + (lined_up - A) * _pick([1, 1, _step(random)], random)


def _factors(A: Array, *, complete: bool = False) -> tuple[Array, Array, Array]:
    """A = left·diag(values)·right, with the values descending. They are signed if A is symmetric."""
    if not _is_symmetric(A):
        left, values, right = np.linalg.svd(A, full_matrices=complete and len(A) > len(A.T))
        return left, values, right
    values, vectors = np.linalg.eigh(A)
    return vectors[:, ::-1], values[::-1], vectors.T[::-1]


def _moderated(changed: Array, original: Array) -> Any:
    before, after = _largest(original) or 1, _largest(changed)
    is_moderate = not after or min(before, 1 / _MODERATE) <= after <= max(before, _MODERATE)
    return changed if is_moderate else changed / after * before


def _is_symmetric(A: Array) -> bool:
    return np.array_equal(A, A.T)


def _largest(A: Array) -> float:
    return float(abs(A).max())


def _step(random: Generator) -> float:
    """From 1/300 to 1, evenly over the orders of magnitude."""
    return float(300 ** -random.random())


def _pick(options: list[Any], random: Generator) -> Any:
    return options[int(random.random() * len(options))]


# A change that is listed several times is that much more likely.
_OF_ARRAYS: list[_Change] = [
    _noise,
    _relative_noise,
    *[_one_part] * 4,
    _power,
    _snapped,
    _shifted,
    _reordered,
    _scaled,
    _pattern,
]
_OF_MATRICES: list[_Change] = [*_OF_ARRAYS, *[_spectrum] * 5, _flat_spectrum, _turned, _turned, _diagonal]
