"""No mutant of the prover's trusted part that could prove something false survives. -s prints the counts."""

import importlib
import resource
import sys
from pathlib import Path

import pytest

import theorems.given  # noqa: F401  (imported once, for all the mutants)
from tests.slow.mutants import mutants_of, survivors

ROOT = Path(__file__).parents[2]
UNCHANGED = {name: module for name, module in sys.modules.items() if "prover" not in name}
JUDGES = ["test_signs", "test_steps", "test_assumptions", "test_normal_form"]
CPU_SECONDS = 8  # three times what the judges take; a mutant that needs more has a loop that never ends
# All but those that put /, //, %, **, ^, a shift or `is` in an operator's place, which nearly always raises.
OPERATORS = r"^(?!.*_(Div|FloorDiv|Mod|Pow|RShift|LShift|BitXor|Is|IsNot)$)"

# For each file: a piece of the changed line before the change, one after it, and why it is harmless.
CACHE, ORDERED = "a cache changes no result", "equivalent: no value lies on the other side"
EXCUSED = {
    "indices.py": [("kind == ", "kind >= ", ORDERED)],
    "normal_form.py": [
        ("@lru_cache", "", CACHE),
        ("_SUMMED, _BLANK = ", "", "equivalent: any two distinct marks will do"),
        ("MOST_REWRITES", "", "moves the point at which a proof is given up"),
        ("return 1 + max(", "", "equivalent: the number is still fresh"),
        ("{(number,): 1}", "{(number,): 2}", "equivalent: twice a sum is 0 just when it is"),
        ("kind == BOUND", "kind >= BOUND", ORDERED),
        ("array == BELOW", "array <= BELOW", "equivalent: no array's name sorts before that of BELOW"),
        ("if i == j", "if i >= j", "equivalent: i and j are sorted"),
        ("count(factor) > 1", "count(factor) != 1", ORDERED),
        (
            "mark == _BLANK",
            "= _BLANK",
            "equivalent: a rule and a term that match have the same extra indices",
        ),
        ("strict=True", "strict=False", "equivalent: the lengths are equal"),
    ],
    "signs.py": [
        ("@cache", "", CACHE),
        ("== ANY", ">= ANY", ORDERED),
        ("coefficient > 0", "coefficient >= 0", "equivalent: no coefficient is 0"),
        ("continue", "break", "equivalent: the condition is the same both ways round"),
        ("power == 1", "power <= 1", ORDERED),
        ("at_most(i[0], j[0]", "[ -1]", "equivalent: what descends has one index"),
        ("Counter(high) - upper", "Counter(high) + upper", "equivalent: it adds a square"),
    ],
    "assumptions.py": [
        ("<= OPTIONS", "< OPTIONS", "equivalent: no source has every option"),
        ('kind != "symmetric"', 'kind < "symmetric"', ORDERED),
        ('values == "spectrum"', 'values >= "spectrum"', ORDERED),
        ('kind == "linear_map"', 'kind >= "linear_map"', ORDERED),
        ("origin.kind == ", "origin.kind <= ", "equivalent: no PCA is of a kind that sorts earlier"),
        ('kind == "pca.variances"', 'kind >= "pca.variances"', ORDERED),
        (
            "Y.axes[:-1] ==",
            "Y.axes[:-1] >=",
            "equivalent: such axes do not fit m or Q, which gives an unknown",
        ),
        ("P.sum(axis=0)", "P.sum(axis=", "assumes less"),
        ("m[:, 0]", "m[:, -1]", "equivalent: it has one column"),
        ("lam.", "[ -1]", "equivalent: it has one axis"),
        ("origin.shape[0]", "origin.shape[", "equivalent: it is square"),
    ],
}


def the_tests_pass():
    """They are called directly, since to start pytest takes longer than to kill most mutants."""
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    sys.modules.update(UNCHANGED)
    vars(sys.modules["theorems"]).pop("prover", None)
    for judge in JUDGES:
        module = importlib.import_module(f"tests.theorems.prover.{judge}")
        for test in (value for name, value in vars(module).items() if name.startswith("test_")):
            for arguments in cases_of(test):
                test(*arguments)
    return True


def cases_of(test):
    for mark in getattr(test, "pytestmark", ()):
        names, cases = mark.args
        return [[case] for case in cases] if isinstance(names, str) else cases
    return [()]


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
