"""What a pickle holds: a format version and the fields, which are integers and arrays of them."""

from dataclasses import fields
from typing import Any

FORMAT = 1


class Stored:
    """A dataclass that pickles without what it has cached. mpmath numbers would not survive whole."""

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return FORMAT, {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        version, values = state
        if version != FORMAT:
            raise ValueError(
                f"this was stored in format {version}, by a later verified-pca: upgrade to open it"
            )
        self.__dict__.update(values)
