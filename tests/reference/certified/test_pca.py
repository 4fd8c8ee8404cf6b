"""The truth lies inside every bound."""

import itertools
import subprocess
import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from random import Random

import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
from reference import strategies
from reference.certified.products import rough_product
from reference.certified.verifier import axis_errors
from reference.inputs import Recipe, plant
from reference.inputs.orthogonal import orthonormal_rows
from tests.reference.certified.truths import Known, assert_within_bounds, by_minimal, fractions

CONVENTIONS = [
    {"center": center, "scale": scale, "ddof": ddof}
    for center, scale, ddof in itertools.product((True, False), (False, True), (0, 1))
]


def noise(n, d, seed=0):
    return np.random.default_rng(seed).standard_normal((n, d))


def with_deviations(deviations, turn=2):
    """Centred rational data whose scatter has the eigenvalues 2·deviation², and what is known of it."""
    deviations = np.array(sorted(map(Fraction, deviations), reverse=True))
    axes = orthonormal_rows(len(deviations), len(deviations), turn, Random(0))
    X = np.vstack([deviations[:, None] * axes, -deviations[:, None] * axes])
    return X, Known(2 * deviations**2 / (len(X) - 1), axes, 0 * deviations, len(X) - 1)


def replaced(X, index, value):
    X[index] = value
    return X


@given(
    strategies.recipes(max_rows=9, max_columns=7), st.booleans(), st.sampled_from((1, 5, 16, 50)), st.data()
)
def test_planted_spectra(recipe, center, digits, data):
    planted, ddof = plant(recipe, center=center), data.draw(st.integers(0, 1))
    k, divisor = data.draw(st.integers(1, min(planted.X.shape))), recipe.n - ddof
    truth = reference.pca(planted.X, k, digits, ddof, center)
    reference.verify(planted.X, truth)
    assert_within_bounds(
        truth, Known(planted.eigenvalues / divisor, planted.components, planted.mean, divisor)
    )


@pytest.mark.parametrize("conventions", CONVENTIONS, ids=str)
@settings(max_examples=12)
@given(problem=strategies.problems(max_rows=9, max_columns=5), digits=st.sampled_from((16, 40)))
def test_against_the_minimal_reference(conventions, problem, digits):
    X, k = problem
    if conventions["scale"] and (X[0] == X).all(axis=0).any():
        with pytest.raises(ValueError, match="is constant"):
            reference.pca(X, k, digits, **conventions)
    else:
        truth = reference.pca(X, k, digits, **conventions)
        assert_within_bounds(truth, by_minimal(X, **conventions))
        reference.verify(X, truth)


TINY = Fraction(1, 10**20)
SPECTRA = {
    "exact ties": [3, 3, 3, 2, 2, 1],
    "a tie split in the last bit": [1, 1 + 2.0**-52, 1 - 2.0**-53, 0.5],
    "gaps on either side of the digits": [1, 1 + Fraction(4, 10**17), 1 + Fraction(10, 10**17), 2],
    "a chain of near-ties": [1 + Fraction(3 * k, 10**17) for k in range(12)],
    "ties within ties": [1, 1 + TINY**2, 1 + TINY**2, 1 + TINY, 1 + TINY + TINY**3, 1.0000000001, 2],
    "graded over 100 orders": [Fraction(1, 10**k) for k in range(0, 101, 10)],
    "small ties and zeros": [1, TINY, TINY, TINY**2, TINY**2 * (1 + TINY), 0, 0],
    "beyond float64": [10**400, 1, Fraction(1, 10**400)],
    "twenty columns": [1 + k // 3 + TINY * (k % 2) for k in range(18)] + [TINY, 0],
}


@pytest.mark.parametrize("digits", [3, 16, 50])
@pytest.mark.parametrize("name", SPECTRA)
def test_hard_spectra(name, digits):
    X, known = with_deviations(SPECTRA[name])
    for k in 2, None:
        assert_within_bounds(reference.pca(X, k, digits), known)


HARD = {
    "dependent columns": noise(9, 3).round(2) @ np.array([[1, 0, 0, 1, 2], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0]]),
    "a rounded sum of columns": noise(9, 2) @ noise(2, 5),
    "one-hot columns": np.eye(4)[[0, 1, 2, 3, 0, 1, 0]],
    "wide": noise(4, 9) + 5,
    "wide with repeated rows": noise(2, 7)[[0, 1, 0, 1, 1]],
    "wide and graded": noise(4, 120) * np.logspace(-50, 50, 120),
    "wide Fractions": np.array([[Fraction(i * i - j, i + j + 1) for j in range(5)] for i in range(3)]),
    "wide Decimals": [[Decimal(i * j**3 % 7) / 10**j + 10**20 for j in range(1, 5)] for i in range(1, 4)],
    "Fractions of NumPy integers": [[Fraction(np.int64(10**4))], [Fraction(0.1)], [Fraction(1)]],
    "wide integers past int64": [[(-7) ** (20 + i * j % 9) + i for j in range(5)] for i in range(3)],
    "two rows": noise(2, 3),
    "one column": noise(7, 1),
    "an offset of 1e15": noise(8, 3) + 1e15,
    "columns graded over 100 orders": noise(12, 6) * np.logspace(-50, 50, 6)[[3, 0, 5, 1, 4, 2]],
    "graded and repeated": (noise(9, 3) * [1e20, 1, 1e-20])[:, [0, 1, 2, 0]],
    "near the largest float": noise(6, 3) * 1e307,
    "near the smallest float": noise(6, 3) * 1e-320,
    "a subnormal among ordinary entries": replaced(noise(6, 3), (2, 1), 5e-324),
    "int64 past 2**53": 2**62 + np.array([[0, 1], [1, 3], [5, 2], [2, 2]]),
    "Decimals": [[Decimal("1e30") + k * 10**3, Decimal(k * k) / 10] for k in range(5)],
}


@pytest.mark.parametrize("conventions", CONVENTIONS[1::2], ids=str)
@pytest.mark.parametrize("name", HARD)
def test_hard_inputs(name, conventions):
    X = HARD[name]
    truth = reference.pca(X, **conventions)
    assert_within_bounds(truth, by_minimal(X, **conventions))
    reference.verify(X, truth)


@pytest.mark.parametrize("X", [noise(12, 5) * [1e30, 0, 1, 1e-30, 0], noise(6, 2) * [1e300, 1e-300]])
def test_graded_columns_beside_empty_ones_or_across_all_of_float64(X):
    assert_within_bounds(reference.pca(X), by_minimal(X, digits=1400))


@pytest.mark.parametrize("shape", [(24, 20), (20, 24)])
def test_matrices_large_enough_to_be_sliced(shape):
    X = noise(*shape) + 1
    reference.verify(X, reference.pca(X, digits=25))


@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_in_slices(name, monkeypatch):
    """Larger data take these routes, and tiles and panels then have edges."""
    monkeypatch.setattr("reference.certified.exact.FEW", 0)
    monkeypatch.setattr("reference.certified.gram._TILE", 2)
    truth = reference.pca(HARD[name])
    monkeypatch.undo()
    reference.verify(HARD[name], truth)


@pytest.mark.parametrize("digits", range(16, 23))
def test_wide_axes_at_each_place_of_the_accuracy_within_a_slice(digits):
    X = noise(20, 30) + 100
    reference.verify(X, reference.pca(X, digits=digits))


def test_a_product_that_is_too_rough_is_taken_again(monkeypatch):
    monkeypatch.setattr(
        "reference.certified.wide.rough_product", lambda A, B, unit: rough_product(A, B, unit + 44)
    )
    X = noise(20, 30)
    reference.verify(X, reference.pca(X))


def test_wide_axes_whose_bounds_come_out_too_loose_are_solved_again(monkeypatch):
    excesses = iter([40, 0])
    monkeypatch.setattr(
        "reference.certified.wide.axis_errors",
        lambda *given: np.array(axis_errors(*given), object) << next(excesses),
    )
    X = noise(5, 8)
    truth = reference.pca(X)
    monkeypatch.undo()
    reference.verify(X, truth)


def test_wide_long_doubles_about_a_given_centre():
    X = noise(2, 4).astype(np.longdouble) / 3
    reference.verify(X, reference.pca(X, center=[Fraction(1, 3), 1, 2, 1e9]))


def test_scaled_wide_columns_need_no_common_denominator():
    X = [[Fraction(i * j + i * i, 2**4000 + j) for j in range(40)] for i in range(3)]
    integers = [[i * j + i * i for j in range(40)] for i in range(3)]
    truth, plain = reference.pca(X, scale=True), reference.pca(integers, scale=True)
    assert truth.explained_variance == pytest.approx(plain.explained_variance, rel=1e-15, abs=0)


@pytest.mark.parametrize("smallest", [1, 1e-4, 0])
def test_few_components_of_many(smallest):
    X = noise(60, 40) * np.linspace(smallest, 2, 40) @ np.linalg.qr(noise(40, 40))[0]
    reference.verify(X, reference.pca(X, 3))


@pytest.mark.parametrize(("shape", "denominator"), [((7, 3), None), ((3, 6), None), ((3, 5), 15)])
@pytest.mark.parametrize("scale", [False, True, "floats", "fractions"])
@pytest.mark.parametrize("center", [True, False, "floats", "fractions", "a row"])
def test_a_centre_and_a_scale_that_are_given(shape, denominator, center, scale):
    X, d = noise(*shape) + 1e9, shape[1]
    X = fractions(X) + Fraction(1, denominator) if denominator else X
    vectors = {
        "floats": 1e9 + noise(1, d, seed=1)[0],
        "fractions": [10**9 + Fraction(j, 7) for j in range(d)],
        "a row": X[1],
    }
    center, scale = vectors.get(center, center), vectors.get(scale, scale)
    truth = reference.pca(X, digits=20, center=center, scale=scale)
    reference.verify(X, truth)
    rows = fractions(X) if isinstance(center, bool) else fractions(X) - fractions(center)
    rows = rows if isinstance(scale, bool) else rows / fractions(scale)
    plain = reference.pca(rows, digits=20, center=center is True, scale=scale is True)
    assert (truth.rank, truth.clusters) == (plain.rank, plain.clusters)
    assert truth.explained_variance == pytest.approx(plain.explained_variance, rel=1e-15, abs=0)
    assert truth.transform(X)[:, :2] == pytest.approx(plain.transform(rows)[:, :2], rel=1e-9, abs=1e-6)
    if not isinstance(center, bool):
        assert truth.center == tuple(fractions(center))
        assert "centred by the vector given" in str(truth)


def test_a_thousand_digits():
    planted = plant(Recipe(6, 4, size=2, seed=1))
    known = Known(planted.eigenvalues / 5, planted.components, planted.mean, 5)
    assert_within_bounds(reference.pca(planted.X, digits=1000), known)


@pytest.mark.parametrize("shape", [(5, 3), (2, 4), (1, 1), (1, 3)])
def test_constant_data(shape):
    truth = reference.pca(np.full(shape, 0.1), ddof=0)
    assert_within_bounds(truth, by_minimal(np.full(shape, 0.1), ddof=0))
    for outputs in truth, truth.precise, truth.error:
        with pytest.raises(ValueError, match="constant"):
            outputs.explained_variance_ratio  # noqa: B018
    with pytest.raises(ValueError, match="constant"):
        reference.pca(np.full(shape, 0.1), 0.5, ddof=0)


def test_huge_constant_columns():
    assert reference.pca(np.full((3, 2), 1e170)).rank == 0
    assert reference.pca([[1e200, 1e200, 1], [1e200, 1e200, 2]]).explained_variance.tolist() == [0.5, 0]


@pytest.mark.parametrize(
    "name", ["columns graded over 100 orders", "wide and graded", "near the smallest float"]
)
def test_the_callers_floating_point_traps_do_not_matter(name):
    with np.errstate(all="raise"):
        truth = reference.pca(HARD[name], digits=400)
        assert truth.transform(HARD[name]).shape == (len(HARD[name]), len(truth.explained_variance))


def test_a_cluster_reaches_past_the_components_kept():
    assert reference.pca(with_deviations([3, 2, 2, 2, 1])[0], 2).clusters == (range(1), range(1, 4))


@pytest.mark.parametrize(("share", "count"), [(0.5, 1), (0.8, 1), (0.80000000000001, 2), (1 - 2.0**-53, 2)])
def test_a_share_is_reached_by_the_fewest_components(share, count):
    X, _ = with_deviations([2, 1, 0])
    assert len(reference.pca(X, share).components) == count
    assert len(reference.pca(X.T, share, center=False).components) == count


def test_true_zeros_in_an_axis_come_out_as_zero():
    X = np.array([[6, 8, 1], [-6, -8, 1], [-4, 3, -1], [4, -3, -1]]) @ np.eye(3)[[0, 2, 1]]
    assert reference.pca(X).components.tolist() == [[0.6, 0, 0.8], [0.8, 0, -0.6], [0, 1, 0]]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"n_components": 0}, ValueError, "n_components"),
        ({"n_components": 4}, ValueError, "n_components"),
        ({"n_components": 1.5}, ValueError, "n_components"),
        ({"n_components": "mle"}, TypeError, "n_components"),
        ({"digits": 0}, ValueError, "digits"),
        ({"digits": 10**6}, ValueError, "digits"),
        ({"ddof": 5}, ValueError, "ddof=5"),
        ({"ddof": -1}, ValueError, "ddof"),
        ({"center": "no"}, TypeError, "center"),
        ({"scale": 2}, TypeError, "scale"),
    ],
)
def test_options_out_of_range_are_named(options, error, cause):
    with pytest.raises(error, match=cause):
        reference.pca(noise(5, 3), **options)


def test_limits_are_checked_before_the_data_are_read():
    with pytest.raises(ValueError, match="shorter side"):
        reference.pca(np.broadcast_to(np.nan, (6000, 6000)))
    with pytest.raises(ValueError, match="entries for wide data"):
        reference.pca(np.broadcast_to(np.nan, (2, 2**30)))
    with pytest.raises(ValueError, match="working precision"):
        reference.pca(np.broadcast_to(np.nan, (2000, 2000)), digits=5000)
    with pytest.raises(ValueError, match="empty"):
        reference.pca(np.empty((0, 3)))


def test_a_call_that_cannot_fit_is_refused_before_the_data_are_read():
    script = """
import resource, numpy as np, reference
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
reference.pca(np.broadcast_to(np.nan, (1000, 200_000)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "ValueError: 1,000 components of 1,000 × 200,000 data need about 6.8 GB" in done.stderr


def test_wide_data_take_at_most_five_times_their_own_memory():
    X = noise(60, 12_000)
    reference.pca(X[:, :3000])  # so that imports are not counted
    tracemalloc.start()
    assert reference.pca(X).components.shape == X.shape
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * X.nbytes + 2**22  # and a few panels


def test_a_dask_array_is_not_read_before_a_bad_option_is_refused():
    def unreadable(block):
        raise AssertionError("it was read")

    X = da.zeros((10, 3), chunks=5).map_blocks(unreadable, meta=np.empty((0, 0)))
    with pytest.raises(ValueError, match="n_components must be from 1 to 3"):
        reference.pca(X, 4)


def test_progress_is_reported_and_can_interrupt():
    stages = []
    reference.pca(noise(9, 3), digits=60, progress=lambda *report: stages.append(report))
    assert stages[0] == ("reading rows", 9, 9)
    assert {stage for stage, _, _ in stages[1:]} == {"refining"}
    assert all(0 <= done < total for _, done, total in stages[1:])

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reference.pca(noise(9, 3), progress=interrupt)


def test_a_solver_that_misleads_changes_no_answer(monkeypatch):
    """LAPACK is not trusted, even for how many components hold a share."""
    eigh, (X, known) = np.linalg.eigh, with_deviations([3, 2, 1])

    def exaggerating(S):
        values, vectors = eigh(S)
        return values * (1 + 1e-7 * np.arange(len(values))), vectors

    monkeypatch.setattr(np.linalg, "eigh", exaggerating)
    truth = reference.pca(X, 9 / 14 + 1e-12)
    assert len(truth.components) == 2
    assert_within_bounds(truth, known)


@pytest.mark.parametrize("value", [0, 1])
def test_a_solver_that_fails_ends_in_an_error(monkeypatch, value):
    monkeypatch.setattr(np.linalg, "eigh", lambda S: (np.full(len(S), float(value)), np.ones(S.shape) / 2))
    with pytest.raises(ArithmeticError, match="nothing is proven"):
        reference.pca(noise(9, 4))
