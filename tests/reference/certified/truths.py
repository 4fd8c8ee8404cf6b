"""An independent PCA at several hundred digits, and the promises that a result must keep to it."""

from dataclasses import dataclass
from fractions import Fraction

import mpmath
import numpy as np

from reference import minimal
from reference.arrays import as_matrix, exact

OUTPUTS = "components", "explained_variance", "explained_variance_ratio", "singular_values", "mean"
fractions = np.frompyfunc(exact, 1, 1)


@dataclass
class Known:
    """Fractions. `slack` bounds their own error, relative to the largest variance and to a unit axis."""

    variances: np.ndarray
    axes: np.ndarray  # of every positive variance, at least
    mean: np.ndarray
    divisor: int
    slack: Fraction = Fraction(0)


def by_minimal(X, digits=300, ddof=1, center=True, scale=False):
    X = fractions(as_matrix(X))
    mean = X.sum(axis=0) / len(X)
    rows = X - mean * center
    if scale:
        with mpmath.workdps(digits):
            variances = ((X - mean) ** 2).sum(axis=0) / (len(X) - ddof)
            rows = rows / fractions([mpmath.sqrt(mpmath.mpf(v.numerator) / v.denominator) for v in variances])
    found = minimal.by_svd(rows, digits=digits, ddof=ddof, center=False)
    variances, slack = fractions(found.explained_variance), Fraction(1, 10 ** (digits - 10))
    variances[variances <= slack**2 * variances[0]] = Fraction(0)
    # Gaps are wider than 10^−(digits/2) in these tests, so the axes keep the other half of the digits.
    return Known(
        variances, fractions(found.components), mean * center, len(X) - ddof, Fraction(1, 10 ** (digits // 2))
    )


def assert_within_bounds(truth, known):
    """Every promise of `reference.pca`."""
    variances, tolerance, slack = known.variances, Fraction(1, 10**truth.digits), known.slack
    rank, k = int((variances > 0).sum()), len(truth.precise.components)
    assert truth.rank == rank
    expected = {"mean": known.mean, "explained_variance": variances[:k]}
    if rank:
        expected["explained_variance_ratio"] = variances[:k] / variances.sum()
    for name, true in expected.items():
        precise, error = fractions(getattr(truth.precise, name)), fractions(getattr(truth.error, name))
        assert (abs(precise - true) <= error + slack * abs(true)).all(), name
        assert (error <= tolerance * abs(true)).all(), name
        if max(abs(true)) < 1e308:
            view = getattr(truth, name)
            assert (abs(fractions(view) - true) <= fractions(np.spacing(abs(view)))).all(), name
    for name, squares in (
        ("singular_values", variances[:k] * known.divisor),
        ("standard_deviation", variances[:k]),
    ):
        precise, error = fractions(getattr(truth.precise, name)), fractions(getattr(truth.error, name))
        assert ((precise - error) ** 2 <= squares * (1 + slack)).all(), name
        assert ((precise + error) ** 2 >= squares * (1 - slack)).all(), name
        assert (error <= tolerance * precise).all(), name
    _assert_axes(truth, known, rank, tolerance)


def _assert_axes(truth, known, rank, tolerance):
    axes, errors, variances = (
        fractions(truth.precise.components),
        fractions(truth.error.components),
        known.variances,
    )
    assert max(errors) <= tolerance
    assert abs(axes @ axes.T - np.eye(len(axes), dtype=int)).max() <= 3 * tolerance
    assert abs(fractions(truth.components) - axes).max() <= Fraction(1, 2**53)
    assert [j for cluster in truth.clusters for j in cluster][: len(axes)] == list(range(len(axes)))
    for cluster in truth.clusters:
        null = cluster.start >= rank
        assert cluster == range(rank, axes.shape[1]) if null else cluster.stop <= rank
        for j in cluster[1:] if not null else ():
            assert variances[j - 1] - variances[j] <= 2 * tolerance * variances[j - 1]
        if not null and cluster.stop < rank:
            assert variances[cluster.stop] < (1 - tolerance) * variances[cluster.stop - 1]
        span = known.axes[:rank] if null else known.axes[cluster.start : cluster.stop]
        for axis, error in zip(axes[cluster.start : cluster.stop], errors[cluster.start :], strict=False):
            along = span.T @ (span @ axis)
            away = along if null else axis - along
            if len(cluster) == 1 and not null:
                away = axis - span[0] * (1 if span[0] @ axis > 0 else -1)
            assert away @ away <= (error + known.slack) ** 2
