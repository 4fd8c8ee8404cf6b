"""The command `python -m theorems`. It imports little until it has work to do, so that --help is quick."""

import argparse
import sys
from collections.abc import Sequence

from reference.console.exits import exit_status
from reference.console.flags import add_table_flags
from theorems.flags import add_search_flags, add_size_flag, between

BOOK_COMMANDS = ("explain", "book", "exercises", "mark")

_EPILOG = """\
further commands, each with its own --help:
  python -m theorems spoil FILE.py    the steps that would not notice being wrong
  python -m theorems explain NAME     a theorem's page, in the terminal
  python -m theorems book DIR         all the pages, as a web site
  python -m theorems exercises DIR    exercises to work on
  python -m theorems mark DIR         marks and hints for them, or for one FILE.py

examples:
  python -m theorems                              check everything
  python -m theorems ky_fan --digits 200          one theorem, with more digits
  python -m theorems mine.py                      a theorem of your own
  python -m theorems derivation --data iris.csv   both sides of each step, on your data

exit status: 0 all is well, 1 a claim failed, 2 bad input or usage"""


def main(argv: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(list(sys.argv[1:] if argv is None else argv)))


def _run(words: list[str]) -> int:
    if words and words[0] in BOOK_COMMANDS:
        from theorems.book import commands

        return commands.run(words)
    if words[:1] == ["spoil"]:
        options = _spoil_parser().parse_intermixed_args(words[1:])
        from theorems.command.spoil import spoil

        return spoil(options)
    options = _parser().parse_intermixed_args(words)
    from theorems import command

    return command.run(options)


def _spoil_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m theorems spoil",
        description="Make each step of a theorem slightly wrong, and name those whose check does not notice.",
        epilog="exit status: 0 every step noticed, 1 some did not, 2 bad input or usage",
    )
    parser.add_argument("targets", nargs="+", metavar="FILE.py", help="a Python file, a theorem or a chapter")
    add_search_flags(parser, examples=100)
    add_size_flag(parser)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m theorems",
        usage="%(prog)s [NAME | CHAPTER | FILE.py ...] [options]",
        description="Check each step of the derivation of PCA in float64, in mpmath and in exact rationals,\n"
        "and prove it for every size.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("targets", nargs="*", metavar="NAME", help="a theorem, a pitfall, a Python file, or one of the "
        "chapters derivation, consequences and pitfalls (default: all three)")  # fmt: skip
    add("--digits", type=between(10, 2_000), metavar="N", help="of mpmath (default: 50)")
    add_search_flags(parser, examples=100)
    add_size_flag(parser)
    add("--jobs", type=between(1, 61), metavar="N", help="processes to use (default: one a core)")
    add("--arithmetic", choices=["float64", "mpmath", "exact"], help="use this one alone")
    add("--json", action="store_true", help="print the results as JSON")
    add("--list", action="store_true", help="print each name and its claim, and check nothing")
    inputs = parser.add_mutually_exclusive_group().add_argument
    inputs("--data", metavar="FILE", help="walk through the steps on a table with one sample per row")
    inputs("--replay", metavar="JSON", help="run one theorem on these inputs, as a failure prints them")
    add_table_flags(parser)
    return parser


if __name__ == "__main__":
    sys.exit(main())
