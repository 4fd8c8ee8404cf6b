from decimal import Decimal

import numpy as np
import pytest

import reference
from reference.spans import canonical_axes


def chosen_for(X):
    truth = reference.pca(X, digits=50)
    exact = truth.proven["components"].precise.fractions()
    axes = np.array([[Decimal(f"{round(x * 10**55)}e-55") for x in axis] for axis in exact])
    return np.array(canonical_axes(axes, truth.clusters, truth.rank, 3, digits=50))


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        ([[5, 0, 0], [-5, 0, 0], [0, 5, 0], [0, -5, 0]], [[3, 4, 0], [-3, -4, 0], [4, -3, 0], [-4, 3, 0]]),
        ([[1, 2, 2, 4], [0, 0, 0, 0], [0, 0, 0, 0]], [[3, 6, 6, 12], [1, 2, 2, 4], [0, 0, 0, 0]]),
    ],
    ids=["tied", "null"],
)
def test_tied_axes_depend_on_their_span_alone(X, Y):
    ours, theirs = chosen_for(X), chosen_for(Y)
    assert abs(ours - theirs).max() < Decimal("1e-45")
    np.testing.assert_allclose(ours.astype(float) @ ours.astype(float).T, np.eye(3), atol=1e-15)
