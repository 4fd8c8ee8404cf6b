"""Run many claims in every arithmetic, on several processes when that pays."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import cache, partial

from theorems.kit.catalogue import select
from theorems.kit.claims import Claim, Theorem
from theorems.kit.runner import ARITHMETICS, Result, arithmetics, run

# With fewer examples than this, a process does not earn the time that it takes to start.
_EXAMPLES_A_PROCESS = {"fork": 50, "spawn": 300}


def run_all(
    targets: Sequence[str],
    *,
    only: Sequence[str] = ARITHMETICS,
    examples: int = 100,
    digits: int = 50,
    seed: int = 0,
    jobs: int | None = None,
) -> Iterator[Result]:
    """The results for `select(targets)`, in order, as they arrive. `jobs` defaults to one a core."""
    with redirect_stdout(sys.stderr):
        claims = _selected(tuple(targets))
    tasks = [
        (i, arithmetic)
        for i, claim in enumerate(claims)
        for arithmetic in arithmetics(claim)
        if arithmetic in only
    ]
    work = partial(_run, tuple(targets), examples, digits, seed)
    # A fork skips the imports, but is safe only on Linux and with no other thread.
    start = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    worthwhile = examples * sum(isinstance(claim, Theorem) for claim in claims) // _EXAMPLES_A_PROCESS[start]
    jobs = min(jobs or min(os.cpu_count() or 1, 16, worthwhile), len(tasks))
    try:
        if jobs <= 1:
            yield from filter(None, map(work, tasks))
            return
        pool = ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context(start))
        try:
            yield from filter(None, pool.map(work, tasks))
        finally:
            pool.shutdown(cancel_futures=True)
    finally:
        _selected.cache_clear()  # a file may change before the next run


@cache
def _selected(targets: tuple[str, ...]) -> list[Claim]:
    """A claim holds lambdas, and cannot be pickled. So each process loads the targets for itself."""
    return select(targets)


def _run(
    targets: tuple[str, ...], examples: int, digits: int, seed: int, task: tuple[int, str]
) -> Result | None:
    index, arithmetic = task
    with redirect_stdout(sys.stderr):  # what a body prints is no part of the results
        result = run(_selected(targets)[index], arithmetic, examples=examples, digits=digits, seed=seed)
    return result if result.says_something else None
