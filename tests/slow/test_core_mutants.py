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
    ("BLOCK_ROWS", "equivalent: the sums are exact"),
    ("lower.sum() > wanted", "refuses more"),
    ("upper[:-1].sum() <= wanted", "equivalent: the upper bounds are not attained"),
    ("== True", "equivalent: the option is a Boolean or a tuple"),
    ("squared_scale != 0", "equivalent: a square is not negative"),
    ("max(abs(tau), default=", "equivalent: η is 0 where there is no τ"),
    ("power: int = 0", "equivalent: only 2 is told apart"),
    ("power >= 2", "equivalent: the power is 1 or 2"),
    ("<= lower) * (upper", "equivalent on Booleans"),
    ("<= lower) // (upper", "equivalent on Booleans"),
    (">= 0) * (errors", "equivalent on Booleans"),
    (">= 0) // (errors", "equivalent on Booleans"),
    ("max(abs(precise)) >= ", "sound: the largest float is then called an overflow, which is no bound"),
    ("cluster.stop) != len", "equivalent: the clusters end by the last eigenvalue"),
    ("cluster.stop) is not len", "the same, or raises"),
    ("errors < tolerance", "refuses more"),
    ("errors < ULP_OF_ONE", "refuses more"),
    ("signs(truth.components) >= 1", "equivalent: a sign is 1 or −1"),
    ("cluster.start != r", "equivalent: no cluster starts past the rank"),
    ("cluster.start is not r", "the same, or refuses more"),
    ("if 0 != k < d", "equivalent"),
    ("if 0 is not k < d", "equivalent"),
    ("if 0 < k != d", "equivalent"),
    ("if 0 < k is not d", "the same, or raises"),
    ("strict=False", "equivalent: the lengths agree"),
    ("root_above(square, bits=", "sound at any number of bits"),
    ("unit = 2**bits * 2 << x", "sound: a finer unit"),
    ("unit = 3**bits", "sound: a finer unit"),
    ("unit = 2**bits * 3 **", "sound: a finer unit"),
    ("errors == 0, 2,", "equivalent: 0 over any number is 0"),
    ("errors <= 0", "equivalent: the errors are magnitudes"),
    ("@dataclass(", "nothing assigns to a measurement, or compares two"),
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
    alive = survivors(ROOT / file, mutants, lambda: passes(JUDGES[file]), seconds=4)
    excuses = {str(mutant): [why for piece, why in EXCUSED if piece in mutant.after] for mutant in alive}
    print(f"\n{file}: {len(mutants)} mutants, {len(mutants) - len(alive)} killed")
    for mutant, why in excuses.items():
        print(f"  {mutant}\n    {why}")
    assert len(mutants) > 50
    assert [mutant for mutant, why in excuses.items() if not why] == []
