"""What a pickle holds: a format version, and the fields as plain containers, integers and arrays."""

from dataclasses import dataclass, fields
from typing import Any, TypeVar

from reference.certified.exact import Exact
from reference.certified.gram import Gram
from reference.certified.mean import Mean
from reference.certified.moments import Moments

FORMAT = 2


@dataclass(frozen=True, eq=False)
class Bounded:
    """Values, and upper bounds on their errors."""

    precise: Exact
    error: Exact


# The names of the kinds, and of their fields, are the format.
_KINDS: dict[str, type] = {"exact": Exact, "gram": Gram, "moments": Moments, "mean": Mean, "bounded": Bounded}
_Class = TypeVar("_Class", bound=type)


class Stored:
    """A dataclass that pickles without what it has cached. mpmath numbers would not survive whole."""

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return FORMAT, packed(_fields_of(self))

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        version, values = state
        if version > FORMAT:
            raise ValueError(
                f"this was stored in format {version}, by a later verified-pca: upgrade to open it"
            )
        self.__dict__.update(unpacked(values))


def public(cls: _Class) -> _Class:
    """Has pickles name the class as `reference` exports it, so that its own module is free to move."""
    cls.__module__ = "reference"
    return cls


def packed(value: Any) -> Any:
    for kind, cls in _KINDS.items():
        if isinstance(value, cls):
            return {"kind": kind, **packed(_fields_of(value))}
    return {key: packed(item) for key, item in value.items()} if isinstance(value, dict) else value


def unpacked(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    items = {key: unpacked(item) for key, item in value.items() if key != "kind"}
    return _KINDS[value["kind"]](**items) if "kind" in value else items


def _fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}
