"""The name under which format 1 stored exact numbers."""

from typing import Any

from reference.certified.exact import Exact


class Binary(Exact):
    """Opens as the `Exact` of the stored Python integers and exponents."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        exponents = state["exponents"]
        self.slices, self.exponent = state["ints"][None], exponents if exponents.ndim else int(exponents)
