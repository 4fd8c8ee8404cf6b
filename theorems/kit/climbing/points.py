"""An example as arrays of floats, to be changed freely and brought back to what its sources allow."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reference.arithmetic import FLOAT64, Array
from theorems.kit.arguments import Argument, drawn, least_sizes
from theorems.kit.sampling import shared_sizes

Point = dict[str, Any]  # an array for each input, an int for a count, and whatever a strategy drew

_NEGLIGIBLE = 2.0**-100  # of the largest entry. Smaller ones become 0, for no allowance covers underflow.


class Space:
    """The examples that a theorem's sources allow."""

    def __init__(self, arguments: Mapping[str, Argument]) -> None:
        self.arguments, self.sources, self.least = arguments, drawn(arguments), least_sizes(arguments)
        self.arrays = [name for name, source in self.sources.items() if source.draw]
        self.own_sizes = [name for name, source in self.sources.items() if source.own]

    def point(self, inputs: Mapping[str, Any]) -> Point:
        """The exact inputs of a sample, rounded."""
        return {
            **inputs,
            **{name: FLOAT64.array(self.sources[name].read(inputs[name])) for name in self.arrays},
        }

    def inputs(self, point: Point) -> dict[str, Any]:
        """The point as `attempt` takes it."""
        inputs = dict(point)
        for name in self.arrays:
            is_indices = self.sources[name].kind == "permutation"
            inputs[name] = point[name].astype(int).tolist() if is_indices else point[name][()]
        return inputs

    def exact_inputs(self, point: Point, precision: int) -> dict[str, Any]:
        """Rationals near the point that are exactly what their sources promise, such as orthonormal."""
        inputs = self.inputs(point)
        return inputs | {name: self.sources[name].rational(inputs[name], precision) for name in self.arrays}

    def sizes(self, point: Point) -> dict[str, int]:
        """d or n may be in no input's shape. It is then taken to be just above every other size."""
        sizes = {name: point[name] for name in self.own_sizes if name not in self.arrays}
        for name in self.arrays:
            sizes |= dict(zip(self.sources[name].shape, point[name].shape, strict=False))
        fitting = max([2, *(size + 1 for size in sizes.values())])
        d, n = (sizes.get(size, max(self.least[size], fitting)) for size in "dn")
        return shared_sizes(d, n) | sizes

    def changed(self, point: Point, changes: Mapping[str, Array]) -> Point:
        """The point with these arrays, each brought to the nearest that its source allows."""
        point = {**point, **changes}
        for name in self.arrays:
            source = self.sources[name]
            if name in changes or source.options.get("of") or source.options.get("like"):
                values = np.asarray(point[name], dtype=float)
                values = np.where(abs(values) < abs(values).max() * _NEGLIGIBLE, 0.0, values)
                point[name] = np.asarray(source.nearest(values, point), dtype=float)
        return point

    def resized(self, point: Point, size: str, kept: Array) -> Point | None:
        """The point with these indices, which may repeat, along one size. None if a source forbids that."""
        before = self.sizes(point)
        after = before | {size: len(kept)}
        after |= shared_sizes(after["d"], after["n"])
        for name in self.own_sizes:
            after[name] = min(after[name], self.most(name, after))
        if after[size] != len(kept) or not self.allows(after):
            return None

        changes: Point = {}
        for name in self.arrays:
            for axis, along in enumerate(self.sources[name].shape):
                if after[along] != before[along]:
                    indices = kept if along == size else np.arange(after[along]) % before[along]
                    changes[name] = np.take((point | changes)[name], indices, axis)
        counts = {name: after[name] for name in self.own_sizes if name not in self.arrays}
        return self.changed(point | counts, changes)

    def most(self, name: str, sizes: Mapping[str, int]) -> int:
        own = self.sources[name].own
        assert own is not None
        return own.most(sizes)

    def allows(self, sizes: Mapping[str, int]) -> bool:
        return all(sizes[size] >= least for size, least in self.least.items())
