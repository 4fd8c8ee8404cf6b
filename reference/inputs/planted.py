"""Matrices multiplied out from a chosen spectrum and rational orthogonal factors."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

from reference.arithmetic import Array
from reference.inputs.orthogonal import scaled_contrasts, scaled_orthonormal_rows

SPECTRA = ("plain", "tied", "nearly tied", "low rank", "graded")  # all but the first are hard for a PCA
ALL_SPECTRA = (*SPECTRA, "flat", "spiked")  # these two are easy, but make many a bound tight


@dataclass(frozen=True)
class Recipe:
    """What to plant. The defaults give small whole numbers."""

    n: int
    d: int
    spectrum: str = "plain"  # one of ALL_SPECTRA
    size: int = 1  # 0 leaves the axes on the coordinates; more gives longer numbers
    offset: int = 0  # roughly the mean over the spread, where there is a mean
    unit: Fraction = Fraction(1)  # multiplies every entry
    seed: int = 0
    condition: float | None = None  # a bound, of 2 or more, on the largest singular value over the least
    normalised: bool = False  # whether a power of two brings the spread near `unit`


@dataclass(frozen=True, eq=False)
class Planted:
    """Exact data and its PCA, as Fractions. About `mean`, the scatter is componentsᵀ·eigenvalues·components.

    There are d eigenvalues, descending, and d components as rows. Their signs follow no convention.
    """

    X: Array  # one sample per row
    mean: Array
    eigenvalues: Array
    components: Array


@dataclass(frozen=True, eq=False)
class PlantedSymmetric:
    """S = componentsᵀ·eigenvalues·components, with the eigenvalues descending."""

    eigenvalues: Array
    components: Array

    @cached_property
    def S(self) -> Array:
        """Multiplied out in integers, which is far quicker than in Fractions."""
        (axes, of_axes), (values, of_values) = map(_over_one_denominator, (self.components, self.eigenvalues))
        S = np.asarray((axes.T * values) @ axes * Fraction(1, of_axes**2 * of_values))
        S.flags.writeable = False
        return S


def plant(recipe: Recipe, *, center: bool = True) -> Planted:
    """Data with a known PCA: about its mean, or with `center=False` about the origin.

    About the origin the singular values are rational too. About the mean they may not be; ties need n ≥ 4.
    """
    n, d, random = recipe.n, recipe.d, Random(recipe.seed)
    rank = min(n - 1 if center else n, d)
    axes, length = scaled_orthonormal_rows(d, d, recipe.size, random)
    if center:
        scores = scaled_contrasts(rank, n, recipe.size, random)
    else:
        scores, _ = scaled_orthonormal_rows(rank, n, recipe.size, random)
    weights, denominator = _spectrum(rank, recipe, random)
    if recipe.condition and rank:
        weights = _conditioned(weights, [math.hypot(*row) for row in scores], recipe.condition)
    scores = scores * weights[:, np.newaxis]
    deviations = scores.T @ axes[:rank] if rank else np.zeros((n, d), dtype=object)

    spread = max(1, np.abs(deviations).max())
    reach = spread * recipe.offset if center else 0
    mean = np.array([reach * random.randint(-3, 3) for _ in range(d)], dtype=object)
    eigenvalues = np.array([row @ row * length**2 for row in scores] + [0] * (d - rank), dtype=object)
    order = np.argsort(-eigenvalues, kind="stable")
    unit = recipe.unit / (_power_of_two(spread) if recipe.normalised else denominator)
    return Planted(
        X=(deviations + mean) * unit,
        mean=mean * unit,
        eigenvalues=eigenvalues[order] * unit**2,
        components=axes[order] * Fraction(1, length),
    )


def plant_symmetric(recipe: Recipe) -> PlantedSymmetric:
    """A symmetric d×d matrix, which may be definite, singular or indefinite."""
    random = Random(recipe.seed)
    axes, length = scaled_orthonormal_rows(recipe.d, recipe.d, recipe.size, random)
    weights, denominator = _spectrum(recipe.d, recipe, random)
    weights = weights - random.choice([0, random.choice(weights), sum(weights) // recipe.d, 2 * weights[0]])
    if recipe.condition:
        magnitudes = _conditioned(abs(weights), [1.0] * recipe.d, recipe.condition)
        weights = np.where(weights < 0, -magnitudes, magnitudes)
    unit = (
        Fraction(1, _power_of_two(max(abs(weights))))
        if recipe.normalised
        else Fraction(length**2, denominator)
    )
    return PlantedSymmetric(weights * (unit * recipe.unit), axes * Fraction(1, length))


def _over_one_denominator(A: Array) -> tuple[Array, int]:
    common = math.lcm(*(x.denominator for x in A.flat))
    return np.frompyfunc(lambda x: x.numerator * (common // x.denominator), 1, 1)(A), common


def _power_of_two(magnitude: int) -> int:
    """The greatest that is at most `magnitude`, or 1."""
    return 1 << max(int(magnitude).bit_length() - 1, 0)


def _conditioned(weights: Array, lengths: list[float], condition: float) -> Array:
    """Whole weights, raised until no product of one and its length is below the largest over `condition`."""
    # Made finer first, so that rounding a weight up cannot take its product past the largest.
    finer = (weights if weights.any() else weights + 1) * math.ceil(4 * max(lengths) / min(lengths))
    least = max(finer * lengths) / condition * (1 + 1e-12)  # the lengths are rounded
    raised = [max(weight, math.ceil(least / length)) for weight, length in zip(finer, lengths, strict=True)]
    return np.array(raised, dtype=object)


def _spectrum(count: int, recipe: Recipe, random: Random) -> tuple[Array, int]:
    """`count` descending weights, as integers over one denominator."""
    if recipe.spectrum not in ALL_SPECTRA:
        raise ValueError(f"spectrum must be one of {', '.join(ALL_SPECTRA)}, not {recipe.spectrum!r}")
    weights = sorted(random.sample(range(1, (count + 1) * (recipe.size + 1) + 1), count), reverse=True)
    denominator = 1
    if recipe.spectrum == "flat":
        weights = weights[-1:] * count
    elif recipe.spectrum == "spiked" and count:
        weights = [weights[0] * random.choice([1, 10, 1000]), *weights[-1:] * (count - 1)]
    elif recipe.spectrum == "low rank" and count:
        rank = random.randrange(1, count) if count > 1 and random.random() < 0.9 else 0
        weights[rank:] = [0] * (count - rank)
    elif recipe.spectrum == "graded" and count:
        step = 2 ** random.randint(4, max(4, 90 // count))
        denominator = step ** (count - 1)
        weights = [weight * step ** (count - 1 - i) for i, weight in enumerate(weights)]
    elif recipe.spectrum in ("tied", "nearly tied") and count > 1:
        first = random.randrange(min(count - 1, 2))
        last = random.randrange(first + 1, count)
        gap = int(recipe.spectrum == "nearly tied")
        if gap:  # around what float64 can resolve, or what 50 digits can
            denominator = 2 ** random.choice([random.randint(12, 58)] * 3 + [random.randint(150, 175)])
        weights = [weight * denominator for weight in weights]
        weights[first : last + 1] = [weights[first] - gap * i for i in range(last + 1 - first)]
    return np.array(weights, dtype=object), denominator
