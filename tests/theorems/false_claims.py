"""Plausible claims that are false. The search must refute them, and the prover must prove none.

Each docstring says why the claim is false. Those in `TUNED` were written before the search, which was tuned
on them. Those in `UNSEEN` were written after it.
"""

import numpy as np

from theorems import given
from theorems.kit import Theorem, at_most, equal, less, precedes, theorem
from theorems.notation import centred, det, inverse, mean, norm2, size, trace
from theorems.spectra import norm, singular_values

# For two independent inputs


@theorem(A=given.symmetric(), B=given.symmetric())
def symmetric_matrices_commute(A, B):
    """Only if they share their eigenvectors."""
    yield equal("AB = BA", A @ B, B @ A, size(A) * size(B))


@theorem(X=given.data(), Y=given.data())
def data_are_equal(X, Y):
    """They are drawn on their own."""
    yield equal("X = Y", X, Y, size(X, Y))


@theorem(X=given.cloud(), Y=given.cloud())
def clouds_share_a_mean(X, Y):
    """They are drawn on their own."""
    yield equal("the means agree", mean(X), mean(Y), size(X, Y))


@theorem(U=given.frame(), V=given.frame())
def frames_have_one_width(U, V):
    """Each has a width of its own."""
    yield equal("‖U‖² = ‖V‖²", norm2(U), norm2(V), norm2(U))


@theorem(A=given.positive_definite(condition=100), B=given.positive_definite(condition=100))
def squaring_is_monotone(A, B):
    """The square root is monotone on matrices, and the square is not."""
    yield precedes("A² ⪯ (A + B)²", A @ A, (A + B) @ (A + B), size(A, B) ** 2)


# Only in larger sizes


@theorem(X=given.data(), lam=given.eigenvalues())
def trace_is_four_top_eigenvalues(X, lam):
    """A round cloud in 5 dimensions."""
    yield at_most("tr S ≤ 4λ₁", norm2(X), 4 * lam[0], norm2(X))


@theorem(X=given.data(), lam=given.eigenvalues())
def trace_is_eleven_top_eigenvalues(X, lam):
    """A round cloud in 12 dimensions."""
    yield at_most("tr S ≤ 11λ₁", norm2(X), 11 * lam[0], norm2(X))


@theorem(X=given.cloud())
def no_sample_beyond_three_sigma(X):
    """A lone outlier among 11 samples."""
    x = centred(X)[0]
    yield at_most("x² ≤ 9σ²", x**2, 9 * mean(x**2), norm2(x))


@theorem(X=given.cloud())
def no_sample_beyond_six_sigma(X):
    """A lone outlier among 38 samples."""
    x = centred(X)[0]
    yield at_most("x² ≤ 36σ²", x**2, 36 * mean(x**2), norm2(x))


@theorem(u=given.unit_vector())
def entries_of_an_axis_sum_to_three(u):
    """Ten equal entries sum to √10."""
    yield at_most("Σ uᵢ ≤ 3", u.sum(), 3, 3)


@theorem(U=given.frame())
def a_frame_leaves_something_out(U):
    """It may be square."""
    yield at_most("tr UUᵀ ≤ d − 1", trace(U @ U.T), len(U) - 1, len(U))


@theorem(A=given.matrix())
def norm_is_ten_largest_entries(A):
    """A matrix of ones has the norm d."""
    yield at_most("‖A‖ ≤ 10·max |aᵢⱼ|", norm(A), 10 * abs(A).max(), size(A))


@theorem(X=given.cloud())
def mean_of_means_of_eight(X):
    """The last block may be shorter than the others."""
    blocks = [mean(X[:, i : i + 8]) for i in range(0, len(X.T), 8)]
    yield equal("the mean of the blocks' means", sum(blocks) / len(blocks), mean(X), size(X))


# By a constant


@theorem(A=given.positive_definite(), x=given.vector())
def kantorovich_with_three(A, x):
    """The constant is (κ + 1)²/4κ."""
    scale = size(A) ** 2 * size(inverse(A)) ** 2 * norm2(x) ** 2
    yield at_most("(xᵀAx)(xᵀA⁻¹x) ≤ 3‖x‖⁴", (x @ A @ x) * (x @ inverse(A) @ x), 3 * norm2(x) ** 2, scale)


@theorem(
    S=given.symmetric(),
    lam=given.spectrum("S"),
    Q=given.eigenbasis("S"),
    T=given.symmetric_near("S"),
    U=given.eigenbasis("T"),
    k=given.count(),
)
def davis_kahan_without_the_two(S, lam, Q, T, U, k: int):
    """diag(3, 0) and diag(1, 2)."""
    gap, sines = lam[k - 1] - lam[k], Q[:, k:].T @ U[:, :k]
    yield at_most("g²‖sin Θ‖_F² ≤ ‖E‖_F²", gap**2 * norm2(sines), norm2(T - S), size(S, T) ** 2)


@theorem(A=given.matrix(), B=given.matrix())
def commutator_with_nineteen_tenths(A, B):
    """Böttcher and Wenzel's constant is 2."""
    both = norm2(A) * norm2(B)
    yield at_most("‖AB − BA‖² ≤ 1.9‖A‖²‖B‖²", 10 * norm2(A @ B - B @ A), 19 * both, 10 * both)


@theorem(S=given.symmetric(), lam=given.spectrum(), u=given.unit_vector())
def residual_is_a_fifth_of_the_spread(S, lam, u):
    """An even mixture of the first and last eigenvectors gives a quarter."""
    r = S @ u - u * (u @ S @ u)
    yield at_most("‖r‖² ≤ (λ₁ − λ_d)²/4.1", 41 * norm2(r), 10 * (lam[0] - lam[-1]) ** 2, 41 * norm2(S))


@theorem(X=given.data(), sigma=given.singular_values(), F=given.perturbation("X"))
def weyl_with_room_to_spare(X, sigma, F):
    """F = X attains ‖F‖."""
    moved = abs(singular_values(X + F)[0] - sigma[0])
    yield at_most("σ₁ moves by 0.99‖F‖ at most", 100 * moved, 99 * norm(F), 100 * size(X, F))


# On thin sets


@theorem(S=given.symmetric().at_least(d=2), lam=given.spectrum())
def eigenvalues_are_distinct(lam):
    """They may tie."""
    yield less("λ₂ < λ₁", lam[1], lam[0], size(lam))


@theorem(x=given.vector().at_least(d=3), y=given.vector())
def cauchy_schwarz_is_strict(x, y):
    """Parallel vectors."""
    yield less("(x·y)² < ‖x‖²‖y‖²", (x @ y) ** 2, norm2(x) * norm2(y), norm2(x) * norm2(y))


@theorem(x=given.vector().at_least(d=6))
def one_entry_is_the_largest(x):
    """Several may be."""
    yield equal("one entry is the largest", sum(abs(x) == max(abs(x))), 1)


@theorem(A=given.semidefinite(), B=given.semidefinite(), C=given.semidefinite())
def trace_of_three_is_not_negative(A, B, C):
    """Three lines at 60° to each other."""
    yield at_most("0 ≤ tr ABC", 0, trace(A @ B @ C), size(A) * size(B) * size(C))


@theorem(A=given.semidefinite())
def absolute_values_stay_semidefinite(A):
    """True up to d = 3."""
    yield precedes("0 ⪯ |A|", 0, abs(A), size(A))


@theorem(A=given.matrix())
def hadamard_with_half(A):
    """Orthogonal rows attain Hadamard's bound."""
    bound = np.prod(norm2(A, axis=1))
    yield at_most("det² ≤ Π‖aᵢ‖²/2, from d = 5", 2 * det(A) ** 2 if len(A) > 4 else 0, bound, bound)


TUNED = [claim for claim in list(globals().values()) if isinstance(claim, Theorem)]
UNSEEN = []
FALSE_CLAIMS = TUNED + UNSEEN
