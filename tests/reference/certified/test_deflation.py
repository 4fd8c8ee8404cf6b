"""Dependent columns cost about as many steps as easy data, and their bounds hold."""

from decimal import Decimal

import numpy as np
import pytest

import reference
from reference.certified.deflation import Rotation
from tests.reference.certified.test_pca import noise, replaced

GRADED = noise(20, 6) * np.logspace(-50, 50, 6)
WHOLE = (10 * noise(20, 3)).round()
ONE_HOT = np.eye(4)[np.arange(20) % 4]

DEPENDENT = {
    "graded, with repeats": GRADED[:, [0, 1, 2, 3, 4, 5, 5, 2, 5]],
    "graded, with one-hot columns": np.c_[GRADED, ONE_HOT],
    "a combination across sizes": np.c_[WHOLE * [1e6, 1, 1], WHOLE @ [3e6, -7, 0], GRADED[:, :2]],
    "a repeat broken by one tiny entry": replaced(
        replaced(noise(20, 4), (3, 1), 0)[:, [0, 1, 2, 3, 1]], (3, 4), 1e-300
    ),
    "decimals in two units": [
        [Decimal(int(a)) / 10, Decimal(int(a)), Decimal(int(b)) / 10**40] for a, b, _ in WHOLE
    ],
}


@pytest.mark.parametrize("name", DEPENDENT)
def test_a_dependency_is_rotated_away(name):
    stages = []
    truth = reference.pca(DEPENDENT[name], progress=lambda stage, *_: stages.append(stage))
    assert stages.count("refining") <= 2
    reference.verify(DEPENDENT[name], truth)


def test_the_tiny_entries_of_an_axis_survive_the_rotation():
    X = GRADED[:, [0, 1, 2, 3, 4, 5, 5]]
    truth = reference.pca(X, 5)
    variances = truth.transform(X).var(axis=0, ddof=1)
    assert variances == pytest.approx(truth.explained_variance, rel=1e-9, abs=0)


@pytest.mark.parametrize("rows", [[[1, 1], [1, 0]], [[1, 1], [0, 0]]])
def test_a_guess_that_is_no_rotation_is_refused(rows):
    with pytest.raises(ArithmeticError, match="not orthogonal"):
        Rotation(np.arange(2), np.array(rows, object))
