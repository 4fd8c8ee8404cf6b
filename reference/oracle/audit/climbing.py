"""How far up the long cases a `fit` can afford to go.

A sound PCA may form an n × n matrix, which at 100,000 rows is 80 GB. So the lengths double, each step is
measured, and the next is taken only if it is predicted to stay within the limits.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from reference.oracle.audit.memory import Memory

MOST_BYTES = 10**9
_SLOWEST_GROWTH = 3  # time grows as n³ where an n × n matrix is factored


class Climb:
    def __init__(self, max_seconds: float) -> None:
        self._max_seconds = max_seconds
        self._seconds: dict[int, float] = {}  # the longest call at each length so far
        self._memory = Memory()
        self._may_hold_a_square = True

    def obstacle(self, n: int) -> str | None:
        """Why a case of n rows would cost too much, if it would."""
        if not self._seconds:
            return None
        *earlier, last = self._seconds
        step = n / last
        if (needed := self._memory.peak * step**2) > MOST_BYTES:
            return f"{n:,} rows might take {needed / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB"
        seen = self._seconds[last] / self._seconds[earlier[-1]] if earlier else step
        seconds = self._seconds[last] * min(max(seen, step), step**_SLOWEST_GROWTH)
        if seconds > self._max_seconds:
            return f"{n:,} rows might take {seconds:.2g} s, and max_seconds is {self._max_seconds:g}"
        return None

    @contextmanager
    def measuring(self, n: int) -> Iterator[None]:
        """Record the cost of a call on n rows. Tracing ends once a call has clearly held no n × n matrix."""
        start = time.perf_counter()
        with self._memory.watching(trace=self._may_hold_a_square):
            yield
        self._seconds[n] = max(self._seconds.get(n, 0), time.perf_counter() - start)
        self._may_hold_a_square = self._memory.peak >= n**2
