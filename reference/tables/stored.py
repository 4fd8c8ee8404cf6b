"""Files that store numbers as numbers: .npy, .npz and Parquet. A float is the binary number that it is."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np
import pyarrow as pa

from reference.arrays import Array, join
from reference.console.flags import Reading, listing
from reference.tables.grid import MOST_COLUMNS
from reference.tables.source import Block, Source, default_names

MOST_BYTES = 2**32  # of an .npz file, unpacked: its arrays are read whole
BLOCK_CELLS = 2**20


class Stored(Source):
    def _checked(self, numbers: Array, missing: Array, start: int) -> Block:
        lines = np.arange(start + 1, start + 1 + len(numbers))
        if numbers.dtype.kind in "fO":
            missing = missing | (numbers != numbers)
            infinite = abs(np.where(missing, 0, numbers)) == np.inf
            if infinite.any():
                row, column = np.argwhere(infinite)[0]
                raise ValueError(f"{self._place(lines[row], column)}: {numbers[row, column]} is not finite")
        if not missing.any():
            return Block(numbers, lines)
        keep = self._complete(missing, lines)
        return Block(numbers[keep], lines[keep])


class NumPyFile(Stored):
    def __init__(self, path: Path, reading: Reading, zipped: bool) -> None:
        super().__init__(reading)
        array = self._from_archive(path) if zipped else _load(path)
        if array.dtype.names and array.ndim == 1:
            names = list(array.dtype.names)
            kinds = [array.dtype[name].kind for name in names]
        elif array.ndim in (1, 2) and array.dtype.kind in "biuf":
            array = array[:, None] if array.ndim == 1 else array
            _check_width(array.shape[1])
            names, kinds = default_names([""] * array.shape[1]), []
        else:
            raise ValueError(f"it holds {array.dtype} of shape {array.shape}, not a table of real numbers")
        unusable = {j: "not numbers" for j, kind in enumerate(kinds) if kind not in "iuf"}
        self._array, self._used = array, self._choose(names, unusable)
        _check_usable(self._used, unusable, names)

    def _from_archive(self, path: Path) -> Array:
        with open_npz(path) as archive:
            names, wanted = archive.files, self.reading.sheet
            if wanted is None and len(names) == 1:
                wanted = names[0]
            elif wanted is None:
                tables = [name for name in names if _dimensions(archive, name) == 2]
                if len(tables) == 1:
                    wanted = tables[0]
                    self._notes.append(f"Read the array {wanted}, the only matrix in the file.")
            if wanted not in names:
                raise ValueError(f"it holds the arrays {listing(names)}; choose one with --sheet")
            return read_member(archive, wanted)

    def _blocks(self) -> Iterator[Block]:
        n, step = len(self._array), BLOCK_CELLS // len(self._used) + 1
        for start in range(0, n, step):
            rows = np.asarray(self._array[start : start + step])
            if rows.dtype.names:
                rows = join([rows[name][:, None] for name in self.names], axis=1)
            elif self._used != list(range(rows.shape[1])):
                rows = rows[:, self._used]
            self.done = (start + len(rows)) / n
            yield self._checked(rows, np.zeros(rows.shape, bool), start)


class ParquetFile(Stored):
    def __init__(self, path: Path, reading: Reading) -> None:
        import pyarrow.parquet

        super().__init__(reading)
        self._file = pyarrow.parquet.ParquetFile(pa.OSFile(bytes(path)), buffer_size=2**16, pre_buffer=False)
        schema = self._file.schema_arrow
        _check_width(len(schema))
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        numeric = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
        words = {j: "not numbers" for j, f in enumerate(schema) if not any(test(f.type) for test in numeric)}
        labels = {j: "row labels" for j, name in enumerate(schema.names) if name in index}
        self._used = self._choose(schema.names, words | labels)
        _check_usable(self._used, words, schema.names)
        if len(set(schema.names)) < len(schema.names):
            raise ValueError("several of its columns have the same name")

    def _blocks(self) -> Iterator[Block]:
        start = 0
        for batch in self._file.iter_batches(BLOCK_CELLS // len(self.names) + 1, columns=self.names):
            columns = [batch.column(name) for name in self.names]
            missing = np.array([column.is_null().to_numpy(zero_copy_only=False) for column in columns]).T
            numbers = join([_filled(column)[None] for column in columns]).T
            yield self._checked(numbers, missing, start)
            start += len(batch)
            self.done = start / self._file.metadata.num_rows


def _filled(column: pa.Array) -> Array:
    """The column with numbers in place of its nulls, which would turn integers into floats."""
    if pa.types.is_decimal(column.type):
        return np.array([number or 0 for number in column.to_pylist()], object)
    column = column.fill_null(0) if pa.types.is_integer(column.type) else column
    return np.asarray(column.to_numpy(zero_copy_only=False))


def open_npz(path: Path) -> np.lib.npyio.NpzFile:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ValueError("unpacked, it is past the limit of 4 GB; save the array as .npy")
    return np.lib.npyio.NpzFile(path.open("rb"), own_fid=True, allow_pickle=False)


def read_member(archive: np.lib.npyio.NpzFile, name: str) -> Array:
    with _damage():
        return np.asarray(archive[name])


def _dimensions(archive: np.lib.npyio.NpzFile, name: str) -> int:
    try:
        array = read_member(archive, name)
    except ValueError:
        return 0
    return array.ndim if array.dtype.kind in "biuf" else 0


def _load(path: Path) -> Array:
    with _damage():
        return np.lib.format.open_memmap(path, mode="r")


@contextmanager
def _damage() -> Iterator[None]:
    """NumPy reads an array's header as Python, so a broken one fails in several ways."""
    try:
        yield
    except (ValueError, SyntaxError, TokenError) as error:
        pickled = "it holds pickled Python objects, which are never loaded; save an array of numbers"
        raise ValueError(pickled if "object" in str(error).lower() else f"it is damaged ({error})") from None


def _check_width(d: int) -> None:
    if d > MOST_COLUMNS:
        raise ValueError(f"it is past the limit of {MOST_COLUMNS:,} columns")


def _check_usable(used: list[int], unusable: dict[int, str], names: list[str]) -> None:
    if wrong := [names[j] for j in used if j in unusable]:
        raise ValueError(f"column {wrong[0]!r} is not stored as numbers")
