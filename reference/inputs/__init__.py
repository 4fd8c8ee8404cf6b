"""Rational data whose PCA is known exactly, because it was put there."""

from reference.inputs.planted import (
    ALL_SPECTRA,
    SPECTRA,
    Planted,
    PlantedSymmetric,
    Recipe,
    plant,
    plant_symmetric,
)

__all__ = ["ALL_SPECTRA", "SPECTRA", "Planted", "PlantedSymmetric", "Recipe", "plant", "plant_symmetric"]
