"""Sound results on random hard data, with random conventions and subsets of the outputs."""

from dataclasses import replace

import numpy as np

from reference.oracle import check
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


def trial(seed, routes=ROUTES):
    """The route, the type, whether the data were ordinary, and the report."""
    r = np.random.default_rng(seed)
    dtype, route = r.choice(["float64", "float32"]), r.choice(list(routes))
    spectrum, twist, digits = r.choice(list(SPECTRA)), r.choice(list(TWISTS)), np.finfo(dtype).precision
    n = int(2 * (1500 if route != "Gram" and r.random() < 0.1 else 30) ** r.random())
    d = int((40 if r.random() < 0.2 else 9) ** r.random())
    left, right = (np.linalg.qr(r.normal(size=(max(rows, d), d)))[0][:rows] for rows in (n, d))
    X = TWISTS[twist](r, left * SPECTRA[spectrum](r, d, digits) @ right * np.sqrt(n), digits).astype(dtype)
    scale, whiten, uncentred = (r.random(3) < 0.25).tolist()
    conventions = {
        "ddof": int(r.integers(2)),
        "scale": scale,
        "whiten": whiten,
        "center": scale or not uncentred,
    }
    conventions["scale_ddof"] = [None, 0, 1][r.integers(3)]
    result = sound(X, int(r.integers(min(X.shape))) + 1, routes[route], **conventions)
    subset = int(r.integers(1, 64))
    dropped = {name: None for bit, name in enumerate(result.outputs) if not subset >> bit & 1}
    standard = "svd" if route in ("gesdd", "gesvd") and not whiten and r.random() < 0.3 else "covariance"
    report = check(X, replace(result, **dropped), standard=standard)
    return str(route), str(dtype), twist == "plain" and spectrum == "ordinary" and n > 4, report


def ratio_to_failing(report):
    """The worst ratio under the full allowance. A pass may rest on less, but only this one can fail it."""
    judgement = report.judgement
    with np.errstate(all="ignore"):
        trusted, full = allowances(judgement.covariance, judgement.candidate, judgement.terms)
        return (judgement if trusted is full else replace(judgement, allowance=full)).ratio
