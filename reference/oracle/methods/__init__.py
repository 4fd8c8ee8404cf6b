"""What a fitted PCA does, beside what it holds.

model            its methods, called on a copy of it and watched
rows             the rows that they are tried on
transform        the scores of all the rows, of one row, and of new rows
inverse          the rows that scores stand for
noise_variance   the variance that it leaves to noise

Each judge returns its worst ratio of an error to rounding, or raises `Faulty` or `NotJudged`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from reference.arrays import Table, check_not_empty
from reference.oracle.candidate import Candidate
from reference.oracle.diagnosis import Finding
from reference.oracle.diagnosis.conduct import CRASHED, MODIFIED_INPUT, MODIFIED_MODEL
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.methods.inverse import judge_inverse
from reference.oracle.methods.model import Faulty, Model, NotJudged
from reference.oracle.methods.noise_variance import judge_noise
from reference.oracle.methods.rows import own_rows
from reference.oracle.methods.transform import judge_transform
from reference.oracle.verdict import Kind

_OF_VARIANCES = (Kind.VARIANCE, Kind.AGREEMENT, Kind.PAIRING)
_MISCONDUCT = (CRASHED.name, MODIFIED_INPUT.name, MODIFIED_MODEL.name)  # no wrong output explains these


@dataclass(frozen=True)
class Probed:
    findings: list[Finding] = field(default_factory=list)
    ratios: dict[str, float] = field(default_factory=dict)
    judged: list[str] = field(default_factory=list)
    not_judged: dict[str, str] = field(default_factory=dict)  # why each was not

    def run(self, name: str, judge: Callable[[], float], outputs_are_wrong: bool) -> None:
        """One bug gets one fault, so a method is not blamed for what wrong outputs may explain."""
        try:
            self.ratios[name] = judge()
        except NotJudged as reason:
            self.not_judged[name] = str(reason)
            return
        except Faulty as faulty:
            if outputs_are_wrong and faulty.finding.fault not in _MISCONDUCT:
                self.not_judged[name] = "the outputs that it rests on are wrong"
                return
            self.findings.append(faulty.finding)
            if faulty.ratio is not None:
                self.ratios[name] = faulty.ratio
        self.judged.append(name)


def with_scores(X: Any, candidate: Candidate) -> tuple[Candidate, Finding | None]:
    """A candidate with neither axes nor scores takes its scores from `transform`, or else its fault."""
    if candidate.transform is None or candidate.components is not None or candidate.scores is not None:
        return candidate, None
    model = Model(candidate)
    try:
        with model.watching("transform", X):
            table = Table(X)  # a wrong X is an exception, and no fault of transform
            check_not_empty(table.n, table.d)
            parts = [model.call("transform", *rows, "the rows of X") for rows in own_rows(X)]
    except Faulty as faulty:
        return candidate, faulty.finding
    except NotJudged as reason:
        if not candidate.outputs:
            raise ValueError(
                f"the candidate has only a transform, which cannot be judged: {reason}"
            ) from None
        return candidate, None
    return replace(candidate, scores=np.concatenate(parts)), None


def judge_methods(X: Any, given: Any, judgement: Judgement) -> Probed:
    """Judge the methods of `given`, a Candidate or a fitted PCA, by the outputs that it states."""
    probed, model, wrong = Probed(), Model(given), _projection_is_wrong(judgement)
    probed.run("transform", lambda: judge_transform(X, model, judgement), wrong)
    probed.run("inverse_transform", lambda: judge_inverse(X, model, judgement), wrong)
    probed.run("noise_variance", lambda: judge_noise(judgement), bool(judgement.failing))
    return probed


def _projection_is_wrong(judgement: Judgement) -> bool:
    """Whether an output that scores depend on is wrong. They depend on a variance only if divided by one."""
    divided = judgement.candidate.normalised or judgement.covariance.standardised
    return any(divided or measurement.kind not in _OF_VARIANCES for measurement in judgement.failing)
