"""Results as text and as JSON."""

import json
import math
import shutil
import textwrap
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np

from reference.console.words import join_command
from theorems.kit import ARITHMETICS, Claim, Failure, Result, Theorem, Trial, Verdict, prove, shown
from theorems.prover import Proof

_TITLES = {
    "derivation": "The derivation",
    "consequences": "Consequences",
    "pitfalls": "Pitfalls",
    "": "Your files",
}
_LEGEND = """\
float64, mpmath: sampled. The examples run, and the worst ratio of error to allowance; over 1 fails.
nearest: how near float64 climbed to breaking the slackest inequality. At 1 its two sides meet.
exact: exact on samples, in rationals. The examples that ran to their end.{partial}
refuted: false steps and dropped hypotheses, each refuted by an exact counterexample.
proved: the steps that the prover derived by algebra for every size, out of all. It assumes what each `given`
  promises, the spectral theorem included: `explain NAME` lists that. In brackets, the steps that only
  restate it. A step that is not proved may still be true."""
_PARTIAL = " * Others met an irrational."
_SHARP = 0.99  # an inequality that comes no nearer is named
_WIDTHS = (11, 9, 19, 8, 9, 11)  # of the table's columns
_FITS_A_LINE = 8  # entries of a vector


def summary(
    claims: Sequence[Claim], results: Sequence[Result], digits: int, proofs: Sequence[Proof] = ()
) -> str:
    """A table in reading order, what its columns mean, each failure, and a last line that sums up."""
    by_name = {claim.name: {r.arithmetic: r for r in results if r.name == claim.name} for claim in claims}
    claims = [claim for claim in claims if by_name[claim.name]]
    width = max(16, *(len(claim.name) for claim in claims)) + 3
    columns = ["float64", "nearest", f"mpmath, {digits} digits", "exact ", "refuted", "proved    "]
    lines, proved = [], {proof.name: proof for proof in proofs}
    for (chapter, kind), group in groupby(claims, key=lambda claim: (claim.chapter, type(claim))):
        headings = columns if kind is Theorem else ["", "", "", "", "refuted"]
        lines += ["", _row(_TITLES[chapter], headings, width)]
        for claim in group:
            proof = proved.get(claim.name) or prove(claim)
            lines.append(_row(f"  {claim.name}", _cells(claim, by_name[claim.name], proof), width))
            for remark in _remarks(claim, by_name[claim.name].values(), proof):
                lines += _wrapped(remark, "      ")
    lines += ["", _LEGEND.format(partial=_PARTIAL if any(result.stopped for result in results) else "")]

    for claim in claims:
        # A step that fails in several arithmetics is shown once, in the last, which rounds least.
        failures = {r.failure.step: (r, r.failure) for r in by_name[claim.name].values() if r.failure}
        for result, failure in failures.values():
            lines += ["", *failure_lines(claim, result, failure, digits)]
    unchecked = sum(len(_empty_steps(each.values())) for each in by_name.values())
    ending = f" Steps NOT CHECKED: {unchecked}." if unchecked else ""
    return "\n".join([*lines[1:], "", tally(results) + ending])


def tally(results: Sequence[Result]) -> str:
    failed = {result.name for result in results if result.failure}
    held = {result.name for result in results if result.status == "held"} - failed
    refuted = {result.name for result in results if result.status == "refuted"} - failed
    parts = [
        (len(failed), "claim", "FAILED"),
        (len(held), "theorem", "held"),
        (len(refuted), "pitfall", "refuted"),
    ]
    said = [f"{count} {noun if count == 1 else noun + 's'} {verb}" for count, noun, verb in parts if count]
    return ", ".join(said) + "."


def steps(claim: Claim, result: Result, trial: Trial, digits: int) -> str:
    """Both sides of each step of one trial, after those of its arguments that fit on a line."""
    verdicts = [verdict for verdict in trial.verdicts if not verdict.is_empty]
    width = max((len(verdict.step.name) for verdict in verdicts), default=0)
    lines = [f"{claim.name} ({result.arithmetic})", *_wrapped(claim.idea, "  ")]
    short = {
        name: value
        for name, value in trial.values.items()
        if np.ndim(value) <= 1 and np.size(value) <= _FITS_A_LINE
    }
    lines += [f"  with  {name} = {shown(value, 6)}" for name, value in short.items()]
    for verdict in verdicts:
        mark = "ok  " if verdict.held else "FAIL"
        lines.append(f"  {mark}  {verdict.step.name:{width}}  {_sides(verdict, digits)}")
    if trial.problem or trial.irrational:
        lines.append(f"  FAILED: {trial.problem}" if trial.problem else f"  Stopped: {trial.irrational}.")
    return "\n".join(lines)


def document(results: Sequence[Result], proofs: Sequence[Proof]) -> dict[str, Any]:
    """What --json prints."""
    climbed = [result for result in results if result.arithmetic == "float64"]
    return {
        "results": list(map(as_json, results)),
        "climbs": [{"name": each.name, "tries": each.tries, "nearest": each.nearest} for each in climbed],
        "proofs": list(map(asdict, proofs)),
    }


def as_json(result: Result, trial: Trial | None = None) -> dict[str, Any]:
    """`worst_ratio` is null for a failure that no allowance could cover."""
    fields = {
        "name": result.name,
        "arithmetic": result.arithmetic,
        "status": result.status,
        "examples": result.examples,
        "worst_ratio": _finite(result.worst_ratio),
        "worst_step": result.worst_step or None,
        "partial": result.partial,
        "witnesses": result.witnesses,
        "empty_steps": _empty_steps([result]),
        "failure": asdict(result.failure) if result.failure else None,
    }
    if trial is None:
        return fields
    return fields | {
        "steps": [
            {
                "name": verdict.step.name,
                "left": shown(verdict.left, 2_000),
                "relation": verdict.step.relation,
                "right": shown(verdict.right, 2_000),
                "held": verdict.held,
                "ratio": _finite(verdict.ratio),
            }
            for verdict in trial.verdicts
            if not verdict.is_empty
        ]
    }


def _empty_steps(results: Collection[Result]) -> list[str]:
    """Those that compared empty arrays each time, and so said nothing."""
    steps = dict.fromkeys(step for result in results for step in result.steps)
    return [step for step in steps if not any(result.steps[step] or result.failure for result in results)]


def _finite(ratio: float) -> float | None:
    return ratio if math.isfinite(ratio) else None


def _row(label: str, cells: Sequence[str], width: int) -> str:
    padded = (cell.rjust(room) for cell, room in zip(cells, _WIDTHS, strict=False))
    return (label.ljust(width) + "".join(padded)).rstrip()


def _wrapped(text: str, indent: str) -> list[str]:
    columns = max(shutil.get_terminal_size((110, 24)).columns, 40)
    return textwrap.wrap(text, columns, initial_indent=indent, subsequent_indent=indent)


def _remarks(claim: Claim, results: Collection[Result], proof: Proof) -> Iterator[str]:
    if claim.text:
        yield claim.idea
    for result in results:
        for step, nearest in result.nearest.items():
            if nearest < _SHARP and not result.failure:
                yield f'Not reached: the search took "{step}" only as far as {nearest:.3f}.'
    for step in _empty_steps(results):
        yield f'NOT CHECKED: the step "{step}" had no entries in any example.'
    if not claim.chapter and not any(result.failure for result in results):
        for each in (each for each in proof.steps if not each.proved):
            where = f" (line {each.line})" if each.line else ""
            leftover = f" Left over: {each.leftover}" if each.leftover else ""
            yield f'Not proved: "{each.name}"{where}: {each.reason}.{leftover}'


def _cells(claim: Claim, results: dict[str, Result], proof: Proof) -> list[str]:
    if not isinstance(claim, Theorem):
        return ["", "", "", "", "FAILED" if results["exact"].failure else "exactly"]
    float64, mpmath, exact = map(results.get, ARITHMETICS)
    nearest = float64.nearest.values() if float64 and not float64.failure else ()
    return [
        _cell(float64),
        f"{min(nearest):.3f}" if nearest else "-",
        _cell(mpmath),
        _cell(exact),
        str(exact.witnesses) if exact and exact.witnesses else "-",
        _proved(proof),
    ]


def _proved(proof: Proof) -> str:
    restated = sum(step.restates for step in proof.steps)
    count = f"{proof.proved}/{len(proof.steps)}" if proof.steps else "-"
    return count + (f" ({restated})" if restated else "    ")


def _cell(result: Result | None) -> str:
    if result is None or result.failure:
        return "FAILED" if result else "- "
    if result.arithmetic == "exact":
        return f"{result.complete}{'*' if result.stopped else ' '}"
    return f"{result.examples}  {result.worst_ratio:.3f}"


def _sides(verdict: Verdict, digits: int) -> str:
    """Of arrays, the entry that came nearest to failing."""
    step = verdict.step
    if verdict.problem:
        return verdict.problem
    if step.relation == "⪯":
        return f"two {len(verdict.left)}×{len(verdict.left)} forms, compared along every direction"
    entries = max(np.size(step.left), np.size(step.right))
    note = f"  (the worst of {entries:,} entries)" if entries > 1 else ""
    return f"{shown(verdict.left, digits)} {step.relation} {shown(verdict.right, digits)}{note}"


def failure_lines(claim: Claim, result: Result, failure: Failure, digits: int = 50) -> list[str]:
    lines = [f"FAILED {claim.name} in {result.arithmetic}, on {failure.where}"]
    if failure.step:
        lines.append(f"  step:    {failure.step}")
    lines.append(f"  problem: {failure.problem}")
    words = ["python", "-m", "theorems", claim.target]
    if result.arithmetic == "mpmath":
        words += ["--digits", str(digits)]
    if failure.inputs is not None:
        lines += [f"  input:   {name} = {json.dumps(value)}" for name, value in failure.inputs.items()]
        inputs = json.dumps(failure.inputs, separators=(",", ":"))
        words += ["--arithmetic", result.arithmetic, "--replay", inputs]
    return [*lines, f"  replay:  {join_command(words)}"]
