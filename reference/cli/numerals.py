"""Proven numbers as decimal text, and JSON that holds such text as numbers."""

import json
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

import numpy as np

from reference.arrays import Array
from reference.certified.exact import Exact

_EXACT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)


def decimals_of(numbers: Exact) -> Array:
    """The same numbers as Decimals, exactly."""

    def decimal(mantissa: int, exponent: int) -> Decimal:
        if exponent >= 0:
            return Decimal(int(mantissa) << exponent)
        return _EXACT.scaleb(Decimal(int(mantissa) * 5**-exponent), exponent)

    return np.asarray(np.frompyfunc(decimal, 2, 1)(numbers.mantissas(), numbers.exponent))


def to_digits(number: Decimal, digits: int) -> Decimal:
    """Rounded or padded to so many significant digits. Zero stays 0."""
    rounded = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX).normalize(number)
    return to_decimals(rounded, digits - 1 - rounded.adjusted()) if rounded else Decimal(0)


def to_decimals(number: Decimal, decimals: int) -> Decimal:
    rounded = _EXACT.quantize(number, _EXACT.scaleb(1, -decimals))
    return rounded if rounded else rounded.copy_abs()


def spelled(number: Decimal, digits: int = 16) -> str:
    """Plainly, unless that would take many zeros, or zeros that would pass for digits beyond `digits`."""
    return f"{number:f}" if -6 <= number.adjusted() < digits or not number else f"{number:e}"


def to_json(document: dict[str, object]) -> str:
    """One field a line, and one row of a matrix a line. Decimals keep every digit."""

    def value(item: object) -> str:
        if isinstance(item, Decimal):
            text = spelled(_EXACT.normalize(item))
            return text if "." in text or "e" in text else text + ".0"
        if isinstance(item, list) and item and isinstance(item[0], list):
            return "[\n    " + ",\n    ".join(map(value, item)) + "\n  ]"
        return "[" + ", ".join(map(value, item)) + "]" if isinstance(item, list) else json.dumps(item)

    return (
        "{\n" + ",\n".join(f"  {json.dumps(key)}: {value(item)}" for key, item in document.items()) + "\n}\n"
    )
