"""Where the arguments of a theorem come from.

Each is one of four things:

- `Drawn`: exact numbers, drawn on their own, which share only their sizes with the other inputs;
- a Hypothesis strategy of your own;
- `Solved`: the answer that was planted when the arithmetic is exact, and a solver's answer when it rounds;
- a function of earlier arguments, such as `lambda X: X @ X.T`, which is a definition.

A worked example, a witness or a replay may write out any of them instead.
"""

import inspect
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.arithmetic import EXACT, Arithmetic, Array, Rounded
from theorems.kit.literals import numbers

# The sizes that follow from d, the number of features, and n, the number of samples.
SHORTER, SURPLUS = "min(d, n)", "n - d"
OWN = "own"  # in a shape, the source's own size. In a theorem it is replaced by the argument's name.


@dataclass(frozen=True)
class Dice:
    """What a `Drawn` argument is made from. No other argument has the same `random`."""

    shape: tuple[int, ...]
    random: Random
    detail: int  # 0 gives the plainest inputs, and more gives longer numbers
    planted: bool  # whether its answers must be planted in it, as an exact run needs
    earlier: Mapping[str, Any]  # for a source that is asked to be related to another


@dataclass(frozen=True)
class OwnSize:
    """A size k with `least` ≤ k ≤ each of the sizes `within`, or if it is `proper`, less than each."""

    within: tuple[str, ...]
    proper: bool
    least: int = 1

    @property
    def margin(self) -> int:
        """How far it stays below the sizes that it is within."""
        return 1 if self.proper else 0

    def most(self, sizes: Mapping[str, int]) -> int:
        return min(sizes[size] for size in self.within) - self.margin


def decimals(values: Array, precision: int) -> Any:
    """Each float as the shortest decimal that rounds to it."""
    return numbers(np.asarray(values).tolist(), EXACT)


@dataclass(frozen=True)
class Drawn:
    """An input. The first five fields say what it is, in plain data. The others make it."""

    kind: str  # the function of `given` that made it
    shape: tuple[str, ...] = ()  # each a size: "d", "n", SHORTER, or the name of a count or a frame
    options: Mapping[str, Any] = field(default_factory=dict)
    own: OwnSize | None = None  # a count's value, or a frame's width
    least: Mapping[str, int] = field(default_factory=dict)  # of each size, and of SURPLUS

    draw: Callable[[Dice], Any] | None = None  # a count has none, being its own size
    read: Callable[[Any], Any] = lambda drawn: drawn  # the numbers, without what was planted in them
    take: Callable[[Array], Any] | None = None  # in place of `draw`, from a user's rows
    plants: tuple[str, ...] = ()  # the kinds of answer that are planted in it, if any
    # The search changes an input freely, in floats. These bring it back: to the nearest input of this kind,
    # given the earlier ones; and from there to exact numbers, with about this denominator where it matters.
    nearest: Callable[[Array, Mapping[str, Any]], Any] = lambda values, earlier: values
    rational: Callable[[Array, int], Any] = decimals

    def at_least(self, *, d: int = 1, n: int = 1, k: int = 1) -> "Drawn":
        """The same source, in examples with at least these sizes. k is a count, or a frame's width."""
        if k > 1 and not self.own:
            raise TypeError("at_least(k=...) is for a count, or a frame with a width of its own")
        asked = {size: least for size, least in {"d": d, "n": n, OWN: k}.items() if least > 1}
        return replace(self, least={**self.least, **asked})


@dataclass(frozen=True)
class Solved:
    """An answer about an earlier argument. The first three fields say what it is, in plain data."""

    kind: str  # the function of `given` that made it, such as "eigenvalues" or "pca.axes"
    of: str | None  # the argument that it is solved from
    options: Mapping[str, Any]

    planted: Callable[["Scene"], Any]
    computed: Callable[["Scene", Rounded], Any]
    needs: str = ""  # which that argument must plant, worded as the sources that do


Argument = Drawn | Solved | st.SearchStrategy[Any] | Callable[..., Any]


@dataclass
class Scene:
    """One example, on its way into one arithmetic."""

    sources: Mapping[str, Argument]
    inputs: Mapping[str, Any]  # as drawn or written
    values: dict[str, Any] = field(default_factory=dict)  # as the body will see them
    _solutions: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, solve: Callable[[], Any]) -> Any:
        """Lets several arguments be parts of one solution."""
        if key not in self._solutions:
            self._solutions[key] = solve()
        return self._solutions[key]

    def apply(self, definition: Callable[..., Any]) -> Any:
        """Call a function with the values that its parameters name."""
        return definition(**{name: self.values[name] for name in parameters(definition)})

    @property
    def dimension(self) -> int:
        """Rows plus columns of the largest value."""
        arrays = [value for value in self.values.values() if isinstance(value, np.ndarray)]
        return max([2, *(sum(array.shape) for array in arrays)])


@cache
def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def drawn(arguments: Mapping[str, Argument]) -> dict[str, Drawn]:
    return {name: source for name, source in arguments.items() if isinstance(source, Drawn)}


def strategies(arguments: Mapping[str, Argument]) -> dict[str, st.SearchStrategy[Any]]:
    return {name: source for name, source in arguments.items() if isinstance(source, st.SearchStrategy)}


def least_sizes(arguments: Mapping[str, Argument]) -> dict[str, int]:
    """The least that d, n and each own size may be, and n − d if that is bounded."""
    ddofs = [source.options.get("ddof") for source in arguments.values() if isinstance(source, Solved)]
    least = {"d": 1, "n": max([2, *(ddof + 1 for ddof in ddofs if isinstance(ddof, int))])}
    for name, source in reversed(drawn(arguments).items()):  # an own size lies within earlier ones
        asked = dict(source.least)
        if source.own:
            asked[name] = max(source.own.least, least.get(name, 0), asked.get(name, 0))
            for size in source.own.within:
                asked[size] = max(asked.get(size, 1), asked[name] + source.own.margin)
        least |= {size: max(value, least.get(size, value)) for size, value in asked.items()}
    if SURPLUS in least:
        least["n"] = max(least["n"], least["d"] + least[SURPLUS])
    return least


def fill(scene: Scene, body: Callable[..., Any], arithmetic: Arithmetic) -> None:
    """Give each argument its value. One that the body annotates as `int` or `list[int]` stays so."""
    for name, source in scene.sources.items():
        value = scene.inputs.get(name, source)
        if isinstance(value, Solved) and isinstance(arithmetic, Rounded):
            value = value.computed(scene, arithmetic)
        elif isinstance(value, Solved):
            value = value.planted(scene)
        elif callable(value):
            value = scene.apply(value)
        elif name not in scene.inputs:
            raise ValueError(f"no value was given for {name}")
        elif value is not None and not _stays_whole(parameters(body).get(name)):
            value = numbers(source.read(value) if isinstance(source, Drawn) else value, arithmetic)
        scene.values[name] = value


def _stays_whole(parameter: inspect.Parameter | None) -> bool:
    return parameter is not None and parameter.annotation in (int, list[int], "int", "list[int]")
