"""Eigenvectors that share an eigenvalue need not be perpendicular.

Tempting.  Eigenvectors of a symmetric matrix for different eigenvalues are orthogonal. So its unit
eigenvectors are an orthonormal basis, and `‖x‖² = Σᵢ αᵢ²`.

Counterexample.  The eigenvalues need not differ. Every vector is an eigenvector of `2I`, the scatter of
a round cloud. Take the unit eigenvectors `(1, 0)` and `(4/5, 3/5)`. Their sum has the coordinates 1 and
1, but its squared length is `18/5`. Repeats are not rare: centred data with `n < d` always have the
eigenvalue 0 at least twice.

Repair.  An orthonormal basis of eigenvectors can be chosen. That is the spectral theorem, and it needs
its own proof.
"""

from theorems.kit import Matrix, Steps, Vector, equal, less, pitfall, refuted
from theorems.notation import det, length, norm2
from theorems.specimens import ISO, W, columns, scatter


@pitfall(of=["orthonormal_eigenbasis"], S=scatter(ISO).S, Q=columns([1, 0], W), alpha=[1, 1])
def eigenvectors_may_be_skew(S: Matrix, Q: Matrix, alpha: Vector) -> Steps:
    yield equal("S is symmetric", S.T, S)
    yield equal("both columns are eigenvectors", S @ Q, 2 * Q)
    yield equal("they have unit length", norm2(Q, axis=0), 1)
    yield less("they are a basis, for 0 < det Q", 0, det(Q))
    yield refuted(equal("‖x‖² = Σ αᵢ²", norm2(Q @ alpha), sum(alpha**2)), sides=("18/5", 2))

    first, second = Q.T
    rest = second - first * (first @ second)
    chosen = rest / length(rest)
    yield equal("the second can be straightened", first @ chosen, 0)
    yield equal("and is then still an eigenvector", S @ chosen, 2 * chosen)
