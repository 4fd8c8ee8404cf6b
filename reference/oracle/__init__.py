"""Judge anyone's PCA, with no tolerance to pick, and name the fault.

`checking` goes through these stages in order:

candidate, fitted, outputs      what was claimed, as float64 arrays of the right shapes
truth/                          what is true of X
measurements/                   each error, beside what is allowed of it
verdict                         pass, fail or inconclusive
diagnosis/                      each fault: its name, meaning and remedy, and how it is recognised
methods/                        what a fitted PCA does with rows
report, accuracy                what is said

audit/ does the same over many inputs.
"""

from reference.oracle.candidate import CONVENTIONS, OUTPUTS, Candidate
from reference.oracle.checking import assert_pca, check
from reference.oracle.diagnosis import FAULTS, Finding
from reference.oracle.report import Report
from reference.oracle.unsupported import Unsupported
from reference.oracle.verdict import THRESHOLD

__all__ = [
    "CONVENTIONS",
    "FAULTS",
    "OUTPUTS",
    "THRESHOLD",
    "Candidate",
    "Finding",
    "Report",
    "Unsupported",
    "assert_pca",
    "check",
]
