"""The same eigenvectors minimise the second form, where the first is held fixed.

Claim.  Let `A` be positive semidefinite, of rank `r`, and let `B` be positive definite. Let `V` hold the
`r` eigenvectors of the pencil whose eigenvalues `θ₁ ≥ … ≥ θᵣ` are positive, with `VᵀBV = I`. A matrix `W`
with `m` columns can have `WᵀAW = I` just when `m ≤ r`, and then

    tr WᵀBW ≥ 1/θ₁ + … + 1/θₘ.

The columns `vᵢ/√θᵢ` attain this. If `m = r` or `θₘ > θₘ₊₁`, no other span does, and so the best `W` is
fixed up to an orthogonal factor.

Proof.  Put `σᵢ = √θᵢ`. Any `W` is `VΣ⁻¹U + N` for some `r×m` matrix `U` and some `N` with `AN = 0`. Then
`WᵀAW = UᵀU`, so the constraint says that `U` has orthonormal columns, which needs `m ≤ r`. If the `i`-th
row of `U` has the squared length `wᵢ`, then

    tr WᵀBW = Σᵢ wᵢ/θᵢ + tr NᵀBN.

As in Ky Fan's theorem, each `wᵢ` is between 0 and 1, and they sum to `m`. So it is cheapest to take
`N = 0`, and to put all the weight on the `m` greatest `θᵢ`. Weight that is moved across a gap costs more.

On paper.  That every such pencil and every feasible `W` can be written in this way, that `m ≤ r` is
needed, and that the best span is unique.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, inverse, norm2, size, trace
from theorems.specimens import W, columns, symmetric


@theorem(
    uses=["ky_fan_for_pencils"],
    P=given.frame(),  # it has r columns, so A is singular unless r = d
    H=given.positive_definite("P", condition=100),
    sigma=given.spectrum("H"),
    R=given.positive_definite(condition=100),
    A=lambda R, P, sigma: R @ (P * sigma**2) @ P.T @ R,
    B=lambda R: R @ R,
    V=lambda R, P: inverse(R) @ P,
    U=given.frame("P"),
    F=given.matrix("d", "U"),
    N=lambda R, P, F: inverse(R) @ (F - P @ (P.T @ F)),  # any matrix with AN = 0
    W=lambda V, sigma, U, N: V / sigma @ U + N,
)
def least_cost_for_pencils(
    sigma: Vector, R: Matrix, A: Matrix, B: Matrix, V: Matrix, U: Matrix, F: Matrix, N: Matrix, W: Matrix
) -> Steps:
    m, theta, w = len(W.T), sigma**2, norm2(U, axis=1)
    scale = size(B) * (size(inverse(R)) * size(1 / sigma, F)) ** 2
    yield equal("AV = BVΘ", A @ V, B @ V * theta, size(theta) * size(B) * size(inverse(R)))
    yield equal("W is feasible: WᵀAW = I", W.T @ A @ W, identity(m), scale * size(theta))
    cost, least = trace(W.T @ B @ W), sum(1 / theta[:m])
    yield equal("tr WᵀBW = Σ wᵢ/θᵢ + tr NᵀBN", cost, sum(w / theta) + trace(N.T @ B @ N), scale)

    yield at_most("wᵢ ≤ 1", w, 1, 1, slack=norm2(identity(len(U)) - U @ U.T, axis=0))
    lost = (theta[:m] - theta[m - 1]) @ ((1 - w) / theta)[:m]
    gained = (theta[m - 1] - theta[m:]) @ (w / theta)[m:]
    slack = (lost + gained) / theta[m - 1] + norm2(R @ N)
    yield at_most("1/θ₁ + … + 1/θₘ ≤ tr WᵀBW", least, cost, scale, slack=slack)

    best = V[:, :m] / sigma[:m]
    yield equal("the columns vᵢ/√θᵢ are feasible", best.T @ A @ best, identity(m), scale * size(theta))
    yield equal("they attain the least cost", trace(best.T @ B @ best), least, scale)


least_cost_for_pencils.example(
    P=columns([0, 1, 0], [1, 0, 0]),
    H=symmetric([2, 1]),
    R=[[3, 0, 0], [0, 1, 0], [0, 0, 1]],
    U=columns(W),
    F=columns([0, 0, 1]),
)

# fmt: off
least_cost_for_pencils.fails(
    "The top eigenvector of `A` alone is not the answer. Here `A = diag(9, 4, 0)` and `B = diag(9, 1, 1)`.",
    at="they attain the least cost", sides=(1, "1/4"), V=columns(["2/3", 0, 0], [0, 1, 0]),
)
least_cost_for_pencils.fails(
    "The constraint matters. Without it, `W = 0` costs nothing.",
    at="1/θ₁ + … + 1/θₘ ≤ tr WᵀBW", sides=("1/4", 0), W=columns([0, 0, 0]),
)
