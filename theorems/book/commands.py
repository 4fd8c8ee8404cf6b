"""The commands `explain`, `book`, `exercises` and `mark`. Each imports only what it needs."""

import argparse
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from reference.cli.output import print_lines, progress_bar

_EXTRA = ("jinja2", "latex2mathml", "markdown_it", "matplotlib", "pygments")


def main(argv: list[str]) -> int:
    """Exit status: 0 all is well, 1 a claim or an exercise did not pass, 2 bad input or usage."""
    options = _parser().parse_args(argv)
    from theorems.command import complain

    try:
        passed = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as from `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0 if passed else 1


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
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        root = Path(__file__).parents[2]
        project = root if (root / "pyproject.toml").exists() else "path/to/verified-pca"
        raise ValueError(f'the book needs {", ".join(missing)}: pip install "{project}[book]"')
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

    return mark(options.folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m theorems")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: Callable[[argparse.Namespace], bool], aim: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=aim, description=aim)
        added.set_defaults(run=run)
        if name != "explain":
            added.add_argument("folder", metavar="DIR", type=Path)
        return added

    explain = command("explain", _explain, "Check one claim, and show its page in the terminal.")
    explain.add_argument("name", metavar="NAME", help="a theorem, a pitfall, or a Python file of your own")
    book = command("book", _book, "Check every claim, and write the book as a static web site.")
    book.add_argument("files", nargs="*", metavar="FILE.py", help="theorems of your own, to include")
    for add in explain.add_argument, book.add_argument:
        add("--examples", type=_count, default=40, metavar="N", help="in each arithmetic (default: 40)")
        add("--seed", type=int, default=0, metavar="N", help="of the search (default: 0)")
    command("exercises", _exercises, "Copy the exercises into a folder. No file there is overwritten.")
    command("mark", _mark, "Mark the exercises in a folder, and give a hint for the first that is not done.")
    return parser


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text}")
    return int(text)
