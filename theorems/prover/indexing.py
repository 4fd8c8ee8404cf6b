"""Where an index or a slice lands. It must be on its axis at every size, for NumPy would clip or wrap it."""

from collections.abc import Callable
from typing import Any

from theorems.prover.indices import SINGLE, Axes, Axis, Index, Sizes, free, position
from theorems.prover.outcomes import NotAlgebra


def select(
    axes: Axes, keys: tuple[Any, ...], sizes: Sizes, as_position: Callable[[Any], Index]
) -> tuple[Axes, tuple[Index, ...]]:
    """The axes of A[keys], and the indices in A of its entry."""

    def landing(axis: Axis, key: Any, room: int) -> Index:
        place = as_position(key)
        if place.size and axis.start.size:
            raise NotAlgebra("an index is not a position")
        if not place.size and place.number < 0:
            place = axis.stop.plus(place.number)
        else:
            place = position(place.size or axis.start.size, place.number + axis.start.number)
        if not (sizes.at_most(axis.start, place) and sizes.at_most(place, axis.stop, gap=room)):
            raise NotAlgebra("an index may be out of range")
        return place

    def sliced(axis: Axis, key: slice) -> Axis:
        start = axis.start if key.start is None else landing(axis, key.start, room=0)
        stop = axis.stop if key.stop is None else landing(axis, key.stop, room=0)
        if key.step is not None or not sizes.at_most(start, stop):
            raise NotAlgebra("a slice has a step, or may run backwards")
        return Axis(start, stop)

    indexed = sum(key is not None for key in keys)
    keys += (slice(None),) * (len(axes) - indexed)  # the axes that are not mentioned are kept whole
    count = sum(key is None or isinstance(key, slice) for key in keys)
    remaining, selected, indices = list(axes), [], []
    for key in keys:
        if key is None:
            selected.append(SINGLE)
        elif isinstance(key, slice):
            indices.append(free(len(selected) - count))
            selected.append(sliced(remaining.pop(0), key))
        else:
            indices.append(landing(remaining.pop(0), key, room=1))
    return tuple(selected), tuple(indices)
