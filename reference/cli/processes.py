"""Other people's code in a process of its own, which can be ended with all that it started."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any


@contextmanager
def started(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A running process that gets no input, and does not outlive the block."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def ending(status: int) -> str:
    """How a process ended, in words."""
    return (
        f"was ended by signal {-status} ({signal.strsignal(-status)})"
        if status < 0
        else f"exited with status {status}"
    )


def last_words(errors: IO[bytes]) -> str:
    """The end of what a process wrote to standard error, on one line, to follow a message."""
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - 400))
    words = " ".join(errors.read().decode(errors="replace").split())
    return f": {words}" if words else ""
