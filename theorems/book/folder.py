"""Write a build into a folder, and touch no file there that an earlier build did not make.

A record in the folder keeps the digest of each file that was written. A file whose digest is not in the
record is the user's, whether they made it or only edited it.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from reference.console.saving import replacing

RECORD = ".book.json"
_FORMAT_VERSION = 1


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Raise ValueError if one of these files could be written only by overwriting something of the user's."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    made = _record(folder)
    for name in names:
        path = folder / name
        if path.name != name or name == "..":
            raise ValueError(f"{name} is not the name of a file in {folder}")
        if (path.exists() or path.is_symlink()) and not _is_ours(path, made.get(name, [])):
            raise ValueError(
                f"{path} was not made by this command, or was edited since, and will not be overwritten: "
                "move it, or choose another folder"
            )


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of an earlier build that are no longer part of the book."""
    check_free(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    old, new = _record(folder), {name: [_digest(content)] for name, content in files.items()}
    # Both digests stand in the record meanwhile, so that an interrupted build can be run again.
    _save(folder, {name: old.get(name, []) + new.get(name, []) for name in old | new})
    for name, content in files.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
    for path in folder.iterdir():
        if path.name not in new and _is_ours(path, old.get(path.name, [])):
            path.unlink()
    _save(folder, new)


def _is_ours(path: Path, digests: list[str]) -> bool:
    return (
        bool(digests) and not path.is_symlink() and path.is_file() and _digest(path.read_bytes()) in digests
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _record(folder: Path) -> dict[str, list[str]]:
    path = folder / RECORD
    if not (path.exists() or path.is_symlink()):
        return {}
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] == _FORMAT_VERSION and not path.is_symlink():
            return {name: list(digests) for name, digests in record["files"].items()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ValueError(f"{path} is not a record that this version wrote: choose another folder")


def _save(folder: Path, files: Mapping[str, list[str]]) -> None:
    with replacing(folder / RECORD) as draft:
        draft.write_text(json.dumps({"format_version": _FORMAT_VERSION, "files": files}, indent=1))
