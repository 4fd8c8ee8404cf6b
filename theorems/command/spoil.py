"""What `python -m theorems spoil` does once its options are read."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import asdict

from reference.console.output import print_json, print_lines, progress_bar
from theorems import kit
from theorems.command import report
from theorems.kit.spoiling import Spoilt


def spoil(options: Namespace) -> int:
    """The status is 1 if a step did not notice, or a theorem fails unspoilt."""
    outcomes = {}
    with progress_bar() as advance, redirect_stdout(sys.stderr):
        theorems = [claim for claim in kit.select(options.targets) if isinstance(claim, kit.Theorem)]
        for done, theorem in enumerate(theorems):
            advance(theorem.name, done, len(theorems))
            outcomes[theorem] = kit.spoil(
                theorem, examples=options.examples, seed=options.seed, size=options.size
            )
    if not outcomes:
        raise ValueError("only a theorem can be spoilt, and none was named")

    steps = [step for _, spoilt in outcomes.values() for step in spoilt]
    failed = [result for result, _ in outcomes.values() if result.failure]
    unnoticed = sum(not step.noticed for step in steps)
    if options.json:
        print_json({"spoilt": [_as_json(*outcome) for outcome in outcomes.values()]})
    else:
        pages = [_page(theorem, *outcome) for theorem, outcome in outcomes.items()]
        if steps:
            pages.append(f"{len(steps) - unnoticed} of {len(steps)} steps noticed being spoilt.")
        if failed:
            pages.append(report.tally(failed))
        print_lines("\n\n".join(pages))
    return int(bool(failed or unnoticed))


def _page(theorem: kit.Theorem, result: kit.Result, spoilt: list[Spoilt]) -> str:
    if result.failure:
        return "\n".join(report.failure_lines(theorem, result, result.failure))
    lines = [theorem.name]
    for step in spoilt:
        if step.noticed:
            lines.append(f"  noticed      {step.name}")
        else:
            lines.append(f"  NOT NOTICED  {step.name}")
            lines.append(f"               {step.reason}")
    return "\n".join(lines)


def _as_json(result: kit.Result, spoilt: list[Spoilt]) -> dict[str, object]:
    failure = asdict(result.failure) if result.failure else None
    return {"name": result.name, "failure": failure, "steps": [asdict(step) for step in spoilt]}
