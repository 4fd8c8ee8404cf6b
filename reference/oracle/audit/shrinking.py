"""Fewer components, columns, rows and digits, on which a failure stays the same."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from reference.oracle.audit.report import Failure
from reference.oracle.audit.trial import Problem
from reference.oracle.containers import Indices, part_of

_FEW = 32  # rows or columns that are worth dropping one at a time


@dataclass(frozen=True)
class _Part:
    rows: Indices
    columns: Indices
    k: int | float
    decimals: int | None = None

    def of(self, whole: Problem) -> Problem:
        X = part_of(whole.X, self.rows, self.columns)
        source = f"{whole.source}[{_as_python(self.rows)}][:, {_as_python(self.columns)}]"
        if self.decimals is not None:
            X, source = X.round(self.decimals), f"{source}.round({self.decimals})"
        return replace(whole, X=X, k=min(self.k, *X.shape), source=whole.source and source)


class Shrinker:
    """`fails(problem)` is the failure, if it is still the one wanted. Calls and time are limited."""

    def __init__(
        self, whole: Problem, fails: Callable[[Problem], Failure | None], calls: int, seconds: float
    ) -> None:
        self._whole, self._fails = whole, fails
        self._calls, self._deadline = calls, time.monotonic() + seconds
        self._part = _Part(range(whole.X.shape[0]), range(whole.X.shape[1]), whole.k)
        self._smallest: Failure | None = None

    def smallest(self) -> Failure | None:
        """The failure on the least part that shows it, or None if only the whole does."""
        for k in 1, 2:
            if k < self._part.k:
                self._try(replace(self._part, k=k))
        for cut in self._trim, self._thin:
            cut("columns", least=1)
            cut("rows", least=2)
        X = self._whole.X
        if isinstance(X, np.ndarray) and X.dtype.kind == "f":
            for decimals in 0, 2:
                if self._try(replace(self._part, decimals=decimals)):
                    break
        return self._smallest

    def _trim(self, side: str, least: int) -> None:
        """Cut from either end, by halves, then quarters, and so on."""
        step = 1 << (len(getattr(self._part, side)).bit_length() - 1)
        while step:
            kept = getattr(self._part, side)
            can_cut = len(kept) - step >= least
            was_cut = can_cut and (self._keep(side, kept[:-step]) or self._keep(side, kept[step:]))
            if not was_cut:
                step //= 2

    def _thin(self, side: str, least: int) -> None:
        """Drop from the middle, one at a time."""
        indices = getattr(self._part, side)
        if len(indices) > _FEW:
            return
        for dropped in indices[1:-1]:
            kept = [index for index in getattr(self._part, side) if index != dropped]
            if len(kept) >= least:
                self._keep(side, kept)

    def _keep(self, side: str, kept: Indices) -> bool:
        return self._try(
            replace(self._part, rows=kept) if side == "rows" else replace(self._part, columns=kept)
        )

    def _try(self, part: _Part) -> bool:
        if self._calls == 0 or time.monotonic() > self._deadline:
            return False
        self._calls -= 1
        failure = self._fails(part.of(self._whole))
        if failure is not None:
            self._part, self._smallest = part, failure
        return failure is not None


def _as_python(indices: Indices) -> str:
    return f"{indices.start}:{indices.stop}" if isinstance(indices, range) else str(indices)
