"""The command line: files in, tables and JSON out. Each command is imported only when it runs."""

from collections.abc import Sequence
from importlib import import_module

from reference.cli.parser import build_parser
from reference.console.exits import exit_status


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if all is well, 1 if a PCA did not pass, and 2 for bad input."""
    return exit_status(lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> int:
    args = build_parser().parse_args(argv)
    status: int = import_module(f"reference.cli.{args.action}").run(args)
    return status
