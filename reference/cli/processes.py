"""Other people's code runs in a process of its own. This ends such a process, and says how it ended."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_TAIL_BYTES = 2**16
_LONGEST_MESSAGE = 400
# How Python, R, Node, Julia, Octave, Java, Go and Rust begin the line that names an error.
_NAMES_AN_ERROR = re.compile(r"[\w.]*(error|exception|panic|fatal)\b|thread .* panicked", re.IGNORECASE)


def end_with_all_it_started(pid: int) -> None:
    """On POSIX the process must lead a session of its own."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a zombie
            os.killpg(pid, signal.SIGKILL)


def ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def complaint(errors: Path) -> str:
    """The line of a standard error that names the error, or else its last lines, to follow a message."""
    with errors.open("rb") as file:
        file.seek(max(0, errors.stat().st_size - _TAIL_BYTES))
        lines = [line for line in file.read().decode(errors="replace").splitlines() if line.strip()]
    shown = lines[-3:]
    for i, line in enumerate(lines):
        if _NAMES_AN_ERROR.match(line):
            goes_on = line.rstrip().endswith(":")
            shown = lines[i : i + 2] if goes_on else [line]
            break
    words = " ".join(" ".join(shown).split())
    return f": {words[:_LONGEST_MESSAGE]}" if words else ""
