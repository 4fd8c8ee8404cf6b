"""Outputs that cannot be measured. `outputs` and `checking` come upon these as they read a candidate."""

from reference.oracle.diagnosis.fault import Fault

WRONG_SHAPE = Fault(
    "wrong_shape",
    "the outputs do not have the shapes of a PCA of X",
    "Give components as k × d, scores as n × k, k variances and d means, for X of n rows and d columns.",
)
NOT_FINITE = Fault(
    "not_finite",
    "an output is NaN, infinite or missing",
    "Clip eigenvalues at 0 before taking roots, and do not divide by a variance that may be 0.",
)
COMPLEX_OUTPUT = Fault(
    "complex_output",
    "an output is complex",
    "Use a symmetric solver (eigh, not eig), which gives real results.",
)
