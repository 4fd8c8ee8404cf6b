"""The rule for determinants is not why a squared projection is a product with its transpose.

Tempting.  `|AAᵀ| = |A||Aᵀ| = |A|²`, and that is why `(xᵀu)² = (xᵀu)ᵀ(xᵀu)`.

Counterexample.  With the bars as determinants the rule is true for square `A`. But for the `1×1` matrix
`xᵀu` it says only that `s·s = s²`. And a line earlier the same bars meant the absolute value, which the
determinant of `[−1]` is not. The rule does not reach other shapes: the column `C = (1, 1)ᵀ` has
`det CCᵀ = 0` and `det CᵀC = 2`. With the bars as Frobenius norms it fails already at the `2×2`
identity. Nor does it help to misremember the rule: `det AAᵀ` is not `det A`, and determinants do not add
up over a sum of samples.

Repair.  A `1×1` matrix equals its transpose. Nothing more is needed, and nothing more is true: for
larger matrices, `AᵀA` and `AAᵀ` can differ.
"""

from theorems.kit import Matrix, Steps, equal, pitfall, refuted
from theorems.notation import det, identity, norm2
from theorems.specimens import J, columns


@pitfall(of=["projection_is_quadratic_form"], A=[[1, 2], [3, 4]], s=[[-1]], C=columns([1, 1]), N=J)
def determinant_explains_nothing(A: Matrix, s: Matrix, C: Matrix, N: Matrix) -> Steps:
    I = identity(2)
    yield equal("det AAᵀ = det A · det Aᵀ for square A", det(A @ A.T), det(A) * det(A.T))
    yield equal("det Aᵀ = det A", det(A.T), det(A))
    yield refuted(equal("det [s] = |s|", det(s), abs(s[0, 0])), sides=(-1, 1))
    large, small = C @ C.T, C.T @ C
    yield refuted(equal("det CCᵀ = det CᵀC for any shape", det(large), det(small)), sides=(0, 2))
    yield refuted(equal("‖AAᵀ‖_F² = ‖A‖_F⁴", norm2(I @ I.T), norm2(I) ** 2), sides=(2, 4))
    yield refuted(equal("det AAᵀ = det A", det(A @ A.T), det(A)), sides=(4, -2))
    yield refuted(equal("the determinants of a sum add up", det(I + I), det(I) + det(I)), sides=(4, 2))
    yield refuted(equal("NᵀN = NNᵀ beyond 1×1", N.T @ N, N @ N.T), sides=([[0, 0], [0, 1]], [[1, 0], [0, 0]]))

    yield equal("for a 1×1 matrix, sᵀs = s²", s.T @ s, s @ s)
