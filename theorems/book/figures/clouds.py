"""The data of the figures, one sample per row."""

from typing import Any

import numpy as np

from theorems.specimens import CROSS


def tilted() -> Any:
    """Twenty centred points with two correlated features."""
    rows = np.random.default_rng(11).normal(size=(20, 2)) @ [[1.25, 0.8], [-0.3, 0.47]]
    return (rows - rows.mean(axis=0)).round(6)


def cross() -> Any:
    """The four points (±2, 0) and (0, ±1)."""
    return CROSS.X.astype(float)
