"""The first components as a table of text, in digits that are all proven."""

from fractions import Fraction

from reference.arrays import Names
from reference.certified.exact import Exact

_MOST_DIGITS, _MOST_COMPONENTS, _MOST_COLUMNS = 8, 6, 12
_LABELS = {"explained_variance": "variance", "explained_variance_ratio": "share"}


def table_of(outputs: dict[str, Exact], names: Names, clusters: tuple[range, ...], digits: int) -> list[str]:
    """Its lines, and the notes under it."""
    from mpmath import nstr

    (count, d), digits = outputs["components"].shape, min(digits, _MOST_DIGITS)
    shown = min(count, _MOST_COMPONENTS)
    tied = [cluster for cluster in clusters if len(cluster) > 1 and cluster.start < shown]
    marks = ["*" if any(k in cluster for cluster in tied) else "" for k in range(shown)]
    table = [["", *(f"PC{k}{mark}" for k, mark in enumerate(marks, 1))]]
    for name, label in _LABELS.items():
        if name in outputs:
            table.append([label, *(nstr(x, digits) for x in outputs[name][:shown].mpfs())])
    loadings = outputs["components"][:shown, :_MOST_COLUMNS].fractions().T
    for j, row in enumerate(loadings):
        table.append([names[j] if names else f"column {j}", *(_fixed(x, digits) for x in row)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table]
    if count > shown or d > len(loadings):
        lines.append(f"Showing {shown} of {count:,} components and {len(loadings)} of {d:,} columns.")
    for cluster in tied:
        lines.append(
            f"* PC{cluster.start + 1} to PC{cluster.stop} cannot be told apart: only their span is proven."
        )
    return lines


def _fixed(number: Fraction, decimals: int) -> str:
    count = round(number * 10**decimals)
    whole, part = divmod(abs(count), 10**decimals)
    sign = "-" if count < 0 else ""
    return f"{sign}{whole}.{part:0{decimals}}"
