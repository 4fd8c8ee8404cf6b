"""Refuse to start without an optional dependency, and give the command that installs it."""

import shlex
import sys
from collections.abc import Iterable
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

_PROJECT = "verified-pca"


def require(extra: str, modules: Iterable[str], purpose: str) -> None:
    """Raise ValueError if one of the modules, which this extra of the project installs, is missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        # Asked by name for a project that is installed, pip keeps it, and adds only what the extra lacks.
        project = _PROJECT if any(distributions(name=_PROJECT)) else Path(__file__).parents[2]
        command = shlex.join([sys.executable, "-m", "pip", "install", f"{project}[{extra}]"])
        raise ValueError(f"{purpose} needs {', '.join(missing)}. Run: {command}")
