"""Everything that a fitted PCA does is judged, and nothing of the user's is changed by it."""

import pickle
import threading
import warnings
from dataclasses import replace
from fractions import Fraction

import dask.array
import dask.dataframe
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.decomposition import PCA, IncrementalPCA, TruncatedSVD
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import reference
from reference import Candidate, Scatter, Unsupported, cases, check
from reference.arrays import as_array
from reference.oracle.methods import rows as probes
from tests.reference.oracle.implementations import ordinary

X = ordinary(40, 5)
METHODS = ["transform", "inverse_transform", "noise_variance"]


class Estimator:
    """A sound PCA of any container. A test replaces one method."""

    def __init__(self, X=X, k=3, whiten=False):
        rows = as_array(X).astype(float)
        self.whiten, self.mean_ = whiten, rows.mean(axis=0)
        _, sigmas, axes = np.linalg.svd(rows - self.mean_, full_matrices=False)
        variances = sigmas**2 / (len(rows) - 1)
        self.components_, self.explained_variance_ = axes[:k], variances[:k]
        self.noise_variance_ = variances[k:].mean()

    def roots(self):
        return np.sqrt(self.explained_variance_) if self.whiten else 1

    def project(self, rows):
        return (as_array(rows) - self.mean_) @ self.components_.T / self.roots()

    def transform(self, rows):
        return self.project(rows)

    def inverse_transform(self, scores):
        return as_array(scores) * self.roots() @ self.components_ + self.mean_


def having(**methods):
    return type("Changed", (Estimator,), methods)


def refits(self, rows):
    self.__init__(rows, 3) if len(rows) > 5 else None
    return self.project(rows)


def centres_in_place(self, rows):
    rows -= self.mean_
    return rows @ self.components_.T


def rescales_the_model(self, scores):
    rows = Estimator.inverse_transform(self, scores)
    self.explained_variance_ *= 2
    return rows


def declines(self, rows):
    raise Unsupported


WRONG = {
    "centres each batch on its own mean": (
        "wrong_scores",
        {"transform": lambda self, rows: (rows - rows.mean(axis=0)) @ self.components_.T},
    ),
    "transform changed the model's": ("modified_model", {"transform": refits}),
    "transform of one row has shape (40, 3)": (
        "wrong_scores",
        {"transform": lambda self, rows: self.project(rows if len(rows) > 1 else X)},
    ),
    "as a whole, but not for new rows": (
        "wrong_scores",
        {"transform": lambda self, rows: self.project(X if rows.shape == X.shape else rows)},
    ),
    "transform of new rows has shape (7, 3)": (
        "wrong_scores",
        {"transform": lambda self, rows: self.project(np.array(list(dict.fromkeys(map(tuple, rows)))))},
    ),
    "transform changed what it was given": ("modified_input", {"transform": centres_in_place}),
    "transform raised AttributeError": ("crashed", {"transform": lambda self, rows: self.axes}),
    "raised NotImplementedError": (
        "crashed",
        {"inverse_transform": lambda *_: exec("raise NotImplementedError")},
    ),
    "mean left in": ("wrong_scores", {"transform": lambda self, rows: rows @ self.components_.T}),
    "opposite sign": ("wrong_scores", {"transform": lambda self, rows: -self.project(rows)}),
    "beyond the range": (
        "wrong_scores",
        {"transform": lambda self, rows: self.project(rows.clip(X.min(axis=0), X.max(axis=0)))},
    ),
    "not for new rows.": (
        "wrong_scores",
        {
            "transform": lambda self, rows: self.project(
                X[[np.abs(X - row).sum(axis=1).argmin() for row in rows]]
            )
        },
    ),
    "not for one row": (
        "wrong_scores",
        {"transform": lambda self, rows: self.project(rows) * (1 if len(rows) > 1 else 1.001)},
    ),
    "NaN": ("not_finite", {"transform": lambda self, rows: self.project(rows) * np.nan}),
    "the result of transform is complex": (
        "complex_output",
        {"transform": lambda self, rows: self.project(rows) + 0j},
    ),
    "leaves out the mean": ("wrong_inverse", {"inverse_transform": lambda self, Z: Z @ self.components_}),
    "gives shape": ("wrong_inverse", {"inverse_transform": lambda self, Z: Z}),
    "stand for": (
        "wrong_inverse",
        {"inverse_transform": lambda self, Z: Z @ self.components_ * (1 + 1e-9) + self.mean_},
    ),
    "inverse_transform changed the model's explained_variance": (
        "modified_model",
        {"inverse_transform": rescales_the_model},
    ),
}


@pytest.mark.parametrize("words", WRONG)
def test_each_bug_gets_its_one_fault_and_changes_nothing(words):
    fault, methods = WRONG[words]
    fitted, data = having(**methods)(), X.copy()
    before = pickle.dumps(vars(fitted))
    report = check(data, fitted)
    assert report.faults == [fault]
    assert words in report.headline
    assert pickle.dumps(vars(fitted)) == before
    assert (data == X).all()


def test_whitening_must_be_undone():
    assert check(X, Estimator(whiten=True)).ok
    fitted = having(inverse_transform=lambda self, Z: Z @ self.components_ + self.mean_)(whiten=True)
    assert "does not undo the whitening" in check(X, fitted).headline


@pytest.mark.parametrize("most_entries", [2**25, 9000])
def test_every_row_is_judged(most_entries, monkeypatch):
    monkeypatch.setattr(probes, "_MOST_ENTRIES", most_entries)
    long = ordinary(9000, 4)
    assert check(long, Estimator(long)).ok
    late = having(transform=lambda self, rows: self.project(np.where(np.isin(rows, long[8192:]), 0, rows)))
    assert "right for the first 8,192 rows" in check(long, late(long)).headline


CONTAINERS = {
    "csr": scipy.sparse.csr_array,
    "coo": scipy.sparse.coo_matrix,
    "pandas": lambda X: pd.DataFrame(X, columns=list("abcde"), index=range(100, 140)),
    "polars": pl.DataFrame,
    "arrow": lambda X: pa.table(dict(zip("abcde", X.T, strict=True))),
    "dask": lambda X: dask.array.from_array(X, chunks=(15, 2)),
    "dask frame": lambda X: dask.dataframe.from_pandas(pd.DataFrame(X), npartitions=3),
    "bytes": lambda X: (8 * X + 120).astype(np.uint8),
    "Booleans": lambda X: np.median(X, axis=0) < X,
    "large integers": lambda X: (X * 2**58).astype(np.int64),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_transform_gets_the_users_own_kind_of_container(kind):
    data, seen = CONTAINERS[kind](X), []

    def transform(self, rows):
        seen.append((type(rows), getattr(rows, "dtype", None)))
        return self.project(rows)

    assert check(data, having(transform=transform)(data)).judged[-3:] == METHODS
    assert check(data, Estimator(data)).ok
    assert seen == [(type(data), getattr(data, "dtype", None))] * 3


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow", "dask frame"])
def test_without_a_transform_the_scores_of_a_frame_are_an_array(kind):
    fitted = Estimator()

    def inverse_transform(scores):
        return scores.dot(fitted.components_) + fitted.mean_

    candidate = Candidate(fitted.components_, inverse_transform=inverse_transform)
    report = check(CONTAINERS[kind](X), candidate)
    assert report.ok, report
    assert "inverse_transform" in report.judged


def test_a_bug_for_sparse_rows_only_is_found():
    fitted = having(
        transform=lambda self, rows: rows @ self.components_.T if hasattr(rows, "nnz") else self.project(rows)
    )()
    assert check(X, fitted).ok
    assert check(scipy.sparse.csr_array(X), fitted).faults == ["wrong_scores"]


ESTIMATORS = {
    "plain": lambda k: PCA(k, svd_solver="full"),
    "whitened": lambda k: PCA(k, svd_solver="full", whiten=True),
    "frames out": lambda k: PCA(k, svd_solver="full").set_output(transform="pandas"),
    "scaled": lambda k: make_pipeline(StandardScaler(), PCA(k, svd_solver="full", whiten=True)),
    "uncentred": lambda k: TruncatedSVD(k),
}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_scikit_learn_passes(name):
    for case in cases(("float64", "float32")):
        if case.name.removesuffix("-float32") in ("ordinary", "wide", "zero-column", "moderate-offset"):
            assert case.assert_passes(lambda X, k: ESTIMATORS[name](k).fit(X)) == "pass"


@pytest.mark.parametrize("fit", [reference.pca, reference.minimal.by_svd])
def test_this_packages_results_pass(fit):
    report = check(X, fit(X, 2))
    assert report.ok
    assert report.judged[-2:] == METHODS[:2]


def test_the_noise_variance_takes_either_divisor():
    wide = ordinary(6, 9)
    right = Candidate.of(Estimator(wide, 2))
    rest = right.noise_variance * 4
    for given in rest / 4, rest / 7, [rest / 7]:
        assert check(wide, replace(right, noise_variance=given)).ok
    for given in -99, rest, rest / 7 * (1 + 1e-9), np.nan, "low", [1, 2]:
        assert check(wide, replace(right, noise_variance=given)).faults == ["wrong_noise_variance"]


def test_what_rounding_explains_is_still_held_to_its_own_size():
    graded = (X * [1e3, 1, 1, 1, 1]).astype(np.float32)
    fitted = Estimator(graded)
    assert check(graded, fitted).ok
    assert check(graded, replace(Candidate.of(fitted), noise_variance=0)).faults == ["lost_components"]
    spoilt = replace(Candidate.of(fitted), transform=lambda rows: fitted.project(rows) * [1, 1, 1.02])
    assert "component 3 are off by 2%" in check(graded, spoilt).headline


def test_an_inverse_is_held_to_its_own_size_beside_a_far_mean():
    far = (ordinary(20_000, 4) + 1e5).astype(np.float32)
    fitted = Estimator(far)
    V, mean = fitted.components_.astype(np.float32), fitted.mean_.astype(np.float32)
    assert check(far, Candidate(V, inverse_transform=lambda Z: Z @ V + mean)).ok
    wrong = {"mean is off": lambda Z: Z @ V + far[0], "component 1 off by 5%": lambda Z: 1.05 * Z @ V + mean}
    for words, inverse in wrong.items():
        report = check(far, Candidate(V, inverse_transform=inverse))
        assert (report.faults, words in report.headline) == (["lost_components"], True)


def test_an_inverse_is_judged_by_transform_alone():
    fitted = Estimator()
    report = check(X, Candidate(transform=fitted.transform, inverse_transform=fitted.inverse_transform))
    assert (report.ok, report.judged[-1]) == (True, "inverse_transform")
    flipped = Candidate(transform=fitted.transform, inverse_transform=lambda Z: fitted.inverse_transform(-Z))
    assert check(X, flipped).faults == ["wrong_inverse"]


def test_an_rtol_covers_only_what_an_approximation_does_to_the_noise_variance():
    graded = X * [100, 1, 1, 1, 1]
    right = Candidate.of(Estimator(graded))
    for factor in -1, 0, 10:
        wrong = replace(right, noise_variance=factor * right.noise_variance)
        assert check(graded, wrong, rtol=1e-3).faults == ["wrong_noise_variance"]
    low = right.explained_variance * (1 - 1e-4)
    rest = graded.var(axis=0, ddof=1).sum() - low.sum()
    assert check(graded, replace(right, explained_variance=low, noise_variance=rest / 2), rtol=1e-3).ok


def test_the_noise_of_the_last_batch_alone_is_explained():
    fitted = IncrementalPCA(2, batch_size=10).fit(flat := X * [100, 100, 1, 1, 1])
    fitted.noise_variance_ = np.linalg.eigvalsh(np.cov(flat.T))[:3].mean() / 4
    assert "every batch" in check(flat, fitted, rtol=0.01).findings[0].remedy


def test_a_column_of_zeros_can_be_scaled_without_centring():
    counts = scipy.sparse.csr_array(np.c_[X, np.zeros(len(X))])
    fitted = make_pipeline(StandardScaler(with_mean=False), TruncatedSVD(3)).fit(counts)
    assert "PASS" in str(check(counts, fitted, standard="svd"))


def test_a_method_that_declines_or_is_absent_is_named_and_no_fault():
    report = check(X, having(transform=declines, inverse_transform=None)())
    assert report.ok
    assert report.not_judged.items() >= {("transform", "it declined"), ("inverse_transform", "not given")}
    assert "no rows" in check(Scatter.of(X), Estimator()).not_judged["transform"]


def test_a_warning_made_an_error_is_no_fault():
    fitted = PCA(2).fit(pd.DataFrame(X, columns=list("abcde")))
    with warnings.catch_warnings(action="error"):
        assert "UserWarning" in check(X, fitted).not_judged["transform"]


def test_a_method_is_not_blamed_for_wrong_outputs_but_a_second_bug_is_named():
    fitted = Estimator()
    uncentred = replace(Candidate.of(TruncatedSVD(2).fit(X), center=True), transform=lambda rows: rows[:, :2])
    report = check(X, uncentred)
    assert (report.faults, "transform" in report.not_judged) == (["not_centred"], True)
    twice = replace(Candidate.of(fitted, ddof=0), transform=lambda rows: -fitted.project(rows))
    assert check(X, twice).faults == ["wrong_divisor", "wrong_scores"]


def test_a_transform_alone_can_be_judged():
    assert check(X, Candidate(transform=Estimator().transform)).ok
    for words in "centres each batch on its own mean", "transform raised AttributeError", "beyond the range":
        fault, methods = WRONG[words]
        assert check(X, Candidate(transform=having(**methods)().transform)).faults == [fault]
    with pytest.raises(ValueError, match="only a transform"):
        check(X, Candidate(transform=having(transform=declines)().transform))


def test_what_cannot_be_copied_is_still_left_as_it_was():
    fitted = having(inverse_transform=rescales_the_model)()
    fitted.lock, before = threading.Lock(), fitted.explained_variance_.copy()
    closure = replace(Candidate.of(fitted), inverse_transform=lambda scores: fitted.inverse_transform(scores))
    for candidate in fitted, closure:
        assert check(X, candidate).faults == ["modified_model"]
        assert (fitted.explained_variance_ == before).all()


def test_any_public_array_is_part_of_the_model_and_a_private_one_is_not():
    def fitted_with(name):
        def inverse_transform(self, scores):
            setattr(self, name, np.ones(2))
            return Estimator.inverse_transform(self, scores)

        fitted = having(inverse_transform=inverse_transform)()
        setattr(fitted, name, np.zeros(2))
        return fitted

    assert "changed the model's weights" in check(X, fitted_with("weights")).headline
    assert check(X, fitted_with("_scratch")).ok


@pytest.mark.parametrize(
    "options", [{"center": [1, 2, 3, 4, 5], "scale": [5, 0.1, 3, 2, 1]}, {"scale": True}], ids=str
)
def test_methods_undo_a_declared_centre_and_scale(options):
    right = reference.pca(X, 3, **options)
    assert check(X, right).judged[-2:] == METHODS[:2]
    assert check(X, right).ok
    unscaled = replace(Candidate.of(right), inverse_transform=lambda Z: Z @ right.components + right.mean)
    assert check(X, unscaled).faults == ["wrong_inverse"]


def test_exact_data_is_tried_only_within_the_range_of_floats():
    thirds = np.array([[Fraction(int(x), 3) for x in row] for row in 100 * X])
    assert "transform" in check(thirds, reference.pca(thirds, 2)).judged
    vast = thirds * 10**400
    right = reference.pca(vast, 2)
    report = check(vast, Candidate(right.components, transform=right.transform))
    assert report.ok
    assert "range" in report.not_judged["transform"]


def test_a_sparse_matrix_keeps_even_its_layout():
    messy = scipy.sparse.csr_array(([1.0, 2, 3, 4, 5, 7], [2, 0, 2, 1, 0, 1], [0, 3, 5, 6, 6]), shape=(4, 3))
    indices = messy.indices.copy()
    assert check(messy, Estimator(messy.copy(), 2)).ok
    assert messy.indices.tolist() == indices.tolist()


def graded(dtype, smallest):
    """Rows whose standard deviations fall from 1 to `smallest`, and their PCA."""
    random = np.random.default_rng(0)
    rows = (random.normal(size=(60, 4)) * np.geomspace(1, smallest, 4)).astype(dtype)
    truth = reference.pca(rows)
    return rows, truth.mean.astype(dtype), truth.components.astype(dtype), truth.explained_variance


@pytest.mark.parametrize("factor", [1, -1, 0, 1.1])
@pytest.mark.parametrize("method", ["transform", "inverse_transform"])
@pytest.mark.parametrize(("dtype", "smallest"), [(np.float32, 1e-5), (np.float64, 1e-13)])
def test_without_components_a_method_is_held_to_the_smallest_scores(dtype, smallest, method, factor):
    rows, mean, axes, _ = graded(dtype, smallest)
    spoilt = axes * np.array([[1], [1], [1], [factor]], dtype)
    methods = {
        "transform": lambda new: (new - mean) @ spoilt.T,
        "inverse_transform": lambda scores: scores @ spoilt + mean,
    }
    report = check(rows, Candidate(scores=(rows - mean) @ axes.T, **{method: methods[method]}))
    assert report.ok == (factor == 1)
    assert method in report.judged


@pytest.mark.parametrize("factor", [1, 0, 1.2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_small_noise_variance_is_held_to_its_own_size(dtype, factor):
    rows, _, axes, variances = graded(dtype, 1e-6)
    report = check(rows, Candidate(axes[:3], noise_variance=dtype(factor * variances[3])))
    assert report.ok == (factor == 1)


def test_an_inverse_is_not_blamed_for_a_scale_that_rounding_has_lost():
    rows = 1 + np.array([[4.0], [0], [0]]) * 2.0**-52  # StandardScaler takes this for a constant
    unscaled = Candidate([[1.0]], [0.0], scale=True, inverse_transform=lambda scores: scores + 1)
    assert "wrong_inverse" not in check(rows, unscaled).faults


@pytest.mark.parametrize("factor", [1, 1.1])
def test_the_methods_are_judged_by_printed_scores(factor):
    sound = Estimator()
    printed = Candidate(
        scores=sound.transform(X).round(3),
        transform=lambda rows: sound.transform(rows).round(3),
        inverse_transform=lambda scores: sound.inverse_transform(scores * factor).round(3),
        decimals=3,
    )
    assert check(X, printed).faults == ([] if factor == 1 else ["wrong_inverse"])
