"""A default run refutes 95% of the false claims, on each of five seeds. With -s, it prints the survivors."""

import pytest

from tests.theorems.false_claims import FALSE_CLAIMS
from theorems import kit


def is_refuted(claim, seed):
    """By a step that is false. An error in the claim's own code does not count."""
    failures = (kit.run(claim, name, seed=seed, shrinks=0).failure for name in kit.ARITHMETICS)
    return any(failure and " is false" in failure.problem for failure in failures)


@pytest.mark.parametrize("seed", range(5))
def test_a_default_run_refutes_nearly_all(seed):
    survivors = [claim.body.__name__ for claim in FALSE_CLAIMS if not is_refuted(claim, seed)]
    print(
        f"\nseed {seed}: {len(FALSE_CLAIMS) - len(survivors)} of {len(FALSE_CLAIMS)}; survivors: {survivors}"
    )
    assert len(survivors) <= len(FALSE_CLAIMS) / 20
