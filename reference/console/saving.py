"""Files that appear whole or not at all, and never in place of the data."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def check_outputs(data: str, *outputs: Path | None, overwrite: bool = False) -> None:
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
        if not path.exists():
            continue
        source = _file_behind(data)
        if source and os.path.samestat(path.stat(), source):
            raise ValueError(f"{path} is the data file, and will not be overwritten")
        if not source and not overwrite:
            raise ValueError(f"{path} exists, and the data may be in it; name another, or give --overwrite")


def _file_behind(data: str) -> os.stat_result | None:
    """None for a pipe, which may be fed from any file."""
    status = None if data == "-" else Path(data).stat()
    with suppress(OSError, AttributeError):  # standard input may be closed, or replaced
        status = status or os.fstat(sys.stdin.fileno())
    return status if status and stat.S_ISREG(status.st_mode) else None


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
