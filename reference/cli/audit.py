"""The audit command."""

import argparse
import glob
import os
import shlex
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from reference.cli.processes import interruptible
from reference.cli.results import declared
from reference.cli.supervisor import split, supervise
from reference.console.output import Progress, print_json, print_lines, print_table, progress_bar

FORMAT_VERSION = 1
_PROGRAM_EXAMPLES = 30  # each starts a process


def run(args: argparse.Namespace) -> int:
    if bool(args.targets) == (args.command is not None):
        raise ValueError("give either targets, such as mymodule:fit or homework/*.py, or --command 'PROGRAM'")
    if args.targets and (args.axes_as_columns or args.standard_deviations):
        raise ValueError("--axes-as-columns and --standard-deviations describe what a --command prints")
    targets = [match for target in args.targets for match in _matches(target)] or [args.command]
    with interruptible(), progress_bar() as progress:
        results = (
            _audit_functions(targets, args, progress) if args.targets else [_audit_program(args, progress)]
        )
    results = [{"target": target} | result for target, result in zip(targets, results, strict=True)]
    if len(results) == 1 and results[0]["status"] in ("unloadable", "unreadable"):
        raise ValueError(f"{targets[0]}: {results[0]['summary']}")
    passed = sum(result["status"] == "passed" for result in results)
    if args.json:
        rows = [
            {"ok": r["status"] == "passed"} | {key: r[key] for key in r if key != "text"} for r in results
        ]
        print_json({"format_version": FORMAT_VERSION, "ok": passed == len(results), "results": rows})
    elif len(results) == 1:
        print_lines(results[0].get("text") or f"{targets[0]}: {results[0]['summary']}")
    else:
        _print_class(results, passed, args.details)
    return 0 if passed == len(results) else 1


def _options(args: argparse.Namespace) -> dict[str, Any]:
    if malformed := [item for item in args.expect if item.count("=") != 1]:
        raise ValueError(f"--expect takes CASE=FAULT, not {malformed[0]!r}")
    return declared(args) | {
        "dtypes": args.dtypes.split(","),
        "seed": args.seed,
        "expect": dict(item.split("=") for item in args.expect),
        "rtol": args.rtol,
        "standard": args.standard,
        **({} if args.examples is None else {"examples": args.examples}),
    }


def _matches(target: str) -> list[str]:
    """A shell leaves *.py:fit unexpanded."""
    source, function = split(target)
    files = [] if Path(source).exists() else sorted(glob.glob(source))  # noqa: PTH207, for absolute patterns
    return [f"{file}:{function}" for file in files] or [target]


def _audit_functions(
    targets: list[str], args: argparse.Namespace, progress: Progress
) -> list[dict[str, Any]]:
    options, stop = _options(args), threading.Event()
    steps: Progress = progress if len(targets) == 1 else lambda *_: None
    results: list[dict[str, Any]] = []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with ThreadPoolExecutor(min(cores, 8)) as pool:
        try:
            for result in pool.map(
                lambda target: supervise(target, options, args.timeout, steps, stop), targets
            ):
                results.append(result)
                progress("auditing", len(results), len(targets))
        finally:
            stop.set()
    return results


def _audit_program(args: argparse.Namespace, progress: Progress) -> dict[str, Any]:
    from reference.cli.programs import Hung, Program
    from reference.cli.worker import reported
    from reference.oracle.audit import audit

    try:
        command = shlex.split(args.command)
    except ValueError as error:
        raise ValueError(f"--command: {str(error).lower()}") from None
    options: dict[str, Any] = {"examples": _PROGRAM_EXAMPLES, **_options(args)}
    program = Program(command, args.timeout, args.axes_as_columns, args.standard_deviations)
    try:
        return reported(audit(program, progress=progress, **options))
    except Hung as error:
        return {"status": "hung", "summary": str(error)}


def _print_class(results: list[dict[str, Any]], passed: int, details: bool) -> None:
    rows = [
        [r["target"], r["status"], "" if r["status"] == "passed" else r["summary"][:200]] for r in results
    ]
    print_table([["target", "status", "cause"], *rows], left=3)
    advice = " Add --details for the reports." * (
        not details and any(r["status"] == "failed" for r in results)
    )
    print(f"\n{passed} of {len(results)} passed.{advice}")
    for result in results:
        if details and result["status"] == "failed":
            print_lines(f"\n== {result['target']} ==\n{result['text']}")
