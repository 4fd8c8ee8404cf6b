"""Eigenvectors and the SVD give the same variances, and across a gap the same planes.

Claim.  Let `D` be the centred data, and `C = DDᵀ/(n − 1)` their covariance matrix. Let the variances `vᵢ`
and the axes `qᵢ` come from the eigenvectors of `C`. Let `wᵢ = σᵢ²/(n − 1)` and the axes `uᵢ` come from the
SVD of `D`. Then `vᵢ = wᵢ` for every `i`. If `vₖ > vₖ₊₁`, the first `k` axes of either method span the same
plane:

    QₖQₖᵀ = UₖUₖᵀ.

Proof.  Both sets of axes are orthonormal eigenvectors of `C`, in descending order, so they have the same
eigenvalues. Let `R = Qₖ − UₖUₖᵀQₖ` be the part of the first plane that is outside the second, so that

    ‖QₖQₖᵀ − UₖUₖᵀ‖² = 2‖R‖².

Eigenbases mix only at ties: `vₖ‖R‖² ≤ wₖ₊₁‖R‖²`. Since `wₖ₊₁ = vₖ₊₁`, this says that `(vₖ − vₖ₊₁)‖R‖²` is
at most 0. It is not negative, so it is 0, and across a gap `R = 0`.

Remark.  No more than this is true. An axis is fixed only up to its sign, and at a tie only up to a
rotation. The check multiplies by the gap, so that it covers ties and near-ties with no special case.
"""

from reference.minimal import by_eigenvectors, by_svd
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import centred, norm2, slack_of, trace
from theorems.specimens import CROSS, ISO, W_NORMAL, W, columns

first, second = given.pca(by_eigenvectors), given.pca(by_svd)


@theorem(
    uses=["eigenbases_mix_only_at_ties", "eigenvalues_are_unique", "singular_values_are_roots"],
    X=given.cloud(),
    C=lambda X: centred(X) @ centred(X).T / (len(X.T) - 1),
    v=first.variances(),
    Q=first.axes(),
    w=second.variances(),
    U=second.axes(),
    i=given.count(proper=False),
    k=given.count(),
)
def methods_agree(C: Matrix, v: Vector, Q: Matrix, w: Vector, U: Matrix, i: int, k: int) -> Steps:
    def disagreement(i: int) -> Scalar:
        return slack_of("eigenvalues_are_unique", "λₖ = μₖ", lam=v, Q=Q, mu=w, U=U, k=i)

    yield equal("the first method diagonalises C", C, Q * v @ Q.T, trace(C))
    yield equal("so does the second", C, U * w @ U.T, trace(C))
    yield equal("vᵢ = wᵢ", v[i - 1], w[i - 1], trace(C), slack=disagreement(i))

    Qk, Uk, gap = Q[:, :k], U[:, :k], v[k - 1] - v[k]
    R = Qk - Uk @ (Uk.T @ Qk)
    yield equal("‖QₖQₖᵀ − UₖUₖᵀ‖² = 2‖R‖²", norm2(Qk @ Qk.T - Uk @ Uk.T), 2 * norm2(R), k)
    mixing = slack_of("eigenbases_mix_only_at_ties", "λₖ‖R‖² ≤ μⱼ‖R‖²", lam=v, Q=Q, mu=w, U=U, k=k, j=k + 1)
    yield at_most("gap·‖R‖² ≤ 0", gap * norm2(R), 0, trace(C), slack=mixing - disagreement(k + 1) * norm2(R))
    yield equal("gap·‖R‖² = 0", gap * norm2(R), 0, trace(C))


methods_agree.example(X=CROSS, U=columns([-1, 0], [0, 1]), i=1, k=1)

# fmt: off
methods_agree.fails(
    "Without a gap the planes may differ. Any two perpendicular axes are right for a round cloud.",
    at="‖QₖQₖᵀ − UₖUₖᵀ‖² = 2‖R‖²", sides=("18/25", 0), instead=lambda: 0, X=ISO, U=columns(W, W_NORMAL),
)
methods_agree.fails(
    "Even with a gap the axes need not agree entry by entry, for `−q₁` is as good as `q₁`.",
    at="‖QₖQₖᵀ − UₖUₖᵀ‖² = 2‖R‖²", sides=(0, 4), instead=lambda Q, U, k: norm2(Q[:, :k] - U[:, :k]),
)
