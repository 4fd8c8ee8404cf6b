"""Textbook PCA by the derivation's two methods, each written once for float64 and for mpmath.

X has one sample per row. `digits=None` computes in float64, and `digits=50` in mpmath with 50 digits.
`n_components` is a count, or the share of variance to retain. The variances' divisor is n − `ddof`.
Nothing here is proven: for error bounds, use `reference.pca`.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reference import conventions
from reference.arithmetic import Array, PicklesWhole, Rounded, refusing_overflow, rounded
from reference.arrays import as_matrix


@refusing_overflow()
def by_eigenvectors(
    X: Any, n_components: Any = None, *, digits: int | None = None, ddof: int = 1, center: bool = True
) -> "PCA":
    """Lagrange's method: the axes are the eigenvectors of the scatter matrix."""
    data = _Deviations(X, n_components, digits, ddof, center)
    eigenvalues, eigenvectors = data.arithmetic.eigh(data.rows.T @ data.rows)
    return data.summarise(abs(eigenvalues), eigenvectors.T)  # rounding can take a 0 just below 0


@refusing_overflow()
def by_svd(
    X: Any, n_components: Any = None, *, digits: int | None = None, ddof: int = 1, center: bool = True
) -> "PCA":
    """The method of the SVD: the axes are the directions that the data matrix stretches most."""
    data = _Deviations(X, n_components, digits, ddof, center)
    singular_values, singular_vectors = data.arithmetic.svd(data.rows)
    return data.summarise(singular_values**2, singular_vectors)


@dataclass(frozen=True, eq=False)
class PCA(PicklesWhole):
    """Arrays of float64, or of mpmath numbers. The components are unit rows, by descending variance."""

    components: Array
    explained_variance: Array
    singular_values: Array
    mean: Array
    digits: int | None
    _ratio: Array | None = field(repr=False)

    @property
    def explained_variance_ratio(self) -> Array:
        """Each component's share of the total variance, which counts the components not kept too."""
        if self._ratio is None:
            raise ValueError(conventions.CONSTANT_DATA)
        return self._ratio

    @refusing_overflow()
    def transform(self, X: Any) -> Array:
        """The scores: each sample's coordinates along the components, measured from the mean."""
        arithmetic = rounded(self.digits)
        deviations = arithmetic.subtract(_with_columns(X, len(self.mean)), self.mean)
        return arithmetic.export(deviations @ arithmetic.array(self.components).T)

    @refusing_overflow()
    def inverse_transform(self, scores: Any) -> Array:
        """The samples that have these scores, and lie in the plane of the components."""
        arithmetic = rounded(self.digits)
        deviations = arithmetic.array(_with_columns(scores, len(self.components)))
        return arithmetic.export(deviations @ arithmetic.array(self.components) + arithmetic.array(self.mean))


class _Deviations:
    """What the two methods share: X = mean + unit·rows before them, and the conventions after."""

    def __init__(self, X: Any, n_components: Any, digits: int | None, ddof: int, center: bool) -> None:
        X = as_matrix(X)
        n, d = X.shape
        self.arithmetic = rounded(digits)
        self.divisor = n - conventions.check_ddof(ddof, n)
        self.asked = conventions.check_n_components(n_components, n, d)
        if center:
            self.mean, rows = _centre(X, self.arithmetic)
        else:
            self.mean, rows = self.arithmetic.array(np.zeros(d)), self.arithmetic.array(X)
        self.unit = self.arithmetic.unit(rows)  # so that squares neither overflow nor underflow
        self.rows = rows / self.unit

    def summarise(self, scatter: Array, axes: Array) -> PCA:
        """The result, from each axis and the sum of the squares of `rows` along it."""
        order = conventions.descending(scatter)[: len(self.rows)]  # n samples span at most n axes
        kept = order[: conventions.count_to_keep(self.asked, scatter[order])]
        export, total = self.arithmetic.export, scatter.sum()
        return PCA(
            components=export(axes[kept] * conventions.signs(axes[kept])[:, np.newaxis]),
            explained_variance=export(scatter[kept] / self.divisor * self.unit * self.unit),
            singular_values=export(self.arithmetic.sqrt(scatter[kept]) * self.unit),
            mean=export(self.mean),
            digits=self.arithmetic.digits,
            _ratio=export(scatter[kept] / total) if total else None,
        )


def _centre(X: Array, arithmetic: Rounded) -> tuple[Array, Array]:
    """The mean, and the deviations from it.

    Each column is first measured from its own median, before anything is rounded. A large offset then costs
    no digits, and a constant column is exactly zero.
    """
    X = arithmetic.unrounded(X)
    median = np.sort(X, axis=0)[len(X) // 2]
    shifted = arithmetic.subtract(X, median)
    offset = shifted.sum(axis=0) / len(X)
    return arithmetic.array(median) + offset, shifted - offset


def _with_columns(X: Any, expected: int) -> Array:
    matrix = as_matrix(X)
    if len(matrix.T) != expected:
        raise ValueError(f"expected {expected} columns, not {len(matrix.T)}")
    return matrix
