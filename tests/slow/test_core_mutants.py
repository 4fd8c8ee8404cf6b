"""Each mutant of the checker or of the verdict is killed by their unit tests, or cannot make them wrong."""

import resource
from importlib import import_module
from pathlib import Path

import pytest

from tests.slow.mutants import mutants_of, survivors

ROOT = Path(__file__).parents[2]
JUDGES = {
    "reference/checker.py": "tests.reference.test_checker",
    "reference/oracle/verdict.py": "tests.reference.oracle.test_decision",
}

# A piece of the changed line, and why the change can give no wrong bound and no wrong verdict.
EXCUSED = [
    ("errors == 0, 2,", "equivalent: 0 over any number is 0"),
    ("errors <= 0", "equivalent: the errors are magnitudes"),
    (", /, swamped", "which arguments take keywords"),
]


def passes(name):
    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))  # a mutated shift can ask for any amount
    for key, test in vars(import_module(name)).items():
        if key.startswith("test_"):
            test()
    return True


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("file", JUDGES)
def test_no_harmful_mutant_survives(file):
    import_module(JUDGES[file])  # so that each mutant's process inherits the libraries
    mutants = mutants_of(ROOT / file)
    alive = survivors(ROOT / file, mutants, lambda: passes(JUDGES[file]), seconds=20)
    excuses = {str(mutant): [why for piece, why in EXCUSED if piece in mutant.after] for mutant in alive}
    print(f"\n{file}: {len(mutants)} mutants, {len(mutants) - len(alive)} killed")
    for mutant, why in excuses.items():
        print(f"  {mutant}\n    {why}")
    assert len(mutants) > 50
    assert [mutant for mutant, why in excuses.items() if not why] == []
