"""Transfer component analysis is solved by the leading eigenvectors of a pencil.

Claim.  Let `K` be the kernel matrix of `n₁` source and `n₂` target points, `N` in all. It is positive
semidefinite, and may be singular. Let `e` have the entries `1/n₁` on the source and `−1/n₂` on the
target, let `H = I − 𝟙𝟙ᵀ/N` with `𝟙` the vector of ones, and let `μ > 0`. Embed the points as the columns
of `WᵀK`. Among embeddings whose scatter is `I`, we seek the least

    cost(W) = ‖source mean − target mean‖² + μ‖W‖_F².

Put `A = KHK` and `B = KeeᵀK + μI`, and let the square `V` have `AV = BVΘ` and `VᵀBV = I`, with
`θ₁ ≥ θ₂ ≥ …`. If `m ≤ rank A`, the least cost in `m` dimensions is `1/θ₁ + … + 1/θₘ`. It is attained by
the columns `vᵢ/√θᵢ`.

Proof.  The two means differ by `WᵀKe`, so the cost is `tr WᵀBW`. The scatter of the embedding is
`WᵀKHKW = WᵀAW`. Here `A` is positive semidefinite, and `B` is positive definite because `μ > 0`. So this
is the problem of the least cost for a pencil.

On paper.  The last inference: that these `A` and `B` may be put into the theorem on the least cost. Its
conclusion is tested here with the eigenvectors that a solver finds.

Remark.  Any `Z` whose embedding has an invertible scatter can be made feasible by whitening, and then
costs `tr (ZᵀAZ)⁻¹ZᵀBZ`. `A` is always singular, as `H` is, so only `B` can be the definite side.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, less, theorem
from theorems.notation import centred, identity, inverse, norm2, sqrt, trace
from theorems.specimens import columns
from theorems.spectra import pencil
from theorems.transfer import forms, shift


@theorem(
    uses=["least_cost_for_pencils"],
    K=given.semidefinite(),
    sources=given.count("d"),  # `n₁`
    mu=given.positive(),
    x=given.vector(),
    F=given.spread_columns(),
    Z=given.perturbation("F"),
    D=lambda F: centred(F.T).T,
    L=lambda K, D: K / (1 + trace(K)) + D @ D.T / norm2(D),  # a kernel with rank A ≥ m, the width of F
)
def transfer_components(
    K: Matrix, sources: int, mu: Scalar, x: Vector, Z: Matrix, D: Matrix, L: Matrix
) -> Steps:
    def cost(W: Matrix, K: Matrix) -> Scalar:
        return norm2(shift(W.T @ K, sources)) + mu * norm2(W)

    def scatter(W: Matrix, K: Matrix) -> Matrix:
        return centred(W.T @ K) @ centred(W.T @ K).T

    A, B = forms(K, sources, mu)
    yield equal("the cost is tr WᵀBW", cost(Z, K), trace(Z.T @ B @ Z), (norm2(K) + mu) * norm2(Z))
    yield equal("the scatter is WᵀAW", scatter(Z, K), Z.T @ A @ Z, norm2(K) * norm2(Z))
    yield at_most("0 ≤ xᵀAx", 0, x @ A @ x, norm2(K) * norm2(x), slack=norm2(x @ centred(K)))
    slack = mu * norm2(x) + (shift(K, sources) @ x) ** 2
    yield less("0 < xᵀBx", 0, x @ B @ x, (norm2(K) + mu) * norm2(x), slack=slack)

    A, B = forms(L, sources, mu)
    theta, V = pencil(A, B, len(D.T))
    W, least = V / sqrt(theta), sum(1 / theta)
    conditioning = (1 + norm2(L) / mu) * norm2(L) / mu / theta[-1]  # that of B, times a bound on θ₁/θₘ
    yield equal("the columns vᵢ/√θᵢ are feasible", scatter(W, L), identity(len(D.T)), conditioning)
    yield equal("they cost 1/θ₁ + … + 1/θₘ", cost(W, L), least, least * conditioning)

    nudge = Z * abs(W).max()
    near = W + nudge / (1 + 2 * abs(centred(nudge.T @ L)).sum())  # its scatter is then at least I/4
    costs = [trace(inverse(scatter(rival, L)) @ rival.T @ B @ rival) for rival in (near, D)]
    yield at_most("no rival, once whitened, costs less", least, costs, max(costs) * conditioning)


# The source is (2, ±1) and the target (−2, ±1). PCA picks the shift between them, and TCA the other axis.
POINTS, DOMAINS = columns([2, 1], [2, -1], [-2, 1], [-2, -1]), columns([1, 1, -1, -1])
KERNEL = POINTS.T @ POINTS
transfer_components.example(K=KERNEL, L=KERNEL, sources=2, mu=1, x=[1, -1, 1, -1], F=DOMAINS, Z=DOMAINS)

# fmt: off
transfer_components.fails(
    "The eigenvectors must be scaled. As they come, with `VᵀBV = I`, their scatter is `Θ` and not `I`.",
    at="the columns vᵢ/√θᵢ are feasible", sides=(1, 16), instead=lambda K: norm2(K @ [1, -1, 1, -1] / 2),
)
transfer_components.fails(
    "`μ` must be positive. Without it `B` has rank 1 at most.",
    at="0 < xᵀBx", sides=(0, 0), mu=0,
)
transfer_components.fails(
    "Some accounts write `B = I + μKeeᵀK`. Their `μ` is the reciprocal of this one, and their cost is "
    "not this cost.",
    at="the cost is tr WᵀBW", sides=(1032, 2052), mu=2,
    instead=lambda K, Z, mu: norm2(Z) + mu * norm2(Z.T @ shift(K, 2)),
)
