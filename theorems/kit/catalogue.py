"""Find the claims of the package in reading order, and load those of any other file."""

import difflib
import importlib
import pkgutil
import sys
import traceback
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from theorems.kit.claims import Claim

CHAPTERS = ("derivation", "consequences", "pitfalls")


def contents() -> dict[str, str]:
    """Each claim's name and its chapter, in reading order. None of them is imported.

    A chapter's `ORDER` comes first, and then its other modules by name, so a new one needs no edit elsewhere.
    """
    chapters: dict[str, str] = {}
    for chapter in CHAPTERS:
        package = importlib.import_module(f"theorems.{chapter}")
        found = sorted(
            module.name for module in pkgutil.iter_modules(package.__path__) if module.name[0] != "_"
        )
        chapters |= dict.fromkeys([*(name for name in package.ORDER if name in found), *found], chapter)
    return chapters


def discover() -> list[Claim]:
    """Every theorem and pitfall of the package, in reading order."""
    return select(CHAPTERS)


def find(name: str) -> Claim:
    """The claim of the package that has this name."""
    return _named(name)[0]


def select(targets: Iterable[str]) -> list[Claim]:
    """The claims that each target stands for: a claim's name, a chapter, FILE.py or FILE.py:function."""
    claims: list[Claim] = []
    for target in dict.fromkeys(targets):
        if target in CHAPTERS:
            claims += [c for name, chapter in contents().items() if chapter == target for c in _named(name)]
        elif target.endswith(".py"):
            claims += load(target)
        elif ".py:" in target:
            path, _, function = target.rpartition(":")
            if not (chosen := [claim for claim in load(path) if claim.body.__name__ == function]):
                raise ValueError(f"{path} defines no theorem or pitfall named {function!r}")
            claims += chosen
        else:
            claims += _named(target)
    claims = list(dict.fromkeys(claims))
    names = Counter(claim.name for claim in claims)
    for claim in claims:
        if names[claim.name] > 1 and not claim.chapter:  # as two students' files may be
            claim.name = str(claim.path.with_name(claim.name))
    return claims


def load(path: str | Path) -> list[Claim]:
    """Run a Python file, and return the claims that it defines. If it cannot be run, raise ValueError."""
    path = Path(path)
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    # Not an import, which would write __pycache__ beside the file, and could run stale bytecode from it.
    module = ModuleType(f"_theorem_file_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise ValueError(f"{where}: {type(error).__name__}: {error}") from error
    return _claims_in(module, path.stem)


def _named(name: str) -> list[Claim]:
    chapters = contents()
    if name not in chapters:
        close = difflib.get_close_matches(name, [*chapters, *CHAPTERS], cutoff=0.5)
        containing = [known for known in chapters if name.lower() in known]
        nearest = list(dict.fromkeys(containing + close))[:4] or difflib.get_close_matches(
            name, chapters, cutoff=0
        )
        raise ValueError(f"no theorem or pitfall is named {name!r}; the nearest are {', '.join(nearest)}")
    return _claims_in(importlib.import_module(f"theorems.{chapters[name]}.{name}"), name)


def _claims_in(module: ModuleType, name: str) -> list[Claim]:
    defined = [value for value in vars(module).values() if isinstance(value, Claim)]
    claims = [claim for claim in dict.fromkeys(defined) if claim.body.__module__ == module.__name__]
    if not claims:
        raise ValueError(f"{module.__file__} defines no @theorem or @pitfall")
    for claim in claims:
        claim.name = name if len(claims) == 1 else f"{name}.{claim.body.__name__}"
    return claims
