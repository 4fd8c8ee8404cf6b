"""No false alarm in 20,000 float64 and 2,000 mpmath examples a theorem. With -s, it prints the figures."""

import pytest

from theorems import kit

SEEDS = range(1, 11)
THEOREMS = [claim for claim in kit.discover() if isinstance(claim, kit.Theorem)]


@pytest.mark.parametrize(("arithmetic", "examples"), [("float64", 20_000), ("mpmath", 2_000)])
@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.name)
def test_no_false_alarm(theorem, arithmetic, examples):
    results = [kit.run(theorem, arithmetic, examples=examples // len(SEEDS), seed=seed) for seed in SEEDS]
    worst, run = max(results, key=lambda result: result.worst_ratio), sum(r.examples for r in results)
    print(
        f"\n{theorem.name} {arithmetic}: {run} examples, worst {worst.worst_ratio:.3f} at {worst.worst_step}"
    )
    assert [result.failure for result in results if result.failure] == []
    assert run == examples
