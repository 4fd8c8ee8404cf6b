"""A basis that is nearly orthonormal changes each eigenvalue by only a small factor.

Claim.  Let `S` be symmetric, and let `Z` be `d×k`, with `η = ‖ZᵀZ − I‖ < 1`. Write `Z = UH`, where `U`
has orthonormal columns and `H` is symmetric positive definite. If `UᵀSU` has the descending eigenvalues
`ρᵢ`, and `ZᵀSZ` has `ζᵢ`, then

    ‖Z − U‖ ≤ η   and   |ζᵢ − ρᵢ| ≤ η|ρᵢ|.

Proof.  `H² = ZᵀZ`, and each eigenvalue `h` of `H` has `|h − 1| = |h² − 1|/(h + 1) ≤ |h² − 1|`. So `Z − U`
stretches no vector by more than `ZᵀZ − I` does, and `‖Z − U‖ ≤ η`.

Put `M = UᵀSU` and `y = Hx`. Then `ZᵀSZ = HMH`, and

    xᵀHMHx/xᵀx = (yᵀMy/yᵀy)·(xᵀH²x/xᵀx).

The last factor lies between `1 − η` and `1 + η`. As `x` ranges over all subspaces of one dimension, so
does `y`. By the theorem of Courant and Fischer, `ζᵢ` is therefore `ρᵢ` times such a factor. A multiple
of `U` attains this bound.

On paper.  That `Z` can be written as `UH`, the step from each vector to the norm, and the bound on the
eigenvalues.

Remark.  A computed basis is never exactly orthonormal. This is what lets the other bounds be applied to
one.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size
from theorems.specimens import Q1, Q2, G, columns, scatter
from theorems.spectra import eigenvalues, norm


@theorem(
    uses=["orthonormal_eigenbasis", "stretch_le_sigma1", "courant_fischer"],
    S=given.symmetric(),
    U=given.frame(),
    P=given.orthogonal("U"),
    e=given.between("U"),
    h=lambda e: 1 + e,
    H=lambda P, h: P * h @ P.T,
    x=given.vector("U"),
)
def ostrowski(S: Matrix, U: Matrix, P: Matrix, h: Vector, H: Matrix, x: Vector) -> Steps:
    Z, M, scale = U @ H, U.T @ S @ U, size(S)
    skew = Z.T @ Z - identity(len(H))
    yield equal("ZᵀZ = H²", Z.T @ Z, H @ H, 1)
    slack = ((h - 1) ** 2 * h * (h + 2)) @ (P.T @ x) ** 2
    yield at_most("‖(Z − U)x‖² ≤ ‖(ZᵀZ − I)x‖²", norm2((Z - U) @ x), norm2(skew @ x), norm2(x), slack=slack)
    eta = norm(skew)
    yield at_most("‖Z − U‖ ≤ η", norm(Z - U), eta, 1)

    yield equal("ZᵀSZ = HMH", Z.T @ S @ Z, H @ M @ H, scale)
    multiple = U * h[0]
    yield equal("Z = hU attains the bound", multiple.T @ S @ multiple - M, M * (h[0] ** 2 - 1), scale)
    rho = eigenvalues(M)
    yield at_most("|ζᵢ − ρᵢ| ≤ η|ρᵢ|", abs(eigenvalues(Z.T @ S @ Z) - rho), abs(rho) * eta, scale)


ostrowski.example(S=scatter(G), U=columns(Q1, Q2), P=identity(2), e=["1/6", "-1/6"], x=[1, 1])

# fmt: off
ostrowski.fails(
    "`H` must be positive definite. With one column negated, `Z` is exactly orthonormal, and far from `U`.",
    at="‖Z − U‖ ≤ η", sides=(2, 0), h=[-1, 1],
)
ostrowski.fails(
    "`η/2` is the distance to first order, but is not a bound.",
    at="‖Z − U‖ ≤ η", sides=("1/2", "3/8"), h=["1/2", 1], instead=lambda H: norm(H @ H - identity(2)) / 2,
)
ostrowski.fails(
    "The eigenvalues move by `η`, which is about twice the distance from `Z` to `U`.",
    at="|ζᵢ − ρᵢ| ≤ η|ρᵢ|", sides=([117, 44], [54, 24]), instead=lambda S, U: eigenvalues(U.T @ S @ U) / 6,
)
