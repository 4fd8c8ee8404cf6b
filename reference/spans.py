"""A choice among tied axes by their span alone, so that it does not depend on the solver's choice."""

from collections.abc import Iterable
from decimal import Context, Decimal, localcontext

import numpy as np

from reference.arrays import Array
from reference.conventions import signs


def canonical_axes(axes: Array, clusters: Iterable[range], rank: int, count: int, digits: int) -> list[Array]:
    """The first `count` axes of a PCA, given all of them as rows of Decimals that are right to `digits`.

    In a cluster, each axis is the projection of the coordinate vector nearest to what is left of the span.
    """
    chosen: list[Array] = []
    with localcontext(Context(prec=digits + 10)):
        for cluster in clusters:
            wanted = min(cluster.stop, count) - cluster.start
            if cluster.start >= rank:  # the null space may reach beyond the last component
                chosen += _basis(axes[:rank], wanted, complement=True)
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
