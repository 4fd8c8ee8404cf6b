"""Projecting on the first `k` axes is the best approximation of rank `k`.

Claim.  Let `X` have the singular values `σᵢ`, and let `Y` have rank at most `k < d`. Then

    ‖X − Y‖_F² ≥ σₖ₊₁² + … + σ_d²,

with equality for `Y = UₖUₖᵀX`, the projection on the first `k` left singular vectors.

Proof.  Take `k` orthonormal columns `W` whose span holds those of `Y`. No column of `Y` is nearer to its
sample than the sample's own projection is. So, by Pythagoras and then Ky Fan's theorem for `S = XXᵀ`,

    ‖X − Y‖_F² ≥ ‖X − WWᵀX‖_F² = tr S − tr WᵀSW ≥ σₖ₊₁² + … + σ_d².

Neither step gives anything away when `W = Uₖ` and `Y = WWᵀX`.

On paper.  That the columns of a matrix of rank `k` lie in the span of `k` orthonormal ones.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size, slack_of, trace
from theorems.specimens import Q1, Q2, Q3, G, columns


@theorem(
    uses=["distance_plus_projection", "singular_values_are_roots", "ky_fan"],
    X=given.data(),
    sigma=given.singular_values(),
    U=given.singular_vectors(),
    W=given.frame(proper=True, near="X"),
    F=given.perturbation("X"),
    Y=lambda W, X, F: W @ (W.T @ (X + F)),  # any matrix whose columns lie in the span of W
)
def eckart_young(X: Matrix, sigma: Vector, U: Matrix, W: Matrix, Y: Matrix) -> Steps:
    k, S, projected, scale = len(W.T), X @ X.T, W @ (W.T @ X), size(X, Y) ** 2
    error, missed, dropped = norm2(X - Y), norm2(X - projected), sum(sigma[k:] ** 2)
    yield at_most("‖X − WWᵀX‖_F² ≤ ‖X − Y‖_F²", missed, error, scale, slack=norm2(projected - Y))
    yield equal("‖X − WWᵀX‖_F² = tr S − tr WᵀSW", missed, trace(S) - trace(W.T @ S @ W), norm2(X))

    deficit = slack_of("ky_fan", "tr UᵀSU ≤ λ₁ + … + λₖ", S=S, lam=sigma**2, Q=U, U=W)
    yield at_most("σₖ₊₁² + … + σ_d² ≤ ‖X − Y‖_F²", dropped, error, scale, slack=(error - missed) + deficit)
    best = U[:, :k] @ (U[:, :k].T @ X)
    yield equal("‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", norm2(X - best), dropped, norm2(X))


eckart_young.example(X=G, W=columns(Q2), F=0)

# fmt: off
eckart_young.fails(
    "`Y` must have rank at most `k`. `X` itself has the error 0.",
    at="σₖ₊₁² + … + σ_d² ≤ ‖X − Y‖_F²", sides=(180, 0), Y=lambda X: X,
)
eckart_young.fails(
    "Keep the greatest singular values. To keep the two least leaves the error 324, not 36.",
    at="‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", sides=(324, 36), U=columns(Q3, Q2, Q1), W=columns(Q1, Q2),
)
eckart_young.fails(
    "The error counts every axis that is dropped, and not only the first.",
    at="‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", sides=(180, 144), instead=lambda sigma: sigma[1] ** 2,
)
