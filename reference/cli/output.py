"""Where results go: the terminal, and files that appear whole or not at all."""

import json
import os
import shutil
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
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


def check_outputs(data: str, *outputs: Path | None) -> None:
    """Refuse, before any work is done, outputs that cannot be written or that would replace the data."""
    paths = [path for path in outputs if path is not None]
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError(f"{paths[0]} is named for two outputs")
    for path in paths:
        if not path.resolve().parent.is_dir():
            raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
        if not all(os.access(p, os.W_OK) for p in (path.resolve().parent, path) if p.exists()):
            raise ValueError(f"cannot write {path}: it or its folder is read-only")
        if path.exists() and os.path.samestat(path.stat(), os.fstat(0) if data == "-" else Path(data).stat()):
            raise ValueError(f"{path} is the data file, and will not be overwritten")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` only if the block ends well."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pca-") as folder:
        draft = Path(folder, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
