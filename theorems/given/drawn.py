"""Exact inputs. Those of one example share d, the number of features, and n, the number of samples."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from reference.arithmetic import EXACT
from reference.inputs import Planted, PlantedSymmetric, plant, plant_symmetric
from reference.inputs.orthogonal import orthonormal_rows, scaled_contrasts, scaled_orthonormal_rows, turned
from theorems import notation
from theorems.kit import Matrix
from theorems.kit.arguments import Dice, Drawn

Extent = Literal["d", "n"]

# What can be planted in an input, each worded as the inputs that have it.
ABOUT_ORIGIN = "given.data() or given.linear_map()"
ABOUT_MEAN = "given.cloud() or given.data(centred=True)"
OWN_SPECTRUM = "given.symmetric() or given.symmetric_near()"


def data(*, centred: bool = False) -> Drawn:
    """Any real d×n matrix X, one sample per column; or with `centred`, one whose columns sum to 0."""
    return Drawn(
        lambda dice: plant(replace(dice.recipe, offset=0), center=centred),
        read=_samples_as_columns,
        take=lambda rows: notation.centred(rows.T),
        plants=(ABOUT_ORIGIN, ABOUT_MEAN) if centred else (ABOUT_ORIGIN,),
    )


def cloud() -> Drawn:
    """A d×n matrix of samples whose mean may be anywhere, up to 10¹⁵ times their spread from the origin."""
    return Drawn(
        lambda dice: plant(dice.recipe), read=_samples_as_columns, take=np.transpose, plants=(ABOUT_MEAN,)
    )


class LinearMap(Drawn):
    """Unlike a data matrix, it has the samples as its rows."""


def linear_map() -> Drawn:
    """Any real n×d matrix A, to be applied to vectors of length d."""
    return LinearMap(
        lambda dice: plant(dice.recipe, center=False),
        read=lambda drawn: drawn.X if isinstance(drawn, Planted) else drawn,
        take=lambda rows: notation.centred(rows.T).T,
        plants=(ABOUT_ORIGIN,),
    )


def symmetric() -> Drawn:
    """Any real symmetric d×d matrix. For a user's data, it is their scatter matrix."""

    def scatter(rows: Matrix) -> Any:
        X = notation.centred(rows.T)
        return X @ X.T

    return Drawn(
        lambda dice: plant_symmetric(dice.recipe), read=_entries, take=scatter, plants=(OWN_SPECTRUM,)
    )


def symmetric_near(name: str) -> Drawn:
    """A symmetric matrix that differs from the one named, by anything from a trifle to its whole size."""

    def draw(dice: Dice) -> Any:
        S, d = dice.earlier[name], dice.recipe.d
        if not isinstance(S, PlantedSymmetric):
            F = _integers(dice, d, d) * (_magnitude(S) * _small(dice))
            return EXACT.array(S) + F + F.T
        moved = S.eigenvalues + _integers(dice, d) * (_magnitude(S.eigenvalues) * _small(dice))
        order = np.argsort(-moved, kind="stable")
        return PlantedSymmetric(moved[order], turned(S.components, _small(dice), dice.random)[order])

    return Drawn(draw, read=_entries, plants=(OWN_SPECTRUM,))


def positive_definite() -> Drawn:
    """A symmetric d×d matrix with eigenvalues from 1/2 to 4, so that its inverse costs few digits."""

    def draw(dice: Dice) -> Any:
        Q, length = scaled_orthonormal_rows(dice.recipe.d, dice.recipe.d, dice.recipe.size, dice.random)
        return (Q.T * [dice.random.randint(1, 8) for _ in Q]) @ Q * Fraction(1, 2 * length**2)

    return Drawn(draw)


def number() -> Drawn:
    """A small rational that is not 0."""
    return Drawn(lambda dice: _nonzero(dice, 1)[0])


def vector(length: Extent = "d", *, like: str | None = None) -> Drawn:
    """A vector that is not 0, with small entries or with entries like those of the argument named."""

    def draw(dice: Dice) -> Any:
        x = _nonzero(dice, getattr(dice.recipe, length))
        return x * _magnitude(dice.earlier[like]) if like else x

    return Drawn(draw)


def matrix(rows: Extent = "d", columns: Extent = "d") -> Drawn:
    """A matrix of small whole numbers."""
    return Drawn(lambda dice: _integers(dice, getattr(dice.recipe, rows), getattr(dice.recipe, columns)))


def perturbation(of: str) -> Drawn:
    """An array with the shape of the one named, and with anything from its size to a billionth of that."""

    def draw(dice: Dice) -> Any:
        original = _samples_as_columns(dice.earlier[of])
        return _integers(dice, *original.shape) * (_magnitude(original) * _small(dice))

    return Drawn(draw)


def unit_vector() -> Drawn:
    """A unit vector of length d. Often it is close to the top eigenvector, where bounds are nearly tight."""
    return Drawn(lambda dice: _basis(dice)[:, 0])


def frame() -> Drawn:
    """A d×k matrix with orthonormal columns, 1 ≤ k < d. Often they are close to the top k eigenvectors."""
    return Drawn(lambda dice: _basis(dice)[:, : dice.random.randrange(1, dice.recipe.d)], min_columns=2)


def orthogonal(order: Extent = "d", *, near: str | None = None) -> Drawn:
    """An orthogonal matrix: any one, or one that is turned a little from the argument named."""

    def draw(dice: Dice) -> Any:
        if near:
            return turned(dice.earlier[near].T, _small(dice), dice.random).T
        return _orthogonal(dice, getattr(dice.recipe, order))

    return Drawn(draw)


def spread_columns() -> Drawn:
    """A d×k matrix, 1 ≤ k < d, whose columns stay independent when each has its own mean taken off."""

    def draw(dice: Dice) -> Any:
        d, k = dice.recipe.d, dice.random.randrange(1, dice.recipe.d)
        contrasts = scaled_contrasts(k, d, dice.recipe.size, dice.random).T
        return EXACT.array(contrasts) / abs(contrasts).max(axis=0) + _integers(dice, k)

    return Drawn(draw, min_columns=2)


def descending() -> Drawn:
    """min(d, n) numbers, descending and not negative, with ties, near-ties, zeros or a steep fall."""
    return Drawn(lambda dice: EXACT.sqrt(plant(dice.recipe, center=False).eigenvalues[: dice.recipe.n]))


def count() -> Drawn:
    """A whole number k with 1 ≤ k < min(d, n). Annotate the argument as `int`."""
    return Drawn(lambda dice: dice.random.randrange(1, min(dice.recipe.d, dice.recipe.n)), min_columns=2)


def permutation() -> Drawn:
    """The indices of the n samples, shuffled. Annotate the argument as `list[int]`."""
    return Drawn(lambda dice: dice.random.sample(range(dice.recipe.n), dice.recipe.n))


def _samples_as_columns(drawn: Any) -> Any:
    """The reference has one sample per row, and the derivation one per column."""
    return drawn.X.T if isinstance(drawn, Planted) else drawn


def _entries(drawn: Any) -> Any:
    return drawn.S if isinstance(drawn, PlantedSymmetric) else drawn


def _integers(dice: Dice, *shape: int) -> Matrix:
    reach = range(-2 * dice.recipe.size - 1, 2 * dice.recipe.size + 2)
    return np.array(dice.random.choices(reach, k=int(np.prod(shape))), dtype=object).reshape(shape)


def _nonzero(dice: Dice, length: int) -> Matrix:
    x = _integers(dice, length)
    x[0] += not x.any()
    return EXACT.array(x) / dice.random.randint(1, 2 * dice.recipe.size + 1)


def _small(dice: Dice) -> Fraction:
    """From 1/2 down to 2⁻³⁰, spread over the orders of magnitude."""
    return Fraction(1, 2 ** dice.random.choice((1, 2, 3, 4, 6, 10, 20, 30)[: 2 * dice.recipe.size + 1]))


def _magnitude(drawn: Any) -> Fraction:
    """A power of two near the largest entry."""
    largest = float(abs(_samples_as_columns(drawn)).max())
    return Fraction(2) ** (int(np.frexp(largest)[1]) - 1)


def _orthogonal(dice: Dice, order: int) -> Matrix:
    return orthonormal_rows(order, order, dice.recipe.size, dice.random).T


def _basis(dice: Dice) -> Matrix:
    """Random directions almost never come near an optimum, so most of these start from the planted one."""
    planted = [drawn for drawn in dice.earlier.values() if isinstance(drawn, Planted | PlantedSymmetric)]
    if planted and dice.recipe.size and dice.random.random() < 0.6:
        return turned(planted[0].components, _small(dice), dice.random).T
    return _orthogonal(dice, dice.recipe.d)
