"""Text, tables, JSON and progress on the terminal."""

import json
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.cells import cell_len

Progress = Callable[[str, int, int], None]

_QUIET_SECONDS = 0.5  # work that ends sooner shows no bar


def printable(text: str) -> str:
    """`text` with escapes in place of the characters that would steer a terminal."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(character) in ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI")
        else character
        for character in text
    )


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def print_lines(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))))


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_table(rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """Aligned columns, the first `left` of them flush left. Nothing is ever cut or wrapped."""
    table = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (row[j] + gap if j < left else gap + row[j] for j, gap in enumerate(gaps))
        print("  ".join(padded).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback (stage, done, total) that draws a bar on standard error, if that is a terminal."""
    start = time.monotonic()
    bar: Any = None

    def advance(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start >= _QUIET_SECONDS and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.add_task("")
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], description=printable(stage), completed=done, total=total or None)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
