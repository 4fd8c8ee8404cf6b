"""No approximation of rank `k` comes nearer than `σₖ₊₁` in the 2-norm, and the first `k` axes come that near.

Claim.  Let `X` have the singular values `σᵢ`, and let `Y` have rank at most `k < d`. Then

    ‖X − Y‖ ≥ σₖ₊₁,

with equality for `Y = UₖUₖᵀX`.

Proof.  Write a vector as `Σᵢ αᵢuᵢ`, which `Xᵀ` takes to the squared length `Σᵢ σᵢ²αᵢ²`. So it stretches
each `z` in the span of `u₁, …, uₖ₊₁` by at least `σₖ₊₁`. That span has more dimensions than the columns
of `Y` do, so it holds a unit vector `z` with `Yᵀz = 0`. Then

    ‖X − Y‖ ≥ ‖(X − Y)ᵀz‖ = ‖Xᵀz‖ ≥ σₖ₊₁.

In `X − UₖUₖᵀX` only the terms with `i > k` are left. It stretches no vector by more than `σₖ₊₁`, and
`uₖ₊₁` by just that.

On paper.  The count of dimensions that gives `z`, and so the lower bound itself.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import norm2, size
from theorems.specimens import Q2, G, columns
from theorems.spectra import norm


@theorem(
    uses=["singular_values_are_roots", "stretch_le_sigma1"],
    X=given.data(),
    sigma=given.singular_values(),
    U=given.singular_vectors(),
    W=given.frame(proper=True, near="X"),
    F=given.perturbation("X"),
    Y=lambda W, X, F: W @ (W.T @ (X + F)),  # any matrix whose columns lie in the span of W
    alpha=given.vector(),
)
def eckart_young_in_the_2_norm(
    X: Matrix, sigma: Vector, U: Matrix, W: Matrix, Y: Matrix, alpha: Vector
) -> Steps:
    k, scale = len(W.T), norm2(X) * norm2(alpha)
    x, z, rest = U @ alpha, U[:, : k + 1] @ alpha[: k + 1], X - U[:, :k] @ (U[:, :k].T @ X)
    slack = (sigma[: k + 1] ** 2 - sigma[k] ** 2) @ alpha[: k + 1] ** 2
    yield at_most("σₖ₊₁²‖z‖² ≤ ‖Xᵀz‖²", sigma[k] ** 2 * norm2(z), norm2(z @ X), scale, slack=slack)

    bound = sigma[k] ** 2 * norm2(x)
    slack = sigma[k] ** 2 * norm2(alpha[:k]) + (sigma[k] ** 2 - sigma[k:] ** 2) @ alpha[k:] ** 2
    yield at_most("‖(X − UₖUₖᵀX)ᵀx‖² ≤ σₖ₊₁²‖x‖²", norm2(x @ rest), bound, scale, slack=slack)
    yield equal("uₖ₊₁ attains that", norm2(U[:, k] @ rest), sigma[k] ** 2, norm2(X))
    yield at_most("σₖ₊₁ ≤ ‖X − Y‖", sigma[k], norm(X - Y), size(X, Y))


eckart_young_in_the_2_norm.example(X=G, W=columns(Q2), F=0, alpha=[1, 1, 1])

# fmt: off
eckart_young_in_the_2_norm.fails(
    "`Y` must have rank at most `k`. `X` itself has the error 0.",
    at="σₖ₊₁ ≤ ‖X − Y‖", sides=(12, 0), Y=lambda X: X,
)
eckart_young_in_the_2_norm.fails(
    "In this norm only the first axis that is dropped counts.",
    at="uₖ₊₁ attains that", sides=(144, 180), instead=lambda sigma: sum(sigma[1:] ** 2),
)
