"""The fields of a `Candidate`, read from the attributes of a fitted PCA."""

from contextlib import suppress
from typing import Any

_ATTRIBUTES = (
    "components",
    "explained_variance",
    "explained_variance_ratio",
    "singular_values",
    "standard_deviations",
    "mean",
)
_HOW = """Give the outputs that you have by name, for example:

    reference.Candidate(components=axes_as_rows, explained_variance=variances, mean=mean, ddof=1)"""


def read_fitted(fitted: Any) -> dict[str, Any]:
    if _is_a(fitted, "FrozenEstimator"):
        return read_fitted(fitted.estimator)
    if hasattr(fitted, "steps"):
        return _read_pipeline([step for _, step in fitted.steps if step not in (None, "passthrough")])
    if hasattr(fitted, "components_") and hasattr(fitted, "explained_variance_"):
        return _read_estimator(fitted)
    if hasattr(fitted, "components") and hasattr(fitted, "singular_values"):
        return _read_result(fitted)
    learnt = any(name.endswith("_") for name in getattr(fitted, "__dict__", ()))
    unfitted = hasattr(fitted, "fit") and not learnt
    why = "it has not been fitted" if unfitted else "it lacks components_ or explained_variance_"
    raise TypeError(f"cannot read a PCA from this {type(fitted).__name__}: {why}. {_HOW}")


def _is_a(fitted: Any, class_name: str) -> bool:
    """By name, so that scikit-learn need not be imported."""
    return any(kind.__name__ == class_name for kind in type(fitted).__mro__)


def _read_estimator(fitted: Any) -> dict[str, Any]:
    fields = {name: getattr(fitted, f"{name}_", None) for name in (*_ATTRIBUTES, "noise_variance")}
    if _is_a(fitted, "TruncatedSVD"):  # its variances are of the centred scores, and unsorted
        fields |= {"explained_variance": None, "explained_variance_ratio": None, "center": False}
    whiten = bool(getattr(fitted, "whiten", False))
    return fields | {"whiten": whiten, "approximate_solver": _approximate_solver(fitted)}


def _approximate_solver(fitted: Any) -> str | None:
    if _is_a(fitted, "IncrementalPCA") and fitted.n_components_ < fitted.n_features_in_:
        return "incremental"  # it truncates after each batch
    solver = getattr(fitted, "_fit_svd_solver", None) or getattr(fitted, "algorithm", None)
    if solver == "randomized" or (solver == "arpack" and getattr(fitted, "tol", 0) > 0):
        return str(solver)
    return None


def _read_pipeline(steps: list[Any]) -> dict[str, Any]:
    if len(steps) == 1:
        return read_fitted(steps[0])
    if len(steps) != 2 or not (hasattr(steps[0], "with_mean") and hasattr(steps[0], "with_std")):
        found = " then ".join(type(step).__name__ for step in steps)
        raise TypeError(f"cannot read a Pipeline of {found}, only of a StandardScaler then a PCA. {_HOW}")
    scaler, fields = steps[0], read_fitted(steps[1])
    if scaler.with_mean or scaler.with_std:
        center = bool(scaler.with_mean or fields.get("center", True))
        fields |= {"mean": scaler.mean_ if center else None, "center": center}
    return fields | ({"scale": True, "scale_ddof": 0} if scaler.with_std else {})


def _read_result(result: Any) -> dict[str, Any]:
    """A result of `reference.pca` or of `reference.minimal`."""
    fields = {name: getattr(result, name) for name in ("ddof", "center") if hasattr(result, name)}
    attributes = {name: name for name in _ATTRIBUTES} | {"standard_deviation": "standard_deviations"}
    for attribute, name in attributes.items():
        with suppress(AttributeError, ValueError, OverflowError):  # constant data have no ratio
            fields[name] = getattr(result, attribute)
    if hasattr(result, "scaling"):
        return fields | {"scale": result.scaling}
    scale = getattr(result, "scale", None)  # a flag, or the standard deviations that were divided by
    return fields | {"scale": scale is not None and scale is not False}
