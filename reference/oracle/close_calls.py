"""An error so near its allowance that float64 could tip the verdict is measured again, from the exact data.

Numbers here are fractions, or integers that count units of 2^-BITS, in the covariance's unit.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from reference.arrays import Array, fractions_of
from reference.certified.integers import product, shifted
from reference.certified.moments import integers_of, units_of
from reference.oracle.measures import RATIO, Axes, Judgement
from reference.oracle.verdict import THRESHOLD

BITS, DIGITS = 192, 50  # the least allowance, under standard="svd", is about 1e-26
_ONE = 1 << BITS


def settled(judgement: Judgement) -> Judgement:
    """The judgement with its close calls measured again, unless a plain failure decides it anyway."""
    covariance = judgement.covariance
    offset = np.linalg.norm(covariance.offset) / (math.sqrt(covariance.top) or math.inf)
    doubt = THRESHOLD * 2.0**-52 * (100 + covariance.d + math.sqrt(covariance.n) + offset)
    close = {
        m.name
        for m in judgement.measurements
        if abs(m.ratio - THRESHOLD) < THRESHOLD / 5 and m.size * abs(1 - THRESHOLD / m.ratio) < doubt
    }
    return remeasured(judgement, close) if close and judgement.failing <= close else judgement


def remeasured(judgement: Judgement, names: set[str]) -> Judgement:
    exact = _Exact(judgement)
    errors = {
        name: np.array(found, np.float64) for name in names if (found := exact.errors(name)) is not None
    }
    return Judgement.of(
        judgement.covariance, judgement.candidate, judgement.terms, judgement.k, judgement.axes, errors
    )


class _Exact:
    """A is X, less its `mean` if it is centred, with each column times its entry of `gains`."""

    def __init__(self, judgement: Judgement) -> None:
        self.judgement, self.candidate, self.covariance = judgement, judgement.candidate, judgement.covariance
        scatter, n = self.covariance.data.scatter, self.covariance.n
        if scatter.rows is None:
            moments = scatter.moments
            sums, squares, units = moments.sums, moments.products.diagonal(), moments.units
        else:
            columns, denominators = integers_of(scatter.rows)
            sums, squares = columns.ints.sum(axis=0), (columns.ints**2).sum(axis=0)
            units = units_of(columns.exponents, denominators)
        self.mean: Array = sums * units / n
        spreads = (n * squares - sums**2) * units**2 / n**2
        self.gains: Array = np.full(len(sums), Fraction(2) ** -self.covariance.exponent, object)
        if self.covariance.scale:
            self.gains = np.array([_root(1 / spread) if spread else 0 for spread in spreads], object)
        self.trace = ((spreads + self.mean**2 * (not self.covariance.center)) * self.gains**2).sum()
        ddof = self.candidate.ddof if self.candidate.scale_ddof is None else self.candidate.scale_ddof
        self.stretch = Fraction(n - ddof * self.covariance.scale, n)

    def errors(self, name: str) -> Any:
        """The errors behind the measurement of that name, or None if rounding has no part in them."""
        stated, top = self.judgement.stated, self.covariance.top
        kind, _, output = name.partition(" of ")
        if name == "mean" and (self.covariance.center or self.candidate.mean.any()):
            units = [Fraction(2) ** e for e in self.covariance.data.exponents.tolist()]
            return (fractions_of(self.candidate.mean) - self.mean) / units
        if name in stated and top:
            return self.stated(name) - self.true
        if kind in ("agreement", "pairing"):
            return self.stated(output) - (
                self.along if kind == "pairing" else self.stated(next(iter(stated)))
            )
        measures = {
            "orthonormality": lambda: (
                product(self.V, self.V.T) / Fraction(_ONE**2) - np.eye(len(self.V), dtype=int)
            ),
            "residual": self.residuals,
            "variance along the axes": lambda: self.along - self.true,
            "variance of the scores": self.variances_of_scores,
            "scores": self.errors_of_scores,
        }
        return measures[name]() if name in measures else None

    @cached_property
    def true(self) -> Array:
        k = self.judgement.k
        values = np.full(k, Fraction(0), object)
        if self.covariance.top:
            known = self.covariance.truth(k, DIGITS).proven["explained_variance"].precise.fractions()
            values[: len(known)] = known
        return np.asarray(values * Fraction(4) ** -self.covariance.exponent)

    def stated(self, name: str) -> Array:
        output, n = fractions_of(getattr(self.candidate, name)), self.covariance.n
        if name == RATIO:
            return np.asarray(output * self.trace)
        squares = output if name == "explained_variance" else output * abs(output)
        divisor = 1 if name == "singular_values" else n - self.candidate.ddof
        return np.asarray(squares * divisor / n / self.stretch * Fraction(4) ** -self.covariance.exponent)

    def A(self, rows: Array) -> Array:
        columns, denominators = integers_of(rows)
        centre = self.mean * self.gains * self.covariance.center
        gains = self.gains * units_of(columns.exponents, denominators)
        return np.asarray(_times(columns.ints, gains) - _fixed(centre))

    @property
    def axes(self) -> Axes:
        assert self.judgement.axes is not None
        return self.judgement.axes

    @cached_property
    def V(self) -> Array:
        return _fixed(fractions_of(self.axes.rows))

    @cached_property
    def images(self) -> Array:
        """V @ C."""
        rows, n = self.covariance.data.scatter.rows, self.covariance.n
        if rows is not None:
            A = self.A(rows)
            return np.asarray(shifted(product(product(self.V, A.T), A), -2 * BITS) // n)
        moments = self.covariance.data.scatter.moments
        S = moments.centred() if self.covariance.center else n * moments.products
        gains = self.gains * moments.units / n
        tops, bottoms = _ratios(gains)
        C = (S * np.outer(tops, tops) << BITS) // np.outer(bottoms, bottoms)
        return shifted(product(self.V, C), -BITS)

    @cached_property
    def along(self) -> Array:
        lengths = np.maximum((self.V**2).sum(axis=1), 1)
        return np.asarray(fractions_of((self.images * self.V).sum(axis=1)) / lengths)

    def residuals(self) -> Array:
        residuals = self.images - shifted(self.V * _fixed(self.along)[:, None], -BITS)
        lengths = np.sqrt(self.axes.products.diagonal())[:, None]
        return np.asarray((residuals / _ONE).astype(np.float64) / np.where(lengths > 0, lengths, 1))

    def variances_of_scores(self) -> Array:
        columns, _ = integers_of(self.candidate.scores)
        units = units_of(columns.exponents - self.covariance.exponent, [1] * self.judgement.k)
        squares = (columns.ints**2).sum(axis=0) * units**2
        return np.asarray(squares / self.covariance.n / self.stretch - self.true)

    def errors_of_scores(self) -> Array:
        """The root of each component's sum of squared errors."""
        scores, stated, n = self.candidate.scores, self.judgement.stated, self.covariance.n
        factors = np.full(self.judgement.k, Fraction(4) ** -self.covariance.exponent / self.stretch, object)
        if self.candidate.whiten:
            first = next(iter(stated), RATIO)
            factors = (self.true if first == RATIO else self.stated(first)) * n / (n - self.candidate.ddof)
        factors, squares = np.array([_root(max(factor, 0)) for factor in factors], object), 0
        for where, rows in self.covariance.data.exact_pieces(len(scores)):
            columns, denominators = integers_of(scores[where])
            given = _times(columns.ints, factors * units_of(columns.exponents, denominators))
            errors = given - shifted(product(self.A(rows), self.V.T), -BITS)
            squares += (errors**2).sum(axis=0)
        return np.sqrt(np.array(squares / _ONE**2, np.float64))


def _ratios(fractions: Array) -> Array:
    """The numerators, and the denominators."""
    return np.array([fraction.as_integer_ratio() for fraction in fractions], object).T


def _fixed(fractions: Array) -> Array:
    return np.asarray(fractions * _ONE // 1)


def _times(ints: Array, factors: Array) -> Array:
    """Each column of integers times its fraction, in fixed point."""
    tops, bottoms = _ratios(factors)
    return np.asarray((ints * tops << BITS) // bottoms)


def _root(square: Fraction | int) -> Fraction:
    """Right to BITS bits."""
    top, bottom = square.as_integer_ratio()
    return Fraction(math.isqrt(top * bottom << 2 * BITS), bottom << BITS)
