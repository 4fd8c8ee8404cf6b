"""Judge a PCA on many inputs: the hard cases, then a search, then the smallest input of each fault."""

from reference.oracle.audit.auditing import audit
from reference.oracle.audit.hard_cases import Case, cases
from reference.oracle.audit.report import Audit, Failure

__all__ = ["Audit", "Case", "Failure", "audit", "cases"]
