"""The same eigenvectors maximise the trace of the ratio of the two forms, with no constraint.

Claim.  Let `A` be symmetric and `B` positive definite, and let the square `V` have `AV = BVΘ` and
`VᵀBV = I`, with `θ₁ ≥ θ₂ ≥ …`. For any `W` with `m < d` independent columns,

    tr (WᵀBW)⁻¹WᵀAW ≤ θ₁ + … + θₘ.

Any basis of the span of the first `m` columns of `V` attains this.

Proof.  Let `M` be the square root of `WᵀBW`. Then `Y = WM⁻¹` has the span of `W`, and `YᵀBY = I`. The
objective is

    tr M⁻²WᵀAW = tr YᵀAY,

which Ky Fan's theorem for pencils bounds. Two such `Y` with one span differ by an orthogonal factor,
which does not change the trace. So the objective depends on the span alone.

On paper.  That `B` and `WᵀBW` have positive definite square roots.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, identity, inverse, size, slack_of, trace
from theorems.specimens import columns, symmetric


@theorem(
    uses=["ky_fan", "ky_fan_for_pencils"],
    C=given.symmetric(),
    theta=given.spectrum("C"),
    P=given.eigenbasis("C"),
    R=given.positive_definite(condition=100),
    A=lambda R, C: R @ C @ R,
    B=lambda R: R @ R,
    U=given.frame(proper=True, near="C"),
    M=given.positive_definite("U", condition=100),
    G=given.orthogonal("U"),
)
def trace_of_the_ratio(
    C: Matrix, theta: Vector, P: Matrix, R: Matrix, A: Matrix, B: Matrix, U: Matrix, M: Matrix, G: Matrix
) -> Steps:
    m, N, V = len(M), inverse(M), inverse(R) @ P
    W, best = inverse(R) @ U @ M, V[:, :m] @ G @ M  # any independent columns, and any basis of the best span
    conditioning = size(B) * (size(V) * size(M) * size(N)) ** 2
    Y, most, scale = W @ N, sum(theta[:m]), size(theta) * conditioning

    def ratio(W: Matrix) -> Scalar:
        return trace(N @ N @ W.T @ A @ W)

    yield equal("M⁻² is the inverse of WᵀBW", N @ N @ W.T @ B @ W, identity(m), conditioning)
    yield equal("tr (WᵀBW)⁻¹WᵀAW = tr YᵀAY", ratio(W), trace(Y.T @ A @ Y), scale)
    slack = slack_of("ky_fan", "tr UᵀSU ≤ λ₁ + … + λₖ", S=C, lam=theta, Q=P, U=U)
    yield at_most("tr (WᵀBW)⁻¹WᵀAW ≤ θ₁ + … + θₘ", ratio(W), most, scale, slack=slack)

    yield equal("M⁻² serves for the best span too", N @ N @ best.T @ B @ best, identity(m), conditioning)
    yield equal("any basis of the best span attains it", ratio(best), most, scale)


trace_of_the_ratio.example(
    C=symmetric(["100/9", 1, "1/2"]),
    R=diag([3, 3, 2]),
    U=columns([1, 0, 0], [0, 0, 1]),
    M=[[2, 1], [1, 1]],
    G=identity(2),
)

# fmt: off
trace_of_the_ratio.fails(
    "The trace of the ratio is not `m` times the ratio of the traces, which here prefers axes 1 and 3.",
    at="any basis of the best span attains it", sides=("109/9", "204/13"),
    instead=lambda A, B: 2 * trace(A[::2, ::2]) / trace(B[::2, ::2]),
)
