"""An error turns the first `k` axes by at most its size over what it leaves of the gap.

Claim.  Let `S` and `T = S + E` be symmetric, and let `Θ` hold the angles between their first `k`
eigenvectors. If `‖E‖` is less than the gap `g = λₖ − λₖ₊₁` of `S`, then

    ‖sin Θ‖ ≤ ‖E‖/(g − ‖E‖).

An error of norm `g/2` can attain this, for it can close the gap and turn an axis by a right angle.

Proof.  Let `U` hold the first `k` eigenvectors of `T`, and let `M` hold their eigenvalues `μᵢ`. As a
guess at the axes of `S`, they have the residual `R = SU − UM = −EU`, whose norm is at most `‖E‖`. By
Weyl's theorem, `δ = μₖ − λₖ₊₁` is at least `g − ‖E‖`. Now apply the theorem of Davis and Kahan.

To close the gap, take `g/2` from `λₖ` and add it to `λₖ₊₁`. Then `qₖ₊₁` will do as the `k`-th axis.

On paper.  The bound, which joins two theorems about the 2-norm.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import outer, size
from theorems.specimens import W_NORMAL, W, symmetric
from theorems.spectra import norm


@theorem(
    uses=["weyl", "davis_kahan"],
    S=given.symmetric(),
    lam=given.spectrum("S"),
    Q=given.eigenbasis("S"),
    T=given.symmetric_near("S"),
    mu=given.spectrum("T"),
    U=given.eigenbasis("T"),
    k=given.count("d"),
)
def davis_kahan_for_errors(
    S: Matrix, lam: Vector, Q: Matrix, T: Matrix, mu: Vector, U: Matrix, k: int
) -> Steps:
    E, U, gap, scale = T - S, U[:, :k], lam[k - 1] - lam[k], size(S, T)
    yield equal("R = −EU", S @ U - U * mu[:k], -E @ U, scale)
    q, p = Q[:, k - 1], Q[:, k]
    tied = S + (outer(p, p) - outer(q, q)) * gap / 2
    yield equal("an E of norm g/2 can make qₖ₊₁ the k-th axis", tied @ p, p * (q @ tied @ q), scale)

    # The bound is multiplied out, so that it is checked where the error closes the gap too.
    sine, error = norm(Q[:, k:].T @ U), norm(E)
    yield at_most("g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖", gap * sine, error + error * sine, scale)


davis_kahan_for_errors.example(S=symmetric([5, 0]), T=symmetric([5, 0], axes=[W, W_NORMAL]), k=1)

# fmt: off
davis_kahan_for_errors.fails(
    "The bound `‖E‖/g` is often quoted, and is false. Here `‖E‖ = 2` and `g = 3`, yet the axis turns by "
    "a right angle.",
    at="g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖", sides=(3, 2), instead=lambda S, T: norm(T - S), S=symmetric([3, 0]),
    T=symmetric([2, 1], axes=[[0, 1], [1, 0]]),
)
