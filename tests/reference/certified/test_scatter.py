"""Any container, any partition and any order give the same bits."""

import pickle
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
from reference import Scatter, arrays, strategies
from tests.reference.certified.test_moments import fixed_point
from tests.reference.certified.truths import OUTPUTS


def bits(truth):
    names = [name for name in OUTPUTS if truth.rank or "ratio" not in name]
    numbers = [
        x._mpf_ for part in (truth.precise, truth.error) for name in names for x in getattr(part, name).flat
    ]
    return truth.rank, truth.clusters, numbers


def noise(n, d):
    return np.random.default_rng(0).standard_normal((n, d)) * np.logspace(0, 2, d) + 3


@settings(max_examples=50)
@given(strategies.data_matrices(max_rows=12, max_columns=8), st.randoms(use_true_random=False), st.booleans())
def test_parts_merge_in_any_order(X, random, center):
    rows = X[random.sample(range(len(X)), len(X))]
    parts = [Scatter.of(part) for part in np.split(rows, sorted(random.choices(range(len(X) + 1), k=3)))]
    merged = pickle.loads(pickle.dumps(parts[0] + (parts[1] + parts[2]))) + parts[3]
    assert bits(reference.pca(merged, center=center)) == bits(reference.pca(X, center=center))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shape", [(900, 24), (20, 900)])
def test_the_bits_depend_on_the_values_and_not_on_their_type(shape, scale):
    X = noise(*shape)
    X[:7], X[7:9] = X[:7].round(), X[7:9].astype(np.float32)
    parts = X[12:], X[7:9].astype(np.float32), np.frompyfunc(Fraction, 1, 1)(X[9:12]), X[:7].astype(int)
    merged = sum(map(Scatter.of, parts))
    assert merged.precision == "float32"
    assert bits(reference.pca(merged, 5, scale=scale)) == bits(reference.pca(X, 5, scale=scale))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("n", [2, 30])
def test_fixed_point_gives_the_bits_of_decimals(n, scale):
    ints = (noise(n, 3) * 1000).astype(int)
    decimals = [[Decimal(int(x)).scaleb(-2) for x in row] for row in ints]
    merged = Scatter.of(fixed_point(ints[: n // 2], [2] * 3)) + Scatter.of(
        fixed_point(ints[n // 2 :] * 100, [4] * 3)
    )
    truth = reference.pca(decimals, scale=scale)
    assert bits(reference.pca(merged, scale=scale)) == bits(truth)
    assert truth.transform(fixed_point(ints, [2] * 3)) == pytest.approx(truth.transform(decimals), abs=1e-12)
    with pytest.raises(ValueError, match="decimals"):
        Scatter.of(fixed_point(ints, [2, 2, -1]))


def mapped(X, path):
    np.save(path / "X.npy", X)
    return np.load(path / "X.npy", mmap_mode="r")


CONTAINERS = {
    "list": lambda X, _: X.tolist(),
    "frame": lambda X, _: pd.DataFrame(X),
    "memory map": mapped,
    "csc": lambda X, _: scipy.sparse.csc_matrix(X),
    "coo": lambda X, _: scipy.sparse.coo_array(X),
    "dask array": lambda X, _: da.from_array(X, chunks=(17, 2)),
    "dask array of unknown length": lambda X, _: (A := da.from_array(X, chunks=50))[A[:, 0] < 1e9],
    "dask frame": lambda X, _: dd.from_pandas(pd.DataFrame(X), npartitions=7),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_containers_are_read_a_block_at_a_time(name, tmp_path, monkeypatch):
    X, reports = noise(150, 3), []
    expected = reference.pca(X)
    monkeypatch.setattr(arrays.table, "BLOCK_ENTRIES", 1)
    truth = reference.pca(CONTAINERS[name](X, tmp_path), progress=lambda *report: reports.append(report))
    assert bits(truth) == bits(expected)
    reading = [(done, total) for stage, done, total in reports if stage == "reading rows"]
    assert len(reading) > 2
    assert reading[-1][0] == reading[-1][1]
    assert truth.transform(CONTAINERS[name](X, tmp_path)) == pytest.approx(expected.transform(X), abs=1e-12)


@pytest.mark.parametrize(
    ("name", "place"),
    [("memory map", "row 140, column 1"), ("dask array", "partition 8, .* row 4, column 1")],
)
def test_a_bad_entry_in_a_late_block_is_located(name, place, tmp_path, monkeypatch):
    X = noise(150, 3)
    X[140, 1] = np.inf
    monkeypatch.setattr(arrays.table, "BLOCK_ENTRIES", 1)
    with pytest.raises(ValueError, match=place):
        Scatter.of(CONTAINERS[name](X, tmp_path))


def test_memory_does_not_grow_with_the_rows(monkeypatch):
    monkeypatch.setattr(arrays.table, "BLOCK_ENTRIES", 2**14)
    peaks = []
    for n in 10_000, 100_000:
        X = scipy.sparse.eye_array(n, 8, format="csr")
        tracemalloc.start()
        Scatter.of(X)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_kept_rows_are_a_copy():
    X = noise(2, 3)
    scatter, expected = Scatter.of(X), bits(reference.pca(X))
    X[:] = 0
    assert bits(reference.pca(scatter)) == expected


@pytest.mark.parametrize("n", [3, 9])
@pytest.mark.parametrize("columns", [[4, 0], [0, 1, 2, 4]])
def test_selecting_columns(n, columns):
    selected = Scatter.of(noise(n, 5), names="abcde").select(columns)
    assert selected.names == tuple("abcde"[j] for j in columns)
    assert bits(reference.pca(selected)) == bits(reference.pca(noise(n, 5)[:, columns]))


def test_unlike_columns_do_not_merge():
    ab = Scatter.of(pd.DataFrame(noise(3, 2), columns=["a", "b"]))
    assert repr(ab) == "<Scatter of 3 rows and 2 columns>"
    assert (Scatter.of(noise(3, 2)) + ab).names == ("a", "b")
    with pytest.raises(ValueError, match="2 columns with rows of 3"):
        ab + Scatter.of(noise(3, 3))
    with pytest.raises(ValueError, match="'a' where the other has 'b'"):
        ab + Scatter.of(noise(3, 2), names="ba")
    with pytest.raises(ValueError, match="3 names for 2 columns"):
        Scatter.of(noise(3, 2), names="abc")
    for columns in [], ["a"], [False, False]:
        with pytest.raises(ValueError, match="one column or more"):
            ab.select(columns)
    with pytest.raises(TypeError):
        ab + 1
