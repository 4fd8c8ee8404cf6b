"""Answers about an earlier argument: planted when exact, and the minimal reference's when rounding."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reference import conventions, minimal
from reference.arithmetic import EXACT, Irrational, Rounded
from reference.inputs import Planted, PlantedSymmetric
from theorems import spectra
from theorems.given.drawn import ABOUT_MEAN, ABOUT_ORIGIN, OWN_SPECTRUM
from theorems.kit import Matrix, Vector
from theorems.kit.arguments import Drawn, Scene, Solved
from theorems.spectra import Method


def eigenvalues(of: str = "X") -> Solved:
    """λ₁ ≥ … ≥ λ_d, the eigenvalues of XXᵀ."""
    return Solved(
        "eigenvalues",
        of,
        {},
        lambda scene: _plant(scene, of).eigenvalues,
        lambda scene, arithmetic: _about_origin(minimal.by_eigenvectors, scene, of, arithmetic)[0],
        ABOUT_ORIGIN,
    )


def eigenvectors(of: str = "X") -> Solved:
    """The d×d matrix Q whose columns are orthonormal eigenvectors of XXᵀ, in the order of `eigenvalues`."""
    return Solved(
        "eigenvectors",
        of,
        {},
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _about_origin(minimal.by_eigenvectors, scene, of, arithmetic)[1],
        ABOUT_ORIGIN,
    )


def singular_values(of: str = "X") -> Solved:
    """σ₁ ≥ … ≥ σ_d, by the SVD of a `data` or a `linear_map`. Those past the n-th are 0."""
    return Solved(
        "singular_values",
        of,
        {},
        lambda scene: EXACT.sqrt(_plant(scene, of).eigenvalues),
        lambda scene, arithmetic: _about_origin(minimal.by_svd, scene, of, arithmetic)[0],
        ABOUT_ORIGIN,
    )


def singular_vectors(of: str = "X") -> Solved:
    """The d singular vectors of length d, as columns: the left ones of X, or the right ones of A = Xᵀ."""
    return Solved(
        "singular_vectors",
        of,
        {},
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _about_origin(minimal.by_svd, scene, of, arithmetic)[1],
        ABOUT_ORIGIN,
    )


def spectrum(of: str = "S") -> Solved:
    """The eigenvalues of a symmetric matrix, descending."""
    return Solved(
        "spectrum",
        of,
        {},
        lambda scene: _plant(scene, of).eigenvalues,
        lambda scene, arithmetic: _eigenpairs(scene, of, arithmetic)[0],
        OWN_SPECTRUM,
    )


def eigenbasis(of: str = "S") -> Solved:
    """Orthonormal eigenvectors of a symmetric matrix, as columns in the order of `spectrum`."""
    return Solved(
        "eigenbasis",
        of,
        {},
        lambda scene: _plant(scene, of).components.T,
        lambda scene, arithmetic: _eigenpairs(scene, of, arithmetic)[1],
        OWN_SPECTRUM,
    )


def roundoff() -> Solved:
    """ε, the largest relative error of one operation in the arithmetic of the run."""
    return Solved(
        "roundoff",
        None,
        {},
        lambda scene: EXACT.roundoff,
        lambda scene, arithmetic: arithmetic.number(arithmetic.roundoff),
    )


class _PlantedFit:
    """What `minimal.PCA` would hold if nothing were rounded."""

    def __init__(self, truth: Planted, keep: Any, ddof: int) -> None:
        n, d = truth.X.shape
        count = conventions.count_to_keep(conventions.check_n_components(keep, n, d), truth.eigenvalues)
        axes = truth.components[:count]
        self.mean, self.components = truth.mean, axes * conventions.signs(axes)[:, np.newaxis]
        self._scatter, self._total = truth.eigenvalues[:count], sum(truth.eigenvalues)
        self.explained_variance = self._scatter / (n - conventions.check_ddof(ddof, n))

    @property
    def singular_values(self) -> Vector:
        return EXACT.sqrt(self._scatter)

    @property
    def explained_variance_ratio(self) -> Vector:
        if not self._total:
            raise ValueError(conventions.CONSTANT_DATA)
        return self._scatter / self._total

    def transform(self, rows: Matrix) -> Matrix:
        return (rows - self.mean) @ self.components.T

    def inverse_transform(self, scores: Matrix) -> Matrix:
        return scores @ self.components + self.mean


_Fit = minimal.PCA | _PlantedFit


class pca:
    """The outputs of a PCA of the `cloud` named, each as an argument; or with `center=False`, of a `data`.

    It keeps min(d, n) components, unless `keep` names a count or a share. The divisor is n − `ddof`, which is
    a number or the name of an argument.
    """

    def __init__(
        self, by: Method, of: str = "X", *, keep: str | None = None, ddof: int | str = 1, center: bool = True
    ) -> None:
        self._method, self._of, self._keep, self._ddof, self._center = by, of, keep, ddof, center

    def mean(self) -> Solved:
        return self._output("mean", lambda fit, scene: fit.mean)

    def axes(self) -> Solved:
        """The axes, as columns."""
        return self._output("axes", lambda fit, scene: fit.components.T)

    def count(self) -> Solved:
        """How many components were kept."""
        return self._output("count", lambda fit, scene: len(fit.components))

    def variances(self) -> Solved:
        return self._output("variances", lambda fit, scene: fit.explained_variance)

    def singular_values(self) -> Solved:
        return self._output("singular_values", lambda fit, scene: fit.singular_values)

    def ratios(self) -> Solved:
        """Each axis's share of the total variance, or None where the PCA says that there is no such thing."""

        def ratios(fit: _Fit, scene: Scene) -> Vector | None:
            try:
                return fit.explained_variance_ratio
            except ValueError:
                return None

        return self._output("ratios", ratios)

    def scores(self, new: str | None = None) -> Solved:
        """The coordinates along the axes, a column for each sample: of its own, or of the argument named."""
        return self._output(
            "scores", lambda fit, scene: fit.transform(scene.values[new or self._of].T).T, new
        )

    def reconstruction(self, new: str | None = None) -> Solved:
        """The samples as they are rebuilt from their scores: its own, or those of the argument named."""

        def rebuilt(fit: _Fit, scene: Scene) -> Matrix:
            return fit.inverse_transform(fit.transform(scene.values[new or self._of].T)).T

        return self._output("reconstruction", rebuilt, new)

    def _output(self, name: str, read: Callable[[_Fit, Scene], Any], new: str | None = None) -> Solved:
        options = {"by": self._method, "keep": self._keep, "ddof": self._ddof, "center": self._center}

        def settings(scene: Scene) -> tuple[Any, int]:
            ddof = scene.values[self._ddof] if isinstance(self._ddof, str) else self._ddof
            return _whole(scene.values[self._keep]) if self._keep else None, _whole(ddof)

        def planted(scene: Scene) -> Any:
            return read(_PlantedFit(_plant(scene, self._of), *settings(scene)), scene)

        def computed(scene: Scene, arithmetic: Rounded) -> Any:
            rows, (keep, ddof) = scene.values[self._of].T, settings(scene)
            # Only what differs from the defaults is passed, so that the theorems put those to the test too.
            asked: dict[str, Any] = {} if ddof == 1 else {"ddof": ddof}
            if not self._center:
                asked["center"] = False
            fit = scene.once(
                (self._of, *options.values()),
                lambda: self._method(rows, keep, digits=arithmetic.digits, **asked),
            )
            output = read(fit, scene)
            return arithmetic.array(output) if isinstance(output, np.ndarray) else output

        needs = ABOUT_MEAN if self._center else ABOUT_ORIGIN
        return Solved(f"pca.{name}", self._of, {**options, "new": new}, planted, computed, needs)


def _whole(number: Any) -> Any:
    """As an int, if it is whole. A count that the body does not annotate arrives in the run's arithmetic."""
    return int(number) if number is not None and number == int(number) else number


def _plant(scene: Scene, name: str) -> Any:
    drawn = scene.inputs.get(name)
    if not isinstance(drawn, Planted | PlantedSymmetric):
        raise Irrational(f"nothing is planted in {name}, so what is solved from it must be written out")
    return drawn


def _about_origin(method: Method, scene: Scene, name: str, arithmetic: Rounded) -> tuple[Vector, Matrix]:
    """The values that `method` itself finds, eigenvalues or singular values, and the axes."""

    def solve() -> tuple[Vector, Matrix]:
        matrix, source = scene.values[name], scene.sources[name]
        rows = matrix if isinstance(source, Drawn) and source.kind == "linear_map" else np.transpose(matrix)
        fit, axes = spectra.about_origin(method, rows, arithmetic)
        values = fit.singular_values if method is minimal.by_svd else fit.explained_variance
        return arithmetic.array(values), axes

    return scene.once((method, name), solve)  # type: ignore[no-any-return]


def _eigenpairs(scene: Scene, name: str, arithmetic: Rounded) -> Any:
    return scene.once(name, lambda: spectra.eigenpairs(scene.values[name], arithmetic))
