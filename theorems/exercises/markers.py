"""What each exercise must do. A check must pass on what is right, and fail on what is wrong."""

import ast
import runpy
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

import reference
from reference.arithmetic import FLOAT64
from reference.search import search
from theorems import kit
from theorems.exercises.probes import (
    EXAMPLES,
    NotYet,
    accepts,
    claim_in,
    computes,
    has_witness,
    holds,
    rejects,
    require,
    theorem_in,
)
from theorems.kit import sampling, shown
from theorems.specimens import CROSS, TRI, G, columns, rational

_OUTPUTS = ("components", "explained_variance", "mean", "scores")


def refutes_a_claim(path: Path) -> None:
    claim = claim_in(path)
    holds(claim)
    values = kit.worked_example(claim).values
    require({"S", "u"} <= values.keys(), "Keep the inputs S and u.")
    S, u = values["S"], values["u"]
    require((S == S.T).all() and (S > 0).all(), "S must be symmetric, and its entries positive.")
    require(u @ S @ u < 0, f"Here uᵀSu is {shown(u @ S @ u)}, which is not negative.")


def supplies_a_hypothesis(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    rejects(claim, "an axis that is a little too long", x=[3, 4], u=["0.603", "0.804"])
    computes(claim, 121, 25, x=[3, 4], u=[1, 2])

    def is_close(inputs: dict[str, Any]) -> bool | None:
        values = kit.attempt(claim, inputs, FLOAT64).values
        x, u = values["x"], values["u"]
        return bool(2 * (x @ u) ** 2 > x @ x and np.count_nonzero(u) > 1) or None

    near = search(sampling.examples(claim.arguments, sampling.SMALL, planted=True), is_close, shrinks=0).found
    require(near is not None, "The hypothesis is too strong: no slanting axis comes near the bound.")


def writes_a_witness(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    rejects(claim, "a matrix that is not symmetric", S=[[1, 2], [3, 4]], x=[1, 0], y=[0, 1])
    has_witness(claim, computes(claim, 3, 2, S=[[1, 2], [3, 4]], x=[1, 0], y=[0, 1]))


def tightens_a_bound(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    for d in 2, 3, 4, 5, 6, 23:
        X = np.eye(d, dtype=int)
        accepts(claim, f"a round cloud in {d} dimensions", X=X, lam=[1] * d)
        too_small = [1 - Fraction(1, 10**9)] * d
        what = f"a λ₁ below that of the round cloud in {d} dimensions, so the bound has room to spare"
        rejects(claim, what, X=X, lam=too_small)


def chooses_a_scale(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    computes(claim, 3, 0, X=[[1, 2, 6]], m=[2])
    for power in (-60, 0, 60):
        X = rational([["0.1", "0.2", "0.7"]]) * Fraction(2) ** power
        what = f"a mean that is wrong in its tenth digit, for data near {2.0**power:.0e}"
        rejects(claim, what, FLOAT64, X=X, m=X.sum(axis=1) / 3 * (1 + Fraction(1, 10**10)))


def strengthens_a_check(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    for X, stretch in (G, Fraction(3, 2)), (CROSS, 2):  # the root of λ₁/λ₂
        (first, second), (q1, q2) = X.eigenvalues[:2], X.components[:2]
        impostors = {
            "the trace in place of λ₁": (X.eigenvalues.sum(), q1),
            "the zero vector in place of q₁": (first, 0 * q1),
            "a q₁ of length 2": (first, 2 * q1),
            "the second eigenvector in place of the first": (first, q2),
            "the second eigenpair in place of the first": (second, q2),
            "a long second eigenvector that scores λ₁": (first, stretch * q2),
        }
        data = {"X": X, "u": X.components[-1]}
        accepts(claim, "the true eigenpair", **data, top=first, q=q1)
        accepts(claim, "−q₁, which is as good as q₁", **data, top=first, q=-q1)
        for what, (top, q) in impostors.items():
            rejects(claim, what, **data, top=top, q=q)


def finds_the_hard_input(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim, "exact")
    accepts(claim, "tame data in float64", FLOAT64, X=[["0.1", "0.2", "0.7"], ["-0.3", "0.9", "1.1"]])
    rejects(claim, "data far from the origin in float64", FLOAT64, X=[[10**9, 10**9 + 1, 10**9 + 3]])
    step = computes(claim, 14, 14, X=[[1, 2, 6]])
    failure = kit.run(claim, "float64", shrinks=0).failure
    is_broken = failure is not None and failure.step == step
    require(is_broken, "The identity does not yet fail in float64: its inputs are too tame.")


def writes_a_theorem(path: Path) -> None:
    claim = theorem_in(path)
    holds(claim)
    for X in CROSS, TRI, G:
        total = 2 * len(X.X) * X.eigenvalues.sum()
        accepts(claim, "centred data", X=X)
        computes(claim, total, total, X=X)
    step = computes(claim, 8, 40, X=columns([2, 1], [2, -1]))
    rejects(claim, "data that are not centred", X=columns([2, 1], [2, -1]))
    require(claim.inputs is not None, "It has no worked example.")
    has_witness(claim, step)
    require(bool(claim.sections.get("Proof")), 'The docstring has no paragraph that begins "Proof."')


def passes_the_audit(path: Path) -> None:
    nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    borrowed = {name.partition(".")[0] for name in imported} & {"reference", "theorems", "sklearn"}
    require(not borrowed, f"Write it with NumPy, and not with {', '.join(borrowed)}.")
    fit = runpy.run_path(str(path)).get("fit")
    if fit is None:
        raise NotYet("It must define fit(X, k).")

    def candidate(X: Any, k: int) -> reference.Candidate:
        outputs = fit(X, k)
        if not isinstance(outputs, dict) or any(outputs.get(name) is None for name in _OUTPUTS):
            raise ValueError(f"fit must return a dict with {', '.join(_OUTPUTS)}")
        return reference.Candidate(**{name: outputs[name] for name in _OUTPUTS}, precision="float64")

    X = G.X.astype(float) + 1
    report = reference.check(X, candidate(X.copy(), 2), n_components=2)
    require(report.ok, f"{report}\nThat was for k = 2 and X = {X.tolist()}.")
    audit = reference.audit(candidate, examples=EXAMPLES)
    require(audit.ok, str(audit))
