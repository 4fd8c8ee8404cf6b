"""An axis may have either sign, and one rule picks it.

Claim.  If `q` is an axis, then so is `−q`. Call an entry leading if it is the first whose magnitude is
within one part in a million of the greatest. Just one of `q` and `−q` has a positive leading entry, and
that is the one which the reference gives.

Proof.  `S(−q) = λ(−q)`. The magnitudes of `q` and of `−q` are the same, so the same entry leads in both.
It is not 0, because `q` is not.

On paper.  The rule, which compares numbers. The last step tests that the reference obeys it.

Remark.  The margin is there because entries of equal magnitude are common, as in `(1, −1)/√2`, and
rounding would order them at random.
"""

from reference.minimal import by_eigenvectors
from theorems import given
from theorems.kit import Matrix, Scalar, Steps, Vector, equal, less, theorem
from theorems.notation import centred, exactly, norm2
from theorems.specimens import Q1, Q2, Q3, G, columns

pca = given.pca(by_eigenvectors, ddof=0)


def leading(q: Vector) -> Scalar:
    magnitudes = abs(exactly(q))
    return q[10**6 * magnitudes >= (10**6 - 1) * max(magnitudes)][0]


@theorem(
    X=given.cloud(),
    Q=pca.axes(),
    variances=pca.variances(),  # `λ/n`
)
def signs_of_the_axes(X: Matrix, Q: Matrix, variances: Vector) -> Steps:
    D = centred(X)
    yield equal("S(−q) = λ(−q)", D @ D.T @ -Q, -Q * variances * len(X.T), norm2(D))
    yield less("each leading entry is positive", 0, [leading(q) for q in Q.T])


signs_of_the_axes.example(X=G)

# fmt: off
signs_of_the_axes.fails(
    "That the greatest entry be positive is no rule at a tie. The first axis has both `2/3` and `−2/3`.",
    at="each leading entry is positive", sides=(0, ["-2/3", "2/3", "2/3"]), Q=columns(-Q1, Q2, Q3),
)
