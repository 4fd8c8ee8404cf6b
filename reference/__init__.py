"""PCA with proven error bounds, and an oracle that judges any other PCA against it.

Each name is imported when it is first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reference import minimal, strategies
    from reference.certified.analysis import pca
    from reference.certified.result import Truth
    from reference.certified.scatter import Scatter
    from reference.oracle import Candidate, Unsupported, assert_pca, check
    from reference.oracle.audit import audit, cases
    from reference.witness import verify

__all__ = [
    "Candidate",
    "Scatter",
    "Truth",
    "Unsupported",
    "assert_pca",
    "audit",
    "cases",
    "check",
    "minimal",
    "pca",
    "strategies",
    "verify",
]

_HOMES = {
    "audit": "oracle.audit",
    "cases": "oracle.audit",
    "pca": "certified.analysis",
    "Scatter": "certified.scatter",
    "Truth": "certified.result",
    "verify": "witness",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'reference' has no attribute {name!r}")
    if name in ("minimal", "strategies"):
        return import_module(f"reference.{name}")
    globals()[name] = getattr(import_module(f"reference.{_HOMES.get(name, 'oracle')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
