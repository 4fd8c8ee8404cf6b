"""reference.pca beside its peers: `python -m benchmarks.certified [float64] [precise]`.

The data are dense full-precision float64 with a mean. Our time includes reading every view and every bound.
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

# Rows, columns, components, and the goal for our time over the full solver's. The rest are neighbours.
SHAPES = [
    (1_000_000, 50, None, 1 / 3),
    (100_000, 100, None, 1 / 1.5),
    (10_000, 784, None, 4),
    (200, 20_000, 10, 2),
    (20, 5, None, 3),
    (2_000_000, 20, None, None),
    (700_000, 64, None, None),
    (60_000, 150, None, None),
    (8_000, 600, None, None),
    (300, 12_000, 5, None),
    (150, 4, None, None),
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


def correct_digits(variances, X):
    """Of the worst variance."""
    truth = reference.pca(X, len(variances), digits=70).precise.explained_variance
    pairs = zip(sorted(map(mpmath.mpf, variances), reverse=True), truth, strict=True)
    return f"{-math.log10(max(abs(theirs / true - 1) for theirs, true in pairs) or 1e-70):.1f}"


def float64_rows():
    for n, d, k, goal in SHAPES:
        X = data(n, d)
        ours, full, default, scatter, product = race(
            lambda X=X, k=k: certified(X, k),
            lambda X=X, k=k: PCA(k, svd_solver="full").fit(X),
            lambda X=X, k=k: PCA(k, random_state=0).fit(X),
            lambda X=X: reference.Scatter.of(X if len(X) >= len(X.T) else X.T),
            lambda X=X: X.T @ X if len(X) >= len(X.T) else X @ X.T,
            rounds=300 if X.size < 10_000 else 4,
            patience=15,
        )
        fits = (PCA(k, svd_solver=solver, random_state=0).fit(X) for solver in ("full", "auto"))
        full_digits, default_digits = (correct_digits(fit.explained_variance_.tolist(), X) for fit in fits)
        yield (
            f"{n:,} × {d:,}" + (f", k = {k}" if k else ""),
            duration(ours),
            f"{duration(full)} ({full_digits})",
            f"{ours / full:.2f}",
            f"{goal:.2g}" if goal else "",
            f"{duration(default)} ({default_digits})",
            f"{scatter / product:.0f}",
            f"{ours / product:.0f}",
        )


def precise_rows(n=1000, d=100, digits=50):
    X = data(n, d)
    for name, peer, goal in ("python-flint", by_flint, 15), ("mpmath", by_mpmath, 300):
        variances = []
        ours, theirs = race(
            lambda: certified(X, digits=digits), lambda peer=peer, out=variances: out.append(peer(X, digits))
        )
        right = correct_digits(variances[0], X)
        yield name, duration(ours), f"{duration(theirs)} ({right})", f"{theirs / ours:.0f}×", f"{goal}×"


def main(parts):
    mpmath.mp.dps = 80
    if "float64" in parts:
        header = ["Data", "Ours", "Full solver (digits)", "Ours ÷ full", "Goal", "Default solver (digits)"]
        print_table([*header, "Exact scatter ÷ XᵀX", "Ours ÷ XᵀX"], float64_rows())
    if "precise" in parts:
        print_table(
            ["1,000 × 100 at 50 digits", "Ours", "Peer (digits)", "Faster by", "Goal"], precise_rows()
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["float64", "precise"])
