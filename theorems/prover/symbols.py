"""Arrays of any size, on which NumPy's operators only rename indices."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce, wraps
from typing import Any

from theorems.prover import signs
from theorems.prover.indexing import select
from theorems.prover.indices import SINGLE, ZERO, Axes, Axis, Index, bound, free, position
from theorems.prover.normal_form import BELOW, DELTA, Sum, Term, collected, fresh, product, renamed, value_of
from theorems.prover.outcomes import NotAlgebra, Stop
from theorems.prover.signs import ANY, NONNEGATIVE, NONZERO, NULL, Knowledge, Signs
from theorems.prover.values import Unknown, Value, check_operands

HIGHEST_POWER = 16
MOST_FACTORS, LONGEST_TERM = 5_000, 100  # in one product, and in one of its terms


class Context(Knowledge):
    """What one proof knows, and the symbols that it has made."""

    def __init__(self) -> None:
        super().__init__()
        self.inverses: list[tuple[Symbol, Symbol]] = []
        self.made: dict[tuple[str, Axes, frozenset[Any]], Symbol] = {}  # each root, maximum and minimum

    def name(self, wanted: str, known: Signs = ANY) -> str:
        """A name that nothing else has, for an array with these signs."""
        while wanted in self.signs:
            wanted += "′"
        self.signs[wanted] = known
        return wanted

    def array(self, name: str, axes: Axes, known: Signs = ANY) -> "Symbol":
        """A new array, of which nothing else is known."""
        return Symbol(self, axes, {((self.name(name, known), _free(axes)),): 1})

    def number(self, value: Any) -> "Symbol":
        if isinstance(value, Symbol):
            return value
        if type(value) in (int, Fraction):  # not a bool, for NumPy's True + True is True
            return Symbol(self, (), collected([((), value)]))
        if isinstance(value, Unknown):
            raise NotAlgebra(value.reason)
        raise NotAlgebra(f"a {type(value).__name__} is not an exact number or an array")

    def identity(self, axis: Axis) -> "Symbol":
        return Symbol(self, (axis, axis), {((DELTA, (free(-2), free(-1))),): 1})

    def place(self, value: Any) -> Index:
        """A number such as k − 1, as a position."""
        terms = self.number(value).terms
        offset = terms.get((), 0)
        for size in ("", *self.sizes.floors):
            place = position(size, int(offset))
            if not self.number(value).axes and terms == value_of(place):
                return place
        raise NotAlgebra("an index or a size is not of the form k + 1")


def operation(method: Callable[..., Any]) -> Callable[..., Any]:
    """Where the algebra gives out, the result is unknown."""

    @wraps(method)
    def guarded(*operands: Any, **options: Any) -> Any:
        try:
            return method(*operands, **options)
        except NotAlgebra as reason:
            if any(isinstance(operand, Iterator) for operand in (*operands, *options.values())):
                raise Stop("it hands on an iterator, which numbers would use up") from reason
            return Unknown(str(reason))

    return guarded


def _binary(method: Callable[["Symbol", "Symbol"], "Symbol"]) -> tuple[Any, Any]:
    """An operator, and its reflection."""

    def operands(symbol: "Symbol", other: Any) -> tuple["Symbol", "Symbol"]:
        check_operands(other)
        return symbol, symbol.context.number(other)

    return (
        operation(lambda left, right: method(*operands(left, right))),
        operation(lambda right, left: method(*reversed(operands(right, left)))),
    )


@dataclass(eq=False, repr=False)
class Symbol(Value):
    """An array. `terms` is the normal form of its entry at the free indices."""

    context: Context
    axes: Axes
    terms: Sum
    rule: Callable[..., Signs] = lambda: ANY  # gives its signs from those of its operands
    operands: tuple["Symbol", ...] = ()
    square: "Symbol | None" = None  # of a square root

    def signs(self, found: dict[int, Signs] | None = None) -> Signs:
        """All that is known of its sign: from its normal form, and from how it was built."""
        found = {} if found is None else found
        if id(self) not in found:
            known = self.context.sign(self.terms, self.axes)
            if len(known) > 1:
                known &= self.rule(*(operand.signs(found) for operand in self.operands))
            found[id(self)] = known
        return found[id(self)]

    def may_be_shared(self) -> bool:
        return bool(self.axes)

    def learn(self, known: Signs) -> None:
        self.context.facts.append((self.terms, self.axes, known))

    def is_zero(self) -> bool:
        return self.context.is_zero(self.terms, self.axes)

    def moved(self, axes: Axes, indices: tuple[Index, ...]) -> "Symbol":
        """The array on `axes` whose entry is this one's at `indices`."""
        names = dict(zip(_free(self.axes), indices, strict=True))
        terms = self.context.normal(((renamed(term, names), c) for term, c in self.terms.items()), axes)
        return Symbol(self.context, axes, terms, lambda known: known, (self,))

    def normalised(self) -> "Symbol":
        return self.moved(self.axes, _free(self.axes))

    def plus(self, other: "Symbol") -> "Symbol":
        axes, left, right = _broadcast(self, other)
        terms = collected([*left.items(), *right.items()])
        return Symbol(self.context, axes, terms, signs.of_sum, (self, other))

    def negative(self) -> "Symbol":
        terms = {term: -c for term, c in self.terms.items()}
        return Symbol(self.context, self.axes, terms, signs.of_negative, (self,))

    def minus(self, other: "Symbol") -> "Symbol":
        return self.plus(other.negative())

    def times(self, other: "Symbol") -> "Symbol":
        axes, left, right = _broadcast(self, other)
        longest = sum(max(map(len, side), default=0) for side in (left, right))
        if len(left) * len(right) * longest > MOST_FACTORS or longest > LONGEST_TERM:
            raise NotAlgebra("a product is too long to expand")
        terms = self.context.normal(product(left, right), axes)
        if self.axes == other.axes and left == right:
            return Symbol(self.context, axes, terms, lambda known: signs.of_power(known, 2), (self,))
        return Symbol(self.context, axes, terms, signs.of_product, (self, other))

    def over(self, other: "Symbol") -> "Symbol":
        return self.times(other.reciprocal())

    def power(self, exponent: "Symbol") -> "Symbol":
        count = self.context.place(exponent)
        if count.size or abs(count.number) > HIGHEST_POWER:
            raise NotAlgebra("an exponent is not a small whole number")
        if count.number == 0:
            return Symbol(self.context, self.axes, {(): 1})
        base = self if count.number > 0 else self.reciprocal()
        times = abs(count.number)
        terms = reduce(Symbol.times, [base] * times).terms
        return Symbol(self.context, self.axes, terms, lambda known: signs.of_power(known, times), (base,))

    def matmul(self, other: "Symbol") -> "Symbol":
        if not (1 <= self.ndim <= 2 and 1 <= other.ndim <= 2) or self.axes[-1] != other.axes[0]:
            raise NotAlgebra("the sizes in a product may not match")
        if other.ndim == 1:
            return self.times(other).summed(-1)
        widened = (*self.axes, SINGLE)
        return self.moved(widened, _free(widened)[:-1]).times(other).summed(-2)

    __add__, __radd__ = _binary(plus)
    __sub__, __rsub__ = _binary(minus)
    __mul__, __rmul__ = _binary(times)
    __truediv__, __rtruediv__ = _binary(over)
    __pow__, __rpow__ = _binary(power)
    __matmul__, __rmatmul__ = _binary(matmul)
    __neg__ = negative
    __pos__ = normalised

    def summed(self, axis: int) -> "Symbol":
        """Along the axis from a to b: the sum below b, less the sum below a."""
        axes, indices = list(self.axes), list(_free(self.axes))
        start, stop = axes.pop(axis)
        i = indices.pop(axis)
        kept = dict(zip(indices, _free(tuple(axes)), strict=True))
        terms = []
        for term, c in self.terms.items():
            j = bound(fresh(term))
            summand = renamed(term, {**kept, i: j})
            terms.append((((BELOW, (j, stop)), *summand), c))
            if start != ZERO:
                terms.append((((BELOW, (j, start)), *summand), -c))
        empty = Signs() if self.context.sizes.less(start, stop) else NULL
        normal = self.context.normal(terms, tuple(axes))
        return Symbol(self.context, tuple(axes), normal, lambda s: signs.of_sum(s, s) | empty, (self,))

    def reciprocal(self) -> "Symbol":
        """Of a number, or of an array that is one product. It must be known not to be 0."""
        context, known = self.context, self.signs()
        if self.square is not None:
            return self.over(self.square)
        never_zero = all(context.signs[array] <= NONZERO for term in self.terms for array, _ in term)
        if not (known <= NONZERO and self.terms and (never_zero or self._is_whole())):
            raise NotAlgebra("a divisor is not known to differ from 0")
        (term, c), *others = self.terms.items()
        if others or any(array in (DELTA, BELOW) for array, _ in term):
            term, c = ((self._as_denominator(known), ()),), 1
        inverted: Term = tuple((_reciprocal(context, array), indices) for array, indices in term)
        terms = context.normal([(inverted, 1 if c == 1 else 1 / Fraction(c))], self.axes)
        return Symbol(context, self.axes, terms, lambda: known)

    def _as_denominator(self, known: Signs) -> str:
        """The name of a number that stands for this sum."""
        if self.axes:
            raise NotAlgebra("a divisor is an array of sums")
        names = [name for name, value in self.context.denominators.items() if value == self.terms]
        name = names[0] if names else self.context.name("T", known)
        self.context.denominators[name] = self.terms
        return name

    @operation
    def root(self) -> "Symbol":
        """A new array, of which the square is known."""
        context, known = self.context, self.signs()
        key = ("√", self.axes, frozenset(self.terms.items()))
        if not (known <= NONNEGATIVE and self._is_whole()):
            raise NotAlgebra("a square root is of something that may be negative")
        if key not in context.made:
            root = context.made[key] = context.array("√", self.axes, known)
            root.square = self
            [term] = root.terms
            context.add_rule(term + term, self.terms)
        return context.made[key]

    def is_root_equal_to(self, other: "Symbol") -> bool:
        """Whether this is a square root, and the other is not negative and has the same square."""
        if self.square is None or not other.signs() <= NONNEGATIVE:
            return False
        return self.square.minus(other.times(other)).signs() <= NULL

    def _is_whole(self) -> bool:
        """Whether each axis starts at 0 and has an entry, so that a sum over it reaches no other entries."""
        return all(start == ZERO and self.context.sizes.less(start, stop) for start, stop in self.axes)

    @operation
    def __abs__(self) -> Any:
        return self if self.signs() <= NONNEGATIVE else self.times(self).root()

    @property
    def T(self) -> "Symbol":
        return self.moved(self.axes[::-1], _free(self.axes)[::-1])

    @property
    def ndim(self) -> int:
        return len(self.axes)

    @property
    def shape(self) -> tuple["Symbol", ...]:
        ends = [[Symbol(self.context, (), value_of(end)) for end in axis] for axis in self.axes]
        return tuple(stop.minus(start) for start, stop in ends)

    def sum(self, axis: int | None = None, *, keepdims: bool = False) -> Any:
        if axis is None:
            total = self.summed(0).sum() if self.axes else self
            return total[(None,) * self.ndim] if keepdims and self.axes else total
        total = self.summed(axis)
        earlier_axes = [slice(None)] * (axis % self.ndim)
        return total[(*earlier_axes, None)] if keepdims else total

    def mean(self, axis: int | None = None, *, keepdims: bool = False) -> Any:
        count = self.size if axis is None else self.shape[axis]
        return self.sum(axis, keepdims=keepdims) / count

    @property
    def size(self) -> Any:
        return math.prod(self.shape)

    def dot(self, other: Any) -> Any:
        return self @ other

    def copy(self) -> "Symbol":
        return self.normalised()

    def max(self, axis: int | None = None) -> Any:
        return self._extreme("max", NONNEGATIVE) if axis is None else self.unknown("max")

    def min(self, axis: int | None = None) -> Any:
        return self._extreme("min", signs.of_negative(NONNEGATIVE)) if axis is None else self.unknown("min")

    def _extreme(self, name: str, side: Signs) -> Value:
        """A new number that has the sign of some entry, and is on this side of them all."""
        context, key = self.context, (name, self.axes, frozenset(self.terms.items()))
        if not all(context.sizes.less(start, stop) for start, stop in self.axes):
            return Unknown(f"`{name}` is of an array that may be empty")
        if key not in context.made:
            context.made[key] = context.array(name, (), self.signs())
            context.made[key].minus(self).learn(side)
        return context.made[key]

    def reshape(self, *shape: int) -> Any:
        if self.ndim != 1 or shape not in ((-1, 1), (1, -1)):
            return self.unknown("reshape")
        return self[:, None] if shape == (-1, 1) else self[None, :]

    @operation
    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if isinstance(keys[-1], Shuffle):
            return keys[-1].of(self, keys[:-1])
        return self.moved(*select(self.axes, keys, self.context.sizes, self.context.place))


class Shuffle(Value):
    """The indices of an axis, each once. To take columns in this order is to multiply by a matrix."""

    def __init__(self, matrix: Symbol) -> None:
        self.matrix = matrix

    def of(self, array: Symbol, before: tuple[Any, ...]) -> Symbol:
        if not all(isinstance(key, slice) for key in before) or len(before) != array.ndim - 1:
            raise NotAlgebra("only the last axis can be shuffled")
        return array[(*before, slice(None))] @ self.matrix  # type: ignore[no-any-return]


def _free(axes: Axes) -> tuple[Index, ...]:
    return tuple(free(axis) for axis in range(-len(axes), 0))


def _broadcast(left: Symbol, right: Symbol) -> tuple[Axes, Sum, Sum]:
    """Sizes are types: two axes match only if they have the same ends, or one is a single entry."""
    count = max(left.ndim, right.ndim)
    padded = [(SINGLE,) * (count - side.ndim) + side.axes for side in (left, right)]
    pairs = list(zip(*padded, strict=True))
    if any(a != b and SINGLE not in (a, b) for a, b in pairs):
        raise NotAlgebra("the sizes of two arrays may not match")
    axes = tuple(b if a == SINGLE else a for a, b in pairs)

    def widened(side: Symbol) -> Sum:
        if SINGLE not in side.axes:
            return side.terms
        indices = (ZERO if axis == SINGLE else i for axis, i in zip(side.axes, _free(side.axes), strict=True))
        return side.moved(axes, tuple(indices)).terms

    return axes, widened(left), widened(right)


def _reciprocal(context: Context, array: str) -> str:
    if array not in context.reciprocals:
        name = context.name(f"{array}⁻¹", context.signs[array] - NULL)
        context.reciprocals |= {array: name, name: array}
    return context.reciprocals[array]
