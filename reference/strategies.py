"""Hypothesis strategies for data that is hard for a PCA. Audits, theorems and users share them.

Hard inputs are built, never filtered for. Every strategy shrinks towards a few small whole numbers.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.typing import DTypeLike, NDArray

from reference.inputs import SPECTRA, Planted, Recipe, plant

__all__ = ["Planted", "Recipe", "data_matrices", "planted_data", "problems", "recipes"]

_OFFSETS = (0, 1, 10**3, 10**8, 10**15)
_UNITS = (Fraction(1), Fraction(1, 10), Fraction(1, 3), *(Fraction(2) ** k for k in (20, -20, 100, -100)))
_SEEDS = st.integers(0, 2**16)


def recipes(*, max_rows: int = 6, max_columns: int = 4, min_columns: int = 1) -> st.SearchStrategy[Recipe]:
    """Recipes for ties, near-ties, low rank, graded spectra, n ≤ d, large offsets and scalings by 2^±k."""
    rows, columns = range(2, max_rows + 1), range(min_columns, max_columns + 1)
    fields: list[Sequence[Any]] = [rows, columns, SPECTRA, (0, 1, 1, 2, 3, 5), _OFFSETS, _UNITS]

    def recipe(choice: bytes) -> Recipe:
        chosen = [options[byte * len(options) // 256] for byte, options in zip(choice, fields, strict=False)]
        return Recipe(*chosen, seed=int.from_bytes(choice[len(fields) :]))  # type: ignore[misc]

    # One draw, with a byte for each field. Given a draw for each, Hypothesis would spend most examples on
    # copies of earlier ones with one field changed.
    return st.binary(min_size=len(fields) + 3, max_size=len(fields) + 3).map(recipe)


def planted_data(
    *, center: bool = True, max_rows: int = 6, max_columns: int = 4
) -> st.SearchStrategy[Planted]:
    """Rational data, one sample per row, with its exact PCA about the mean or about the origin."""
    return recipes(max_rows=max_rows, max_columns=max_columns).map(
        lambda recipe: plant(recipe, center=center)
    )


@st.composite
def data_matrices(
    draw: st.DrawFn, dtype: DTypeLike = np.float64, *, max_rows: int = 40, max_columns: int = 6
) -> NDArray[Any]:
    """Finite floats of `dtype`, one sample per row, with two rows or more, and squares that do not overflow.

    Small integers, a planted spectrum or Gaussian noise; then perhaps with a repeated or constant column,
    columns of graded size, a large offset, and a scaling by a power of two.
    """
    info = np.finfo(np.dtype(dtype))  # type: ignore[type-var]
    d = draw(st.sampled_from(range(1, max_columns + 1)))
    X = draw(st.one_of(_integers(d, max_rows), _planted(d, max_rows), _gaussian(d, max_rows)))

    def rarely(most: int) -> int:
        """Usually 0, which leaves the data alone."""
        return max(0, draw(st.sampled_from(range(3 * most + 1))) - 2 * most)

    if column := rarely(d - 1):
        X[:, column] = X[:, 0] if draw(st.booleans()) else X[0, column]
    X *= 10.0 ** (-rarely(info.precision) * np.linspace(0, 1, d)).round()
    if digits := rarely(info.precision):
        X[:, draw(st.sampled_from(range(d))) :] += 10.0**digits
    X *= 2.0 ** (rarely(min(info.maxexp, 1024) // 4) * draw(st.sampled_from((1, -1))))
    # The sum of all the squares stays finite.
    room = min(info.maxexp, 1024) // 2 - (X.size.bit_length() + 1) // 2 - 1
    return np.ldexp(X, min(0, room - np.frexp(np.abs(X).max())[1])).astype(dtype)  # type: ignore[no-any-return]


@st.composite
def problems(
    draw: st.DrawFn, dtype: DTypeLike = np.float64, *, max_rows: int = 40, max_columns: int = 6
) -> tuple[NDArray[Any], int]:
    """One of `data_matrices`, and a number of components to ask of it."""
    X = draw(data_matrices(dtype, max_rows=max_rows, max_columns=max_columns))
    return X, draw(st.sampled_from(range(1, min(X.shape) + 1)))


def _integers(d: int, max_rows: int) -> st.SearchStrategy[NDArray[np.float64]]:
    row = st.lists(st.integers(-9, 9), min_size=d, max_size=d)
    return st.lists(row, min_size=2, max_size=min(max_rows, 8)).map(lambda rows: np.array(rows, dtype=float))


@st.composite
def _planted(draw: st.DrawFn, d: int, max_rows: int) -> NDArray[np.float64]:
    n, spectrum = draw(st.sampled_from(range(2, max_rows + 1))), draw(st.sampled_from(SPECTRA))
    X = plant(Recipe(n, d, spectrum, size=draw(st.integers(0, 2)), seed=draw(_SEEDS))).X.astype(float)
    return np.ldexp(X, min(0, 4 - np.frexp(np.abs(X).max())[1]))  # type: ignore[no-any-return]


@st.composite
def _gaussian(draw: st.DrawFn, d: int, max_rows: int) -> NDArray[np.float64]:
    n, random = draw(st.sampled_from(range(2, max_rows + 1))), np.random.default_rng(draw(_SEEDS))
    return (random.normal(size=(n, d)) @ random.normal(size=(d, d))).round(
        draw(st.sampled_from((0, 1, 3, 20)))
    )
