"""A candidate's axes, or those that its scores imply, and what the truth does to them."""

from functools import cached_property

import numpy as np

from reference.arrays import Array
from reference.certified.standardised import reciprocal
from reference.oracle.candidate import Candidate
from reference.oracle.truth import Covariance


class Axes:
    """`rows` are as given, and `units` have length 1. The variances and residuals are right to ε·λ₁."""

    def __init__(self, covariance: Covariance, rows: Array, implied: bool = False) -> None:
        self._covariance, self.rows, self.implied = covariance, rows, implied
        self.products = rows @ rows.T
        self.units = rows * reciprocal(np.sqrt(self.products.diagonal()))[:, None]
        self.images = covariance.times(self.units)
        self.variances = np.einsum("ij,ij->i", self.images, self.units)

    @property
    def residuals(self) -> Array:
        """Cv − λv, where λ is the variance along v."""
        return np.asarray(self.images - self.variances[:, None] * self.units)

    @cached_property
    def projections(self) -> Array:
        """The true scores on these axes."""
        return self._covariance.project(self.rows)


def axes_of(covariance: Covariance, candidate: Candidate) -> Axes | None:
    if candidate.components is not None:
        return Axes(covariance, candidate.components)
    if candidate.scores is not None:
        return Axes(covariance, implied_axes(covariance, candidate.scores), implied=True)
    return None


def implied_axes(covariance: Covariance, scores: Array) -> Array:
    """If z = Av for an axis v, then Aᵀz is a multiple of v.

    Multiplying by Aᵀ enlarges errors along the earlier axes only, and QR takes those out again.
    """
    Q, R = np.linalg.qr(covariance.back_project(of_order_one(scores)).T)
    return np.asarray((Q * np.where(R.diagonal() < 0, -1, 1)).T)


def of_order_one(scores: Array) -> Array:
    """In float64, each column over the power of two that brings its largest entry near 1."""
    floats = scores.astype(np.float64)
    powers = np.frexp(np.maximum(floats.max(axis=0), -floats.min(axis=0)))[1]
    return np.asarray(np.ldexp(floats, -powers, out=floats))
