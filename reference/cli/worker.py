"""The audit of one Python implementation, in a process that may hang, crash or exit harmlessly."""

import importlib
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from reference.cli.processes import complaint, end_with_all_it_started, ending
from reference.console.loading import Unloadable, load_file, loading

if TYPE_CHECKING:
    from reference.oracle.audit import Audit

LOADING_TIMEOUTS = 3  # some libraries are slow to import
JUDGING_SECONDS = 60  # beyond the timeout: a result's properties and methods may hang too


@dataclass(frozen=True)
class Outcome:
    """`text` and `audit` are the report, if the audit came to an end."""

    status: str
    summary: str
    text: str = ""
    audit: dict[str, Any] | None = None

    @classmethod
    def of(cls, audit: "Audit") -> "Outcome":
        summary = ", ".join(failure.fault for failure in audit.failures) or audit.headline
        return cls("passed" if audit.ok else "failed", summary, str(audit), audit.to_dict())


class Task(NamedTuple):
    """What the worker is about to do, and how long that may take."""

    doing: str
    seconds: float


@dataclass(frozen=True)
class Job:
    source: str  # a module or a file
    function: str
    options: dict[str, Any]
    timeout: float


def supervise(job: Job, progress: Callable[[str, int, int], None], stop: threading.Event) -> Outcome:
    """Start a worker, within `fresh_workers`, and hold it to the time that it announces for each task."""
    context = multiprocessing.get_context("spawn")
    messages, channel = context.Pipe(duplex=False)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, messages:
        errors = Path(folder, "errors")
        errors.touch()
        worker = context.Process(target=_work, args=(job, channel, errors))
        worker.start()
        channel.close()
        task, since = Task("as it started", JUDGING_SECONDS + job.timeout), time.monotonic()
        try:
            while not stop.is_set() and (worker.is_alive() or messages.poll()):
                if time.monotonic() - since > task.seconds and not messages.poll():
                    return Outcome("hung", f"gave no answer within {task.seconds:g} s {task.doing}")
                match messages.recv() if messages.poll(0.05) else None:
                    case Task() as task:
                        since = time.monotonic()
                    case Outcome() as outcome:
                        return outcome
                    case ValueError() as bad_option:
                        raise bad_option
                    case (stage, done, total):
                        progress(stage, done, total)
        except (EOFError, BrokenPipeError):  # the second is how Windows says the first
            worker.join(job.timeout)
        finally:
            assert worker.pid is not None
            end_with_all_it_started(worker.pid)
            worker.kill()
            worker.join()
        return Outcome("died", f"its process {ending(worker.exitcode or 0)} {task.doing}{complaint(errors)}")


@contextmanager
def fresh_workers() -> Iterator[None]:
    """Workers that start here neither run the caller's script again, nor import a student's pickle.py."""
    script, setting = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH", "")
    sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
    try:
        yield
    finally:
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = script, setting


def _work(job: Job, channel: Connection, errors: Path) -> None:
    """The worker gets no input, prints to nowhere, and leaves no files or processes behind."""
    if sys.platform != "win32":
        os.setsid()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for descriptor, path in enumerate([os.devnull, os.devnull, str(errors)]):
        os.dup2(os.open(path, os.O_RDWR), descriptor)
    # The old streams may be cp1252, or need the Windows console that they were opened on.
    sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, "utf-8", "replace", closefd=False) for n in (1, 2))
    multiprocessing.set_start_method(None, force=True)  # the implementation's own pools start as usual
    os.environ |= {"MPLBACKEND": "Agg", "PYTHONSAFEPATH": ""}  # so that plt.show() waits for nobody
    sys.argv, sys.dont_write_bytecode = [job.source], True
    sys.path.sort(key=lambda folder: Path(folder).resolve() == Path.cwd())  # the students' folder goes last
    channel.send(audited(job, channel.send))


def _end_with_parent() -> None:
    """A parent that is killed outright cannot end an implementation that hangs."""
    if parent := multiprocessing.parent_process():
        parent.join()
        end_with_all_it_started(os.getpid())


def audited(job: Job, send: Callable[[object], None]) -> Outcome | ValueError:
    """The outcome, or the error if one of the options is at fault."""
    from reference.oracle.audit import audit

    judging, called = Task("between calls", job.timeout + JUDGING_SECONDS), False

    def timed(X: Any, k: int) -> Any:
        nonlocal called
        called = True
        send(Task(f"on {len(X)} × {X.shape[1]} data", job.timeout))
        try:
            return fit(X, k)
        finally:
            send(judging)

    try:
        send(Task("while loading", job.timeout * LOADING_TIMEOUTS))
        fit = _load(job.source, job.function)
        send(judging)
        return Outcome.of(audit(timed, progress=lambda *step: send(step), **job.options))
    except Unloadable as error:
        return Outcome("unloadable", error.reason)
    except (ValueError, TypeError) as error:
        message = " ".join(str(error).split())
        return Outcome("unreadable", message) if called else ValueError(message)


def _load(source: str, function: str) -> Any:
    found: Any
    if source.lower().endswith(".py") or not all(map(str.isidentifier, source.split("."))):
        sys.path.append(str(Path(source).resolve().parent))  # last, or one student's random.py would fail all
        found = load_file(source)
    else:
        sys.path.insert(0, str(Path.cwd()))
        with loading(source):
            found = importlib.import_module(source)
    with loading(source):
        for name in function.split("."):
            found = getattr(found, name, None)
    if not callable(found):
        raise Unloadable(source, f"it has no function {function}(X, k)")
    return found
