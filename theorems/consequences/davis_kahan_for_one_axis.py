"""A vector with a small residual is near an axis whose eigenvalue stands apart from the others.

Claim.  Let `S` be symmetric, and let the unit vector `u` make the angle `θ` with the eigenvector `qᵢ`.
Let `τ` be any number, and let `δ` be its distance from the nearest `λⱼ` with `j ≠ i`. If `δ > 0`, then

    sin θ ≤ ‖Su − τu‖/δ.

With its sign chosen so that `u·qᵢ ≥ 0`, the vector itself is near: `‖u − qᵢ‖² ≤ 2sin²θ`.

Proof.  With `u = Σⱼ αⱼqⱼ`, the `αⱼ²` for `j ≠ i` sum to `sin²θ`. So

    ‖Su − τu‖² = Σⱼ (λⱼ − τ)²αⱼ² ≥ δ²sin²θ.

Lastly, `‖u − qᵢ‖² = 2 − 2cos θ`, which is at most `2 − 2cos²θ`.

On paper.  Both inequalities. The machine proves the two sums that the first compares.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import distance_to_others, norm2, size
from theorems.specimens import W_NORMAL, W, columns, symmetric


@theorem(
    uses=["residual_bound"],
    S=given.symmetric(),
    lam=given.spectrum(),
    Q=given.eigenbasis(),
    T=given.symmetric_near("S").at_least(d=2),  # each of its eigenpairs is a τ and a u to try
    tau=given.spectrum("T"),
    U=given.eigenbasis("T"),
    delta=lambda tau, lam: distance_to_others(tau, lam),
)
def davis_kahan_for_one_axis(
    S: Matrix, lam: Vector, Q: Matrix, tau: Vector, U: Matrix, delta: Vector
) -> Steps:
    alpha, cosines, scale = Q.T @ U, (Q * U).sum(axis=0), size(S, tau) ** 2
    missed, sin2 = norm2(S @ U - U * tau, axis=0), norm2(U - Q * cosines, axis=0)
    yield equal("the other αⱼ² sum to sin²θ", norm2(alpha, axis=0) - cosines**2, sin2, 1)
    yield equal("‖Su − τu‖² = Σ (λⱼ − τ)²αⱼ²", missed, norm2((lam[:, None] - tau) * alpha, axis=0), scale)
    yield at_most("δ²sin²θ ≤ ‖Su − τu‖²", delta**2 * sin2, missed, scale)

    aligned = U * [1 if cosine >= 0 else -1 for cosine in cosines]
    yield at_most("‖u − qᵢ‖² ≤ 2sin²θ", norm2(aligned - Q, axis=0), 2 * sin2, 1)


davis_kahan_for_one_axis.example(
    S=symmetric([20, 5, 0]), T=symmetric([20, 5, 0], axes=[[1, 0, 0], [0, *W], [0, *W_NORMAL]])
)

# fmt: off
davis_kahan_for_one_axis.fails(
    "An eigenvector in the middle has two gaps, and it is the smaller that counts.",
    at="δ²sin²θ ≤ ‖Su − τu‖²", sides=([0, 81, 9], [0, 9, 9]), delta=[15, 15, 5],
)
davis_kahan_for_one_axis.fails(
    "The distance is a chord, and is longer than the sine. The factor 2 cannot be dropped.",
    at="‖u − qᵢ‖² ≤ 2sin²θ", sides=(2, 1), S=symmetric([5, 0]), T=symmetric([5, 0]),
    U=columns([0, 1], [1, 0]), instead=lambda Q, U: 1 - (Q * U).sum(axis=0) ** 2,
)
