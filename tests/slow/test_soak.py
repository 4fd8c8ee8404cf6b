"""No false alarm in 500 float64 and 50 mpmath examples a theorem and a seed, nor in the climbs from them.

With -s, it prints the figures. SOAK_SEEDS=40 makes 20,000 float64 examples.
"""

import os

import pytest

from theorems import kit

SEEDS = range(1, 1 + int(os.environ.get("SOAK_SEEDS", "1")))
THEOREMS = [claim for claim in kit.discover() if isinstance(claim, kit.Theorem)]
each_theorem = pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.name)


@pytest.mark.parametrize(("arithmetic", "examples"), [("float64", 500), ("mpmath", 50)])
@each_theorem
def test_no_false_alarm(theorem, arithmetic, examples):
    results = [kit.run(theorem, arithmetic, examples=examples, tries=3_000, seed=seed) for seed in SEEDS]
    worst = max(results, key=lambda result: result.worst_ratio)
    run, tries = sum(r.examples for r in results), sum(r.tries for r in results)
    print(
        f"\n{theorem.name} {arithmetic}: {run} + {tries}, worst {worst.worst_ratio:.3f} at {worst.worst_step}"
    )
    assert [result.failure for result in results if result.failure] == []
    assert run == examples * len(SEEDS)


@each_theorem
def test_each_step_would_notice_being_wrong(theorem):
    """A bound that is not sharp must still fail when it is divided by 30."""
    result, steps = kit.spoil(theorem)
    blunt = [step for step in steps if not step.noticed]
    print("".join(f"\n{theorem.name}: {step.name}: {step.reason}" for step in blunt))
    assert result.failure is None
    assert [step for step in blunt if (step.nearest or 0) < 1 / 30] == []
