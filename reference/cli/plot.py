"""A scree plot beside a biplot."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.certified.result import Truth
from reference.console.extras import require
from reference.console.output import printable

_FORMATS = (".png", ".svg", ".pdf")
_MOST_BARS, _MOST_ARROWS = 30, 10
_BLUE, _RED, _GREY = "#3b75af", "#b5341f", "#444444"


def check_can_draw(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise ValueError(f"--plot writes {', '.join(_FORMATS)}, and {path} is none of these")
    require("--plot", "plot")


def draw(truth: Truth, points: Array, path: Path) -> list[str]:
    """`points` are the first two scores of some rows. It returns notes for the user."""
    import matplotlib
    from matplotlib.figure import Figure

    shares = truth.explained_variance_ratio
    style: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=(12, 5.2), layout="constrained")
        left, right = figure.subplots(1, 2, width_ratios=(2, 3))
        _scree(left, shares)
        _biplot(right, truth, points, shares)
        figure.savefig(path, dpi=150)
    lacking = path.suffix.lower() != ".svg" and any("Glyph" in str(warning.message) for warning in caught)
    return ["The plot's font lacks some letters of the names; an .svg plot keeps them."] if lacking else []


def _scree(axes: Any, shares: Array) -> None:
    percents = 100 * shares[:_MOST_BARS]
    ranks = np.arange(1, len(percents) + 1)
    axes.bar(ranks, percents, color=_BLUE, label="share")
    axes.plot(ranks, percents.cumsum(), "o-", color=_GREY, markersize=4, label="cumulative")
    title = (
        f"Scree plot (first {_MOST_BARS} of {len(shares):,})" if len(shares) > _MOST_BARS else "Scree plot"
    )
    axes.set(title=title, xlabel="component", ylabel="% of total variance", ylim=(0, 104))
    axes.set_xticks(ranks if len(ranks) <= 12 else ranks[4::5])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend()


def _biplot(axes: Any, truth: Truth, points: Array, shares: Array) -> None:
    """Arrows are the columns' loadings, all stretched alike to reach as far as the points do."""
    loadings = truth.components[:2].T
    labels = [f"PC{k + 1} ({100 * share:.3g}%)" for k, share in enumerate(shares[:2])]
    if len(labels) == 1:
        points, loadings = np.pad(points, [(0, 0), (0, 1)]), np.pad(loadings, [(0, 0), (0, 1)])
        axes.set_yticks([])
    lengths = np.hypot(*loadings.T)
    longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    reach = np.quantile(np.abs(points).max(axis=1), 0.98) or 1.0
    tips = loadings[longest] / lengths.max() * 0.8 * reach
    axes.axhline(0, color="#dddddd", zorder=0)
    axes.axvline(0, color="#dddddd", zorder=0)
    axes.scatter(*points.T, s=14, color=_BLUE, alpha=0.5 if len(points) < 1000 else 0.2, linewidths=0)
    axes.update_datalim(np.vstack([tips * [1.5, 1.15], -0.2 * tips]))
    axes.set_aspect("equal", adjustable="datalim")
    axes.autoscale_view()
    for tip in tips:
        axes.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->", "color": _RED, "shrinkA": 0})
    _name_arrows(axes, tips, [(truth.names or ())[j] for j in longest], 0.09 * reach)
    sampled = []
    if len(points) < truth.n:
        sampled.append(f"{len(points):,} of {truth.n:,} rows")
    if len(lengths) > _MOST_ARROWS:
        sampled.append(f"{_MOST_ARROWS} longest of {len(lengths):,} arrows")
    title = f"Biplot ({', '.join(sampled)})" if sampled else "Biplot"
    axes.set(title=title, xlabel=labels[0], ylabel="".join(labels[1:]))


def _name_arrows(axes: Any, tips: Array, names: list[str], spacing: float) -> None:
    """Each name stands past the tips at its height, and as little above its own as clears the names below."""
    taken: list[tuple[float, float]] = []
    for index in np.argsort(tips[:, 1], kind="stable"):
        (x, y), name = tips[index], printable(names[index])
        near = [high for left, high in taken if (left >= 0) == (x >= 0) and abs(left - x) < 6 * spacing]
        y = max([y] + [high + spacing for high in near])
        x = max([x] + [u for u, v in tips if u * x > 0 and abs(v - y) < 0.7 * spacing], key=abs)
        taken.append((x, y))
        axes.annotate(
            name if len(name) <= 28 else name[:27] + "…",
            tips[index],
            (x + np.copysign(spacing / 3, x), y),
            color=_RED,
            fontsize=9,
            ha="left" if x >= 0 else "right",
            va="center",
            bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 1},
            arrowprops={"arrowstyle": "-", "color": _GREY, "linewidth": 0.5, "relpos": (x < 0, 0.5)},
        )
    axes.update_datalim(taken)
    axes.autoscale_view()
