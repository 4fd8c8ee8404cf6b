"""Figures of perturbation and rounding. Each error is measured against the certified reference."""

from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import reference
from reference.arrays import exact
from reference.minimal import by_eigenvectors, by_svd
from theorems.book.figures.canvas import BLUE, GREEN, GREY, INK, ORANGE, direction, label, plate

_METHODS = (by_eigenvectors, ORANGE, "eigenvectors of $S$"), (by_svd, BLUE, "SVD of $X$")


@plate("methods_agree", "proof-by-test")
def error_against_digits(axes: Axes) -> str:
    """The error of each method falls tenfold with each further digit of arithmetic."""
    X, digits = _thin(1e-4), range(16, 61, 4)
    truth = reference.pca(X, digits=80).precise.explained_variance[1]
    for method, colour, name in _METHODS:
        errors = [_error(method(X, digits=count).explained_variance[1], truth) for count in digits]
        axes.semilogy(digits, errors, "o-", color=colour, label=name, markersize=4)
    axes.set(xlabel="digits of the arithmetic", ylabel="relative error of the small variance")
    axes.legend()
    return (
        "The two methods on one thin cloud, measured against an answer proven to 80 digits. Rounding "
        "errors melt away as the digits grow. A mistake in the mathematics would draw a level line."
    )


@plate("scatter_loses_small_variances", "weyl_for_singular_values")
def small_variance_lost(axes: Axes) -> str:
    """As a cloud grows thinner, the scatter matrix loses its small variance long before the SVD does."""
    powers = np.arange(1, 15.5, 0.5)
    data = [_thin(10**-power) for power in powers]
    truths = [reference.pca(X, digits=20).precise.explained_variance[1] for X in data]
    for method, colour, name in _METHODS:
        errors = [_error(method(X).explained_variance[1], t) for X, t in zip(data, truths, strict=True)]
        right = np.clip(-np.log10(np.maximum(errors, 1e-16)), 0, 16)
        axes.plot(10**powers, right, "o-", color=colour, label=name, markersize=3.5, clip_on=False)
    axes.set(
        xscale="log", xlabel="length of the cloud ÷ its width", ylabel="correct digits of the small variance"
    )
    axes.set(ylim=(0, 17), yticks=range(0, 17, 4))
    axes.legend()
    return (
        "Both methods in float64, which holds about 16 digits. Each time the cloud grows ten times "
        "thinner, the SVD loses about one of them. Forming `XXᵀ` squares the ratio, and so loses two."
    )


@plate("weyl")
def eigenvalues_under_an_error(axes: Axes) -> str:
    """Each eigenvalue stays within the size of the error of where it began."""
    S, E = np.diag([7.0, 5, 2.5]), np.array([[-0.8, 0.25, 0.1], [0.25, 0.7, 0.3], [0.1, 0.3, -0.4]])
    E, sizes = E / reference.pca(E, center=False).singular_values[0], np.linspace(0, 1.8, 19)
    # The singular values of a positive definite matrix are its eigenvalues.
    paths = np.array([reference.pca(S + size * E, center=False).singular_values for size in sizes]).T
    for i, (path, colour) in enumerate(zip(paths, (BLUE, GREEN, ORANGE), strict=True), 1):
        axes.fill_between(sizes, path[0] - sizes, path[0] + sizes, color=colour, alpha=0.12, linewidth=0)
        axes.plot(sizes, path, color=colour)
        label(axes, rf"$\mu_{i}$", (sizes[-1], path[-1]), colour, (11, 0))
    axes.set(xlabel=r"size of the error, $\Vert E\Vert$", ylabel="eigenvalues of $S + E$", xlim=(0, 2))
    return (
        "An error grows from nothing. Each eigenvalue may wander as it likes, but never leaves its own wedge."
    )


@plate("davis_kahan_for_errors")
def turn_against_gap(axes: Axes) -> str:
    """One small error turns the first axis hardly at all when the gap is wide, and far when it is narrow."""
    E, gaps = 0.01 * np.array([[-0.6, 0.8], [0.8, 0.6]]), np.logspace(-3, 1, 25)  # ‖E‖ = 0.01
    sines = [abs(reference.pca(np.diag([1 + gap, 1]) + E, center=False).components[0, 1]) for gap in gaps]
    wide = np.logspace(np.log10(0.02), 1, 50)
    axes.loglog([gaps[0], *wide], [1, *(0.01 / (wide - 0.01))], "--", color=GREY, linewidth=1.2)
    axes.loglog(gaps, sines, color=BLUE)
    label(axes, "the bound,\n" r"$\Vert E\Vert/(g - \Vert E\Vert)$", (1.2, 0.2), INK)
    label(axes, "the true turn", (0.05, 0.02), BLUE)
    axes.set(xlabel=r"the gap $g = \lambda_1 - \lambda_2$", ylabel=r"$\sin\,\theta$ of the first axis")
    return (
        "The same error, with `‖E‖ = 0.01`, added to matrices with different gaps. Once the gap is as "
        "small as the error, the axis can point anywhere. That is no fault of the solver: a round cloud "
        "has no first axis."
    )


def _thin(width: float) -> Any:
    """A cloud that is 1 long and `width` wide, and lies along no coordinate axis."""
    return np.random.default_rng(2).normal(size=(12, 2)) * [1, width] @ direction([35, 125]).T


def _error(computed: Any, true: Any) -> float:
    return float(abs(Fraction(exact(computed)) / exact(true) - 1))
