"""What is proved and what is not, in pairs: a true step, and beside it false ones that look like it."""

from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import strategies as st

from reference.minimal import by_eigenvectors, by_svd
from theorems import given, kit
from theorems.kit import at_most, equal, less, precedes
from theorems.kit.arguments import parameters
from theorems.notation import (
    centred,
    diag,
    exactly,
    fl,
    identity,
    inverse,
    length,
    mean,
    norm2,
    outer,
    rounding_error,
    size,
    slack_of,
    sqrt,
    trace,
    turn,
)
from theorems.spectra import norm

SOURCES = {
    "X": given.data(),
    "Y": given.data(),
    "sigma": given.singular_values(),
    "V": given.singular_vectors(),
    "mu": given.eigenvalues(),
    "P": given.eigenvectors(),
    "S": given.symmetric(),
    "T": given.symmetric(),
    "lam": given.spectrum(),
    "Q": given.eigenbasis(),
    "B": given.positive_definite(),
    "A": given.matrix(),
    "R": given.orthogonal(),
    "U": given.frame(),
    "W": given.frame(),
    "C": given.cloud(),
    "axes": given.pca(by_svd, "C").axes(),
    "others": given.pca(by_eigenvectors, "C").axes(),
    "v": given.pca(by_svd, "C").variances(),
    "F": given.data(full_rank=True),
    "phi": given.eigenvalues("F"),
    "E": given.data(centred=True),
    "scores": given.pca(by_svd, "E").scores(),
    "M": given.symmetric(full_rank=True),
    "H": given.semidefinite(),
    "long": given.vector("n").at_least(n=3),
    "s": given.share(),
    "falling": given.descending("d"),
    "i": given.count(),
    "k": given.count("d"),
    "j": given.count("d", proper=False),
    "order": given.permutation(),
    "x": given.vector(),
    "y": given.vector("n"),
    "u": given.unit_vector(),
    "p": given.positive("d"),
    "t": given.number(),
    "b": given.between(),
    "eps": given.roundoff(),
    "own": st.integers(),
}


def outcomes(*makers, uses=()):
    """Of a theorem that yields one step for each function, and is given only what those name."""
    names = {name for make in makers for name in parameters(make)}
    names |= {getattr(SOURCES[name], "of", None) for name in names}
    needs = tuple((make, tuple(parameters(make))) for make in makers)

    def steps(values):
        for make, wanted in needs:
            yield make(*[values[name] for name in wanted])

    arguments = [name for name in SOURCES if name in names]
    body = eval(
        f"lambda {', '.join(arguments)}: steps({{{', '.join(f'{x!r}: {x}' for x in arguments)}}})",
        {"steps": steps},
    )
    return kit.prove(kit.theorem(uses=uses, **{name: SOURCES[name] for name in arguments})(body)).steps


def line_of(make):
    return f"line {make.__code__.co_firstlineno}"


# fmt: off
TRUE = [
    lambda u: equal("", length(u), 1),
    lambda x: equal("", 2 * length(x), length(-2 * x)),
    lambda p: equal("", sqrt(p**2), +p),
    lambda b: equal("", sum(b**i for i in range(3)) * (b - 1), b**3 - 1),
    lambda x: equal("", mean(x), sum(x) * Fraction(1, len(x))),
    lambda X, u: equal("", u @ X @ X.T @ u, norm2(X.T @ u)),
    lambda X, mu: equal("", norm2(X), sum(mu)),
    lambda X, mu, sigma: equal("", norm2(X), sum(sigma**2)),
    lambda X, mu, sigma: equal("", norm2(X), sum(mu)),
    lambda A, S: equal("", trace(A @ S @ A.T @ S), trace(S @ A.T @ S @ A)),
    lambda A: equal("", trace(A @ A) * trace(A @ A @ A), trace(A.T @ A.T @ A.T) * trace(A @ A)),
    lambda S: equal("", S, S.T),
    lambda U: equal("", norm2(U), len(U.T)),
    lambda U: equal("", U.T @ U, identity(len(U.T))),
    lambda R, x: equal("", inverse(R) @ R @ x, R @ R.T @ x),
    lambda B, x: equal("", inverse(B) @ B @ x, x),
    lambda C: equal("", centred(C).sum(axis=1), 0),
    lambda C, axes: equal("", axes @ (axes.T @ centred(C)), centred(C)),
    lambda C, v: equal("", sum(v) * (len(C.T) - 1), norm2(centred(C))),
    lambda X, order: equal("", X[:, order] @ X[:, order].T, X @ X.T),
    lambda y, order: equal("", mean(y[order]) * len(order), sum(y)),
    lambda x: equal("", x[0] + sum(x[1:]), sum(x)),
    lambda x, k: equal("", sum(x[: k + 1]), sum(x[:k]) + x[k]),
    lambda x, k: equal("", x[k:][0], x[k]),
    lambda x, k: equal("", x[:k][-1], x[k - 1]),
    lambda x, k: equal("", x[1:][k - 1], x[k]),
    lambda Q, k: equal("", Q[:, :k].T @ Q[:, k:], 0),
    lambda Q, k: equal("", Q[:, 0] @ Q[:, k], 0),
    lambda Q, k: equal("", Q[:, k - 1] @ Q[:, 0], Q[:, 0] @ Q[:, k - 1]),
    lambda Q, k: equal("", norm2(turn(Q, k - 1, k)), len(Q)),
    lambda x: equal("", norm2(x / length(x)), 1),
    lambda x, t: equal("", x / t * t, x),
    lambda x, p: equal("", x / p * p, x),
    lambda p, k: equal("", p[k:] / p[k:], 1),
    lambda x, t: equal("", 1 / (1 / norm2(x) + t**2) * (1 + t**2 * norm2(x)), norm2(x)),
    lambda x: equal("", 1 / norm2(x) ** 2 * norm2(x), 1 / norm2(x)),
    lambda x: equal("", abs(x) ** 2, x * x, abs(x).sum(axis=0) * size(x) + norm(outer(x, x))),
    lambda X: equal("", np.trace(np.dot(X, np.transpose(X))), np.sum(X * X) * Fraction(2, 2)),
    lambda x: at_most("", 0, x**2),
    lambda x: at_most("", x.min(), x),
    lambda x: at_most("", x, max(x)),
    lambda x: less("", 0, norm2(x)),
    lambda p: less("", 0, sum(p)),
    lambda p, k: less("", 0, sum(p[k:])),
    lambda t: less("", 0, t**2),
    lambda t: less("", -(t**2), abs(t)),
    lambda b: at_most("", b**2, 1, slack=(1 - b) * (1 + b)),
    lambda x, k: less("", k, len(x)),
    lambda x: at_most("", 1, len(x)),
    lambda lam: at_most("", lam, lam[0]),
    lambda lam: at_most("", lam[-1], lam),
    lambda lam, k: at_most("", lam[k:], lam[k - 1]),
    lambda sigma: at_most("", sigma**2, sigma[0] ** 2),
    lambda v: at_most("", 3 * v, 3 * v[0]),
    lambda x, u: at_most("", (x @ u) ** 2, norm2(x), slack=norm2(x - u * (x @ u))),
    lambda X: precedes("", 0, X @ X.T, factor=X.T),
    lambda S, lam, Q: precedes("", S, identity(len(S)) * lam[0], factor=Q.T, weights=lam[0] - lam),
    lambda A: precedes("", A, A.T),
    lambda s: less("", s**2, s, slack=s * (1 - s)),
    lambda long: equal("", long[2], long[2]),
    lambda F: at_most("", *F.shape),
    lambda phi: less("", 0, phi),
    lambda phi: at_most("", phi**2, phi[0] ** 2),
    lambda M: equal("", inverse(M) @ M, identity(len(M))),
    lambda H: at_most("", 0, trace(H)),
    lambda falling: at_most("", falling[-1] ** 3, falling**3),
    lambda v, i: at_most("", v[i], v[i - 1]),
    lambda E, scores: equal("", scores.sum(axis=1), 0),
    lambda y, order: equal("", (0 * y + 1)[order], 1),
    lambda R: equal("", inverse(R.T), R),
    lambda C, axes, x: equal("", x @ axes @ axes.T @ centred(C), x @ centred(C)),
    lambda S, lam, X, mu, C, v: equal("", trace(S) + norm2(X), sum(lam) + sum(mu)),
    lambda B, S, lam: equal("", trace(S), sum(lam)),
    lambda V, X, sigma, mu, P: equal("", X @ X.T @ V @ V.T, P * mu @ P.T),
]

FALSE = [
    lambda u: equal("", length(u), -1),
    lambda t: equal("", sqrt(t**2), t),
    lambda x: equal("", 4 * length(x), length(2 * x)),
    lambda u: less("", length(u), 1),
    lambda x: equal("", sum(x**0), 1),
    lambda x: equal("", mean(x), sum(x) * Fraction(len(x))),
    # Two inputs are two arrays, and two frames or counts have sizes of their own.
    lambda X, Y: equal("", X, Y),
    lambda S, T: equal("", S @ T, T @ S),
    lambda A: equal("", A, A.T),
    lambda U, W: equal("", norm2(U), norm2(W)),
    lambda U, W: equal("", U @ U.T, W @ W.T),
    lambda k, j: at_most("", k, j),
    lambda V, P: equal("", V, P),
    lambda axes, others: equal("", axes, others),
    lambda X, order: equal("", X[:, order], X),
    # A rewrite assumes no more than its source draws.
    lambda U: equal("", U @ U.T, identity(len(U))),
    lambda U: less("", len(U.T), len(U)),
    lambda axes: equal("", axes @ axes.T, identity(len(axes))),
    lambda axes: equal("", norm2(axes), len(axes)),
    lambda C, axes: equal("", axes @ (axes.T @ C), C),
    lambda X: equal("", X.sum(axis=1), 0),
    lambda X, mu, P: equal("", X.T @ X, P * mu @ P.T),
    lambda Q, k: equal("", Q[:, :k] @ Q[:, :k].T, identity(len(Q))),
    lambda Q, k: equal("", Q[:k].T @ Q[:k], identity(len(Q))),
    lambda u: equal("", sum(u**4), 1),
    lambda u, x: equal("", sum(u * u * x), sum(x)),
    lambda u, k: equal("", norm2(u[:k]), 1),
    lambda lam: at_most("", 0, lam),
    lambda mu: less("", 0, mu[0]),
    lambda X: less("", 0, norm2(X)),
    lambda x: less("", 0, x**2),
    lambda t: less("", 0, t),
    lambda b: less("", b, 1),
    lambda S: equal("", inverse(S) @ S, identity(len(S))),
    lambda U: equal("", inverse(U @ U.T), identity(len(U))),
    # Symbols do not round, and scales are not sides.
    lambda eps: equal("", eps, 0),
    lambda x: equal("", rounding_error(x @ x, exactly(x) @ exactly(x)), 0),
    lambda x: equal("", fl(x), x),
    lambda x: equal("", size(x) ** 2, norm2(x)),
    lambda x: equal("", x * 0.1 * 10, x),
    lambda: equal("", 1 / 3 * 3, 1),
    lambda own: equal("", own, 0),
    lambda x: equal("", x, 0, 10**99),
    # Division by what may be 0, and the root of what may be negative.
    lambda x: equal("", x / x, 1),
    lambda X: equal("", norm2(X) / norm2(X), 1),
    lambda mu: equal("", mu[0] ** -1 * mu[0], 1),
    lambda lam, k: equal("", (lam[k - 1] - lam[k]) / (lam[k - 1] - lam[k]), 1),
    lambda x: equal("", (len(x) - 1) / (len(x) - 1), 1),
    lambda y: equal("", (len(y) - 1) / (len(y) - 1), 1),
    lambda p: equal("", sum(p[1:]) / sum(p[1:]), 1),
    lambda t: equal("", 0 * t / (t - t), 0),
    lambda t: equal("", (t + 1) / (t + 1), 1),
    lambda t: less("", 0, 1 / t),
    lambda t: equal("", sqrt(t) ** 2, t),
    lambda t: equal("", sqrt(t**2), t),
    lambda t: equal("", abs(t), t),
    lambda t: equal("", t ** Fraction(3, 2), t),
    lambda t, k: equal("", t ** (k + 1), t),
    lambda x: equal("", 1 / norm2(x), 1 / (2 * norm2(x))),
    lambda x, t: equal("", norm2(x) / (norm2(x) + t**2), 1),
    # An index that may not exist, or two that may coincide.
    lambda x: equal("", x[1], x[1]),
    lambda x, j: equal("", x[j], x[j]),
    lambda x, j: equal("", x[j - 2], x[j - 2]),
    lambda x: equal("", x[-2], x[-2]),
    lambda x: equal("", len(x[:2]), 2),
    lambda x, j: equal("", len(x[: j + 1]), j + 1),
    lambda x, j, k: equal("", len(x[k:j]), j - k),
    lambda x: equal("", x[::2], x),
    lambda x: equal("", x[::-1], x),
    lambda x: equal("", x[True], x[0]),
    lambda x, k: equal("", x[k:][k - 1], x[k - 1]),
    lambda Q: equal("", Q[:, 0] @ Q[:, -1], 0),
    lambda Q, k: equal("", Q[:, 0] @ Q[:, k - 1], 0),
    lambda Q, k: equal("", Q[:, 0] @ Q[:, k - 1], 1),
    lambda Q, k: equal("", Q[:, k] @ Q[:, -1], 0),
    lambda Q, k, j: equal("", Q[:, :k].T @ Q[:, j:], 0),
    lambda Q, k: equal("", Q[:, : k + 1].T @ Q[:, k:], 0),
    lambda p: less("", 0, sum(p[1:])),
    lambda X: equal("", norm2(0 * sum(X[1:]) + 1), len(X.T)),
    lambda x: less("", 1, len(x)),
    lambda y: less("", 1, len(y)),
    lambda long: less("", 3, len(long)),
    lambda F: less("", *F.shape),
    lambda y, v: less("", 2, len(y)),
    lambda y, axes: less("", 1, len(y)),
    lambda s: less("", 2 * s, 1),
    lambda H: less("", 0, trace(H)),
    lambda x: at_most("", x[1:].min(), x[1:].max()),
    lambda x: at_most("", x.max(), x),
    lambda x: at_most("", x, x.min()),
    lambda x: at_most("", 0, x.max()),
    lambda x, k: at_most("", x, x[:k].max()),
    lambda A: at_most("", A.max(axis=0), A.min()),
    # Order.
    lambda lam: less("", lam[-1], lam[0]),
    lambda lam: at_most("", lam[0], lam),
    lambda lam, k: at_most("", lam, lam[k]),
    lambda lam, k: at_most("", lam[k], lam),
    lambda lam, k, j: at_most("", lam[k], lam[j - 1]),
    lambda lam: at_most("", lam**2, lam[0] ** 2),
    lambda lam, t: at_most("", t * lam, t * lam[0]),
    lambda lam: at_most("", 2 * lam, 3 * lam[0]),
    lambda lam: at_most("", 3 * lam, 2 * lam[0]),
    lambda lam, mu: at_most("", mu, lam[0]),
    lambda sigma: at_most("", sigma, sigma[0] ** 2),
    lambda sigma: at_most("", sigma**2, sigma[0]),
    lambda x: at_most("", x, x[0]),
    lambda lam: at_most("", lam[:, None], lam[None, :]),
    # Sizes are types.
    lambda X: equal("", *X.shape),
    lambda x, y: equal("", x + y, y + x),
    lambda x, y: equal("", x @ y, y @ x),
    lambda X: equal("", trace(X), trace(X.T)),
    lambda X: equal("", diag(X), diag(X.T)),
    lambda x: equal("", x[:, None], x),
    lambda x: equal("", x[:, None] * 0, x * 0),
    lambda x, k: equal("", x[:k] * 0, x[k:] * 0),
    lambda x: equal("", trace(identity(len(x) - 2)), len(x) - 2),
    # A slack must be the difference, and its sign must be plain.
    lambda x: at_most("", norm2(x), 0, slack=norm2(x)),
    lambda x: at_most("", norm2(x), 0, slack=-norm2(x)),
    lambda x: at_most("", 1, 0, slack=x[1:] * 0 - 1),
    lambda x, u: at_most("", 0, x @ u, slack=x @ u),
    lambda x: at_most("", 0, x**3),
    lambda A: at_most("", 0, A * A.T),
    lambda A: at_most("", 0, A @ A),
    lambda x: at_most("", 0, outer(x, x)),
    lambda x, u: less("", (x @ u) ** 2, norm2(x), slack=norm2(x - u * (x @ u))),
    lambda x: equal("", 0, norm2(x), slack=norm2(x)),
    lambda p: less("", 0, diag(p)),
    lambda A: precedes("", 0, A @ A, factor=A),
    lambda X: precedes("", X @ X.T, 0, factor=X.T),
    lambda S, lam, Q: precedes("", 0, S, factor=Q.T, weights=lam),
    lambda A: precedes("", 0, A * A),
    lambda A: precedes("", A * 0 + 1, 1),
    lambda X: precedes("", X, X),
    lambda t: precedes("", t, t),
    lambda A, x: precedes("", 0, (A.T * outer(x, x) ** 2) @ A, factor=A, weights=outer(x, x) ** 2),
]
# fmt: on


@pytest.mark.parametrize("make", TRUE, ids=line_of)
def test_a_true_step_is_proved(make):
    [step] = outcomes(make)
    assert (step.proved, step.reason, step.leftover) == (True, "", "")


@pytest.mark.parametrize("make", FALSE, ids=line_of)
def test_a_step_that_fails_at_some_size_or_value_is_not(make):
    [step] = outcomes(make)
    assert not step.proved
    assert step.reason
    assert "raises" not in step.reason


def cauchy(x, u):
    return at_most("Cauchy", (x @ u) ** 2, norm2(x), slack=norm2(x - u * (x @ u)))


@pytest.mark.parametrize(
    ("later", "follows"),
    [
        (lambda x, u: at_most("", (x @ u) ** 2, norm2(x)), True),
        (lambda x, u: less("", (x @ u) ** 2, norm2(x) + 1), True),
        (lambda x, u: at_most("", 2 * (x @ u) ** 2, 2 * norm2(x), slack=2 * (norm2(x) - (x @ u) ** 2)), True),
        (lambda x, u: less("", (x @ u) ** 2, norm2(x)), False),
        (lambda x, u: equal("", (x @ u) ** 2, norm2(x)), False),
        (lambda x, u: at_most("", norm2(x), (x @ u) ** 2), False),
        (lambda x, u: at_most("", (x @ u) ** 2 + 1, norm2(x)), False),
    ],
)
def test_a_proved_step_is_a_fact_for_later_ones(later, follows):
    assert [step.proved for step in outcomes(cauchy, later)] == [True, follows]


def test_a_step_that_is_not_proved_is_no_fact():
    steps = outcomes(lambda t: less("a", 0, t), lambda t: at_most("b", 0, t))
    assert [step.proved for step in steps] == [False, False]


@pytest.mark.parametrize(
    ("later", "follows"),
    [
        (lambda lam, k: at_most("", 0, lam[:k][1:] - lam[k] + 1), True),
        (lambda lam, k: at_most("", 0, lam[: k + 1] - lam[k - 1] + 1), False),
        (lambda lam, k: at_most("", 0, lam - lam[k] + 1), False),
        (lambda lam, k: at_most("", 0, lam[k:] - lam[k] + 1), False),
    ],
)
def test_a_fact_holds_only_on_its_own_range(later, follows):
    steps = outcomes(lambda lam, k: at_most("a", lam[k], lam[:k]), later)
    assert [step.proved for step in steps] == [True, follows]


def top(S, lam, Q, u):
    return slack_of("top_eigenvector_maximises", "uᵀSu ≤ λ₁", S=S, lam=lam, Q=Q, u=u, v=u)


@pytest.mark.parametrize(
    ("make", "uses", "reason"),
    [
        (lambda S, lam, Q, u: at_most("", u @ S @ u, lam[0], slack=top(S, lam, Q, u)), True, ""),
        (
            lambda S, lam, Q, u: at_most("", u @ S @ u, lam[0], slack=top(S, lam, Q, u)),
            False,
            "among its `uses`",
        ),
        (
            lambda S, lam, Q, x: at_most("", x @ S @ x, lam[0], slack=top(S, lam, Q, x)),
            True,
            "of these arguments",
        ),
        (
            lambda T, lam, Q, u: at_most("", u @ T @ u, lam[0], slack=top(T, lam, Q, u)),
            True,
            "of these arguments",
        ),
    ],
)
def test_a_theorem_applies_only_where_its_proof_goes_through(make, uses, reason):
    [step] = outcomes(make, uses=["top_eigenvector_maximises"] if uses else [])
    assert (step.proved, reason in step.reason) == (not reason, True)


@pytest.mark.parametrize(
    ("make", "restates"),
    [
        (lambda U: equal("", U.T @ U, identity(len(U.T))), True),
        (lambda S, lam, Q: equal("", Q @ diag(lam) @ Q.T, S), True),
        (lambda mu: at_most("", 0, mu), True),
        (lambda C, axes, v: equal("", centred(C) @ centred(C).T / (len(C.T) - 1), axes * v @ axes.T), True),
        (lambda lam: at_most("", lam, lam[0]), True),
        (lambda U: equal("", norm2(U), len(U.T)), False),
        (lambda S, lam: equal("", trace(S), sum(lam)), False),
        (lambda X: equal("", norm2(X), trace(X @ X.T)), False),
    ],
)
def test_a_step_that_only_restates_an_assumption_is_marked(make, restates):
    [step] = outcomes(make)
    assert (step.proved, step.restates) == (True, restates)


@pytest.mark.parametrize(
    ("make", "leftover"),
    [
        (lambda A, x: equal("", x, A @ x / 2), "1/2·Σ[a<d] A[i,a]·x[a] − x[i]"),
        (lambda Q: equal("", 0, Q[:, 0] @ Q[:, -1]), "δ[0,d−1]"),
        (lambda t: at_most("", 1, t**2), "t² − 1"),
        (lambda Q, k: equal("", 0, norm2(Q[:, :k].T @ Q, axis=0)), "[i<k]"),
    ],
)
def test_what_is_left_over_is_shown(make, leftover):
    assert outcomes(make)[0].leftover == leftover


def test_a_product_that_is_too_long_is_unknown_and_so_harmless_in_a_scale():
    steps = outcomes(
        lambda x: equal("side", (norm2(x) ** 16) ** 16, 0),
        lambda x: equal("scale", x, x, (norm2(x) ** 16) ** 16),
    )
    assert [step.reason for step in steps] == ["a product is too long to expand", ""]


def test_an_expansion_that_would_not_end_is_given_up():
    with mock.patch("theorems.prover.normal_form.MOST_REWRITES", 100):
        [step] = outcomes(lambda A, x, u: equal("", (x @ A @ u + x @ u + trace(A) + 1) ** 16, 0))
    assert (step.proved, step.reason) == (False, "its expressions are too long to expand")
