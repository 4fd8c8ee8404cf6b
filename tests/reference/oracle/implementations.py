"""Sound routes to a PCA, and a wrong one for each fault. Each is a fit(X, k)."""

from dataclasses import replace

import numpy as np
import scipy.linalg

from reference.oracle import Candidate


def _by_svd(driver):
    def route(A):
        _, sigmas, axes = scipy.linalg.svd(A, full_matrices=False, lapack_driver=driver)
        return sigmas**2, axes

    return route


def _by_eigh(driver, scatter=lambda A: A.T @ A):
    def route(A):
        values, vectors = scipy.linalg.eigh(scatter(A), driver=driver)
        return np.maximum(values[::-1], 0), vectors.T[::-1]

    return route


def _running_scatter(A):
    return np.array([np.cumsum(A * column[:, None], axis=0)[-1] for column in A.T])


def _by_gram(A):
    values, vectors = _by_eigh("evd")(A.T)
    return values, np.linalg.qr((vectors[: min(A.shape)] @ A).T)[0].T


ROUTES = {
    "gesdd": _by_svd("gesdd"),
    "gesvd": _by_svd("gesvd"),
    "syev": _by_eigh("ev"),
    "syevd": _by_eigh("evd"),
    "syevr": _by_eigh("evr"),
    "syevx": _by_eigh("evx"),
    "QR then SVD": lambda A: _by_svd("gesdd")(np.linalg.qr(A, mode="r")),
    "running sums": _by_eigh("evd", _running_scatter),
    "Gram": _by_gram,
}


def sound(X, k, route=ROUTES["gesdd"], ddof=1, center=True, scale=False, scale_ddof=None, whiten=False):
    """Every output, computed in X's own type."""
    mean = X.mean(axis=0) * center
    A = X - mean
    if scale:
        constant = (X[0] == X).all(axis=0)
        A = A / np.where(constant, 1, X.std(axis=0, ddof=ddof if scale_ddof is None else scale_ddof))
    squares, axes = route(A)
    variances, scores = squares[:k] / (len(X) - ddof), A @ axes[:k].T
    with np.errstate(all="ignore"):
        ratios = squares[:k] / squares.sum()
        if whiten:
            scores = np.where(
                variances > np.finfo(X.dtype).eps * variances[0], scores / np.sqrt(variances), 0
            )
    outputs = axes[:k], variances, ratios, np.sqrt(squares[:k]), mean, scores
    return Candidate(*outputs, ddof, center, scale, scale_ddof, whiten)


def _changed(**changes):
    def fit(X, k):
        right = sound(X, k)
        return replace(right, **{name: change(right, X) for name, change in changes.items()})

    return fit


def _from_covariance(covariance, pick=lambda values, vectors, k: (values[::-1][:k], vectors.T[::-1][:k])):
    def fit(X, k):
        values, axes = pick(*np.linalg.eigh(np.atleast_2d(covariance(X))), k)
        return Candidate(axes, values)

    return fit


def _cov(X):
    return np.cov(X.T)


def _one_pass(X):
    return (X.T @ X - len(X) * np.outer(X.mean(axis=0), X.mean(axis=0))) / (len(X) - 1)


def _each_output(change, fit=sound):
    return lambda X, k: Candidate(**{name: change(output) for name, output in fit(X, k).outputs.items()})


def _nudged_axes(right, X):
    V = right.components.copy()
    if len(V) > 1:
        V[:2] += 1e-10 * np.array([V[1], -V[0]])
    return V


def _in_place(X, k):
    right = sound(X, k)
    X -= right.mean
    return right


WRONG = {
    "a column is dropped": ("wrong_shape", _changed(components=lambda c, X: c.components[:, 1:])),
    "NaN": ("not_finite", _changed(explained_variance=lambda c, X: c.explained_variance * np.nan)),
    "complex": ("complex_output", _changed(components=lambda c, X: c.components + 0j)),
    "axes as columns": ("transposed", _changed(components=lambda c, X: c.components.T)),
    "rows of eigh": ("transposed", _from_covariance(_cov, lambda w, V, k: (w[::-1][:k], V[::-1][:k]))),
    "no centring": ("not_centred", lambda X, k: replace(sound(X, k, center=False), center=True)),
    "one pass": ("mean_cancellation", _from_covariance(_one_pass)),
    "median for mean": ("wrong_mean", _changed(mean=lambda c, X: np.median(X, axis=0))),
    "divisor n": ("wrong_divisor", lambda X, k: replace(sound(X, k, ddof=0), ddof=1)),
    "no divisor": ("wrong_divisor", _changed(explained_variance=lambda c, X: c.singular_values**2)),
    "divided twice": (
        "wrong_divisor",
        _changed(explained_variance=lambda c, X: c.explained_variance / len(X)),
    ),
    "sigma": ("sigma_for_variance", _changed(explained_variance=lambda c, X: c.singular_values)),
    "deviation": ("sigma_for_variance", _changed(explained_variance=lambda c, X: c.explained_variance**0.5)),
    "ratio of the kept": (
        "wrong_ratio",
        _changed(explained_variance_ratio=lambda c, X: c.explained_variance / c.explained_variance.sum()),
    ),
    "percentages": (
        "wrong_ratio",
        _changed(explained_variance_ratio=lambda c, X: 100 * c.explained_variance_ratio),
    ),
    "ascending": ("wrong_order", _from_covariance(_cov, lambda w, V, k: (w[-k:], V.T[-k:]))),
    "mismatched": ("wrong_order", _from_covariance(_cov, lambda w, V, k: (w[::-1][:k], V.T[-k:]))),
    "smallest": ("not_leading", _from_covariance(_cov, lambda w, V, k: (w[:k], V.T[:k]))),
    "loadings": (
        "not_orthonormal",
        _changed(components=lambda c, X: c.components * c.singular_values[:, None]),
    ),
    "one axis twice": (
        "not_orthonormal",
        _changed(components=lambda c, X: c.components[[0] * len(c.components)]),
    ),
    "float32 inside": (
        "single_precision",
        _each_output(lambda output: output.astype(float), lambda X, k: sound(X.astype(np.float32), k)),
    ),
    "four decimals": ("rounded_output", _each_output(lambda output: output.round(4))),
    "uncentred scores": ("wrong_scores", _changed(scores=lambda c, X: X @ c.components.T)),
    "flipped scores": ("wrong_scores", _changed(scores=lambda c, X: -c.scores)),
    "variance nudged": (
        "inaccurate",
        _changed(explained_variance=lambda c, X: c.explained_variance * (1 + 1e-10)),
    ),
    "axis nudged": ("inaccurate", _changed(components=_nudged_axes, scores=lambda c, X: None)),
    "standardised": ("inaccurate", lambda X, k: replace(sound(X, k, scale=True), scale=False)),
}
MISBEHAVING = {"crashed": lambda X, k: sound(X, k) if k < 3 else 1 / 0, "modified_input": _in_place}


def ordinary(n, d, seed=0):
    random = np.random.default_rng(seed)
    turn = np.linalg.qr(random.normal(size=(d, d)))[0]
    return random.normal(size=(n, d)) * np.geomspace(5, 1, d) @ turn + random.normal(2, 3, size=d)
