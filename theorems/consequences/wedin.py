"""Two small residuals pin down the singular vectors, across a gap in `σ` and not in `σ²`.

Claim.  Let `X = UΣVᵀ`, with `σ₁ ≥ σ₂ ≥ …`. Let `Y` and `Z` each have `k` orthonormal columns, let `T` be
diagonal with entries `τᵢ ≥ σₖ₊₁ + δ`, where `δ > 0`, and put

    R₁ = XZ − YT,   R₂ = XᵀY − ZT.

Let `Θ` hold the angles from `Y` to the first `k` columns of `U`, and `Φ` those from `Z` to the first
`k` of `V`. Then

    ‖sin Θ‖_F² + ‖sin Φ‖_F² ≤ (‖R₁‖_F² + ‖R₂‖_F²)/δ²   and   max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)/δ.

If `σₖ > σₖ₊₁`, turning `uₖ` and `vₖ` alike, towards the next pair, attains both, with `τᵢ = σᵢ`.

Proof.  Rows or columns of zeros change no residual and no angle, so we may take `X` to be square. Let
`U₂`, `V₂` and `Σ₂` hold the later singular vectors and values. Zeros aside, the sines are the singular
values of `A = U₂ᵀY` and of `B = V₂ᵀZ`, and

    U₂ᵀR₁ = Σ₂B − AT,   V₂ᵀR₂ = Σ₂A − BT.

Take one entry `a` of `A`, with its `b`, `σ` and `τ`. Then

    (σb − τa)² + (σa − τb)² = (τ − σ)²(a² + b²) + 2στ(a − b)² ≥ δ²(a² + b²),

and the sum over all entries is the first bound. For the second, let `s` be the greater of `‖A‖` and
`‖B‖`. One of `AT` and `BT` has a norm of at least `s(σₖ₊₁ + δ)`, and neither `Σ₂B` nor `Σ₂A` has more than
`sσₖ₊₁`.

On paper.  That `X` may be taken square, and the bound in the 2-norm.

Remark.  The theorem of Davis and Kahan for `XXᵀ` gives a bound that can be looser by a factor of about
`2σ₁/(σₖ + σₖ₊₁)`.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, outer, size, turn
from theorems.specimens import W, columns
from theorems.spectra import norm


@theorem(
    uses=["singular_values_are_roots", "stretch_le_sigma1", "sines_between_planes"],
    U=given.orthogonal(),
    V=given.orthogonal(),
    sigma=given.descending("d"),
    X=lambda U, sigma, V: U * sigma @ V.T,
    Y=given.frame(proper=True, near="U"),
    Z=given.frame(width="Y", near="V"),
    delta=given.positive(like="sigma"),
    G=given.perturbation("Y"),
    tau=lambda sigma, delta, G: sigma[len(G.T)] + delta + norm2(G, axis=0) * delta,  # any such τ
)
def wedin(
    U: Matrix, V: Matrix, sigma: Vector, X: Matrix, Y: Matrix, Z: Matrix, delta: Scalar, tau: Vector
) -> Steps:
    k, R1, R2, scale = len(Y.T), X @ Z - Y * tau, X.T @ Y - Z * tau, size(X, tau)
    A, B, later = U[:, k:].T @ Y, V[:, k:].T @ Z, sigma[k:, None]
    yield equal("U₂ᵀR₁ = Σ₂B − AT", U[:, k:].T @ R1, later * B - A * tau, scale)
    yield equal("V₂ᵀR₂ = Σ₂A − BT", V[:, k:].T @ R2, later * A - B * tau, scale)

    sines2, missed = norm2(A) + norm2(B), norm2(R1) + norm2(R2)
    beyond = (sigma[k] - later) + (tau - sigma[k] - delta)  # τ − σ − δ
    entries = beyond * (beyond + 2 * delta) * (A**2 + B**2) + 2 * outer(sigma[k:], tau) * (A - B) ** 2
    slack = entries.sum() + norm2(U[:, :k].T @ R1) + norm2(V[:, :k].T @ R2)
    yield at_most(
        "δ²(‖sin Θ‖_F² + ‖sin Φ‖_F²) ≤ ‖R₁‖_F² + ‖R₂‖_F²", delta**2 * sines2, missed, scale**2, slack=slack
    )

    y, z, gap = turn(U, k - 1, k)[:, k - 1], turn(V, k - 1, k)[:, k - 1], sigma[k - 1] - sigma[k]
    missed = norm2(X @ z - y * sigma[k - 1]) + norm2(X.T @ y - z * sigma[k - 1])
    sines2 = (y @ U[:, k]) ** 2 + (z @ V[:, k]) ** 2
    yield equal("turning both vectors alike attains it", gap**2 * sines2, missed, norm2(X))

    sine, residual = max(norm(A), norm(B)), max(norm(R1), norm(R2))
    yield at_most("δ·max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)", delta * sine, residual, scale)


wedin.example(
    U=identity(2), V=identity(2), sigma=[7, 2], Y=columns(W), Z=columns(W), delta=5, G=columns([0, 0])
)

# fmt: off
wedin.fails(
    "One residual is not enough. Here `XZ = YT` exactly, though neither is a singular vector.",
    at="δ·max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)", sides=("12/5", 0), sigma=[16, 9],
    Z=columns(["3/5", "4/5"]), delta=3, instead=lambda X, Y, Z, tau: norm(X @ Z - Y * tau),
)
wedin.fails(
    "The gap ends at `σₖ₊₁`, and not at 0. The second pair has no residual, yet is far from the first.",
    at="δ²(‖sin Θ‖_F² + ‖sin Φ‖_F²) ≤ ‖R₁‖_F² + ‖R₂‖_F²", sides=(8, 0), Y=columns([0, 1]), Z=columns([0, 1]),
    delta=2, tau=[2],
)
