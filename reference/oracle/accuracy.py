"""How many digits of each component are right, by the certified reference."""

import math
from dataclasses import dataclass

import numpy as np

from reference.oracle.measures import Judgement
from reference.oracle.variances import stretch

MOST_DIGITS = 16


@dataclass(frozen=True)
class Component:
    """None stands for what was not given, is not determined, or is out of float64's range."""

    variance: float | None  # the candidate's, from whichever output states it, or else along its axis
    true_variance: float | None
    variance_digits: float | None
    axis_digits: float | None  # none if rounding could have turned the axis into a neighbour
    resolved: bool


def components(judgement: Judgement) -> list[Component]:
    """`judgement` is of a covariance whose first k + 1 eigenpairs are certified."""
    covariance, candidate, axes, k = judgement.covariance, judgement.candidate, judgement.axes, judgement.k
    if not k:
        return []
    true, resolution = covariance.eigenvalues[:k], judgement.resolution
    theirs = axes.variances if axes is not None else true
    theirs = next(iter(judgement.stated.values())).values if judgement.stated else theirs
    factor = stretch(covariance, candidate) * covariance.n / (covariance.n - candidate.ddof)
    variances = np.ldexp(np.array([theirs, true]) * factor, 2 * covariance.exponent)
    if candidate.explained_variance is not None:
        variances[0] = candidate.explained_variance

    distances = np.full(k, np.nan)
    if axes is not None:
        known = covariance.certified_axes[:k]
        rows = axes.rows[: len(known)]
        distances[: len(known)] = np.minimum(
            *(np.linalg.norm(rows - sign * known, axis=1) for sign in (1, -1))
        )
        gaps = -np.diff(covariance.eigenvalues[: k + 1], prepend=np.inf, append=-np.inf)
        distances[np.minimum(gaps[:k], gaps[1 : k + 1]) <= 2 * resolution] = np.nan
    errors = np.where(theirs == true, 0, np.abs(theirs - true) / np.where(true > 0, true, np.nan))
    return [
        Component(_finite(their), _finite(truth), _digits(error), _digits(distance), bool(resolved))
        for their, truth, error, distance, resolved in zip(
            *variances, errors, distances, true > resolution, strict=True
        )
    ]


def _digits(error: float) -> float | None:
    return None if math.isnan(error) else round(abs(math.log10(min(max(error, 10.0**-MOST_DIGITS), 1))), 1)


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
