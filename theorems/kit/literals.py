"""Numbers as a person writes them: 3, "4/5" and 0.1 are what they read as, in lists of any depth."""

from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, Arithmetic
from reference.arrays import exact
from reference.spelling import for_stdout


class Printable:
    """A dataclass that can be printed even where the output has no σ."""

    def __repr__(self: Any) -> str:
        shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return for_stdout(f"{type(self).__name__}({shown})")


def numbers(written: Any, arithmetic: Arithmetic) -> Any:
    """A literal, as a number or an array of `arithmetic`. Complex entries are for exact witnesses only."""

    def number(entry: Any) -> Any:
        if isinstance(entry, complex) and arithmetic is EXACT:
            return entry
        return arithmetic.number(_read(str(entry)) if isinstance(entry, str | float) else entry)

    if isinstance(written, np.ndarray) and (
        written.dtype != object or all(type(entry) is Fraction for entry in written.flat)
    ):
        return arithmetic.array(written.copy())  # a body may change its arguments
    entries = np.frompyfunc(number, 1, 1)(np.asarray(written, dtype=object))
    if not isinstance(entries, np.ndarray) or arithmetic is EXACT:
        return entries
    return arithmetic.array(entries)


def literal(value: Any) -> Any:
    """`value` as JSON's lists, whole numbers and strings, which `numbers` reads back unchanged."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        value = EXACT.array(value)
    if isinstance(value, np.ndarray | list | tuple):
        return [literal(entry) for entry in value]
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, float | complex):
        return str(value)
    number = exact(value)
    return number.numerator if number.denominator == 1 else str(number)


def shown(value: Any, digits: int = 17) -> str:
    """`value` for a reader: rationals in full, and rounded numbers to at most `digits` digits."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if isinstance(value, np.ndarray | list | tuple):
        return "[" + ", ".join(shown(entry, digits) for entry in value) + "]"
    if hasattr(value, "_mpf_"):
        return str(value.context.nstr(value, digits))
    if isinstance(value, float):
        return f"{value:.{min(digits, 17)}g}"
    return f"{value:g}".replace("j", "i") if isinstance(value, complex) else str(value)


def _read(text: str) -> Fraction:
    if "/" in text:
        return Fraction(text)
    float(text)  # words the error, if it is no number
    return exact(Decimal(text))  # refuses a vast exponent, where Fraction would work it out
