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
    effort = {"examples": options.examples, "digits": digits, "seed": options.seed, "size": options.size}
    waiting = {claim.name: claim for claim in claims if isinstance(claim, kit.Theorem)}
    proofs = []
    with progress_bar() as advance, redirect_stdout(sys.stderr):
        for result in run_all(options.targets or kit.CHAPTERS, only=chosen, jobs=options.jobs, **effort):
            results.append(result)
            if theorem := waiting.pop(result.name, None):  # here, while other processes go on sampling
                proofs.append(kit.prove(theorem))
            advance(result.name, len(results), total)
    if not results:
        raise ValueError(f"nothing that was named can be checked in {options.arithmetic} arithmetic")
    proofs = [proof.in_view_of(results) for proof in proofs]
    if options.json:
        print_json(report.document(results, proofs))
    else:
        print_lines(report.summary(claims, results, digits, proofs))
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
