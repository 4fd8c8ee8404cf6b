"""What `reference.pca` returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import methodcaller
from typing import Any

import numpy as np

from reference.arrays import Array, FixedPoint, Names, Table, as_matrix, check_not_empty
from reference.certified.exact import Exact
from reference.certified.mean import Mean
from reference.certified.storage import Bounded, Stored, public
from reference.certified.summary import table_of
from reference.conventions import CONSTANT_DATA, Option
from reference.spelling import for_stdout


class _Outputs:
    """The outputs of a PCA, each converted when it is first read."""

    proven: dict[str, Bounded]

    def _convert(self, name: str) -> Array:
        raise NotImplementedError

    def _read(self, name: str) -> Array:
        if name not in self.proven:
            raise ValueError(f"there is no {name}: {CONSTANT_DATA}")
        return self._convert(name)

    @cached_property
    def components(self) -> Array:
        """The axes as rows, by descending variance."""
        return self._read("components")

    @cached_property
    def explained_variance(self) -> Array:
        return self._read("explained_variance")

    @cached_property
    def explained_variance_ratio(self) -> Array:
        """Each variance over the total of all, kept or not."""
        return self._read("explained_variance_ratio")

    @cached_property
    def singular_values(self) -> Array:
        return self._read("singular_values")

    @cached_property
    def standard_deviation(self) -> Array:
        """The root of each variance."""
        return self._read("standard_deviation")

    @cached_property
    def mean(self) -> Array:
        """What was subtracted from each column: zero without centring."""
        return self._read("mean")

    @cached_property
    def scale(self) -> Array | None:
        """What each column was divided by, or None without scaling."""
        return self._read("scale") if "scale" in self.proven else None


@dataclass(frozen=True, eq=False, repr=False)
class Multiprecision(_Outputs, Stored):
    """The outputs, or the bounds on their errors, as arrays of mpmath numbers."""

    proven: dict[str, Bounded]
    part: str

    def _convert(self, name: str) -> Array:
        numbers: Exact = getattr(self.proven[name], self.part)
        return numbers.mpfs()

    def __reduce__(self) -> tuple[Any, ...]:
        return methodcaller("_multiprecision"), (Truth,), self.__getstate__()

    def __repr__(self) -> str:
        return f"<{self.part}: {', '.join(self.proven)}>"


@public
@dataclass(frozen=True, eq=False, repr=False)
class Truth(_Outputs, Stored):
    """A proven PCA. Its outputs are float64; `precise` has all their digits and `error` their bounds."""

    proven: dict[str, Bounded]
    exact_mean: Mean
    rank: int
    clusters: tuple[range, ...]
    n: int
    names: Names
    digits: int
    ddof: int
    center: Option
    scaling: Option
    share: Fraction | None  # of the variance, if that is how the components were asked for

    @cached_property
    def precise(self) -> Multiprecision:
        return Multiprecision(self.proven, "precise")

    @cached_property
    def error(self) -> Multiprecision:
        """Upper bounds on |precise − true|. For a component it is one bound, on the length of the error."""
        return Multiprecision(self.proven, "error")

    @cached_property
    def _own(self) -> "Truth":
        """A copy to project with, so that the caller may change the arrays that this one has handed out."""
        return replace(self)

    def _convert(self, name: str) -> Array:
        floats = self.proven[name].precise.floats()
        if np.isinf([floats.min(), floats.max()]).any():
            raise OverflowError(f"{name} overflows float64: read .precise.{name} instead")
        return floats

    def transform(self, X: Any) -> Array:
        """The scores of the rows of X, in float64. However large the mean, subtracting it loses nothing."""
        if isinstance(X, FixedPoint):
            blocks: Iterable[Array | FixedPoint] = [X]
            d, names = X.words.shape[1], None
        else:
            table = Table(X)
            check_not_empty(table.n, table.d)
            d, names, blocks = table.d, table.names, table.blocks()
        if d != self._own.components.shape[1]:
            raise ValueError(f"X has {d} columns, but the PCA is of {self._own.components.shape[1]}")
        if names and self.names and names != self.names:
            raise ValueError(f"X has the columns {list(names)}, but the PCA is of {list(self.names)}")
        scale = 1.0 if self._own.scale is None else self._own.scale
        with np.errstate(over="ignore", under="ignore", invalid="ignore"):
            scores = [
                self.exact_mean.subtracted_from(block) / scale @ self._own.components.T for block in blocks
            ]
        return _finite(np.concatenate(scores), "scores")

    def inverse_transform(self, scores: Any) -> Array:
        """The points, in float64, that have these scores and lie in the span of the components."""
        rows = as_matrix(scores).astype(np.float64)
        if rows.shape[1] != len(self._own.components):
            raise ValueError(
                f"the scores have {rows.shape[1]} columns, for {len(self._own.components)} components"
            )
        with np.errstate(over="ignore", under="ignore", invalid="ignore"):
            points = rows @ self._own.components
            return _finite(
                (points if self._own.scale is None else points * self._own.scale) + self._own.mean, "points"
            )

    def __repr__(self) -> str:
        treatment = _in_words(self.center, "centred") if self.center else "not centred"
        if self.scaling:
            treatment += ", " + _in_words(self.scaling, "scaled")
        heading = (
            f"PCA of {self.n:,} × {self.proven['components'].precise.shape[1]:,} "
            f"({treatment}, ddof={self.ddof}): rank {self.rank}, proven to {self.digits} digits"
        )
        outputs = {name: output.precise for name, output in self.proven.items()}
        return for_stdout("\n".join([heading, *table_of(outputs, self.names, self.clusters, self.digits)]))

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        version, values = state
        lacking_in_format_1 = {"scaling": "scale" in values["proven"], "share": None}
        super().__setstate__((version, lacking_in_format_1 | values))

    @staticmethod
    def _multiprecision() -> Multiprecision:
        """An empty one, for a pickle to fill. Pickles name this, and not its private class."""
        return object.__new__(Multiprecision)


def _in_words(option: Option, done: str) -> str:
    return done if option is True else f"{done} by the vector given"


def _finite(values: Array, name: str) -> Array:
    if not np.isfinite(values).all():
        raise OverflowError(f"the {name} overflow float64")
    return values
