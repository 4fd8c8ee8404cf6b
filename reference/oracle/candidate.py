"""Someone's PCA: its outputs, and the conventions that they follow."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from reference.arrays import PRECISIONS

# The outputs that each state the k variances, in one form or another.
VALUES = ("explained_variance", "singular_values", "standard_deviations", "explained_variance_ratio")
OUTPUTS = ("components", *VALUES, "mean", "scores")
CONVENTIONS = ("ddof", "center", "scale", "scale_ddof", "whiten", "precision", "decimals", "significant")

_HOW = """Give the outputs that you have by name, for example:

    reference.Candidate(components=axes_as_rows, explained_variance=variances, mean=mean, ddof=1)"""


@dataclass(frozen=True, eq=False)
class Candidate:
    """Any of the outputs of a PCA with k components, of n samples of d features.

    `components` is k × d and `scores` is n × k. `mean` is of X before any scaling. Variances are divided by
    n − `ddof`, and `standard_deviations` are their roots. With `scale`, each column was first divided by its
    standard deviation, whose divisor is n − `scale_ddof` (by default `ddof`). With `whiten`, the scores have
    unit variance. `precision` is the format that it was computed in, by default the coarsest among X and the
    outputs. `decimals` or `significant` is how many digits were kept in printing. `approximate_solver` names
    the solver if it is not exact, which only the report's wording depends on.
    """

    components: Any = None
    explained_variance: Any = None
    explained_variance_ratio: Any = None
    singular_values: Any = None
    mean: Any = None
    scores: Any = None
    ddof: int = 1
    center: bool = True
    scale: bool = False
    scale_ddof: int | None = None
    whiten: bool = False
    precision: Any = None
    decimals: int | None = None
    significant: int | None = None
    _: KW_ONLY
    standard_deviations: Any = None
    approximate_solver: str | None = None

    def __post_init__(self) -> None:
        if not self.outputs:
            raise ValueError(f"a Candidate needs at least one of the outputs {', '.join(OUTPUTS)}")
        for name, value in check_conventions(**self.conventions).items():
            object.__setattr__(self, name, value)

    @property
    def outputs(self) -> dict[str, Any]:
        """The outputs that were given."""
        return {name: value for name in OUTPUTS if (value := getattr(self, name)) is not None}

    @property
    def conventions(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONVENTIONS}

    @classmethod
    def of(cls, fitted: Any, **conventions: Any) -> "Candidate":
        """Read a fitted PCA by its attributes. `conventions` override what is read.

        It may be a Candidate, a result of this package, scikit-learn's PCA, IncrementalPCA or TruncatedSVD, a
        Pipeline of a StandardScaler and one of those, or anything with the same attributes.
        """
        conventions = check_conventions(**conventions)
        if isinstance(fitted, Candidate):
            return replace(fitted, **conventions) if conventions else fitted
        return cls(**_read(fitted) | conventions)


def check_conventions(**conventions: Any) -> dict[str, Any]:
    """The conventions as plain Python values, once each is known to be usable."""
    for name, value in conventions.items():
        if name not in CONVENTIONS:
            raise TypeError(f"unknown option {name!r}: the conventions are {', '.join(CONVENTIONS)}")
        if name in ("center", "scale", "whiten"):
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"{name} must be True or False, not {value!r}")
            conventions[name] = bool(value)
        elif value is not None or name == "ddof":
            conventions[name] = _precision(value) if name == "precision" else _count(name, value)
    return conventions


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < (least := int(name == "significant")):
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def _precision(value: Any) -> str:
    """The name of a format, given as text or as a dtype of NumPy or PyTorch."""
    name = np.dtype(value).name if isinstance(value, type) else str(value).removeprefix("torch.")
    if name not in PRECISIONS:
        raise ValueError(f"precision must be one of {', '.join(PRECISIONS)}, not {value!r}")
    return name


def _read(fitted: Any) -> dict[str, Any]:
    if hasattr(fitted, "steps"):
        return _read_pipeline([step for _, step in fitted.steps if step not in (None, "passthrough")])
    if hasattr(fitted, "components_") and hasattr(fitted, "explained_variance_"):
        return _read_estimator(fitted)
    if hasattr(fitted, "components") and hasattr(fitted, "singular_values"):
        return _read_result(fitted)
    unfitted = hasattr(fitted, "fit") and not any(
        name.endswith("_") for name in getattr(fitted, "__dict__", ())
    )
    why = "it has not been fitted" if unfitted else "it lacks components_ or explained_variance_"
    raise TypeError(f"cannot read a PCA from this {type(fitted).__name__}: {why}. {_HOW}")


def _read_estimator(fitted: Any) -> dict[str, Any]:
    fields = {name: getattr(fitted, f"{name}_", None) for name in ("components", *VALUES, "mean")}
    kinds = {kind.__name__ for kind in type(fitted).__mro__}
    solver = getattr(fitted, "_fit_svd_solver", None) or getattr(fitted, "algorithm", None)
    approximate = solver == "randomized" or (solver == "arpack" and getattr(fitted, "tol", 0) > 0)
    if "IncrementalPCA" in kinds and fitted.n_components_ < fitted.n_features_in_:
        solver, approximate = "incremental", True  # it truncates after each batch
    if "TruncatedSVD" in kinds:  # its variances are of the centred scores, and unsorted
        fields |= {"explained_variance": None, "explained_variance_ratio": None, "center": False}
    whiten = bool(getattr(fitted, "whiten", False))
    return fields | {"whiten": whiten, "approximate_solver": solver if approximate else None}


def _read_pipeline(steps: list[Any]) -> dict[str, Any]:
    if len(steps) == 1:
        return _read(steps[0])
    if len(steps) != 2 or not (hasattr(steps[0], "with_mean") and hasattr(steps[0], "with_std")):
        found = " then ".join(type(step).__name__ for step in steps)
        raise TypeError(f"cannot read a Pipeline of {found}, only of a StandardScaler then a PCA. {_HOW}")
    scaler, fields = steps[0], _read(steps[1])
    if scaler.with_mean or scaler.with_std:
        center = bool(scaler.with_mean or fields.get("center", True))
        fields |= {"mean": scaler.mean_ if center else None, "center": center}
    return fields | ({"scale": True, "scale_ddof": 0} if scaler.with_std else {})


def _read_result(result: Any) -> dict[str, Any]:
    """A result of `reference.pca` or of `reference.minimal`."""
    fields = {name: getattr(result, name) for name in ("ddof", "center") if hasattr(result, name)}
    for name in ("components", *VALUES, "mean"):
        with suppress(AttributeError, ValueError, OverflowError):  # constant data have no ratio
            fields[name] = getattr(result, name)
    scale = getattr(result, "scale", None)  # a flag, or what each column was divided by
    return fields | {"scale": scale is not None and scale is not False}
