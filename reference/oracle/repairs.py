"""Known mistakes, each as the change that would undo it. The one that makes a candidate pass is its fault."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from reference.arrays import Array
from reference.oracle.allowance import stored_within
from reference.oracle.candidate import VALUES
from reference.oracle.faults import Finding
from reference.oracle.measures import RATIO, Judgement
from reference.oracle.scores import axes_from_scores
from reference.oracle.variances import in_unit
from reference.oracle.verdict import ONE_DIGIT

VARIANCE, SIGMA, DEVIATION = VALUES[:3]


@dataclass(frozen=True)
class Repair:
    finding: Finding
    candidate: dict[str, Any] = field(default_factory=dict)  # the fields to replace
    terms: dict[str, Any] = field(default_factory=dict)


def corrections(failed: Judgement) -> Iterator[Repair]:
    """Mistakes of logic or of convention, which can be undone exactly. The simplest come first."""
    kinds = _order, _transposition, divisors, _square, _ratio, _treatment, _scores, _selection
    for kind in *kinds, _rows_for_columns:
        yield from kind(failed)


def _order(failed: Judgement) -> Iterator[Repair]:
    outputs = failed.candidate.outputs
    changes = {name: -np.sort(-outputs[name]) for name in VALUES if name in outputs}
    if failed.axes is not None:
        order = np.argsort(-failed.axes.variances, kind="stable")
        changes |= {"components": outputs["components"][order]} if "components" in outputs else {}
        changes |= {"scores": outputs["scores"][:, order]} if "scores" in outputs else {}
    if any(not np.array_equal(outputs[name], changes[name]) for name in changes):
        yield Repair(Finding.of("wrong_order"), changes)
        if "scores" in outputs and "components" in outputs:  # the scores may have been in order already
            yield Repair(Finding.of("wrong_order"), changes | {"scores": outputs["scores"]})


def _transposition(failed: Judgement) -> Iterator[Repair]:
    V, scores = failed.candidate.components, failed.candidate.scores
    if V is not None and failed.k == failed.covariance.d:
        finding = Finding.of("transposed", "the axes are the columns of components, not its rows")
        yield Repair(finding, {"components": V.T})
    if scores is not None and failed.k == len(scores):
        yield Repair(Finding.of("transposed", "the scores have one sample per column"), {"scores": scores.T})


def _rows_for_columns(failed: Judgement) -> Iterator[Repair]:
    """Row j of the matrix of eigenvectors holds entry j of every axis, in some order and with some signs."""
    V, covariance = failed.candidate.components, failed.covariance
    if V is None or "residual" not in failed.failing or "orthonormality" in failed.failing:
        return
    values, tolerance = covariance.eigenvalues, math.sqrt(failed.allowance.epsilon)
    tolerance += float(stored_within(V, failed.candidate).max())
    residual = next(m.size for m in failed.measurements if m.name == "residual")
    if residual < 10 * tolerance or np.abs(V).max(axis=1).min() > 1 - 10 * tolerance:
        return  # nearly right, or nearly the identity, which any row resembles
    apart = -np.diff(values, prepend=np.inf, append=-np.inf) > tolerance * covariance.top
    alone = np.flatnonzero((apart[:-1] & apart[1:])[: len(covariance.rough_axes)])[:8]
    entries = np.abs(covariance.rough_axes[alone])
    for row in np.sort(np.abs(V[:4]), axis=1):
        after = np.searchsorted(row, entries).clip(1, len(row) - 1)
        misses = np.minimum(np.abs(row[after] - entries), np.abs(row[after - 1] - entries))
        if not len(alone) or misses.max(axis=0).min() > tolerance:
            return
    finding = Finding.of("transposed", "these are rows of the matrix whose columns are the axes")
    yield Repair(finding, {"components": None, "scores": None, "mean": _true_mean(failed)})


def _true_mean(failed: Judgement) -> Any:
    """The mean, to stand in where a repair might leave no output at all."""
    data, mean = failed.covariance.data, failed.candidate.mean
    return np.ldexp(data.mean, data.exponents) if mean is None else mean


def divisors(failed: Judgement) -> Iterator[Repair]:
    candidate, n = failed.candidate, failed.covariance.n
    scale_ddof = candidate.ddof if candidate.scale_ddof is None else candidate.scale_ddof
    labels = {0: "n", 1: "n − 1"} if n > 1 else {}
    for ddof, other in product(labels, labels if candidate.scale else [scale_ddof]):
        changes: dict[str, int] = {"ddof": ddof} if ddof != candidate.ddof else {}
        detail = f"the variances are divided by {labels[ddof]}"
        if candidate.scale and (changes or other != scale_ddof):
            changes["scale_ddof"] = other
            detail += f", and the columns scaled with the divisor {labels[other]}"
        if changes:
            declared = ", ".join(f"{name}={value}" for name, value in changes.items())
            remedy = f"Declare {declared}, or divide by n − ddof."
            yield Repair(Finding.of("wrong_divisor", detail, remedy), dict(changes))

    factors = {"n": n, "n − 1": n - 1, "n/(n − 1)": n / max(n - 1, 1)} if n > 1 else {}
    for (label, size), power in product(factors.items(), (1, -1)):
        off = [name for name in failed.stated if name != RATIO and _is_off_by(failed, name, size**power)]
        fixed = {name: getattr(candidate, name) / size ** (power / (1 + (name != VARIANCE))) for name in off}
        detail = f"the variances are too {'large' if power > 0 else 'small'} by the factor {label}"
        if fixed:
            yield Repair(Finding.of("wrong_divisor", detail), fixed)
        if fixed and candidate.whiten and power > 0:  # the scores may have been whitened by these
            yield Repair(Finding.of("wrong_divisor", detail), {"ddof": n - 1})

    d = failed.covariance.d
    for label, used in {"n + 1": n + 1, "d": d, "d − 1": d - 1}.items():
        factor = (n - candidate.ddof) / max(used, 1)
        if candidate.explained_variance is not None and _is_off_by(failed, VARIANCE, factor):
            detail = f"the variances are divided by {label}" + ", for d columns" * ("d" in label)
            yield Repair(
                Finding.of("wrong_divisor", detail), {VARIANCE: candidate.explained_variance / factor}
            )


def _is_off_by(failed: Judgement, name: str, factor: float, output: Array | None = None) -> bool:
    """Whether an output fails, and its first variance is about `factor` times too large."""
    output = getattr(failed.candidate, name) if output is None else output
    largest = in_unit(name, output, failed.covariance, failed.candidate).max()
    return name in failed.failing and bool(
        abs(largest / factor - failed.covariance.top) < failed.covariance.top / 4
    )


def _square(failed: Judgement) -> Iterator[Repair]:
    candidate, n = failed.candidate, failed.covariance.n
    divisor, trials = n - candidate.ddof, []
    if (given := candidate.explained_variance) is not None:
        trials.append((VARIANCE, given**2 / divisor, "the variances are singular values"))
        for m in n - 1, n:
            trials.append((VARIANCE, given**2 * m / divisor, "the variances are standard deviations"))
            trials.append((VARIANCE, (given * m) ** 2 / divisor, "the variances are σ/(n − ddof), unsquared"))
        for lost in 1, divisor, 1 / divisor:  # as from an SVD of the covariance or the scatter
            trials.append((VARIANCE, np.sqrt(np.abs(given) * lost), "the variances have been squared"))
    for name, factors in (SIGMA, (1, n - 1, n)), (DEVIATION, (1,)):
        if (given := getattr(candidate, name)) is not None:
            trials += [(name, np.sqrt(np.abs(given) * m), f"{name} holds variances") for m in factors]
    for name, fixed, detail in trials:
        if _is_off_by(failed, name, 1, fixed):
            yield Repair(Finding.of("sigma_for_variance", detail), {name: fixed})


def _ratio(failed: Judgement) -> Iterator[Repair]:
    if RATIO not in failed.failing:
        return
    values, k = failed.covariance.eigenvalues, failed.k
    kept, roots = values[:k], np.sqrt(values)
    mistakes = {
        "are shares of the kept components only": kept / kept.sum(),
        "are shares of σ, not of σ²": roots[:k] / roots.sum(),
        "are shares of σ, and of the kept components only": roots[:k] / roots[:k].sum(),
        "are percentages": 100 * kept / values.sum(),
        "are cumulative": np.cumsum(kept) / values.sum(),
    }
    given = failed.candidate.explained_variance_ratio
    tolerance = math.sqrt(failed.allowance.epsilon) + stored_within(given, failed.candidate)
    for what, ratios in mistakes.items():
        if (
            np.abs(given - ratios) <= np.minimum(tolerance, np.abs(given - kept / values.sum()).max() / 100)
        ).all():
            yield Repair(Finding.of("wrong_ratio", f"the ratios {what}"), {RATIO: kept / values.sum()})


def _treatment(failed: Judgement) -> Iterator[Repair]:
    """Centring, scaling or whitening that is not as declared."""
    candidate, data = failed.candidate, failed.covariance.data

    def undeclared(fault: str, detail: str, **changes: Any) -> Repair:
        declared = ", ".join(f"{name}={value}" for name, value in changes.items())
        return Repair(Finding.of(fault, detail, f"If that is meant, declare {declared}."), changes)

    if candidate.scores is not None:
        whitened = f"the scores are {'not ' * candidate.whiten}whitened"
        yield undeclared("wrong_scores", whitened, whiten=not candidate.whiten)
    if not candidate.center:
        yield undeclared("inaccurate", "this is the PCA of the centred data", center=True)
    elif data.sd.all() or not candidate.scale:
        yield Repair(Finding.of("not_centred"), {"center": False})
    if candidate.scale:
        yield undeclared("inaccurate", "this is the PCA of the unscaled data", scale=False)
    elif data.n > 1 and (candidate.center or data.sd.all()):
        for ddof in 1, 0:
            yield undeclared(
                "inaccurate", "this is the PCA of the standardised data", scale=True, scale_ddof=ddof
            )


def _scores(failed: Judgement) -> Iterator[Repair]:
    """Scores that do not belong with the axes given."""
    candidate, data = failed.candidate, failed.covariance.data
    V, scores = candidate.components, candidate.scores
    if V is None or "scores" not in failed.failing:
        return
    flipped = np.einsum("ij,ij->i", axes_from_scores(failed.covariance, scores), V) < 0
    if flipped.any():
        detail = f"the scores of component {flipped.argmax() + 1} have the opposite sign to its axis"
        finding = Finding.of(
            "wrong_scores", detail, "Either sign will do, but flip an axis and its scores together."
        )
        yield Repair(finding, {"scores": scores * np.where(flipped, -1.0, 1.0)})
    if candidate.center and not (candidate.scale or candidate.whiten):
        finding = Finding.of("wrong_scores", "the scores are projections of X with its mean left in")
        yield Repair(finding, {"scores": scores - V @ np.ldexp(data.mean, data.exponents)})


def _selection(failed: Judgement) -> Iterator[Repair]:
    if "residual" in failed.failing or failed.terms.positions or not (failed.axes or failed.stated):
        return
    claimed = failed.axes.variances if failed.axes is not None else next(iter(failed.stated.values())).values
    unused, positions = failed.covariance.eigenvalues.copy(), []
    for value in claimed:
        positions.append(int(np.abs(unused - value).argmin()))
        unused[positions[-1]] = np.inf
    offset, top = failed.covariance.offset, failed.covariance.top
    # No variance at all is also what cancellation leaves.
    cancelled = failed.axes is None or failed.allowance.epsilon * (offset @ offset) > ONE_DIGIT * top
    if max(positions) >= failed.k and not (cancelled and claimed.max() <= failed.resolution[0]):
        listed = ", ".join(str(position + 1) for position in positions[:6]) + ", …" * (failed.k > 6)
        detail = f"these are true components, but not the largest: by variance, they rank {listed}"
        yield Repair(Finding.of("not_leading", detail), terms={"positions": tuple(positions)})
        if failed.axes is not None and failed.stated and failed.failing.isdisjoint(failed.stated):
            detail = f"the variances were sorted, but not the axes, which by variance rank {listed}"
            yield Repair(
                Finding.of("wrong_order", detail), dict.fromkeys(VALUES), {"positions": tuple(positions)}
            )
