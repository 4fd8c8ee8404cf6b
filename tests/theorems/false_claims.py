"""Plausible claims that are false. The search must refute them, and the prover must prove none.

Each docstring says why the claim is false. Those in `TUNED` were written before the search, which was tuned
on them. Those in `UNSEEN` were written after it, and those in `FRESH` after its last change.
"""

import numpy as np
from hypothesis import strategies as st

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Theorem, at_most, equal, less, precedes, theorem
from theorems.notation import centred, det, diag, exp, identity, inverse, log, mean, norm2, size, trace
from theorems.spectra import eigenvalues, norm, singular_values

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


@theorem(A=given.matrix())
def elimination_grows_by_d(A):
    """Wilkinson's matrix grows by 2^(d − 1) under partial pivoting."""
    U = A.copy()
    for j in range(len(A)):
        pivot = j + abs(U[j:, j]).argmax()
        U[[j, pivot]] = U[[pivot, j]]
        if U[j, j]:
            U[j + 1 :] -= np.outer(U[j + 1 :, j] / U[j, j], U[j])
    yield at_most("growth ≤ d", abs(U).max(), len(A) * abs(A).max(), size(A, U))


@theorem(S=given.symmetric(), T=given.symmetric())
def anticommutator_with_room_to_spare(S, T):
    """T = I attains 2."""
    both, alone = (abs(eigenvalues(M)).sum() for M in (S @ T + T @ S, S))
    yield at_most(
        "‖ST + TS‖₁ ≤ 1.98‖S‖₁‖T‖, from d = 6",
        100 * both if len(S) > 5 else 0,
        198 * alone * norm(T),
        200 * size(S) * size(T),
    )


@theorem(x=given.vector("n"))
def mean_is_near_the_median(x):
    """The distance approaches a whole standard deviation, for two equal clusters."""
    median = np.sort(x)[len(x) // 2]
    yield at_most(
        "(mean − median)² ≤ 0.95σ², from n = 9",
        20 * (mean(x) - median) ** 2 if len(x) > 8 else 0,
        19 * mean((x - mean(x)) ** 2),
        20 * norm2(x),
    )


@theorem(x=given.vector("n"))
def hardy_with_two_and_a_quarter(x):
    """The constant tends to 4, slowly: entries that fall as a power pass 2.25 near n = 20."""
    means = np.cumsum(x) / np.arange(1, len(x) + 1)
    yield at_most("Σ meansᵢ² ≤ 2.25‖x‖²", 4 * norm2(means), 9 * norm2(x), 9 * norm2(x))


@theorem(x=given.vector())
def differences_bound_a_vector(x):
    """A half sine wave has far smaller differences, from d = 9."""
    differences = np.diff(np.concatenate([[0], x, [0]]))
    yield at_most("‖x‖² ≤ 10‖Δx‖²", norm2(x), 10 * norm2(differences), 10 * norm2(x))


@theorem(A=given.matrix())
def triangle_has_a_smaller_norm(A):
    """Cutting off a triangle can raise the norm, by about log d."""
    yield at_most("‖triu A‖ ≤ 1.2‖A‖", 5 * norm(np.triu(A)), 6 * norm(A), 6 * size(A))


@theorem(X=given.cloud(), y=given.vector("n"))
def correlation_is_nearly_transitive(X, y):
    """Two correlations of 0.7 leave room for a third below 0."""
    a, b, c = centred(np.array([X[0], X[-1], y]))
    are_strong = min(a @ c, b @ c) > 0 and all(100 * (v @ c) ** 2 > 45 * norm2(v) * norm2(c) for v in (a, b))
    yield at_most("0 ≤ a·b", 0, a @ b if are_strong else 1, size(a) * size(b))


# A counterexample, which the search does not find. The correlations with y are 0.69 and 0.71.
NOT_TRANSITIVE = {"X": [[40, -40, -1, 1], [0, 0, 1, -1]], "y": [1, -1, 1, -1]}


@theorem(S=given.symmetric(), lam=given.spectrum(), U=given.frame())
def ky_fan_by_a_margin(S, lam, U):
    """The top eigenvectors attain the whole sum."""
    k = len(U.T)
    gained, most = trace(U.T @ S @ U) - k * lam[-1], sum(lam[:k]) - k * lam[-1]
    yield at_most(
        "99% at most, for 3 ≤ k ≤ d − 4",
        100 * gained if 3 <= k <= len(S) - 4 else 0,
        99 * most,
        100 * size(S),
    )


def claims_so_far():
    return [claim for claim in globals().values() if isinstance(claim, Theorem)]


TUNED = claims_so_far()

# The unseen half. For two independent inputs


@theorem(X=given.data(), Y=given.data(), Q=given.eigenvectors("X"))
def data_share_their_axes(Y, Q):
    """Each has axes of its own."""
    M = Q.T @ Y @ Y.T @ Q
    yield equal("X's axes diagonalise YYᵀ", M, diag(diag(M)), norm2(Y))


@theorem(A=given.symmetric(), a=given.spectrum("A"), B=given.symmetric(), b=given.spectrum("B"))
def eigenvalues_add(A, a, B, b):
    """Only if the eigenvectors are shared, in the same order."""
    yield equal("λ₁(A + B) = λ₁(A) + λ₁(B)", eigenvalues(A + B)[0], a[0] + b[0], size(A, B))


@theorem(U=given.frame(), V=given.frame(width="U"))
def projectors_multiply_to_a_projector(U, V):
    """Only if they commute."""
    P = U @ U.T @ V @ V.T
    yield equal("(PQ)² = PQ", P @ P, P, len(P))


@theorem(A=given.semidefinite(), B=given.semidefinite())
def symmetrised_product_is_semidefinite(A, B):
    """Two lines at an angle."""
    yield precedes("0 ⪯ AB + BA", 0, A @ B + B @ A, size(A) * size(B))


@theorem(j=given.count(), k=given.count())
def counts_are_close(j: int, k: int):
    """Each is drawn on its own."""
    yield at_most("|j − k| ≤ 7", abs(j - k), 7)


@theorem(P=given.orthogonal(), Q=given.orthogonal(), R=given.orthogonal())
def trace_ignores_any_order(P, Q, R):
    """It ignores only a cyclic change of order."""
    yield equal("tr PQR = tr QPR", trace(P @ Q @ R), trace(Q @ P @ R), len(P))


@theorem(X=given.cloud(), Y=given.cloud(), Z=given.pca(by_svd).scores("Y"))
def new_scores_are_centred(X, Y, Z):
    """They are measured from the old mean."""
    yield equal("the scores have mean 0", mean(Z), 0, size(X, Y))


@theorem(A=given.symmetric(), B=given.symmetric())
def fourth_powers_with_room_to_spare(A, B):
    """tr (A + B)⁴ reaches 8(tr A⁴ + tr B⁴) when A = B."""
    fourth = [norm2(M @ M) for M in (A + B, A, B)]
    yield at_most(
        "tr (A + B)⁴ ≤ 7.9(tr A⁴ + tr B⁴)", 10 * fourth[0], 79 * (fourth[1] + fourth[2]), 79 * size(A, B) ** 4
    )


# Only in larger sizes


@theorem(X=given.cloud(varying=True), r=given.pca(by_svd).ratios())
def three_components_keep_a_third(r):
    """A round cloud in 10 dimensions."""
    yield at_most("1/3 ≤ r₁ + r₂ + r₃", 1, 3 * sum(r[:3]), 3)


@theorem(x=given.vector("n"))
def one_norm_is_six_lengths(x):
    """37 equal entries."""
    yield at_most("‖x‖₁² ≤ 36‖x‖²", abs(x).sum() ** 2, 36 * norm2(x), 36 * norm2(x))


@theorem(Q=given.orthogonal())
def orthogonal_rows_have_a_large_entry(Q):
    """A row of 12 equal entries has none above 0.29."""
    yield at_most("0.3 ≤ the largest entry of each row", 3, 10 * abs(Q).max(axis=1), 10)


@theorem(X=given.cloud())
def kurtosis_is_below_thirty(X):
    """A lone outlier among 32 samples."""
    x = centred(X)[-1]
    yield at_most("m₄ ≤ 30m₂²", mean(x**4), 30 * mean(x**2) ** 2, 30 * norm2(x) ** 2)


@theorem(S=given.symmetric(), lam=given.spectrum())
def top_eigenvalue_is_eight_entries(S, lam):
    """A matrix of ones, from d = 9."""
    yield at_most("λ₁ ≤ 8·max |sᵢⱼ|", lam[0], 8 * abs(S).max(), 8 * size(S))


@theorem(X=given.data(), sigma=given.singular_values())
def rank_is_at_most_ten(X, sigma):
    """Not with 11 features and 11 samples."""
    yield equal("σ₁…σ₁₀ hold everything", sum(sigma[:10] ** 2), norm2(X), norm2(X))


@theorem(order=given.permutation())
def a_shuffle_moves_nothing_far(order: list[int]):
    """Not among 40."""
    yield at_most("no sample moves by more than 35", max(abs(i - j) for i, j in enumerate(order)), 35)


@theorem(A=given.matrix())
def unit_triangles_have_small_inverses(A):
    """With −1 above the diagonal, the inverse has the entry 2^(d − 2)."""
    T = identity(len(A)) + np.triu(A, 1) / (abs(A).max() or 1)
    yield at_most("no entry of T⁻¹ exceeds 100", abs(inverse(T)).max(), 100, size(inverse(T)) ** 2)


@theorem(X=given.cloud())
def few_samples_lie_beyond_two_sigma(X):
    """Chebyshev allows up to a quarter."""
    x = centred(X)[0]
    yield at_most("at most 6 lie beyond 2σ", sum(x**2 > 4 * mean(x**2)), 6)


# By a constant


@theorem(x=given.vector("n").at_least(n=5))
def popoviciu_with_a_fifth(x):
    """Two equal clusters have a quarter of the squared range."""
    spread = (x.max() - x.min()) ** 2
    yield at_most("σ² ≤ range²/4.05", 81 * mean((x - mean(x)) ** 2), 20 * spread, 81 * norm2(x))


@theorem(A=given.positive_definite(condition=9).at_least(d=4), x=given.unit_vector())
def kantorovich_nearly(A, x):
    """At the condition 9 the constant is 25/9, or 2.78."""
    yield at_most("(xᵀAx)(xᵀA⁻¹x) ≤ 2.7", 10 * (x @ A @ x) * (x @ inverse(A) @ x), 27, 1000)


@theorem(S=given.symmetric().at_least(d=3), lam=given.spectrum())
def spread_is_seven_fifths_of_the_norm(S, lam):
    """Mirsky's constant is √2."""
    yield at_most("(λ₁ − λ_d)² ≤ 1.96‖S‖_F²", 25 * (lam[0] - lam[-1]) ** 2, 49 * norm2(S), 49 * norm2(S))


@theorem(A=given.matrix().at_least(d=2))
def norm_is_near_the_numerical_radius(A):
    """A nilpotent matrix has twice the norm of its symmetric part, and of its skew part."""
    parts = max(norm(A + A.T), norm(A - A.T))
    yield at_most("‖A‖ ≤ 0.95·max ‖A ± Aᵀ‖", 20 * norm(A), 19 * parts, 20 * size(A))


@theorem(U=given.frame(proper=True).at_least(d=4), V=given.frame(width="U"))
def projectors_differ_by_less_than_they_can(U, V):
    """Perpendicular spans attain 2k."""
    yield at_most("‖P − Q‖_F² ≤ 1.99k", 100 * norm2(U @ U.T - V @ V.T), 199 * len(U.T), 200 * len(U))


@theorem(S=given.symmetric().at_least(d=5), lam=given.spectrum("S"), E=given.symmetric(like="S"))
def hoffman_wielandt_with_room_to_spare(S, lam, E):
    """A multiple of S attains ‖E‖_F."""
    moved = norm2(eigenvalues(S + E) - lam)
    yield at_most("Σ (μᵢ − λᵢ)² ≤ 0.98‖E‖_F²", 50 * moved, 49 * norm2(E), 50 * size(S, E) ** 2)


@theorem(p=given.positive("d").at_least(d=2), q=given.positive("d"))
def pinsker_with_too_much(p, q):
    """The constant 1/2 is sharp, for close distributions that split in two halves."""
    p, q = p / p.sum(), q / q.sum()
    divergence = (p * log(p / q)).sum()
    yield at_most(
        "0.52‖p − q‖₁² ≤ KL", 13 * abs(p - q).sum() ** 2, 25 * divergence, 25 * (1 + size(log(p / q)))
    )


@theorem(x=given.positive("n"))
def carleman_with_nine_fifths(x):
    """The constant tends to e, and passes 1.8 for entries that fall as 1/i."""
    logs = np.cumsum(log(x)) / np.arange(1, len(x) + 1)
    yield at_most("Σ geometric means ≤ 1.8·Σ xᵢ", 5 * exp(logs).sum(), 9 * x.sum(), 200 * x.sum())


@theorem(x=st.lists(st.integers(-50, 50), min_size=3, max_size=3))
def three_numbers_by_a_strategy(x):
    """Three equal numbers attain 3."""
    yield at_most("(Σ x)² ≤ 2.99‖x‖²", 100 * x.sum() ** 2, 299 * norm2(x), 300 * norm2(x))


# On thin sets


@theorem(X=given.data().at_least(d=2, n=5), lam=given.eigenvalues())
def the_first_axis_leaves_something(X, lam):
    """Not when the rank is 1."""
    yield less("λ₁ < tr S, unless X = 0", lam[0], norm2(X) + int(not X.any()), norm2(X))


@theorem(x=given.vector("n").at_least(n=8))
def variance_is_positive(x):
    """The entries may all be equal."""
    yield less("0 < σ²", 0, norm2(x - mean(x)), norm2(x))


@theorem(S=given.symmetric().at_least(d=3))
def leading_minors_decide_semidefiniteness(S):
    """Sylvester's test needs every principal minor, if some leading one is 0."""
    passes = all(det(S[:k, :k]) >= 0 for k in range(1, min(len(S), 4) + 1)) and len(S) <= 4
    yield precedes("0 ⪯ S", 0, S if passes else S @ S, size(S) + norm2(S))


@theorem(x=given.vector().at_least(d=5), y=given.vector())
def two_vectors_are_never_perpendicular(x, y):
    """Some are."""
    yield less("0 < |x·y|", 0, abs(x @ y))


@theorem(X=given.cloud().at_least(d=3, n=10))
def samples_are_distinct(X):
    """Two may coincide."""
    yield equal("there are n different samples", len({tuple(x) for x in X.T}), len(X.T))


@theorem(A=given.matrix().at_least(d=3))
def powers_of_a_matrix_never_vanish(A):
    """A strictly triangular matrix."""
    yield equal("A^d = 0 only if A = 0", np.linalg.matrix_power(A, len(A)).any(), A.any())


@theorem(u=given.unit_vector().at_least(d=4))
def an_axis_has_a_leading_entry(u):
    """(1, 1, 1, 1)/2."""
    yield less("1/d < max uᵢ²", 1, len(u) * max(u**2), len(u))


UNSEEN = claims_so_far()[len(TUNED) :]


@theorem(X=given.cloud().at_least(n=3))
def dropping_a_sample_lowers_the_variance(X):
    """It lowers the scatter. The divisor falls too."""
    n, total = len(X.T), norm2(centred(X))
    yield at_most("the variance falls", norm2(centred(X[:, 1:])) / (n - 2), total / (n - 1), total)


@theorem(X=given.data(), lam=given.eigenvalues(), Q=given.eigenvectors())
def the_first_axis_leans_on_the_largest_feature(X, lam, Q):
    """Several small features that move together can outweigh it."""
    spread = norm2(X, axis=1)
    gap = lam[0] - lam[min(1, len(lam) - 1)]
    leaning = max(Q[spread == max(spread), 0] ** 2)
    yield at_most("its weight is at least 1/d²", gap, gap * leaning * len(X) ** 2, norm2(X) * len(X) ** 2)


@theorem(A=given.semidefinite(), B=given.semidefinite(like="A"))
def second_eigenvalues_are_subadditive(A, B):
    """Only the first are. Take two matrices of rank 1."""
    i = min(1, len(A) - 1)
    yield at_most(
        "λ₂(A + B) ≤ λ₂(A) + λ₂(B)", eigenvalues(A + B)[i], (eigenvalues(A) + eigenvalues(B))[i], size(A, B)
    )


@theorem(A=given.matrix())
def zeroing_an_entry_lowers_the_norm(A):
    """It lowers the Frobenius norm, but may raise the 2-norm."""
    B = A.copy()
    B[0, 0] = 0 * B[0, 0]
    yield at_most("‖B‖ ≤ ‖A‖", norm(B), norm(A), size(A))


@theorem(X=given.data(), U=given.frame(), k=given.count("U", proper=False))
def projection_keeps_the_order_of_lengths(X, U, k: int):
    """A long sample may be perpendicular to the plane."""
    before, after = norm2(X[:, 0]) - norm2(X[:, 1]), norm2(X[:, 0] @ U[:, :k]) - norm2(X[:, 1] @ U[:, :k])
    yield at_most("the longer stays longer", 0, before * after, norm2(X) ** 2)


@theorem(S=given.symmetric().at_least(d=2), lam=given.spectrum())
def the_diagonal_interlaces_the_eigenvalues(S, lam):
    """It is majorised by them, which is weaker."""
    yield at_most("λᵢ₊₁ ≤ the i-th diagonal entry", lam[1:], np.sort(diag(S))[::-1][:-1], size(S))


@theorem(S=given.symmetric(), lam=given.spectrum())
def an_eigenvalue_is_near_each_diagonal_entry(S, lam):
    """One is within the length of the rest of the row, but not within 1/√2 of that."""
    radii = norm2(S - diag(diag(S)), axis=1)
    yield at_most("one is near S₁₁", 2 * min((lam - S[0, 0]) ** 2), radii[0], norm2(S))


@theorem(S=given.positive_definite(condition=100))
def an_inverse_has_a_modest_diagonal(S):
    """Sᵢᵢ·(S⁻¹)ᵢᵢ reaches (κ + 1)²/4κ, which is 25.5."""
    yield at_most("Sᵢᵢ(S⁻¹)ᵢᵢ ≤ 24", diag(S) * diag(inverse(S)), 24, 10**4)


@theorem(x=given.vector("n"))
def the_range_is_eight_deviations(x):
    """It reaches √(2n) of them, which is more from n = 33."""
    yield at_most("range² ≤ 64σ²", (max(x) - min(x)) ** 2, 64 * mean((x - mean(x)) ** 2), 64 * norm2(x))


@theorem(Q=given.orthogonal())
def a_rotation_has_a_small_sum(Q):
    """The magnitudes reach d√d, which is 41.6 at d = 12."""
    yield at_most("Σ |Qᵢⱼ| ≤ 3d", abs(Q).sum(), 3 * len(Q), len(Q) ** 2)


@theorem(X=given.cloud(varying=True), r=given.pca(by_svd).ratios())
def nine_axes_keep_nine_tenths(r):
    """A round cloud in 11 dimensions."""
    yield at_most("9/10 ≤ r₁ + … + r₉", 9, 10 * sum(r[:9]), 10)


@theorem(A=given.matrix(), B=given.matrix())
def products_have_one_norm_either_way(A, B):
    """AB may be 0 where BA is not."""
    yield at_most("‖BA‖² ≤ 1000‖AB‖²", norm2(B @ A), 1000 * norm2(A @ B), 1000 * norm2(A) * norm2(B))


@theorem(x=given.positive("d").at_least(d=3))
def a_cyclic_sum_is_near_its_reverse(x):
    """Take x = (1, t, 0) for a small t, one way round or the other."""
    ahead = np.roll(x, 1)
    yield at_most("Σ xᵢ₊₁²xᵢ ≤ 1.5·Σ xᵢ²xᵢ₊₁", 2 * ahead**2 @ x, 3 * x**2 @ ahead, size(x) ** 3)


@theorem(u=given.unit_vector(), v=given.unit_vector(), w=given.unit_vector())
def cosine_distance_is_nearly_a_metric(u, v, w):
    """For small angles the factor must be 2."""
    yield at_most("1 − u·w ≤ 1.9(2 − u·v − v·w)", 10 * (1 - u @ w), 19 * (2 - u @ v - v @ w), 40)


@theorem(U=given.frame(proper=True).at_least(d=4, k=2))
def no_feature_is_perpendicular_to_a_plane(U):
    """The plane may be that of some other features."""
    yield less("0 < each leverage", 0, norm2(U, axis=1), 1)


FRESH = claims_so_far()[len(TUNED + UNSEEN) :]
FALSE_CLAIMS = TUNED + UNSEEN + FRESH
