"""Answers about an earlier argument: planted when exact, and the minimal reference's when rounding."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reference import minimal
from reference.arithmetic import EXACT, Irrational, Rounded
from reference.inputs import Planted, PlantedSymmetric
from theorems import spectra
from theorems.given.drawn import ABOUT_MEAN, ABOUT_ORIGIN, OWN_SPECTRUM, LinearMap
from theorems.kit import Matrix, Vector
from theorems.kit.arguments import Scene, Solved
from theorems.spectra import Method


def eigenvalues(of: str = "X") -> Solved:
    """λ₁ ≥ … ≥ λ_d, the eigenvalues of XXᵀ."""
    return Solved(
        lambda scene: _plant(scene, of).eigenvalues,
        lambda scene, arithmetic: _about_origin(minimal.by_eigenvectors, scene, of, arithmetic)[0],
        of,
        ABOUT_ORIGIN,
    )


def eigenvectors(of: str = "X") -> Solved:
    """The d×d matrix Q whose columns are orthonormal eigenvectors of XXᵀ, in the order of `eigenvalues`."""
    return Solved(
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _about_origin(minimal.by_eigenvectors, scene, of, arithmetic)[1],
        of,
        ABOUT_ORIGIN,
    )


def singular_values(of: str = "X") -> Solved:
    """σ₁ ≥ … ≥ σ_d, by the SVD of a `data` or a `linear_map`. Those past the n-th are 0."""
    return Solved(
        lambda scene: EXACT.sqrt(_plant(scene, of).eigenvalues),
        lambda scene, arithmetic: _about_origin(minimal.by_svd, scene, of, arithmetic)[0],
        of,
        ABOUT_ORIGIN,
    )


def singular_vectors(of: str = "X") -> Solved:
    """The d singular vectors of length d, as columns: the left ones of X, or the right ones of A = Xᵀ."""
    return Solved(
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _about_origin(minimal.by_svd, scene, of, arithmetic)[1],
        of,
        ABOUT_ORIGIN,
    )


def spectrum(of: str = "S") -> Solved:
    """The eigenvalues of a symmetric matrix, descending."""
    return Solved(
        lambda scene: _plant(scene, of).eigenvalues,
        lambda scene, arithmetic: _eigenpairs(scene, of, arithmetic)[0],
        of,
        OWN_SPECTRUM,
    )


def eigenbasis(of: str = "S") -> Solved:
    """Orthonormal eigenvectors of a symmetric matrix, as columns in the order of `spectrum`."""
    return Solved(
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _eigenpairs(scene, of, arithmetic)[1],
        of,
        OWN_SPECTRUM,
    )


def roundoff() -> Solved:
    """ε, the largest relative error of one operation in the arithmetic of the run."""
    return Solved(
        lambda scene: EXACT.roundoff, lambda scene, arithmetic: arithmetic.number(arithmetic.roundoff)
    )


class pca:
    """The outputs of a PCA of the `cloud` named, about its mean, each as an argument.

    It keeps min(d, n) components, or as many as the argument named by `keep` says.
    """

    def __init__(self, by: Method, of: str = "X", *, keep: str | None = None) -> None:
        self._method, self._of, self._keep = by, of, keep

    def mean(self) -> Solved:
        return self._output(lambda truth, k: truth.mean, lambda fit, rows: fit.mean)

    def axes(self) -> Solved:
        """The axes, as columns."""
        return self._output(lambda truth, k: truth.components[:k].T, lambda fit, rows: fit.components.T)

    def variances(self) -> Solved:
        """The variance along each axis, with the divisor n − 1."""
        return self._output(
            lambda truth, k: truth.eigenvalues[:k] / (len(truth.X) - 1),
            lambda fit, rows: fit.explained_variance,
        )

    def ratios(self) -> Solved:
        """Each axis's share of the total variance, or None where the PCA says that there is no such thing."""

        def planted(truth: Planted, k: int) -> Vector | None:
            return truth.eigenvalues[:k] / sum(truth.eigenvalues) if truth.eigenvalues.any() else None

        def computed(fit: minimal.PCA, rows: Matrix) -> Vector | None:
            try:
                return fit.explained_variance_ratio
            except ValueError:
                return None

        return self._output(planted, computed)

    def scores(self) -> Solved:
        """The k×n matrix of the samples' coordinates along the axes."""
        return self._output(
            lambda truth, k: truth.components[:k] @ (truth.X - truth.mean).T,
            lambda fit, rows: fit.transform(rows).T,
        )

    def reconstruction(self) -> Solved:
        """The d×n matrix of the samples as they are rebuilt from their scores."""

        def planted(truth: Planted, k: int) -> Any:
            return (truth.mean + (truth.X - truth.mean) @ truth.components[:k].T @ truth.components[:k]).T

        return self._output(planted, lambda fit, rows: fit.inverse_transform(fit.transform(rows)).T)

    def _output(
        self, planted: Callable[[Planted, int], Any], computed: Callable[[minimal.PCA, Matrix], Any]
    ) -> Solved:
        def kept(scene: Scene) -> Any:
            return scene.values[self._keep] if self._keep else None

        def when_exact(scene: Scene) -> Any:
            truth = _plant(scene, self._of)
            return planted(truth, kept(scene) or min(truth.X.shape))

        def when_rounding(scene: Scene, arithmetic: Rounded) -> Any:
            rows, key = scene.values[self._of].T, (self._method, self._of, self._keep)
            fit = scene.once(key, lambda: self._method(rows, kept(scene), digits=arithmetic.digits))
            output = computed(fit, rows)
            return None if output is None else arithmetic.array(output)

        return Solved(when_exact, when_rounding, self._of, ABOUT_MEAN)


def _plant(scene: Scene, name: str) -> Any:
    drawn = scene.inputs.get(name)
    if not isinstance(drawn, Planted | PlantedSymmetric):
        raise Irrational(f"nothing is planted in {name}, so what is solved from it must be written out")
    return drawn


def _about_origin(method: Method, scene: Scene, name: str, arithmetic: Rounded) -> tuple[Vector, Matrix]:
    """The values that `method` itself finds, eigenvalues or singular values, and the axes."""

    def solve() -> tuple[Vector, Matrix]:
        matrix = scene.values[name]
        rows = matrix if isinstance(scene.sources[name], LinearMap) else np.transpose(matrix)
        fit, axes = spectra.about_origin(method, rows, arithmetic)
        return arithmetic.array(
            fit.singular_values if method is minimal.by_svd else fit.explained_variance
        ), axes

    return scene.once((method, name), solve)  # type: ignore[no-any-return]


def _eigenpairs(scene: Scene, name: str, arithmetic: Rounded) -> Any:
    return scene.once(name, lambda: spectra.eigenpairs(scene.values[name], arithmetic))
