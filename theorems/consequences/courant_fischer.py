"""Seen from within any subspace, each eigenvalue can only look less extreme.

Claim.  Let `S` be symmetric, let `U` be `d×k` with orthonormal columns, and let `UᵀSU` have the
eigenvalues `ρ₁ ≥ … ≥ ρₖ`. Then each `ρᵢ` is at most the `i`-th of the `k` greatest eigenvalues of `S`,
and at least the `i`-th of its `k` least:

    λⱼ ≤ ρᵢ ≤ λᵢ,  where j = d − k + i.

The first `k` and the last `k` eigenvectors attain these. In particular `λₖ` is the greatest value, over
all subspaces of dimension `k`, of the least `uᵀSu` at a unit vector of the subspace.

Proof.  Since `xᵀSx = Σⱼ λⱼαⱼ²`, we have `xᵀSx ≥ λᵢ‖x‖²` on the span of `q₁, …, qᵢ`, and
`xᵀSx ≤ λᵢ‖x‖²` on the span of `qᵢ, …, q_d`.

The first of these, applied to `UᵀSU`, gives a subspace of dimension `i` on which `uᵀSu ≥ ρᵢ‖u‖²`. The
second span has the dimension `d − i + 1`. The two dimensions sum to more than `d`, so the subspaces share
a unit vector `u`, and

    ρᵢ ≤ uᵀSu ≤ λᵢ.

The lower bound is the same statement for `−S`. The least `uᵀSu` in the span of `U` is `ρₖ`, which gives
the rest.

On paper.  The count of dimensions that gives `u`, and so the bounds on the `ρᵢ` themselves.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, norm2, size
from theorems.specimens import Q1, Q2, Q3, G, J, W, columns, scatter
from theorems.spectra import eigenvalues


@theorem(
    uses=["orthonormal_eigenbasis"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    i=given.count("d", proper=False),
    alpha=given.vector(),
    U=given.frame(near="S"),
)
def courant_fischer(S: Matrix, lam: Vector, Q: Matrix, i: int, alpha: Vector, U: Matrix) -> Steps:
    first, last, scale = Q[:, :i], Q[:, i - 1 :], size(S)
    x, y, weight = first @ alpha[:i], last @ alpha[i - 1 :], scale * norm2(alpha)
    slack = (lam[:i] - lam[i - 1]) @ alpha[:i] ** 2
    yield at_most("λᵢ‖x‖² ≤ xᵀSx on q₁, …, qᵢ", lam[i - 1] * norm2(x), x @ S @ x, weight, slack=slack)
    slack = (lam[i - 1] - lam[i - 1 :]) @ alpha[i - 1 :] ** 2
    yield at_most("yᵀSy ≤ λᵢ‖y‖² on qᵢ, …, q_d", y @ S @ y, lam[i - 1] * norm2(y), weight, slack=slack)
    yield equal("the first eigenvectors attain the upper bounds", first.T @ S @ first, diag(lam[:i]), scale)
    yield equal("the last attain the lower bounds", last.T @ S @ last, diag(lam[i - 1 :]), scale)

    k, rho = len(U.T), eigenvalues(U.T @ S @ U)
    yield at_most("ρᵢ ≤ λᵢ", rho, lam[:k], scale)
    yield at_most("the k least eigenvalues ≤ ρ", lam[-k:], rho, scale)


courant_fischer.example(S=scatter(G), i=2, alpha=[1, 1, 1], U=columns(Q1, (4 * Q2 + 3 * Q3) / 5))

# fmt: off
courant_fischer.fails(
    "The columns must be orthonormal. One that is repeated doubles `ρ₁`.",
    at="ρᵢ ≤ λᵢ", sides=([648, 0], [324, 144]), U=columns(Q1, Q1),
)
courant_fischer.fails(
    "`S` must be symmetric.",
    at="ρᵢ ≤ λᵢ", sides=("12/25", 0), S=J, lam=[0, 0], Q=columns([1, 0], [1, 0]), alpha=[1, 1], U=columns(W),
)
