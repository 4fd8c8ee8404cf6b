"""An eigenvector cannot lean on eigenvectors whose eigenvalues are less than its own.

Claim.  Let `S = QΛQᵀ = UMUᵀ`, where `Q` and `U` have orthonormal columns, and the diagonals `λ` and `μ`
descend and are not negative. Let `R` be what is left of `q₁, …, qₖ` when their parts along
`u₁, …, uⱼ₋₁` are taken away. Then

    λₖ‖R‖² ≤ μⱼ‖R‖²   and   ‖R‖² ≥ k − (j − 1).

Proof.  Measure `tr RᵀSR` in each basis. `S` commutes with the projection on `u₁, …, uⱼ₋₁`, so each column
`rᵢ` has `rᵢᵀSrᵢ = rᵢᵀSqᵢ = λᵢ‖rᵢ‖²`. Their sum is at least `λₖ‖R‖²`. But `R` is perpendicular to
`u₁, …, uⱼ₋₁`, so the sum is at most `μⱼ‖R‖²`, as for any later axis.

By Pythagoras, `‖R‖² = k − Σ (qₐ·uᵢ)²`, summed over `a ≤ k` and `i < j`. Each `uᵢ` is a unit vector, and so
adds at most 1 to that sum.

Remark.  The check takes the two bases from the two methods of PCA. They have `min(d, n)` axes, so a part of
`R` may lie outside them all, where `S` is 0.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size, trace
from theorems.specimens import CROSS, ISO, W_NORMAL, W, columns

first, second = given.pca(by_eigenvectors), given.pca(by_svd)


@theorem(
    uses=["later_axes"],
    X=given.cloud(),
    lam=first.variances(),
    Q=first.axes(),
    mu=second.variances(),
    U=second.axes(),
    k=given.count(proper=False),
    j=given.count(proper=False),
)
def eigenbases_mix_only_at_ties(lam: Vector, Q: Matrix, mu: Vector, U: Matrix, k: int, j: int) -> Steps:
    S, Qk, earlier, scale = U * mu @ U.T, Q[:, :k], U[:, : j - 1], size(lam)
    R = Qk - earlier @ (earlier.T @ Qk)
    form, lengths = trace(R.T @ S @ R), norm2(R, axis=0)

    mismatch = trace(R.T @ (Q * lam @ Q.T - S) @ Qk)  # which is 0, for both are S
    yield equal("tr RᵀSR = Σ λᵢ‖rᵢ‖²", form, lam[:k] @ lengths, scale, slack=mismatch)
    above = (lam[:k] - lam[k - 1]) @ lengths - mismatch
    yield at_most("λₖ‖R‖² ≤ tr RᵀSR", lam[k - 1] * norm2(R), form, scale, slack=above)

    later, outside = U[:, j - 1 :].T @ R, R - U @ (U.T @ R)
    below = (mu[j - 1] - mu[j - 1 :]) @ norm2(later, axis=1) + mu[j - 1] * norm2(outside)
    yield at_most("tr RᵀSR ≤ μⱼ‖R‖²", form, mu[j - 1] * norm2(R), scale, slack=below)
    yield at_most("λₖ‖R‖² ≤ μⱼ‖R‖²", lam[k - 1] * norm2(R), mu[j - 1] * norm2(R), scale, slack=above + below)

    unused = norm2(earlier - Qk @ (Qk.T @ earlier))
    yield at_most("k − (j − 1) ≤ ‖R‖²", k - (j - 1), norm2(R), k, slack=unused)


eigenbases_mix_only_at_ties.example(X=ISO, U=columns(W, W_NORMAL), k=1, j=2)

# fmt: off
eigenbases_mix_only_at_ties.fails(
    "Both must be eigenbases. The turned axes that serve for a round cloud do not serve for a long one.",
    at="λₖ‖R‖² ≤ μⱼ‖R‖²", sides=("24/25", "6/25"), X=CROSS,
)
