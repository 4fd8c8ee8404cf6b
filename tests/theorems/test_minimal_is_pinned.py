"""Bugs that a programmer might really write in minimal.py, each caught by a default run of a theorem."""

import inspect

import pytest

from reference import minimal
from theorems import kit

# The bug: the right code, the wrong code, and the theorem that must fail.
BUGS = {
    "singular values are standard deviations": (
        "sqrt(scatter[kept])",
        "sqrt(scatter[kept] / self.divisor)",
        "variances_under_each_divisor",
    ),
    "ddof=0 is taken as 1": (
        "check_ddof(ddof, n)",
        "check_ddof(ddof or 1, n)",
        "variances_under_each_divisor",
    ),
    "new data are centred on their own mean": (
        "arithmetic.subtract(_with_columns(X, len(self.mean)), self.mean)",
        "_centre(_with_columns(X, len(self.mean)), arithmetic)[1]",
        "scores_of_new_samples",
    ),
    "a share is counted on singular values": (
        "self.asked, scatter[order]",
        "self.asked, self.arithmetic.sqrt(scatter[order])",
        "fewest_axes_for_a_share",
    ),
    "the mean is a mean of means of 8 rows": (
        "shifted.sum(axis=0) / len(X)",
        "np.mean([shifted[i : i + 8].mean(axis=0) for i in range(0, len(X), 8)], axis=0)",
        "scores_of_new_samples",
    ),
    "the signs are the solver's": (
        " * conventions.signs(axes[kept])[:, np.newaxis]",
        "",
        "signs_of_the_axes",
    ),
    "the mean is reported without centring": (
        "self.arithmetic.array(np.zeros(d))",
        "_centre(X, self.arithmetic)[0]",
        "axes_about_the_origin",
    ),
    "ratios are of the kept components": (
        "scatter.sum()",
        "scatter[kept].sum()",
        "retained_ratio",
    ),
    "the reconstruction leaves out the mean": (
        " + arithmetic.array(self.mean)",
        "",
        "scores_of_new_samples",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_theorem_catches_the_bug(bug, monkeypatch):
    right, wrong, theorem = BUGS[bug]
    source, faulty = inspect.getsource(minimal), {"__name__": minimal.__name__}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), faulty)
    monkeypatch.setattr(minimal, "_Deviations", faulty["_Deviations"])  # both methods go through it

    failure = kit.run(kit.find(theorem), "float64", shrinks=0).failure
    assert failure.step  # a step is false: the bug did not merely raise


@pytest.mark.parametrize("method", [minimal.by_eigenvectors, minimal.by_svd])
@pytest.mark.parametrize(("option", "wrong"), [("ddof", 0), ("center", False)])
def test_a_theorem_catches_a_wrong_default(method, option, wrong, monkeypatch):
    monkeypatch.setitem(inspect.unwrap(method).__kwdefaults__, option, wrong)
    assert kit.run(kit.find("methods_agree"), "float64", shrinks=0).failure.step
