"""Run many claims in every arithmetic, on several processes when that pays."""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import Any

from theorems.kit.catalogue import select
from theorems.kit.claims import Claim, Theorem
from theorems.kit.results import Result, with_every_step_run
from theorems.kit.runner import ARITHMETICS, Effort, arithmetics, evidence

# With fewer examples than this, a process does not earn the time that it takes to start.
_EXAMPLES_A_PROCESS = {"fork": 50, "spawn": 300}
_MOST_PROCESSES = 16  # unless more are asked for
# A whole chapter is climbed more briefly, so that all of them run in half a minute. The soak climbs in full.
_BRIEFER = 8


def run_all(
    targets: Sequence[str], *, only: Sequence[str] = ARITHMETICS, jobs: int | None = None, **effort: Any
) -> Iterator[Result]:
    """The results for `select(targets)`, in order, as they arrive. `jobs` defaults to one a core."""
    try:
        each_result = _results(tuple(targets), only, jobs, Effort(**effort))
        for _, results in groupby(each_result, key=lambda result: result.name):
            yield from with_every_step_run(list(results))
    finally:
        _selected.cache_clear()  # a file may change before the next run


def _results(
    targets: tuple[str, ...], only: Sequence[str], jobs: int | None, effort: Effort
) -> Iterator[Result]:
    with redirect_stdout(sys.stderr):
        claims = _selected(targets)
    tasks = [(i, name) for i, claim in enumerate(claims) for name in arithmetics(claim) if name in only]
    work = partial(_run, targets, effort)
    # A fork skips the imports, but is safe only on Linux and with no other thread.
    start = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    examples = effort.examples * sum(isinstance(claim, Theorem) for claim in claims)
    worthwhile = min(os.cpu_count() or 1, _MOST_PROCESSES, examples // _EXAMPLES_A_PROCESS[start])
    jobs = min(jobs or worthwhile, len(tasks))
    if jobs <= 1:
        yield from map(work, tasks)
        return
    # Frozen, the objects that a process starts with are spared each collection of garbage.
    pool = ProcessPoolExecutor(jobs, mp_context=multiprocessing.get_context(start), initializer=gc.freeze)
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _selected(targets: tuple[str, ...]) -> list[Claim]:
    """A claim holds lambdas, and cannot be pickled. So each process loads the targets for itself."""
    return select(targets)


def _run(targets: tuple[str, ...], effort: Effort, task: tuple[int, str]) -> Result:
    index, arithmetic = task
    with redirect_stdout(sys.stderr):  # what a body prints is no part of the results
        claim = _selected(targets)[index]
        is_brief = claim.chapter in targets and claim.name not in targets
        tries = effort.full_climb // _BRIEFER if is_brief else effort.full_climb
        return evidence(claim, arithmetic, replace(effort, tries=tries))
