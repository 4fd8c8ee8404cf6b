"""The scatter matrix is positive semidefinite, so no eigenvalue is negative.

Claim.  For any real `X` and `S = XXᵀ`, `uᵀSu ≥ 0` for every real `u`, with equality exactly when `u` is
perpendicular to every sample. Every eigenvalue of `S` is real, and at least 0.

Proof.  The form is a sum of squares:

    uᵀSu = (Xᵀu)ᵀ(Xᵀu) = ‖Xᵀu‖² ≥ 0.

Now let `Sξ = λξ` with `ξ ≠ 0`. If `ξ` is real, multiply by `ξᵀ`:

    ‖Xᵀξ‖² = ξᵀSξ = λξᵀξ = λ‖ξ‖².

So `λ = ‖Xᵀξ‖²/‖ξ‖²`, which is real and not negative. If `ξ` is complex, multiplying by its conjugate
transpose gives the same formula. Then `λ` is real after all, and so `ξ` can be chosen real.

On paper.  That the eigenvalues are real. The steps take a real eigenvector.

Remark.  The check finds each `λ` from its eigenvector, as `qᵀSq`. A solver's own value might have had its
sign removed.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, equal, less, theorem
from theorems.notation import diag, length, norm2
from theorems.specimens import CROSS, ISO, G, J, columns


@theorem(
    X=given.data(),
    S=lambda X: X @ X.T,
    u=given.real("d"),
    Q=given.eigenvectors(),
    lam=lambda S, Q: diag(Q.T @ S @ Q),
    t=given.number(),
)
def scatter_is_psd(X: Matrix, S: Matrix, u: Vector, lam: Vector, Q: Matrix, t: Scalar) -> Steps:
    yield at_most("0 ≤ uᵀSu", 0, u @ S @ u, norm2(X) * norm2(u), slack=norm2(X.T @ u))

    xi = Q * t  # each column is an eigenvector, of any length
    yield less("0 < ‖ξ‖²", 0, norm2(xi, axis=0))
    yield equal("Sξ = λξ", S @ xi, xi * lam, norm2(X) * abs(t))
    yield equal("ξᵀξ = ‖ξ‖²", diag(xi.T @ xi), norm2(xi, axis=0), t**2)
    quotient = norm2(X.T @ xi, axis=0) / norm2(xi, axis=0)
    yield equal("λ = ‖Xᵀξ‖²/‖ξ‖²", lam, quotient, norm2(X))
    yield at_most("0 ≤ λ", 0, lam, norm2(X), slack=quotient)


scatter_is_psd.example(X=CROSS, u=[1, -1], t=2)

# fmt: off
scatter_is_psd.fails(
    "The data must be real: for `X = [i]` the scatter is `−1`.",
    at="0 ≤ uᵀSu", sides=(0, -1), X=[[1j]], u=[1], Q=[[1]],
)
scatter_is_psd.fails(
    "`S` must have the form `XXᵀ`. To be symmetric is not enough.",
    at="0 ≤ λ", sides=(0, [1, -2]), S=[[1, 0], [0, -2]],
)
scatter_is_psd.fails(
    "Nor is it enough that no eigenvalue be negative, in a matrix that is not symmetric.",
    at="0 ≤ uᵀSu", sides=(0, -1), S=J,
)
scatter_is_psd.fails(
    "Nor that no entry be negative.",
    at="0 ≤ uᵀSu", sides=(0, -2), S=[[1, 2], [2, 1]],
)
scatter_is_psd.fails(
    "And a scatter matrix may well have negative entries.",
    at="0 ≤ uᵀSu", sides=(0, -12), instead=lambda S: S.min(), X=columns([3, -4]),
    Q=columns(["3/5", "-4/5"], ["4/5", "3/5"]),
)
scatter_is_psd.fails(
    "An eigenvector must not be 0, for 0 solves `Sξ = λξ` even with `λ = −1`.",
    at="0 < ‖ξ‖²", sides=(0, [4, 0]), lam=[8, -1], Q=columns([1, 0], [0, 0]),
)
scatter_is_psd.fails(
    "The eigenvector must be real, or its transpose must be conjugated.",
    at="ξᵀξ = ‖ξ‖²", sides=(0, 2), X=ISO, Q=[[1, 1], [1j, -1j]], t=1,
)
scatter_is_psd.fails(
    "An eigenvalue is a squared length, not a length.",
    at="λ = ‖Xᵀξ‖²/‖ξ‖²", sides=([324, 144, 36], [18, 12, 6]), X=G, u=[1, 0, 0],
    instead=lambda X, Q: [length(X.T @ q) for q in Q.T],
)
scatter_is_psd.fails(
    "The division by `‖ξ‖²` can be dropped only for a unit vector.",
    at="λ = ‖Xᵀξ‖²/‖ξ‖²", sides=([8, 2], [32, 8]), instead=lambda X, Q, t: norm2(X.T @ Q * t, axis=0),
)
