"""Audits of Python implementations, each in a worker that may hang, crash or exit harmlessly."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, Any

from reference.cli.processes import ending, last_words, started
from reference.console.output import Progress

LOADING = "while loading"
_LOADING_LIMITS = 3  # time limits that an import may take: some libraries are slow to load
_JUDGING_SECONDS = 60  # more, between calls: a result's properties and its transform may hang too

# The worker imports this very copy of the package, even beside a user's own reference.py.
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import reference; del sys.path[0]; "
    "from reference.cli.worker import main; main()"
)


def split(target: str) -> tuple[str, str]:
    """The module or file, and the function."""
    source, _, function = target.rpartition(":")
    return (
        (source, function) if source and all(map(str.isidentifier, function.split("."))) else (target, "fit")
    )


def supervise(
    target: str, options: dict[str, Any], timeout: float, progress: Progress, stop: threading.Event
) -> dict[str, Any]:
    """The target's status and a summary of it; with the audit and its text, if that came to an end."""
    source, function = split(target)
    is_file = source.lower().endswith(".py") or not all(map(str.isidentifier, source.split(".")))
    if is_file and not Path(source).is_file():
        return {"status": "unloadable", "summary": "there is no such file"}
    request = json.dumps({"source": source, "function": function, "is_file": is_file, "options": options})
    command = [sys.executable, "-B", "-P", "-c", _START, str(Path(__file__).parents[2]), request]
    environment = os.environ | {"MPLBACKEND": "Agg"}  # so that plt.show() waits for nobody
    with (
        tempfile.TemporaryFile() as errors,
        started(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as process,
    ):
        messages: queue.SimpleQueue[list[Any]] = queue.SimpleQueue()
        assert process.stdout is not None
        pipe = os.fdopen(os.dup(process.stdout.fileno()), "rb")
        threading.Thread(target=_listen, args=(pipe, messages), daemon=True).start()
        doing, limit, since = "", 0.0, 0.0
        while not stop.is_set():
            try:
                kind, *details = messages.get(timeout=0.05)
            except queue.Empty:
                if doing and time.monotonic() - since > limit:
                    return {"status": "hung", "summary": f"gave no answer within {limit:g} s {doing}"}
                if process.poll() is None:
                    continue
                try:  # its last message may still be on the way
                    kind, *details = messages.get(timeout=0.5)
                except queue.Empty:
                    break
            if kind == "audit":
                return dict(details[0])
            if kind in ("unloadable", "unreadable"):
                return {"status": kind, "summary": details[0]}
            if kind == "refused":
                raise ValueError(details[0])
            if kind == "progress":
                progress(*details)
            elif kind == "enter":
                doing, since = details[0], time.monotonic()
                limit = timeout * (_LOADING_LIMITS if doing == LOADING else 1)
            else:
                doing, since, limit = "between calls", time.monotonic(), timeout + _JUDGING_SECONDS
        summary = f"its process {ending(process.returncode or 0)} {doing}".strip()
        return {"status": "died", "summary": summary + last_words(errors, lines=1)}


def _listen(pipe: IO[bytes], messages: "queue.SimpleQueue[list[Any]]") -> None:
    with pipe:
        for line in pipe:
            if line.startswith(b'["') and line.endswith(b"]\n"):
                messages.put(json.loads(line))
