"""Other people's code in a process of its own, which can be ended with all that it started."""

import os
import signal
import subprocess
import sys
import threading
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


@contextmanager
def interruptible() -> Iterator[None]:
    """Take a request to terminate as Ctrl-C, so that the processes started here are ended too."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    unhandled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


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
