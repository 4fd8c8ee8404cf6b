"""`check` by the computed truth: when it is chosen, and that its verdicts are those of the exact truth."""

import tracemalloc
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA, TruncatedSVD

from reference import Candidate, check
from reference.oracle import truth
from reference.oracle.truth.computed import lanczos

K = 4
OUTPUTS = "components", "explained_variance", "scores"


@contextmanager
def nothing_certified():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(truth, "MOST_SIDE", 0)
        yield


def by_both_routes(X, candidate, **options):
    """The verdict that they agree on."""
    exact = check(X, candidate, **options)
    with nothing_certified():
        computed = check(X, candidate, **options)
    assert (exact.proven, computed.proven) == (True, False)
    assert (computed.verdict, computed.lost) == (exact.verdict, exact.lost), f"{exact}\n\n{computed}"
    assert "not proven" in str(computed)
    return computed.verdict


def counts(n=120, d=60):
    random = np.random.default_rng(0)
    return random.poisson(np.outer(random.random(n), np.geomspace(4, 0.1, d))).astype(float)


def with_first_column(column):
    return np.c_[column, counts()[:, 1:]]


DATA = {
    "tall": counts(),
    "wide": counts(60, 120),
    "float32": counts().astype(np.float32),
    "integers": counts().astype(np.uint8),
    "far mean": with_first_column(1e9 + 3 * counts()[:, 0]),
    "mixed units": with_first_column(1e7 * counts()[:, 0]),
    "tied in threes": np.kron(np.eye(3), np.r_[counts(20, 20), -counts(20, 20)]),
}


def by_svd(X, ranks=range(K), center=True, scale=False):
    A = X.astype(np.result_type(X.dtype, np.float32) if X.dtype.kind == "f" else float)
    A = A - (A.mean(axis=0) if center is True else center)
    if scale is not False:
        A = A / (np.where(A.any(axis=0), X.std(axis=0, ddof=1), 1) if scale is True else scale)
    _, roots, axes = np.linalg.svd(A, full_matrices=False)
    axes, variances = axes[list(ranks)], roots[list(ranks)] ** 2 / (len(X) - 1)
    return Candidate(axes, variances, scores=A @ axes.T, center=center, scale=scale)


def only(candidate, name):
    return replace(candidate, **{other: None for other in OUTPUTS if other != name})


@pytest.mark.parametrize("name", DATA)
def test_a_right_candidate_passes_by_both(name):
    X, right = sparse.csr_array(DATA[name]), by_svd(DATA[name])
    for candidate in right, *(only(right, output) for output in OUTPUTS):
        assert by_both_routes(X, candidate) == "pass"
    assert by_both_routes(DATA[name], right, standard="svd") == "pass"


@pytest.mark.parametrize("name", DATA)
def test_a_wrong_candidate_fails_by_both(name):
    X, right = sparse.csr_array(DATA[name]), by_svd(DATA[name])
    skipping = by_svd(DATA[name], [0, 1, 3, 4])
    last_spoilt = np.r_[np.ones(K - 1), 1.05].astype(right.scores.dtype)
    for candidate in (
        *(only(skipping, output) for output in OUTPUTS),
        replace(right, explained_variance=right.explained_variance * last_spoilt),
        replace(right, scores=right.scores * last_spoilt),
    ):
        assert by_both_routes(X, candidate) == "fail"


CONVENTIONS = {
    "uncentred": {"center": False},
    "standardised": {"scale": True},
    "vectors": {"center": np.linspace(0, 2, 60), "scale": np.linspace(1, 3, 60)},
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_conventions(name):
    X = counts()
    right = by_svd(X, **CONVENTIONS[name])
    assert by_both_routes(sparse.coo_array(X), right) == "pass"
    assert by_both_routes(sparse.coo_array(X), right, center=True, scale=False) == "fail"


@pytest.mark.parametrize("n", [2, 120])
def test_more_components_than_the_rank(n):
    X = np.resize(counts()[:2], (n, 60))
    values, vectors = np.linalg.eigh(np.cov(X.T))
    assert by_both_routes(sparse.csr_array(X), Candidate(vectors.T[::-1][:K], values[::-1][:K])) == "pass"


def test_an_approximate_solver_gets_the_same_figures():
    X = sparse.csr_array(counts())
    fitted = TruncatedSVD(K, n_iter=1, n_oversamples=2, random_state=0).fit(X)
    assert by_both_routes(X, fitted) == "fail"
    exact = check(X, fitted).approximation
    with nothing_certified():
        assert vars(check(X, fitted).approximation) == pytest.approx(vars(exact), rel=1e-9)


@pytest.mark.parametrize(
    "axes", [*(np.full((K, 60), entry) for entry in (np.nan, 0, 1e308)), np.ones((K, 59)), np.ones((60, K))]
)
def test_malformed_axes_are_a_verdict(axes):
    with nothing_certified():
        assert check(counts(), Candidate(axes)).verdict == "fail"


def test_a_solver_that_does_not_converge_gives_no_pass(monkeypatch):
    X = sparse.diags_array(1 - np.linspace(0, 1, 300) ** 2)
    right = Candidate(np.eye(K, 300), center=False)
    monkeypatch.setattr(lanczos, "_MOST_RESTARTS", 1)
    with nothing_certified():
        report = check(X, right)
    assert report.verdict == "inconclusive"
    assert "No convergence" in str(report)

    monkeypatch.setattr(truth, "_is_better_computed", lambda X, count: True)
    report = check(X, right)
    assert (report.ok, report.proven) == (True, True)


@pytest.mark.parametrize("unit", [1e13, 1e30])
def test_components_too_small_to_compute_give_no_pass(unit):
    X = with_first_column(unit * counts()[:, 0])
    only_the_first = Candidate(np.eye(K, 60), [X[:, 0].var(ddof=1), 0, 0, 0])
    with nothing_certified():
        report = check(X, only_the_first)
    assert report.verdict == "inconclusive"
    assert "component 2 is too small" in str(report)


def thin(n, d, nonzeros):
    random = np.random.default_rng(0)
    places = random.integers(n, size=nonzeros), (d * random.random(nonzeros) ** 4).astype(int)
    return sparse.coo_array((np.ones(nonzeros), places), shape=(n, d))


@pytest.mark.parametrize(
    ("X", "k", "computed"),
    [
        (thin(2_000, 500, 10_000), 10, False),
        (thin(200_000, 3_000, 10_000), 10, True),
        (thin(200_000, 3_000, 10_000), 2_000, False),
        (thin(100, 10**7, 10_000), 10, True),
        (thin(20_000, 15_000, 10_000), 30, True),
        (np.broadcast_to(1.0, (200_000, 3_000)), 10, False),
        (np.broadcast_to(1.0, (6_000, 6_000)), 10, True),
    ],
)
def test_the_route_is_chosen_by_cost(X, k, computed):
    assert truth._is_better_computed(X, k) == computed


@pytest.mark.parametrize("X", [thin(200_000, 100_000, 10), np.broadcast_to(1.0, (200_000, 100_000))])
def test_what_would_not_fit_in_memory_is_refused(X):
    with pytest.raises(ValueError, match="200,000 × 100,000, past the limit"):
        check(X, Candidate(explained_variance=np.ones(10_000)))


def test_large_sparse_data_are_never_written_out():
    X, stages = thin(20_000, 15_000, 100_000).tocsr(), set()
    fitted = PCA(K, svd_solver="arpack", random_state=0).fit(X)
    tracemalloc.start()
    report = check(X, fitted, progress=lambda stage, done, total: stages.add(stage))
    printed = str(report)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert report.ok, printed
    assert "finding the true components" in stages
    assert peak < 8 * 20_000 * 15_000 / 50
