"""Where the arguments of a theorem come from.

Each is one of four things:

- `Drawn`: exact numbers, made from the recipe that Hypothesis chose;
- a Hypothesis strategy of your own;
- `Solved`: the answer that was planted when the arithmetic is exact, and a solver's answer when it rounds;
- a function of earlier arguments, such as `lambda X: X @ X.T`, which is a definition.

A worked example, a witness or a replay may write out any of them instead.
"""

import inspect
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.arithmetic import Arithmetic, Array, Rounded
from reference.inputs import Recipe
from reference.strategies import recipes
from theorems.kit.literals import numbers


@dataclass(frozen=True)
class Dice:
    """What a `Drawn` argument is made from. The arguments of one example share the recipe, and so n and d."""

    recipe: Recipe
    random: Random
    earlier: Mapping[str, Any]


@dataclass(frozen=True)
class Drawn:
    draw: Callable[[Dice], Any]
    read: Callable[[Any], Any] = lambda drawn: drawn  # the numbers, without what was planted in them
    take: Callable[[Array], Any] | None = None  # in place of `draw`, from a user's rows
    min_columns: int = 1
    plants: tuple[str, ...] = ()  # the kinds of answer that are planted in it, if any


@dataclass(frozen=True)
class Solved:
    planted: Callable[["Scene"], Any]
    computed: Callable[["Scene", Rounded], Any]
    of: str | None = None  # the argument that it is solved from
    kind: str = ""  # which that argument must plant, worded as the sources that do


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
        return max(
            [2, *(sum(value.shape) for value in self.values.values() if isinstance(value, np.ndarray))]
        )


@cache
def parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def min_columns(arguments: Mapping[str, Argument]) -> int:
    return max([1, *(source.min_columns for source in arguments.values() if isinstance(source, Drawn))])


def examples(arguments: Mapping[str, Argument]) -> st.SearchStrategy[dict[str, Any]]:
    """Exact inputs: a value for each argument that is neither solved nor defined."""
    own = {name: source for name, source in arguments.items() if isinstance(source, st.SearchStrategy)}
    if not any(isinstance(source, Drawn) for source in arguments.values()):
        return st.fixed_dictionaries(own)
    recipe = recipes(min_columns=min_columns(arguments))
    if not own:
        return recipe.map(lambda chosen: draw(arguments, chosen, {}))
    return st.tuples(recipe, st.fixed_dictionaries(own)).map(lambda chosen: draw(arguments, *chosen))


def draw(arguments: Mapping[str, Argument], recipe: Recipe, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """`fixed`, and a value for each `Drawn` argument that it lacks."""
    inputs = dict(fixed)
    for name, source in arguments.items():
        if isinstance(source, Drawn) and name not in inputs:
            inputs[name] = source.draw(Dice(recipe, Random(f"{name} {recipe}"), inputs))
    return inputs


def fill(scene: Scene, body: Callable[..., Any], arithmetic: Arithmetic) -> None:
    """Give each argument its value. One that the body annotates as `int` or `list[int]` stays so."""
    for name, source in scene.sources.items():
        value = scene.inputs.get(name, source)
        if isinstance(value, Solved):
            value = (
                value.computed(scene, arithmetic) if isinstance(arithmetic, Rounded) else value.planted(scene)
            )
        elif callable(value):
            value = scene.apply(value)
        elif name not in scene.inputs:
            raise ValueError(f"no value was given for {name}")
        elif value is not None and not _counts(parameters(body).get(name)):
            value = numbers(source.read(value) if isinstance(source, Drawn) else value, arithmetic)
        scene.values[name] = value


def _counts(parameter: inspect.Parameter | None) -> bool:
    return parameter is not None and parameter.annotation in (int, list[int], "int", "list[int]")
