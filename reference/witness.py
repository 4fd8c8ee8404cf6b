"""`reference.verify`: find a witness fine enough for the checker. Nothing here is trusted."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from reference.arrays import exact, fractions_of
from reference.certified.analysis import pca
from reference.certified.result import Truth
from reference.certified.scatter import Progress, Scatter
from reference.checker import confirm

MOST_ENTRIES = 5_000_000  # of all the axes, for each of which the checker needs about 2 kB
_SPARE_DIGITS = 25  # for the size of the matrix, and for bounds that are nearly attained


def verify(X: Any, truth: Truth, *, progress: Progress | None = None) -> None:
    """Confirm from X alone, in exact arithmetic, all that `truth` claims.

    Raises ValueError, which names the first claim that cannot be confirmed. `progress` is as in `pca`.
    """
    if not hasattr(truth, "precise"):
        raise TypeError(f"verify confirms a result of reference.pca, not a {type(truth).__name__}: use check")
    if isinstance(X, Scatter):
        raise TypeError("verify needs the rows themselves, because it does not trust a Scatter")
    confirm(X, truth, witness_for(X, truth, progress))


def witness_for(X: Any, truth: Truth, progress: Progress | None = None) -> Truth:
    """All the components of X, to so many digits that their own errors hide none of the errors of `truth`."""
    d = len(truth.precise.mean)
    if (entries := min(truth.n, d) * d) > MOST_ENTRIES:
        raise ValueError(
            f"cannot confirm a PCA of {truth.n:,} × {d:,}: all its axes have {entries:,} entries, "
            f"past the checker's limit of {MOST_ENTRIES:,}"
        )
    scatter = Scatter.of(X, progress=progress)
    if (scatter.n, scatter.d) != (truth.n, d):
        raise ValueError(
            f"cannot confirm the shape of X: it is {scatter.n:,} × {scatter.d:,}, not {truth.n:,} × {d:,}"
        )
    witness, digits = truth, 0
    # The first witness shows the variances that were not kept, which may call for a finer one.
    while (needed := _digits_needed(truth, witness)) > digits:
        digits = needed + 1
        try:
            witness = pca(scatter, None, digits, truth.ddof, truth.center, truth.scaling, progress=progress)
        except (ArithmeticError, ValueError) as error:
            raise ValueError(
                f"cannot confirm anything without a witness of {digits:,} digits: {error}"
            ) from None
    return witness


def _digits_needed(truth: Truth, witness: Truth) -> int:
    """The checker's bounds are relative to the largest variance, and those on axes grow as a gap shrinks."""
    variances = [*fractions_of(witness.precise.explained_variance), Fraction(0)]
    cuts = {cluster.stop for cluster in truth.clusters} | {witness.rank, len(variances) - 1}
    gaps = [above - below for k, (above, below) in enumerate(pairwise(variances), 1) if k in cuts]
    errors = list(map(exact, truth.error.components))
    for name in "explained_variance", "standard_deviation", "singular_values":
        pairs = zip(getattr(truth.error, name), getattr(truth.precise, name), strict=False)
        errors += [exact(error) / exact(value) for error, value in pairs if value]
    return _SPARE_DIGITS + max(_decades(1, errors), truth.digits) + _decades(variances[0], gaps)


def _decades(top: Fraction | int, numbers: list[Fraction]) -> int:
    """By how many powers of ten the least positive of the numbers lies beneath `top`."""
    ratio = max((top / number for number in numbers if number > 0), default=Fraction(1))
    return math.ceil(int(ratio).bit_length() * math.log10(2))
