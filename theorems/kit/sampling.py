"""Draw examples: first the sizes, which the inputs share, and then each input on its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from hypothesis import strategies as st

from reference.strategies import one_of_each
from theorems.kit.arguments import SHORTER, SURPLUS, Argument, Dice, Solved, drawn, least_sizes, strategies

Arguments = Mapping[str, Argument]


@dataclass(frozen=True)
class Reach:
    """The most features and samples that a run draws, unless a source asks for at least more."""

    d: int
    n: int


SMALL = Reach(d=4, n=6)  # half of all examples are within this
DEFAULT_SIZE = 12
_EIGHTH = 32  # of the options for a size


def reach_of(size: int, arithmetic: str) -> Reach:
    """float64 goes to d = `size`. The others, which are far slower, go a third as far."""
    if arithmetic == "float64":
        return Reach(d=size, n=max(size * 10 // 3, SMALL.n))
    return Reach(d=max(size // 3, min(size, SMALL.d)), n=max(size // 2, SMALL.n))


def size_options(arguments: Arguments, reach: Reach) -> dict[str, list[int]]:
    """For d and for n, ascending values to choose evenly among: half are small, and an eighth the largest."""

    def options(least: int, small: int, most: int) -> list[int]:
        if most <= max(small, least + 1):
            return list(range(least, max(most, least + 1) + 1))
        small = max(small, least)
        return _spaced(least, small, 4 * _EIGHTH) + _spaced(small + 1, most, 3 * _EIGHTH) + [most] * _EIGHTH

    least = least_sizes(arguments)
    return {"d": options(least["d"], SMALL.d, reach.d), "n": options(least["n"], SMALL.n, reach.n)}


def examples(arguments: Arguments, reach: Reach, *, planted: bool) -> st.SearchStrategy[dict[str, Any]]:
    """Exact inputs: a value for each argument that is neither solved nor defined."""
    own = strategies(arguments)
    if not drawn(arguments):
        return st.fixed_dictionaries(own)
    choices = one_of_each(**size_options(arguments, reach), detail=(0, 1, 1, 2, 2, 3, 3, 5))
    if not own:
        return choices.map(lambda chosen: draw(arguments, **chosen, planted=planted))
    both = st.tuples(choices, st.fixed_dictionaries(own))
    return both.map(lambda chosen: draw(arguments, **chosen[0], planted=planted, fixed=chosen[1]))


def draw(
    arguments: Arguments,
    d: int,
    n: int,
    seed: int = 0,
    *,
    detail: int = 3,
    planted: bool = True,
    fixed: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`fixed`, and a value for each `Drawn` argument that it lacks. A source of full rank may raise n."""
    least, inputs = least_sizes(arguments), dict(fixed or {})
    sizes = shared_sizes(d, enough_samples(least, d, n))
    planted = planted and any(isinstance(source, Solved) and source.of for source in arguments.values())
    for name, source in drawn(arguments).items():
        random = Random(f"{name} {d} {n} {detail} {seed}")
        if source.own:
            most = source.own.most(sizes)
            any_size = random.randint(least[name], most)
            sizes[name] = random.choice([least[name], most] + [any_size] * 4)  # each end has a sixth
        if name not in inputs:
            dice = Dice(tuple(sizes[size] for size in source.shape), random, detail, planted, inputs)
            inputs[name] = source.draw(dice) if source.draw else sizes[name]
    return inputs


def shared_sizes(d: int, n: int) -> dict[str, int]:
    return {"d": d, "n": n, SHORTER: min(d, n), SURPLUS: n - d}


def enough_samples(least: Mapping[str, int], d: int, n: int) -> int:
    """n, or more if a source of full rank needs them."""
    return max(n, d + least[SURPLUS]) if SURPLUS in least else n


def allows(arguments: Arguments, d: int, n: int) -> bool:
    """Whether the sources can be drawn with these sizes."""
    least = least_sizes(arguments)
    return all(value >= least.get(size, value) for size, value in shared_sizes(d, n).items())


def _spaced(least: int, most: int, count: int) -> list[int]:
    """`count` ascending numbers that cover the range evenly."""
    return [least + (most - least + 1) * i // count for i in range(count)]
