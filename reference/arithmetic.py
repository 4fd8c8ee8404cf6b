"""float64, mpmath and exact rationals behind one small interface.

Arrays are NumPy's in all three: float64, or objects that are mpmath numbers or Fractions, so one formula
serves them all. Each mpmath precision has a context of its own that is never changed. The caller's precision
is thus neither read nor set, and threads cannot disturb each other.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
from mpmath import libmp
from numpy.typing import NDArray

from reference.arrays import exact, fits_float64
from reference.conventions import check_digits

Array = NDArray[Any]


def _each(function: Callable[[Any], Any], values: Any) -> Array:
    return np.asarray(np.frompyfunc(function, 1, 1)(np.asarray(values, dtype=object)), dtype=object)


def _nearest_float(value: Any) -> float:
    if isinstance(value, float):
        return value
    numerator, denominator = (value if type(value) is Fraction else exact(value)).as_integer_ratio()
    return numerator / denominator


class Arithmetic(ABC):
    """A kind of number."""

    name: str
    roundoff: Fraction  # the largest relative error of one operation

    @abstractmethod
    def number(self, value: Any) -> Any:
        """The number of this kind that is nearest to the real `value`."""

    @abstractmethod
    def sqrt(self, value: Any) -> Any:
        """The square root of a number, or of each entry of an array."""

    @abstractmethod
    def log(self, value: Any) -> Any:
        """The natural logarithm of a number, or of each entry of an array."""

    @abstractmethod
    def exp(self, value: Any) -> Any:
        """The exponential of a number, or of each entry of an array."""

    def array(self, values: Any) -> Array:
        """Each of `values`, rounded once."""
        return _each(self.number, values)


class Rounded(Arithmetic):
    """An arithmetic that rounds, and so can factor any matrix."""

    digits: int | None = None  # as `rounded` takes it

    @abstractmethod
    def eigh(self, S: Array) -> tuple[Array, Array]:
        """The eigenvalues of a symmetric matrix, in no promised order, and its eigenvectors as columns."""

    @abstractmethod
    def svd(self, A: Array) -> tuple[Array, Array]:
        """The min(A.shape) singular values of a matrix, and its right singular vectors as rows."""

    def unrounded(self, X: Array) -> Array:
        """X with no bit lost: as Fractions, unless this arithmetic has a quicker form that holds it."""
        return EXACT.array(X)

    def subtract(self, A: Array, B: Array) -> Array:
        """A − B from the exact entries of both, rounded once."""
        A, B = self.unrounded(A), self.unrounded(B)
        return self.array(A - B if A.dtype == B.dtype else EXACT.array(A) - EXACT.array(B))

    def unit(self, values: Array) -> float:
        """A power of two, after division by which the largest of `values` can safely be squared."""
        return 1

    def export(self, values: Array) -> Array:
        """`values` as the numbers that callers know, with every bit kept."""
        return values


class Float64(Rounded):
    name = "float64"
    roundoff = Fraction(1, 2**53)

    def number(self, value: Any) -> Any:
        return np.float64(_nearest_float(value))

    def array(self, values: Any) -> Array:
        if not isinstance(values, np.ndarray) or values.dtype == object:
            values = _each(_nearest_float, values)
        return np.asarray(values, dtype=np.float64, order="F")  # NumPy then sums each column pairwise

    def unrounded(self, X: Array) -> Array:
        return self.array(X) if fits_float64(X) else super().unrounded(X)

    def unit(self, values: Array) -> float:
        return math.ldexp(0.5, math.frexp(np.abs(values).max())[1])

    def sqrt(self, value: Any) -> Any:
        return np.sqrt(value)

    def log(self, value: Any) -> Any:
        return np.log(self.array(value))

    def exp(self, value: Any) -> Any:
        return np.exp(self.array(value))

    def eigh(self, S: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(S)
        return values, vectors

    def svd(self, A: Array) -> tuple[Array, Array]:
        _, values, right = np.linalg.svd(A, full_matrices=False)
        return values, right


class Multiprecision(Rounded):
    name = "mpmath"
    digits: int

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self._context = _context(digits)
        self.roundoff = Fraction(1, 2**self._context.prec)

    def number(self, value: Any) -> Any:
        if hasattr(value, "_mpf_"):
            return self._context.mpf(value)
        p, q = exact(value).as_integer_ratio()
        return self._context.make_mpf(libmp.from_rational(p, q, self._context.prec, libmp.round_nearest))

    def export(self, values: Array) -> Array:
        return _each(lambda value: mpmath.mp.make_mpf(value._mpf_), values)

    def sqrt(self, value: Any) -> Any:
        return np.frompyfunc(self._context.sqrt, 1, 1)(value)

    def log(self, value: Any) -> Any:
        return _each(self._context.log, self.array(value))[()]

    def exp(self, value: Any) -> Any:
        return _each(self._context.exp, self.array(value))[()]

    def eigh(self, S: Array) -> tuple[Array, Array]:
        values, vectors = self._factor("eigsy", S)
        return values.ravel(), vectors

    def svd(self, A: Array) -> tuple[Array, Array]:
        if len(A) >= len(A.T):
            _, values, right = self._factor("svd_r", A)
            return values.ravel(), right
        left, values, _ = self._factor("svd_r", A.T)  # of a wide matrix, svd_r's factors can be skew
        return values.ravel(), left.T

    def _factor(self, solver: str, A: Array) -> list[Array]:
        # At an unlucky precision mpmath's iterations can cycle, where one more digit lets them converge.
        for guard_digits in range(10, 20):
            context = _context(self.digits + guard_digits)
            try:
                factors = getattr(context, solver)(context.matrix(_each(context.mpf, A).tolist()))
            except RuntimeError:
                continue
            return [self.array(factor.tolist()) for factor in factors]
        raise ArithmeticError(
            f"mpmath's {solver} did not converge at any precision near {self.digits} digits"
        )


class Irrational(ArithmeticError):
    """Exact arithmetic was asked for a number that is not rational."""


class Exact(Arithmetic):
    name = "exact"
    roundoff = Fraction(0)

    def number(self, value: Any) -> Any:
        return exact(value)

    def sqrt(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return _each(self.sqrt, value)
        square = exact(value)
        root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if root * root != square:
            raise Irrational(f"the square root of {square} is irrational")
        return root

    def log(self, value: Any) -> Any:
        if np.any(self.array(value) != 1):
            raise Irrational("only 1 has a rational logarithm")
        return self.array(np.zeros(np.shape(value)))[()]

    def exp(self, value: Any) -> Any:
        if np.any(self.array(value) != 0):
            raise Irrational("only 0 has a rational exponential")
        return self.array(np.ones(np.shape(value)))[()]


FLOAT64 = Float64()
EXACT = Exact()


def rounded(digits: int | None) -> Rounded:
    """float64 for None, and otherwise mpmath with that many significant digits."""
    return FLOAT64 if digits is None else Multiprecision(check_digits(digits))


def arithmetic_of(values: Any) -> Arithmetic:
    """The arithmetic that a number, or the entries of an array, belong to. Integers are exact."""
    for value in np.asarray(values).flat:
        if isinstance(value, float):
            return FLOAT64
        if hasattr(value, "_mpf_"):
            return Multiprecision(value.context.dps)
    return EXACT


@contextmanager
def refusing_overflow() -> Iterator[None]:
    """Turn an overflow of float64 into an error that gives the remedy."""
    try:
        with np.errstate(over="raise", under="ignore"):
            yield
    except (FloatingPointError, OverflowError) as error:
        raise ValueError("the result would overflow float64: pass digits=16 to compute in mpmath") from error


class PicklesWhole:
    """For holders of arrays of mpmath numbers, which mpmath 1.4 would round in pickling or copying."""

    def __getstate__(self) -> dict[str, Any]:
        return self._converted(self.__dict__, lambda number: number._mpf_)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(self._converted(state, mpmath.mp.make_mpf))

    @staticmethod
    def _converted(fields: dict[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
        return {
            name: _each(convert, x) if getattr(x, "dtype", None) == "O" else x for name, x in fields.items()
        }


@lru_cache(maxsize=64)
def _context(digits: int) -> Any:
    context = mpmath.MPContext()
    context.dps = digits
    return context
