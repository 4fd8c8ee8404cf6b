"""An error turns the first k axes by at most its size over the gap.

Claim.  Let `S` and `T = S + E` be symmetric, with the eigenvalues `λᵢ` and `μᵢ`. Let `U` hold the first
`k` eigenvectors of `T`, let `M` hold their eigenvalues, and let `Θ` hold the angles from `U` to the
first `k` eigenvectors of `S`. With the residual `R = SU − UM`, and `δ = μₖ − λₖ₊₁ > 0`,

    ‖sin Θ‖ ≤ ‖R‖/δ

in the 2-norm and in the Frobenius norm. In terms of the gap `g = λₖ − λₖ₊₁ > 0` of `S` alone,

    ‖sin Θ‖ ≤ ‖E‖/(g − ‖E‖)  if ‖E‖ < g,   and   ‖sin Θ‖_F ≤ 2·min(√k‖E‖, ‖E‖_F)/g.

One eigenvector `uᵢ` has `sin θᵢ ≤ ‖Suᵢ − μᵢuᵢ‖/δᵢ`, where `δᵢ` is the distance from `μᵢ` to the nearest
other `λⱼ`. With its sign chosen well, `‖uᵢ − qᵢ‖² ≤ 2sin²θᵢ`.

Proof.  Let `P` hold the later eigenvectors of `S`, and `L` their eigenvalues. The sines are the
singular values of `Z = PᵀU`, and `PᵀR = LZ − ZM`. Shift both matrices so that `L` is positive
semidefinite. Then `‖LZ‖ ≤ λₖ₊₁‖Z‖` and `‖ZM‖ ≥ μₖ‖Z‖`, in either norm, so `‖R‖ ≥ δ‖Z‖`.

Now `R = −EU`, and `δ ≥ g − ‖E‖` by Weyl's theorem, which gives the second bound. For the third, which
is due to Yu, Wang and Samworth, put the first `k` eigenvalues of `S` in the place of `M`. The gap
becomes `g`, and the residual grows by the change in the eigenvalues, which is at most `√k‖E‖`, and at
most `‖E‖_F`. That last fact is the theorem of Hoffman and Wielandt, which is quoted and not proved
here.

For one vector, `‖Suᵢ − μᵢuᵢ‖² = Σⱼ (λⱼ − μᵢ)²(qⱼ·uᵢ)² ≥ δᵢ²sin²θᵢ`. Lastly `2 − 2cos θ ≤ 2 − 2cos²θ`.

Remark.  An error of norm `g/2` can close the gap and turn the axis by a right angle, so the constants
in front of `‖E‖` cannot be improved. The first bound uses nothing about `T`. It holds for any
orthonormal `U` and any symmetric `M`, with `μₖ` the least eigenvalue of `M`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import distance_to_others, norm2, outer, size, turn
from theorems.specimens import W_NORMAL, W, symmetric
from theorems.spectra import norm


@theorem(
    uses=["weyl", "residual_bound"],
    S=given.symmetric(),
    lam=given.spectrum("S"),
    Q=given.eigenbasis("S"),
    T=given.symmetric_near("S"),
    mu=given.spectrum("T"),
    U=given.eigenbasis("T"),
    k=given.count(),
    apart=lambda mu, lam: distance_to_others(mu, lam),
)
def davis_kahan(
    S: Matrix, lam: Vector, Q: Matrix, T: Matrix, mu: Vector, U: Matrix, k: int, apart: Vector
) -> Steps:
    # Each bound is multiplied out, so that it is checked at a gap of 0 too.
    E, R, sines, scale = T - S, S @ U - U * mu, Q[:, k:].T @ U[:, :k], size(S, T)
    delta, gap = max(mu[k - 1] - lam[k], 0), lam[k - 1] - lam[k]
    yield at_most("δ²‖sin Θ‖_F² ≤ ‖R‖_F²", delta**2 * norm2(sines), norm2(R[:, :k]), scale**2)
    u = turn(Q, k - 1, k)[:, k - 1]
    missed = norm2(S @ u - u * lam[k - 1])
    yield equal("turning qₖ towards qₖ₊₁ attains it", (gap * (u @ Q[:, k])) ** 2, missed, scale**2)
    yield at_most("g²‖sin Θ‖_F² ≤ 4‖E‖_F²", gap**2 * norm2(sines), 4 * norm2(E), scale**2)

    q, p = Q[:, k - 1], Q[:, k]
    tied = S + (outer(p, p) - outer(q, q)) * gap / 2
    yield equal("an E of norm g/2 can make qₖ₊₁ the k-th axis", p @ tied @ p, q @ tied @ q, scale)

    cosines = (Q * U).sum(axis=0)
    sin2 = norm2(U - Q * cosines, axis=0)
    yield at_most("δᵢ²sin²θᵢ ≤ ‖Suᵢ − μᵢuᵢ‖²", apart**2 * sin2, norm2(R, axis=0), scale**2)
    aligned = U * [1 if cosine >= 0 else -1 for cosine in cosines]
    yield at_most("‖uᵢ − qᵢ‖² ≤ 2sin²θᵢ", norm2(aligned - Q, axis=0), 2 * sin2, 1)

    sine, error = norm(sines), norm(E)
    yield at_most("δ‖sin Θ‖ ≤ ‖R‖", delta * sine, norm(R[:, :k]), scale)
    yield at_most("g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖", gap * sine, error + error * sine, scale)
    yield at_most("g²‖sin Θ‖_F² ≤ 4k‖E‖²", gap**2 * norm2(sines), 4 * k * error**2, scale**2)


davis_kahan.example(S=symmetric([5, 0]), T=symmetric([5, 0], axes=[W, W_NORMAL]), k=1)

# fmt: off
davis_kahan.fails(
    "The bound ‖E‖/g is often quoted, and is false. Here ‖E‖ = 2 and g = 3, yet the axis turns by a right "
    "angle.",
    at="g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖", sides=(3, 2), instead=lambda S, T: norm(T - S), S=symmetric([3, 0]),
    T=symmetric([2, 1], axes=[[0, 1], [1, 0]]),
)
davis_kahan.fails(
    "An eigenvector in the middle has two gaps, and it is the smaller that counts.",
    at="δᵢ²sin²θᵢ ≤ ‖Suᵢ − μᵢuᵢ‖²", sides=([0, 81, 9], [0, 9, 9]), apart=[15, 15, 5],
    S=symmetric([20, 5, 0]), T=symmetric([20, 5, 0], axes=[[1, 0, 0], [0, *W], [0, *W_NORMAL]]),
)
