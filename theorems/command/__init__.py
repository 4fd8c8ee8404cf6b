"""What `python -m theorems` does once its options are read."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from reference.console.output import print_json, print_lines, print_table, progress_bar
from theorems import kit
from theorems.command import report
from theorems.kit.pool import run_all
from theorems.kit.runner import replay


def run(options: Namespace) -> int:
    """Bad input raises ValueError or OSError."""
    targets = options.targets or kit.CHAPTERS
    with redirect_stdout(sys.stderr):  # what a user's file prints must not spoil --json
        claims = kit.select(targets)
    if options.list and options.json:
        print_json({"claims": [{"name": claim.name, "idea": claim.idea} for claim in claims]})
        return 0
    if options.list:
        print_table(([claim.name, claim.idea] for claim in claims), left=2)
        return 0
    if options.data is not None:
        from theorems.command.walk import walk  # and with it the readers of tables

        results = walk(claims, options)
    elif options.replay is not None:
        results = _replay(claims, options)
    else:
        results = _check(claims, options)
    return int(any(result.failure for result in results))


def _check(claims: list[kit.Claim], options: Namespace) -> list[kit.Result]:
    results, digits = [], options.digits or 50
    chosen = [options.arithmetic] if options.arithmetic else kit.ARITHMETICS
    total = sum(arithmetic in chosen for claim in claims for arithmetic in kit.arithmetics(claim))
    settings = {
        "examples": options.examples,
        "digits": digits,
        "seed": options.seed,
        "size": options.size,
        "jobs": options.jobs,
    }
    with progress_bar() as advance:
        for result in run_all(options.targets or kit.CHAPTERS, only=chosen, **settings):
            results.append(result)
            advance(result.name, len(results), total)
    if not results:
        raise ValueError(f"nothing that was named can be checked in {options.arithmetic} arithmetic")
    if options.json:
        print_json({"results": [report.as_json(result) for result in results]})
    else:
        print_lines(report.summary(claims, results, digits))
    return results


def _replay(claims: list[kit.Claim], options: Namespace) -> list[kit.Result]:
    claims = [claim for claim in claims if isinstance(claim, kit.Theorem)]
    try:
        inputs = json.loads(options.replay, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise ValueError(f'--replay takes JSON, such as \'{{"X": [[1, "2/3"]]}}\': {error}') from error
    if len(claims) != 1 or not isinstance(inputs, dict):
        raise ValueError("--replay takes a JSON object of inputs, and the name of exactly one theorem")
    with redirect_stdout(sys.stderr):
        result, trial = replay(claims[0], inputs, options.arithmetic or "float64", options.digits or 50)
    if options.json:
        print_json({"results": [report.as_json(result, trial)]})
    else:
        print_lines(report.steps(claims[0], result, trial, digits=25))
    return [result]
