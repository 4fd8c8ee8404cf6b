"""Judge a PCA on many inputs, and report each cause of failure once, with a small input that shows it.

hard_cases, matrices    the named inputs, and what they are built from
trial                   one call of `fit`, judged
climbing, memory        how far up the long cases a `fit` can afford to go
causes                  which of the faults that were named are one bug
shrinking               fewer rows, columns and digits that still fail
as_python               an input as source code, to reproduce a failure
auditing, report        `audit`, and what it says
"""

from reference.oracle.audit.auditing import audit
from reference.oracle.audit.hard_cases import Case, cases
from reference.oracle.audit.report import Audit, Failure
from reference.oracle.audit.trial import Crashed

__all__ = ["Audit", "Case", "Crashed", "Failure", "audit", "cases"]
