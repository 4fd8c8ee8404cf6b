"""Judge anyone's PCA, with no tolerance to pick, and name the fault.

candidate, outputs      what was claimed, as float64 arrays of the right shapes
data, covariance        what is true, from the exact scatter
allowance               what rounding can explain
measures, scores        each error, beside its allowance
close_calls             the same from the exact data, where float64 could tip the verdict
verdict                 pass, fail or inconclusive
diagnosis               the mistake whose undoing makes a failed candidate pass
repairs, excuses        the mistakes that it tries, and the losses of accuracy
centring                axes that are right for a wrong centre
checking, report        `check` and `assert_pca`, and what they say
audit/                  the same, over many inputs
"""

from reference.oracle.candidate import CONVENTIONS, OUTPUTS, Candidate
from reference.oracle.checking import assert_pca, check
from reference.oracle.faults import FAULTS, Finding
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
