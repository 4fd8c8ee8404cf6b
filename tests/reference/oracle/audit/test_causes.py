"""One bug is one fault, two bugs are two, and lost components are excused only where they are built in."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import reference
from reference import Candidate, cases
from tests.reference.oracle.audit import fits

pytestmark = pytest.mark.usefixtures("few_cases")
audit = partial(reference.audit, examples=0, max_rows=0)
CASES = {case.name: case for case in cases(("float64", "float32"))}


def test_the_divisor_that_fits_every_case_is_named():
    (failure,) = audit(lambda X, k: fits.of_covariance(fits.scatter(X) / X.shape[1], k), examples=8).failures
    assert "divided by d" in failure.report.headline


def test_a_bug_in_a_running_update_is_one_fault():
    fit = fits.welford_with_the_old_mean_twice
    result = audit(fit, examples=5)
    (failure,) = result.failures
    assert failure.fault == "inaccurate"
    assert "declare rtol" not in str(result)
    assert set(result.outcomes.values()) <= {"pass", "inaccurate"}
    assert audit(fit, expect=dict.fromkeys(failure.cases, failure.fault)).failures == []


def test_a_ridge_is_not_taken_for_rounded_output():
    def fit(X, k):
        return fits.of_covariance(fits.scatter(X) / (len(X) - 1) + 1e-8 * np.eye(X.shape[1]), k)

    result = audit(fit, examples=5)
    assert result.faults == ["inaccurate"]
    assert "decimals" not in str(result)


def test_stray_names_are_folded_and_shown():
    def smallest_first(X, k):
        values, vectors = np.linalg.eigh(fits.scatter(X) / (len(X) - 1))
        return Candidate(vectors.T[:k], values[:k])

    (failure,) = audit(smallest_first).failures
    assert (failure.fault, failure.strays["all-components"]) == ("not_leading", "wrong_order")
    assert "it looks like wrong_order" in str(failure)


def test_separate_bugs_stay_apart():
    def fit(X, k):
        return 1 / 0 if X.shape[1] == 1 else fits.one_pass(X, k, ddof=0)

    assert sorted(audit(fit).faults) == ["crashed", "mean_cancellation", "wrong_divisor"]


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_both_textbook_methods_pass(dtype):
    assert audit(fits.by_svd, dtypes=dtype, examples=8, standard="svd").ok
    result = audit(fits.by_covariance, dtypes=dtype, examples=8)
    assert result.ok, result
    assert result.excused
    assert {result.outcomes[name] for name in result.excused} == {"lost_components"}
    assert result.excused[0] in str(result)


def without_the_last_variance(X, k):
    right = fits.by_svd(X, k)
    return replace(right, explained_variance=np.append(right.explained_variance[:-1], 0), mean=None)


def test_lost_components_are_excused_on_a_case_built_for_it_but_not_as_your_own():
    case = CASES["thin-cross"]
    assert case.assert_passes(without_the_last_variance) == "lost_components"
    with pytest.raises(AssertionError, match="FAIL"):
        case.assert_passes(without_the_last_variance, standard="svd")
    (failure,) = audit(fits.by_covariance, cases=[(case.X, case.k)]).failures
    assert (failure.fault, failure.cases) == ("lost_components", ["yours-1"])


@pytest.mark.parametrize("name", ["embeddings-float32", "mixed-units-float32", "mixed-units"])
def test_lost_components_fail_a_realistic_case(name):
    def fit(X, k):
        right = fits.by_svd(X, k)
        right.explained_variance[-1] *= 0.97
        return right

    with pytest.raises(AssertionError, match="lost_components"):
        CASES[name].assert_passes(fit)
    assert CASES[name].assert_passes(fit, allow="lost_components") == "lost_components"
