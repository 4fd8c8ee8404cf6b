"""A computed dot product errs by at most about `n` roundoffs of the size of its terms.

Claim.  Suppose that each operation has a relative error of at most `ε`, with no overflow or underflow,
and put `γₙ = nε/(1 − nε)`, where `nε < 1`. For vectors of length `n`, in any order of summation,

    |fl(x·y) − x·y| ≤ γₙ Σᵢ |xᵢyᵢ|.

Proof.  Each term is rounded once when it is multiplied, and once in each addition that it passes
through, which is at most `n − 1` more times. So

    fl(x·y) = Σᵢ xᵢyᵢ(1 + θᵢ),

where `1 + θᵢ` is a product of at most `n` factors between `1 − ε` and `1 + ε`. Such a product is at
least `1 − nε`, and at most `1/(1 − nε)`. Hence `|θᵢ| ≤ γₙ`.

On paper.  All of it, for symbols do not round.

Remark.  The error is relative to the terms, and not to the result, which may be far smaller. That is
why each step in this project states a scale. One rounding can cost all of its `ε`: the sum `1 + ε`
comes out as 1.
"""

from theorems import given
from theorems.kit import Scalar, Steps, Vector, at_most, equal, theorem
from theorems.notation import dot, exactly, gamma, rounding_error


@theorem(
    X=given.cloud(),
    x=lambda X: X[0],
    y=given.vector("n"),
    eps=given.roundoff(),
    computed=lambda x, y: [x @ y, dot(x, y), dot(x[::-1], y[::-1])],  # `fl(x·y)`: three orders of summation
    one_plus_eps=lambda eps: 1 + eps,  # `fl(1 + ε)`
)
def rounding_of_dot_products(
    x: Vector, y: Vector, eps: Scalar, computed: Vector, one_plus_eps: Scalar
) -> Steps:
    bound = gamma(len(x), eps) * sum(abs(x * y))
    error = rounding_error(computed, exactly(x) @ exactly(y))
    yield at_most("|fl(x·y) − x·y| ≤ γₙ Σ |xᵢyᵢ|", error, bound, bound)
    yield equal("fl(1 + ε) loses all of ε", rounding_error(one_plus_eps, 1 + exactly(eps)), eps)


# With two decimal digits, ε = 1/20. The products 1.21 and −1.2 both come out as ±1.2.
rounding_of_dot_products.example(X=[[1.1, 1.2]], y=[1.1, -1], eps="1/20", computed=[0], one_plus_eps=1)

# fmt: off
rounding_of_dot_products.fails(
    "The error is not small beside the result. Here cancellation leaves nothing of it.",
    at="|fl(x·y) − x·y| ≤ γₙ Σ |xᵢyᵢ|", sides=("1/100", "1/900"),
    instead=lambda x, y, eps: gamma(2, eps) * abs(x @ y),
)
rounding_of_dot_products.fails(
    "The bound must grow with `n`. Added to 1 in turn, each 0.04 is lost.",
    at="|fl(x·y) − x·y| ≤ γₙ Σ |xᵢyᵢ|", sides=(0.08, 0.054),
    instead=lambda x, y, eps: eps * sum(abs(x * y)), X=[[1, 0.04, 0.04]], y=[1, 1, 1], computed=[1],
)
rounding_of_dot_products.fails(
    "Nothing may underflow. A product too small to be stored is all error.",
    at="|fl(x·y) − x·y| ≤ γₙ Σ |xᵢyᵢ|", sides=("1/10000", "1/190000"), X=[[0.01]], y=[0.01], computed=[0],
)
