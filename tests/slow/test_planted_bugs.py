"""No bug planted in certified/ yields a false claim that the checker confirms.

What is false is decided by the minimal reference, at many more digits than are claimed.
"""

import resource
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import reference
from reference.arrays import fractions_of
from tests.reference.certified.truths import by_minimal
from tests.slow.mutants import judged, mutants_of

FILES = sorted((Path(__file__).parents[2] / "reference" / "certified").glob("*.py"))
LINES_A_BUG = 12
USUAL = {"center": True, "scale": False, "ddof": 1}  # spelled out: a changed default makes no claim false
# Slips that leave a program running, as most of the other operators do not.
SLIPS = "Number|Add_Sub|Sub_Add|Mul_Add|LShift_RShift|RShift_LShift|Lt_Gt$|Gt_Lt$|Delete|AddNot|True|Zero"


def problems():
    noise = np.random.default_rng(0).standard_normal
    tied = np.vstack([np.diag([3.0, 3, 1]), -np.diag([3.0, 3, 1])]) @ [[2, 2, 1], [2, -1, -2], [1, -2, 2]]
    return [
        (noise((9, 4)) + 1e6, None, {}),
        (noise((30, 8)), 2, {}),
        (noise((1400, 3)), 1, {}),
        (noise((2, 6))[[0, 1, 0, 1]], None, {}),
        (noise((4, 7)) + 5, None, {}),
        (noise((3, 6)) * np.logspace(-5, 5, 6), 2, {"scale": True}),
        (noise((8, 3)), 0.7, {"scale": True, "center": False, "ddof": 0}),
        ((noise((8, 3)) * [1e12, 1, 1e-12])[:, [0, 1, 2, 0]], None, {}),
        (tied, None, {}),
        (fractions_of(noise((5, 3))) / np.array([3, 7, 10]), None, {}),
    ]


@pytest.fixture(scope="module")
def solved():
    """Each problem with its independent answer, and with a sound witness."""
    return [
        (X, k, options, by_minimal(X, 150, **options), reference.pca(X, digits=150, **options))
        for X, k, options in problems()
    ]


def outcomes(solved):
    from reference import checker, pca, verify
    from tests.reference.certified.truths import assert_within_bounds

    def succeeds(function, *arguments):
        try:
            function(*arguments)
        except Exception:
            return False
        return True

    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
    found = set()
    for X, k, options, known, witness in solved:
        try:
            truth = pca(X, k, **USUAL | options)
        except Exception:
            found.add("raises")
            continue
        if succeeds(assert_within_bounds, truth, known):
            found.add("right")
        elif succeeds(verify, X, truth) or succeeds(checker.confirm, X, truth, witness):
            found.add("confirmed")
        else:
            found.add("refused")
    return min(found, key=["confirmed", "refused", "raises", "right"].index)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_no_false_claim_is_confirmed(path, solved):
    source = path.read_text(encoding="utf-8")
    assert judged(path, source, lambda: outcomes(solved), seconds=60) == "right"
    bugs = mutants_of(path, SLIPS, most=source.count("\n") // LINES_A_BUG)
    found = {bug: judged(path, bug.source, lambda: outcomes(solved), seconds=5) or "raises" for bug in bugs}
    print(f"\n{path.name}: {dict(Counter(found.values()))}")
    assert [str(bug) for bug, outcome in found.items() if outcome == "confirmed"] == []
