"""A basis that is nearly orthonormal changes each eigenvalue by only a small factor.

Claim.  Let `S` be symmetric, and let `Z` be `d×k`, with `η = ‖ZᵀZ − I‖ < 1`. Write `Z = UH`, where `U`
has orthonormal columns and `H` is symmetric positive definite. If `UᵀSU` has the descending eigenvalues
`ρᵢ`, and `ZᵀSZ` has `ζᵢ`, then

    |ζᵢ − ρᵢ| ≤ η|ρᵢ|   and   ‖Z − U‖ ≤ η.

Proof.  `H² = ZᵀZ`, so each eigenvalue `h` of `H` has `|h² − 1| ≤ η`. Hence
`|h − 1| = |h² − 1|/(h + 1) ≤ η`, and `‖Z − U‖ = ‖H − I‖ ≤ η`.

Put `M = UᵀSU` and `y = Hx`. Then `ZᵀSZ = HMH`, and

    xᵀHMHx/xᵀx = (yᵀMy/yᵀy)·(xᵀH²x/xᵀx).

The last factor lies between `1 − η` and `1 + η`. As `x` ranges over all subspaces of one dimension, so
does `y`. By the theorem of Courant and Fischer, `ζᵢ` is therefore `ρᵢ` times such a factor. A multiple
of `U` attains the first bound, and comes ever nearer to the second as the multiple falls to 0.

Remark.  A computed basis is never exactly orthonormal. This is what lets the other bounds be applied to
one.
"""

from theorems import given
from theorems.kit import Matrix, Steps, at_most, equal, theorem
from theorems.notation import identity, size
from theorems.specimens import Q1, Q2, G, columns, scatter
from theorems.spectra import eigenvalues, norm


@theorem(
    uses=["courant_fischer", "stretch_le_sigma1"],
    S=given.symmetric(),
    U=given.frame(),
    F=given.perturbation("U"),
    H=lambda U, F: identity(len(U.T)) + (U.T @ F + F.T @ U) / (5 + 5 * abs(F).sum()),
)
def ostrowski(S: Matrix, U: Matrix, H: Matrix) -> Steps:
    Z, I, M, scale = U @ H, identity(len(H)), U.T @ S @ U, size(S)
    yield equal("ZᵀZ = H²", Z.T @ Z, H @ H, 1)
    yield equal("ZᵀSZ = HMH", Z.T @ S @ Z, H @ M @ H, scale)
    h = H[0, 0]
    yield equal("Z = hU attains the bound", (U * h).T @ S @ (U * h) - M, M * (h**2 - 1), scale)

    eta, rho = norm(Z.T @ Z - I), eigenvalues(M)
    yield at_most("‖Z − U‖ ≤ η", norm(Z - U), eta, 1)
    yield at_most("|ζᵢ − ρᵢ| ≤ η|ρᵢ|", abs(eigenvalues(Z.T @ S @ Z) - rho), abs(rho) * eta, scale)


ostrowski.example(S=scatter(G), U=columns(Q1, Q2), F=0, H=[["7/6", 0], [0, "5/6"]])

# fmt: off
ostrowski.fails(
    "H must be positive definite. With one column negated, Z is exactly orthonormal, and far from U.",
    at="‖Z − U‖ ≤ η", sides=(2, 0), H=[[-1, 0], [0, 1]],
)
ostrowski.fails(
    "η/2 is the distance to first order, but is not a bound.",
    at="‖Z − U‖ ≤ η", sides=("1/2", "3/8"), H=[["1/2", 0], [0, 1]],
    instead=lambda H: norm(H @ H - identity(2)) / 2,
)
ostrowski.fails(
    "The eigenvalues move by η, which is about twice the distance from Z to U.",
    at="|ζᵢ − ρᵢ| ≤ η|ρᵢ|", sides=([117, 44], [54, 24]), instead=lambda S, U: eigenvalues(U.T @ S @ U) / 6,
)
