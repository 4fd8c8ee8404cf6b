"""reference.pca beside its peers: `python -m benchmarks.certified [float64] [precise] [mpmath]`.

The data are dense full-precision float64 with a mean. Our time includes reading every view and every bound.
The race with mpmath takes a minute, so it runs only when it is named.
"""

import math
import sys

import flint
import mpmath
import numpy as np
from sklearn.decomposition import PCA

import reference
from benchmarks.timing import duration, print_table, race

OUTPUTS = "components", "explained_variance", "explained_variance_ratio", "singular_values", "mean"

# Rows, columns and components.
SHAPES = [
    (1_000_000, 50, None),
    (1_000_000, 20, None),
    (100_000, 100, None),
    (10_000, 784, None),
    (8_000, 600, None),
    (5_000, 2_000, 20),
    (5_000, 2_000, None),
    (200, 20_000, None),
    (300, 12_000, 5),
    (20, 5, None),
]


def data(n, d):
    generator = np.random.default_rng([n, d])
    return generator.standard_normal((n, d)) * generator.uniform(0.5, 2, d) + generator.normal(0, 3, d)


def certified(X, k=None, **options):
    truth = reference.pca(X, k, **options)
    for name in OUTPUTS:
        getattr(truth, name), getattr(truth.error, name)
    return truth


def by_flint(X, digits):
    with flint.ctx.workdps(digits):
        n, A = len(X), flint.arb_mat(X.tolist())
        ones = flint.arb_mat(n, 1, [1] * n)
        centred = A - ones * (ones.transpose() * A / n)
        values, _ = flint.acb_mat(centred.transpose() * centred / (n - 1)).eig(right=True)
        return [mpmath.mpf(value.real.mid().str(digits + 10, radius=False)) for value in values]


def by_mpmath(X, digits):
    with mpmath.workdps(digits):
        n, A = len(X), mpmath.matrix(X.tolist())
        centred = A - mpmath.ones(n, 1) * (mpmath.ones(1, n) * A / n)
        return list(mpmath.eigsy(centred.T * centred / (n - 1))[0])


def correct_digits(variances, truth):
    """Of the worst variance that is not zero."""
    pairs = zip(
        sorted(map(mpmath.mpf, variances), reverse=True), truth.precise.explained_variance, strict=True
    )
    return f"{-math.log10(max(abs(theirs / true - 1) for theirs, true in pairs if true) or 1e-70):.1f}"


def float64_row(n, d, k):
    X, last = data(n, d), {}
    ours, full, default = race(
        lambda: last.update(truth=certified(X, k)),
        lambda: last.update(full=PCA(k, svd_solver="full").fit(X)),
        lambda: last.update(default=PCA(k, random_state=0).fit(X)),
        rounds=300 if X.size < 10_000 else 3,
        patience=4,
    )
    full_digits, default_digits = (
        correct_digits(last[solver].explained_variance_.tolist(), last["truth"])
        for solver in ("full", "default")
    )
    return (
        f"{n:,} × {d:,}" + (f", k = {k}" if k else ""),
        duration(ours),
        f"{duration(full)} ({full_digits})",
        f"{ours / full:.2f}",
        f"{duration(default)} ({default_digits})",
    )


def precise_row(name, peer, n=1000, d=100, digits=50):
    X, variances = data(n, d), []
    ours, theirs = race(
        lambda: certified(X, digits=digits), lambda: variances.append(peer(X, digits)), patience=3
    )
    right = correct_digits(variances[0], reference.pca(X, digits=70))
    return name, duration(ours), f"{duration(theirs)} ({right})", f"{theirs / ours:.0f}×"


def main(parts):
    mpmath.mp.dps = 80
    if "float64" in parts:
        header = ["Data", "Ours", "Full solver (digits)", "Ours ÷ full", "Default solver (digits)"]
        print_table(header, (float64_row(*shape) for shape in SHAPES))
    peers = {"precise": ("python-flint", by_flint), "mpmath": ("mpmath", by_mpmath)}
    if named := [peer for part, peer in peers.items() if part in parts]:
        header = ["1,000 × 100 at 50 digits", "Ours", "Peer (digits)", "Faster by"]
        print_table(header, (precise_row(*peer) for peer in named))


if __name__ == "__main__":
    main(sys.argv[1:] or ["float64", "precise"])
