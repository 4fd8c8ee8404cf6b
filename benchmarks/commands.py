"""The commands as users run them: each time is of a whole process, and so is each rival's."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import duration, print_table, race

RIVAL = """
import sys, time, pandas
from sklearn.decomposition import PCA
start = time.perf_counter()
PCA(svd_solver="full").fit(pandas.read_csv(sys.argv[1]).select_dtypes("number"))
print(time.perf_counter() - start)
"""
# A child's peak memory starts from its parent's, so the parent that measures it is a small one.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
OURS = ["-m", "reference"]


def python(*args):
    return subprocess.run(
        [sys.executable, *map(str, args)], check=True, capture_output=True, text=True
    ).stdout


def megabytes(*args):
    return int(python("-c", PEAK, sys.executable, *args)) / (2**20 if sys.platform == "darwin" else 2**10)


def table(n, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.uniform(-50, 50, d)
    return pd.DataFrame(X).add_prefix("x")


def small(folder):
    path = folder / "small.csv"
    table(344, 5).round(1).assign(species="Adelie", island="Dream", sex="male").to_csv(path, index=False)
    for label, args in ("--help", ["--help"]), ("fit, 344 × 8", ["fit", path, "--scale"]):
        yield label, duration(*race(lambda args=args: python(*OURS, *args)))


def large(folder, n):
    path, frame = folder / "large.csv", table(n, 20)
    for label, rows, style in [
        ("17 digits", n // 10, None),
        ("17 digits", n, None),
        ("6 decimals", n, "%.6f"),
    ]:
        frame[:rows].to_csv(path, index=False, float_format=style)
        inner = []
        ours, theirs = race(
            lambda: python(*OURS, "fit", path),
            lambda inner=inner: inner.append(float(python("-c", RIVAL, path))),
            rounds=3,
            patience=20,
        )
        memory = f"{megabytes(*OURS, 'fit', path):.0f} MB", f"{megabytes('-c', RIVAL, path):.0f} MB"
        times = duration(ours), duration(theirs), f"{ours / theirs:.2f}", duration(min(inner))
        yield f"{rows:,} × 20, {label}", *times, *memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        print_table(["command", "time"], small(Path(folder)))
        header = [
            "CSV",
            "fit",
            "pandas + scikit-learn",
            "ratio",
            "theirs, less imports",
            "our memory",
            "theirs",
        ]
        print_table(header, large(Path(folder), rows))


if __name__ == "__main__":
    main()
