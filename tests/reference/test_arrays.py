"""No container loses a bit on the way in, and bad input is refused by name."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse

from reference.arrays import Table, as_array, as_matrix, exact, names_of, precision_of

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
    assert as_matrix([[2**64 - 1, -1]]).tolist() == [[2**64 - 1, -1]]
    assert as_matrix([np.array([2**64 - 1], np.uint64), np.array([-1])]).tolist() == [[2**64 - 1], [-1]]


@pytest.mark.parametrize(
    ("X", "precision"),
    [
        ([[1, 2], [3, 4]], None),
        ([[1, 2.0], [3, 4]], "float64"),
        ([[np.float32(1), 2.0], [3, 4]], "float32"),
        (np.array([[Fraction(1), np.float16(2)], [3, 4]], object), "float16"),
        (np.array([[1, 2], [3, 4]], ">f4"), "float32"),
        (np.ma.array([[1.0, 2], [3, 4]]), "float64"),
        (np.array([(1, 2), (3, 4)], "f4,i8"), "float32"),
        (pd.DataFrame({"a": [1.0, 3], "b": np.float32([2, 4])}), "float32"),
        (pd.DataFrame([[1, 2], [3, 4]], dtype="Float32"), "float32"),
        (pd.DataFrame([[1, 2.0], [3, 4]], dtype=object), "float64"),
        (pa.table({"a": [1, 3], "b": np.float32([2, 4])}), "float32"),
        (scipy.sparse.csr_matrix(np.float32([[1, 2], [3, 4]])), "float32"),
        (Tensor([[1, 2], [3, 4]]), "bfloat16"),
    ],
)
def test_the_declared_precision_is_kept(X, precision):
    assert precision_of(X) == Table(X).precision == precision
    assert as_matrix(X).tolist() == next(Table(X).blocks()).tolist() == [[1, 2], [3, 4]]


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
