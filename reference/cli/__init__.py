"""The command line: files in, tables and JSON out. Each command is imported only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from reference.cli.parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if all is well, 1 if a PCA did not pass, and 2 for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = build_parser().parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        status: int = import_module(f"reference.cli.{args.action}").run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as under `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _refuse("there is not enough memory")
    except (ValueError, TypeError, OverflowError) as error:
        return _refuse(str(error))


def _refuse(message: str) -> int:
    from reference.console.output import printable

    print(f"error: {printable(message)}", file=sys.stderr)
    return 2
