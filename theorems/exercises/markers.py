"""What each exercise must do. A check must pass on what is right, and fail on what is wrong.

Each question stands under the hint for an attempt that gets it wrong. A hint names no part of the answer.
"""

import ast
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import reference
from reference.arithmetic import EXACT, FLOAT64
from reference.console.loading import load_file
from reference.inputs import Planted
from reference.inputs.orthogonal import orthonormal_rows
from theorems import kit
from theorems.exercises.probes import (
    EXAMPLES,
    NotYet,
    accepts,
    claim_in,
    computes,
    examples_of,
    hint,
    holds,
    rejects,
    require,
    theorem_in,
    witness_of,
)
from theorems.kit import Matrix, Scalar, Vector, shown
from theorems.kit.arguments import drawn
from theorems.notation import mean, turn
from theorems.specimens import CROSS, TRI, G, columns, rational

_KEEP_THE_STEP = "The step must stay the claim's own. Compare it with the sheet, in a fresh copy."
_OUTPUTS = ("components", "explained_variance", "mean", "scores")


def refutes_a_claim(path: Path) -> None:
    claim = claim_in(path)
    values = kit.worked_example(claim).values
    require({"S", "u"} <= values.keys(), "Keep the inputs S and u.")
    S, u = values["S"], values["u"]
    with hint("A counterexample must meet every hypothesis. Only its conclusion may fail."):
        require((S == S.T).all() and (S > 0).all(), "S must be symmetric, and its entries positive.")
    with hint("Write uᵀSu as a sum of terms. Which can be negative, and when do they outweigh the rest?"):
        require(u @ S @ u < 0, f"Here uᵀSu is {shown(u @ S @ u)}, which is not negative.")
    with hint("Your inputs do refute it. What is left is to state the two sides that they give."):
        holds(claim)


def supplies_a_hypothesis(path: Path) -> None:
    claim = theorem_in(path)
    with hint(_KEEP_THE_STEP):
        computes(claim, 121, 25, x=[3, 4], u=[1, 2])
        rejects(claim, "an axis that is a little too long", x=[3, 4], u=["0.603", "0.804"])
    with hint("What happens to each side when u is doubled? And when x is?"):
        holds(claim)

    def slants_and_comes_near(x: Vector, u: Vector) -> bool:
        return bool(x @ x / 2 < (x @ u) ** 2 < 0.999 * (x @ x) * (u @ u) and np.count_nonzero(u) > 1)

    with hint(
        "A hypothesis should rule out the counterexamples and little else. The direction of u did no harm."
    ):
        is_wide = any(slants_and_comes_near(values["x"], values["u"]) for values in examples_of(claim))
        require(is_wide, "The hypothesis is too strong: no slanting axis comes near the bound.")


def writes_a_witness(path: Path) -> None:
    claim = theorem_in(path)
    with hint(_KEEP_THE_STEP):
        step = computes(claim, 3, 2, S=[[1, 2], [3, 4]], x=[1, 0], y=[0, 1])
        rejects(claim, "a matrix that is not symmetric", S=[[1, 2], [3, 4]], x=[1, 0], y=[0, 1])
    with hint("A witness drops a hypothesis by changing an input. Which input is the hypothesis about?"):
        witness_of(claim, step)
    with hint("With the example's x and y, each side is a single entry of S. Which?"):
        holds(claim)


def tightens_a_bound(path: Path) -> None:
    claim = theorem_in(path)
    with hint("That is too tight. In the counterexample, how does Σ λᵢ compare with λ₁?"):
        holds(claim)
        for d in 2, 3, 4, 5, 6, 23:
            accepts(claim, f"a round cloud in {d} dimensions", X=np.eye(d, dtype=int), lam=[1] * d)
    with hint(
        "It is true, but not yet tight. Which cloud is the worst for it, and what are the sides there?"
    ):
        for d in 2, 3, 4, 5, 6, 23:
            what = f"a λ₁ below that of the round cloud in {d} dimensions, so the bound has room to spare"
            rejects(claim, what, X=np.eye(d, dtype=int), lam=[1 - Fraction(1, 10**9)] * d)
    with hint("The factor may depend on the shape of X alone, and must be tight when X is not square too."):
        computes(claim, 504, 972, X=G)


def chooses_a_scale(path: Path) -> None:
    claim = theorem_in(path)
    with hint(_KEEP_THE_STEP):
        computes(claim, 3, 0, X=[[1, 2, 6]], m=[2])
    with hint("That scale is too small. Rounding is relative to what goes in, not to what comes out."):
        holds(claim)
        accepts(claim, "data far from the origin", FLOAT64, X=[[10**12 + 1, 10**12, 10**12]])
        accepts(claim, "data whose mean is 0", FLOAT64, X=[["0.1", "0.2", "-0.3"]], m=[0])
    with hint(
        "That scale is too large somewhere. If the data were measured in other units, how should it change?"
    ):
        for power in (-60, 0, 60):
            X = rational([["0.1", "0.2", "0.7"]]) * Fraction(2) ** power
            what = f"a mean that is wrong in its tenth digit, for data near {2.0**power:.0e}"
            rejects(claim, what, FLOAT64, X=X, m=X.sum(axis=1) / 3 * (1 + Fraction(1, 10**10)))


def strengthens_a_check(path: Path) -> None:
    claim = theorem_in(path)
    with hint("A new step is false of the right answer, or its scale does not allow for rounding."):
        holds(claim)
    for X in G, CROSS, _nearly_tied(3), _nearly_tied(5):
        data, first, q = {"X": X, "u": X.components[-1]}, X.eigenvalues[0], X.components[0]
        with hint("The claim does not say that only one vector attains the maximum."):
            accepts(claim, "the true eigenpair", **data, top=first, q=q)
            accepts(claim, "−q₁, which is as good as q₁", **data, top=first, q=-q)
        for what, top, impostor, advice in _impostors(X):
            # lam and Q tell the same lie, so that a check cannot just compare the answer with them.
            lie = {"top": top, "q": impostor, "lam": [top] * len(q), "Q": columns(*[impostor] * len(q))}
            with hint(advice):
                rejects(claim, what, **data, **lie)


def _nearly_tied(d: int) -> Planted:
    """Data whose second eigenvalue is within a billionth of the first, along slanting axes."""
    sigma = EXACT.array([3 + Fraction(1, 10**9), 3, *[1] * (d - 2)])
    axes = orthonormal_rows(d, d, 3, Random(d))
    return Planted((axes.T * sigma).T, 0 * sigma, sigma**2, axes)


def _impostors(X: Planted) -> Iterator[tuple[str, Scalar, Vector, str]]:
    """Wrong answers, each with what it is called, and the hint for a check that lets it through."""
    (first, second), (q1, q2) = X.eigenvalues[:2], X.components[:2]
    mixture, stretch = turn(X.components.T, 0, 1)[:, 0], EXACT.sqrt(first / second)
    reached = "An upper bound need not be reached. Which words of the claim say that this one is?"
    of_q = "The claim says two things of q. Does your check ask both?"
    greatest = (
        "Trying some vectors cannot show that none does better. One kind of step speaks of all at once."
    )
    yield "the trace in place of λ₁", X.eigenvalues.sum(), q1, reached
    yield "a value just above λ₁", first * (1 + Fraction(1, 10**12)), q1, reached
    yield "the zero vector in place of q₁", first, 0 * q1, of_q
    yield "a q₁ of length 2", first, 2 * q1, of_q
    yield "the second eigenvector in place of the first", first, q2, of_q
    yield "a long second eigenvector that scores λ₁", first, stretch * q2, of_q
    yield "the second eigenpair in place of the first", second, q2, greatest
    yield "a mixture of q₁ and q₂, with its own score", (16 * first + 9 * second) / 25, mixture, greatest


def finds_the_hard_input(path: Path) -> None:
    claim = theorem_in(path)
    with hint(_KEEP_THE_STEP):
        holds(claim, "exact")
        accepts(claim, "tame data in float64", FLOAT64, X=[["0.1", "0.2", "0.7"], ["-0.3", "0.9", "1.1"]])
        rejects(claim, "data far from the origin in float64", FLOAT64, X=[[10**9, 10**9 + 1, 10**9 + 3]])
        step = computes(claim, 14, 14, X=[[1, 2, 6]])
    with hint(
        "Digits are lost when large numbers cancel. What makes the terms on the left large, but not D?"
    ):
        failure = kit.run(claim, "float64", shrinks=0, tries=0, size=6).failure
        is_broken = failure is not None and failure.step == step
        require(is_broken, "The identity does not yet fail in float64: its inputs are too tame.")


def writes_a_theorem(path: Path) -> None:
    claim = theorem_in(path)
    with hint("Work out both sides by hand for the two samples 1 and −1. The pairs are ordered."):
        holds(claim)
        for X in CROSS, TRI, G:
            total = 2 * len(X.X) * X.eigenvalues.sum()
            accepts(claim, "centred data", X=X)
            computes(claim, total, total, X=X)
    with hint(
        "Each side must come from its own definition, so that the two can differ when a hypothesis fails."
    ):
        step = computes(claim, 8, 40, X=columns([2, 1], [2, -1]))
        rejects(claim, "data that are not centred", X=columns([2, 1], [2, -1]))
    with hint("The step is right. Read the task again for what else a theorem has."):
        require(claim.inputs is not None, "It has no worked example.")
        witness_of(claim, step)
        require(bool(claim.sections.get("Proof")), 'The docstring has no paragraph that begins "Proof."')


def passes_the_audit(path: Path) -> None:
    fit = getattr(load_file(path), "fit", None)
    nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    borrowed = {name.partition(".")[0] for name in imported} & {"reference", "theorems", "sklearn"}
    require(not borrowed, f"Write it with NumPy, and not with {', '.join(borrowed)}.")
    if fit is None:
        raise NotYet("It must define fit(X, k).")

    def candidate(X: Matrix, k: int) -> reference.Candidate:
        outputs = fit(X, k)
        if not isinstance(outputs, dict) or any(outputs.get(name) is None for name in _OUTPUTS):
            raise ValueError(f"fit must return a dict with {', '.join(_OUTPUTS)}")
        return reference.Candidate(**{name: outputs[name] for name in _OUTPUTS}, precision="float64")

    X = G.X.astype(float) + 1
    with hint("Mend one fault at a time, in the order of the report. Each may hide another."):
        report = reference.check(X, candidate(X.copy(), 2), n_components=2)
        require(report.ok, f"{report}\nThat was for k = 2 and X = {X.tolist()}.")
    with hint(
        "It is right on tame data. What is special about the case that fails, and which line suffers from it?"
    ):
        audit = reference.audit(candidate, examples=EXAMPLES)
        require(audit.ok, str(audit))


def finds_the_slack(path: Path) -> None:
    claim = theorem_in(path)
    with hint("Prove the claim as it stands: for every x, and every unit vector u."):
        kinds = {name: (source.kind, source.least) for name, source in drawn(claim.arguments).items()}
        require(kinds == {"x": ("vector", {}), "u": ("unit_vector", {})}, "Keep what the theorem is given.")
    with hint("A slack is not a bound on the difference of the sides. It must equal it, for every x and u."):
        holds(claim)
    with hint(_KEEP_THE_STEP):
        step = computes(claim, 9, 25, x=[3, 4], u=[1, 0])
        slanting = computes(claim, 4, 14, x=[1, 2, 3], u=["2/3", "-1/3", "2/3"])
        require(slanting == step, "One step must be the claim for every x and u.")
    with hint("The prover knows that a square is not negative. Draw x and its shadow, and look for one."):
        outcome = next((each for each in kit.prove(claim).steps if each.name == step), None)
        reason = f": {outcome.reason}" if outcome else ""
        require(bool(outcome and outcome.proved), f"The step is not proved{reason}.")


def doubts_a_passing_check(path: Path) -> None:
    claim = theorem_in(path)
    with hint(_KEEP_THE_STEP):
        step = computes(claim, 9, Fraction(686, 3), x=[1, 2, 6])
    with hint(
        "The table says how near the search came. Try it with a smaller --size, and then a larger one."
    ):
        trial = kit.refutation(claim, witness_of(claim, step))
    x: Any = trial.values.get("x")
    require(np.ndim(x) == 1 and len(x) > 0, "Its witness must give x as a list of numbers.")
    squares = (x - mean(x)) ** 2
    with hint("An outlier raises the standard deviation too. What else could bring that down again?"):
        furthest = float(max(squares) / (mean(squares) or 1)) ** 0.5
        require(
            max(squares) > 49 * mean(squares), f"Its furthest sample is only {furthest:.2f}σ from the mean."
        )
    with hint("Your numbers do refute it. What is left is to state the two sides that they give."):
        require(not trial.problem, f"The witness fails: {trial.problem}.")
