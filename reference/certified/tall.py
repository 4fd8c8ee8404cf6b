"""PCA from the d×d scatter matrix, for n ≥ d."""

from dataclasses import dataclass

from reference.certified.centring import Treatment, scatter_matrix, totals_of
from reference.certified.mean import Mean
from reference.certified.moments import Moments
from reference.certified.ratios import Ratio
from reference.certified.spectrum import Request, Spectrum, solve


@dataclass(frozen=True)
class Solution:
    """The spectrum of `multiple` times the scatter of the data, less `mean` and divided by √squares."""

    spectrum: Spectrum
    multiple: int
    mean: Mean
    squares: list[Ratio] | None


def solve_tall(moments: Moments, distinct: int, treatment: Treatment, request: Request) -> Solution:
    totals = totals_of(moments)
    squares = totals.squared_scales(treatment)
    spectrum = solve(scatter_matrix(moments, treatment.center, squares, distinct), request)
    return Solution(spectrum, moments.n, totals.mean(treatment.center), squares)
