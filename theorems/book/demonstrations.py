"""The experiments that the chapter on proof by test reports. Each is run when the book is built."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

from hypothesis import strategies as st

from reference.search import search
from theorems import given, kit
from theorems.command.report import summary
from theorems.kit.runner import arithmetic_named
from theorems.notation import norm2

FIRST_THEOREM = Path(__file__).parent / "chapters" / "total_variance.py"
_MOST_ROWS = 9


# One claim and three impostors. Each gives the sum that is said to be ‖X‖_F².
_SUMS: dict[str, Callable[[kit.Vector], kit.Scalar]] = {
    "$λ₁ + … + λ_d$": lambda lam: lam.sum(),
    "The same, too large by one part in $10²⁰$": lambda lam: lam.sum() + lam.sum() / 10**20,
    "The same, too large by one part in $10⁶⁰$": lambda lam: lam.sum() + lam.sum() / 10**60,
    "The first 20 of them": lambda lam: lam[:20].sum(),
}


def ladder() -> str:
    """A Markdown table of how far each of those sums climbs: through the three arithmetics, to a proof."""
    rows = ["| $‖X‖_F²$ equals | float64 | 50 digits | Exact | Symbols |", "|---|---|---|---|---|"]
    for words, total in _SUMS.items():
        claim = _is_the_sum_of_squares(total)
        runs = [kit.run(claim, name, examples=20, tries=0, shrinks=0) for name in kit.ARITHMETICS]
        cells = ["**fails**" if run.failure else "holds" for run in runs]
        cells.append("proved" if kit.prove(claim).proved else "**not proved**")
        rows.append(f"| {words} | {' | '.join(cells)} |")
    return "\n".join(rows)


def _is_the_sum_of_squares(total: Callable[[kit.Vector], kit.Scalar]) -> kit.Theorem:
    def steps(X: kit.Matrix, claimed: kit.Scalar) -> kit.Steps:
        yield kit.equal("sum", norm2(X), claimed, norm2(X))

    return kit.theorem(X=given.data(), lam=given.eigenvalues(), claimed=total)(steps)


def shrinking() -> str:
    """A Markdown table of the counterexamples that Hypothesis passes through, each simpler than the last."""
    trail: list[list[int]] = []

    def variance(p: list[int]) -> Fraction:
        return sum(Fraction(x * x, len(p)) for x in p) - Fraction(sum(p), len(p)) ** 2

    def complexity(p: list[int]) -> tuple[int, list[tuple[int, bool]]]:
        return len(p), [(abs(x), x < 0) for x in p]

    def refutes(p: list[int]) -> bool | None:
        if variance(p) >= variance(p[:-1]):
            return None
        if not trail or complexity(p) < complexity(trail[-1]):
            trail.append(p)
        return True

    calls = search(st.lists(st.integers(-99, 99), min_size=2, max_size=7), refutes, examples=1000).shrinks
    chosen = sorted({round(i * (len(trail) - 1) / (_MOST_ROWS - 1)) for i in range(_MOST_ROWS)})
    rows = [
        f"| {', '.join(map(str, p[:-1]))} | {p[-1]} | "
        f"{float(variance(p[:-1])):.4g} | {float(variance(p)):.4g} |"
        for p in (trail[i] for i in chosen)
    ]
    table = ["| Samples | New sample | Variance before | After |", "|---|--:|--:|--:|", *rows]
    ending = f"It tried {calls} variations of its first find. {len(trail) - 1} were simpler and still failed."
    return "\n".join([*table, "", ending]).replace(" -", " −")


def allowance() -> str:
    """A Markdown table of one true step and one slightly false step, judged in each arithmetic."""

    def steps(x: kit.Vector, slip: kit.Scalar) -> kit.Steps:
        yield kit.equal("sum", x[0] + x[1], x[2] + slip, abs(x).sum())

    claim = kit.theorem(x=st.nothing(), slip=st.nothing())(steps)
    rows = ["| Arithmetic | $0.1 + 0.2 = 0.3$ | $0.1 + 0.2 = 0.3 + 10⁻²⁰$ |", "|---|---|---|"]
    for name in kit.ARITHMETICS:
        inputs = [{"x": ["0.1", "0.2", "0.3"], "slip": slip} for slip in ("0", "1e-20")]
        verdicts = [kit.attempt(claim, each, arithmetic_named(name)).verdicts[0] for each in inputs]
        cells = ["holds" if verdict.held else "**fails**" for verdict in verdicts]
        if name != "exact":
            cells = [f"{cell}, ratio {v.ratio:.1g}" for cell, v in zip(cells, verdicts, strict=True)]
        rows.append(f"| {name} | {' | '.join(cells)} |")
    return "\n".join(rows)


def first_run() -> str:
    """What `python -m theorems` prints for the chapter's theorem."""
    [claim] = kit.load(FIRST_THEOREM)
    return summary([claim], kit.check(claim), 50)
