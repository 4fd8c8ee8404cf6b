"""The leading eigenvectors of a pair of forms maximise the one, where the other is held fixed.

Claim.  Let `A` and `B` be symmetric, and `B` positive definite. Such a pair is called a pencil. There are
`θ₁ ≥ θ₂ ≥ …` and a square `V` with `AV = BVΘ` and `VᵀBV = I`. If `W` has `m < d` columns and `WᵀBW = I`,
then

    tr WᵀAW ≤ θ₁ + … + θₘ.

The first `m` columns of `V` attain this. If `θₘ > θₘ₊₁`, no other span does, and so the best `W` is fixed
up to an orthogonal factor.

Proof.  Let `R` be the square root of `B`. Let the symmetric `C = R⁻¹AR⁻¹` have the eigenvalues `θᵢ` and
the eigenvectors `P`, and put `V = R⁻¹P`. The constraint says that `U = RW` has orthonormal columns, and
`WᵀAW = UᵀCU`. So this is Ky Fan's theorem for `C`. It also says that `W` loses at least `θₘ − θₘ₊₁` times
the sum of the squares of its coordinates along the later columns of `V`.

On paper.  That `B` has a positive definite square root, and that two feasible bases of one span differ by
an orthogonal factor.

Remark.  With `B = I` and `A` the scatter matrix, this is PCA.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, inverse, norm2, size, slack_of, trace
from theorems.specimens import W_NORMAL, columns, symmetric


@theorem(
    uses=["orthonormal_eigenbasis", "ky_fan"],
    C=given.symmetric(),
    theta=given.spectrum("C"),
    P=given.eigenbasis("C"),
    R=given.positive_definite(condition=1000),
    A=lambda R, C: R @ C @ R,
    B=lambda R: R @ R,
    V=lambda R, P: inverse(R) @ P,
    U=given.frame(proper=True, near="C"),
    W=lambda R, U: inverse(R) @ U,
)
def ky_fan_for_pencils(
    C: Matrix, theta: Vector, P: Matrix, A: Matrix, B: Matrix, V: Matrix, U: Matrix, W: Matrix
) -> Steps:
    m, conditioning = len(W.T), size(B) * size(V) ** 2
    best, scale = V[:, :m], size(theta) * conditioning
    yield equal("AV = BVΘ", A @ V, B @ V * theta, size(theta) * size(B) * size(V))
    yield equal("VᵀBV = I", V.T @ B @ V, identity(len(B)), conditioning)
    yield equal("W is feasible: WᵀBW = I", W.T @ B @ W, identity(m), conditioning)

    captured, most = trace(W.T @ A @ W), sum(theta[:m])
    slack = slack_of("ky_fan", "tr UᵀSU ≤ λ₁ + … + λₖ", S=C, lam=theta, Q=P, U=U)
    yield at_most("tr WᵀAW ≤ θ₁ + … + θₘ", captured, most, scale, slack=slack)
    yield equal("the first m columns of V attain it", trace(best.T @ A @ best), most, scale)
    loss = (theta[m - 1] - theta[m]) * norm2(V[:, m:].T @ B @ W)
    slack = slack_of("ky_fan", "(λₖ − λₖ₊₁)‖sin Θ‖_F² ≤ Δ", S=C, lam=theta, Q=P, U=U)
    yield at_most("any other span loses, if θₘ > θₘ₊₁", loss, most - captured, scale, slack=slack)


ky_fan_for_pencils.example(
    C=symmetric([3, 1], axes=[[0, 1], [1, 0]]), R=[[2, 0], [0, 1]], U=columns(W_NORMAL)
)

# fmt: off
ky_fan_for_pencils.fails(
    "The top eigenvector of `A` alone is not the answer. Here `A = diag(4, 3)` and `B = diag(4, 1)`.",
    at="the first m columns of V attain it", sides=(1, 3), V=columns(["1/2", 0], [0, 1]),
)
ky_fan_for_pencils.fails(
    "`B⁻¹A` is not symmetric, and its eigenvectors are perpendicular only in the measure of `B`.",
    at="VᵀBV = I", sides=(identity(2), [[2, -1], [-1, 1]]), instead=lambda V: V.T @ V, A=[[1, 0], [0, 0]],
    B=[[2, 1], [1, 1]], theta=[1, 0], V=columns([1, -1], [0, 1]),
)
ky_fan_for_pencils.fails(
    "`B` must be definite. Where it vanishes and `A` is positive, the maximum is unbounded.",
    at="tr WᵀAW ≤ θ₁ + … + θₘ", sides=(76, 3), B=[[4, 0], [0, 0]], W=columns(["1/2", 5]),
)
