"""Refuse to start without an optional dependency, and give the command that installs it."""

import sys
from importlib.util import find_spec
from pathlib import Path

from reference.console.words import join_command

_PROJECT = "verified-pca"
_MODULES = {
    "files": ("pyarrow", "openpyxl"),
    "plot": ("matplotlib",),
    "book": ("jinja2", "latex2mathml", "markdown_it", "markupsafe", "matplotlib", "pygments"),
}


def require(purpose: str, *extras: str) -> None:
    """Raise ValueError if a module that one of these extras of the project installs is missing."""
    missing = [name for extra in extras for name in _MODULES[extra] if find_spec(name) is None]
    if missing:
        from importlib.metadata import distributions

        # Asked by name for a project that is installed, pip keeps it, and adds only what the extra lacks.
        project = _PROJECT if any(distributions(name=_PROJECT)) else Path(__file__).parents[2]
        command = join_command([sys.executable, "-m", "pip", "install", f"{project}[{','.join(extras)}]"])
        raise ValueError(f"{purpose} needs {', '.join(missing)}. Run: {command}")
