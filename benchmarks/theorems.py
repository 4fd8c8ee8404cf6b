"""How long `python -m theorems` takes as a user runs it, imports and all."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, print_table, race
from theorems import kit


def seconds(*words: str, rounds: int = 2) -> float:
    command = [sys.executable, "-m", "theorems", *words]
    return race(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL), rounds=rounds)[0]


def main() -> None:
    names = [name for name, chapter in kit.contents().items() if chapter != "pitfalls"]
    alone = sorted((seconds(name, rounds=1), name) for name in names)
    (median, typical), (slowest, heaviest) = alone[len(alone) // 2], alone[-1]
    runs = [
        ("`--help`", seconds("--help")),
        (f"the median theorem, `{typical}`", median),
        (f"the slowest theorem, `{heaviest}`", slowest),
        (f"all {len(names)} theorems and the pitfalls", seconds()),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for n, d in [(150, 4), (5_000, 10), (2_000, 100)]:
            path = Path(folder, "data.csv")
            np.savetxt(path, np.random.default_rng(0).normal(50, 10, (n, d)), fmt="%.4f", delimiter=",")
            runs.append((f"`--data`, {n:,} × {d}", seconds("--data", str(path), rounds=1)))
    print_table(["`python -m theorems`", "Time"], ([what, duration(time)] for what, time in runs))


if __name__ == "__main__":
    main()
