"""Rational data whose PCA is known exactly, because it was put there."""

from reference.inputs.orthogonal import orthonormal_rows, turned
from reference.inputs.planted import SPECTRA, Planted, Recipe, plant, plant_symmetric

__all__ = ["SPECTRA", "Planted", "Recipe", "orthonormal_rows", "plant", "plant_symmetric", "turned"]
