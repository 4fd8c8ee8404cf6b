"""Projecting on the first k axes is the best approximation of rank k.

Claim.  Let `X` have the singular values `σᵢ`, and let `Y` have rank at most `k < d`. Then

    ‖X − Y‖_F² ≥ σₖ₊₁² + … + σ_d²   and   ‖X − Y‖ ≥ σₖ₊₁.

Both are equalities for `Y = UₖUₖᵀX`, the projection on the first `k` left singular vectors.

Proof.  Take `k` orthonormal columns `W` whose span holds those of `Y`. No column of `Y` is nearer to its
sample than the sample's own projection is. So, by Pythagoras and then Ky Fan's theorem,

    ‖X − Y‖_F² ≥ ‖X − WWᵀX‖_F² = tr S − tr WᵀSW ≥ σₖ₊₁² + … + σ_d².

For the 2-norm, the span of `u₁, …, uₖ₊₁` has more dimensions than `W`, so it holds a unit vector `z`
with `Yᵀz = 0`. Then `‖X − Y‖ ≥ ‖(X − Y)ᵀz‖ = ‖Xᵀz‖ ≥ σₖ₊₁`. Finally, `X − UₖUₖᵀX` has just the singular
values after the `k`-th.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size
from theorems.specimens import Q1, Q2, Q3, G, columns
from theorems.spectra import norm


@theorem(
    uses=["ky_fan", "stretch_le_sigma1"],
    X=given.data(),
    sigma=given.singular_values(),
    U=given.singular_vectors(),
    W=given.frame(),
    F=given.perturbation("X"),
    Y=lambda W, X, F: W @ (W.T @ (X + F)),
)
def eckart_young(X: Matrix, sigma: Vector, U: Matrix, W: Matrix, Y: Matrix) -> Steps:
    k, scale = len(W.T), size(X, Y)
    least, projected = X - U[:, :k] @ (U[:, :k].T @ X), X - W @ (W.T @ X)
    yield at_most("‖X − WWᵀX‖_F² ≤ ‖X − Y‖_F²", norm2(projected), norm2(X - Y), scale**2)
    yield at_most("σₖ₊₁² + … + σ_d² ≤ ‖X − Y‖_F²", sum(sigma[k:] ** 2), norm2(X - Y), scale**2)
    yield equal("‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", norm2(least), sum(sigma[k:] ** 2), norm2(X))
    yield equal("‖X − UₖUₖᵀX‖ = σₖ₊₁", norm(least), sigma[k], size(X))
    yield at_most("σₖ₊₁ ≤ ‖X − Y‖", sigma[k], norm(X - Y), scale)


eckart_young.example(X=G, W=columns(Q2), F=0)

# fmt: off
eckart_young.fails(
    "Y must have rank at most k. X itself has the error 0.",
    at="σₖ₊₁² + … + σ_d² ≤ ‖X − Y‖_F²", sides=(180, 0), Y=lambda X: X,
)
eckart_young.fails(
    "Keep the greatest singular values. To keep the two least leaves the error 324, not 36.",
    at="‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", sides=(324, 36), U=columns(Q3, Q2, Q1), W=columns(Q1, Q2),
)
eckart_young.fails(
    "The Frobenius error counts every axis that is dropped, and not only the first.",
    at="‖X − UₖUₖᵀX‖_F² = σₖ₊₁² + … + σ_d²", sides=(180, 144), instead=lambda sigma: sigma[1] ** 2,
)
