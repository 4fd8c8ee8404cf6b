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
    """Take a request to terminate as Ctrl-C, and ignore its repeats while the processes are ended."""
    names = ("SIGINT", "SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    handlers = {n: signal.getsignal(n) for name in names if (n := getattr(signal, name, None))}
    usual = {n: old for n, old in handlers.items() if old in (signal.SIG_DFL, signal.default_int_handler)}

    def interrupt(*_: object) -> None:
        for number in usual:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in usual:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, old in usual.items():
            signal.signal(number, old)


def ending(status: int) -> str:
    """How a process ended, in words."""
    return (
        f"was ended by signal {-status} ({signal.strsignal(-status)})"
        if status < 0
        else f"exited with status {status}"
    )


def last_words(errors: IO[bytes], lines: int = 5) -> str:
    """The end of what a process wrote to standard error, on one line, to follow a message."""
    errors.seek(max(0, errors.seek(0, os.SEEK_END) - 400))
    words = " ".join(b" ".join(errors.read().strip().splitlines()[-lines:]).decode(errors="replace").split())
    return f": {words}" if words else ""
