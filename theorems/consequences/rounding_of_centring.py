"""Subtracting a computed mean errs by roundoffs of the data's distance from the origin.

Claim.  Let `D` be the `d×n` matrix `X` less its mean `m`. Computed in the plain way, by a sum, a
division and a subtraction, and with `ε` and `γₙ` as for dot products, where `(n + 1)ε < 1`,

    ‖fl(D) − D‖_F ≤ γₙ₊₁‖X‖_F + ε‖D‖_F.

Proof.  Take one feature, and let `a` be the mean of its absolute values. Its mean takes `n − 1`
additions and a division, so `|fl(m) − m| ≤ γₙa`. The subtraction is rounded once more, so each entry
errs by at most

    (1 + ε)γₙa + ε|x − m| ≤ γₙ₊₁a + ε|x − m|.

Now `na²` is at most the feature's sum of squares, with equality when all its magnitudes are the same.
So the first terms form a matrix of norm at most `γₙ₊₁‖X‖_F`, and the triangle inequality does the rest.

On paper.  All that concerns rounding.

Remark.  The uncentred norm appears, but only to the first power. The formula `XXᵀ − n·mmᵀ` has its
square.
"""

from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, at_most, theorem
from theorems.notation import centred, exactly, gamma, length, mean, norm2, rounding_error


@theorem(
    uses=["rounding_of_dot_products"],
    X=given.cloud(),
    eps=given.roundoff(),
    m=lambda X: mean(X),
    computed=lambda X, m: (X.T - m).T,  # `fl(D)`
)
def rounding_of_centring(X: Matrix, eps: Scalar, m: Vector, computed: Matrix) -> Steps:
    n, a, D, true_mean = len(X.T), mean(abs(X)), centred(X), mean(exactly(X))
    error = rounding_error(computed, (exactly(X).T - true_mean).T)
    yield at_most("|fl(m) − m| ≤ γₙa", rounding_error(m, true_mean), a * gamma(n, eps), a * gamma(n, eps))
    each = (a * gamma(n + 1, eps) + abs(D.T) * eps).T
    yield at_most("each entry errs by at most γₙ₊₁a + ε|x − m|", error, each, each)
    squares = norm2(X, axis=1)
    yield at_most("na² ≤ Σ x²", n * a**2, squares, squares, slack=norm2(abs(X) - a[:, None], axis=1))
    bound = gamma(n + 1, eps) * length(X) + eps * length(D)
    yield at_most("‖fl(D) − D‖_F ≤ γₙ₊₁‖X‖_F + ε‖D‖_F", length(error), bound, bound)


# With two decimal digits, ε = 1/20. The sum 17.6 comes out as 18, and so the mean 4.4 as 4.5.
rounding_of_centring.example(X=[[1.1, 1.1, 7.7, 7.7]], eps="1/20", m=[4.5])

# fmt: off
rounding_of_centring.fails(
    "The centred norm cannot stand in for the other. Four equal samples can centre to something other than "
    "0.",
    at="‖fl(D) − D‖_F ≤ γₙ₊₁‖X‖_F + ε‖D‖_F", sides=(0.4, 0), X=[[4.4, 4.4, 4.4, 4.4]], m=[4.2],
    instead=lambda X, eps: (gamma(5, eps) + eps) * length(centred(X)),
)
