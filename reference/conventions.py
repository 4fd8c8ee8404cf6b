"""What every PCA here agrees on: the order of the components, their signs, and how many to keep."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.arrays import as_array, exact, fractions_of
from reference.arrays.scalars import problem_with

MOST_DIGITS = 10_000
CONSTANT_DATA = "the data are constant: the total variance is 0, so a share of it is undefined"

Option = bool | tuple[Fraction, ...]  # `center` or `scale`: on, off, or given for each column


def descending(variances: NDArray[Any]) -> NDArray[np.intp]:
    """The indices that put the largest variance first. Equal ones keep their order."""
    return np.array(sorted(range(len(variances)), key=variances.__getitem__, reverse=True), dtype=np.intp)


def signs(components: NDArray[Any]) -> NDArray[np.int64]:
    """The ±1 for each row that makes its first entry within one part in a million of the largest positive.

    The margin is there because entries of equal magnitude are common, and no precision can order them.
    Rows hold floats, integers, Fractions or mpmath numbers, and need not have unit length.
    """
    if hasattr(components.flat[0], "_mpf_"):  # even abs() of an mpf rounds to the caller's precision
        components = fractions_of(components)
    elif components.dtype != object:
        components = components.astype(np.float64, copy=False)
    magnitudes = np.abs(components)
    near_largest = magnitudes * 1_000_000 >= magnitudes.max(axis=1, keepdims=True) * 999_999
    deciding = components[np.arange(len(components)), near_largest.argmax(axis=1)]
    return np.where(deciding < 0, -1, 1)


def check_n_components(n_components: Any, n: int, d: int) -> int | Fraction:
    """What is asked of n samples of d features: a count as an int, or a share of variance as a Fraction."""
    most = min(n, d)
    if n_components is None:
        return most
    if _is_integer(n_components):
        if not 1 <= n_components <= most:
            raise ValueError(
                f"n_components must be from 1 to {most} for {n} samples of {d} features, not {n_components}"
            )
        return int(n_components)
    expected = f"n_components must be a whole number, a fraction in (0, 1) or None, not {n_components!r}"
    if isinstance(n_components, bool | np.bool_ | complex | np.ndarray) or not hasattr(n_components, "real"):
        raise TypeError(expected)
    if n_components != n_components or not 0 < n_components < 1:
        raise ValueError(expected)
    return exact(n_components)


def count_to_keep(asked: int | Fraction, variances: Iterable[Any], total: Any = None) -> int:
    """The count that `check_n_components` returned, or the fewest components that retain its share.

    `variances` descend, and `total` is their sum unless given. Agreeing with the share to 15 digits counts as
    reaching it, so that 0.8 is reached by exactly 4/5.
    """
    if isinstance(asked, int):
        return asked
    retained = list(accumulate(map(exact, variances)))
    total = retained[-1] if total is None else exact(total)
    if total == 0:
        raise ValueError(f"n_components={float(asked)} cannot be met: {CONSTANT_DATA}")
    fifteenth_digit = Fraction(1, 10**15)
    while fifteenth_digit * 10**14 > asked:
        fifteenth_digit /= 10
    just_short = (asked - fifteenth_digit) * total
    return min(1 + sum(part <= just_short for part in retained), len(retained))


def check_ddof(ddof: Any, n: int) -> int:
    """`ddof`, once it is known to leave the divisor n − ddof positive."""
    if not _is_integer(ddof):
        raise TypeError(f"ddof must be a whole number, not {ddof!r}")
    if ddof < 0:
        raise ValueError(f"ddof must not be negative, but is {ddof}")
    if n <= ddof:
        raise ValueError(f"too few samples: ddof={ddof} needs at least {ddof + 1} rows, and there are {n}")
    return int(ddof)


def check_digits(digits: Any, most: int = MOST_DIGITS) -> int:
    """`digits`, once it is known to be a usable number of significant digits."""
    if not _is_integer(digits):
        raise TypeError(f"digits must be a whole number, not {digits!r}")
    if not 1 <= digits <= most:
        raise ValueError(f"digits must be from 1 to {most:,}, not {digits}")
    return int(digits)


def check_center(center: Any, d: int) -> Option:
    """True for the mean, False for the origin, or the d numbers to subtract, exactly."""
    return _flag_or_vector("center", center, d)


def check_scale(scale: Any, d: int) -> Option:
    """True for the standard deviations, False for none, or the d positive numbers to divide by, exactly."""
    option = _flag_or_vector("scale", scale, d)
    if isinstance(option, tuple) and min(option) <= 0:
        raise ValueError(f"scale must be positive, but its entry {option.index(min(option))} is not")
    return option


def _flag_or_vector(name: str, option: Any, d: int) -> Option:
    if isinstance(option, bool | np.bool_):
        return bool(option)
    vector = as_array(option)
    expected = f"{name} must be True, False, or a vector with one number for each of the {d} columns"
    if vector.ndim == 0:
        raise TypeError(f"{expected}, not {option!r}")
    if vector.shape != (d,):
        raise ValueError(f"{expected}, but it has the shape {vector.shape}")
    for index, entry in enumerate(vector):
        if problem := problem_with(entry):
            raise problem[0](f"{name} has {problem[1]} at entry {index}; it must hold finite real numbers")
    return tuple(map(exact, vector))


def _is_integer(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
