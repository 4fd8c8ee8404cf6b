"""The fit command."""

import argparse
from contextlib import ExitStack
from decimal import Context
from itertools import accumulate
from pathlib import Path

import numpy as np

from reference.arrays import Array
from reference.certified.analysis import pca
from reference.certified.result import Truth
from reference.cli.numerals import decimals_of, spelled, to_decimals, to_digits, to_json
from reference.cli.results import result_of
from reference.cli.summing import scatter_of
from reference.console.extras import require
from reference.console.flags import Reading
from reference.console.inputs import blaming
from reference.console.output import Progress, counted, print_lines, print_table, progress_bar
from reference.console.saving import check_outputs, replacing
from reference.conventions import check_digits
from reference.tables import open_table, rows_of
from reference.tables.source import Source
from reference.witness import verify

_NOT_CSV = (".tsv", ".gz", ".xlsx", ".xls", ".npy", ".npz", ".parquet", ".json")
_SHOWN_DIGITS = 7
_PLOTTED_POINTS = 4000
_WIDTH = 100  # loadings wrap into panels this wide
_SCREEN_COMPONENTS, _SCREEN_LOADINGS = 10, 15
_VERIFIED_CELLS = 5_000_000  # the checker holds the rows in memory


def run(args: argparse.Namespace) -> int:
    digits = check_digits(16 if args.digits is None else args.digits)
    check_outputs(args.data, args.scores, args.plot, overwrite=args.overwrite)
    if args.scores and args.scores.suffix.lower() in _NOT_CSV:
        raise ValueError(f"--scores writes CSV, so {args.scores} would be misnamed")
    if args.scores:
        require("--scores", "files")
    if args.plot:
        from reference.cli import plot

        plot.check_can_draw(args.plot)
    with open_table(args.data, Reading.of(args)) as table, progress_bar() as progress, ExitStack() as drafts:
        with blaming(args.data):
            rows = rows_of(table, _VERIFIED_CELLS) if args.verify else None
            data = scatter_of(table, progress)
            truth = pca(data, args.components, digits, args.ddof, args.center, args.scale, progress=progress)
        notes = table.notes
        if rows is not None:
            verify(rows, truth, progress=progress)
            notes = [*notes, "Verified: the independent checker confirmed every bound from the data."]
        if args.scores or args.plot:
            scores = args.scores and drafts.enter_context(replacing(args.scores))
            points = _project(table, truth, scores, progress)
            if args.plot:
                notes = notes + plot.draw(truth, points, drafts.enter_context(replacing(args.plot)))
    if args.json:
        print(to_json(result_of(truth) | {"names": table.names, "notes": notes}), end="")
    else:
        _print(truth, table.names, notes, args.digits or _SHOWN_DIGITS, args.all)
    return 0


def _project(table: Source, truth: Truth, path: Path | None, progress: Progress) -> Array:
    """Read the rows again. Write their scores if there is a path, and return the first two of a sample."""
    header = [table.unit, *(f"PC{k + 1}" for k in range(len(truth.components)))]
    rate, chance, sample = _PLOTTED_POINTS / truth.n, np.random.default_rng(0), []
    if path:
        path.write_text(",".join(header) + "\n", encoding="ascii")
    for numbers, lines, _ in table.blocks():
        progress("scores", int(1000 * table.done), 1000)
        try:
            scores = truth.transform(numbers)
        except OverflowError:
            raise ValueError("--scores and --plot work in float64, which these data overflow") from None
        sample.append(scores[chance.random(len(lines)) < rate, :2])
        if path:
            _append(path, header, [lines, *scores.T])
    return np.concatenate(sample)


def _append(path: Path, header: list[str], columns: list[Array]) -> None:
    from pyarrow import csv, table

    with path.open("ab") as file:
        csv.write_csv(table(columns, header), file, csv.WriteOptions(include_header=False))


def _print(truth: Truth, names: list[str], notes: list[str], digits: int, everything: bool) -> None:
    proven = {name: output.precise for name, output in truth.proven.items()}
    treatment = ["centred" if truth.center else "not centred", *(["scaled"] if "scale" in proven else [])]
    treatment.append(f"divisor n - {truth.ddof}" if truth.ddof else "divisor n")
    size = f"{counted(truth.n, 'row')} and {counted(len(names), 'column')}"
    print_lines("\n".join([f"PCA of {size} ({', '.join(treatment)}), of rank {truth.rank}.", *notes, ""]))

    k = len(truth.components)
    shown = k if everything else min(k, _SCREEN_COMPONENTS)
    tied = [cluster for cluster in truth.clusters if len(cluster) > 1 and cluster.start < shown]
    labels = [f"PC{i + 1}*" if any(i in cluster for cluster in tied) else f"PC{i + 1}" for i in range(shown)]
    outputs = {"variance": "explained_variance", "std deviation": "standard_deviation"}
    columns = {title: decimals_of(proven[name][:shown]) for title, name in outputs.items()}
    if "explained_variance_ratio" in proven:
        shares = decimals_of(proven["explained_variance_ratio"][:shown])
        columns |= {"share": shares, "cumulative": _running_sums(shares, digits)}
    cells = [[spelled(to_digits(x, digits), digits) for x in column] for column in columns.values()]
    print_table([["", *columns], *zip(labels, *cells, strict=True)])

    axes, features = shown, np.arange(len(names))
    panel = max(1, (_WIDTH - max(map(len, names))) // (digits + 5))
    if not everything:
        axes = min(shown, panel)
        largest = np.argsort(-np.abs(truth.components[:axes]).max(axis=0), kind="stable")
        features = np.sort(largest[:_SCREEN_LOADINGS])
    entries = decimals_of(proven["components"][:axes][:, features])
    loadings = [[f"{to_decimals(x, digits):f}" for x in axis] for axis in entries]
    for start in range(0, axes, panel):
        print()
        rows = zip([names[j] for j in features], *loadings[start : start + panel], strict=True)
        print_table([["loadings", *labels[start : min(start + panel, axes)]], *rows])
    print()
    for cluster in tied:
        print(f"* PC{cluster.start + 1} to PC{cluster.stop} are tied: only their span is determined.")
    if axes < k or len(features) < len(names):
        print(
            f"Shown: {shown} of {k:,} components, and the loadings of {axes} on the {len(features)} of "
            f"{len(names):,} columns that weigh most. --all or --json gives the rest."
        )
    print("Every figure is proven to within one unit in its last place.")


def _running_sums(shares: Array, digits: int) -> Array:
    """A sum of positive numbers is as accurate, relatively, as they are."""
    return np.array(list(accumulate(shares, Context(prec=digits + 20).add)))
