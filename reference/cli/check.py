"""The check command."""

import argparse

from reference.cli.results import candidate_of, declared, read_result
from reference.cli.summing import scatter_of
from reference.console.flags import Reading, listing
from reference.console.inputs import blaming, rereadable
from reference.console.output import print_json, print_lines, progress_bar
from reference.oracle import check
from reference.tables import open_table, rows_of

MOST_CELLS = 20_000_000  # scores are judged against rows held in memory


def run(args: argparse.Namespace) -> int:
    if args.data == args.result == "-":
        raise ValueError("DATA and RESULT cannot both be standard input")
    with rereadable(args.result) as path, blaming(args.result):
        fields = read_result(path)
        candidate = candidate_of(fields, args.axes_as_columns, args.standard_deviations)
    with open_table(args.data, Reading.of(args)) as table, progress_bar() as progress:
        _check_same_columns(fields.get("names"), table.names)
        with blaming(args.data):
            X = scatter_of(table, progress) if candidate.scores is None else rows_of(table, MOST_CELLS)
        report = check(
            X, candidate, args.components, args.rtol, args.standard, progress=progress, **declared(args)
        )
    if args.json:
        print_json(report.to_dict() | {"names": table.names, "data_notes": table.notes})
    else:
        print_lines("\n".join([str(report), "", *table.notes]) if table.notes else str(report))
    return 0 if report.ok else 1


def _check_same_columns(theirs: object, ours: list[str]) -> None:
    """A result of other columns is a slip of the user's, and no fault of the PCA."""
    if isinstance(theirs, list) and theirs != ours and theirs:
        names = list(map(str, theirs))
        if set(names) <= set(ours) or set(ours) <= set(names):
            raise ValueError(
                f"RESULT is of the columns {listing(names)}, but DATA gives {listing(ours)}; see --columns"
            )
