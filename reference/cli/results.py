"""RESULT: the outputs and conventions of a PCA, as fit writes them and as check and audit read them."""

import argparse
import difflib
import json
import math
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from reference.cli.numerals import decimals_of, to_decimals, to_digits

if TYPE_CHECKING:
    from reference.certified.result import Truth
    from reference.oracle import Candidate

FORMAT_VERSION = 1
MOST_BYTES = 2**30
VECTORS = ("explained_variance", "explained_variance_ratio", "singular_values", "mean")

_R_NAMES = {"sdev": "standard_deviations", "rotation": "components", "loadings": "components", "x": "scores"}
_R_REMARKS = ("n.obs", "call", "importance", "na.action")
_TREATMENTS = ("center", "scale")  # true, false, or a number for each column
_REMARKS = ("format_version", "n", "rank", "digits", "clusters", "names", "notes")  # read by people


def result_of(truth: "Truth") -> dict[str, Any]:
    """Two digits beyond those proven are kept, so that rounding to decimal costs none of them."""
    digits = max(truth.digits, 16) + 2
    axes = decimals_of(truth.proven["components"].precise)
    return {
        "format_version": FORMAT_VERSION,
        "n": truth.n,
        "rank": truth.rank,
        "digits": truth.digits,
        "ddof": truth.ddof,
        "center": truth.center,
        "scale": "scale" in truth.proven,
        **{
            name: [to_digits(x, digits) for x in decimals_of(truth.proven[name].precise)]
            for name in VECTORS
            if name in truth.proven
        },
        "components": [[to_decimals(x, digits + len(str(len(axis))) // 2) for x in axis] for axis in axes],
        "clusters": [[cluster.start, cluster.stop] for cluster in truth.clusters if len(cluster) > 1],
    }


def read_result(path: Path) -> dict[str, Any]:
    """The fields in a .json or .npz file."""
    if path.stat().st_size > MOST_BYTES:
        raise ValueError("it is past the limit of 1 GB")
    content = path.read_bytes()
    if content.startswith(b"PK"):
        from reference.console.numpy_files import open_npz, read_member

        with open_npz(path) as archive:
            return {name: read_member(archive, name) for name in archive.files}
    try:
        fields = json.loads(content, parse_float=_number, object_pairs_hook=_without_repeats)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        start = content[:40].decode(errors="replace")
        raise ValueError(
            f"it is not JSON ({error}); it starts {start!r}" if content else "it is empty"
        ) from None
    if not isinstance(fields, dict):
        raise ValueError('it must be a JSON object, such as {"explained_variance": [4.2, 0.2]}')
    if vectors := [name for name in _TREATMENTS if isinstance(fields.get(name), list)]:
        exactly = json.loads(content, parse_float=Decimal)  # they say what the data are, so no digit is lost
        fields |= {name: exactly[name] for name in vectors}
    return fields


def declared(args: argparse.Namespace) -> dict[str, Any]:
    """The conventions that were given as flags."""
    from reference.oracle import CONVENTIONS

    return {name: getattr(args, name) for name in CONVENTIONS if getattr(args, name) is not None}


def candidate_of(
    fields: dict[str, Any], axes_as_columns: bool | None = None, roots: bool = False
) -> "Candidate":
    """`axes_as_columns` overrides the field of that name; `roots` says that the variances are deviations."""
    from reference.oracle import CONVENTIONS, OUTPUTS, Candidate

    if (version := _single(fields.get("format_version", FORMAT_VERSION))) != FORMAT_VERSION:
        raise ValueError(f"its format_version is {version!r}, and this program reads {FORMAT_VERSION}")
    known, found = [*OUTPUTS, *CONVENTIONS, "axes_as_columns"], {}
    if isinstance(flag := _single(fields.get("standard_deviations")), bool):  # the flag, as a field
        roots, fields = roots or flag, fields | {"standard_deviations": None}
    for written, value in fields.items():
        name = _R_NAMES.get(written, written.removesuffix("_"))  # scikit-learn's end in _
        name = written if written == "loadings" and "sdev" not in fields else name  # others scale theirs
        name = "standard_deviations" if roots and name == "explained_variance" else name
        if name in _REMARKS + _R_REMARKS or written.startswith("_") or _is_null(value):
            continue
        if name not in known:  # a misspelt output would go unjudged
            close = difflib.get_close_matches(name, known, 1)
            advice = f"did you mean {close[0]!r}?" if close else f"the fields are {', '.join(known)}"
            raise ValueError(f"it has an unknown field {written!r}; {advice}")
        if name in found:
            raise ValueError(f"it gives {name} twice")
        is_vector = name in _TREATMENTS and _is_vector(value)
        found[name] = _numbers(value, name) if name in OUTPUTS or is_vector else _single(value)
    as_columns = found.pop("axes_as_columns", "rotation" in fields or "loadings" in fields)
    if not isinstance(as_columns, bool):
        raise ValueError(f"axes_as_columns must be true or false, not {as_columns!r}")
    if (as_columns if axes_as_columns is None else axes_as_columns) and "components" in found:
        found["components"] = _transposed(found["components"])
    return Candidate(**(_as_r_means_it(found, fields) if not _is_null(fields.get("sdev")) else found))


def _as_r_means_it(found: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """What prcomp and princomp return beside `sdev`."""
    if "n.obs" in fields:  # princomp divides by n, and gives ones where it did not scale
        found.setdefault("ddof", 0)
        if _is_vector(found.get("scale")) and np.all(np.equal(found["scale"], 1)):
            found["scale"] = False
    if "rotation" in fields and (k := len(found.get("components", ()))):  # rank.= does not shorten sdev
        found["standard_deviations"] = found["standard_deviations"][:k]
    return found


def _is_vector(value: Any) -> bool:
    """Numbers, even a lone one, and not a switch."""
    return isinstance(value, list | np.ndarray | int | float) and not isinstance(_single(value), bool)


def _is_null(value: Any) -> bool:
    """jsonlite writes R's NULL as {}."""
    return value is None or (isinstance(value, dict) and not value)


def _number(text: str) -> float | Decimal:
    """A float, unless that would overflow or underflow."""
    number = float(text)
    try:
        return number if 1e-307 < abs(number) < math.inf or not Decimal(text) else Decimal(text)
    except InvalidOperation:
        raise ValueError(f"the exponent of {text[:40]} is too large") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"it gives {max(names, key=names.count)} twice")
    return dict(pairs)


def _single(value: Any) -> Any:
    """R and NumPy wrap a lone value in an array, and many programs write 1 as 1.0."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _numbers(value: Any, name: str, depth: int = 0) -> Any:
    """An output, with numbers that were written as strings read, and a lone number made a list."""
    if isinstance(value, list) and depth < 3:
        return [item if type(item) is float else _numbers(item, name, depth + 1) for item in value]
    if isinstance(value, str):
        try:
            value = math.nan if value == "NA" else _number(value)
        except ValueError:
            raise ValueError(f"{name} holds {value[:40]!r}, which is not a number") from None
    elif isinstance(value, bool | dict | list):
        raise ValueError(f"{name} must be a list of numbers, or a list of such lists")
    return value if depth or np.ndim(value) else [value]


def _transposed(matrix: Any) -> Any:
    if isinstance(matrix, np.ndarray):
        return np.atleast_2d(matrix.T)
    if matrix and not any(isinstance(entry, list) for entry in matrix):  # a lone axis
        return [matrix]
    even = all(isinstance(row, list) and len(row) == len(matrix[0]) for row in matrix)
    return [list(column) for column in zip(*matrix, strict=True)] if even else matrix
