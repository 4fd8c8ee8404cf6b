"""Forming `XXᵀ` costs at most about `n` roundoffs of the total sum of squares.

Claim.  For a `d×n` matrix `X`, with `ε` and `γₙ` as for dot products,

    ‖fl(XXᵀ) − XXᵀ‖_F ≤ γₙ‖X‖_F².

Proof.  Each entry is the dot product of two rows `a` and `b`. By the bound for dot products, and then
the inequality of Cauchy and Schwarz, it errs by at most `γₙ Σᵢ |aᵢbᵢ| ≤ γₙ‖a‖‖b‖`. The sum of the
squares of these bounds, over all pairs of rows, is `γₙ²‖X‖_F⁴`. On the diagonal, the inequality of
Cauchy and Schwarz is an equality.

On paper.  All that concerns rounding.

Remark.  With Weyl's theorem, this bounds what the first method can lose in each eigenvalue before its
solver starts. If `X` is not centred, the bound grows with the square of the mean, and subtracting
`n·mmᵀ` afterwards does not help.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, at_most, equal, theorem
from theorems.notation import centred, diag, exact_product, gamma, norm2, outer, rounding_error


@theorem(
    uses=["rounding_of_dot_products"],
    X=given.cloud(),
    eps=given.roundoff(),
    computed=lambda X: X @ X.T,  # `fl(XXᵀ)`
)
def rounding_of_gram_matrices(X: Matrix, eps: Scalar, computed: Matrix) -> Steps:
    error, growth = rounding_error(computed, exact_product(X, X.T)), gamma(len(X.T), eps)
    terms, squares = abs(X) @ abs(X).T, norm2(X, axis=1)
    yield at_most("each entry errs by at most γₙ Σ |aᵢbᵢ|", error, terms * growth, terms * growth)
    a, b = abs(X[0]), abs(X[-1])  # any two rows
    most, slack = norm2(a) * norm2(b), norm2(outer(a, b) - outer(b, a)) / 2
    yield at_most("(Σ |aᵢbᵢ|)² ≤ ‖a‖²‖b‖²", (a @ b) ** 2, most, most, slack=slack)
    yield equal("the diagonal attains that", diag(terms), squares, squares)
    bound = (growth * norm2(X)) ** 2
    yield at_most("‖fl(XXᵀ) − XXᵀ‖_F² ≤ γₙ²‖X‖_F⁴", norm2(error), bound, bound)


# With two decimal digits, ε = 1/20. The squares 144 and 169 come out as 140 and 170.
rounding_of_gram_matrices.example(X=[[12, 13]], eps="1/20", computed=[[310]])

# fmt: off
rounding_of_gram_matrices.fails(
    "It is the uncentred norm that counts. This error is six times the whole scatter about the mean.",
    at="‖fl(XXᵀ) − XXᵀ‖_F² ≤ γₙ²‖X‖_F⁴", sides=(9, "1/324"),
    instead=lambda X, eps: (gamma(2, eps) * norm2(centred(X))) ** 2,
)
