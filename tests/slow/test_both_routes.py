"""The exact and the computed truth give the same verdicts, on right and wrong results for hard data."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from reference import check
from tests.reference.oracle.calibration import SPECTRA, TWISTS
from tests.reference.oracle.implementations import ROUTES, sound
from tests.reference.oracle.large.test_routes import nothing_certified

TRIALS = 1500


def hard_data(random):
    """Large enough on both sides for Lanczos, and often with columns that are mostly zeros."""
    dtype = random.choice(["float64", "float32"])
    digits, (n, d) = np.finfo(dtype).precision, random.integers(50, 90, size=2)
    roots = SPECTRA[random.choice(list(SPECTRA))](random, min(n, d), digits)
    left, right = (np.linalg.qr(random.normal(size=(side, min(n, d))))[0] for side in (n, d))
    X = TWISTS[random.choice(list(TWISTS))](random, left * roots @ right.T, digits)
    densities = random.random(X.shape[1]) * random.choice([0.5, 3, np.inf])
    return np.where(random.random(X.shape) < densities, X, 0).astype(dtype)


def result_for(X, random):
    """Some outputs of a sound PCA, or of one with a component skipped or spoilt."""
    k, (scale, uncentred) = int(random.integers(1, 9)), (random.random(2) < 0.2).tolist()
    result = sound(X, k + 1, ROUTES[random.choice(list(ROUTES))], scale=scale, center=scale or not uncentred)
    harm, victim = random.choice(["none", "skipped", "spoilt"]), random.integers(k)
    kept = np.delete(np.arange(k + 1), victim if harm == "skipped" else k)
    outputs = {
        "components": result.components[kept],
        "explained_variance": result.explained_variance[kept],
        "scores": result.scores[:, kept],
    }
    if harm == "spoilt":
        size = 10 ** -random.uniform(0, np.finfo(X.dtype).precision)
        row = outputs[random.choice(list(outputs))].reshape(-1)
        row[random.integers(len(row))] *= 1 + size
    subset = random.integers(1, 8)
    outputs = {name: output for bit, (name, output) in enumerate(outputs.items()) if (subset >> bit) & 1}
    return replace(result, **dict.fromkeys(result.outputs) | outputs)


def is_beyond_float64(exact, computed):
    """The manual's two limits: tiny components may get no verdict, and tinier ones may count as null."""
    roots = np.sqrt([component.true_variance for component in exact.components])
    if computed.verdict == "inconclusive":
        return roots[-1] < 1e-10 * roots[0]
    return bool(exact.lost) and roots[exact.lost[0]] < 1e-14 * roots[0]


def test_the_verdicts_agree():
    tally, different = Counter(), []
    for seed in range(TRIALS):
        random = np.random.default_rng(seed)
        X = hard_data(random)
        result = result_for(X, random)
        exact = check(X, result)
        with nothing_certified():
            computed = check(sparse.csr_array(X), result)
        tally[exact.verdict, computed.verdict] += 1
        if computed.verdict != exact.verdict and not is_beyond_float64(exact, computed):
            different.append((seed, exact.headline, exact.ratio, computed.headline, computed.ratio))
    print(f"\nVerdicts, exact and computed: {dict(tally)}")
    assert not different
    assert min(tally["pass", "pass"], tally["fail", "fail"]) > TRIALS / 4
