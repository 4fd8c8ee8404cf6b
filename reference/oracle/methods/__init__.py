"""What a fitted PCA does with rows."""

from dataclasses import dataclass, field
from typing import Any

from reference.oracle.diagnosis import FAULTS, Finding
from reference.oracle.measurements import scores
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.outputs import as_numbers


@dataclass(frozen=True)
class Probed:
    findings: list[Finding] = field(default_factory=list)
    ratios: dict[str, float] = field(default_factory=dict)
    judged: list[str] = field(default_factory=list)
    not_judged: dict[str, str] = field(default_factory=dict)  # why each was not


def judge_methods(X: Any, given: Any, judgement: Judgement) -> Probed:
    """A fitted estimator's `transform`, on the first rows of X."""
    entries = judgement.covariance.entries()
    if judgement.failing or entries is None or not (hasattr(given, "transform") and hasattr(given, "fit")):
        return Probed()
    rows = entries[:4096]
    try:
        theirs = given.transform(X.iloc[:4096].copy() if hasattr(X, "iloc") else rows.copy())
    except (TypeError, AttributeError, NotImplementedError) as error:
        return Probed(not_judged={"transform": f"transform raised {type(error).__name__}"})
    except Exception as error:
        return Probed([FAULTS["wrong_scores"].found(f"transform raised {type(error).__name__}")])
    found = scores.of_rows(judgement, judgement.covariance.centred(rows), as_numbers("scores", theirs))[:-1]
    wrong = [] if all(m.explained for m in found) else [FAULTS["wrong_scores"].found()]
    return Probed(wrong, {m.name: m.ratio for m in found}, ["transform"])
