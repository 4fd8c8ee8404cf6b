"""The faults by name: what each means, and what usually mends it."""

from dataclasses import dataclass
from typing import NamedTuple


class Fault(NamedTuple):
    meaning: str
    remedy: str


FAULTS = {
    "wrong_shape": Fault(
        "the outputs do not have the shapes of a PCA of X",
        "Give components as k × d, scores as n × k, k variances and d means, for X of n rows and d columns.",
    ),
    "not_finite": Fault(
        "an output is NaN, infinite or missing",
        "Clip eigenvalues at 0 before taking roots, and do not divide by a variance that may be 0.",
    ),
    "complex_output": Fault(
        "an output is complex", "Use a symmetric solver (eigh, not eig), which gives real results."
    ),
    "transposed": Fault(
        "rows and columns are swapped",
        "Give one axis per row. eigh returns them as columns, so take vectors[:, order].T.",
    ),
    "not_centred": Fault(
        "this is the PCA of the uncentred data", "Subtract each column's mean first, or declare center=False."
    ),
    "mean_cancellation": Fault(
        "the variance was lost in cancelling a large mean",
        "Subtract the mean before multiplying: XᵀX − n·mean·meanᵀ has an error of ε·‖mean‖².",
    ),
    "accumulation": Fault(
        "a running sum over the rows has drifted", "Sum in float64, or pairwise, or a block at a time."
    ),
    "wrong_mean": Fault(
        "the reported mean is off", "Report the mean of each column of X, before any scaling."
    ),
    "wrong_divisor": Fault(
        "the variances have the wrong divisor", "Divide the sums of squares by n − ddof, and only once."
    ),
    "sigma_for_variance": Fault(
        "singular values or standard deviations are confused with variances",
        "A variance is σ²/(n − ddof), for a singular value σ of the centred data.",
    ),
    "wrong_ratio": Fault(
        "the ratios are not shares of the total variance",
        "Divide each variance by the total variance of X, which counts the components not kept too.",
    ),
    "wrong_order": Fault(
        "the components are right, but unsorted or mismatched",
        "Sort by descending variance, and reorder every output alike.",
    ),
    "not_leading": Fault(
        "these are true components, but not the largest",
        "Sort by descending variance before keeping the first k. eigh sorts upward, and eig not at all.",
    ),
    "not_orthonormal": Fault(
        "the axes are not orthonormal",
        "Give axes of unit length, not loadings, and orthogonalise each against those before it.",
    ),
    "single_precision": Fault(
        "the outputs are float64, but right only to float32",
        'Keep float64 throughout, or declare precision="float32".',
    ),
    "rounded_output": Fault(
        "the outputs are right to the few digits given, which were not declared",
        "Give every digit, or declare decimals= or significant=.",
    ),
    "wrong_scores": Fault(
        "the scores are not the projections of the centred data",
        "Scores are (X − mean) @ components.T, divided by the root of each variance if whiten=True.",
    ),
    "inaccurate": Fault(
        "the error is beyond rounding", "Use a direct solver or iterate further, or declare rtol=."
    ),
    "crashed": Fault(
        "fit raised an exception", "Handle this input, or decline it by raising reference.Unsupported."
    ),
    "modified_input": Fault("fit changed the caller's X", "Write X = X - mean, not X -= mean."),
}


@dataclass(frozen=True)
class Finding:
    """A fault, what was seen of it, and what to change or declare."""

    fault: str
    detail: str
    remedy: str

    @classmethod
    def of(cls, fault: str, detail: str = "", remedy: str = "") -> "Finding":
        return cls(fault, detail or FAULTS[fault].meaning, remedy or FAULTS[fault].remedy)
