from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from reference import conventions
from reference.arithmetic import EXACT, FLOAT64, rounded


def test_equal_variances_keep_their_order():
    assert conventions.descending(np.array([1.0, 3.0, 1.0, 3.0])).tolist() == [1, 3, 0, 2]


@pytest.mark.parametrize("kind", [FLOAT64, rounded(50), EXACT], ids=lambda kind: kind.name)
def test_the_first_entry_near_the_largest_decides_the_sign(kind):
    rows = kind.array([[1, -2], [-1, 1], [-0.9999995, 1], [-0.999998, 1], [0, 0]])
    assert conventions.signs(rows).tolist() == [-1, -1, -1, 1, 1]


def test_signs_do_not_depend_on_the_callers_precision():
    rows = np.array([[mpmath.mpf(-0.9999), mpmath.mpf(1)]])
    with mpmath.workprec(4):
        assert conventions.signs(rows).tolist() == [1]


@pytest.mark.parametrize(
    ("given", "asked"), [(None, 3), (np.int8(2), 2), (0.5, Fraction(1, 2)), (Decimal("0.9"), Fraction(9, 10))]
)
def test_a_count_or_a_share_is_accepted(given, asked):
    result = conventions.check_n_components(given, 5, 3)
    assert (result, type(result)) == (asked, type(asked))


@pytest.mark.parametrize(
    "given", [0, 4, -1, 1.0, 2.0, 0.0, np.nan, np.inf, True, "mle", 1j, np.array([1, 2])]
)
def test_any_other_n_components_is_refused(given):
    with pytest.raises((ValueError, TypeError), match="n_components"):
        conventions.check_n_components(given, 5, 3)


@pytest.mark.parametrize(
    ("share", "variances", "count"),
    [
        (0.8, [8, 2], 1),
        (0.80000000000001, [8, 2], 2),
        (0.642857142857143, [324, 144, 36], 1),
        (0.1, [1] * 10, 1),
        (0.0200000000000005, [1] * 100, 3),
        (1 - 1e-16, [8, 2, 0], 2),
        (1e-300, [8, 2], 1),
    ],
)
def test_agreeing_to_15_digits_reaches_a_share(share, variances, count):
    assert conventions.count_to_keep(Fraction(share), variances) == count


def test_a_share_may_be_of_a_larger_total():
    assert conventions.count_to_keep(Fraction(3, 4), [8, 2, 1], total=12) == 2


@pytest.mark.parametrize("ddof", [-1, 3, 0.5, True, None])
def test_a_bad_ddof_is_refused(ddof):
    with pytest.raises((ValueError, TypeError), match="ddof"):
        conventions.check_ddof(ddof, 3)


@pytest.mark.parametrize("digits", [0, 10**9, 16.0, "16"])
def test_bad_digits_are_refused(digits):
    with pytest.raises((ValueError, TypeError), match="digits"):
        conventions.check_digits(digits)


def test_a_centre_or_a_scale_is_a_flag_or_an_exact_vector():
    assert conventions.check_center(np.True_, 2) is True
    assert conventions.check_scale(False, 2) is False
    assert conventions.check_center([2**53 + 1, 0.1], 2) == (2**53 + 1, Fraction(0.1))
    assert conventions.check_scale(np.array([3, 0.5], np.float32), 2) == (3, Fraction(1, 2))


@pytest.mark.parametrize(
    ("scale", "error", "cause"),
    [
        (2, TypeError, "True, False, or a vector"),
        ("no", TypeError, "True, False, or a vector"),
        (None, TypeError, "True, False, or a vector"),
        ([1, 2, 3], ValueError, r"2 columns, but it has the shape \(3,\)"),
        ([1, np.nan], ValueError, "NaN .* at entry 1"),
        (["1", 2], TypeError, "text .* at entry 0"),
        ([1, 0], ValueError, "positive, but its entry 1"),
    ],
)
def test_a_bad_scale_is_refused_with_its_cause(scale, error, cause):
    with pytest.raises(error, match=cause):
        conventions.check_scale(scale, 2)
