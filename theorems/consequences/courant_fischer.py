"""Seen from within any subspace, each eigenvalue can only look less extreme.

Claim.  Let `S` be symmetric, let `U` be `d×k` with orthonormal columns, and let `UᵀSU` have the
eigenvalues `ρ₁ ≥ … ≥ ρₖ`. Then each `ρᵢ` is at most the `i`-th of the `k` greatest eigenvalues of `S`,
and at least the `i`-th of its `k` least:

    λⱼ ≤ ρᵢ ≤ λᵢ,  where j = d − k + i.

The first `k` and the last `k` eigenvectors attain these. In particular `λₖ` is the greatest value, over
all subspaces of dimension `k`, of the least `uᵀSu` at a unit vector of the subspace.

Proof.  Within the span of `U` there is a subspace of dimension `i` on which `uᵀSu ≥ ρᵢ‖u‖²`. On the
span of `qᵢ, …, q_d`, which has dimension `d − i + 1`, we have `uᵀSu ≤ λᵢ‖u‖²`. The two dimensions sum
to more than `d`, so the subspaces share a unit vector `u`, and

    ρᵢ ≤ uᵀSu ≤ λᵢ.

The lower bound is the same statement for `−S`. The least `uᵀSu` in the span of `U` is `ρₖ`, which gives
the rest.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, size
from theorems.specimens import Q1, Q2, Q3, G, J, W, columns, scatter
from theorems.spectra import eigenvalues


@theorem(
    uses=["orthonormal_eigenbasis"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    U=given.frame(),
)
def courant_fischer(S: Matrix, lam: Vector, Q: Matrix, U: Matrix) -> Steps:
    k, scale = len(U.T), size(S)
    first, last = Q[:, :k], Q[:, -k:]
    yield equal("the first k eigenvectors attain the upper bounds", first.T @ S @ first, diag(lam[:k]), scale)
    yield equal("the last k attain the lower bounds", last.T @ S @ last, diag(lam[-k:]), scale)

    rho = eigenvalues(U.T @ S @ U)
    yield at_most("ρᵢ ≤ λᵢ", rho, lam[:k], scale)
    yield at_most("the k least eigenvalues ≤ ρ", lam[-k:], rho, scale)


courant_fischer.example(S=scatter(G), U=columns(Q1, (4 * Q2 + 3 * Q3) / 5))

# fmt: off
courant_fischer.fails(
    "The columns must be orthonormal. One that is repeated doubles ρ₁.",
    at="ρᵢ ≤ λᵢ", sides=([648, 0], [324, 144]), U=columns(Q1, Q1),
)
courant_fischer.fails(
    "S must be symmetric.",
    at="ρᵢ ≤ λᵢ", sides=("12/25", 0), S=J, lam=[0, 0], Q=columns([1, 0], [1, 0]), U=columns(W),
)
