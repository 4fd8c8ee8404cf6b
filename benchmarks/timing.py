"""Time rivals side by side, and print the results as Markdown."""

import time
from collections.abc import Callable, Iterable


def race(*rivals: Callable[[], object], rounds: int = 5, patience: float = 5.0) -> list[float]:
    """Each rival's best wall time in seconds. They take turns, so that a busy machine slows all alike.

    A rival that has used `patience` seconds sits out the remaining rounds.
    """
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, own in zip(rivals, times, strict=True):
            if sum(own) < patience:
                start = time.perf_counter()
                rival()
                own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Rows appear as they are measured."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
