"""A first guess at the eigenpairs, from LAPACK. Nothing here is trusted."""

from dataclasses import dataclass

import numpy as np

from reference.arrays import Array
from reference.certified.matrices import Symmetric

BITS = 104  # enough to see 50 bits of the residual of a float64 guess
_MOST_RANGE = 1400  # bits between the sizes of columns, past which LAPACK's Jacobi SVD drops the smallest


@dataclass(frozen=True)
class Start:
    """Pairs τⱼ = values[j]·4^scales[j] and vⱼ in descending order, for D = diag(2^weights).

    The vectors are held twice, so that floats keep the small entries that matter: the rows of `left` are
    Dvⱼ·2^−scales[j], and those of `right` are D⁻¹vⱼ·2^scales[j].
    """

    values: Array
    scales: Array
    weights: Array
    left: Array
    right: Array


def approx_flat(matrix: Symmetric) -> Start:
    """Eigenpairs whose errors are small beside the largest eigenvalue."""
    values, vectors = np.linalg.eigh(_floats(matrix, matrix.flat))
    rows = np.ascontiguousarray(vectors.T[::-1])
    return Start(values[::-1], matrix.flat, matrix.flat, rows, rows)


def approx_graded(matrix: Symmetric) -> Start | None:
    """Eigenpairs each accurate beside its own eigenvalue, if only the columns' sizes make S ill-conditioned.

    With S = DCD and C = LLᵀ, Jacobi's method finds the SVD of LᵀD to that accuracy (Drmač and Veselić 2008).
    """
    weights = matrix.magnitudes
    if np.ptp(weights) < 8:
        return None
    C = _floats(matrix, weights)
    empty = np.flatnonzero(C.diagonal() == 0)
    C[empty, empty] = 1  # their weights lie beneath all others, so they come last and mix with none
    spectrum = np.linalg.eigvalsh(C)
    # Columns 2⁶⁴ apart do not interact in float64, so closing wider gaps to that changes nothing.
    steps, places = np.unique(weights, return_inverse=True)
    closed = np.concatenate([[0], np.minimum(np.diff(steps), 64).cumsum()])[places]
    if spectrum[0] < 2.0**-36 * spectrum[-1] or closed.max() > _MOST_RANGE:
        return None
    from scipy.linalg.lapack import dgejsv

    closed -= closed.max() // 2
    L = np.linalg.cholesky(C)
    # The jobs: relative accuracy, left vectors only, the whole exponent range, no perturbing.
    sigma, Z, _, work, _, failed = dgejsv(
        np.ldexp(L.T, closed), joba=0, jobu=0, jobv=3, jobr=0, jobt=0, jobp=0
    )
    if failed or not sigma.min() > 0:
        return None
    fractions, powers = np.frexp(sigma * (work[0] / work[1]))
    scales = powers + np.sort(weights)[::-1] - np.sort(closed)[::-1]
    values = np.where(np.arange(matrix.size) < matrix.size - len(empty), fractions**2, 0)
    return Start(values, scales, weights, (np.linalg.solve(L.T, Z) * fractions).T, (L @ Z / fractions).T)


def _floats(matrix: Symmetric, weights: Array) -> Array:
    C, lift = matrix.rounded(weights, BITS)
    return np.asarray(C.ints.astype(np.float64) * 2.0 ** (lift - BITS))
