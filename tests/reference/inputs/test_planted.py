from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given

from reference.arithmetic import EXACT
from reference.inputs import Recipe, plant, plant_symmetric
from reference.inputs.orthogonal import orthonormal_rows, turned
from reference.strategies import recipes


def is_orthonormal(rows):
    return np.array_equal(rows @ rows.T, np.eye(len(rows)))


@pytest.mark.parametrize("center", [True, False])
@given(recipe=recipes(max_rows=9, max_columns=6))
def test_the_planted_answer_is_the_exact_pca(recipe, center):
    planted = plant(recipe, center=center)
    D, lam, Q = planted.X - planted.mean, planted.eigenvalues, planted.components
    assert planted.X.shape == (recipe.n, recipe.d)
    assert all(type(entry) is Fraction for array in (planted.X, planted.mean, lam, Q) for entry in array.flat)
    assert is_orthonormal(Q)
    assert np.array_equal(D.T @ D, (Q.T * lam) @ Q)
    assert list(lam) == sorted(lam, reverse=True)
    assert not (D.sum(axis=0) if center else planted.mean).any()
    assert center or np.array_equal(EXACT.sqrt(lam) ** 2, lam)


@given(recipes())
def test_a_planted_symmetric_matrix_has_its_eigenpairs(recipe):
    planted = plant_symmetric(recipe)
    assert np.array_equal(planted.components @ planted.S, (planted.components.T * planted.eigenvalues).T)
    assert is_orthonormal(planted.components)
    assert list(planted.eigenvalues) == sorted(planted.eigenvalues, reverse=True)


def test_turned_rows_stay_orthonormal_and_near():
    rows = orthonormal_rows(4, 4, 2, Random(0))
    moved = turned(rows, Fraction(1, 1000), Random(0))
    assert is_orthonormal(moved)
    assert 0 < abs(moved - rows).max() < Fraction(1, 100)


def test_one_sample_is_constant_data():
    assert not plant(Recipe(1, 3)).eigenvalues.any()


def test_an_unknown_spectrum_is_refused():
    with pytest.raises(ValueError, match="one of plain, tied"):
        plant(Recipe(3, 2, "round"))
