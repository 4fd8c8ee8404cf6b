"""Every orthonormal eigenbasis of a scatter matrix has the same eigenvalues.

Claim.  Let `S = QΛQᵀ = UMUᵀ`, where `Q` and `U` have orthonormal columns, and the diagonals `λ` and `μ`
descend and are not negative. Then `λₖ = μₖ` for every `k`.

Proof.  Let `R` be what is left of `q₁, …, qₖ` when their parts along `u₁, …, uₖ₋₁` are taken away. Then
`λₖ‖R‖² ≤ μₖ‖R‖²`, and `‖R‖² ≥ 1`. Divide, to get `λₖ ≤ μₖ`. Exchange the two bases to get `μₖ ≤ λₖ`.

Remark.  Only now may we speak of *the* eigenvalues, whichever method found them.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import size, slacks_of
from theorems.specimens import ISO, W_NORMAL, G, W, columns

first, second = given.pca(by_eigenvectors), given.pca(by_svd)


@theorem(
    uses=["eigenbases_mix_only_at_ties"],
    X=given.cloud(),
    lam=first.variances(),
    Q=first.axes(),
    mu=second.variances(),
    U=second.axes(),
    k=given.count(proper=False),
)
def eigenvalues_are_unique(lam: Vector, Q: Matrix, mu: Vector, U: Matrix, k: int) -> Steps:
    def excess(**bases: Matrix) -> Scalar:
        """μₖ − λₖ, as a quotient of what cannot be negative by what is at least 1."""
        steps = "λₖ‖R‖² ≤ μⱼ‖R‖²", "k − (j − 1) ≤ ‖R‖²"
        product, beyond_1 = slacks_of("eigenbases_mix_only_at_ties", steps, **bases, k=k, j=k)
        return product / (1 + beyond_1)

    yield at_most("λₖ ≤ μₖ", lam[k - 1], mu[k - 1], size(lam), slack=excess(lam=lam, Q=Q, mu=mu, U=U))
    yield at_most("μₖ ≤ λₖ", mu[k - 1], lam[k - 1], size(lam), slack=excess(lam=mu, Q=U, mu=lam, U=Q))
    yield equal("λₖ = μₖ", lam[k - 1], mu[k - 1], size(lam))


eigenvalues_are_unique.example(X=ISO, U=columns(W, W_NORMAL), k=2)

# fmt: off
eigenvalues_are_unique.fails(
    "Both lists must descend. In another order they have the same numbers in other places.",
    at="λₖ = μₖ", sides=(108, 12), X=G, U=G.components[::-1].T, mu=[12, 48, 108], k=1,
)
