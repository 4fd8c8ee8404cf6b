"""The exact rank of a positive semidefinite integer matrix.

The rank modulo a prime is a lower bound. It is the rank once as many null vectors as it implies have been
found and multiplied out. Dependencies in real data have small coefficients, which one prime gives away.
"""

import math
from fractions import Fraction

import numpy as np
from flint import fmpq_mat, fmpz, fmpz_mat, nmod_mat

from reference.arrays import Array
from reference.certified.exact import Exact
from reference.certified.products import product


def exact_rank(M: Array, at_most: int, prime: int = 2**61 - 1) -> int:
    """The rank of M, which is known to be `at_most` or less."""
    used = np.flatnonzero((M != 0).any(axis=0))
    M, size = M[np.ix_(used, used)], len(used)
    while True:
        echelon, rank = nmod_mat(size, size, (M % prime).ravel().tolist(), prime).rref()
        if rank == min(at_most, size):
            return int(rank)
        if rank and _columns_depend(M, echelon, rank, prime):
            return int(rank)
        prime = next(n for n in range(prime + 2, 2 * prime, 2) if fmpz(n).is_prime())  # it divided a minor


def _columns_depend(M: Array, echelon: nmod_mat, rank: int, prime: int) -> bool:
    """Whether, over the rationals too, the pivot columns give all the others."""
    pivots: list[int] = []
    for column in range(len(M)):
        if len(pivots) < rank and int(echelon[len(pivots), column]):
            pivots.append(column)
    others = sorted(set(range(len(M))) - set(pivots))

    residues = np.array([[int(echelon[i, j]) for j in others] for i in range(rank)])
    involved = residues.any(axis=1)
    pivots, residues = np.array(pivots)[involved].tolist(), residues[involved]

    def gives_others(numerators: Array, denominator: int) -> bool:
        combined = product(Exact.of(M[:, pivots]), Exact.of(numerators)).integers()
        return bool((combined == denominator * M[:, others]).all())

    if not pivots:
        return False
    guess = _small_fractions(residues, prime)
    if guess and gives_others(*guess):
        return True
    # M is positive semidefinite, so independent columns and the same rows form an invertible block.
    block, sides = (fmpq_mat(fmpz_mat(M[np.ix_(pivots, part)].tolist())) for part in (pivots, others))
    numerators, denominator = block.solve(sides).numer_denom()
    return gives_others(np.frompyfunc(int, 1, 1)(np.array(numerators.tolist(), object)), int(denominator))


def _small_fractions(residues: Array, prime: int) -> tuple[Array, int] | None:
    """Numerators and a common denominator that have these residues, if there are small ones."""
    distinct, places = np.unique(residues, return_inverse=True)
    fractions, common, bound = [], 1, math.isqrt(prime)
    for residue in distinct.tolist():
        # If residue·q ≡ p with both small, then residue/prime is very near a fraction with denominator q.
        q = Fraction(residue, prime).limit_denominator(bound // 4 + 1).denominator
        fractions.append(Fraction((residue * q + prime // 2) % prime - prime // 2, q))
        common = math.lcm(common, q)
        if common > prime:
            return None
    return np.array([int(x * common) for x in fractions], object)[places].reshape(residues.shape), common
