"""The commands' arguments and help."""

import argparse
import math
import sys
from fractions import Fraction
from pathlib import Path

from reference.console.flags import add_table_flags

_DATA = "one sample a row: CSV, TSV, a whitespace table, .xlsx, Parquet, .npy or .npz; - is standard input"
_SWITCH = argparse.BooleanOptionalAction


def build_parser() -> argparse.ArgumentParser:
    program = "pca-reference" if Path(sys.argv[0]).stem == "pca-reference" else "python -m reference"
    parser = argparse.ArgumentParser(
        prog=program,
        description="PCA with proven digits, and a verdict on any other PCA.",
        epilog=f"Exit status: 0 all is well, 1 a PCA did not pass, 2 bad input or usage.\n\n"
        f"example:\n  {program} fit data.csv --scale",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def command(name: str, summary: str, details: str, *examples: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.\n{details}",
            epilog="examples:\n" + "\n".join(f"  {program} {name} {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    _fit(
        command(
            "fit",
            "compute a table's PCA, with every printed digit proven",
            "A number in a text file is taken as the decimal that it reads as.",
            "penguins.csv --scale --exclude year --drop-incomplete --plot penguins.png",
            "data.csv --components 0.95 --digits 50 --json",
        )
    )
    _check(
        command(
            "check",
            "judge a PCA of a table, computed in any language",
            "RESULT holds any of: components, explained_variance, explained_variance_ratio,\n"
            "singular_values, standard_deviations, mean, scores. It may hold the conventions too;\n"
            "flags override them. R's sdev, rotation and x are understood.",
            "data.csv result.json",
            "data.csv from_r.json --axes-as-columns --significant 7",
        )
    )
    _audit(
        command(
            "audit",
            "try implementations of PCA on hard cases, then search for a failure",
            "This runs their code, with your rights. A function is called as fit(X, k). A program is run\n"
            "as PROGRAM DATA.csv K, and prints a RESULT in JSON (see check) or exits with 77 to decline.",
            "mypackage.pca:fit",
            "homework/*.py",
            "--command 'Rscript pca.R prcomp'",
        )
    )
    export = command(
        "export",
        "write the hard cases and their certified answers, for tests in any language",
        "The folder gets a CSV and a JSON file for each case, an index and a README.",
        "tests/pca-cases",
    )
    export.add_argument(
        "folder", type=Path, metavar="DIR", help="a new or empty folder, or an earlier export"
    )
    _add_dtypes(export)
    return parser


def _fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("-k", "--components", type=_count_or_share, metavar="K", help="a count, or a share such as 0.95")
    add("--digits", type=int, metavar="N", help="digits to prove and print (default: prove 16, print 7)")
    add("--scale", action="store_true", help="divide each column by its standard deviation")
    add("--center", action=_SWITCH, default=True, help="subtract each column's mean (default: yes)")
    add("--ddof", type=int, default=1, metavar="N", help="divide variances by n - N (default: 1)")
    add("--scores", type=Path, metavar="FILE", help="write each row's scores as CSV")
    add("--plot", type=Path, metavar="FILE", help="draw a scree plot and a biplot: .png, .svg or .pdf")
    add("--overwrite", action="store_true", help="replace those files even when DATA is a pipe")
    add("--all", action="store_true", help="print every component and loading, and not just a screen")
    add("--verify", action="store_true", help="confirm the result with the independent checker; slower")
    add_table_flags(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("result", metavar="RESULT", help=".json or .npz, such as the output of fit --json")
    add("-k", "--components", type=_count_or_share, metavar="K", help="the count or share that was asked for")
    _add_conventions(parser)
    add_table_flags(parser)


def _audit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help="module:fit or FILE.py:fit; FILE.py means FILE.py:fit")
    add("--command", metavar="'PROGRAM'", help="a program and its first arguments; no shell is used")
    add("--timeout", type=_seconds, default=10.0, metavar="SECONDS", help="for each call (default: 10)")
    add("--examples", type=int, metavar="N", help="inputs to search (default: 200, or 30 for a program)")
    add("--max-rows", type=int, metavar="N", help="of the long cases (default: as many as time allows)")
    add("--seed", type=int, default=0, metavar="N", help="of the search (default: 0)")
    add(
        "--expect", action="append", default=[], metavar="CASE=FAULT", help="a known failure; may be repeated"
    )
    add("--details", action="store_true", help="with many targets, print each failing report too")
    _add_dtypes(parser)
    _add_conventions(parser)


def _add_dtypes(parser: argparse.ArgumentParser) -> None:
    choices = ["float64", "float32", "float32,float64", "float64,float32"]
    explanation = "float64 (default), float32 or float64,float32"
    parser.add_argument("--dtypes", choices=choices, default="float64", metavar="TYPES", help=explanation)


def _add_conventions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("conventions of the PCA that is judged").add_argument
    add("--ddof", type=int, metavar="N", help="its variances are divided by n - N (default: 1)")
    add("--center", action=_SWITCH, help="it subtracts the mean (default: yes)")
    add("--scale", action=_SWITCH, help="it divides each column by its standard deviation (default: no)")
    add("--scale-ddof", type=int, metavar="N", help="the ddof of that deviation (default: as --ddof)")
    add("--whiten", action=_SWITCH, help="its scores have unit variance (default: no)")
    add("--unit-scores", action=_SWITCH, help="each column of its scores has length 1 (default: no)")
    add("--precision", metavar="TYPE", help="it computes in float64, float32, float16 or bfloat16")
    add("--decimals", type=int, metavar="N", help="it prints N decimals")
    add("--significant", type=int, metavar="N", help="it prints N significant digits (R prints 7)")
    add("--axes-as-columns", action=_SWITCH, help="in its RESULT, components has an axis in each column")
    add("--standard-deviations", action="store_true", help="in its RESULT, explained_variance holds roots")
    add("--rtol", type=float, metavar="X", help="the accuracy that an approximate solver promises")
    add(
        "--standard",
        choices=["covariance", "svd"],
        default="covariance",
        help="svd: small variances count too",
    )


def _count_or_share(text: str) -> int | Fraction:
    try:
        if text.isdecimal() and int(text) > 0:
            return int(text)
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < share < 1:
            return Fraction(f"{share:.15g}")
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a count from 1, or a share between 0 and 1, not {text!r}")


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds, not {text!r}")
