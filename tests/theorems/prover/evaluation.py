"""What a normal form means: its value on exact numbers, by plain loops over its indices."""

import itertools
import math
from fractions import Fraction

import numpy as np

from reference.arithmetic import EXACT
from theorems import kit
from theorems.kit.arguments import Scene, fill
from theorems.kit.sampling import draw, shared_sizes
from theorems.prover.assumptions import Assumptions
from theorems.prover.indices import BOUND, FREE
from theorems.prover.normal_form import BELOW, DELTA

SHAPES = [(1, 2), (2, 2), (3, 2), (2, 4), (3, 3), (1, 1), (3, 1)]  # d = 1, d = n, n < d and n = 1


def theorem_of(**sources):
    return kit.theorem(**sources)(lambda: ())


def _annotations(i: int, j: int, k: int, f: int, order: list[int]):
    """The arguments of these names are to stay whole numbers."""


def sign(x):
    return int(x > 0) - int(x < 0)


class Model:
    """One exact draw of some sources, as a value for each array and size that the prover made of them."""

    def __init__(self, theorem, assumptions: Assumptions, d, n, seed, inputs=None):
        inputs = inputs or draw(theorem.arguments, d, n, seed, detail=seed % 3)
        scene = Scene(theorem.arguments, inputs)
        fill(scene, _annotations, EXACT)
        self.context, self.values, self.arrays = assumptions.context, scene.values, dict(scene.values)
        for name, source in assumptions.drawn.items():
            self._add_hidden(name, source, inputs[name])
            if "n" in source.shape:  # a source of full rank may have raised it
                n = np.shape(self.values[name])[source.shape.index("n")]
        sizes = shared_sizes(d, n)
        for name, place in assumptions.sizes.items():
            value = sizes[name] if name in sizes else self.values[name]
            self.arrays[place.size] = value.shape[-1] if np.ndim(value) else int(value)
        for (of, method), (values, Q, _) in assumptions.decompositions.items():
            count, [[(lam, _)]], [[(axes, _)]] = self.at(Q.axes[1].stop), values.terms, Q.terms
            self.arrays.setdefault(lam, inputs[of].eigenvalues[:count])
            self.arrays.setdefault(axes, inputs[of].components[:count].T)
            if callable(method) and "Z" not in self.arrays:
                X = self.values[of]
                self.arrays["Z"] = self.arrays[axes].T @ (X.T - inputs[of].mean).T

    def _add_hidden(self, name, source, drawn):
        value = self.values[name]
        if source.kind == "cloud":
            mean = value.sum(axis=1) / value.shape[1]
            self.arrays |= {f"mean({name})": mean, f"centred({name})": (value.T - mean).T}
        if source.kind == "permutation":
            self.arrays[f"P({name})"] = np.eye(len(drawn), dtype=object)[:, drawn]

    def at(self, place):
        return (self.arrays[place.size] if place.size else 0) + place.number

    def array(self, symbol):
        ranges = [range(self.at(start), self.at(stop)) for start, stop in symbol.axes]
        entries = [self.entry(symbol.terms, free) for free in itertools.product(*ranges)]
        return np.array(entries, dtype=object).reshape([len(r) for r in ranges])

    def entry(self, terms, free=()):
        return sum((c * self._term(term, free) for term, c in terms.items()), Fraction(0))

    def _term(self, term, free):
        limits = {at[0]: self.at(at[1]) for array, at in term if array == BELOW and at[0].kind == BOUND}
        total = 0
        for chosen in itertools.product(*map(range, limits.values())):
            bound = dict(zip(limits, chosen, strict=True))
            factors = [(array, [self._index(i, bound, free) for i in at]) for array, at in term]
            guards = [
                at[0] == at[1] if array == DELTA else at[0] < at[1]
                for array, at in factors
                if array in (DELTA, BELOW)
            ]
            if all(guards):  # and then no index may be out of range, and no divisor 0
                total += math.prod(
                    self.value(array, at) for array, at in factors if array not in (DELTA, BELOW)
                )
        return total

    def _index(self, i, bound, free):
        return bound[i] if i.kind == BOUND else free[i.number] if i.kind == FREE else self.at(i)

    def value(self, array, at):
        assert min(at, default=0) >= 0
        if array in self.arrays:
            return self.arrays[array][tuple(at)] if at else self.arrays[array]
        if array in self.context.denominators:
            return self.entry(self.context.denominators[array])
        for (kind, axes, terms), made in self.context.made.items():
            if [[array]] == [[name for name, _ in term] for term in made.terms]:
                if kind == "√":
                    return EXACT.sqrt(self.entry(dict(terms), at))
                entries = self.array(type(made)(self.context, axes, dict(terms)))
                return entries.max() if kind == "max" else entries.min()
        return 1 / Fraction(self.value(self.context.reciprocals[array], at))
