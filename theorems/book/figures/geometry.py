"""Figures of the derivation. Each principal axis and variance comes from the certified reference."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

import reference
from theorems.book.figures import clouds
from theorems.book.figures.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    angle,
    arrow,
    direction,
    dots,
    label,
    line,
    plane,
    plate,
    segment,
)
from theorems.notation import centred
from theorems.spectra import pencil

CIRCLE = direction(np.linspace(0, 360, 181))


@plate("centring_is_optimal", "skipping_the_centring")
def centred_and_uncentred(uncentred: Axes, about_mean: Axes) -> str:
    """The best line through the origin, and the best line through the mean."""
    X, misfits = clouds.tilted() * [-0.6, 0.6] + [2.6, 2.6], []
    for axes, center, colour in (uncentred, False, ORANGE), (about_mean, True, BLUE):
        truth = reference.pca(X, 1, center=center)
        feet = truth.inverse_transform(truth.transform(X))
        plane(axes, 2.6, centre=(2.3, 2.1), title="Centred" if center else "Not centred")
        _shadows(axes, X, feet)
        line(axes, truth.components[0], colour, through=truth.mean)
        dots(axes, truth.mean, colour, 8)
        label(axes, "mean" if center else "origin", truth.mean, colour, (40, 26) if center else (26, -10))
        misfits.append(((X - feet) ** 2).sum())
    return (
        "Without centring the axis points at the cloud, and says where the data are. With it the axis lies "
        f"along the cloud, and says how they vary. The squared distances sum to {misfits[0]:.1f} and to "
        f"{misfits[1]:.1f}."
    )


@plate("distance_plus_projection", "distance_is_not_projection")
def right_triangle(axes: Axes) -> str:
    """A sample, its shadow on an axis, and its distance from the axis make a right triangle."""
    u, x = reference.pca(clouds.tilted()).components[0], np.array([1.35, 2.9])
    foot = u * (x @ u)
    up = (x - foot) / np.linalg.norm(x - foot)
    plane(axes, 1.85, centre=(1.3, 1.4))
    line(axes, u, GREY, linewidth=1)
    axes.fill(*np.array([[0, 0], foot, x]).T, color=BLUE, alpha=0.07, linewidth=0)
    axes.plot(*(foot + 0.2 * np.array([-u, up - u, up])).T, color=GREY, linewidth=1)
    segment(axes, (0, 0), foot, BLUE, linewidth=3)
    segment(axes, foot, x, ORANGE, linewidth=3)
    segment(axes, (0, 0), x, INK)
    dots(axes, x, size=7)
    label(axes, "$x$", x, offset=(0, 11))
    label(axes, r"$\Vert x\Vert$", x / 2, offset=(-16, 5))
    label(axes, "distance $h$", (x + foot) / 2, ORANGE, (33, 9))
    label(axes, r"shadow $x\cdot u$", foot / 2, BLUE, (27, -15))
    label(axes, "the axis $u$", foot * 1.25, GREY, (12, -20))
    return (
        "The hypotenuse is the sample, which stays put as the axis turns. So whatever the squared distance "
        "`h²` loses, the squared shadow `(x·u)²` gains. The lengths themselves obey no such law."
    )


@plate("projection_is_variance", "top_eigenvector_maximises")
def variance_as_the_axis_turns(cloud: Axes, curve: Axes) -> str:
    """A cloud with its principal axes, and the variance along an axis at every angle."""
    X, degrees = clouds.tilted(), np.linspace(0, 180, 181)
    truth = reference.pca(X, ddof=0)
    plane(cloud, 2.5)
    _shadows(cloud, X, np.outer(X @ truth.components[0], truth.components[0]))
    curve.plot(degrees, ((X @ direction(degrees)) ** 2).mean(axis=0), color=INK)
    for i, (colour, width) in enumerate([(BLUE, 1.8), (GREEN, 1)]):
        q, variance = truth.components[i], truth.explained_variance[i]
        line(cloud, q, colour, linewidth=width)
        segment(curve, (angle(q), 0), (angle(q), variance), colour, linewidth=1, linestyle=":")
        dots(curve, (angle(q), variance), colour, 7)
    (q1, q2), (most, least) = truth.components, truth.explained_variance
    label(cloud, "$q_1$", 3.1 * q1, BLUE, (4, -12))
    label(cloud, "$q_2$", 2.3 * q2, GREEN, (12, 2))
    label(curve, r"$\lambda_1/n$ at $q_1$", (angle(q1), most), BLUE, (3, 14))
    label(curve, r"$\lambda_2/n$ at $q_2$", (angle(q2), least), GREEN, (0, 44))
    _over_angles(curve, "variance along the axis", 1.18 * most)
    return (
        f"The variance is greatest, {most:.2f}, along the first axis `q₁` at {angle(q1):.0f}°. It is "
        f"least, {least:.2f}, a right angle away. These two turn out to be the eigenvalues `λ₁` and `λ₂` of "
        "`S = XXᵀ`, each divided by `n`."
    )


@plate("absolute_is_not_square")
def absolute_against_square(cloud: Axes, curves: Axes) -> str:
    """The mean square and the mean absolute projection peak at different angles."""
    X, degrees = clouds.cross(), np.linspace(-90, 90, 1801)
    truth, projections = reference.pca(X, ddof=0), X @ direction(degrees)
    absolute = abs(projections).mean(axis=0)
    peak = abs(degrees[absolute.argmax()])
    plane(cloud, 1.95)
    line(cloud, truth.components[0], BLUE)
    label(cloud, "best for squares", (1.62, 0), BLUE, (0, -11))
    label(cloud, "best for\nabsolute values", (1.5, 1.45), ORANGE)
    curves.plot(degrees, (projections**2).mean(axis=0), color=BLUE)
    curves.plot(degrees, absolute, color=ORANGE)
    for side in (-peak, peak):
        line(cloud, direction(side), ORANGE, linewidth=1.2)
        dots(curves, (side, absolute.max()), ORANGE, 7)
    dots(cloud, X, size=7)
    dots(curves, (angle(truth.components[0]), truth.explained_variance[0]), BLUE, 7)
    label(curves, r"mean $(x\cdot u)^2$", (0, 2), BLUE, (0, 13))
    label(curves, r"mean $|x\cdot u|$", (0, 1), ORANGE, (0, -14))
    _over_angles(curves, "", 2.35, start=-90)
    return (
        "Where the mean square has its peak, the mean absolute value has a dip. Its own peaks are at "
        f"±{peak:.1f}°."
    )


@plate("lagrange_stationarity")
def level_curves(axes: Axes) -> str:
    """Level curves of the form touch the unit circle at the eigenvectors, and cross it everywhere else."""
    truth = reference.pca(clouds.tilted() @ _squeeze(), ddof=0)
    Q, lam = truth.components.T, truth.explained_variance
    u = Q @ direction(50)
    form = (Q * lam) @ Q.T
    plane(axes, 1.9, centre=(0, 0.15))
    axes.plot(*CIRCLE, color=INK)
    for level, colour in (lam[0], BLUE), (u @ form @ u, ORANGE), (lam[1], GREEN):
        axes.plot(*(Q * np.sqrt(level / lam)) @ CIRCLE, color=colour, linewidth=1.1)
    for at, colour, name in (Q[:, 0], BLUE, "$Sq_1$"), (u, ORANGE, "$Su$"), (Q[:, 1], GREEN, "$Sq_2$"):
        tip = at + 0.7 * form @ at / np.linalg.norm(form @ at)
        segment(axes, (0, 0), 1.7 * at, colour, linewidth=0.8, linestyle=":")
        arrow(axes, tip, colour, tail=at)
        dots(axes, at, colour, 5)
        label(axes, name, tip + 0.2 * (tip - at) / np.linalg.norm(tip - at), colour)
    return (
        "The circle is the constraint `‖u‖ = 1`. On each ellipse `uᵀSu` is constant, and it grows in the "
        "direction of `Su`. At the eigenvectors `q₁` and `q₂` that arrow points straight out, and the slope "
        "along the circle is 0. At any other `u` it leans, and a step towards its lean climbs to a higher "
        "curve. The ellipses are not the cloud: they are narrowest along `q₁`, where the form grows fastest."
    )


@plate("objective_is_squared_norm", "stretch_le_sigma1")
def circle_to_ellipse(before: Axes, after: Axes) -> str:
    """A matrix stretches the unit circle to an ellipse, whose half-axes are its singular values."""
    A = np.array([[1.3, 1.35], [-0.15, 1.1]])
    truth = reference.pca(A, center=False)
    for axes, M, colour in (before, np.eye(2), GREY), (after, A, INK):
        plane(axes, 1.95, title="Every unit vector $x$" if axes is before else "Its image $Ax$")
        axes.fill(*M @ CIRCLE, color=BLUE, alpha=0.07, linewidth=0)
        axes.plot(*M @ CIRCLE, color=colour, linewidth=1.3)
        for i, (v, shade) in enumerate(zip(truth.components, (BLUE, GREEN), strict=True), 1):
            arrow(axes, M @ v, shade)
            name = f"$v_{i}$" if axes is before else f"$Av_{i}$"
            label(axes, name, M @ v * (1 + 0.28 / np.linalg.norm(M @ v)), shade)
    most, least = truth.singular_values
    return (
        f"The longest half-axis is `‖Av₁‖ = σ₁ = {most:.2f}`, and the shortest is "
        f"`‖Av₂‖ = σ₂ = {least:.2f}`. Every other unit vector is stretched by something in between."
    )


@plate("retained_ratio", "eckart_young")
def scree(axes: Axes) -> str:
    """The share of the variance on each axis, and the share that the first `k` keep."""
    random = np.random.default_rng(3)
    X = random.normal(size=(200, 3)) @ random.normal(size=(3, 8)) + 0.55 * random.normal(size=(200, 8))
    shares, k = 100 * reference.pca(X).explained_variance_ratio, np.arange(1, 9)
    axes.bar(k, shares, 0.7, color=[BLUE] * 3 + [GREY] * 5)
    axes.plot(k, shares.cumsum(), "o-", color=INK, linewidth=1.2)
    axes.plot(k, 100 * k / 8, ":", color=GREY, linewidth=1.2)
    label(axes, "kept by the first $k$", (4, 100), offset=(-6, 9))
    label(axes, "the floor, $k/d$", (6, 75), GREY, (20, -22))
    axes.set(xlabel="axis $k$", ylabel="% of the variance", xticks=k, ylim=(0, 110))
    return (
        "A scree plot. These eight features are noisy mixtures of three hidden ones, and three axes keep "
        f"{shares[:3].sum():.0f}% of their variance. The grey bars are what the projection on those three "
        "loses."
    )


@plate("scores_are_uncorrelated")
def features_and_scores(features: Axes, scores: Axes) -> str:
    """The same points by their features, and by their scores."""
    X = clouds.tilted()
    truth = reference.pca(X)
    for axes, M, title in (features, np.eye(2), "Features"), (scores, truth.components, "Scores"):
        plane(axes, 2.6, title=title)
        for i, (q, colour) in enumerate(zip(truth.components, (BLUE, GREEN), strict=True), 1):
            arrow(axes, 2 * M @ q, colour)
            label(axes, f"$q_{i}$", 2 * M @ q, colour, (4, -13) if i == 1 else (13, 0))
        dots(axes, X @ M.T)
    return (
        "To take scores is to turn the page until the principal axes are level and upright. The features "
        f"have the correlation {np.corrcoef(X.T)[0, 1]:.2f}, and the scores have none."
    )


@plate("transfer_components")
def transfer_against_principal(principal: Axes, transfer: Axes) -> str:
    """The first principal component separates two domains, and the first transfer component merges them."""
    X = np.random.default_rng(5).normal(size=(30, 2)) * [0.4, 0.9] + np.repeat([[-2, -0.2], [2, 0.2]], 15, 0)
    X -= X.mean(axis=0)
    K = X @ X.T
    shift = K[:15].mean(axis=0) - K[15:].mean(axis=0)
    w = X.T @ pencil(K @ centred(K).T, np.outer(shift, shift) + np.eye(30), 1)[1][:, 0]
    apart = []
    for axes, u, title in (principal, reference.pca(X).components[0], "PCA"), (transfer, w, "TCA"):
        u = u / np.linalg.norm(u)
        plane(axes, 2.6, title=title)
        line(axes, u, INK, linewidth=1.2)
        for rows, colour, name, marker in (X[:15], BLUE, "source", "o"), (X[15:], ORANGE, "target", "s"):
            for x in rows:
                segment(axes, x, u * (x @ u), colour, linewidth=0.6, alpha=0.3)
            dots(axes, rows, colour, marker=marker, alpha=0.4, markeredgewidth=0)
            hollow = {"markerfacecolor": "none"} if name == "target" else {}  # so as not to hide the source
            dots(axes, np.outer(rows @ u, u), colour, 4.5, marker=marker, **hollow)
            label(axes, name, (rows[:, 0].mean(), -2.35), colour)
        apart.append(abs((X[:15] - X[15:]).mean(axis=0) @ u))
    return (
        "Two domains, such as the same measurements from two laboratories, and their shadows on one axis. "
        f"Along the principal axis their means are {apart[0]:.2f} apart: it has found the difference "
        "between the laboratories. Along the transfer axis, with `K = XᵀX` and `μ = 1`, they are "
        f"{apart[1]:.2f} apart."
    )


def _shadows(axes: Axes, X: Any, feet: Any) -> None:
    for x, foot in zip(X, feet, strict=True):
        segment(axes, x, foot, GREY, linewidth=0.7)
    dots(axes, X)


def _over_angles(axes: Axes, name: str, top: float, start: int = 0) -> None:
    ticks = range(start, start + 181, 45)
    axes.set_xticks(ticks, [f"{tick}°".replace("-", "−") for tick in ticks])
    axes.set(xlabel="angle of the axis $u$", ylabel=name, xlim=(start, start + 180), ylim=(0, top))


def _squeeze() -> Any:
    """Makes the tilted cloud rounder, so that its level curves fit on the page."""
    truth = reference.pca(clouds.tilted())
    return (truth.components.T * ([1.7, 1] / truth.singular_values)) @ truth.components
