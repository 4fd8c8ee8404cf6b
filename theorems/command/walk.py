"""Walk through the theorems on a user's own data, and show both sides of each step."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout

import numpy as np

from reference.arithmetic import FLOAT64, Array
from reference.console.flags import Reading, listing
from reference.console.output import print_json, print_lines, progress_bar
from reference.tables import read_table
from theorems.command import report
from theorems.kit import Claim, Result, Theorem
from theorems.kit.runner import arithmetic_named, result_of
from theorems.kit.trials import is_about, on_data

MOST_CELLS = 200_000
MOST_COLUMNS = 100
MOST_DECADES = 30  # some steps have a fifth power of the data, which must neither overflow nor underflow
# mpmath's time grows as (n + 10d)·d², at about a second for each 1,000.
MPMATH_UNASKED = 10_000
MPMATH_AT_MOST = 300_000


def walk(claims: Sequence[Claim], options: Namespace) -> list[Result]:
    table = read_table(options.data, Reading.of(options), max_cells=MOST_CELLS)
    n, d = table.rows.shape
    _check_limits(table.rows)
    names, notes = _arithmetics(n, d, options)
    floats = FLOAT64.array(table.rows)
    theorems = [claim for claim in claims if isinstance(claim, Theorem) and is_about(claim, floats)]
    if not theorems:
        raise ValueError(f"nothing that was named is a theorem about a table such as this, of {n:,} × {d}")
    if skipped := [c.name for c in claims if isinstance(c, Theorem) and c not in theorems]:
        notes.append(f"Not about a table such as this, and so left out: {', '.join(skipped)}.")

    results, pages, documents = [], [], []
    arithmetics = [arithmetic_named(name, options.digits or 50) for name in names]
    rounded_rows = [arithmetic.array(table.rows) for arithmetic in arithmetics]
    with progress_bar() as advance, redirect_stdout(sys.stderr):
        for done, theorem in enumerate(theorems):
            advance(theorem.name, done, len(theorems))
            for arithmetic, rows in zip(arithmetics, rounded_rows, strict=True):
                trial = on_data(theorem, rows, arithmetic, options.seed)
                results.append(result := result_of(theorem, arithmetic.name, trial, "your data"))
                documents.append(report.as_json(result, trial))
                if arithmetic is arithmetics[0] or trial.problem:
                    pages.append(report.steps(theorem, result, trial, 12 if arithmetic is FLOAT64 else 25))
                else:
                    pages[-1] += (
                        f"\n  Each step also held in {arithmetic.name}, with {options.digits or 50} digits."
                    )

    notes = [*table.notes, *notes]
    if options.json:
        print_json({"results": documents, "rows": n, "columns": table.names, "notes": notes})
    else:
        heading = f"X holds your {n:,} samples of {listing(table.names)}, centred where the claim asks."
        drawn = "The other inputs, such as the axis u, are drawn at random."
        print_lines("\n\n".join(["\n".join([heading, drawn, *notes]), *pages, report.tally(results)]))
    return results


def _check_limits(rows: Array) -> None:
    n, d = rows.shape
    if n < 2:
        raise ValueError("the derivation needs at least 2 samples")
    if d > MOST_COLUMNS:
        raise ValueError(
            f"--data takes at most {MOST_COLUMNS} columns, not {d:,}: choose some with --columns"
        )
    for largest in np.abs(rows.astype(object)).max(axis=0):
        if largest and not 10.0**-MOST_DECADES <= largest <= 10.0**MOST_DECADES:
            raise ValueError(
                f"--data takes columns whose largest numbers are within 1e±{MOST_DECADES}: rescale"
            )


def _arithmetics(n: int, d: int, options: Namespace) -> tuple[list[str], list[str]]:
    """Those to walk in, the one whose sides are shown coming first; and a note if mpmath is left out."""
    work = (n + 10 * d) * d**2 * max(1, (options.digits or 50) / 200)
    if options.arithmetic == "exact":
        raise ValueError("--data cannot be exact, for the eigenvalues of real data are irrational")
    if options.arithmetic == "float64":
        return ["float64"], []
    if options.digits or options.arithmetic:
        if work > MPMATH_AT_MOST:
            raise ValueError(
                f"{n:,} × {d} is too large for mpmath: use fewer rows or columns, or float64 alone"
            )
        return ["mpmath"] if options.arithmetic else ["mpmath", "float64"], []
    if work > MPMATH_UNASKED:
        return ["float64"], ["mpmath would be slow at this size, and is left out. --digits 50 asks for it."]
    return ["float64", "mpmath"], []
