"""The commands `explain`, `book`, `exercises` and `mark`. Each imports only what it needs."""

import argparse
from collections.abc import Callable
from pathlib import Path

from reference.console.extras import require
from reference.console.output import print_lines, progress_bar
from theorems.flags import add_search_flags


def run(words: list[str]) -> int:
    """The status is 1 if a claim or an exercise did not pass. Bad input raises ValueError or OSError."""
    options = _parser().parse_args(words)
    return 0 if options.run(options) else 1


def _explain(options: argparse.Namespace) -> bool:
    from theorems import kit
    from theorems.book import terminal
    from theorems.book.page import pages

    chosen = kit.select([options.name])
    names = [claim.name for claim in chosen]
    in_order = {claim.name: claim for claim in (*kit.discover(), *chosen)}
    book = pages(list(in_order.values()))
    for page in map(book.__getitem__, names):
        page.results = kit.check(page.claim, examples=options.examples, seed=options.seed)
        terminal.explain(page)
    return not any(book[name].failed for name in names)


def _book(options: argparse.Namespace) -> bool:
    require("the book", "book")
    from theorems import kit
    from theorems.book import site

    with progress_bar() as advance:
        targets = [*kit.CHAPTERS, *options.files]
        book = site.build(options.folder, targets, options.examples, options.seed, advance)
    failed = [page for page in book.values() if page.failed]
    for page in failed:
        failure = next(result.failure for result in page.results if result.failure)
        print_lines(f"FAILED {page.name}, on {failure.where}: {failure.problem}")
    print_lines(f"{len(book) - len(failed)} of {len(book)} claims passed their checks.")
    print_lines(f"Open {(options.folder / 'index.html').resolve().as_uri()}")
    return not failed


def _exercises(options: argparse.Namespace) -> bool:
    from theorems.exercises.desk import hand_out

    return hand_out(options.folder)


def _mark(options: argparse.Namespace) -> bool:
    from theorems.exercises.desk import mark

    return mark(options.path)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m theorems")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: Callable[[argparse.Namespace], bool], aim: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=aim, description=aim)
        added.set_defaults(run=run)
        return added

    explain = command("explain", _explain, "Check one claim, and show its page in the terminal.")
    explain.add_argument("name", metavar="NAME", help="a theorem, a pitfall, or a Python file of your own")
    book = command("book", _book, "Check every claim, and write the book as a static web site.")
    book.add_argument("folder", metavar="DIR", type=Path)
    book.add_argument("files", nargs="*", metavar="FILE.py", help="theorems of your own, to include")
    for checking in explain, book:
        add_search_flags(checking, examples=40)
    exercises = command("exercises", _exercises, "Copy the exercises into a folder. Nothing is overwritten.")
    exercises.add_argument("folder", metavar="DIR", type=Path)
    mark = command("mark", _mark, "Mark the exercises in a folder, or one of them, and give a hint.")
    mark.add_argument("path", metavar="DIR|FILE.py", type=Path)
    return parser
