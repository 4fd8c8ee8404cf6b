"""The audit command."""

import argparse
import glob
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reference.cli.results import declared
from reference.cli.worker import Job, Outcome, fresh_workers, supervise
from reference.console.output import Progress, print_json, print_lines, print_table, progress_bar
from reference.console.words import split_command

FORMAT_VERSION = 1
_PROGRAM_EXAMPLES = 30  # each starts a process
_MOST_WORKERS, _MOST_SECONDS = 8, 5


def run(args: argparse.Namespace) -> int:
    if bool(args.targets) == (args.command is not None):
        raise ValueError("give either targets, such as mymodule:fit or homework/*.py, or --command 'PROGRAM'")
    if args.targets and (args.axes_as_columns or args.standard_deviations):
        raise ValueError("--axes-as-columns and --standard-deviations describe what a --command prints")
    targets = [match for target in args.targets for match in _matches(target)] or [args.command]
    with _interruptible(), progress_bar() as progress:
        found = (
            _audit_functions(targets, args, progress) if args.targets else [_audit_program(args, progress)]
        )
    outcomes = list(zip(targets, found, strict=True))
    if len(found) == 1 and found[0].status in ("unloadable", "unreadable"):
        raise ValueError(f"{targets[0]}: {found[0].summary}")
    ok = all(outcome.status == "passed" for outcome in found)
    if args.json:
        print_json(
            {"format_version": FORMAT_VERSION, "ok": ok, "results": [_row(*pair) for pair in outcomes]}
        )
    elif len(found) == 1:
        print_lines(found[0].text or f"{targets[0]}: {found[0].summary}")
    else:
        _print_class(outcomes, args.details)
    return 0 if ok else 1


def _options(args: argparse.Namespace) -> dict[str, Any]:
    if malformed := [item for item in args.expect if item.count("=") != 1]:
        raise ValueError(f"--expect takes CASE=FAULT, not {malformed[0]!r}")
    return declared(args) | {
        "dtypes": args.dtypes.split(","),
        "seed": args.seed,
        "expect": dict(item.split("=") for item in args.expect),
        "rtol": args.rtol,
        "standard": args.standard,
        "max_rows": args.max_rows,
        "max_seconds": min(_MOST_SECONDS, args.timeout / 2),  # so that a longer case is not taken for a hang
        **({} if args.examples is None else {"examples": args.examples}),
    }


def _split(target: str) -> tuple[str, str]:
    """The module or file, and the function."""
    source, _, function = target.rpartition(":")
    names_a_function = source and all(map(str.isidentifier, function.split(".")))
    return (source, function) if names_a_function else (target, "fit")


def _matches(target: str) -> list[str]:
    """A shell leaves *.py:fit unexpanded, and those of Windows leave *.py too."""
    source, function = _split(target)
    files = [] if Path(source).exists() else sorted(glob.glob(source))  # noqa: PTH207, for absolute patterns
    return [f"{file}:{function}" for file in files] or [target]


@contextmanager
def _interruptible() -> Iterator[None]:
    """Take a request to terminate as Ctrl-C, and ignore its repeats while the processes are ended."""
    asked = [
        number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    ]
    handlers = {
        n: signal.getsignal(n) for n in asked if threading.current_thread() is threading.main_thread()
    }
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


def _audit_functions(targets: list[str], args: argparse.Namespace, progress: Progress) -> list[Outcome]:
    jobs = [Job(*_split(target), _options(args), args.timeout) for target in targets]
    steps: Progress = progress if len(targets) == 1 else lambda *_: None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    outcomes, stop = [], threading.Event()
    with fresh_workers(), ThreadPoolExecutor(min(cores, _MOST_WORKERS)) as pool:
        try:
            for outcome in pool.map(lambda job: supervise(job, steps, stop), jobs):
                outcomes.append(outcome)
                progress("auditing", len(outcomes), len(targets))
        finally:
            stop.set()
    return outcomes


def _audit_program(args: argparse.Namespace, progress: Progress) -> Outcome:
    from reference.cli.programs import Hung, Program
    from reference.oracle.audit import audit

    try:
        command = split_command(args.command)
    except ValueError as error:
        raise ValueError(f"--command: {str(error).lower()}") from None
    options: dict[str, Any] = {"examples": _PROGRAM_EXAMPLES, **_options(args)}
    program = Program(command, args.timeout, args.axes_as_columns, args.standard_deviations)
    try:
        return Outcome.of(audit(program, progress=progress, **options).reproduced_by(program.reproduction))
    except Hung as error:
        return Outcome("hung", str(error))


def _row(target: str, outcome: Outcome) -> dict[str, Any]:
    row = {
        "ok": outcome.status == "passed",
        "target": target,
        "status": outcome.status,
        "summary": outcome.summary,
    }
    return row if outcome.audit is None else row | {"audit": outcome.audit}


def _print_class(outcomes: list[tuple[str, Outcome]], details: bool) -> None:
    rows = [
        [target, outcome.status, "" if outcome.status == "passed" else outcome.summary[:200]]
        for target, outcome in outcomes
    ]
    print_table([["target", "status", "cause"], *rows], left=3)
    passed = sum(outcome.status == "passed" for _, outcome in outcomes)
    reports = [
        f"\n== {target} ==\n{outcome.text}" for target, outcome in outcomes if outcome.status == "failed"
    ]
    advice = " Add --details for the reports." if reports and not details else ""
    print(f"\n{passed} of {len(outcomes)} passed.{advice}")
    if details and reports:
        print_lines("\n".join(reports))
