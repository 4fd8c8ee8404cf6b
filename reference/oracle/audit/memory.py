"""The most memory that a call takes. No one measure sees it all, so three are taken.

`tracemalloc` counts all of NumPy's arrays, but not LAPACK's or PyTorch's. Samples of the resident size
count every library, on Linux. The system's record of the peak counts other programs too, but only above any
earlier peak.
"""

import mmap
import sys
import threading
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

_STATM = Path("/proc/self/statm")
_SAMPLE_SECONDS = 0.005  # less than it takes to fill 100 MB


class Memory:
    """`peak` is the most bytes that any of the watched calls has taken."""

    def __init__(self) -> None:
        self.peak = 0
        self._earlier_record = _recorded_peak()

    @contextmanager
    def watching(self, trace: bool) -> Iterator[None]:
        """Tracing slows Python down, so it can be left out."""
        with (
            self._tracing() if trace else nullcontext(),
            self._sampling() if _STATM.exists() else nullcontext(),
        ):
            yield
        self._saw(_recorded_peak() - self._earlier_record)

    def _saw(self, size: int) -> None:
        self.peak = max(self.peak, size)

    @contextmanager
    def _tracing(self) -> Iterator[None]:
        """If the caller is tracing already, their own peak is left as it is."""
        ours = not tracemalloc.is_tracing()
        tracemalloc.start()
        held, earlier_peak = tracemalloc.get_traced_memory()
        try:
            yield
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            if ours:
                tracemalloc.stop()
        if peak > earlier_peak:
            self._saw(peak - held)

    @contextmanager
    def _sampling(self) -> Iterator[None]:
        sizes, done = [_resident()], threading.Event()

        def sample() -> None:
            while not done.wait(_SAMPLE_SECONDS):
                sizes.append(_resident())

        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        try:
            yield
        finally:
            done.set()
            sampler.join()
        self._saw(max(sizes) - sizes[0])


def _resident() -> int:
    return int(_STATM.read_bytes().split()[1]) * mmap.PAGESIZE


def _recorded_peak() -> int:
    """Of this process, plus that of the largest program that it has run. Windows has no such record."""
    if sys.platform == "win32":
        return 0
    import resource

    peaks = [resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(peaks) * (1 if sys.platform == "darwin" else 1024)
