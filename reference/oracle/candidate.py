"""Someone's PCA: its outputs, and the conventions that they follow."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from reference.arrays import PRECISIONS
from reference.oracle.fitted import read_fitted

# The outputs that each state the k variances, in one form or another.
VARIANCE, SIGMA, DEVIATION = "explained_variance", "singular_values", "standard_deviations"
RATIO = "explained_variance_ratio"
VALUES = (VARIANCE, SIGMA, DEVIATION, RATIO)
OUTPUTS = ("components", *VALUES, "mean", "scores")


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _switch_or_vector(name: str, value: Any) -> Any:
    """A vector's entries are checked once X says how many there should be."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str) or not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be True, False or a number for each column, not {value!r}")
    return value


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    least = 1 if name == "significant" else 0
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def _optional_count(name: str, value: Any) -> int | None:
    return None if value is None else _count(name, value)


def _format(name: str, value: Any) -> str | None:
    """The name of a format, given as text or as a dtype of NumPy or PyTorch."""
    if value is None:
        return None
    label = np.dtype(value).name if isinstance(value, type) else str(value).removeprefix("torch.")
    if label not in PRECISIONS:
        raise ValueError(f"{name} must be one of {', '.join(PRECISIONS)}, not {value!r}")
    return label


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "ddof": _count,
    "center": _switch_or_vector,
    "scale": _switch_or_vector,
    "scale_ddof": _optional_count,
    "whiten": _switch,
    "unit_scores": _switch,
    "precision": _format,
    "decimals": _optional_count,
    "significant": _optional_count,
}
CONVENTIONS = tuple(_CHECKS)


def check_conventions(**conventions: Any) -> dict[str, Any]:
    """The conventions as plain Python values, once each is known to be usable."""
    if unknown := conventions.keys() - _CHECKS.keys():
        raise TypeError(f"unknown option {unknown.pop()!r}: the conventions are {', '.join(CONVENTIONS)}")
    return {name: _CHECKS[name](name, value) for name, value in conventions.items()}


@dataclass(frozen=True, eq=False)
class Candidate:
    """Any of the outputs of a PCA with k components, of n samples of d features.

    `components` is k × d and `scores` is n × k. `mean` is of X before any scaling. Variances are divided by
    n − `ddof`, and `standard_deviations` are their roots.

    With `scale=True`, each column was first divided by its standard deviation, whose divisor is
    n − `scale_ddof` (by default `ddof`). `center` and `scale` may also be the d numbers that were subtracted
    and divided by. With `whiten`, each column of scores has unit variance, and with `unit_scores` length 1.

    `precision` is the format that it was computed in, by default the coarsest among X and the outputs.
    `decimals` or `significant` is how many digits were kept in printing. `approximate_solver` names the
    solver if it is not exact, which no verdict depends on. `transform` and `inverse_transform` are functions
    of rows and of scores.
    """

    components: Any = None
    explained_variance: Any = None
    explained_variance_ratio: Any = None
    singular_values: Any = None
    mean: Any = None
    scores: Any = None
    ddof: int = 1
    center: Any = True
    scale: Any = False
    scale_ddof: int | None = None
    whiten: bool = False
    precision: Any = None
    decimals: int | None = None
    significant: int | None = None
    _: KW_ONLY
    standard_deviations: Any = None
    unit_scores: bool = False
    approximate_solver: str | None = None
    transform: Callable[[Any], Any] | None = None
    inverse_transform: Callable[[Any], Any] | None = None
    noise_variance: Any = None

    def __post_init__(self) -> None:
        if not self.outputs and self.transform is None:
            raise ValueError(f"a Candidate needs at least one of the outputs {', '.join(OUTPUTS)}")
        for name, value in check_conventions(**self.conventions).items():
            object.__setattr__(self, name, value)
        if self.whiten and self.unit_scores:
            raise ValueError(
                "whiten and unit_scores cannot both hold: scores have unit variance, or length 1"
            )
        for name, method in ("transform", self.transform), ("inverse_transform", self.inverse_transform):
            if method is not None and not callable(method):
                raise TypeError(f"{name} must be a function, not a {type(method).__name__}")

    @property
    def outputs(self) -> dict[str, Any]:
        """The outputs that were given."""
        return {name: value for name in OUTPUTS if (value := getattr(self, name)) is not None}

    @property
    def conventions(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONVENTIONS}

    @property
    def sd_ddof(self) -> int:
        """The ddof of the standard deviations that `scale=True` divides by."""
        return self.ddof if self.scale_ddof is None else self.scale_ddof

    @property
    def normalised(self) -> bool:
        """Whether each column of scores was divided by its own size."""
        return self.whiten or self.unit_scores

    @property
    def printed(self) -> bool:
        return self.decimals is not None or self.significant is not None

    @classmethod
    def of(cls, fitted: Any, **conventions: Any) -> "Candidate":
        """Read a fitted PCA by its attributes. `conventions` override what is read.

        It may be a Candidate, a result of this package, scikit-learn's PCA, IncrementalPCA or TruncatedSVD, a
        Pipeline of a StandardScaler and one of those, or anything with the same attributes.
        """
        conventions = check_conventions(**conventions)
        if isinstance(fitted, Candidate):
            return replace(fitted, **conventions) if conventions else fitted
        return cls(**read_fitted(fitted) | conventions)
