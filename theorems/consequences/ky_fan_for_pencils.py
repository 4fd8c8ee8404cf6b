"""One subspace solves the maximum, the ratio and the minimum problems of a pair of forms.

Claim.  Let `A` and `B` be symmetric, and `B` positive definite. There are `θ₁ ≥ θ₂ ≥ …` and a square `V`
with `AV = BVΘ` and `VᵀBV = I`. Let `W` have `m` independent columns, and let `Vₘ` hold the first `m`
columns of `V`. Then

    tr WᵀAW ≤ θ₁ + … + θₘ  if WᵀBW = I,

    tr (WᵀBW)⁻¹WᵀAW ≤ θ₁ + … + θₘ  always,

and if `A` is positive semidefinite, `WᵀAW = I` is possible just when `θₘ > 0`, and then

    tr WᵀBW ≥ 1/θ₁ + … + 1/θₘ  if WᵀAW = I.

Each is attained on the span of `Vₘ`, the last by dividing each column by `√θᵢ`. If `θₘ > θₘ₊₁`, no
other span does, and the best `W` of the first or the last problem is fixed up to an orthogonal factor.

Proof.  Factor `B = RᵀR`. The `θᵢ` are the eigenvalues of the symmetric `C = R⁻ᵀAR⁻¹`, and `V` is `R⁻¹`
times its eigenvectors. The eigenvalues `ρᵢ` of `(WᵀBW)⁻¹WᵀAW` are those of `C` seen from within the
span of `RW`. So `ρᵢ ≤ θᵢ` by the theorem of Courant and Fischer, with equality for every `i` at `Vₘ`.

The first two objectives are `Σᵢ ρᵢ`, and the third is `Σᵢ 1/ρᵢ`. Each is best exactly when every
`ρᵢ = θᵢ`, and Ky Fan's theorem says when that fixes the span. Two bases of one span that meet the same
constraint differ by an orthogonal factor.

If `WᵀAW = I`, every `ρᵢ` is positive, and so `θₘ ≥ ρₘ > 0`. Conversely, if `θₘ > 0` then the columns
`vᵢ/√θᵢ` meet that constraint, because `VᵀAV = Θ`.

Remark.  The minimum turns into a maximum because one subspace makes each `ρᵢ` greatest at once. With
`B = I` and `A` the scatter matrix, the first problem is PCA.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import diag, identity, inverse, norm2, size, trace
from theorems.specimens import W_NORMAL, columns, symmetric


@theorem(
    uses=["ky_fan", "courant_fischer"],
    C=given.symmetric(),
    theta=given.spectrum("C"),
    P=given.eigenbasis("C"),
    R=given.positive_definite(),
    A=lambda R, C: R.T @ C @ R,
    B=lambda R: R.T @ R,
    V=lambda R, P: inverse(R) @ P,
    U=given.frame(),
    W=lambda R, U: inverse(R) @ U,
    mixing=given.positive_definite(),
    shift=lambda theta: 2 * max(abs(theta)) or 1,  # A + shift·B is definite, and has the same eigenvectors
)
def ky_fan_for_pencils(
    A: Matrix, B: Matrix, theta: Vector, V: Matrix, W: Matrix, mixing: Matrix, shift: Scalar
) -> Steps:
    m, conditioning = len(W.T), size(B) * size(V) ** 2
    best, M, scale = V[:, :m], mixing[:m, :m], size(theta) * conditioning

    def ratio(W: Matrix) -> Scalar:
        return trace(inverse(W.T @ B @ W) @ W.T @ A @ W)

    yield equal("AV = BVΘ", A @ V, B @ V * theta, size(theta) * size(B) * size(V))
    yield equal("VᵀBV = I", V.T @ B @ V, identity(len(B)), conditioning)
    yield equal("W is feasible: WᵀBW = I", W.T @ B @ W, identity(m), conditioning)
    yield at_most("tr WᵀAW ≤ θ₁ + … + θₘ", trace(W.T @ A @ W), sum(theta[:m]), scale)
    yield equal("Vₘ attains it", trace(best.T @ A @ best), sum(theta[:m]), scale)
    loss = (theta[m - 1] - theta[m]) * norm2(V[:, m:].T @ B @ W)
    yield at_most("any other span loses, if θₘ > θₘ₊₁", loss, sum(theta[:m]) - trace(W.T @ A @ W), scale)

    scale *= (size(M) * size(inverse(M))) ** 2
    yield at_most("tr (WᵀBW)⁻¹WᵀAW ≤ θ₁ + … + θₘ", ratio(W @ M), sum(theta[:m]), scale)
    yield equal("any basis of the span of Vₘ attains it", ratio(best @ M), sum(theta[:m]), scale)

    def cost(W: Matrix) -> Scalar:
        """tr WᵀBW, once W is rescaled so that WᵀAW = I."""
        return trace(inverse(W.T @ (A + B * shift) @ W) @ W.T @ B @ W)

    least = sum(1 / (theta[:m] + shift))
    yield at_most("1/θ₁ + … + 1/θₘ ≤ tr WᵀBW", least, cost(W), least * conditioning)
    yield equal("Vₘ attains the minimum", cost(best), least, least * conditioning)


ky_fan_for_pencils.example(
    C=symmetric([3, 1], axes=[[0, 1], [1, 0]]),
    R=[[2, 0], [0, 1]],
    U=columns(W_NORMAL),
    mixing=[[2, 0], [0, 1]],
    shift=0,
)

# fmt: off
ky_fan_for_pencils.fails(
    "The top eigenvector of A alone is not the answer. Here A = diag(4, 3) and B = diag(4, 1).",
    at="Vₘ attains the minimum", sides=(1, "1/3"), V=columns(["1/2", 0], [0, 1]),
)
ky_fan_for_pencils.fails(
    "B⁻¹A is not symmetric, and its eigenvectors are perpendicular only in the measure of B.",
    at="VᵀBV = I", sides=(identity(2), [[2, -1], [-1, 1]]), instead=lambda V: V.T @ V, A=[[1, 0], [0, 0]],
    B=[[2, 1], [1, 1]], theta=[1, 0], V=columns([1, -1], [0, 1]),
)
ky_fan_for_pencils.fails(
    "B must be definite. Where it vanishes and A does not, the maximum is unbounded.",
    at="tr WᵀAW ≤ θ₁ + … + θₘ", sides=(76, 3), B=[[4, 0], [0, 0]], W=columns(["1/2", 5]),
)
ky_fan_for_pencils.fails(
    "The trace of the ratio is not m times the ratio of the traces, which here prefers axes 1 and 3.",
    at="any basis of the span of Vₘ attains it", sides=("109/9", "204/13"),
    instead=lambda A, B: 2 * trace(A[::2, ::2]) / trace(B[::2, ::2]), C=symmetric(["100/9", 1, "1/2"]),
    R=diag([3, 3, 2]), U=columns([1, 0, 0], [0, 0, 1]), mixing=identity(3),
)
