import pytest

from reference.oracle.audit import hard_cases


@pytest.fixture
def few_cases(monkeypatch):
    """Only the hard cases of a few dozen entries, for tests that would otherwise diagnose the large ones."""
    small = {case.name for case in hard_cases.cases(hard_cases.DTYPES) if case.X.size <= 100}
    cases = hard_cases.cases
    monkeypatch.setattr(
        hard_cases, "cases", lambda dtypes, long: [case for case in cases(dtypes) if case.name in small]
    )
