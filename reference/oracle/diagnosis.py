"""Why a candidate failed: the repairs that make it pass, and a name for whatever they leave."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from reference.oracle.centring import wrong_centre
from reference.oracle.covariance import Covariance
from reference.oracle.excuses import excuses
from reference.oracle.faults import Finding
from reference.oracle.measures import RATIO, Judgement
from reference.oracle.repairs import Repair, corrections, divisors
from reference.oracle.verdict import ONE_DIGIT

SAMPLE = 4096  # rows of scores that are enough to recognise a mistake by


def diagnose(failed: Judgement) -> list[Finding]:
    """The faults, the likeliest cause first."""
    trials = _Trials(failed.covariance)
    if failed.terms.svd:
        failed = trials.judge(failed, {}, {"svd": False})
        if not failed.failing:
            detail = (
                "the small variances are only as accurate as the covariance matrix gives, not as an SVD does"
            )
            remedy = 'Take the SVD of the centred data, or use standard="covariance".'
            return [Finding.of("inaccurate", detail, remedy)]
    scores = failed.candidate.scores
    if scores is not None and len(scores) > SAMPLE and failed.candidate.components is not None:
        sampled = trials.judge(failed, {"scores": scores[:SAMPLE]}, {})
        failed = sampled if sampled.failing == failed.failing else failed

    # A wide allowance excuses any mistake, and part of any nonsense is mended by chance. So a whole
    # explanation by corrections comes first, then one by excuses, and only then a mixture.
    findings, rest = trials.mend(failed, corrections)
    if whole := trials.mend_with_divisor(failed) if rest.failing else findings:
        return _distinct(whole)
    centre = [finding] if (finding := wrong_centre(failed)) else []
    findings, rest = trials.mend(failed, excuses)
    if not rest.failing and not (centre and findings[0].fault in _VAGUE):
        return _distinct(findings)
    findings, rest = trials.mend(failed, lambda judgement: chain(corrections(judgement), excuses(judgement)))
    unexplained = _unexplained(rest, trials)
    if any(finding.fault == "inaccurate" for finding in unexplained):
        findings = [finding for finding in findings if finding.fault in _SURE_IN_PART]
        return _distinct(centre + unexplained + findings)
    # No loss of accuracy in the matrix makes its eigenvectors skew.
    last = _VAGUE + ("mean_cancellation", "accumulation") * ("orthonormality" in rest.failing)
    return _distinct(sorted(centre + findings + unexplained, key=lambda finding: finding.fault in last))


_VAGUE = ("rounded_output", "single_precision")  # these cover any small error
_SURE_IN_PART = ("transposed", "wrong_divisor", "sigma_for_variance", "wrong_ratio", "accumulation")


class _Trials:
    """Judges altered candidates, and keeps what the alterations leave unchanged."""

    def __init__(self, covariance: Covariance) -> None:
        self._data = covariance.data
        self._covariances = {(covariance.center, covariance.scale): covariance}

    def judge(self, base: Judgement, fields: dict[str, object], terms: dict[str, object]) -> Judgement:
        candidate = replace(base.candidate, **fields)  # type: ignore[arg-type]
        treatment = candidate.center, candidate.scale
        if treatment not in self._covariances:
            self._covariances[treatment] = Covariance(self._data, *treatment)
        axes = None if fields.keys() & {"components", "scores", "center", "scale"} else base.axes
        changed = replace(base.terms, **terms)  # type: ignore[arg-type]
        return Judgement.of(self._covariances[treatment], candidate, changed, base.k, axes)

    def mend(
        self, failed: Judgement, kinds: Callable[[Judgement], Iterator[Repair]]
    ) -> tuple[list[Finding], Judgement]:
        """Apply a repair that ends all the failures, or else the one that ends most and adds none; repeat."""
        findings = []
        while failed.failing:
            best, finding = failed, None
            for repair in kinds(failed):
                trial = self.judge(failed, repair.candidate, repair.terms)
                # A correction that leaves the oracle blind explains nothing, and nor does underflow.
                blinded = trial.vast or trial.blind
                if repair.finding.fault == "single_precision":
                    blinded = 2 * trial.covariance.exponent < -126
                elif repair.finding.fault in ("mean_cancellation", "accumulation"):
                    blinded = False
                if trial.failing < failed.failing and len(trial.failing) < len(best.failing) and not blinded:
                    best, finding = trial, repair.finding
                    if not best.failing:
                        break
            if finding is None:
                break
            failed = best
            findings.append(finding)
        return findings, failed

    def mend_with_divisor(self, failed: Judgement) -> list[Finding]:
        """A mistake beside a wrong divisor. With no axes to judge, undoing either alone ends no failure."""
        for repair in corrections(failed) if failed.axes is None and failed.stated else ():
            trial = self.judge(failed, repair.candidate, repair.terms)
            # With few variances to match, a choice among all the true ones would fit by chance.
            for second in (
                divisors(trial) if repair.finding.fault not in ("wrong_divisor", "not_leading") else ()
            ):
                if self.judge(trial, second.candidate, second.terms).verdict == "pass":
                    return [repair.finding, second.finding]
        return []


def _unexplained(failed: Judgement, trials: _Trials) -> list[Finding]:
    """A fault for each kind of measurement that no known mistake accounts for."""
    left = {m.name: m for m in failed.measurements if not m.explained}
    findings = []
    if left.pop("mean", None):
        findings.append(Finding.of("wrong_mean"))
    if skew := left.pop("orthonormality", None):
        detail = f"the axes are not orthonormal: an inner product is off by {skew.size:.1e}"
        findings.append(Finding.of("not_orthonormal", detail))
    implied = failed.axes is not None and failed.axes.implied
    scores = [left.pop(name) for name in list(left) if "scores" in name or (implied and "residual" in name)]
    ratios = [left.pop(name) for name in list(left) if RATIO in name]
    if implied and scores:  # the axes that wrong scores imply mean nothing
        left = {name: m for name, m in left.items() if name in failed.stated}
    if left:
        worst = max(left.values(), key=lambda measurement: measurement.size)
        size = f"{worst.size:.1e} of the largest variance" if failed.covariance.top else "more than rounding"
        what = "the residual Cv − λv" if worst.name == "residual" else f"the {worst.name}".replace("_", " ")
        return [
            *findings,
            Finding.of("inaccurate", f"the error in {what} is {size}", _tolerance(failed, trials)),
        ]
    if ratios:
        findings.append(Finding.of("wrong_ratio"))
    if scores:
        blown_up = any("whitened" in measurement.name for measurement in scores)
        detail = "whitening has blown up: scores were divided by a variance that rounding had lost"
        remedy = "Take the variances from an SVD, or drop the components that have none."
        findings.append(Finding.of("wrong_scores", detail * blown_up, remedy * blown_up))
    return findings


def _tolerance(failed: Judgement, trials: _Trials) -> str:
    """The remedy that names an rtol, if a useful one would pass."""
    worst = max(measurement.size for measurement in failed.measurements if not measurement.explained)
    if 0 < worst < 5 * ONE_DIGIT:
        unit = 10.0 ** math.floor(math.log10(1.1 * worst))
        rtol = float(f"{math.ceil(1.1 * worst / unit) * unit:.0e}")
        if trials.judge(failed, {}, {"rtol": rtol}).verdict == "pass":
            return f"Use a direct solver or iterate further. If it promises no more, declare rtol={rtol:g}."
    return "Compare each step with reference.minimal.by_svd: no rtol would make this a PCA of X."


def _distinct(findings: list[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.fault, finding)
    return list(first.values())
