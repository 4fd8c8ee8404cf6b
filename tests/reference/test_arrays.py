"""No container loses a bit on the way in, and bad input is refused by name."""

import ctypes
import platform
from decimal import Decimal
from fractions import Fraction

import dask.array
import dask.dataframe
import mpmath
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

from reference.arrays import (
    FixedPoint,
    Table,
    as_array,
    as_matrix,
    exact,
    fractions_of,
    names_of,
    precision_of,
)

BIG = 2**53 + 1
MIXED = {"a": [BIG, 1], "b": [0.5, 2.0]}


class Tensor:
    """As much of a PyTorch tensor as is read. The real one is tested in `tox -e libraries`."""

    layout, shape = "torch.strided", (2, 2)

    def __init__(self, array, dtype="torch.bfloat16"):
        self.array, self.dtype = array, dtype

    def detach(self):
        return self

    cpu = to_dense = resolve_conj = resolve_neg = detach

    def is_floating_point(self):
        return True

    def element_size(self):
        return 2

    def float(self):
        return Tensor(self.array, "torch.float32")

    def numpy(self):
        assert self.dtype == "torch.float32"
        return np.array(self.array, np.float32)


class Foreign:
    """An array of some other library."""

    def __init__(self, rows, **attributes):
        vars(self).update(attributes, entries=rows)

    def __array__(self, dtype=None, copy=None):
        return np.asanyarray(self.entries)


def masked(column):
    return np.ma.array([x or 0 for x in column], mask=[x is None for x in column])


def masked_records(a, b):
    mask = [(x is None, False) for x in a]
    return np.ma.array(np.rec.fromarrays([masked(a).data, b], names="a,b"), mask=mask)


def rows(a, b):
    return [list(row) for row in zip(a, b, strict=True)]


def pandas_frame(dtype):
    return lambda a, b: pd.DataFrame({"a": pd.array(a, dtype), "b": b})


def arrow_table(convert):
    return lambda a, b: pa.table({"a": convert(a), "b": b})


def polars_frame(dtype):
    return lambda a, b: pl.DataFrame({"a": pl.Series(a, dtype=dtype), "b": b})


def in_chunks(column):
    return pa.chunked_array(
        [pa.array(part, pa.int64()).dictionary_encode() for part in (column[:2], column[2:])]
    )


def with_none_as_a_category(column):
    return pa.DictionaryArray.from_arrays(range(len(column)), column)


# Each makes a table of two columns: `a` of integers, of which one may be None, and `b` of floats.
CONTAINERS = {
    "lists": rows,
    "objects": lambda a, b: np.array(rows(a, b), object),
    "masked records": masked_records,
    "pandas nullable": pandas_frame("Int64"),
    "pandas objects": pandas_frame(object),
    "pandas Arrow": pandas_frame("int64[pyarrow]"),
    "pandas sparse": lambda a, b: pd.DataFrame({"a": pd.arrays.SparseArray(np.array(a, object)), "b": b}),
    "pandas categories": lambda a, b: pd.DataFrame({"a": pd.Categorical(pd.array(a, "Int64")), "b": b}),
    "pandas Arrow categories": lambda a, b: arrow_table(in_chunks)(a, b).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "Dask frame": lambda a, b: dask.dataframe.from_pandas(pandas_frame("Int64")(a, b), npartitions=2),
    "Arrow": arrow_table(pa.array),
    "Arrow batch": lambda a, b: pa.record_batch({"a": a, "b": b}),
    "Arrow decimals": arrow_table(lambda a: pa.array(a, pa.decimal128(30, 2))),
    "Arrow categories": arrow_table(in_chunks),
    "Arrow missing category": arrow_table(with_none_as_a_category),
    "Arrow runs": arrow_table(lambda a: pa.RunEndEncodedArray.from_arrays([1, 2, 3], a)),
    "Arrow struct": lambda a, b: pa.table({"a": a, "b": b}).to_struct_array(),
    "Polars": polars_frame(pl.Int64),
    "Polars Int128": polars_frame(pl.Int128),
    "Polars decimals": polars_frame(pl.Decimal(30, 2)),
    "Polars objects": polars_frame(pl.Object),
    "Polars struct": lambda a, b: polars_frame(pl.Int64)(a, b).to_struct(),
}

# Each makes a matrix of integers from rows, of which one entry may be None.
UNIFORM = {
    "masked": lambda X: np.ma.vstack(list(map(masked, X))),
    "masked rows": lambda X: list(map(masked, X)),
    "Dask masked": lambda X: dask.array.from_array(UNIFORM["masked"](X), chunks=1, asarray=False),
    "foreign": lambda X: Foreign(UNIFORM["masked"](X), dtype=np.int64),
    "pandas rows": lambda X: [pd.Series(row, dtype="Int64") for row in X],
    "pandas indexes": lambda X: [pd.Index(row, dtype="Int64") for row in X],
    "pandas arrays": lambda X: [pd.array(row, "Int64") for row in X],
    "Arrow rows": lambda X: [pa.array(row).dictionary_encode() for row in X],
    "Arrow lists": pa.array,
    "Polars rows": lambda X: list(map(pl.Series, X)),
    "Polars lists": pl.Series,
    "Polars arrays": lambda X: pl.Series(X, dtype=pl.Array(pl.Int64, 2)),
}


def read_in_blocks(X):
    return np.concatenate([fractions_of(block) for block in Table(X).blocks()])


@pytest.mark.parametrize("name", CONTAINERS | UNIFORM)
def test_each_container_keeps_a_large_integer_and_shows_a_missing_value(name):
    make = CONTAINERS.get(name) or (lambda a, b: UNIFORM[name](rows(a, b)))
    b = [0.5, 2.0, 3.0] if name in CONTAINERS else [5, 2, 3]
    for read in read_in_blocks, as_matrix:
        assert fractions_of(read(make([BIG, 4, 7], b))).tolist() == rows([BIG, 4, 7], b)
        with pytest.raises(ValueError, match=r"missing.* row 1, column (0|'a')"):
            read(make([BIG, None, 7], b))


@pytest.mark.parametrize("X", [pa.array([{"a": 1}, None]), pl.Series([{"a": 1}, None])])
def test_a_missing_record_is_a_missing_value(X):
    with pytest.raises(ValueError, match=r"missing.* row 1"):
        as_matrix(X)


@pytest.mark.parametrize("make", [pa.table, pl.DataFrame, pd.DataFrame])
def test_a_long_frame_is_read_a_block_at_a_time(monkeypatch, make):
    monkeypatch.setattr("reference.arrays.table.BLOCK_ENTRIES", 20)
    blocks = Table(make({"a": range(50)})).blocks()
    assert [block[:, 0].tolist() for block in blocks] == [
        list(range(k, min(k + 20, 50))) for k in (0, 20, 40)
    ]


def test_sparse_matrices_and_packed_decimals_keep_a_large_integer():
    assert read_in_blocks(scipy.sparse.coo_array([[BIG, 0]])).tolist() == [[BIG, 0]]
    words = np.array([[[BIG, 0], [-5, -1]]]).view(np.uint64)
    assert read_in_blocks(FixedPoint(words, [0, 1])).tolist() == [[BIG, Fraction(-1, 2)]]


def test_a_zero_of_gmpy2_is_a_number():
    class Mpfr:
        _mpf_ = 0, 0, 1, 1  # mpmath's own has the exponent 0

        def __eq__(self, other):
            return other is self or other == 0

    assert exact(Mpfr()) == 0


@pytest.mark.skipif((platform.machine(), platform.libc_ver()[0]) != ("x86_64", "glibc"), reason="sets MXCSR")
@pytest.mark.parametrize(
    ("bit", "message"), [(15, "flush subnormal"), (6, "flush subnormal"), (13, "nearest"), (14, "nearest")]
)
def test_a_processor_that_departs_from_the_standard_is_refused(bit, message):
    libm, usual = ctypes.CDLL("libm.so.6"), (ctypes.c_uint32 * 8)()
    libm.fegetenv(usual)
    changed = (ctypes.c_uint32 * 8)(*usual[:7], usual[7] | (1 << bit))
    X = np.array([[5e-324], [0]])
    try:
        libm.fesetenv(changed)
        with pytest.raises(ValueError, match=message):
            Table(X)
    finally:
        libm.fesetenv(usual)


@pytest.mark.parametrize(
    "X",
    [
        [[BIG, 0.5], [1, 2]],
        ((np.int64(BIG), np.float32(0.5)), (True, 2)),
        [np.array([BIG, Fraction(1, 2)]), np.array([1, 2], np.int8)],
        [[np.array(BIG), np.array(0.5)], [np.True_, mpmath.mpf(2)]],
        [[Decimal(BIG), Decimal("0.5")], range(1, 3)],
        pd.DataFrame(MIXED),
        pd.DataFrame(MIXED).convert_dtypes(),
        pd.DataFrame(MIXED).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame(MIXED).to_records(index=False),
        pa.table(MIXED),
        pa.table(pd.DataFrame(MIXED, index=[7, 3])),
        pa.table(list(MIXED.values()), names=["same", "same"]),
        pd.DataFrame(MIXED).set_axis(["detach", "to_delayed"], axis=1),
        [[Fraction(np.int64(BIG)), Fraction(np.int8(1), np.int8(2))], [1, 2]],
    ],
)
def test_an_integer_past_2_to_the_53_survives_beside_a_float(X):
    for matrix in as_matrix(X), *Table(X).blocks():
        assert [[exact(x) for x in row] for row in matrix] == [[BIG, Fraction(1, 2)], [1, 2]]


def test_an_mpmath_matrix_is_not_rounded():
    with mpmath.workdps(40):
        third = mpmath.matrix([[mpmath.mpf(1) / 3]])
    assert 0 < abs(exact(as_matrix(third)[0, 0]) - Fraction(1, 3)) < 1e-39


def test_numpy_integers_in_a_fraction_do_not_wrap():
    assert exact(Fraction(np.int64(2**62))) * 4 == 2**64


def test_signed_and_unsigned_integers_do_not_meet_in_floats():
    for large in 2**64 - 1, np.uint64(2**64 - 1):
        assert as_matrix([[large, -1]]).tolist() == [[2**64 - 1, -1]]
    assert as_matrix([np.array([2**64 - 1], np.uint64), np.array([-1])]).tolist() == [[2**64 - 1], [-1]]


@pytest.mark.parametrize(
    ("X", "precision"),
    [
        ([[1, 2], [3, 4]], None),
        ([[1, 2.0], [3, 4]], "float64"),
        ([[np.float32(1), 2.0], [3, 4]], "float64"),
        ([list(row) for row in np.float32([[1, 2], [3, 4]])], "float32"),
        (list(np.float16([[1, 2], [3, 4]])), "float16"),
        (np.array([[Fraction(1), np.float16(2)], [3, 4]], object), "float64"),
        (np.array([[1, 2], [3, 4]], ">f4"), "float32"),
        (np.ma.array([[1.0, 2], [3, 4]]), "float64"),
        (np.array([(1, 2), (3, 4)], "f4,i8"), "float64"),
        (pd.DataFrame({"a": [1.0, 3], "b": np.float32([2, 4])}), "float64"),
        (pd.DataFrame({"a": np.float32([1, 3]), "b": pd.Categorical(np.float32([2, 4]))}), "float32"),
        (pd.DataFrame([[1, 2], [3, 4]], dtype=pd.SparseDtype("float32")), "float32"),
        (pd.DataFrame([[1, 2], [3, 4]], dtype="float32[pyarrow]"), "float32"),
        (pd.DataFrame([[1, 2], [3, 4]], dtype="Float32"), "float32"),
        (pd.DataFrame([[1, 2.0], [3, 4]], dtype=object), "float64"),
        (pa.table({"a": np.int8([1, 3]), "b": np.float32([2, 4])}), "float32"),
        (pl.DataFrame({"a": np.int8([1, 3]), "b": np.float32([2, 4])}), "float32"),
        (pl.Series(np.float32([[1, 2], [3, 4]])), "float32"),
        (scipy.sparse.csr_matrix(np.float32([[1, 2], [3, 4]])), "float32"),
        (Tensor([[1, 2], [3, 4]]), "bfloat16"),
    ],
)
def test_the_declared_precision_is_kept(X, precision):
    assert precision_of(X) == Table(X).precision == precision
    assert as_matrix(X).tolist() == next(Table(X).blocks()).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "first", ["bool", "int8", "uint16", "int32", "uint64", "float16", "float32", "float64"]
)
@pytest.mark.parametrize("second", ["float16", "float32", "float64"])
def test_mixed_columns_have_the_precision_of_their_common_type(first, second):
    assert precision_of(np.ones(2, f"{first},{second}")) == np.result_type(first, second).name


def test_names():
    frame = pd.DataFrame(MIXED)
    assert (
        names_of(frame) == names_of(pa.table(MIXED)) == names_of(frame.to_records(index=False)) == ("a", "b")
    )
    assert names_of(np.eye(2)) is None


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        ([[1, 2], [3, np.nan]], ValueError, "NaN .* row 1, column 1"),
        ([[1, -np.inf]], ValueError, "infinity at row 0, column 1"),
        ([[Decimal("sNaN")]], ValueError, "NaN"),
        ([[Decimal("Infinity")]], ValueError, "infinity"),
        ([[mpmath.nan]], ValueError, "NaN"),
        ([[mpmath.inf]], ValueError, "infinity"),
        ([[1, None]], ValueError, "missing .* row 0, column 1"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), ValueError, "masked .* row 0, column 1"),
        (pd.DataFrame({"a": [1, None]}, dtype="Int64"), ValueError, r"missing .* row 1, column 'a'"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), TypeError, r"text .* column 'b'"),
        (pd.DataFrame({"a": [1], "b": pd.to_datetime(["2020-01-01"])}), TypeError, "Timestamp"),
        (np.array([["2020-01-01"]], "M8[D]"), TypeError, "dates"),
        ([[np.timedelta64(1, "D"), 2]], TypeError, "timedelta"),
        (pa.table({"a": [1, None]}), ValueError, "missing .* row 1"),
        (np.array([["1", "2"]]), TypeError, "text"),
        (np.array([[1, 2j]]), TypeError, "complex .* column 1"),
        ([[1, mpmath.mpc(1, 1)]], TypeError, "complex"),
        ([[1, 2], [3]], ValueError, "ragged: row 1"),
        ([[1, 2], 3], ValueError, "ragged: row 1"),
        ([], ValueError, "empty"),
        ([[], []], ValueError, "empty"),
        ([1, 2], ValueError, "one dimension"),
        (pd.Series([1, 2]), ValueError, "one dimension"),
        (np.ones((2, 2, 2)), ValueError, "3 dimensions"),
        (pl.LazyFrame(MIXED), TypeError, "LazyFrame .* collect"),
        (pa.table(MIXED).to_reader(), TypeError, "not RecordBatchReader"),
        (pa.table({"a": [[1], [2]]}), TypeError, "type list at row 0, column 'a'"),
        (pl.DataFrame({"a": np.eye(2)}), TypeError, "at row 0, column 'a'"),
        (pl.DataFrame({"a": [{"b": 1}]}), TypeError, "type dict"),
        (np.array([(1, 2)], "m8[ns],f8"), TypeError, "timedelta"),
        (Foreign([[1.0]], dtype="decimal"), TypeError, "tests.Foreign may lose digits"),
        (Foreign([[1.0]], columns=["a"]), TypeError, "may lose digits"),
        (Foreign([[BIG, 0.5]]), TypeError, "may lose digits"),
        ([[1, np.ma.array(2, mask=True)]], ValueError, "masked .* row 0, column 1"),
        ([[10**400, np.nan]], ValueError, "NaN"),
        ("data.csv", TypeError, "not str"),
        ([[Decimal("1e-10000000")]], ValueError, "exponent"),
        ([[mpmath.mpf("1e1000000000")]], ValueError, "exponent"),
        ([[10**6000]], ValueError, "exponent"),
        ([[Fraction(3**50000, 2**79000)]], ValueError, "denominator"),
    ],
)
def test_bad_input_is_refused_by_name(X, error, message):
    with pytest.raises(error, match=message):
        as_matrix(X)
    with pytest.raises(error, match=message):
        list(Table(X).blocks())


def test_unchecked_arrays_may_hold_anything():
    assert np.isnan(as_array([1.0, np.nan])[1])
    with pytest.raises(ValueError, match="NaN"):
        exact(np.nan)
