"""Sound results on random hard data, with random conventions and subsets of the outputs."""

from dataclasses import replace
from typing import NamedTuple

import mpmath
import numpy as np

import reference
from reference.oracle import Candidate, Report, check
from tests.reference.oracle.implementations import ROUTES, sound

SPECTRA = {
    "ordinary": lambda r, d, digits: np.geomspace(5, 1, d),
    "tied": lambda r, d, digits: r.choice([1.0, 2.0], d),
    "nearly tied": lambda r, d, digits: 1 + r.random(d) * 10 ** -r.uniform(0, digits),
    "graded": lambda r, d, digits: np.geomspace(1, 10 ** -r.uniform(0, digits), d),
    "low rank": lambda r, d, digits: 1.0 * (np.arange(d) <= r.integers(d)),
}
TWISTS = {
    "plain": lambda r, X, digits: X + r.normal(size=X.shape[1]),
    "offset": lambda r, X, digits: X + r.normal(size=X.shape[1]) * 10 ** r.uniform(0, digits),
    "one offset": lambda r, X, digits: X + np.eye(X.shape[1])[0] * 10 ** r.uniform(0, digits),
    "constant column": lambda r, X, digits: np.c_[X, np.full(len(X), 10 ** r.uniform(-1, digits))],
    "graded columns": lambda r, X, digits: X * 10 ** -r.uniform(0, digits, X.shape[1]),
    "few values": lambda r, X, digits: np.sign(X) + r.choice([0, 1, 0.1, 100]),
    "outlier": lambda r, X, digits: np.r_[X[:1] * 10 ** r.uniform(0, digits / 2), X[1:]],
    "rescaled": lambda r, X, digits: X * 10 ** r.uniform(-1.5 * digits, 1.5 * digits),
}


class Trial(NamedTuple):
    route: str
    dtype: str
    ordinary: bool  # whether the data are well conditioned
    report: Report
    X: np.ndarray
    whole: Candidate  # with the outputs that were not judged too


def hard_data(r, dtype, long=True):
    """X, and whether it is well conditioned."""
    spectrum, twist, digits = r.choice(list(SPECTRA)), r.choice(list(TWISTS)), np.finfo(dtype).precision
    n = int(2 * (1500 if long and r.random() < 0.1 else 30) ** r.random())
    d = int((40 if r.random() < 0.2 else 9) ** r.random())
    left, right = (np.linalg.qr(r.normal(size=(max(rows, d), d)))[0][:rows] for rows in (n, d))
    X = TWISTS[twist](r, left * SPECTRA[spectrum](r, d, digits) @ right * np.sqrt(n), digits).astype(dtype)
    if twist != "plain" or spectrum != "ordinary" or n <= 4:
        return X, False
    sigmas = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[: n - 1]  # centring may leave a small one
    return X, bool(sigmas[0] < 100 * sigmas[-1])


def some_conventions(r):
    scale, whiten, uncentred = (r.random(3) < 0.25).tolist()
    conventions = {
        "ddof": int(r.integers(2)),
        "scale": scale,
        "whiten": whiten,
        "center": scale or not uncentred,
    }
    return conventions | {"scale_ddof": [None, 0, 1][r.integers(3)]}


def some_outputs(r, whole):
    subset = int(r.integers(1, 64))
    return replace(whole, **{name: None for bit, name in enumerate(whole.outputs) if not (subset >> bit) & 1})


def trial(seed, routes=ROUTES):
    r = np.random.default_rng(seed)
    dtype, route = r.choice(["float64", "float32"]), r.choice(list(routes))
    X, ordinary = hard_data(r, dtype, long=route != "Gram")
    conventions = some_conventions(r)
    result = sound(X, int(r.integers(min(X.shape))) + 1, routes[route], **conventions)
    by_svd = route in ("gesdd", "gesvd") and not result.whiten
    standard = "svd" if by_svd and r.random() < 0.3 else "covariance"
    report = check(X, some_outputs(r, result), standard=standard)
    return Trial(str(route), str(dtype), ordinary, report, X, result)


def worst_error(X, whole, index):
    """The largest error of one component beside its own size, in 120 digits and with none of the oracle."""
    mp = mpmath.mp.clone()
    mp.dps = 120
    precise = np.vectorize(lambda x: mp.mpf(float(x)), otypes=[object])
    A, n = precise(X), len(X)
    deviations = A - A.sum(axis=0) / n
    A = deviations if whole.center else A
    if whole.scale:
        ddof = whole.ddof if whole.scale_ddof is None else whole.scale_ddof
        A = A / [mp.sqrt(square / (n - ddof)) or 1 for square in (deviations**2).sum(axis=0)]
    C = np.array([[mp.fdot(a, b) for a in A.T] for b in A.T]) / (n - whole.ddof)
    values, vectors = mp.eigsy(mp.matrix(C.tolist()))
    values, Q = np.array(values.tolist(), object).ravel()[::-1], np.array(vectors.tolist(), object).T[::-1]
    value, V = values[index], precise(whole.components)
    v = V[index]
    residual = Q[index:] @ (C @ v - value * v)
    sigmas = np.array([mp.sqrt(abs(x)) for x in values[: index + 1]])
    Z = precise(whole.scores[:, : index + 1]) * (sigmas if whole.whiten else 1)
    scores = Z[:, index]
    # Scores alone are eigenvectors of AAᵀ, and have a residual of their own.
    image = A @ (A.T @ scores) / (n - whole.ddof) - value * scores
    larger = A @ Q[:index].T / (sigmas[:index] * mp.sqrt(n - whole.ddof))
    image = image - larger @ (larger.T @ image) if index else image
    errors = [
        mp.norm(list(image)) / (value * mp.sqrt(value * (n - whole.ddof))),
        precise(whole.explained_variance)[index] / value - 1,
        precise(whole.explained_variance_ratio)[index] * values.sum() / value - 1,
        v @ C @ v / value - 1,
        *(V[other] @ C @ v / mp.sqrt(values[other] * value) for other in range(index)),
        *(scores @ Z[:, :index] / (sigmas[:index] * sigmas[index] * (n - whole.ddof))),
        mp.norm(list(residual)) / value,
        mp.norm(list(scores - A @ v)) / mp.sqrt(value * (n - whole.ddof)),
        (scores @ scores) / (value * (n - whole.ddof)) - 1,
    ]
    return float(max(map(abs, errors)))


def is_real_loss(X, whole, lost):
    """Whether the first lost component is over 1% off or, with none, the mean a tenth of a component."""
    if lost:
        return worst_error(X, whole, lost[0]) > 0.01
    deviations = X.astype(float) - whole.mean  # exact, for only a far mean is lost
    deviations -= (error := deviations.mean(axis=0))
    sd = deviations.std(axis=0)
    units = np.where(sd > 0, sd, 1) if whole.scale else 1
    sigmas = np.linalg.svd(deviations / units, compute_uv=False) / np.sqrt(len(X))
    return np.linalg.norm(error / units) > sigmas[len(whole.components) - 1] / 10


def rounded_truth(X, k, dtype, whiten=False, **conventions):
    """Every output of the certified PCA in `dtype`, and how far each component is above the null level."""
    truth = reference.pca(X, k, digits=60, **conventions)
    n, precise = len(X), truth.precise
    with mpmath.workdps(80):
        A = np.vectorize(lambda x: mpmath.mpf(float(x)), otypes=[object])(X) - precise.mean
        scores = ((A if truth.scale is None else A / precise.scale) @ precise.components.T).astype(float)
    deviations = truth.singular_values / np.sqrt(n - truth.ddof)
    if whiten:
        scores = np.where(deviations > 0, scores / np.where(deviations > 0, deviations, 1), 0)
    outputs = truth.components, truth.explained_variance, truth.explained_variance_ratio
    outputs += truth.singular_values, truth.mean, scores
    sizes = np.sqrt((X.astype(float) ** 2).mean(axis=0)) / (1 if truth.scale is None else truth.scale)
    level = np.finfo(X.dtype).eps * (np.abs(truth.components) @ sizes)
    above = truth.singular_values / np.sqrt(n) / np.where(level > 0, level, np.inf)
    return Candidate(*(output.astype(dtype) for output in outputs), whiten=whiten, **conventions), above


def spoilt(right, index, held):
    """Candidates in which this one component is 5% off, each in another way. `held` are not near null."""

    def times(name, factor):
        output = getattr(right, name).copy()
        output[..., index] *= factor
        return output

    for factor in 0.95, 1.05:
        for name in "explained_variance", "explained_variance_ratio", "singular_values":
            yield f"{name} alone", Candidate(**{name: times(name, factor)}, **right.conventions)
            yield name, replace(right, **{name: times(name, factor)})
        yield "scores alone", Candidate(scores=times("scores", factor), **right.conventions)
        yield "scores", replace(right, scores=times("scores", factor))
    yield "negated scores", replace(right, scores=times("scores", -1))
    noise = np.random.default_rng(index).normal(size=len(right.scores))
    noisy = right.scores.copy()
    noisy[:, index] += 0.05 * np.linalg.norm(noisy[:, index].astype(float)) * noise / np.linalg.norm(noise)
    yield "noisy scores", replace(right, scores=noisy)
    variances = right.explained_variance
    apart = [other for other in held if not 1 / 4 < variances[other] / variances[index] < 4]
    for other in apart[:2]:
        turn, cosine = np.eye(len(variances)), np.sqrt(1 - 0.05**2)
        turn[np.ix_([index, other], [index, other])] = [[cosine, 0.05], [-0.05, cosine]]
        axes, scores = turn @ right.components, right.scores @ turn.T
        yield "turned axes", Candidate(axes.astype(variances.dtype), **right.conventions)
        if not right.whiten:
            yield "turned scores", Candidate(scores=scores.astype(variances.dtype), **right.conventions)


def spoiling(seed):
    """What went wrong on one X: a rounded truth that did not pass, or a spoilt one that did."""
    r = np.random.default_rng(seed)
    dtype = r.choice(["float64", "float32"])
    X, _ = hard_data(r, dtype, long=False)
    if dtype == "float64" and r.random() < 0.2:
        X *= 10 ** -r.uniform(0, 60, X.shape[1])
    constant = (X[0] == X).all(axis=0)
    conventions = some_conventions(r)
    conventions["scale"] &= not constant.any()
    del conventions["scale_ddof"]
    if constant.all():
        return []
    k = min(X.shape) if r.random() < 0.7 else int(r.integers(min(X.shape))) + 1
    right, above = rounded_truth(X, k, dtype, **conventions)
    rights = [right, Candidate(scores=right.scores, **right.conventions), some_outputs(r, right)]
    wrong = [f"{list(c.outputs)}: {report.headline}" for c in rights if not (report := check(X, c))]
    held = np.flatnonzero((above >= 200) & (right.explained_variance > 1e3 * np.finfo(dtype).tiny))
    for index in {*held[-1:], *r.permutation(held)[:1]}:
        wrong += [
            f"{how} of {index} passed" for how, candidate in spoilt(right, index, held) if check(X, candidate)
        ]
    return wrong
