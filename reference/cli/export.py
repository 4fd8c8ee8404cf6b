"""The export command."""

import argparse
import json
import tempfile
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

import numpy as np

from reference.certified.analysis import pca
from reference.cli.numerals import spelled, to_decimals, to_digits, to_json
from reference.cli.results import VECTORS, result_of
from reference.console.output import print_json, print_lines, progress_bar
from reference.oracle.audit import Case, cases
from reference.spans import canonical_axes
from reference.witness import verify

FORMAT, FORMAT_VERSION = "verified-pca cases", 1

# Digits beyond those proven depend on the machine. Rounding in two steps keeps them from deciding a tie.
_PROVEN, _SETTLED, _WRITTEN = 50, 35, 20


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    _check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    chosen = cases(tuple(sorted(args.dtypes.split(","), reverse=True)))
    with tempfile.TemporaryDirectory(dir=folder, prefix=".pca-") as draft, progress_bar() as progress:
        for done, case in enumerate(chosen):
            progress("certifying", done, len(chosen))
            Path(draft, f"{case.name}.csv").write_bytes(_data(case).encode())
            Path(draft, f"{case.name}.json").write_bytes(to_json(_answer(case)).encode())
        index = {"format": FORMAT, "format_version": FORMAT_VERSION, "cases": list(map(_entry, chosen))}
        Path(draft, "index.json").write_bytes((json.dumps(index, indent=2) + "\n").encode())
        readme = files("reference.cli").joinpath("export.md").read_text(encoding="utf-8")
        Path(draft, "README.md").write_bytes(readme.encode())
        for file in sorted(Path(draft).iterdir()):
            file.replace(folder / file.name)
    if args.json:
        print_json(index)
    else:
        print_lines(f"Wrote {len(chosen)} cases to {folder}; its README.md says how to use them.")
    return 0


def _check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    index = folder / "index.json"
    ours = index.is_file() and f'"format": "{FORMAT}"'.encode() in index.read_bytes()[:100]
    if folder.exists() and any(folder.iterdir()) and not ours:
        raise ValueError(
            f"{folder} holds other files, which could be overwritten; name a new or empty folder"
        )


def _entry(case: Case) -> dict[str, object]:
    X = case.X
    return {
        "name": case.name,
        "kind": case.kind,
        "hard_for": case.hard_for,
        "dtype": X.dtype.name,
        "n": X.shape[0],
        "d": X.shape[1],
        "k": case.k,
        "data": f"{case.name}.csv",
        "answer": f"{case.name}.json",
    }


def _data(case: Case) -> str:
    """Every digit of each float, so that the file means the same read as floats or as decimals."""
    return "".join(",".join(spelled(Decimal(x), 400) for x in row) + "\n" for row in case.X.tolist())


def _answer(case: Case) -> dict[str, object]:
    """The RESULT that fit would write, cut to k components and to what is the same on every machine."""
    truth = pca(case.X, digits=_PROVEN)
    verify(case.X, truth)
    result = result_of(truth)
    axes = canonical_axes(np.array(result["components"]), truth.clusters, truth.rank, case.k, _PROVEN)
    for name in result.keys() & VECTORS:
        kept = result[name] if name == "mean" else result[name][: case.k]
        result[name] = [to_digits(to_digits(x, _SETTLED), _WRITTEN) for x in kept]
    return result | {
        "digits": _WRITTEN - 1,
        "components": [[to_decimals(to_decimals(x, _SETTLED), _WRITTEN) for x in axis] for axis in axes],
        "clusters": [[start, stop] for start, stop in result["clusters"] if start < case.k],
    }
