"""The inputs. Each is drawn on its own, unless it is asked to be `near`, `like` or `of` an earlier one.

Those of one example share d, the number of features, and n, the number of samples. Wherever a size is asked
for, it is "d", "n", or the name of an earlier count or frame.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from reference.arithmetic import Array
from reference.inputs import Planted, PlantedSymmetric
from reference.inputs.orthogonal import rational_frame
from theorems import notation
from theorems.given import domains, draws
from theorems.kit import Matrix
from theorems.kit.arguments import OWN, SHORTER, SURPLUS, Dice, Drawn, OwnSize, decimals

# What can be planted in an input, each worded as the inputs that have it.
ABOUT_ORIGIN = "given.data() or given.linear_map()"
ABOUT_MEAN = "given.cloud() or given.data(centred=True)"
OWN_SPECTRUM = "given.symmetric() or given.symmetric_near()"

# The most that an input of full rank has unasked. Its square, the condition of XXᵀ, leaves float64 4 digits.
WORST_CONDITION = 10**6


def data(
    *, centred: bool = False, full_rank: bool = False, condition: float | None = None, like: str | None = None
) -> Drawn:
    """Any real d×n matrix X, one sample per column; or with `centred`, one whose columns sum to 0.

    With `full_rank` its rank is d, so that XXᵀ has an inverse. A bound on its `condition` implies that.
    One that is `like` an earlier argument has from its size to a billionth of that.
    """
    bound = _bound(full_rank, condition)
    source = Drawn(
        "data",
        ("d", "n"),
        {"centred": centred, "condition": bound},
        least={SURPLUS: int(centred)} if bound else {},
        draw=lambda dice: draws.samples(dice, *dice.shape, about_mean=centred, offset=0, condition=bound),
        read=_samples_as_columns,
        take=lambda rows: notation.centred(rows.T),
        plants=(ABOUT_ORIGIN, ABOUT_MEAN) if centred else (ABOUT_ORIGIN,),
        nearest=domains.samples(centred=centred, about_mean=centred, condition=bound),
        rational=(lambda X, precision: notation.centred(decimals(X, precision))) if centred else decimals,
    )
    return _sized_like(source, like)


def cloud(*, varying: bool = False, full_rank: bool = False, condition: float | None = None) -> Drawn:
    """A d×n matrix of samples whose mean may be anywhere, up to 10¹⁵ times their spread from the origin.

    With `varying` they are not all equal. Rank and condition are those of the samples less their mean.
    """
    bound = _bound(full_rank, condition)
    offset = draws.FAR if varying else draws.VERY_FAR  # any further, and rounding would undo the option
    if bound:
        offset = domains.FURTHEST_OFFSET

    def draw(dice: Dice) -> Any:
        drawn = draws.samples(dice, *dice.shape, about_mean=True, offset=offset, condition=bound)
        return draws.varying(drawn) if varying else drawn

    return Drawn(
        "cloud",
        ("d", "n"),
        {"varying": varying or bool(bound), "condition": bound},
        least={SURPLUS: 1} if bound else {},
        draw=draw,
        read=_samples_as_columns,
        take=np.transpose,
        plants=(ABOUT_MEAN,),
        nearest=domains.samples(centred=False, about_mean=True, condition=bound, varying=varying),
    )


def linear_map(*, full_rank: bool = False, condition: float | None = None) -> Drawn:
    """Any real n×d matrix A, to be applied to vectors of length d. Full rank is rank d."""
    bound = _bound(full_rank, condition)

    def draw(dice: Dice) -> Any:
        n, d = dice.shape
        drawn = draws.samples(dice, d, n, about_mean=False, offset=0, condition=bound)
        return drawn if isinstance(drawn, Planted) else drawn.T

    return Drawn(
        "linear_map",
        ("n", "d"),
        {"condition": bound},
        least={SURPLUS: 0} if bound else {},
        draw=draw,
        read=lambda drawn: drawn.X if isinstance(drawn, Planted) else drawn,
        take=lambda rows: notation.centred(rows.T).T,
        plants=(ABOUT_ORIGIN,),
        nearest=domains.linear_map(bound),
    )


def symmetric(
    order: str = "d", *, full_rank: bool = False, condition: float | None = None, like: str | None = None
) -> Drawn:
    """Any real symmetric matrix. For a user's data, it is their scatter matrix."""
    bound = _bound(full_rank, condition)
    source = Drawn(
        "symmetric",
        (order, order),
        {"condition": bound},
        draw=lambda dice: draws.symmetric(dice, bound),
        read=_entries,
        take=_scatter if order == "d" else None,
        plants=(OWN_SPECTRUM,),
        nearest=domains.symmetric(bound),
    )
    return _sized_like(source, like)


def symmetric_near(name: str) -> Drawn:
    """A symmetric matrix that differs from the one named, by anything from a trifle to its whole size."""
    return replace(
        symmetric(),
        shape=(),  # that of the one named
        options={"condition": None, "near": name},
        draw=lambda dice: draws.symmetric_near(dice, name),
        take=None,
    )


def semidefinite(order: str = "d", *, like: str | None = None) -> Drawn:
    """A symmetric matrix with no negative eigenvalue, and often a singular one."""
    source = replace(
        symmetric(order),
        kind="semidefinite",
        draw=draws.semidefinite,
        nearest=domains.symmetric(signed=False),
    )
    return _sized_like(source, like)


def positive_definite(order: str = "d", *, condition: float = WORST_CONDITION) -> Drawn:
    """A symmetric matrix whose eigenvalues are positive, the largest at most `condition` times the least."""
    return replace(
        symmetric(order, condition=condition),
        kind="positive_definite",
        draw=lambda dice: draws.positive_definite(dice, condition),
        take=None,
        nearest=domains.symmetric(condition, signed=False),
    )


def number(*, like: str | None = None) -> Drawn:
    """A small rational that is not 0."""
    return _sized_like(
        Drawn("number", draw=lambda dice: draws.nonzero(dice, 1)[0], nearest=domains.small), like
    )


def share() -> Drawn:
    """A rational strictly between 0 and 1."""

    def draw(dice: Dice) -> Fraction:
        denominator = dice.random.choice([2, 4, 5, 10, 100])
        return Fraction(dice.random.randrange(1, denominator), denominator)

    return Drawn("share", draw=draw, nearest=domains.share)


def positive(length: str | None = None, *, like: str | None = None) -> Drawn:
    """A positive number, or a vector of them, spread over several orders of magnitude."""
    source = Drawn("positive", (length,) if length else (), draw=draws.positive, nearest=domains.positive)
    return _sized_like(source, like)


def between(length: str | None = None) -> Drawn:
    """A number from −1 to 1, or a vector of them. Often they are at the ends."""
    return Drawn("between", (length,) if length else (), draw=draws.between, nearest=domains.between)


def vector(length: str = "d", *, like: str | None = None) -> Drawn:
    """A vector that is not 0, with small entries or with entries like those of the argument named."""

    def draw(dice: Dice) -> Any:
        x = draws.nonzero(dice, *dice.shape)
        return x * draws.magnitude(dice.earlier[like]) if like else x

    nearest = domains.comparable(like, nonzero=True) if like else domains.small
    return Drawn("vector", (length,), {"like": like}, draw=draw, nearest=nearest)


def real(length: str | None = None, *, like: str | None = None) -> Drawn:
    """Any number, or a vector of them. Unlike a `number` or a `vector`, it may be 0."""

    def draw(dice: Dice) -> Any:
        x = draws.real(dice)
        return x * draws.magnitude(dice.earlier[like]) if like else x

    nearest = domains.comparable(like, nonzero=False) if like else domains.small_or_zero
    return Drawn("real", (length,) if length else (), {"like": like}, draw=draw, nearest=nearest)


def matrix(rows: str = "d", columns: str = "d") -> Drawn:
    """Any matrix of small numbers."""
    return Drawn(
        "matrix",
        (rows, columns),
        draw=lambda dice: draws.small_entries(dice, dice.shape),
        nearest=domains.small_or_zero,
    )


def perturbation(of: str) -> Drawn:
    """An array with the shape of the one named, and with anything from its size to a billionth of that."""
    return Drawn(
        "perturbation",
        options={"of": of},
        draw=lambda dice: draws.perturbation(dice, dice.earlier[of]),
        nearest=domains.comparable(of, nonzero=False),
    )


def unit_vector(length: str = "d", *, near: str | None = None) -> Drawn:
    """Any unit vector. One that is `near` a matrix is often close to its top eigenvector."""
    return Drawn(
        "unit_vector",
        (length,),
        {"near": near},
        draw=lambda dice: draws.frame(dice, near)[:, 0],
        nearest=domains.orthonormal,
        rational=lambda u, precision: rational_frame(u[:, np.newaxis], precision)[:, 0],
    )


def frame(
    rows: str = "d", *, width: str | None = None, proper: bool = False, near: str | None = None
) -> Drawn:
    """A d×k matrix with orthonormal columns: 1 ≤ k ≤ d, or k < d if `proper`, or k is the `width` named.

    One that is `near` a matrix is often close to its top k eigenvectors.
    """
    if width and proper:
        raise TypeError("a frame with another's width is proper just when that is: ask it of the other")
    return Drawn(
        "frame",
        (rows, width or OWN),
        {"near": near},
        own=None if width else OwnSize((rows,), proper),
        draw=lambda dice: draws.frame(dice, near),
        nearest=domains.orthonormal,
        rational=rational_frame,
    )


def orthogonal(order: str = "d", *, near: str | None = None) -> Drawn:
    """An orthogonal matrix: any one, or one that is turned a little from the argument named."""
    return Drawn(
        "orthogonal",
        () if near else (order, order),
        {"near": near},
        draw=lambda dice: draws.turned_from(dice, near) if near else draws.frame(dice, None),
        nearest=domains.orthonormal,
        rational=rational_frame,
    )


def spread_columns() -> Drawn:
    """A d×k matrix, 1 ≤ k < d, whose columns stay independent when each has its own mean taken off."""
    own = OwnSize(("d",), proper=True)
    return Drawn(
        "spread_columns", ("d", OWN), own=own, draw=draws.spread_columns, nearest=domains.spread_columns
    )


def descending(length: str = SHORTER, *, like: str | None = None) -> Drawn:
    """Numbers that descend and are not negative, with ties, near-ties, zeros or a steep fall."""
    return _sized_like(
        Drawn("descending", (length,), draw=draws.descending, nearest=domains.descending), like
    )


def count(*within: str, proper: bool = True) -> Drawn:
    """A whole number k with 1 ≤ k < min(d, n), or below the sizes named. Annotate the argument as `int`.

    If it is not `proper`, it may equal the least of them.
    """
    return Drawn("count", own=OwnSize(within or ("d", "n"), proper))


def ddof() -> Drawn:
    """A whole number from 0 to n − 1, to take from n for a divisor. Annotate the argument as `int`."""
    return Drawn("ddof", own=OwnSize(("n",), proper=True, least=0))


def permutation() -> Drawn:
    """The indices of the n samples, shuffled. Annotate the argument as `list[int]`."""
    return Drawn(
        "permutation",
        ("n",),
        draw=lambda dice: dice.random.sample(range(*dice.shape), *dice.shape),
        nearest=domains.permutation,
        rational=lambda order, precision: order,
    )


def _bound(full_rank: bool, condition: float | None) -> float | None:
    if condition is not None and not 2 <= condition <= 1e12:
        raise ValueError(f"a bound on the condition must be from 2 to 1e12, not {condition}")
    return condition or (WORST_CONDITION if full_rank else None)


def _sized_like(source: Drawn, name: str | None) -> Drawn:
    """The source, scaled to have from the size of the argument named to a billionth of that."""
    if not (name and source.draw):
        return source
    draw, comparable = source.draw, domains.comparable(name, nonzero=False)
    return replace(
        source,
        options={**source.options, "like": name},
        draw=lambda dice: draws.scaled_down_to(dice, draw(dice), dice.earlier[name]),
        take=None,
        nearest=lambda values, earlier: comparable(source.nearest(values, earlier), earlier),
    )


def _samples_as_columns(drawn: Any) -> Any:
    """The reference has one sample per row, and the derivation one per column."""
    return drawn.X.T if isinstance(drawn, Planted) else drawn


def _entries(drawn: Any) -> Any:
    return drawn.S if isinstance(drawn, PlantedSymmetric) else drawn


def _scatter(rows: Array) -> Matrix:
    X = notation.centred(rows.T)
    return X @ X.T
