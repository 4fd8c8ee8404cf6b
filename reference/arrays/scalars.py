"""One number of any type, as the rational that it is."""

import math
import sys
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_DECADES = 5_000  # numbers lie within 10^±5000, which holds every hardware float
MOST_BITS = 65_536  # of a numerator or a denominator


def check_gradual_underflow() -> None:
    """Refuse to work while this thread's processor is set to depart from IEEE 754's defaults."""
    least, epsilon = sys.float_info.min, sys.float_info.epsilon
    if least / 2 * 2 != least:
        raise ValueError(
            "the processor is set to flush subnormal numbers to zero, so nothing can be proven: undo "
            "torch.set_flush_denormal(True), or leave out the library that was built with -ffast-math"
        )
    if not 1 - epsilon / 8 == 1 == 1 + epsilon / 8:
        raise ValueError("the processor is not set to round to nearest, so nothing can be proven")


def exact(number: Any) -> Fraction:
    """The rational number that `number` is. A float is the binary number that it holds."""
    if type(number) is Fraction and type(number.numerator) is type(number.denominator) is int:
        return number
    return Fraction(*ratio_of(number))


def ratio_of(number: Any) -> tuple[int, int]:
    """A numerator and a positive denominator of `number`, which may have a common factor."""
    if type(number) is int or (type(number) is float and math.isfinite(number)):
        return number.as_integer_ratio()
    if isinstance(number, Rational):  # whose parts may be NumPy integers, which wrap around
        return int(number.numerator), int(number.denominator)
    if problem := problem_with(number, leeway=20):  # results and their errors range wider than data
        raise problem[0](f"expected a finite real number, not {problem[1]}")
    if hasattr(number, "_mpf_"):
        negative, mantissa, exponent, _ = map(int, number._mpf_)
        numerator = -mantissa if negative else mantissa
        return numerator << max(exponent, 0), 1 << max(-exponent, 0)
    numerator, denominator = (int(number) if isinstance(number, np.bool_) else number).as_integer_ratio()
    return numerator, denominator


def fractions_of(values: NDArray[Any]) -> NDArray[Any]:
    """`exact` of each entry."""
    return np.asarray(np.frompyfunc(exact, 1, 1)(values))


def problem_with(value: Any, leeway: int = 1) -> tuple[type[Exception], str] | None:
    """What keeps `value` from being a usable number, found without converting it."""
    if isinstance(value, Decimal):
        nan, finite, size = value.is_nan(), value.is_finite(), abs(value.adjusted()) if value else 0
        length = 4 * len(str(value))
    elif isinstance(value, float | np.floating):
        nan, finite, size, length = bool(value != value), bool(np.isfinite(value)), 0, 0
    elif isinstance(value, Rational) and not isinstance(value, np.timedelta64):
        above, below = int(value.numerator).bit_length(), int(value.denominator).bit_length()
        nan, finite, size, length = False, True, int(abs(above - below) * math.log10(2)), max(above, below)
    elif hasattr(value, "_mpf_"):
        _, mantissa, exponent, length = value._mpf_  # 0, NaN and the infinities have no mantissa
        nan, finite = value != value, bool(mantissa or value == 0)
        size = abs(exponent + length) * 30103 // 100_000
    elif isinstance(value, np.bool_):
        return None
    elif value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"):
        return ValueError, "a missing or masked value"
    elif isinstance(value, str | bytes):
        return TypeError, f"text ({str(value)[:40]!r})"
    elif isinstance(value, Complex) and not isinstance(value, Real):
        return TypeError, f"a complex number ({value})"
    else:
        return TypeError, f"a value of type {type(value).__name__}"
    if not finite:
        return ValueError, "NaN (a missing value)" if nan else "an infinity"
    if size > leeway * MOST_DECADES:
        return ValueError, f"a number whose exponent is past the limit of 10^±{MOST_DECADES}"
    if length > leeway * MOST_BITS:
        return ValueError, f"a number whose numerator or denominator is past the limit of {MOST_BITS:,} bits"
    return None
