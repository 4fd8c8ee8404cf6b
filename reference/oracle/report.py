"""What `check` says: a verdict for a program, and a screenful for a person."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from reference.oracle import accuracy
from reference.oracle.faults import Finding
from reference.oracle.measures import Judgement
from reference.oracle.verdict import THRESHOLD, Verdict

FORMAT_VERSION = 1
_MOST_ROWS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A verdict, its causes, and what it assumed. `print(report)` shows it all."""

    verdict: Verdict
    findings: list[Finding]  # the likeliest cause first; for "inconclusive", why nothing can be judged
    shape: tuple[int, int]
    conventions: dict[str, Any]  # with the precision that was assumed, and rtol and standard
    notes: list[str] = field(default_factory=list)
    judgement: Judgement | None = None  # none if the outputs could not be measured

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
    def ratios(self) -> dict[str, float]:
        """Each error over what rounding explains. Above THRESHOLD it is a failure."""
        return {m.name: m.ratio for m in self.judgement.measurements} if self.judgement else {}

    @property
    def ratio(self) -> float:
        """The worst of `ratios`."""
        return max(self.ratios.values(), default=math.inf)

    @property
    def n_components(self) -> int:
        return self.judgement.k if self.judgement else 0

    @property
    def resolved(self) -> int:
        """How many of the components have a variance that this precision can tell from none."""
        j = self.judgement
        return int((j.true.values > j.resolution)[: j.k].sum()) if j else 0

    @cached_property
    def components(self) -> list[accuracy.Component]:
        """Each component's variance, the true one, and the correct digits. It runs `reference.pca`."""
        with np.errstate(all="ignore"):
            return accuracy.components(self._certified) if self._certified else []

    @cached_property
    def svd_accurate(self) -> bool | None:
        """Whether the small variances are as accurate as an SVD gives, or None if none were stated."""
        if self._certified is None or self.judgement is None or not self.judgement.stated:
            return None
        with np.errstate(all="ignore"):
            strictest = replace(self._certified, terms=replace(self._certified.terms, svd=True))
            return all(measurement.explained for measurement in strictest.of_variances(svd=True))

    @cached_property
    def _certified(self) -> Judgement | None:
        if self.judgement is None or not self.judgement.k:
            return None
        covariance = self.judgement.covariance.certified(self.judgement.k + 1)
        return replace(self.judgement, covariance=covariance)

    @property
    def headline(self) -> str:
        """The verdict and its likeliest cause, in one line."""
        if self.verdict == "fail":
            return f"FAIL ({self.findings[0].fault}): {self.findings[0].detail}."
        if self.verdict == "inconclusive":
            return f"INCONCLUSIVE: {self.findings[0].detail}."
        rtol, k = self.conventions["rtol"], self.n_components
        limit = f"rtol={rtol:g}" if rtol else f"{self.precision} rounding"
        if not k:
            return f"PASS: the mean is right to within {limit}."
        resolved = f"{self.resolved:,} of {k:,} component{'s' * (k > 1)}"
        return f"PASS: the PCA of X to within {limit}, which resolves {resolved}."

    def __str__(self) -> str:
        lines = [self.headline]
        for index, finding in enumerate(self.findings):
            lines += [f"Also ({finding.fault}): {finding.detail}."] * bool(index) + [
                f"  Remedy: {finding.remedy}"
            ]
        shown = {name: value for name, value in self.conventions.items() if value is not None}
        assumed = ", ".join(f"{name}={value}" for name, value in shown.items())
        lines += [*self.notes, f"X is {self.shape[0]:,} × {self.shape[1]:,}. Assumed: {assumed}."]
        if self.ratios:
            worst = max(self.ratios, key=self.ratios.__getitem__)
            lines.append(
                f"Worst error over rounding: {self.ratio:.3g} ({worst}); the threshold is {THRESHOLD:g}."
            )
        if self.svd_accurate is not None and self.verdict == "pass":
            lines.append(
                f"The small variances are {'' if self.svd_accurate else 'not '}as accurate as an SVD gives."
            )
        return "\n".join(lines + self._table())

    def __repr__(self) -> str:
        return f"<Report {self.headline}>"

    def _table(self) -> list[str]:
        rows = self.components
        if not rows:
            return []
        shown = set(range(len(rows)))
        if len(rows) > _MOST_ROWS:  # the first few, the last, and those with the worst variance and axis
            errors = [abs((row.variance or 0) - (row.true_variance or 0)) for row in rows]
            digits = [math.inf if row.axis_digits is None else row.axis_digits for row in rows]
            shown = {*range(_MOST_ROWS - 3), len(rows) - 1, int(np.argmax(errors)), int(np.argmin(digits))}
        table = [["component", "your variance", "true variance", "correct digits", "of the axis", ""]]
        for i in sorted(shown):
            row = rows[i]
            table += [["…", *[""] * 5]] if i and i - 1 not in shown else []
            numbers = [_text(row.variance, ".10g"), _text(row.true_variance, ".10g")]
            numbers += [_text(row.variance_digits, ".1f"), _text(row.axis_digits, ".1f")]
            table.append([f"{i + 1}", *numbers, "" if row.resolved else "unresolved"])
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
            "threshold": THRESHOLD,
            "ratio": self.ratio if self.ratio < math.inf else None,
            "ratios": {name: ratio if ratio < math.inf else None for name, ratio in self.ratios.items()},
            "n_components": self.n_components,
            "resolved": self.resolved,
            "svd_accurate": self.svd_accurate,
            "components": [asdict(component) for component in self.components],
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)


def _text(number: float | None, format: str) -> str:
    return "-" if number is None else f"{number:{format}}"
