"""What a figure is, the strokes that the figures share, and their rendering for a light and a dark page."""

import inspect
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Each colour on a light page, and on a dark one. They are those of the style sheet.
INK, GREY, FAINT, BLUE, ORANGE, GREEN = "#1f2430", "#69707d", "#cfd2d8", "#1f5fbf", "#c2540a", "#1a7f4b"
_ON_DARK = {
    INK: "#e4e2dc",
    GREY: "#9aa1ad",
    FAINT: "#434956",
    BLUE: "#7db1ff",
    ORANGE: "#ffa45c",
    GREEN: "#5fd39a",
}

_PANEL = (3.7, 3.05)  # inches: at a phone's width, the text is then as large as the page's
_STYLE: dict[str, Any] = {
    "font.family": "STIXGeneral", "font.size": 12, "mathtext.fontset": "stix", "axes.titlesize": 12.5,
    "axes.spines.top": False, "axes.spines.right": False, "axes.edgecolor": GREY, "axes.labelcolor": INK,
    "text.color": INK, "xtick.color": GREY, "ytick.color": GREY, "xtick.labelsize": 10.5,
    "ytick.labelsize": 10.5, "lines.linewidth": 1.8, "lines.markersize": 5, "legend.frameon": False,
    "legend.fontsize": 11, "svg.hashsalt": "book", "lines.solid_capstyle": "round",
}  # fmt: skip


@dataclass(frozen=True)
class Drawing:
    caption: str
    light: list[bytes]  # an SVG file for each panel
    dark: list[bytes]


@dataclass(frozen=True)
class Plate:
    """A function that draws on one panel for each of its parameters, and returns the caption."""

    draw: Callable[..., str]
    on: Sequence[str]  # the pages that show it

    @property
    def name(self) -> str:
        return self.draw.__name__

    @property
    def title(self) -> str:
        return inspect.getdoc(self.draw) or ""

    @property
    def panels(self) -> int:
        return len(inspect.signature(self.draw).parameters)

    @cached_property
    def drawing(self) -> Drawing:
        """Each panel is a file of its own, so that a narrow page can stack them."""
        with matplotlib.style.context(["default", _STYLE]):
            figures = [Figure(_PANEL, layout="constrained") for _ in range(self.panels)]
            caption = self.draw(*(figure.subplots() for figure in figures))
            light = [_svg(figure, transparent=True) for figure in figures]
        dark = [re.sub("|".join(_ON_DARK), lambda colour: _ON_DARK[colour[0]], svg) for svg in light]
        return Drawing(caption, [svg.encode() for svg in light], [svg.encode() for svg in dark])

    def on_white(self) -> str:
        """All the panels side by side, as one SVG file for use outside the book."""
        with matplotlib.style.context(["default", _STYLE]):
            figure = Figure((_PANEL[0] * self.panels, _PANEL[1]), layout="constrained")
            self.draw(*figure.subplots(1, self.panels, squeeze=False)[0])
            return _svg(figure, transparent=False)


def plate(*on: str) -> Callable[[Callable[..., str]], Plate]:
    return lambda draw: Plate(draw, on)


def direction(degrees: ArrayLike) -> Any:
    """The unit vector at this angle, or one in each column for a list of angles."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def angle(axis: Any) -> float:
    """The angle of a line through the origin, from 0° up to 180°."""
    return float(np.degrees(np.arctan2(axis[1], axis[0])) % 180)


def plane(axes: Axes, reach: float, centre: tuple[float, float] = (0, 0), title: str = "") -> None:
    """A view of the plane at one scale in both directions, `reach` above and below its centre."""
    (x, y), wide = centre, reach * 1.25
    axes.set(xlim=(x - wide, x + wide), ylim=(y - reach, y + reach), aspect="equal", title=title)
    axes.set_axis_off()
    axes.axhline(0, color=FAINT, linewidth=0.8, zorder=0)
    axes.axvline(0, color=FAINT, linewidth=0.8, zorder=0)


def dots(axes: Axes, rows: Any, colour: str = INK, size: float = 3.5, **style: Any) -> None:
    axes.plot(*np.atleast_2d(rows).T, color=colour, markersize=size, linestyle="", **{"marker": "o", **style})


def segment(axes: Axes, start: Any, end: Any, colour: str, **style: Any) -> None:
    axes.plot(*np.array([start, end]).T, color=colour, **style)


def line(axes: Axes, along: Any, colour: str, through: Any = (0, 0), **style: Any) -> None:
    axes.axline(tuple(through), tuple(np.add(through, along)), color=colour, **style)


def arrow(axes: Axes, tip: Any, colour: str, tail: Any = (0, 0)) -> None:
    shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(tip), tuple(tail), arrowprops=shape)


def label(axes: Axes, text: str, at: Any, colour: str = INK, offset: tuple[float, float] = (0, 0)) -> None:
    """Text that is centred `offset` points away from a point of the data."""
    axes.annotate(text, tuple(at), offset, textcoords="offset points", color=colour, ha="center", va="center")


def _svg(figure: Figure, transparent: bool) -> str:
    file = io.StringIO()
    figure.savefig(file, format="svg", transparent=transparent, metadata={"Date": None, "Creator": None})
    return file.getvalue()
