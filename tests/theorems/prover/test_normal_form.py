"""Random expressions: each normal form has the value of its expression, and each sign that is claimed."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from reference.arithmetic import EXACT, Irrational
from reference.minimal import by_svd
from tests.theorems.prover.evaluation import SHAPES, Model, sign, theorem_of
from theorems import given, notation
from theorems.kit.sampling import allows, draw
from theorems.prover.assumptions import Assumptions
from theorems.prover.bodies import Translator
from theorems.prover.functions import on_symbols
from theorems.prover.normal_form import bound_in
from theorems.prover.outcomes import Stop
from theorems.prover.symbols import Symbol

SCENES = {
    "free": {"X": given.matrix("d", "n"), "A": given.matrix(), "x": given.vector(), "y": given.vector("n")},
    "spectral": {
        "S": given.symmetric(),
        "lam": given.spectrum(),
        "Q": given.eigenbasis(),
        "k": given.count("d", proper=False),
        "u": given.unit_vector(),
        "T": given.symmetric(),
    },
    "frames": {
        "X": given.data(),
        "sigma": given.singular_values(),
        "V": given.singular_vectors(),
        "k": given.count("d"),
        "U": given.frame(width="k"),
        "W": given.frame(),
        "p": given.positive("d"),
    },
    "pca": {
        "X": given.cloud(varying=True),
        "Q": given.pca(by_svd).axes(),
        "r": given.pca(by_svd).ratios(),
        "v": given.pca(by_svd).variances(),
        "k": given.count(proper=False),
        "t": given.number(),
    },
}

# Each is given two earlier values, and a size or a count k.
OPERATIONS = [
    lambda a, b, k: a + b,
    lambda a, b, k: a - b,
    lambda a, b, k: a * b,
    lambda a, b, k: a / b,
    lambda a, b, k: a @ b,
    lambda a, b, k: a.T @ b,
    lambda a, b, k: a @ b.T,
    lambda a, b, k: a.T,
    lambda a, b, k: -a,
    lambda a, b, k: a**2,
    lambda a, b, k: a**3,
    lambda a, b, k: 2 * a**-1,
    lambda a, b, k: 1 - a * Fraction(2, 3),
    lambda a, b, k: a * (k - 1),
    lambda a, b, k: abs(a),
    lambda a, b, k: np.sum(a),
    lambda a, b, k: a.max(),
    lambda a, b, k: a - min(a),
    lambda a, b, k: sum(a),
    lambda a, b, k: a.sum(axis=-1),
    lambda a, b, k: a.mean(axis=0),
    lambda a, b, k: a - np.mean(a, axis=-1, keepdims=True),
    lambda a, b, k: np.sum(np.abs(a), keepdims=True),
    lambda a, b, k: a.copy().sum(axis=0, keepdims=True),
    lambda a, b, k: len(a) - b,
    lambda a, b, k: a[0] - a,
    lambda a, b, k: a[-1],
    lambda a, b, k: a[1],
    lambda a, b, k: a[k - 1] - a[k:],
    lambda a, b, k: a[:k, None] - a[k - 1 :],
    lambda a, b, k: a[k],
    lambda a, b, k: a[:k],
    lambda a, b, k: a[k:],
    lambda a, b, k: a[1:],
    lambda a, b, k: a[:-1],
    lambda a, b, k: a[: k + 1],
    lambda a, b, k: a[:, :k],
    lambda a, b, k: a[:, k - 1 :],
    lambda a, b, k: a[:, :1],
    lambda a, b, k: a[:, 0],
    lambda a, b, k: a.reshape(-1, 1),
    lambda a, b, k: a.reshape(1, -1),
    lambda a, b, k: notation.norm2(a),
    lambda a, b, k: notation.norm2(a, axis=0),
    lambda a, b, k: notation.sqrt(a * a),
    lambda a, b, k: notation.dot(a, b),
    lambda a, b, k: notation.outer(a, b),
    lambda a, b, k: notation.diag(a),
    lambda a, b, k: notation.trace(a),
    lambda a, b, k: notation.centred(a),
    lambda a, b, k: notation.inverse(a),
    lambda a, b, k: notation.identity(len(a)) * k,
]
MOST_TERMS, MOST_SUMS = 8, 4  # beyond these, the plain loops are slow


def models_of(name, theorem, assumptions, seed):
    for d, n in SHAPES:
        if allows(theorem.arguments, d, n):
            yield Model(theorem, assumptions, d, n, seed)
        elif name == "free":  # one sample, which no source draws but every proof must cover
            inputs = draw(theorem.arguments, d, 2, seed)
            inputs |= {"X": inputs["X"][:, :1], "y": [3]}
            yield Model(theorem, assumptions, d, n, seed, inputs)


def check_expressions(name, seed, count):
    """Grow a pool of expressions, each on symbols and on several exact inputs. Returns how many."""
    theorem, random, checked = theorem_of(**SCENES[name]), Random(seed), 0
    assumptions = Assumptions(theorem.arguments, backwards=False)
    translate = Translator(on_symbols(assumptions.context))
    models = list(models_of(name, theorem, assumptions, seed))
    pool = [(assumptions.values[x], [model.values[x] for model in models]) for x in SCENES[name] if x != "k"]
    k, ks = assumptions.values.get("k", 1), [model.values.get("k", 1) for model in models]
    for _ in range(count):
        operation, symbol = random.choice(OPERATIONS), None
        (a, a_values), (b, b_values) = (random.choice(pool[: random.choice([6, None])]) for _ in range(2))
        with suppress(Stop, IndexError):
            symbol = translate(operation, "")(a, b, k)
        if not isinstance(symbol, Symbol) or symbol.ndim > 2 or len(symbol.terms) > MOST_TERMS:
            continue
        if any(len(bound_in(term)) > MOST_SUMS for term in symbol.terms):
            continue
        values, signs = [], symbol.signs()
        with suppress(Irrational):
            for model, *operands in zip(models, a_values, b_values, ks, strict=True):
                value = EXACT.array(operation(*map(np.asarray, operands[:2]), operands[2]))
                assert np.array_equal(model.array(symbol), value), (
                    name,
                    seed,
                    operation.__code__.co_firstlineno,
                )
                assert set(map(sign, value.flat)) <= signs
                assert not (symbol.is_zero() and value.any())
                values.append(value)
            pool.append((symbol, values))
            checked += 1
    return checked


@pytest.mark.parametrize("name", SCENES)
def test_each_normal_form_has_the_value_and_the_sign_of_its_expression(name):
    assert check_expressions(name, 0, 150) > 30
