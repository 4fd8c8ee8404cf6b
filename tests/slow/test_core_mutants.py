"""Each mutant of the verifier or of the verdict is killed by their unit tests, or cannot make them wrong."""

import resource
from importlib import import_module
from pathlib import Path

import flint  # noqa: F401  (each mutant's process inherits it)
import pytest

from tests.slow.mutants import mutants_of, survivors

ROOT = Path(__file__).parents[2]
JUDGES = {
    "reference/certified/verifier.py": "tests.reference.certified.test_verifier",
    "reference/oracle/verdict.py": "tests.reference.oracle.test_decision",
}

# A piece of the changed line, and why the change can give no wrong bound and no wrong verdict.
EXCUSED = [
    ("COARSE = 24", "sound: the coarse products are still exact"),
    ("COARSE = 26", "sound: a partial sum that could round fails the test anyway"),
    ("frozen=False", "nothing assigns to it"),
    ("parts >= abs", "sound: the neighbours are still that far apart"),
    ("for k in range( 0, d) if", "equivalent: the last value is never above the first"),
    ("self.mu, 1", "widens"),
    ("isqrt(square) + 2", "widens"),
    ("largest[j] + 2", "widens"),
    ("for z in self.lower[: cluster.start]", "equivalent: further ends give smaller bounds"),
    ("left == V", "equivalent: a Factor equals only itself"),
    ("strict=False", "equivalent: the lengths agree"),
    ("C.bits << lift", "equivalent"),
    ("len(pairs) < d", "equivalent: more than d vectors are never nearly orthonormal"),
    ("len(pairs) is not d", "refuses more"),
    ("mu <= 1", "refuses more"),
    ("mu < 0", "equivalent: at t = 0 the test of Σ η² refuses"),
    ("mu <= -1", "equivalent: at t = 0 the test of Σ η² refuses"),
    ("or any(pair.stretch", "the limit on d is far above 5,000, and the row sums refuse a long vector too"),
    ("np.abs(defects).sum(axis= 0)", "equivalent: the matrix is symmetric"),
    ("<= 4**COARSE / 8", "equivalent"),
    ("< 4**COARSE // 8", "refuses more"),
    ("errors == 0, 2,", "equivalent: 0 over any number is 0"),
    ("errors <= 0", "equivalent: the errors are magnitudes"),
    (", /, swamped", "which arguments take keywords"),
]


def passes(name):
    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))  # a mutated shift can ask for any amount
    tests = vars(import_module(name))
    for key in sorted((key for key in tests if key.startswith("test_")), key=len):
        tests[key]()
    return True


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("file", JUDGES)
def test_no_harmful_mutant_survives(file):
    mutants = mutants_of(ROOT / file)
    alive = survivors(ROOT / file, mutants, lambda: passes(JUDGES[file]), seconds=30)
    excuses = {str(mutant): [why for piece, why in EXCUSED if piece in mutant.after] for mutant in alive}
    print(f"\n{file}: {len(mutants)} mutants, {len(mutants) - len(alive)} killed")
    for mutant, why in excuses.items():
        print(f"  {mutant}\n    {why}")
    assert len(mutants) > 50
    assert [mutant for mutant, why in excuses.items() if not why] == []
