"""What is true of X. `covariance` is all that a measurement may ask, and there are two ways to answer.

exact       from the exact scatter
computed    from products with X, where the scatter would cost too much

The second is imported only when it may be needed, for SciPy's sparse solvers are slow to load.
"""

from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.certified.limits import MOST_KEPT_ENTRIES, MOST_SIDE
from reference.certified.scatter import Progress
from reference.oracle.containers import is_sparse
from reference.oracle.truth.covariance import Covariance, Eigenpairs, Treatment, Undecided
from reference.oracle.truth.exact import Data, ExactCovariance

__all__ = ["Covariance", "Eigenpairs", "Treatment", "Undecided", "covariance_of"]

# Costs are in multiply-adds of the exact scatter, of which one core does about five billion a second.
_AFFORDABLE = 2e10  # a proof is worth this much, however quick the other way is
_READING_AN_ENTRY = 100
_PRODUCT_WITH_AN_ENTRY = 15  # by X and then by Xᵀ
_PRODUCTS_A_VECTOR = 10  # for each vector of the Lanczos basis: about 2 if the variances fall quickly, or 20

_SURELY_RESOLVED = 1e-20  # of λ₁: below it, only the exact truth tells a small variance from none


def covariance_of(
    X: Any,
    center: Any,
    scale: Any,
    k: int,
    progress: Progress | None = None,
    hint: Array | None = None,
    precision: str | None = None,
) -> Covariance:
    """The truth by which to judge k components of X, whose axes are `hint` and format is `precision`."""
    shape, count = getattr(X, "shape", ()), k + 1  # the next one gives the last its gap
    is_sized = len(shape) == 2 and all(isinstance(size, Integral) for size in shape)
    if is_sized and _is_better_computed(X, count):
        from reference.oracle.truth.computed.covariance import ComputedCovariance
        from reference.oracle.truth.computed.deviations import Deviations

        epsilon = float(np.finfo(np.float64 if precision in (None, "float64") else np.float32).eps)
        computed = ComputedCovariance(Deviations(X), center, scale, epsilon, progress)
        if not _can_certify(*shape):
            computed.leading(count, hint)
            return computed
        with suppress(Undecided):  # the slow way always decides
            computed.leading(count, hint)
            values = computed.refined(count).values[:k]
            if (values > _SURELY_RESOLVED * computed.top).all():
                return computed
    return ExactCovariance(Data(X, progress), center, scale)


def _can_certify(n: int, d: int) -> bool:
    return min(n, d) <= MOST_SIDE and (n >= d or n * d <= MOST_KEPT_ENTRIES)


def _is_better_computed(X: Any, count: int) -> bool:
    """Dense data that can be certified always are, for products with them would save little."""
    n, d = map(int, X.shape)
    if _can_certify(n, d) and not is_sparse(X):
        return False
    from scipy.sparse import issparse

    from reference.oracle.truth.computed import lanczos

    stays_sparse = issparse(X) and not lanczos.is_direct((n, d), count)
    fits_in_memory = ((n + d) * count if stays_sparse else n * d) <= MOST_KEPT_ENTRIES
    if _can_certify(n, d):
        return (
            stays_sparse and fits_in_memory and _is_cheaper_computed(n, d, X.nnz, lanczos.basis_size(count))
        )
    if not fits_in_memory:
        raise ValueError(
            f"X is {n:,} × {d:,}, past the limit for certifying, and computing its components would "
            f"hold over {MOST_KEPT_ENTRIES:,} numbers: check fewer of them, with X as a SciPy sparse matrix"
        )
    return True


def _is_cheaper_computed(n: int, d: int, nonzeros: int, basis: int) -> bool:
    one_product = _PRODUCT_WITH_AN_ENTRY * (nonzeros + n + d + min(n, d) * basis)
    exact = n * d * (min(n, d) + _READING_AN_ENTRY)
    return exact > max(_AFFORDABLE, _PRODUCTS_A_VECTOR * basis * one_product)
