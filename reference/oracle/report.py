"""What `check` says: a verdict for a program, and a screenful for a person."""

import json
import math
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from reference.arrays import as_array
from reference.oracle.accuracy import Accuracy, Approximation, Component, if_finite
from reference.oracle.candidate import VALUES, Candidate
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.inaccuracy import INACCURATE
from reference.oracle.diagnosis.losses import LOST_COMPONENTS, svd_would_lose
from reference.oracle.measurements.allowance import Terms
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods import Probed
from reference.oracle.verdict import THRESHOLD, Kind, Verdict
from reference.spelling import for_stdout

FORMAT_VERSION = 1
_MOST_ROWS = 8
_OFF_CENTRE = 0.01  # of a column's standard deviation: a declared centre further from the mean gets a note
_COMPUTED = "The truth was computed in float64 by an iterative solver, and is not proven."


def assumptions(candidate: Candidate, terms: Terms) -> dict[str, Any]:
    """The conventions and the terms, in the types of JSON."""
    assumed = candidate.conventions
    for name in "center", "scale":
        if not isinstance(assumed[name], bool):
            assumed[name] = as_array(assumed[name]).astype(float).tolist()
    return assumed | {"rtol": terms.rtol or None, "standard": "svd" if terms.svd else "covariance"}


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A verdict, its causes, and what it assumed. `print(report)` shows it all."""

    verdict: Verdict
    findings: list[Finding]  # the likeliest cause first; for "inconclusive", why nothing can be judged
    shape: tuple[int, int]
    conventions: dict[str, Any]  # with the precision that was assumed, and rtol and standard
    judgement: Judgement | None = None  # none if the outputs could not be measured
    probed: Probed = field(default_factory=Probed)

    @property
    def ok(self) -> bool:
        return self.verdict == "pass"

    def __bool__(self) -> bool:
        return self.ok

    @property
    def faults(self) -> list[str]:
        """The names of the faults, the likeliest cause first. Only a "fail" has any."""
        return [finding.fault for finding in self.findings] if self.verdict == "fail" else []

    @property
    def precision(self) -> str:
        return str(self.conventions["precision"])

    @property
    def proven(self) -> bool:
        """Whether the truth came from the exact scatter, and not from an iterative solver."""
        return self.judgement is not None and self.judgement.covariance.proven

    @property
    def ratios(self) -> dict[str, float]:
        """Each error over what rounding explains. Above THRESHOLD it is a failure."""
        measured = {m.name: m.ratio for m in self.judgement.by_rounding} if self.judgement else {}
        for method, ratio in self.probed.ratios.items():
            name = Kind.SCORES.value if method == "transform" else method  # scores, wherever they come from
            measured[name] = max(ratio, measured.get(name, 0))
        return measured

    @property
    def ratio(self) -> float:
        """The worst of `ratios`."""
        return max(self.ratios.values(), default=math.inf)

    @property
    def n_components(self) -> int:
        return self.judgement.k if self.judgement else 0

    @property
    def judged(self) -> list[str]:
        """The outputs and the methods that the verdict covers."""
        return [*self.judgement.candidate.outputs, *self.probed.judged] if self.judgement else []

    @property
    def not_judged(self) -> dict[str, str]:
        """What the verdict does not cover, and why."""
        if self.judgement is None:
            return {"the outputs": "they could not be measured"}
        judged = set(self.judged)
        forms = {"components": {"components"}, "variances": set(VALUES), "mean": {"mean"}}
        forms["scores"] = {"scores", "transform"}
        absent = {name: "not given" for name, given in forms.items() if judged.isdisjoint(given)}
        return absent | self.probed.not_judged

    @property
    def lost(self) -> list[int]:
        """The indices of the components that rounding explains, but that are wrong at their own size."""
        return self.judgement.lost if self.judgement else []

    @property
    def svd_would_lose(self) -> bool:
        """Whether components were lost, and only such as a sound SVD in this precision may lose too."""
        return self.judgement is not None and bool(self.lost) and svd_would_lose(self.judgement)

    @property
    def resolved(self) -> int:
        """How many of the components stand far enough above rounding to be held to 1% of their own size."""
        return sum(component.resolved for component in self.components)

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        return Accuracy(self.judgement) if self.judgement and self.judgement.k else None

    @cached_property
    @np.errstate(all="ignore")
    def components(self) -> list[Component]:
        """Each component's variance, the true one, and the correct digits."""
        return self._accuracy.components() if self._accuracy else []

    @cached_property
    @np.errstate(all="ignore")
    def digits(self) -> float | None:
        """The fewest correct digits among the variances of the components that are not null."""
        return self._accuracy.fewest_digits() if self._accuracy else None

    @cached_property
    @np.errstate(all="ignore")
    def approximation(self) -> Approximation | None:
        """The worst error of a variance, the angle to the true subspace, and the share captured."""
        return self._accuracy.approximation() if self._accuracy else None

    @cached_property
    @np.errstate(all="ignore")
    def svd_accurate(self) -> bool | None:
        """Whether the small variances are as accurate as an SVD gives, or None if that is not known."""
        return self._accuracy.svd_accurate() if self._accuracy else None

    @property
    def notes(self) -> list[str]:
        if self.judgement is None:
            return []
        covariance = self.judgement.covariance
        notes = [] if self.proven else [_COMPUTED]
        if solver := self.judgement.candidate.approximate_solver:
            advice = "" if self.conventions["rtol"] else ": rtol= states the accuracy that it promises"
            notes.append(f"An approximate solver ({solver}) was in use{advice}.")
        off_centre = np.abs(covariance.displacement) > covariance.columns.sd * _OFF_CENTRE
        if isinstance(covariance.center, tuple) and off_centre.any():
            notes.append("The declared centre is not the mean of X.")
        return notes

    @property
    def headline(self) -> str:
        """The verdict and its likeliest cause, in one line. A pass claims only what was measured."""
        if self.verdict == "fail":
            return f"FAIL ({self.findings[0].fault}): {self.findings[0].detail}."
        if self.verdict == "inconclusive":
            return f"INCONCLUSIVE: {self.findings[0].detail}."
        limit, k = f"to within {self.precision} rounding", self.n_components
        if self.judgement is not None and self.judgement.candidate.printed:
            limit = "to the digits given"
        if not k:
            return f"PASS: the mean is right {limit}."
        what = "an approximate PCA of X" if self.conventions["rtol"] else f"the PCA of X {limit}"
        headline = f"PASS: {what}, which resolves {self.resolved:,} of {k:,} component{'s' if k > 1 else ''}."
        if self.digits is None:
            return headline
        has_null = self.judgement is not None and self.judgement.tolerances.null.any()
        which = "variances that are not null" if has_null else "variances"
        return f"{headline} The {which} have at least {self.digits:g} correct digits."

    def __str__(self) -> str:
        lines = [self.headline]
        for index, finding in enumerate(self.findings):
            if index:
                lines.append(f"Also ({finding.fault}): {finding.detail}.")
            lines.append(f"  Remedy: {finding.remedy}")
        lines += [*self.notes, *self._figures(), *self._coverage(), *self._rounding(), *self._table()]
        return for_stdout("\n".join(lines))

    def __repr__(self) -> str:
        return for_stdout(f"<Report {self.headline}>")

    def _figures(self) -> list[str]:
        """Those of an approximate solver, or of what may be one."""
        solver = self.judgement and self.judgement.candidate.approximate_solver
        may_be = {INACCURATE.name, LOST_COMPONENTS.name}.intersection(self.faults)
        if not (solver or may_be or self.conventions.get("rtol")) or self.approximation is None:
            return []
        error, angle, captured = asdict(self.approximation).values()
        figures = []
        if error is not None:
            figures.append(f"largest relative error of a variance {error:.2g}")
        if angle is not None:
            figures.append(f"angle to the true subspace {angle:.3g}°")
        if captured is not None:
            figures.append(f"{captured:.4%} of the best possible variance captured")
        return [f"Measured: {'; '.join(figures)}."] if figures else []

    def _coverage(self) -> list[str]:
        given = {name: value for name, value in self.conventions.items() if value is not None}
        assumed = [f"{name}={'a vector' if isinstance(x, list) else x}" for name, x in given.items()]
        lines = [f"X is {self.shape[0]:,} × {self.shape[1]:,}. Assumed: {', '.join(assumed)}."]
        if self.judged:
            lines.append(f"Judged: {', '.join(self.judged)}.")
        if self.not_judged:
            reasons = [f"{name} ({why})" for name, why in self.not_judged.items()]
            lines.append(f"Not judged: {'; '.join(reasons)}.")
        return lines

    def _rounding(self) -> list[str]:
        if not (ratios := self.ratios):
            return []
        worst = max(ratios, key=ratios.__getitem__)
        lines = [f"Worst error over rounding: {self.ratio:.3g} ({worst}); the threshold is {THRESHOLD:g}."]
        if self.ok and self.svd_accurate is not None:
            lines.append(
                f"The small variances are {'' if self.svd_accurate else 'not '}as accurate as an SVD gives."
            )
        return lines

    def _table(self) -> list[str]:
        rows = self.components
        if not rows:
            return []
        table = [["component", "your variance", "true variance", "correct digits", "of the axis", ""]]
        shown = _rows_to_show(rows)
        for i in sorted(shown):
            if i and i - 1 not in shown:
                table.append(["…", "", "", "", "", ""])
            row = rows[i]
            numbers = [_text(row.variance, ".10g"), _text(row.true_variance, ".10g")]
            numbers += [_text(row.variance_digits, ".1f"), _text(row.axis_digits, ".1f")]
            table.append([f"{i + 1}", *numbers, _remark(row)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return ["", *("  ".join(map(str.rjust, row, widths)).rstrip() for row in table)]

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the types of JSON. An infinite ratio is None."""
        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict,
            "ok": self.ok,
            "faults": self.faults,
            "headline": self.headline,
            "findings": [asdict(finding) for finding in self.findings],
            "notes": self.notes,
            "shape": list(self.shape),
            "conventions": self.conventions,
            "proven": self.proven,
            "judged": self.judged,
            "not_judged": self.not_judged,
            "threshold": THRESHOLD,
            "ratio": if_finite(self.ratio),
            "ratios": {name: if_finite(ratio) for name, ratio in self.ratios.items()},
            "n_components": self.n_components,
            "resolved": self.resolved,
            "lost": self.lost,
            "digits": self.digits,
            "approximation": self.approximation and asdict(self.approximation),
            "svd_accurate": self.svd_accurate,
            "components": [asdict(component) for component in self.components],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)


def _rows_to_show(rows: list[Component]) -> set[int]:
    """The first few, the last, the first that is lost, and those with the worst variance and axis."""
    if len(rows) <= _MOST_ROWS:
        return set(range(len(rows)))
    of_variances = [row.variance_digits if row.resolved else None for row in rows]
    of_axes = [row.axis_digits for row in rows]
    first_lost = int(np.argmax([row.lost for row in rows]))
    chosen = [len(rows) - 1, first_lost, _index_of_fewest(of_variances), _index_of_fewest(of_axes)]
    return {*range(_MOST_ROWS - len(chosen)), *chosen}


def _index_of_fewest(digits: list[float | None]) -> int:
    return int(np.argmin([math.inf if count is None else count for count in digits]))


def _remark(row: Component) -> str:
    if row.lost:
        return "lost"
    return "" if row.resolved else "unresolved"


def _text(number: float | None, format: str) -> str:
    return "-" if number is None else f"{number:{format}}"
