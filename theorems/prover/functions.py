"""The functions that have a meaning of their own on symbols. All others are run as they are written."""

import builtins
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from theorems import notation
from theorems.prover.indices import ZERO, Axis
from theorems.prover.outcomes import NotAlgebra
from theorems.prover.symbols import Context, Shuffle, Symbol, operation
from theorems.prover.values import Scale, Value, check_operands


def on_symbols(context: Context) -> dict[Callable[..., Any], Callable[..., Any]]:
    """Each function that a body may call on numbers, and what takes its place."""

    def array(value: Any, *dimensions: int) -> Symbol:
        symbol = context.number(value)
        if symbol.ndim not in dimensions:
            raise NotAlgebra("an array has the wrong number of axes")
        return symbol

    def identity(d: Any) -> Symbol:
        if not context.sizes.at_most(ZERO, size := context.place(d)):
            raise NotAlgebra("a size may be negative")
        return context.identity(Axis(ZERO, size))

    def diag(A: Any) -> Any:
        A = array(A, 1, 2)
        if A.axes[0] != A.axes[-1]:
            raise NotAlgebra("a matrix may not be square")
        on_diagonal = A.times(context.identity(A.axes[0]))
        return on_diagonal if A.ndim == 1 else on_diagonal.summed(-1)

    def inverse(A: Any) -> Symbol:
        A = array(A, 2)
        for matrix, known in context.inverses:
            if A.axes == matrix.axes and A.minus(matrix.normalised()).is_zero():
                return known.normalised()
        raise NotAlgebra("a matrix is not known to have an inverse")

    def length(items: Any) -> Any:
        if not isinstance(items, Value):
            return len(items)
        return array(items.matrix if isinstance(items, Shuffle) else items, 1, 2).shape[0]

    def total(items: Any, start: Any = 0) -> Any:
        if not isinstance(items, Value):
            return sum(items, start)
        rows = array(items, 1, 2)
        if rows.ndim == 2 and not context.sizes.less(*rows.axes[0]):
            raise NotAlgebra("`sum` of what may be no rows gives a number, not a row: write .sum(axis=0)")
        return rows.summed(0) + start

    def fraction(*parts: Any) -> Any:
        if not any(isinstance(part, Value) for part in parts):
            return Fraction(*parts)
        numerator, denominator = parts if len(parts) > 1 else (*parts, 1)
        return array(numerator, 0) / array(denominator, 0)

    def size(*arrays: Any) -> Scale:
        check_operands(*arrays)
        return Scale("`size` is for scales, and is not algebra")

    def extreme(method: str) -> Callable[..., Any]:
        def of(items: Any, *others: Any) -> Any:
            check_operands(*(items if isinstance(items, list | tuple) else [items]), *others)
            if others or not isinstance(items, Symbol):
                raise NotAlgebra(f"`{method}` is not algebra")
            return getattr(array(items, 1), method)()

        return of

    meanings: dict[Callable[..., Any], Callable[..., Any]] = {
        builtins.len: length,
        builtins.max: extreme("max"),
        builtins.min: extreme("min"),
        builtins.sum: total,
        Fraction: fraction,
        notation.identity: identity,
        notation.inverse: inverse,
        notation.dot: lambda x, y: array(x, 1) @ array(y, 1),
        notation.norm2: lambda A, axis=None: context.number(A).times(context.number(A)).sum(axis),
        notation.size: size,
        notation.sqrt: lambda x: context.number(x).root(),
        np.abs: lambda A: abs(context.number(A)),
        np.diag: diag,
        np.dot: lambda A, B: array(A, 1, 2) @ array(B, 1, 2),
        np.eye: identity,
        np.max: lambda A, axis=None: context.number(A).max(axis),
        np.min: lambda A, axis=None: context.number(A).min(axis),
        np.mean: lambda A, axis=None, *, keepdims=False: context.number(A).mean(axis, keepdims=keepdims),
        np.outer: lambda x, y: array(x, 1)[:, None] * array(y, 1),
        np.sqrt: lambda x: context.number(x).root(),
        np.sum: lambda A, axis=None, *, keepdims=False: context.number(A).sum(axis, keepdims=keepdims),
        np.trace: lambda A: diag(array(A, 2)).sum(),
        np.transpose: lambda A: array(A, 1, 2).T,
    }
    return {function: operation(meaning) for function, meaning in meanings.items()}


# These treat a symbol as they would a number, or else meet one of its guards.
UNCHANGED = (abs, enumerate, list, range, tuple, zip)
