"""A result as a few lines of text, in digits that are all proven."""

from fractions import Fraction
from typing import TYPE_CHECKING

from mpmath import nstr

from reference.certified.binary import Binary

if TYPE_CHECKING:
    from reference.certified.result import Truth

_MOST_DIGITS, _MOST_COMPONENTS, _MOST_COLUMNS = 8, 6, 12


def summary(truth: "Truth") -> str:
    axes, digits = truth.proven["components"].precise, min(truth.digits, _MOST_DIGITS)
    count, d = axes.ints.shape
    shown = range(min(count, _MOST_COMPONENTS))
    tied = [cluster for cluster in truth.clusters if len(cluster) > 1 and cluster.start in shown]
    table = [["", *(f"PC{k + 1}{'*' * any(k in cluster for cluster in tied)}" for k in shown)]]
    for label, name in ("variance", "explained_variance"), ("share", "explained_variance_ratio"):
        if name in truth.proven:
            table.append([label, *(nstr(getattr(truth.precise, name)[k], digits) for k in shown)])
    loadings = Binary(axes.ints[: len(shown), :_MOST_COLUMNS].T, axes.exponents).fractions()
    for j, row in enumerate(loadings):
        table.append([truth.names[j] if truth.names else f"column {j}", *(_fixed(x, digits) for x in row)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    treatment = ("centred" if truth.center else "not centred") + (
        ", scaled" if "scale" in truth.proven else ""
    )
    lines = [
        f"PCA of {truth.n:,} × {d:,} ({treatment}, ddof={truth.ddof}): "
        f"rank {truth.rank}, proven to {truth.digits} digits"
    ]
    lines += ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table]
    if count > len(shown) or d > len(loadings):
        lines.append(f"Showing {len(shown)} of {count:,} components and {len(loadings)} of {d:,} columns.")
    for cluster in tied:
        lines.append(
            f"* PC{cluster.start + 1} to PC{cluster.stop} cannot be told apart: only their span is proven."
        )
    return "\n".join(lines)


def _fixed(number: Fraction, decimals: int) -> str:
    count = round(number * 10**decimals)
    whole, part = divmod(abs(count), 10**decimals)
    return f"{'-' * (count < 0)}{whole}.{part:0{decimals}}"
