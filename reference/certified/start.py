"""A first guess at the eigenpairs, from LAPACK. Nothing here is trusted."""

import numpy as np

from reference.arrays import Array
from reference.certified.exact import CACHED_ENTRIES, Exact, assembled
from reference.certified.guess import Guess
from reference.certified.matrices import Symmetric

BITS = 108  # enough to see 50 bits of the residual of a float64 guess
CLEAR = 2.0**-36  # float64 resolves an eigenvalue that is this much of the largest
_POINT = 64  # three slices, which hold a float64 guess
_LEAST_RANGE = 8  # bits between the sizes of columns, under which they are not graded
_MOST_RANGE = 1400  # and past which LAPACK's Jacobi SVD drops the smallest
_APART = 64  # columns so many bits apart do not interact in float64


def approx_flat(matrix: Symmetric) -> Guess:
    """Eigenpairs in descending order, whose errors are small beside the largest eigenvalue."""
    values, vectors = np.linalg.eigh(approx_matrix(matrix, matrix.flat))
    return _guess(values[::-1], matrix.flat, matrix.flat, vectors.T[::-1])


def approx_graded(matrix: Symmetric) -> Guess | None:
    """Eigenpairs each accurate beside its own eigenvalue, if only the columns' sizes make S ill-conditioned.

    With S = DCD and C = LLᵀ, Jacobi's method finds the SVD of LᵀD to that accuracy (Drmač and Veselić 2008).
    """
    weights = matrix.magnitudes
    if np.ptp(weights) < _LEAST_RANGE:
        return None
    C = approx_matrix(matrix, weights)
    empty = np.flatnonzero(C.diagonal() == 0)
    C[empty, empty] = 1  # their weights lie beneath all others, so they come last and mix with none
    spectrum = np.linalg.eigvalsh(C)
    steps, places = np.unique(weights, return_inverse=True)
    closed = np.concatenate([[0], np.minimum(np.diff(steps), _APART).cumsum()])[places]  # without wider gaps
    if spectrum[0] < CLEAR * spectrum[-1] or closed.max() > _MOST_RANGE:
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
    left, right = (np.linalg.solve(L.T, Z) * fractions).T, (L @ Z / fractions).T
    # Each entry is taken from the form in which it is the larger, and so the more accurate.
    return _guess(values, scales, weights, np.where(weights >= scales[:, None], left, right))


def approx_matrix(matrix: Symmetric, weights: Array) -> Array:
    """S[i, j]/2^(weights[i] + weights[j]) in float64."""
    floats, exponent = matrix.rounded(weights, BITS)[0].leading()
    return np.asarray(np.ldexp(floats, exponent, out=floats))


def _guess(values: Array, scales: Array, weights: Array, entries: Array) -> Guess:
    integers = np.array([int(x) for x in (values * 2.0**_POINT).tolist()], object)
    step = CACHED_ENTRIES // len(entries) + 1
    bands = [np.s_[start : start + step] for start in range(0, len(entries), step)]
    parts = [(rows, Exact.nearest(entries[rows], _POINT)) for rows in bands]
    whole = assembled(entries.shape, parts) if len(parts) > 1 else parts[0][1]
    return Guess(integers, scales, weights, whole << -_POINT, _POINT)
