"""Files that store numbers as numbers: .npy, .npz and Parquet. A float is the binary number that it is."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from reference.arrays import as_array, join
from reference.console.flags import Reading, listing
from reference.console.inputs import damage
from reference.console.numpy_files import UNREADABLE, open_npz, read_member
from reference.tables.source import MOST_COLUMNS, Block, Source, default_names

BLOCK_CELLS = 2**20


class Stored(Source):
    def _choose_stored(self, names: list[str], is_numeric: list[bool], index: Iterable[str] = ()) -> None:
        words = {j: "not numbers" for j, numeric in enumerate(is_numeric) if not numeric}
        self._choose(names, words | {j: "row labels" for j, name in enumerate(names) if name in index})
        if wrong := [names[j] for j in self.used if j in words]:
            raise ValueError(f"column {wrong[0]!r} is not stored as numbers")
        self._step = BLOCK_CELLS // len(self.used) + 1

    def _checked(self, parts: Iterable[Any], n: int) -> Iterator[Block]:
        start = 0
        for numbers in map(as_array, parts):
            lines, start = np.arange(start, start + len(numbers)) + 1, start + len(numbers)
            if self.reading.skip:
                kept = np.array([not self.reading.skips(line) for line in lines.tolist()])
                numbers, lines = numbers[kept], lines[kept]
            floats, self.done = numbers.astype(float) if numbers.dtype == object else numbers, start / n
            if not np.isfinite(floats).all():
                for i, j in np.argwhere(np.isinf(floats)):
                    raise ValueError(f"{self._place(lines[i], j)}: {floats[i, j]} is not finite")
                kept = self._complete(np.isnan(floats), lines)
                numbers, lines = numbers[kept], lines[kept]
            yield Block(numbers, lines)


class NumPyFile(Stored):
    def __init__(self, path: Path, reading: Reading, zipped: bool) -> None:
        super().__init__(reading)
        array = self._from_archive(path) if zipped else _mapped(path)
        if array.dtype.names and array.ndim == 1:
            names = list(array.dtype.names)
            self._choose_stored(names, [array.dtype[name].kind in "iuf" for name in names])
        elif array.ndim in (1, 2) and array.dtype.kind in "biuf":
            array = array[:, None] if array.ndim == 1 else array
            if (d := array.shape[1]) > MOST_COLUMNS:
                raise ValueError(f"it is past the limit of {MOST_COLUMNS:,} columns")
            self._choose_stored(default_names([""] * d), [True] * d)
        else:
            raise ValueError(f"it holds {array.dtype} of shape {array.shape}, not a table of real numbers")
        self._array = array

    def _from_archive(self, path: Path) -> Any:
        with open_npz(path) as archive:
            names, wanted, matrices = archive.files, self.reading.sheet, []
            if {"format", "shape", "data"} <= set(names):
                return _sparse(path)
            for name in names if wanted is None and len(names) > 1 else []:
                with suppress(ValueError):
                    array = read_member(archive, name)
                    matrices += [name] if array.ndim == 2 and array.dtype.kind in "biuf" else []
            if len(matrices) == 1:
                self._notes.append(f"Read the array {matrices[0]}, the only matrix in the file.")
            choices = matrices or [name for name in names if wanted in (None, name)]
            if len(choices) != 1:
                raise ValueError(f"it holds the arrays {listing(names)}; choose one with --sheet")
            return read_member(archive, choices[0])

    def _blocks(self) -> Iterator[Block]:
        n, used = self._array.shape[0], self.names if self._array.dtype.names else np.s_[:, self.used]
        return self._checked((self._array[i : i + self._step][used] for i in range(0, n, self._step)), n)


class ParquetFile(Stored):
    def __init__(self, path: Path, reading: Reading) -> None:
        from pyarrow import OSFile, parquet, types

        super().__init__(reading)
        with damage():
            self._file = parquet.ParquetFile(OSFile(bytes(path)), buffer_size=2**16, pre_buffer=False)
        schema, kinds = self._file.schema_arrow, (types.is_integer, types.is_floating, types.is_decimal)
        is_numeric = [any(is_kind(field.type) for is_kind in kinds) for field in schema]
        self._choose_stored(schema.names, is_numeric, (schema.pandas_metadata or {}).get("index_columns", []))
        if len(set(schema.names)) < len(schema.names):
            raise ValueError("several of its columns have the same name")

    def _blocks(self) -> Iterator[Block]:
        batches = self._file.iter_batches(self._step, columns=self.names)
        parts = (join([_numbers(column)[:, None] for column in batch.columns], axis=1) for batch in batches)
        return self._checked(parts, self._file.metadata.num_rows)


def _numbers(column: Any) -> Any:
    """A null among floats can be NaN. Among integers and decimals it takes objects to stay exact."""
    return np.asarray(column) if column.type in ("float", "double") else as_array(column)


@damage(UNREADABLE)
def _mapped(path: Path) -> Any:
    return np.lib.format.open_memmap(path, mode="r")


@damage()
def _sparse(path: Path) -> Any:
    import scipy.sparse

    matrix = scipy.sparse.load_npz(path)
    if hasattr(matrix, "check_format"):  # or SciPy trusts the indices
        matrix.check_format(full_check=True)
    return matrix.tocsr()
