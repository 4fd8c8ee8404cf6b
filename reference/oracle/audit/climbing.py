"""How far up the long cases a `fit` can afford to go.

A sound PCA may form an n × n matrix, which at 100,000 rows is 80 GB. So the lengths double, each step is
measured, and the next is taken only if it is predicted to stay within the limits.
"""

import sys
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager

MOST_BYTES = 10**9
_SLOWEST_GROWTH = 3  # time grows as n³ where an n × n matrix is factored


class Climb:
    def __init__(self, max_seconds: float) -> None:
        self._max_seconds = max_seconds
        self._seconds: dict[int, float] = {}  # the longest call at each length so far
        self._bytes = 0  # the most that a call has needed
        self._resident = _peak_resident_bytes()
        self._may_hold_a_square = True

    def obstacle(self, n: int) -> str | None:
        """Why a case of n rows would cost too much, if it would."""
        if not self._seconds:
            return None
        *earlier, last = self._seconds
        step = n / last
        if (needed := self._bytes * step**2) > MOST_BYTES:
            return f"{n:,} rows might take {needed / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB"
        seen = self._seconds[last] / self._seconds[earlier[-1]] if earlier else step
        seconds = self._seconds[last] * min(max(seen, step), step**_SLOWEST_GROWTH)
        if seconds > self._max_seconds:
            return f"{n:,} rows might take {seconds:.2g} s, and max_seconds is {self._max_seconds:g}"
        return None

    @contextmanager
    def measuring(self, n: int) -> Iterator[None]:
        """Record the cost of a call on n rows.

        Resident memory counts every library and program, but only above its earlier peak. Tracing counts all
        of NumPy's arrays, but slows Python down, so it ends once a call has clearly held no n × n matrix.
        """
        tracing = self._may_hold_a_square and not tracemalloc.is_tracing()
        if tracing:
            tracemalloc.start()
        held, peak = tracemalloc.get_traced_memory()
        start = time.perf_counter()
        try:
            yield
        finally:
            seconds, new_peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
            if tracing:
                tracemalloc.stop()
        traced = new_peak - held if new_peak > peak else 0
        self._seconds[n] = max(self._seconds.get(n, 0), seconds)
        self._bytes = max(self._bytes, traced, _peak_resident_bytes() - self._resident)
        self._may_hold_a_square = self._bytes >= n**2


def _peak_resident_bytes() -> int:
    """Of this process, plus that of the largest program that it has run. Windows does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return unit * sum(
        resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
