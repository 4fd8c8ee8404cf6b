"""The process in which one Python implementation is loaded and audited.

It tells its parent what happens, one JSON array a line:
["enter", what] and ["leave"] around the implementation's code, ["progress", stage, done, total], and at the
end ["audit", report], ["unloadable", reason], ["unreadable", reason], or ["refused", reason] if an option is
at fault.
"""

import importlib
import importlib.machinery
import importlib.util
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reference.arrays import Array
from reference.cli.supervisor import LOADING
from reference.oracle.audit import Audit, audit

Send = Callable[..., None]


def main() -> None:
    channel = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # whatever the implementation prints
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    request = json.loads(sys.argv.pop())
    serve(**request, send=lambda *message: print(json.dumps(message), file=channel, flush=True))


def _end_with_parent(parent: int) -> None:
    """A parent that is killed outright cannot end an implementation that hangs."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def serve(source: str, function: str, is_file: bool, options: dict[str, Any], send: Send) -> None:
    send("enter", LOADING)
    try:
        fit = _load(source, function, is_file)
    except (Exception, SystemExit) as error:
        send("unloadable", _described(error, source))
        return
    send("leave")

    called = False

    def watched(X: Array, k: int) -> Any:
        nonlocal called
        called = True
        send("enter", f"on {len(X)} × {X.shape[1]} data")
        try:
            return fit(X, k)
        finally:
            send("leave")

    try:
        send("audit", reported(audit(watched, progress=lambda *step: send("progress", *step), **options)))
    except (ValueError, TypeError) as error:
        send("unreadable" if called else "refused", " ".join(str(error).split()))


def reported(result: Audit) -> dict[str, Any]:
    return {
        "status": "passed" if result.ok else "failed",
        "summary": ", ".join(failure.fault for failure in result.failures) or result.headline,
        "text": str(result),
        "audit": result.to_dict(),
    }


def _load(source: str, function: str, is_file: bool) -> Any:
    """A file is imported with its neighbours in reach, and not as __main__."""
    if is_file:
        sys.path.append(str(Path(source).resolve().parent))  # last, or one student's random.py would fail all
        loader = importlib.machinery.SourceFileLoader("audited", source)
        module = importlib.util.module_from_spec(
            importlib.machinery.ModuleSpec("audited", loader, origin=source)
        )
        module.__file__, sys.modules["audited"] = source, module
        loader.exec_module(module)
    else:
        sys.path.insert(0, str(Path.cwd()))
        module = importlib.import_module(source)
    fit: Any = module
    for name in function.split("."):
        fit = getattr(fit, name, None)
    if not callable(fit):
        raise LookupError(f"it has no function {function}(X, k)")
    return fit


def _described(error: BaseException, source: str) -> str:
    if type(error) is LookupError:
        return str(error)
    if isinstance(error, SystemExit):
        return "it exits as it is imported; put that under `if __name__ == '__main__':`"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
