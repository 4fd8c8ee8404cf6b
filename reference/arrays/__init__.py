"""Whatever array the caller has, taken exactly."""

from reference.arrays.containers import (
    Array,
    FixedPoint,
    Names,
    as_array,
    fits_float64,
    has,
    join,
    names_of,
)
from reference.arrays.precision import PRECISIONS, coarsest, precision_of
from reference.arrays.scalars import (
    MOST_BITS,
    MOST_DECADES,
    check_gradual_underflow,
    exact,
    fractions_of,
    ratio_of,
)
from reference.arrays.table import Table, as_matrix, check_not_empty, column_label, partitions

__all__ = [
    "MOST_BITS",
    "MOST_DECADES",
    "PRECISIONS",
    "Array",
    "FixedPoint",
    "Names",
    "Table",
    "as_array",
    "as_matrix",
    "check_gradual_underflow",
    "check_not_empty",
    "coarsest",
    "column_label",
    "exact",
    "fits_float64",
    "fractions_of",
    "has",
    "join",
    "names_of",
    "partitions",
    "precision_of",
    "ratio_of",
]
