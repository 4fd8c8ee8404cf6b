"""The k variances as the truth gives them and as each output states them, all in the covariance's unit."""

import math
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import RATIO, SIGMA, VALUES, VARIANCE, Candidate
from reference.oracle.measurements.allowance import Allowance
from reference.oracle.measurements.formats import stored_within
from reference.oracle.truth import Covariance


class Variances(NamedTuple):
    """The variances of the rounded problem lie from `values` − `below` to `values` + `above`, but for ‖E‖."""

    values: Array
    below: Any
    above: Any
    stored: Any = 0.0  # the part of either that storing and printing the output explain


def true_variances(covariance: Covariance, allowance: Allowance, values: Array) -> Variances:
    """Weyl's bound, column by column.

    A unit vector among the axes of variance σ²/4 or more has at most 2·spreadⱼ/σ in column j. So a column of
    little spread moves a variance little, however large its mean, until its rounding alone rivals σ.
    """
    sigmas, noise, shift = np.sqrt(values), allowance.noise, allowance.shift
    most_noise, most_shift = math.sqrt(noise @ noise), math.sqrt(shift @ shift)
    weights = np.fmin(1, 2 * (covariance.spread + (most_noise + most_shift)) / sigmas[:, None])
    by_noise = np.minimum(weights @ noise, most_noise)  # ‖Fv‖
    by_shift = np.minimum(weights @ shift, most_shift)  # |δ·v|
    below = 2 * sigmas * by_noise
    return Variances(values, below, below + (by_noise + by_shift) ** 2 + by_shift**2 / 2)


def scaling_factor(covariance: Covariance, candidate: Candidate) -> float:
    """The candidate's squares over the covariance's, which standardises with the divisor n."""
    return 1 - candidate.sd_ddof / covariance.n if covariance.standardised else 1.0


def in_unit(name: str, output: Array, covariance: Covariance, candidate: Candidate) -> Array:
    """The variances that one of VALUES states. A negative root gives a negative variance."""
    if name == RATIO:
        return output * covariance.trace
    divisor = 1 if name == SIGMA else covariance.n - candidate.ddof
    factor = divisor / covariance.n / scaling_factor(covariance, candidate)
    if name == VARIANCE:
        return np.asarray(np.ldexp(output, -2 * covariance.exponent) * factor)
    roots = np.ldexp(output, -covariance.exponent)
    return np.asarray(roots * np.abs(roots) * factor)


def as_output(name: str, values: Array, covariance: Covariance, candidate: Candidate) -> Array:
    """The output that states these variances: the inverse of `in_unit`."""
    if name == RATIO:
        return values / covariance.trace
    divisor = 1 if name == SIGMA else covariance.n - candidate.ddof
    squares = values * (covariance.n / divisor * scaling_factor(covariance, candidate))
    if name == VARIANCE:
        return np.asarray(np.ldexp(squares, 2 * covariance.exponent))
    return np.asarray(np.ldexp(np.sqrt(squares), covariance.exponent))


def stated_variances(
    covariance: Covariance, candidate: Candidate, allowance: Allowance
) -> dict[str, Variances]:
    stated = {}
    for name in VALUES:
        if (output := getattr(candidate, name)) is None:
            continue
        slack = stored_within(output, candidate)
        with_slack = np.array([output - slack, output, output + slack])
        low, values, high = in_unit(name, with_slack, covariance, candidate)
        below, above = values - low, high - values
        stored = np.maximum(below, above)
        if name == RATIO:  # the total that it divides by was rounded too
            total = allowance.relative * max(covariance.trace, allowance.top) + allowance.floor
            total += 2 * allowance.noise @ covariance.spread
            share, reach = np.minimum(np.abs(output) + slack, 1), allowance.reach
            below, above = below + share * total, above + share * (total + reach @ reach)
        stated[name] = Variances(values, below, above, stored)
    return stated


def solver_error(true: Variances, allowance: Allowance, svd: bool) -> Any:
    """What E does to each variance. An SVD moves each root by ε·σ₁, so small variances move far less."""
    if not svd:
        return allowance.matrix
    error = allowance.relative * math.sqrt(allowance.top)
    return error * (2 * np.sqrt(true.values + true.above) + error) + allowance.floor
