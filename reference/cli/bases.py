"""A choice among tied axes by their span alone, so that an export does not depend on LAPACK's choice."""

from decimal import Context, Decimal, localcontext

import numpy as np

from reference.arrays import Array
from reference.certified.result import Truth
from reference.cli.numerals import decimals_of
from reference.conventions import signs


def canonical_axes(truth: Truth, count: int) -> list[Array]:
    """The first `count` axes, as Decimals, of a PCA that kept all its components.

    In a cluster, each axis is the projection of the coordinate vector nearest to what is left of the span.
    """
    axes = decimals_of(truth.proven["components"].precise)
    chosen: list[Array] = []
    with localcontext(Context(prec=truth.digits + 10)):
        for cluster in truth.clusters:
            wanted = min(cluster.stop, count) - cluster.start
            if cluster.start >= truth.rank:  # the null space may reach beyond the last component
                chosen += _basis(axes[: truth.rank], wanted, complement=True)
            elif len(cluster) > 1:
                chosen += _basis(axes[cluster.start : cluster.stop], wanted, complement=False)
            else:
                chosen += [axes[cluster.start]] * wanted
    return chosen


def _basis(rows: Array, count: int, complement: bool) -> list[Array]:
    """Pivoted Cholesky factorisation of the projector onto the rows' span, or onto its complement."""
    if count <= 0:
        return []
    diagonal = (rows * rows).sum(axis=0) + Decimal(0)
    diagonal = 1 - diagonal if complement else diagonal
    basis: list[Array] = []
    for _ in range(count):
        pivot = int(np.argmax(diagonal >= diagonal.max() * Decimal("0.999999")))  # exact ties are common
        column = rows[:, pivot] @ rows + Decimal(0)
        if complement:
            column = -column
            column[pivot] += 1
        axis = (column - sum(other * other[pivot] for other in basis)) / diagonal[pivot].sqrt()
        diagonal = diagonal - axis * axis
        basis.append(axis * int(signs(axis.astype(float)[None])[0]))
    return basis
