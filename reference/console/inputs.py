"""A file that the user names, or standard input if the name is '-'."""

import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def rereadable(name: str | Path) -> Iterator[Path]:
    """The file itself, or a temporary copy of what a pipe holds."""
    is_descriptor = Path(name).parent in (Path("/dev"), Path("/dev/fd"))  # macOS does not rewind these
    if name != "-" and Path(name).is_file() and not is_descriptor:
        yield Path(name)
        return
    if name == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    with ExitStack() as stack:
        stream = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # Windows keeps a mapped file
        copy = Path(stack.enter_context(folder), "input")
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each read in another thread while the one before is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


@contextmanager
def damage(meaning: str = "damaged or cut short") -> Iterator[None]:
    """Around a library that has no error type of its own for a broken file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(f"it is {meaning} ({error})") from None


@contextmanager
def blaming(name: str | Path) -> Iterator[None]:
    """Put the file's name before the message of whatever goes wrong with it."""
    label = "standard input" if name == "-" else name
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{label}: it is damaged or cut short ({error})") from None
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None
