"""Each mutant of the mathematics in minimal.py is killed by the theorems alone. -s prints the count."""

from pathlib import Path

import hypothesis.strategies  # noqa: F401  (each mutant's process inherits it)

from reference import minimal
from tests.slow.mutants import mutants_of, survivors

# A piece of the changed line, before the change and after it, and why no theorem can tell the difference.
EXCUSED = [
    ("] * conventions.signs", "] / conventions.signs", "equivalent: the signs are ±1"),
    ("[len(X) // 2]", "[len(X) ", "equivalent: any sample will do as the origin to measure from"),
    ("@refusing_overflow()", "", "not mathematics: words an error"),
    ("!= expected", " expected", "not mathematics: refuses the wrong number of columns"),
    (", *, digits", ", /, digits", "not mathematics: which arguments take keywords"),
    ("@dataclass(", "@dataclass(", "not mathematics: how the result is stored"),
    ("field(repr=False)", "field(repr=True)", "not mathematics: how the result prints"),
]

# These use every output of the minimal reference between them. More judges could only kill more.
JUDGES = [
    "variances_under_each_divisor",
    "scores_of_new_samples",
    "axes_about_the_origin",
    "signs_of_the_axes",
    "fewest_axes_for_a_share",
    "scores_are_uncorrelated",
    "retained_ratio",
    "methods_agree",
    "centring_is_optimal",
    "singular_values_are_roots",
]


def the_theorems_hold():
    from theorems import kit

    runs = [(name, *run) for run in [("float64", 100), ("mpmath", 15)] for name in JUDGES]
    results = (kit.run(kit.find(name), kind, examples=n, tries=0, shrinks=0) for name, kind, n in runs)
    return not any(result.failure for result in results)


def excuse(mutant):
    return next((why for old, new, why in EXCUSED if old in mutant.before and new in mutant.after), None)


def test_the_theorems_kill_every_mutant_of_the_mathematics():
    path = Path(minimal.__file__)
    mutants = mutants_of(path)
    alive = survivors(path, mutants, the_theorems_hold)
    print(f"\n{len(mutants)} mutants, {len(mutants) - len(alive)} killed")
    for mutant in alive:
        print(f"  {mutant}\n    {excuse(mutant)}")
    assert len(mutants) > 100
    assert [str(mutant) for mutant in alive if not excuse(mutant)] == []
