"""The manual's recipes clear scikit-learn, and reach the bugs that they are for."""

import re
from pathlib import Path

import pytest
from sklearn.decomposition import PCA, IncrementalPCA

from reference import cases

PAGE = Path(__file__).parents[4] / "docs" / "recipes.md"
RECIPES = {}
for block in re.findall(r"^```py\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.M | re.S):
    exec(block, RECIPES)

CASES = [case for case in cases() if case.kind in ("ordinary", "counts")]


def outcomes(fit):
    return {case.assert_passes(fit) for case in CASES}


@pytest.mark.parametrize("name", ["on_sparse", "in_uneven_batches", "after_a_refit", "by_fit_transform"])
def test_scikit_learn_passes(name):
    assert outcomes(RECIPES[name]) - {"declined"} == {"pass"}


def test_the_sparse_recipe_reaches_a_sparse_transform(monkeypatch):
    dense = PCA.transform
    monkeypatch.setattr(
        PCA, "transform", lambda pca, X: X @ pca.components_.T if hasattr(X, "nnz") else dense(pca, X)
    )
    with pytest.raises(AssertionError, match="wrong_scores"):
        outcomes(RECIPES["on_sparse"])


def test_uneven_batches_show_a_mean_of_means():
    class MeanOfMeans(IncrementalPCA):
        def partial_fit(self, X):
            self.means = [*getattr(self, "means", []), X.mean(axis=0)]
            super().partial_fit(X)
            self.mean_ = sum(self.means) / len(self.means)

    with pytest.raises(AssertionError, match="wrong_mean"):
        outcomes(lambda X, k: RECIPES["in_uneven_batches"](X, k, MeanOfMeans(X.shape[1])))


def test_a_refit_shows_what_was_not_forgotten():
    class Forgetless(IncrementalPCA):
        def fit(self, X):
            return self.partial_fit(X)

    assert outcomes(lambda X, k: Forgetless(k).fit(X)) == {"pass"}
    with pytest.raises(AssertionError, match="FAIL"):
        outcomes(lambda X, k: RECIPES["after_a_refit"](X, k, Forgetless(k)))


def test_fit_transform_is_judged_apart_from_transform(monkeypatch):
    monkeypatch.setattr(PCA, "fit_transform", lambda pca, X: -pca.fit(X).transform(X))
    with pytest.raises(AssertionError, match="opposite sign"):
        outcomes(RECIPES["by_fit_transform"])
