"""The steps of a proof, and the one rule by which every step is judged.

    allowance = unit roundoff × growth × scale

The arithmetic gives the unit roundoff, which is 0 for rationals. The step gives the scale: the size of the
terms that its two sides were computed from. The growth is `GROWTH` for each row and column of the largest
input. A step holds when its error is at most its allowance.

A step may also give its slack, right − left, in a form whose sign is plain. The prover needs that form, and
the sampled runs check it like any other equation.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, FLOAT64, Arithmetic, Array, Rounded
from reference.arrays import exact
from theorems.kit.literals import Printable, numbers, shown

# A sum of m products errs by at most about m roundoffs, and a step chains only a few such sums. The rest is
# for the solvers, whose constants are unpublished: LAPACK's SVD neglects entries below about 100 roundoffs.
GROWTH = 64
_HIGHEST_RATIO = Fraction(10**300)  # that is reported, for it must fit a float
_EXACT_FLOATS = 2**26  # the product of two whole floats below this is not rounded


@dataclass(frozen=True, eq=False, repr=False)
class Step(Printable):
    name: str
    relation: str  # "=", "≤", "<" or "⪯"
    left: Any
    right: Any
    scale: Any
    refuted_by: tuple[Any, Any] | None = None  # the exact sides of a step that is meant to be false
    slack: Any = None  # right − left. For ⪯ it is the pair (G, w) with right − left = Gᵀ·diag(w)·G


Steps = Iterator[Step]


def equal(name: str, left: Any, right: Any, scale: Any = 0, *, slack: Any = None) -> Step:
    """left = right, entry by entry. `scale` is what rounding is relative to, and 0 allows no error at all.

    Only an equation that rests on earlier steps needs a `slack`: right − left, made of what they show is 0.
    """
    return Step(name, "=", left, right, scale, slack=slack)


def at_most(name: str, left: Any, right: Any, scale: Any = 0, *, slack: Any = None) -> Step:
    """left ≤ right, entry by entry. `slack` is right − left, written so that it cannot be negative."""
    return Step(name, "≤", left, right, scale, slack=slack)


def less(name: str, left: Any, right: Any, scale: Any = 0, *, slack: Any = None) -> Step:
    """left < right, entry by entry. With a scale, only the exact run can tell it from `at_most`."""
    return Step(name, "<", left, right, scale, slack=slack)


def precedes(
    name: str, left: Any, right: Any, scale: Any = 0, *, factor: Any = None, weights: Any = None
) -> Step:
    """left ⪯ right for square matrices: xᵀ·left·x ≤ xᵀ·right·x for every x, not just a sample.

    A `factor` G says why: right − left = GᵀG, or Gᵀ·diag(weights)·G with weights that cannot be negative.
    """
    if factor is None and weights is not None:
        raise TypeError("weights need a factor")
    slack = None if factor is None else (factor, 1 if weights is None else weights)
    return Step(name, "⪯", left, right, scale, slack=slack)


def refuted(step: Step, *, sides: tuple[Any, Any]) -> Step:
    """A step of a pitfall that must be false, and must have exactly these two sides."""
    return replace(step, refuted_by=sides)


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Printable):
    """How a step fared. `left` and `right` are its sides at the entry that came nearest to failing."""

    step: Step
    held: bool
    ratio: float  # of error to allowance
    left: Any
    right: Any
    problem: str = ""  # why the sides could not be compared

    @property
    def is_empty(self) -> bool:
        """Whether the sides had no entries, so that the step says nothing."""
        return self.held and self.left is None


def judge(step: Step, arithmetic: Arithmetic, dimension: int) -> Verdict:
    """Compare the sides of a step, whose largest input has `dimension` rows and columns in all."""
    with np.errstate(all="ignore"):
        verdict = _compare(step, arithmetic, dimension)
        if step.slack is None or not verdict.held:
            return verdict
        slack = _compare(_equation_of_slack(step), arithmetic, dimension)
    if slack.held:
        return verdict
    problem = slack.problem or f"right − left is {shown(slack.left, 25)}, not {shown(slack.right, 25)}"
    return replace(verdict, held=False, ratio=slack.ratio, problem=f"its slack is wrong: {problem}")


def _equation_of_slack(step: Step) -> Step:
    difference = np.subtract(step.right, step.left)
    if step.relation != "⪯":
        return equal(step.name, difference, step.slack, step.scale)
    G, weights = step.slack
    return equal(step.name, difference + difference.T, 2 * (G.T * weights) @ G, 2 * np.max(step.scale))


def _compare(step: Step, arithmetic: Arithmetic, dimension: int) -> Verdict:
    try:
        left, right = _sides(step, arithmetic)
        difference = left - right
        _check_difference(step, difference, arithmetic)
        scale = _scale(step, left.shape, arithmetic)
    except _Malformed as problem:
        return Verdict(step, False, math.inf, step.left, step.right, str(problem))
    if not left.size:
        return Verdict(step, True, 0.0, None, None)
    if step.relation == "⪯":
        error, at, scale = _excess_of_form(difference, arithmetic), (left, right), scale.max()
    else:
        errors = np.abs(difference) if step.relation == "=" else difference
        worst = _worst(errors, scale)
        error, at = errors.flat[worst], (left.flat[worst], right.flat[worst])
        scale = scale.flat[worst if scale.size > 1 else 0]
    if error < 0 or (error == 0 and step.relation != "<"):  # then no allowance need be worked out
        return Verdict(step, True, 0.0, *at)
    excess, allowance = exact(error), arithmetic.roundoff * GROWTH * dimension * exact(scale)
    held = excess < allowance if step.relation == "<" else excess <= allowance
    if held:
        return Verdict(step, True, float(excess / allowance) if excess > 0 else 0.0, *at)
    ratio = float(min(excess / allowance, _HIGHEST_RATIO)) if allowance else math.inf
    return Verdict(step, False, ratio, *at)


def has_sides(step: Step, sides: tuple[Any, Any]) -> bool:
    """Whether the two sides of an exact step are the two literals given."""
    return all(
        np.shape(stated) in ((), np.shape(actual)) and bool(np.all(numbers(stated, EXACT) == actual))
        for actual, stated in zip((step.left, step.right), sides, strict=True)
    )


class _Malformed(Exception):
    """A step that can be neither true nor false."""


def _sides(step: Step, arithmetic: Arithmetic) -> tuple[Array, Array]:
    """As arrays of one shape, with at least one axis."""
    left, right = _entries(step.left, arithmetic), _entries(step.right, arithmetic)
    if left.ndim and right.ndim and left.shape != right.shape:
        raise _Malformed(f"its sides have the shapes {left.shape} and {right.shape}")
    if step.relation == "⪯" and left.ndim != right.ndim and np.any((right if left.ndim else left) != 0):
        raise _Malformed("⪯ compares a matrix with a matrix or with 0: write c * identity(d) for a number c")
    if arithmetic is not FLOAT64:
        left, right = _without_floats(left, arithmetic), _without_floats(right, arithmetic)
    shape = left.shape or right.shape or (1,)
    left, right = (side if side.ndim else np.full(shape, side, side.dtype) for side in (left, right))
    return left, right


def _check_difference(step: Step, difference: Array, arithmetic: Arithmetic) -> None:
    if arithmetic is not EXACT and not _is_finite(difference):
        raise _Malformed("a side is NaN or infinite")
    if step.relation == "⪯" and difference.shape != (len(difference), len(difference)):
        raise _Malformed(f"⪯ compares square matrices, not the shape {difference.shape}")
    is_ordered = step.relation != "=" and difference.dtype == object
    if is_ordered and any(isinstance(entry, complex) for entry in difference.flat):
        raise _Malformed("complex numbers have no order")


def _scale(step: Step, shape: tuple[int, ...], arithmetic: Arithmetic) -> Array:
    scale = _entries(step.scale, arithmetic)
    if not (_is_finite(scale) and (scale >= 0).all()):
        raise _Malformed("its scale is negative, NaN or infinite")
    return np.broadcast_to(scale, shape) if scale.size > 1 else scale


def _is_finite(entries: Array) -> bool:
    if entries.dtype == float:
        return bool(np.isfinite(entries).all())
    return not any(entry - entry for entry in entries.flat)  # which is 0, or else NaN


def _entries(side: Any, arithmetic: Arithmetic) -> Array:
    entries = np.asarray(side)
    # Machine integers would wrap round, and Booleans cannot be subtracted.
    return entries if arithmetic is FLOAT64 and entries.dtype == float else entries.astype(object)


def _without_floats(side: Array, arithmetic: Arithmetic) -> Array:
    """Python's complex numbers stand for Gaussian integers, and are exact while they stay whole."""
    side = side.copy()
    for i, entry in enumerate(side.flat):
        if isinstance(entry, float | complex):
            is_whole = entry.real % 1 == 0 and entry.imag % 1 == 0
            if not (arithmetic is EXACT and is_whole and abs(entry) < _EXACT_FLOATS):
                raise _Malformed(f"a side holds the float64 {entry}, in {arithmetic.name} arithmetic")
            side.flat[i] = entry if entry.imag else int(entry.real)
    return side


def _worst(errors: Array, scale: Array) -> int:
    if scale.size == 1:
        return int(errors.argmax())
    unscaled = np.asarray(scale == 0)
    ratios = errors / np.where(unscaled, 1, scale)
    ratios = np.where(unscaled & (errors > 0), math.inf, ratios)  # where no error at all is allowed
    return int(ratios.argmax())


def _excess_of_form(M: Array, arithmetic: Arithmetic) -> Any:
    """The most that xᵀMx reaches on the unit sphere. In exact arithmetic, only whether it is positive."""
    M = arithmetic.array(M + M.T) / 2
    if isinstance(arithmetic, Rounded):
        return arithmetic.eigh(M)[0].max()
    while M.size:  # complete one square at a time
        pivot, row = M[0, 0], M[0, 1:]
        if pivot > 0 or (pivot == 0 and row.any()):
            return 1
        M = M[1:, 1:] - np.outer(row, row) / (pivot or 1)
    return 0
