"""What is true of X: `covariance` is all that a measurement may ask, and `exact` answers from the scatter."""

from typing import Any

from reference.arrays import Array
from reference.certified.scatter import Progress
from reference.oracle.truth.covariance import Covariance, Eigenpairs, Treatment, Undecided
from reference.oracle.truth.exact import Data, ExactCovariance

__all__ = ["Covariance", "Eigenpairs", "Treatment", "Undecided", "covariance_of"]


def covariance_of(
    X: Any,
    center: Any,
    scale: Any,
    k: int,
    progress: Progress | None = None,
    hint: Array | None = None,
    precision: str | None = None,
) -> Covariance:
    """The truth to judge k components of X by, given as the axes `hint`, in the format `precision`."""
    return ExactCovariance(Data(X, progress), center, scale)
