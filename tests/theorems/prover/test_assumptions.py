"""Whatever the prover assumes of a `given` is exactly true of what it draws."""

import inspect
import itertools
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import strategies as st

from reference.arithmetic import Irrational
from reference.minimal import by_eigenvectors, by_svd
from tests.theorems.prover.evaluation import SHAPES, Model, sign, theorem_of
from theorems import given, kit
from theorems.kit.arguments import Drawn
from theorems.kit.sampling import allows
from theorems.prover.assumptions import Assumptions
from theorems.prover.indices import position
from theorems.prover.normal_form import BELOW, DELTA
from theorems.prover.symbols import Symbol
from theorems.prover.values import Unknown


def outputs(pca, **more):
    names = ["mean", "axes", "count", "variances", "singular_values", "scores", "reconstruction"]
    return {letter: getattr(pca, name)() for letter, name in zip("mQcvsYR", names, strict=True)} | more


def both_methods(X):
    return {
        "X": X,
        "lam": given.eigenvalues(),
        "Q": given.eigenvectors(),
        "sigma": given.singular_values(),
        "U": given.singular_vectors(),
    }


def decomposed(S):
    return {"S": S, "lam": given.spectrum(), "Q": given.eigenbasis()}


KEPT = given.pca(by_svd, keep="k", ddof="f")
SOURCES = {
    "numbers": {"t": given.number(), "s": given.share(), "p": given.positive(), "b": given.between()},
    "vectors": {
        "x": given.vector(),
        "u": given.unit_vector("n"),
        "p": given.positive("d"),
        "b": given.between("d"),
    },
    "descending": {"s": given.descending(), "t": given.descending("d")},
    "real": {"t": given.real(), "x": given.real("n"), "y": given.real("d", like="x")},
    "free": {"A": given.matrix("d", "n"), "F": given.perturbation("A"), "W": given.spread_columns()},
    "frames": {
        "U": given.frame(),
        "V": given.frame("U"),
        "W": given.frame(width="U"),
        "R": given.orthogonal(),
    },
    "proper frame": {"U": given.frame(proper=True), "M": given.symmetric("U")},
    "counts": {"k": given.count(), "j": given.count("d", proper=False), "i": given.count("n")},
    "least sizes": {"x": given.vector().at_least(d=2, n=3), "k": given.count("n").at_least(k=2)},
    "least width": {"w": given.frame("n").at_least(k=2)},
    "nested counts": {"k": given.count("n"), "j": given.count("d", "n", "k", proper=False)},
    "permutation": {"order": given.permutation(), "f": given.ddof()},
    "data": both_methods(given.data()),
    "centred data": both_methods(given.data(centred=True)),
    "data of full rank": both_methods(given.data(full_rank=True)),
    "linear map": both_methods(given.linear_map()),
    "symmetric": decomposed(given.symmetric()) | {"T": given.symmetric_near("S"), "mu": given.spectrum("T")},
    "invertible": decomposed(given.symmetric(full_rank=True)),
    "semidefinite": decomposed(given.semidefinite()),
    "definite": decomposed(given.positive_definite()),
    "pca": {"X": given.cloud()} | outputs(given.pca(by_svd), U=given.pca(by_eigenvectors).axes()),
    "pca of centred data": {"X": given.data(centred=True)} | outputs(given.pca(by_svd, ddof=0)),
    "pca about the origin": {"X": given.data()} | outputs(given.pca(by_svd, center=False)),
    "pca with options": {
        "X": given.cloud(varying=True),
        "N": given.matrix("d", "d"),
        "k": given.count(proper=False),
        "f": given.ddof(),
        "whole": given.pca(by_svd).axes(),
    }
    | outputs(KEPT, r=KEPT.ratios(), new=KEPT.scores("N"), rebuilt=KEPT.reconstruction("N")),
}


def models(name, backwards=False):
    theorem = theorem_of(**SOURCES[name])
    assumptions = Assumptions(theorem.arguments, backwards=backwards)
    shapes = [shape for shape in SHAPES if allows(theorem.arguments, *shape)]
    found = []
    for shape, seed in itertools.product(shapes, range(3)):
        with suppress(Irrational):  # a singular value may be
            found.append(Model(theorem, assumptions, *shape, seed))
    return assumptions, found


@pytest.mark.parametrize(
    ("name", "backwards"), [*((name, False) for name in SOURCES), ("data", True), ("pca", True)]
)
def test_every_assumption_holds_exactly_on_the_draws(name, backwards):
    assumptions, found = models(name, backwards)
    context = assumptions.context
    assert len(found) >= 3
    assert not any(isinstance(value, Unknown) for value in assumptions.values.values())
    for model in found:
        for argument, symbol in assumptions.values.items():
            if isinstance(symbol, Symbol):
                assert np.array_equal(model.array(symbol), model.values[argument]), argument
        for statement, signs in assumptions.statements:  # each rewrite is one of these, as it was entered
            assert set(map(sign, model.array(statement).flat)) <= signs
        for terms, axes, signs in context.facts:
            assert set(map(sign, model.array(Symbol(context, axes, terms)).flat)) <= signs
        for array in context.signs.keys() & model.arrays.keys() - {DELTA, BELOW}:
            assert set(map(sign, np.ravel(model.arrays[array]))) <= context.signs[array], array
        for array in context.descending:
            assert all(a >= b for a, b in itertools.pairwise(model.arrays[array]))
        for array in context.symmetric - {DELTA}:
            assert np.array_equal(model.arrays[array], model.arrays[array].T)
        for size, floors in context.sizes.floors.items():
            assert all(model.at(floor) <= model.at(position(size)) for floor in floors)
        for matrix, inverse in context.inverses:
            product = model.array(matrix) @ model.array(inverse)
            assert np.array_equal(product, np.eye(len(product)))


def test_every_source_is_checked_above():
    kinds = {source.kind for sources in SOURCES.values() for source in sources.values()}
    functions = set(given.__all__) - {"pca", "symmetric_near", "roundoff"}
    methods = {f"pca.{name}" for name, _ in inspect.getmembers(given.pca) if not name.startswith("_")}
    assert kinds == functions | methods


@pytest.mark.parametrize(
    "sources",
    [
        {"x": given.roundoff()},
        {"x": Drawn("a new kind", ("d",))},
        {"x": Drawn("yet another", ("d",))},
        {"x": replace(given.unit_vector(), options={"or_zero": True})},
        {"S": given.matrix(), "x": given.spectrum()},
        {"X": given.matrix("d", "n"), "x": given.eigenvalues()},
        {"X": given.matrix("d", "n"), "x": given.pca(by_svd).axes()},
        {"X": given.linear_map(), "x": given.pca(by_svd, center=False).axes()},
        {"X": given.cloud(), "x": given.pca(by_svd).ratios()},
        {"X": given.cloud(), "t": given.share(), "x": given.pca(by_svd, keep="t").axes()},
        {"X": given.cloud(), "t": given.share(), "x": given.pca(by_svd, keep="t").singular_values()},
        {"X": given.cloud(), "y": given.vector(), "x": given.pca(by_svd).scores("y")},
        {"X": given.cloud(), "y": given.number(), "x": given.pca(by_svd).reconstruction("y")},
        {"X": given.cloud(), "y": lambda X: X[:1], "x": given.pca(by_svd).scores("y")},
        {"X": given.cloud(), "y": lambda X: X.T, "x": given.pca(by_svd).scores("y")},
        {"X": given.cloud(), "y": lambda X: X[:, None], "x": given.pca(by_svd).scores("y")},
        {"X": given.cloud(), "y": lambda X: X[:, :, None], "x": given.pca(by_svd).scores("y")},
        {"y": st.just([1, 2]), "x": given.perturbation("y")},
        {"y": st.just([1, 2]), "E": given.perturbation("y"), "x": given.perturbation("E")},
        {"A": given.matrix(), "S": lambda A: A, "x": given.spectrum()},
    ],
)
def test_nothing_is_assumed_of_what_is_not_listed(sources):
    assert isinstance(Assumptions(theorem_of(**sources).arguments, backwards=False).values["x"], Unknown)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("numbers", "t ≠ 0; s > 0; s < 1; p > 0; −1 ≤ b; b ≤ 1"),
        ("counts", "1 ≤ k; k < min(d, n); 1 ≤ j; j ≤ d; 1 ≤ i; i < n"),
        ("nested counts", "1 ≤ k; k < n; 1 ≤ j; j ≤ d; j ≤ n; j ≤ k"),
        (
            "pca about the origin",
            "m is 0; λ ≥ 0; λ descends; QᵀQ = I; "
            "the scatter matrix of X is Q·diag(λ)·Qᵀ, by the spectral theorem; "
            "the columns of Q span the deviations of X; c is the number of axes kept; 2 ≤ n; "
            "v is λ/(n − 1); s is √λ; "
            "Y is Qᵀ(x − m) for each sample x; "
            "R is m + QQᵀ(x − m) for each sample x",
        ),
        ("proper frame", "U has k columns; 1 ≤ k; k < d; UᵀU = I; M is symmetric"),
        (
            "semidefinite",
            "S is symmetric; lam ≥ 0; lam descends; QᵀQ = I; QQᵀ = I; "
            "S is Q·diag(lam)·Qᵀ, by the spectral theorem",
        ),
    ],
)
def test_the_assumptions_are_listed_in_words(name, words):
    assert "; ".join(kit.prove(theorem_of(**SOURCES[name])).assumptions) == words
