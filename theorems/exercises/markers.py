"""What each exercise must do. A check must pass on what is right, and fail on what is wrong."""

import ast
import runpy
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

import reference
from reference.arithmetic import EXACT, FLOAT64, Arithmetic
from reference.search import search
from theorems import kit
from theorems.kit import Claim, Theorem, Trial, arguments, shown
from theorems.specimens import CROSS, Q1, Q2, TRI, G, columns, rational

_EXAMPLES = 40
_OUTPUTS = ("components", "explained_variance", "mean", "scores")


class NotYet(Exception):
    """Why an exercise is not done."""


def refutes_a_claim(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    values = kit.worked_example(claim).values
    _require({"S", "u"} <= values.keys(), "Keep the inputs S and u.")
    S, u = values["S"], values["u"]
    _require((S == S.T).all() and (S > 0).all(), "S must be symmetric, and its entries positive.")
    _require(u @ S @ u < 0, f"Here uᵀSu is {shown(u @ S @ u)}, which is not negative.")


def supplies_a_hypothesis(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    _rejects(claim, "an axis that is a little too long", x=[3, 4], u=["0.603", "0.804"])

    def is_close(inputs: dict[str, Any]) -> bool | None:
        values = kit.attempt(claim, inputs).values
        x, u = values["x"], values["u"]
        return bool(2 * (x @ u) ** 2 > x @ x) or None

    near = search(arguments.examples(claim.arguments), is_close, shrinks=0).found
    _require(near is not None, "The hypothesis is too strong: no example comes near the bound.")


def writes_a_witness(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    _rejects(claim, "a matrix that is not symmetric", S=[[1, 2], [3, 4]], x=[1, 0], y=[0, 1])
    _has_witness(claim)


def tightens_a_bound(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    for d in range(2, 7):
        X = np.eye(d, dtype=int)
        _accepts(claim, f"a round cloud in {d} dimensions", X=X, lam=[1] * d)
        too_small = [1 - Fraction(1, 10**9)] + [1] * (d - 1)
        what = f"a λ₁ below that of the round cloud in {d} dimensions, so the bound has room to spare"
        _rejects(claim, what, X=X, lam=too_small)


def chooses_a_scale(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    for power in (-60, 0, 60):
        X = rational([["0.1", "0.2", "0.7"]]) * Fraction(2) ** power
        what = f"a mean that is wrong in its tenth digit, for data near {2.0**power:.0e}"
        _rejects(claim, what, FLOAT64, X=X, m=X.sum(axis=1) / 3 * (1 + Fraction(1, 10**10)))


def strengthens_a_check(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    impostors = {
        "the trace in place of λ₁": (504, Q1),
        "the zero vector in place of q₁": (324, 0 * Q1),
        "a q₁ of length 2": (324, 2 * Q1),
        "the second eigenvector in place of the first": (324, Q2),
        "the second eigenpair in place of the first": (144, Q2),
        "a long second eigenvector that scores λ₁": (324, Q2 * 3 / 2),
    }
    right = {"X": G, "u": G.components[2], "top": 324, "q": Q1}
    _accepts(claim, "the true eigenpair", **right)
    for what, (top, q) in impostors.items():
        _rejects(claim, what, **right | {"top": top, "q": q})


def finds_the_hard_input(path: Path) -> None:
    claim = _claim(path)
    _holds(claim, "exact")
    _accepts(claim, "tame data in float64", FLOAT64, X=[["0.1", "0.2", "0.7"], ["-0.3", "0.9", "1.1"]])
    _rejects(claim, "data far from the origin in float64", FLOAT64, X=[[10**9, 10**9 + 1, 10**9 + 3]])
    failure = kit.run(claim, "float64", shrinks=0).failure
    _require(bool(failure and failure.step), "The check still passes in float64: its inputs are too tame.")


def writes_a_theorem(path: Path) -> None:
    claim = _claim(path)
    _holds(claim)
    for X in CROSS, TRI, G:
        total = 2 * len(X.X) * X.eigenvalues.sum()
        verdicts = _accepts(claim, "centred data", X=X).verdicts
        computed = any(
            np.all(verdict.left == total) and np.all(verdict.right == total) for verdict in verdicts
        )
        _require(computed, f"For X = {shown(X.X.T)}, no step has the claim's two sides, which are {total}.")
    _rejects(claim, "data that are not centred", X=columns([2, 1], [2, -1]))
    _require(claim.inputs is not None, "It has no worked example.")
    _has_witness(claim)


def passes_the_audit(path: Path) -> None:
    nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    borrowed = {name.partition(".")[0] for name in imported} & {"reference", "theorems", "sklearn"}
    _require(not borrowed, f"Write it with NumPy, and not with {', '.join(borrowed)}.")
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
    _require(report.ok, f"{report}\nThat was for k = 2 and X = {X.tolist()}.")
    audit = reference.audit(candidate, examples=_EXAMPLES)
    _require(audit.ok, str(audit))


def _claim(path: Path) -> Claim:
    claims = kit.load(path)
    _require(len(claims) == 1, "The file must hold just one theorem or pitfall.")
    return claims[0]


def _holds(claim: Claim, *arithmetics: str) -> None:
    for arithmetic in arithmetics or [
        name for name in ("exact", "float64") if name in kit.arithmetics(claim)
    ]:
        if failure := kit.run(claim, arithmetic, examples=_EXAMPLES, shrinks=60).failure:
            step = f', at the step "{failure.step}"' * bool(failure.step)
            inputs = "".join(f"\n  {name} = {shown(value)}" for name, value in (failure.inputs or {}).items())
            raise NotYet(
                f"In {arithmetic} arithmetic it fails on {failure.where}{step}: {failure.problem}.{inputs}"
            )


def _accepts(claim: Claim, what: str, arithmetic: Arithmetic = EXACT, /, **inputs: Any) -> Trial:
    trial = kit.attempt(claim, inputs, arithmetic)
    _require(not trial.problem, f"Your check fails on {what}: {trial.problem}.")
    return trial


def _rejects(claim: Claim, what: str, arithmetic: Arithmetic = EXACT, /, **inputs: Any) -> None:
    """A step must be false. To crash is not to reject."""
    trial = kit.attempt(claim, inputs, arithmetic)
    _require(bool(trial.problem), f"Your check is too weak: it accepts {what}.")
    _require(bool(trial.step), f"Your check could not judge {what}: {trial.problem}.")


def _has_witness(claim: Claim) -> None:
    witnesses = claim.witnesses if isinstance(claim, Theorem) else []
    drops = any(witness.sides is not None and not witness.instead for witness in witnesses)
    _require(drops, "It has no witness that changes the inputs and states both sides.")


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise NotYet(otherwise)
