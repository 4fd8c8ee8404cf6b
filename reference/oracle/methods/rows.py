"""The rows that `transform` is tried on, each in X's kind of container and as a matrix to judge by."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from reference.arrays import Array, Table, as_array, join
from reference.oracle.containers import entries_of, is_dask, is_pandas, is_sparse, like, part_of
from reference.oracle.measurements.formats import FORMATS
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods.model import NotJudged

INSIDE, BEYOND = 4, 3  # the numbers of new rows
_MOST_ENTRIES = 2**25  # of X that are copied for one call
_MOST_EXPONENT = 960  # leaves float64 room for rows far beyond X, and for all their digits


class Rows(NamedTuple):
    container: Any
    entries: Any  # a NumPy array, or a CSR matrix


def own_rows(X: Any) -> Iterator[Rows]:
    """All of X, in as few calls as memory allows: one, unless it is very large."""
    if is_dask(X):
        yield from (Rows(like(X, rows), rows) for rows in _gathered(Table(X).blocks()))
        return
    entries = entries_of(X)
    n, d = entries.shape
    calls = 1 if is_sparse(X) else math.ceil(n * d / _MOST_ENTRIES)
    step = math.ceil(n / calls)
    for start in range(0, n, step):
        rows = entries if step >= n else entries[start : start + step]
        if is_pandas(X) or is_sparse(X):  # these keep more: an index, the columns' types, a layout
            yield Rows(part_of(X, range(start, start + rows.shape[0]), range(d)), rows)
        else:
            yield Rows(like(X, rows), rows)


def _gathered(blocks: Iterator[Array]) -> Iterator[Array]:
    """Blocks, joined until they fill a call."""
    waiting: list[Array] = []
    for block in blocks:
        waiting.append(block)
        if sum(rows.size for rows in waiting) >= _MOST_ENTRIES:
            yield join(waiting)
            waiting = []
    if waiting:
        yield join(waiting)


def sample_of(entries: Any) -> Array:
    """A few rows, evenly spaced."""
    count = INSIDE + BEYOND
    return as_array(entries[[(2 * i + 1) * entries.shape[0] // (2 * count) for i in range(count)]])


def held_as(X: Any, rows: Array) -> Rows:
    """The container may round them, so they are read back."""
    container = like(X, rows)
    entries = entries_of(container)
    return Rows(container, entries.copy())


def new_rows(sample: Array, judgement: Judgement) -> Array:
    """Rows inside the range of each column, then rows beyond it, in the type of the sample.

    Scores alone do not say what a direction in which X never varies projects to. So without components, the
    new rows stay on lines from the mean through X's rows. A constant column has no scale, and stays as it is.
    """
    assert judgement.axes is not None
    columns, implied = judgement.covariance.columns, judgement.axes.implied
    mean, sd = np.ldexp(columns.mean, columns.exponents), np.ldexp(columns.sd, columns.exponents)
    deviations = sample.astype(np.float64) - mean
    shares = scattered(len(sample), 1 if implied else len(mean))
    inside = deviations[:INSIDE] * np.abs(shares[:INSIDE])
    directions = deviations[INSIDE:] if implied else sd
    beyond = directions * (shares[INSIDE:] + np.sign(shares[INSIDE:])) * far_multiple(judgement)
    rows = mean + np.concatenate([inside, beyond])
    if sample.dtype.kind == "f" or (sample.dtype.kind in "biu" and not implied):
        rows = _cast(rows, sample.dtype)
    rows[:, sd == 0] = sample[0, sd == 0]
    return np.asarray(rows)


def far_multiple(judgement: Judgement) -> float:
    """A multiple of a standard deviation that no row of X reaches, unless the format is too short for it."""
    most_for_the_format = 2.0 ** (FORMATS[judgement.candidate.precision].overflow // 4)
    return min(math.sqrt(judgement.covariance.n), most_for_the_format)


def check_in_range(judgement: Judgement) -> None:
    """The methods are tried in floating point, which exact data may be far beyond."""
    columns = judgement.covariance.columns
    varies_or_is_far = (columns.sd > 0) | (columns.mean != 0)
    if (np.abs(columns.exponents[varies_or_is_far]) > _MOST_EXPONENT).any():
        raise NotJudged("X is too near the ends of float64's range")


def scattered(rows: int, columns: int) -> Array:
    """Numbers between −1 and 1, with no pattern, and the same each time."""
    return np.cos(np.arange(1.0, rows * columns + 1) ** 2).reshape(rows, columns)


def _cast(rows: Array, dtype: np.dtype[Any]) -> Array:
    if dtype.kind == "f":
        return rows.clip(np.finfo(dtype).min, np.finfo(dtype).max).astype(dtype)
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    # As a float, the largest 64-bit integer rounds up and out of range.
    return rows.round().clip(least, np.nextafter(most + 1.0, 0)).astype(dtype)
