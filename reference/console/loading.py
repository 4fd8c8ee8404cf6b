"""Run a user's Python file, and say in one line why it cannot be run."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType


class Unloadable(ValueError):
    """`reason` says why, and the message adds which file."""

    def __init__(self, source: str | Path, reason: str) -> None:
        super().__init__(source, reason)
        self.source, self.reason = source, reason

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


def load_file(path: str | Path) -> ModuleType:
    """The file as a module, which is not __main__.

    This is no import, which would write __pycache__ beside the file, and could run stale bytecode from it.
    """
    path = Path(path)
    if not path.is_file():
        raise Unloadable(path, "there is no such file")
    module = ModuleType(f"_users_file_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a module up by its name
    with loading(path):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


@contextmanager
def loading(source: str | Path) -> Iterator[None]:
    """Whatever the user's code raises in this block becomes `Unloadable`."""
    try:
        yield
    except SystemExit as error:
        reason = "it exits as it is loaded; put that under `if __name__ == '__main__':`"
        raise Unloadable(source, reason) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(source)]
        where = f" (line {lines[-1]})" if lines else ""
        raise Unloadable(source, f"{type(error).__name__}: {error}{where}") from error
