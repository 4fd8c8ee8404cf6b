"""Centring comes before rounding, for every kind of entry and either shape."""

from fractions import Fraction

import numpy as np
import pytest

from reference.certified.scatter import Scatter
from reference.certified.standardised import Standardised

MOVES = {
    "near floats": (1.0, 0.0),
    "far floats": (1.0, 2.0**52),
    "tiny floats": (2.0**-1060, 0.0),
    "near fractions": (Fraction(1, 3), 0),
    "far fractions": (Fraction(1, 3), 10**60 + Fraction(1, 7)),
}


@pytest.mark.parametrize("shape", [(7, 3), (3, 7)])
@pytest.mark.parametrize("move", MOVES)
def test_no_digit_is_lost_to_the_mean(move, shape):
    size, offset = MOVES[move]
    whole = np.random.default_rng(0).integers(-9, 10, shape)
    X = whole * size + offset if isinstance(size, float) else whole.astype(object) * size + offset
    columns = Standardised.of(Scatter.of(X))
    centred, sd = whole - whole.mean(axis=0), whole.std(axis=0)
    assert np.ldexp(columns.sd, columns.exponents) == pytest.approx(sd * float(size), rel=1e-4, abs=0)
    assert columns.deviations(X) / columns.sd == pytest.approx(centred / sd, abs=1e-14)
    assert columns.matrix == pytest.approx(centred / sd if columns.wide else np.corrcoef(whole.T), abs=1e-14)
