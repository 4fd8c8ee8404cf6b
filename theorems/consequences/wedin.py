"""Two small residuals pin down the singular vectors, across a gap in σ and not in σ².

Claim.  Let `X = UΣVᵀ`. Let `Y` and `Z` each have `k` orthonormal columns, let `T` be diagonal with
entries `τᵢ`, and put

    R₁ = XZ − YT,   R₂ = XᵀY − ZT.

Let `Θ` hold the angles from `Y` to the first `k` columns of `U`, and `Φ` those from `Z` to the first
`k` of `V`. If `δ = min τᵢ − σₖ₊₁ > 0`, then

    max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)/δ   and   ‖sin Θ‖_F² + ‖sin Φ‖_F² ≤ (‖R₁‖_F² + ‖R₂‖_F²)/δ².

Proof.  Let `U₂` and `V₂` hold the later singular vectors, so that `Σ₂ = U₂ᵀXV₂` has the norm `σₖ₊₁`.
The sines are the singular values of `A = U₂ᵀY` and of `B = V₂ᵀZ`, and

    AT = Σ₂B − U₂ᵀR₁,   BT = Σ₂ᵀA − V₂ᵀR₂.

Measure the pair `(A, B)` by the greater of its 2-norms, or by its joint Frobenius norm, and call that
`s`. The left sides measure at least `s·min τᵢ`, and the right sides at most `sσₖ₊₁` plus the measure of
the residuals.

Remark.  The theorem of Davis and Kahan for `XXᵀ` gives a bound that is looser by about
`σ₁/(σₖ + σₖ₊₁)`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size, turn
from theorems.specimens import W_NORMAL, W, columns
from theorems.spectra import norm


@theorem(
    uses=["davis_kahan", "singular_values_are_roots"],
    U=given.orthogonal("d"),
    V=given.orthogonal("n"),
    sigma=given.descending(),
    X=lambda U, sigma, V: (U[:, : len(sigma)] * sigma) @ V[:, : len(sigma)].T,
    Y=given.orthogonal(near="U"),
    Z=given.orthogonal(near="V"),
    k=given.count(),
    off=given.perturbation("sigma"),
    tau=lambda sigma, off, k: (sigma + off)[:k],
)
def wedin(U: Matrix, V: Matrix, sigma: Vector, X: Matrix, Y: Matrix, Z: Matrix, k: int, tau: Vector) -> Steps:
    Y, Z, scale = Y[:, :k], Z[:, :k], size(X, tau)
    R1, R2 = X @ Z - Y * tau, X.T @ Y - Z * tau
    A, B, delta = U[:, k:].T @ Y, V[:, k:].T @ Z, max(min(tau) - sigma[k], 0)
    sines2, missed = norm2(A) + norm2(B), norm2(R1) + norm2(R2)
    yield at_most("δ²(‖sin Θ‖_F² + ‖sin Φ‖_F²) ≤ ‖R₁‖_F² + ‖R₂‖_F²", delta**2 * sines2, missed, scale**2)

    y, z, gap = turn(U, k - 1, k)[:, k - 1], turn(V, k - 1, k)[:, k - 1], sigma[k - 1] - sigma[k]
    residuals = [norm2(X @ z - y * sigma[k - 1]), norm2(X.T @ y - z * sigma[k - 1])]
    yield equal("turning both vectors alike attains it", (gap * (y @ U[:, k])) ** 2, residuals, scale**2)

    sine, residual = max(norm(A), norm(B)), max(norm(R1), norm(R2))
    yield at_most("δ·max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)", delta * sine, residual, scale)


TURNED = columns(W, W_NORMAL)
wedin.example(U=identity(2), V=identity(2), sigma=[7, 2], Y=TURNED, Z=TURNED, k=1, off=0)

# fmt: off
wedin.fails(
    "One residual is not enough. Here XZ = YT exactly, though neither is a singular vector.",
    at="δ·max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)", sides=("12/5", 0), sigma=[16, 9],
    Z=columns(["3/5", "4/5"]), tau=[12], instead=lambda X, Y, Z, tau: norm(X @ Z - Y[:, :1] * tau),
)
wedin.fails(
    "The gap ends at σₖ₊₁, and not at 0. The second pair has no residual, yet is far from the first.",
    at="δ²(‖sin Θ‖_F² + ‖sin Φ‖_F²) ≤ ‖R₁‖_F² + ‖R₂‖_F²", sides=(8, 0), X=[[7, 0], [0, 2]], sigma=[7, 0],
    Y=columns([0, 1]), Z=columns([0, 1]), tau=[2],
)
