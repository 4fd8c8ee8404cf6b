"""NumPy's files, which hold data or a RESULT. Pickles in them are never loaded."""

import zipfile
from pathlib import Path

import numpy as np

from reference.arrays import Array
from reference.console.inputs import damage

MOST_BYTES = 2**32  # of an .npz file, unpacked: its arrays are read whole
UNREADABLE = "damaged, or holds pickled Python objects, which are never loaded"


def open_npz(path: Path) -> np.lib.npyio.NpzFile:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ValueError("unpacked, it is past the limit of 4 GB; save the array as .npy")
    return np.lib.npyio.NpzFile(path.open("rb"), own_fid=True, allow_pickle=False)


def read_member(archive: np.lib.npyio.NpzFile, name: str) -> Array:
    with damage(UNREADABLE):
        return np.asarray(archive[name])
