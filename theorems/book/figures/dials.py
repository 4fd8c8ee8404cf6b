"""The interactive figures. The reader turns the axis; `dial.js` knows each objective by its key."""

from dataclasses import dataclass
from typing import Any

import reference
from theorems.book.figures import clouds
from theorems.book.figures.canvas import angle


@dataclass(frozen=True)
class Dial:
    rows: Any
    objectives: dict[str, str]  # two keys, each with its formula
    start: int  # degrees
    caption: str
    on: tuple[str, ...]

    @property
    def data(self) -> dict[str, Any]:
        principal = angle(reference.pca(self.rows).components[0])
        return {"points": self.rows.tolist(), "objectives": list(self.objectives), "principal": principal}


DIALS = (
    Dial(
        clouds.tilted(),
        {"square": "mean squared shadow", "distance": "mean squared distance"},
        start=70,
        caption="Blue dots are the shadows of the samples on the axis, and orange lines their distances from "
        "it. What one objective gains, the other loses. So the axis that keeps the most of the cloud is also "
        "the line that passes nearest to it. That axis is the first principal component.",
        on=("index", "distance_plus_projection"),
    ),
    Dial(
        clouds.cross(),
        {"square": "mean `(x·u)²`", "absolute": "mean `|x·u|`"},
        start=0,
        caption="Turn the axis away from 0°. The mean square falls at once, while the mean absolute "
        "value still rises.",
        on=("absolute_is_not_square",),
    ),
)
