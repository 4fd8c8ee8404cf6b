"""The axes share out the total scatter, and lose none of it.

Claim.  If `S = XXᵀ` has the eigenvalues `λᵢ`, then `Σᵢ λᵢ = Σⱼ ‖xⱼ‖²`. The first axis has at least an even
share: `tr S ≤ dλ₁`.

Proof.  With `S = QΛQᵀ` and `QᵀQ = I`, both sides are the trace:

    Σᵢ λᵢ = tr QᵀSQ = tr S = Σⱼ ‖xⱼ‖².

And `dλ₁ − tr S = Σᵢ (λ₁ − λᵢ)`, in which no term is negative.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, trace
from theorems.specimens import CROSS


@theorem(uses=["orthonormal_eigenbasis"], X=given.data(), lam=given.eigenvalues())
def total_variance(X: Matrix, lam: Vector) -> Steps:
    S, scale = X @ X.T, norm2(X)
    yield equal("Σ λᵢ = tr S", sum(lam), trace(S), scale)
    yield equal("tr S = Σ ‖xⱼ‖²", trace(S), sum(norm2(X, axis=0)), scale)
    yield at_most("tr S ≤ dλ₁", trace(S), len(S) * lam[0], scale, slack=sum(lam[0] - lam))


total_variance.example(X=CROSS)
total_variance.fails("Every eigenvalue must be counted.", at="Σ λᵢ = tr S", sides=(8, 10), lam=[8])
