"""Why a verdict is inconclusive: the data or the outputs are more than their own format can hold."""

from reference.oracle.diagnosis.fault import Finding
from reference.oracle.measurements.allowance import underflows
from reference.oracle.measurements.judgement import Judgement
from reference.oracle.truth import Undecided


def unjudged(undecided: Undecided) -> Finding:
    return Finding("inconclusive", undecided.detail, undecided.remedy)


def overflow(output: str, precision: str) -> Undecided:
    detail = f"{output} is not finite, but this data's squares overflow {precision}"
    return Undecided(detail, "Divide X by a power of two, or use a wider type.")


def underflow(precision: str) -> Undecided:
    detail = f"the variances underflow in {precision}, so nothing can be judged"
    return Undecided(detail, "Multiply X by a power of two, or use a wider type.")


def doubt(judgement: Judgement) -> Undecided:
    """For a candidate that meets both halves of the rule, but lacks even one correct digit."""
    precision = judgement.candidate.precision
    if judgement.terms.rtol >= 1:
        return Undecided("with this rtol, zero variances would pass", "Give an rtol well below 1.")
    if underflows(judgement.covariance, precision):
        return underflow(precision)
    if judgement.candidate.printed or not judgement.tolerances.null.any():
        detail = "the outputs have too few digits to be told from nonsense"
        return Undecided(detail, "Give more digits of each output.")
    detail = (
        "the mean is so far that storing X may have caused the variance, and its rounding swamps the result"
    )
    return Undecided(detail, "Centre X before it is stored in this type, and check that.")
