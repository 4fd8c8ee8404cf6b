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


def recipes(*, max_rows: int = 6, max_columns: int = 4, min_columns: int = 1) -> st.SearchStrategy[Recipe]:
    """Recipes for ties, near-ties, low rank, graded spectra, n ≤ d, large offsets and scalings by 2^±k."""
    choices = one_of_each(
        n=range(2, max_rows + 1),
        d=range(min_columns, max_columns + 1),
        spectrum=SPECTRA,
        size=(0, 1, 1, 2, 3, 5),
        offset=_OFFSETS,
        unit=_UNITS,
    )
    return choices.map(lambda chosen: Recipe(**chosen))


def planted_data(
    *, center: bool = True, max_rows: int = 6, max_columns: int = 4
) -> st.SearchStrategy[Planted]:
    """Rational data, one sample per row, with its exact PCA about the mean or about the origin."""
    return recipes(max_rows=max_rows, max_columns=max_columns).map(
        lambda recipe: plant(recipe, center=center)
    )


def data_matrices(
    dtype: DTypeLike = np.float64, *, max_rows: int = 40, max_columns: int = 6
) -> st.SearchStrategy[NDArray[Any]]:
    """Finite floats of `dtype`, one sample per row, with two rows or more, and squares that do not overflow.

    Small integers, Gaussian noise or a planted spectrum; then perhaps with a repeated or constant column,
    columns of graded size, a large offset, and a scaling by a power of two.
    """
    info = np.finfo(np.dtype(dtype))  # type: ignore[type-var]
    exponents = min(info.maxexp, 1024)

    def rarely(options: Sequence[Any]) -> list[Any]:
        """Two times in three 0, which leaves the data alone."""
        return [0] * 2 * len(options) + list(options)

    def matrix(chosen: dict[str, Any]) -> NDArray[Any]:
        X = _ordinary(chosen["n"], chosen["d"], chosen["source"], chosen["size"], chosen["seed"])
        if chosen["dependent"]:
            X[:, -1] = X[:, 0] if chosen["dependent"] == "repeated" else X[0, -1]
        X *= 10.0 ** (-chosen["grading"] * np.linspace(0, 1, chosen["d"])).round()
        if chosen["offset"]:
            X[:, -1 if chosen["one_column"] else slice(None)] += 10.0 ** chosen["offset"]
        room = exponents // 2 - (X.size.bit_length() + 1) // 2 - 1  # the sum of all the squares stays finite
        return _below(X * 2.0 ** chosen["exponent"], room).astype(dtype)

    return one_of_each(
        n=sorted(2 + round((max_rows - 2) * (i / 63) ** 2) for i in range(64)),  # mostly few
        d=range(1, max_columns + 1),
        source=[*["integers"] * 3, *["gaussian"] * 3, *SPECTRA],
        size=range(4),
        dependent=rarely(["repeated", "constant"]),
        grading=rarely(range(1, info.precision + 1)),
        offset=rarely(range(1, info.precision + 1)),
        one_column=(False, False, True),
        exponent=rarely([sign * exponents * i // 64 for i in range(1, 17) for sign in (1, -1)]),
    ).map(matrix)


@st.composite
def problems(
    draw: st.DrawFn, dtype: DTypeLike = np.float64, *, max_rows: int = 40, max_columns: int = 6
) -> tuple[NDArray[Any], int]:
    """One of `data_matrices`, and a number of components to ask of it."""
    X = draw(data_matrices(dtype, max_rows=max_rows, max_columns=max_columns))
    return X, draw(st.sampled_from(range(1, min(X.shape) + 1)))


def one_of_each(**fields: Sequence[Any]) -> st.SearchStrategy[dict[str, Any]]:
    """One option for each field, shrinking to the first, and a `seed`.

    It is a single draw, with a byte for each field. Given a draw for each, Hypothesis would spend most of its
    examples on copies of earlier ones with one field changed.
    """

    def chosen(drawn: bytes) -> dict[str, Any]:
        pairs = zip(fields.items(), drawn, strict=False)
        picked = {name: options[byte * len(options) // 256] for (name, options), byte in pairs}
        return picked | {"seed": int.from_bytes(drawn[len(fields) :])}

    return st.binary(min_size=len(fields) + 3, max_size=len(fields) + 3).map(chosen)


def _ordinary(n: int, d: int, source: str, size: int, seed: int) -> NDArray[np.float64]:
    """Entries of about 1 to 10, whose digits are the more the greater the `size`."""
    random = np.random.default_rng(seed)
    if source == "integers":
        reach = (1, 2, 4, 9)[size]
        return random.integers(-reach, reach + 1, size=(n, d)).astype(np.float64)
    if source == "gaussian":
        return (random.normal(size=(n, d)) @ random.normal(size=(d, d))).round((1, 3, 20, 20)[size])
    return _below(plant(Recipe(n, d, source, size=size, seed=seed)).X.astype(np.float64), 4)


def _below(X: NDArray[np.float64], exponent: int) -> NDArray[np.float64]:
    """X, halved until it is below 2^exponent."""
    return np.ldexp(X, min(0, exponent - int(np.frexp(np.abs(X).max())[1])))
