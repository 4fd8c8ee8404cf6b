"""Why a candidate failed. Each fault is one entry: its name, meaning and remedy, and how it is recognised.

fault           what an entry holds
search          how the entries are tried
form            outputs that cannot be measured
arrangement     the right numbers in the wrong places
variances       the right variances in another form
centring        the wrong centre
marks           what tells rounding from a slip of logic
sums            digits that a long sum or a far mean has cost
digits          digits that were lost in printing, or in float32
scores          the scores
inaccuracy      what no known mistake explains
losses          what rounding explains, but is wrong all the same
conduct         what a program did, beside its result
doubt           why nothing could be judged
"""

from reference.oracle.diagnosis import (
    arrangement,
    centring,
    conduct,
    digits,
    form,
    inaccuracy,
    losses,
    scores,
    sums,
    variances,
)
from reference.oracle.diagnosis.fault import Fault, Finding
from reference.oracle.diagnosis.search import causes
from reference.oracle.measurements.judgement import Judgement

__all__ = ["FAULTS", "Fault", "Finding", "diagnose"]

# In the order in which they are tried: of two causes that explain a failure equally, the first is named.
_ENTRIES = (
    form.WRONG_SHAPE,
    form.NOT_FINITE,
    form.COMPLEX_OUTPUT,
    arrangement.WRONG_ORDER,
    arrangement.PERMUTED_FEATURES,
    arrangement.TRANSPOSED,
    variances.RATIO_FOR_VARIANCE,
    variances.WRONG_DIVISOR,
    variances.SIGMA_FOR_VARIANCE,
    centring.NOT_CENTRED,
    arrangement.NOT_LEADING,
    digits.ROUNDED_OUTPUT,
    sums.ACCUMULATION,
    sums.MEAN_CANCELLATION,
    digits.SINGLE_PRECISION,
    centring.WRONG_MEAN,
    inaccuracy.NOT_ORTHONORMAL,
    inaccuracy.INACCURATE,
    variances.WRONG_RATIO,
    scores.WRONG_SCORES,
    losses.LOST_COMPONENTS,
    *conduct.FAULTS,
)
FAULTS = {fault.name: fault for fault in _ENTRIES}


def diagnose(failed: Judgement) -> list[Finding]:
    """One fault for each bug that can be told apart, the likeliest first."""
    return causes(failed, _ENTRIES)
