"""The right numbers in the wrong places."""

import math
from collections.abc import Iterator

import numpy as np

from reference.arrays import Array
from reference.oracle.candidate import VALUES, Candidate
from reference.oracle.diagnosis.fault import Fault, Finding, Repair
from reference.oracle.diagnosis.marks import all_alike, cancelling
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import Covariance, Eigenpairs, covariance_of
from reference.oracle.verdict import ONE_DIGIT, Kind

_FURTHER = 8  # eigenpairs past the k-th to look among, where each costs a solve
_LOOKED_AT = 4  # of the candidate's axes: enough to know a pattern by
_MOST_LISTED = 6
OF_TRANSPOSE = (
    "this is the PCA of Xᵀ, the transpose of X",
    "Give X with one sample in each row: fit X and not X.T, or check X.T.",
)


def _true_pairs(failed: Judgement) -> Eigenpairs:
    """All of them, if they come cheaply."""
    covariance = failed.covariance
    most = min(covariance.n, covariance.d)
    return covariance.leading(max(failed.k, most if covariance.proven else min(failed.k + _FURTHER, most)))


def _ranks(failed: Judgement) -> tuple[int, ...] | None:
    """The rank of the true component that each of the candidate's is, if they are not the first k."""
    if failed.fails(Kind.RESIDUAL) or failed.terms.ranks or not failed.fails(Kind.VARIANCE, Kind.ALONG_AXES):
        return None
    claimed = failed.claimed if failed.axes is None else failed.axes.variances
    if claimed.max() <= failed.resolution[0] and (failed.axes is None or cancelling(failed) > ONE_DIGIT):
        return None  # no variance at all is what many mistakes leave
    unused = _true_pairs(failed).values
    unused = np.concatenate([unused, np.zeros(min(failed.k, failed.covariance.d - len(unused)))])
    if not failed.covariance.proven:
        unused[failed.k + _FURTHER :] = np.inf
    ranks = []
    for value in claimed:
        ranks.append(int(np.abs(unused - value).argmin()))
        unused[ranks[-1]] = np.inf
    return tuple(ranks) if max(ranks) >= failed.k else None


def _listed(ranks: tuple[int, ...]) -> str:
    shown = ", ".join(str(rank + 1) for rank in ranks[:_MOST_LISTED])
    return f"{shown}, …" if len(ranks) > _MOST_LISTED else shown


def _sorted(failed: Judgement) -> Iterator[Repair]:
    outputs = failed.candidate.outputs
    changes = {name: -np.sort(-outputs[name]) for name in VALUES if name in outputs}
    if failed.axes is not None:
        order = np.argsort(-failed.axes.variances, kind="stable")
        if "components" in outputs:
            changes["components"] = outputs["components"][order]
        if "scores" in outputs:
            changes["scores"] = outputs["scores"][:, order]
    if any(not np.array_equal(outputs[name], changes[name]) for name in changes):
        yield Repair(WRONG_ORDER.found(), changes)
        if "scores" in outputs and "components" in outputs:  # the scores may have been in order already
            yield Repair(WRONG_ORDER.found(), changes | {"scores": outputs["scores"]})
    if failed.stated and failed.axes and not failed.fails(Kind.VARIANCE) and (ranks := _ranks(failed)):
        detail = f"the variances were sorted, but not the axes, which by variance rank {_listed(ranks)}"
        yield Repair(WRONG_ORDER.found(detail), dict.fromkeys(VALUES), {"ranks": ranks})


WRONG_ORDER = Fault(
    "wrong_order",
    "the components are right, but unsorted or mismatched",
    "Sort by descending variance, and reorder every output alike.",
    corrections=_sorted,
)


def _other_components(failed: Judgement) -> Iterator[Repair]:
    if failed.axes and failed.fails(Kind.PAIRING) and not all_alike(failed.claimed / failed.axes.variances):
        return  # the variances are not those of these axes, under any divisor
    if ranks := _ranks(failed):
        missing = min(set(range(failed.k)) - set(ranks)) + 1
        detail = f"{NOT_LEADING.meaning}: by variance, they rank {_listed(ranks)}, and {missing} is left out"
        # Any variance is nearer to some true one, so without axes only an exact match counts.
        if failed.axes is not None or not failed.under(ranks=ranks).fails(Kind.VARIANCE):
            yield Repair(NOT_LEADING.found(detail), terms={"ranks": ranks})


NOT_LEADING = Fault(
    "not_leading",
    "these are true components, but not the largest",
    "Sort by descending variance before keeping the first k. eigh sorts upward, and eig not at all.",
    corrections=_other_components,
)


def _misplaced_entries(failed: Judgement) -> tuple[Array, Array, float] | None:
    """The sizes of the entries of a few axes, those of the true axes, and how near they must be to match.

    Only for orthonormal axes that are far from right, and far from the columns, which any row resembles.
    """
    V, covariance = failed.candidate.components, failed.covariance
    if V is None or failed.fails(Kind.ORTHONORMALITY) or not failed.fails(Kind.RESIDUAL):
        return None
    tolerance = math.sqrt(failed.allowance.epsilon) + float(failed.axis_storage.max())
    if failed.size(Kind.RESIDUAL) < tolerance or np.abs(V).max(axis=1).min() > 1 - tolerance:
        return None
    values, axes, *_ = _true_pairs(failed)
    gaps = -np.diff(values, prepend=np.inf, append=-np.inf)
    apart = gaps > failed.allowance.relative * covariance.top
    determined = apart[:-1] & apart[1:] & axes.any(axis=1)
    return np.abs(V[:_LOOKED_AT]), np.abs(axes[determined]), tolerance


def _permuted(failed: Judgement) -> Iterator[Finding]:
    """Each axis has the entries of a true one, in another order."""
    if (entries := _misplaced_entries(failed)) is None:
        return
    theirs, true, tolerance = entries
    in_order = np.sort(true, axis=1)
    matches = [np.abs(in_order - np.sort(axis)).max(axis=1) <= tolerance for axis in theirs]
    in_place = [(np.abs(true - axis).max(axis=1) <= tolerance).any() for axis in theirs]
    if all(match.any() for match in matches) and not all(in_place):
        yield PERMUTED_FEATURES.found()


PERMUTED_FEATURES = Fault(
    "permuted_features",
    "the axes have true entries, but the features are permuted",
    "Reorder the columns of the eigenvectors, vectors[:, order], not their rows. Keep X's columns in order.",
    signs=_permuted,
)


def covariance_of_transpose(covariance: Covariance, candidate: Candidate) -> Covariance | None:
    """Of Xᵀ, if it is at hand and has a PCA under the same conventions."""
    entries = covariance.entries()
    if entries is None or covariance.d <= max(candidate.ddof, candidate.sd_ddof):
        return None
    try:
        return covariance_of(entries.T, candidate.center, candidate.scale, min(entries.shape))
    except ValueError:
        return None


def _swapped(failed: Judgement) -> Iterator[Repair]:
    candidate, covariance = failed.candidate, failed.covariance
    V, scores = candidate.components, candidate.scores
    if V is not None and failed.k == covariance.d:
        finding = TRANSPOSED.found("the axes are the columns of components, not its rows")
        yield Repair(finding, {"components": V.T})
    if scores is not None and failed.k == len(scores):
        yield Repair(TRANSPOSED.found("the scores have one sample per column"), {"scores": scores.T})
    shapes_fit = covariance.n == covariance.d or candidate.outputs.keys() <= set(VALUES)
    if shapes_fit and failed.fails(Kind.VARIANCE, Kind.RESIDUAL):
        transpose = covariance_of_transpose(covariance, candidate)
        if transpose is not None and failed.k <= transpose.d:
            yield Repair(TRANSPOSED.found(*OF_TRANSPOSE), covariance=transpose)


def _rows_for_columns(failed: Judgement) -> Iterator[Finding]:
    """Row j of the matrix of eigenvectors holds entry j of every axis, in some order and with some signs."""
    if (entries := _misplaced_entries(failed)) is None:
        return
    theirs, true, tolerance = entries
    true = true[: 2 * _LOOKED_AT]
    telling = (true > 10 * tolerance).sum(axis=0) >= 2  # zeros match by chance

    def holds_a_column(axis: Array, columns: Array) -> bool:
        axis = np.sort(axis)
        after = np.searchsorted(axis, columns).clip(1, len(axis) - 1)
        misses = np.minimum(np.abs(axis[after] - columns), np.abs(axis[after - 1] - columns))
        return bool(((misses <= tolerance).all(axis=0) & telling).any())

    # Among very many entries, any number is near to one. So the match must fail for numbers just beside.
    decoy = true + 3 * tolerance
    mixed = [axis for axis in theirs if axis.max() < 1 - tolerance]
    if mixed and all(holds_a_column(axis, true) and not holds_a_column(axis, decoy) for axis in mixed):
        yield TRANSPOSED.found("these are rows of the matrix whose columns are the axes")


TRANSPOSED = Fault(
    "transposed",
    "rows and columns are swapped",
    "Give one axis per row. eigh returns them as columns, so take vectors[:, order].T.",
    corrections=_swapped,
    signs=_rows_for_columns,
)
