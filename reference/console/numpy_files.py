"""NumPy's files, which hold data or a RESULT. Pickles in them are never loaded."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from reference.arrays import Array

MOST_BYTES = 2**32  # of an .npz file, unpacked: its arrays are read whole


def open_npz(path: Path) -> np.lib.npyio.NpzFile:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ValueError("unpacked, it is past the limit of 4 GB; save the array as .npy")
    return np.lib.npyio.NpzFile(path.open("rb"), own_fid=True, allow_pickle=False)


def read_member(archive: np.lib.npyio.NpzFile, name: str) -> Array:
    with damage():
        return np.asarray(archive[name])


@contextmanager
def damage() -> Iterator[None]:
    """NumPy reads an array's header as Python, so a broken one fails in several ways."""
    try:
        yield
    except (ValueError, SyntaxError, TokenError, KeyError) as error:
        pickled = "it holds pickled Python objects, which are never loaded; save an array of numbers"
        raise ValueError(
            pickled if "object" in str(error).lower() else f"it is damaged or cut short ({error})"
        ) from None
