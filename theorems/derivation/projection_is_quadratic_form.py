"""The sum of squared projections is a quadratic form in the axis.

Claim.  For real samples `xᵢ`, the columns of `X`, and any real vector `u`,

    Σᵢ |xᵢ·u|² = uᵀSu,  where S = XXᵀ.

The scatter matrix `S` is symmetric, and does not depend on `u`.

Proof.  Take one sample `x`, and put `s = x·u`. It is real, so `|s|² = s²`. It is also the one entry of
the `1×1` matrix `xᵀu`, which equals its own transpose. Hence

    s² = (xᵀu)ᵀ(xᵀu) = uᵀ(xxᵀ)u.

Sum over the samples, and take the common factors outside, to get `uᵀ(Σᵢ xᵢxᵢᵀ)u`. The entry in row `a`
and column `b` of that sum is the dot product of rows `a` and `b` of `X`. So the sum is `XXᵀ`, and is
symmetric.

Remark.  Nothing here needs centred data or a unit vector. The data now matter only through `S`.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, equal, theorem
from theorems.notation import diag, dot, norm2, outer
from theorems.specimens import CROSS, G, J


@theorem(X=given.data(), u=given.real("d"))
def projection_is_quadratic_form(X: Matrix, u: Vector) -> Steps:
    S, x, scale = X @ X.T, X[:, 0], norm2(X) * norm2(u)
    s = dot(x, u)
    yield equal("|s|² = s²", abs(s) ** 2, s**2, scale)
    yield equal("s² = uᵀ(xxᵀ)u", s**2, u @ outer(x, x) @ u, scale)

    squares = X[:, None, :] * X[None, :, :]  # squares[:, :, i] is xᵢxᵢᵀ
    yield equal("S is d×d", len(u), len(S))
    yield equal("Σ xᵢxᵢᵀ = XXᵀ", squares.sum(axis=2), S, norm2(X))
    yield equal("Sᵀ = S", S.T, S, norm2(X))
    yield equal("Σ |xᵢ·u|² = uᵀSu", sum(abs(u @ X) ** 2), u @ S @ u, scale)


projection_is_quadratic_form.example(X=CROSS, u=[1, 2])

# fmt: off
projection_is_quadratic_form.fails(
    "The data must be real: the square of `i` is `−1`.",
    at="|s|² = s²", sides=(1, -1), X=[[1j]], u=[1],
)
projection_is_quadratic_form.fails(
    "The bars come off only under the square, for `|s|` is not `s`.",
    at="|s|² = s²", sides=(1, -1), instead=lambda X, u: abs(u @ X) * (u @ X), X=[[-1]], u=[1],
)
projection_is_quadratic_form.fails(
    "With samples as columns the scatter is `XXᵀ`. The other product, `XᵀX`, has a row for each sample.",
    at="S is d×d", sides=(2, 4), instead=lambda X: len(X.T @ X),
)
projection_is_quadratic_form.fails(
    "When `X` is square, `XᵀX` has the right shape and is still wrong.",
    at="Σ xᵢxᵢᵀ = XXᵀ", sides=([[1, 0], [0, 0]], [[0, 0], [0, 1]]), instead=lambda X: X.T @ X, X=J,
)
projection_is_quadratic_form.fails(
    "A sum of products is not the product of the sums, which for centred data is 0.",
    at="Σ xᵢxᵢᵀ = XXᵀ", sides=([[8, 0], [0, 2]], 0), instead=lambda X: outer(sum(X.T), sum(X.T)),
)
projection_is_quadratic_form.fails(
    "The form has cross terms. `S` is not diagonal when features are correlated.",
    at="Σ |xᵢ·u|² = uᵀSu", sides=(468, 292), instead=lambda X, u: diag(X @ X.T) @ u**2, X=G, u=[1, 1, 0],
)
