"""Find the claims of the package in reading order, and load those of any other file."""

import difflib
import importlib
import pkgutil
from collections import Counter
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from reference.console.loading import load_file
from theorems.kit.claims import Claim, Theorem

CHAPTERS = ("derivation", "consequences", "pitfalls")
_MOST_SUGGESTIONS = 4


def contents() -> dict[str, str]:
    """Each claim's name and its chapter, in reading order. None of them is imported.

    A chapter's `ORDER` comes first, and then its other modules by name, so a new one needs no edit elsewhere.
    """
    chapters: dict[str, str] = {}
    for chapter in CHAPTERS:
        package = importlib.import_module(f"theorems.{chapter}")
        modules = pkgutil.iter_modules(package.__path__)
        found = sorted(module.name for module in modules if not module.name.startswith("_"))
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
        if isinstance(claim, Theorem) and not claim.chapter:
            used(claim)
    return claims


def load(path: str | Path) -> list[Claim]:
    """Run a Python file, and return the claims that it defines. If it cannot be run, raise ValueError."""
    return _claims_in(load_file(path), Path(path).stem)


def used(theorem: Theorem) -> dict[str, Theorem]:
    """The theorems that `uses` names. Raises ValueError if there is none of some name, or they form a cycle.

    A name is looked for in the theorem's own file, then in the package, and then among the files beside it.
    """
    files: dict[Path, list[Claim]] = {}
    direct: dict[Theorem, dict[str, Theorem]] = {}

    def visit(user: Theorem, path: tuple[Theorem, ...]) -> None:
        if user in path:
            cycle = " uses ".join(each.body.__name__ for each in (*path[path.index(user) :], user))
            raise ValueError(f"a proof cannot rest on itself, but {cycle}")
        if user not in direct:
            files.setdefault(user.path, _beside(user))
            direct[user] = {name: _meant_by(name, user, files) for name in user.uses}
            for each in direct[user].values():
                visit(each, (*path, user))

    visit(theorem, ())
    return direct[theorem]


def _beside(theorem: Theorem) -> list[Claim]:
    """The claims that its module defines or imports."""
    return [value for value in theorem.body.__globals__.values() if isinstance(value, Claim)]


def _meant_by(name: str, user: Theorem, files: dict[Path, list[Claim]]) -> Theorem:
    stem, _, function = name.partition(".")
    file = user.path.parent / f"{stem}.py"
    found = [claim for claim in _beside(user) if name in (claim.name, claim.body.__name__)]
    if not found and not user.chapter and file.is_file() and stem not in contents():
        found = files[file] = files.get(file) or load(file)
    try:
        found = found or _named(stem)
    except ValueError as error:
        raise ValueError(f"{user.body.__name__} uses {name}, but {error}") from error
    found = [claim for claim in found if function in ("", claim.body.__name__)]
    if len(found) != 1 or not isinstance(found[0], Theorem):
        raise ValueError(f"{user.body.__name__} uses {name}, which is not the name of one theorem")
    return found[0]


def _named(name: str) -> list[Claim]:
    for chapter in CHAPTERS:  # quicker than listing them all
        if name.isidentifier() and name[0] != "_" and find_spec(module := f"theorems.{chapter}.{name}"):
            return _claims_in(importlib.import_module(module), name)
    chapters = contents()
    close = difflib.get_close_matches(name, [*chapters, *CHAPTERS], cutoff=0.5)
    containing = [known for known in chapters if name.lower() in known]
    likely = list(dict.fromkeys(containing + close))[:_MOST_SUGGESTIONS]
    nearest = likely or difflib.get_close_matches(name, chapters, cutoff=0)
    raise ValueError(f"no theorem or pitfall is named {name!r}; the nearest are {', '.join(nearest)}")


def _claims_in(module: ModuleType, name: str) -> list[Claim]:
    defined = [value for value in vars(module).values() if isinstance(value, Claim)]
    claims = [claim for claim in dict.fromkeys(defined) if claim.body.__module__ == module.__name__]
    if not claims:
        raise ValueError(f"{module.__file__} defines no @theorem or @pitfall")
    for claim in claims:
        claim.name = name if len(claims) == 1 else f"{name}.{claim.body.__name__}"
    return claims
