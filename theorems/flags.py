"""The options that `python -m theorems` shares with the book's commands."""

import argparse
from collections.abc import Callable


def add_search_flags(parser: argparse.ArgumentParser, examples: int) -> None:
    add, each = parser.add_argument, f"in each arithmetic (default: {examples})"
    add("--examples", type=between(1, 10**7), default=examples, metavar="N", help=each)
    add("--seed", type=int, default=0, metavar="N", help="of the search (default: 0)")


def add_size_flag(parser: argparse.ArgumentParser) -> None:
    reach = "the most features in float64, with up to 10N/3 samples (default: 12)"
    parser.add_argument("--size", type=between(2, 100), default=12, metavar="N", help=reach)


def between(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"expected a number from {least} to {most:,}, not {text}")
        return int(text)

    return whole_number
