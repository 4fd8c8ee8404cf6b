"""The second half of the rule: each component is right at its own size.

A product with C is right only to ε·λ₁, which may be far above a small λ. So an axis v is written in the true
axes, as Σ cⱼqⱼ and a rest, and everything is summed from the cⱼ and the true λⱼ, where nothing cancels.
Every error here is a share of the component's own true size.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.measurements.axes import Axes, of_order_one
from reference.oracle.measurements.comparison import ROUNDINGS, Comparison
from reference.oracle.measurements.formats import FORMATS, stored_within
from reference.oracle.verdict import ONE_DIGIT, Kind, Measurement


def measured(
    c: Comparison, kind: Kind, errors: Array, widening: Any, output: str | None = None
) -> Measurement:
    """One error for each component, against 1% and its widening. A null component has none."""
    tolerances = c.tolerances
    return Measurement.of(kind, np.where(tolerances.null, 0, errors), tolerances.base + widening, 1, output)


def variance(c: Comparison, kind: Kind, values: Array, root: Array, output: str | None = None) -> Measurement:
    """λ̂/λ − 1, where σ may be off by the share `root`. Even a null one is wrong by a tenth of λ₁."""
    over_true, tolerances = reciprocal(np.where(c.pairs.unclear(c.k), 0, c.true.values)), c.tolerances
    stored = c.stated[output].stored * over_true if output else 0
    if_null = (ONE_DIGIT + c.terms.rtol) * c.covariance.top * over_true
    allowed = np.where(tolerances.null, if_null, tolerances.base + root * (2 + root)) + stored
    return Measurement.of(kind, (values - c.true.values) * over_true, allowed, 1, output)


def of_variances(c: Comparison) -> Iterator[Measurement]:
    for name, stated in c.stated.items():
        yield variance(c, Kind.VARIANCE, stated.values, c.tolerances.root, name)


def centre(c: Comparison, row: Array) -> Measurement:
    """The error δ of a row that stands for the centre, beyond a few roundings of each entry.

    Centring on it adds (q·δ)² to a variance, so q·δ may be a tenth of σ. The rest of δ would be a component
    of its own, so it must stay below the last σ. A mean alone is held to the first component.
    """
    covariance, count = c.covariance, max(c.k, 1)
    stored = np.ldexp(stored_within(row, c.candidate), -covariance.columns.exponents) * covariance.gain
    rounding = ROUNDINGS * FORMATS[c.candidate.precision].epsilon * (covariance.offset + covariance.spread)
    rounding += stored + c.allowance.printed
    error = covariance.centred(row[None])[0]
    error -= error.clip(-rounding, rounding)
    if not error.any():
        return Measurement.of(Kind.MEAN, error, 1)

    held = ~c.tolerances.null if c.k else c.pairs.values[:1] > 0
    Q, sigmas = c.pairs.axes[:count][held], np.sqrt(c.pairs.values[:count][held])
    along = Q @ error
    rest = np.linalg.norm(error - along @ Q) / sigmas.min(initial=np.inf)
    allowed = np.append(np.full(len(sigmas), ONE_DIGIT), 1)
    return Measurement.of(Kind.MEAN, np.append(along / sigmas, rest), allowed, 1)


class Coordinates:
    """Unit axes as `along` @ Q + `rest`, for the true axes Q. `images` is the rest times C."""

    def __init__(self, c: Comparison, axes: Axes) -> None:
        self.values, Q = c.pairs.values, c.pairs.axes
        self.along = axes.units @ Q.T
        self.rest = axes.units - self.along @ Q
        weighted = self.along * np.sqrt(self.values)
        self.covariances: Array = weighted @ weighted.T  # of the projections: VCVᵀ
        self.images: Any = 0.0
        if not c.pairs.complete:
            self.images = axes.images - (axes.images @ Q.T) @ Q
            self.covariances += self.rest @ self.images.T


def of_axes(c: Comparison, axes: Axes) -> Iterator[Measurement]:
    coordinates = Coordinates(c, axes)
    root = c.tolerances.root + c.tolerances.axis
    yield variance(c, Kind.ALONG_AXES, coordinates.covariances.diagonal(), root + c.turn)
    yield correlation(c, coordinates.covariances, root)
    yield residual(c, coordinates)


def correlation(c: Comparison, covariances: Array, root: Array) -> Measurement:
    """vᵢᵀCvⱼ/σᵢσⱼ. Each component answers for its worst pair with an earlier one."""
    over_sigma = np.where(c.tolerances.null, 0, c.over_sigma)
    errors = np.tril(np.abs(covariances) * over_sigma * over_sigma[:, None], -1)
    widening = root + root[:, None] * (1 + root)
    worst = np.arange(c.k), (errors / (c.tolerances.base + widening)).argmax(axis=1)
    return measured(c, Kind.CORRELATION, errors[worst], widening[worst])


def residual(c: Comparison, coordinates: Coordinates) -> Measurement:
    """‖Cv − λv‖/λ, less its part along the larger true components."""
    over_true = reciprocal(c.true.values)[:, None]
    along_smaller = np.triu((coordinates.values * over_true - 1) * coordinates.along)
    beyond = coordinates.images * over_true - coordinates.rest
    errors = np.hypot(np.linalg.norm(along_smaller, axis=1), np.linalg.norm(beyond, axis=1))
    return measured(c, Kind.RESIDUAL, errors, c.tolerances.root + c.turn)


def axes_of_scores(c: Comparison) -> Axes:
    """The axes that scores alone imply, each accurate at its own size.

    If z = Av, then v has the coordinate qⱼᵀAᵀz/nλⱼ. Below z's own λ that would enlarge its errors, so λ is
    divided by instead. Then z − Av is the residual (AAᵀz/n − λz)/λ, less its part along the larger
    components.
    """
    values, Q, own = c.pairs.values, c.pairs.axes, c.true.values[:, None]
    images = c.covariance.back_project(of_order_one(c.candidate.scores))
    along = images @ Q.T
    rows = (along * reciprocal(np.maximum(values, own))) @ Q
    if not c.pairs.complete:
        rows += (images - along @ Q) * reciprocal(own)
    rows = of_order_one(rows.T).T
    return Axes(c.covariance, rows * reciprocal(np.linalg.norm(rows, axis=1))[:, None], implied=True)
