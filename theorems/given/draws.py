"""How each kind of input is drawn. All are exact: Fractions, or floats that stand for themselves."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arithmetic import EXACT, Array
from reference.inputs import ALL_SPECTRA, Planted, PlantedSymmetric, Recipe, plant, plant_symmetric
from reference.inputs.orthogonal import orthonormal_rows, rational_frame, scaled_contrasts, turned
from reference.inputs.patterns import patterned, whole_numbers
from theorems.kit.arguments import Dice
from theorems.kit.sampling import SMALL

FAR, VERY_FAR = 10**8, 10**15  # offsets that leave float64 half of its digits, and one of them
_OFFSETS = (0, 1, 10**3, FAR, VERY_FAR)  # of the mean, over the spread
_HALVINGS = (1, 2, 3, 4, 6, 10, 20, 30)  # of a small number. More detail reaches further along them.
_UNITS = (Fraction(1), Fraction(1, 10), Fraction(1, 3))
_EXTREME_UNITS = tuple(Fraction(2) ** k for k in (20, -20, 100, -100))


def samples(dice: Dice, d: int, n: int, *, about_mean: bool, offset: int, condition: float | None) -> Any:
    """Planted data, or a d×n pattern. Data `about_mean` have it up to `offset` spreads from 0."""
    if not condition and _unplanted(dice):
        X = entries(dice, (d, n))
        return X * n - X.sum(axis=1, keepdims=True) if about_mean and not offset else X
    most = min(offset, VERY_FAR if d <= SMALL.d else FAR)  # beyond, a determinant could overflow
    chosen = dice.random.choice([x for x in _OFFSETS if x <= most]) if dice.detail else 0
    return plant(replace(_recipe(dice, d, n, condition), offset=chosen), center=about_mean)


def varying(drawn: Any) -> Any:
    """The same data, or if they are constant, the plainest that are not."""
    rows = drawn.X if isinstance(drawn, Planted) else drawn.T
    return drawn if np.any(rows != rows[0]) else plant(Recipe(*rows.shape))


def symmetric(dice: Dice, condition: float | None) -> Any:
    if not condition and _unplanted(dice):
        A = entries(dice, dice.shape)
        return np.triu(A) + np.triu(A, 1).T
    return plant_symmetric(_recipe(dice, dice.shape[0], dice.shape[0], condition))


def semidefinite(dice: Dice) -> Any:
    if _unplanted(dice):
        A = EXACT.array(entries(dice, dice.shape))
        return A @ A.T
    data = plant(_recipe(dice, dice.shape[0], dice.shape[0], None), center=False)
    return PlantedSymmetric(EXACT.sqrt(data.eigenvalues), data.components)


def positive_definite(dice: Dice, condition: float) -> PlantedSymmetric:
    """The eigenvalues lie on either side of 1. In half of the draws they are within a factor of 8."""
    order, random = dice.shape[0], dice.random
    is_mild = not dice.detail or random.random() < 0.5
    ratio = int(min(condition, 8 if is_mild else condition ** random.uniform(0.3, 1.2)))
    spacings = [
        [random.randint(1, ratio) for _ in range(order)],
        [random.choice([1, ratio]) for _ in range(order)],
        [round(ratio ** (i / max(order - 1, 1))) for i in range(order)],
    ]
    values = EXACT.array(sorted(random.choice(spacings), reverse=True)) / math.isqrt(ratio)
    return PlantedSymmetric(values, orthonormal_rows(order, order, dice.detail, random))


def symmetric_near(dice: Dice, name: str) -> Any:
    S = dice.earlier[name]
    if not isinstance(S, PlantedSymmetric):
        F = perturbation(dice, S)
        return EXACT.array(S) + F + F.T
    moved = S.eigenvalues + perturbation(replace(dice, shape=dice.shape[:1]), S.eigenvalues)
    order = np.argsort(-moved, kind="stable")
    return PlantedSymmetric(moved[order], turned(S.components, _small(dice), dice.random)[order])


def entries(dice: Dice, shape: tuple[int, ...]) -> Array:
    """Small whole numbers, or as often a pattern."""
    random = np.random.default_rng(dice.random.getrandbits(64))
    if dice.detail and random.random() < 0.6:
        return patterned(shape, random)
    return whole_numbers(shape, 2 * dice.detail + 1, random)


def small_entries(dice: Dice, shape: tuple[int, ...]) -> Array:
    """The same, halved until they are below 32."""
    A = entries(dice, shape)
    return A / max(1, magnitude(A) // 16)


def nonzero(dice: Dice, length: int) -> Array:
    x = small_entries(dice, (length,))
    if not x.any():
        x[0] = 1
    return EXACT.array(x) / dice.random.randint(1, 2 * dice.detail + 1)


def real(dice: Dice) -> Any:
    """One in ten is 0."""
    x = nonzero(dice, math.prod(dice.shape)).reshape(dice.shape)
    return EXACT.array(0 * x if dice.random.random() < 0.1 else x)[()]


def perturbation(dice: Dice, original: Any) -> Array:
    shape = dice.shape or np.shape(original)  # what a strategy draws has no shape in advance
    F = entries(dice, shape or (1,)).reshape(shape)
    return EXACT.array(F * float(magnitude(original) * _small(dice) / magnitude(F)))[()]


def scaled_down_to(dice: Dice, drawn: Any, original: Any) -> Any:
    """`drawn`, and what is planted in it, at the magnitude of `original` or below."""
    share = dice.random.choice([Fraction(1), _small(dice), _small(dice)])
    factor = magnitude(original) / magnitude(drawn) * share
    if isinstance(drawn, Planted):
        return Planted(drawn.X * factor, drawn.mean * factor, drawn.eigenvalues * factor**2, drawn.components)
    if isinstance(drawn, PlantedSymmetric):
        return PlantedSymmetric(drawn.eigenvalues * factor, drawn.components)
    return EXACT.array(drawn) * factor


def positive(dice: Dice) -> Any:
    steps = dice.random.choice([0, dice.detail])
    return _each(
        dice, lambda: dice.random.randint(1, 4) * Fraction(2) ** dice.random.randint(-2 * steps, steps)
    )


def between(dice: Dice) -> Any:
    ends, parts = dice.random.choice([0, 0.5, 1]), 2 * dice.detail + 2

    def one() -> Fraction:
        is_end = dice.random.random() < ends
        return Fraction(dice.random.choice([-parts, parts] if is_end else range(-parts, parts + 1)), parts)

    return _each(dice, one)


def frame(dice: Dice, near: str | None) -> Array:
    """Orthonormal columns. Most that are `near` a matrix are turned a little from its leading axes."""
    length, width = dice.shape if len(dice.shape) == 2 else (dice.shape[0], 1)
    if near and dice.detail and dice.random.random() < 0.6:
        return turned(_axes(dice.earlier[near], length), _small(dice), dice.random).T[:, :width]
    if width <= 2 and dice.detail > 2 and dice.random.random() < 0.5:
        return rational_frame(entries(dice, (length, width)), precision=2**26)
    return orthonormal_rows(width, length, dice.detail, dice.random).T


def turned_from(dice: Dice, name: str) -> Array:
    return turned(EXACT.array(dice.earlier[name]).T, _small(dice), dice.random).T


def spread_columns(dice: Dice) -> Any:
    length, width = dice.shape
    contrasts = scaled_contrasts(width, length, dice.detail, dice.random).T
    means = [dice.random.randint(-3, 3) for _ in range(width)]
    return EXACT.array(contrasts) / abs(contrasts).max(axis=0) + means


def descending(dice: Dice) -> Any:
    [count] = dice.shape
    return EXACT.sqrt(plant(_recipe(dice, count, count, None), center=False).eigenvalues)


def magnitude(drawn: Any) -> Fraction:
    """A power of two near the largest entry."""
    if isinstance(drawn, Planted | PlantedSymmetric):
        drawn = drawn.X if isinstance(drawn, Planted) else drawn.eigenvalues
    return Fraction(2) ** (math.frexp(np.max(np.abs(drawn)))[1] - 1)


def _each(dice: Dice, draw: Callable[[], Fraction]) -> Any:
    return np.array([draw() for _ in range(math.prod(dice.shape))]).reshape(dice.shape)[()]


def _unplanted(dice: Dice) -> bool:
    return not dice.planted and dice.random.random() < 0.4


def _recipe(dice: Dice, d: int, n: int, condition: float | None) -> Recipe:
    random, seed = dice.random, dice.random.getrandbits(32)
    if not dice.detail:
        return Recipe(n, d, random.choice(["plain", "tied", "low rank"]), 0, seed=seed, condition=condition)
    is_large = d > SMALL.d  # then its entries stay near 1, so that a product of d of them is within range
    return Recipe(
        n,
        d,
        spectrum=random.choice(ALL_SPECTRA),
        size=dice.detail,
        unit=random.choice(_UNITS if is_large or random.random() < 0.6 else _EXTREME_UNITS),
        seed=seed,
        condition=condition,
        normalised=is_large or random.random() < 0.5,
    )


def _small(dice: Dice) -> Fraction:
    """From 1/2 down to 2⁻³⁰, spread over the orders of magnitude."""
    return Fraction(1, 2 ** dice.random.choice(_HALVINGS[: 2 * dice.detail + 1]))


def _axes(drawn: Any, length: int) -> Array:
    """The axes of a symmetric matrix, or of data along the side of this length, as rows and in order."""
    if isinstance(drawn, Planted | PlantedSymmetric) and len(drawn.components.T) == length:
        return drawn.components
    A = np.asarray(drawn.X if isinstance(drawn, Planted) else drawn, dtype=float)
    scatter = A @ A.T if len(A) == length else A.T @ A
    S = A if np.array_equal(A, A.T) else scatter
    return rational_frame(np.linalg.eigh(S)[1][:, ::-1], precision=2**10).T
