"""No mutant of the prover's trusted part that could prove something false survives. -s prints the counts."""

import os
import resource
from pathlib import Path

import hypothesis.strategies  # noqa: F401  (each mutant's process inherits it)
import pytest

from tests.slow.mutants import mutants_of, survivors

ROOT = Path(__file__).parents[2]
JUDGES = ["test_signs.py", "test_steps.py", "test_assumptions.py", "test_normal_form.py"]
CPU_SECONDS = 15  # five times what the judges take; a mutant that needs more has a loop that never ends
# All but those that put /, //, %, **, ^, a shift or `is` in an operator's place, which nearly always raises.
OPERATORS = r"^(?!.*_(Div|FloorDiv|Mod|Pow|RShift|LShift|BitXor|Is|IsNot)$)"

# For each file: a piece of the changed line before the change, one after it, and why it is harmless.
EXCUSED = {
    "indices.py": [],
    "normal_form.py": [],
    "signs.py": [],
    "assumptions.py": [],
}


def the_tests_pass():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    files = [str(ROOT / "tests/theorems/prover" / name) for name in JUDGES]
    options = "-x --assert=plain --noconftest -p no:cacheprovider -p no:terminal -o addopts="
    return pytest.main([*options.split(), *files]) == 0


@pytest.mark.parametrize("name", EXCUSED)
def test_every_mutant_that_matters_is_killed(name):
    def excuse(mutant):
        return next(
            (why for old, new, why in EXCUSED[name] if old in mutant.before and new in mutant.after), None
        )

    path = ROOT / "theorems/prover" / name
    mutants = mutants_of(path, OPERATORS)
    alive = survivors(path, mutants, the_tests_pass, seconds=600)
    print(f"\n{name}: {len(mutants)} mutants, {len(mutants) - len(alive)} killed")
    for mutant in alive:
        print(f"  {mutant}\n    {excuse(mutant)}")
    assert [str(mutant) for mutant in alive if not excuse(mutant)] == []
