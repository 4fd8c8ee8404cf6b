"""An exact rotation that gives each dependency among the columns a coordinate of its own.

A repeated column then becomes an empty one, and a dependency that is only just broken becomes a tiny one.
What remains is ill-conditioned only by the sizes of its columns, which costs little. The dependencies are
guessed in float64, but any guess gives a true rotation: its rows are checked to be exactly orthogonal.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reference.arrays import Array
from reference.certified.columns import common_denominator
from reference.certified.exact import Exact, assembled
from reference.certified.gram import Gram
from reference.certified.matrices import Integers, Rational
from reference.certified.products import gram, product
from reference.certified.ratios import inverse_roots
from reference.certified.start import CLEAR, approx_matrix

_NOISE = 2.0**-32  # in a coefficient that float64 finds, between columns of equal size
_MOST_DENOMINATOR = 2**12  # of such a coefficient
_MOST_BITS = 400  # in an entry of the rotation
_MOST_TURNS = 8  # plane rotations, for each column


@dataclass(frozen=True, eq=False)
class Rotation:
    """The identity, but for the `touched` coordinates. There its rows are those of `rows`, at unit length."""

    touched: Array
    rows: Array  # Python integers

    def __post_init__(self) -> None:
        overlaps = (gram(_sparse(self.rows).T).slices != 0).any(axis=0)
        if (overlaps != np.eye(len(self.rows), dtype=bool)).any():
            raise ArithmeticError(
                "a rotation is not orthogonal, so nothing is proven: please report these data"
            )

    def applied_to(self, matrix: Rational) -> Rational:
        """BSBᵀ, which has the eigenvalues of S. The rows of B are rescaled to integers, against S's units."""
        exponents, denominators = matrix.exponents.copy(), matrix.denominators.copy()
        B, squares = np.eye(matrix.size, dtype=object), [(1, 1)] * matrix.size
        for i, row in zip(self.touched.tolist(), self.rows, strict=True):
            used, entries = self.touched[row != 0], row[row != 0]
            exponents[i] = matrix.exponents[used].min()
            denominators[i] = common_denominator(*matrix.denominators[used])
            gains = (denominators[i] // matrix.denominators[used]) << (matrix.exponents[used] - exponents[i])
            B[i, i], squares[i] = 0, (entries @ entries, 1)
            B[i, used] = entries * gains
        factor, pattern = _sparse(B), B != 0

        def block(rows: Array, columns: Array) -> Exact:
            i, j = (np.flatnonzero(pattern[part].any(axis=0)) for part in (rows, columns))
            turned = product(factor[np.ix_(rows, i)], matrix.integers.block(i, j))
            return product(turned, factor[np.ix_(columns, j)].T)

        is_long = pattern[:, matrix.integers.is_long].any(axis=1)
        products = Gram.of(block, is_long & ~is_long.all())
        integers = Integers(products.block, products.diagonal, products.is_long)
        return Rational(integers, exponents, denominators, squares, matrix.most_rank, matrix.rank_limit)

    def undone(self, axes: Exact, point: int) -> Exact:
        """axes·B, for axes no longer than 2. Each is within 4·2^−point of that, and tiny entries stay."""
        squares = [(row @ row, 1) for row in self.rows]
        factors, powers = inverse_roots(squares, point + 1)  # these cost 2 units
        own = (axes[:, self.touched] * factors[None]) << powers
        turned = product(own.rounded(int(np.min(own.exponent))), _sparse(self.rows))
        units = turned.frexp()[1] - point - 2  # rounding each entry so costs under 2 more
        exponents = np.array(np.broadcast_to(axes.exponent, axes.shape))
        exponents[:, self.touched] = units
        parts = (np.s_[:], Exact(axes.slices)), (np.s_[:, self.touched], (turned << -units).rounded(0))
        return assembled(axes.shape, parts) << exponents


def approx_deflation(matrix: Rational) -> Rotation | None:
    """The rotation, if the columns have dependencies and all have small coefficients."""
    dependencies = _approx_dependencies(matrix)
    if not dependencies:
        return None
    # From the largest column down: large ones cancel first, so each new row is as small as its own column.
    touched = sorted(set().union(*dependencies), key=lambda j: (-matrix.magnitudes[j], j))
    places = {j: place for place, j in enumerate(touched)}
    rows, free = np.eye(len(touched), dtype=object), np.ones(len(touched), bool)
    turns = 0
    for dependency in dependencies:
        used, z = [places[j] for j in dependency], np.array(list(dependency.values()), object)
        first, *others = np.flatnonzero(free & (np.dot(rows[:, used], z) != 0))
        for i in others:  # a plane rotation, in integers, moves row i's part along z into the first row
            a, b = rows[first], rows[i]
            along_a, along_b = a[used] @ z, b[used] @ z
            turned = along_a * (b @ b) * a + along_b * (a @ a) * b, along_a * b - along_b * a
            rows[first], rows[i] = (row // math.gcd(*row) for row in turned)
            turns += 1
            if turns > _MOST_TURNS * matrix.size or max(map(int.bit_length, rows[first])) > _MOST_BITS:
                return None
        free[first] = False
    return Rotation(np.array(touched), rows)


def _approx_dependencies(matrix: Rational) -> list[dict[int, int]]:
    """For each column that others give, by pivoted Cholesky, its null vector: all of them, or none."""
    from scipy.linalg import lapack, solve_triangular

    weights = matrix.magnitudes.tolist()
    C = approx_matrix(matrix, matrix.magnitudes)
    R, pivots, rank, _ = lapack.dpstrf(C, tol=CLEAR)
    basis, others = np.split(pivots - 1, [rank])
    coefficients = solve_triangular(R[:rank, :rank], R[:rank, rank:], check_finite=False)
    if np.count_nonzero(np.abs(coefficients) > _NOISE) > _MOST_TURNS * matrix.size:
        return []
    dependencies = []
    for j, column in zip(others.tolist(), coefficients.T, strict=True):
        used, vector = np.abs(column) > _NOISE, {j: Fraction(-1)}
        for i, coefficient in zip(basis[used].tolist(), column[used].tolist(), strict=True):
            mantissa, power = math.frexp(coefficient)
            simple = Fraction(mantissa).limit_denominator(_MOST_DENOMINATOR)
            if abs(math.ldexp(simple, power) - coefficient) > _NOISE:
                return []
            vector[i] = simple * Fraction(2) ** (power + weights[j] - weights[i])
        if len(vector) > 1:  # else the column is empty already
            common = math.lcm(*(x.denominator for x in vector.values()))
            dependencies.append({i: int(x * common) for i, x in vector.items()})
    return dependencies


def _sparse(integers: Array) -> Exact:
    """`Exact.of`, for a matrix that is mostly zeros."""
    places = np.nonzero(integers)
    return assembled(integers.shape, [(places, Exact.of(integers[places]))])
