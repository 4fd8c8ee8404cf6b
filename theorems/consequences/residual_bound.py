"""A small residual proves that an eigenvalue is near.

Claim.  Let `S` be symmetric. For any `x ≠ 0` and any `τ`, some eigenvalue is within `‖Sx − τx‖/‖x‖` of
`τ`. At an eigenvector, that is just the distance to its eigenvalue.

Proof.  With `x = Σᵢ αᵢqᵢ`,

    ‖Sx − τx‖² = Σᵢ (λᵢ − τ)²αᵢ²,

which is at least `‖x‖²` times the least `(λᵢ − τ)²`.

Remark.  A residual says that there is an eigenvalue nearby, but never which one.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size
from theorems.specimens import CROSS, J, columns, scatter


@theorem(
    uses=["orthonormal_eigenbasis"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    x=given.vector(),
    tau=given.real(like="S"),
)
def residual_bound(S: Matrix, lam: Vector, Q: Matrix, x: Vector, tau: Scalar) -> Steps:
    alpha, apart, scale = Q.T @ x, (lam - tau) ** 2, size(S, tau) ** 2
    missed, least = norm2(S @ x - x * tau), apart.min() * norm2(x)
    yield equal("‖Sx − τx‖² = Σ (λᵢ − τ)²αᵢ²", missed, apart @ alpha**2, scale * norm2(x))
    slack = (apart - apart.min()) @ alpha**2
    yield at_most("some |λ − τ|²‖x‖² ≤ ‖Sx − τx‖²", least, missed, scale * norm2(x), slack=slack)
    yield equal("‖Sqᵢ − τqᵢ‖² = (λᵢ − τ)²", norm2(S @ Q - Q * tau, axis=0), apart, scale)


residual_bound.example(S=scatter(CROSS), x=[2, 1], tau=7)

# fmt: off
residual_bound.fails(
    "`S` must be symmetric. Here the residual is less than half the distance from `τ` to the only "
    "eigenvalue.",
    at="some |λ − τ|²‖x‖² ≤ ‖Sx − τx‖²", sides=(5, 1), S=2 * J, lam=[0, 0], Q=columns([1, 0], [1, 0]), tau=1,
)
residual_bound.fails(
    "A small residual does not show which eigenvalue is near. The last axis has none, and is far from `λ₁`.",
    at="‖Sqᵢ − τqᵢ‖² = (λᵢ − τ)²", sides=([36, 0], 36), tau=2, instead=lambda lam, tau: (lam[0] - tau) ** 2,
)
