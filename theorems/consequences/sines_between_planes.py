"""The sines of the angles between two planes measure how far apart their projectors are.

Claim.  Let `U` and `V` each have `k` orthonormal columns. The singular values of `VᵀU` are the cosines
of `k` angles `Θ`, which are called the angles between the two planes. Their sines are the singular
values of `A = U − VVᵀU`, the part of `U` that is off the plane of `V`, and

    ‖UUᵀ − VVᵀ‖_F = √2‖sin Θ‖_F   and   ‖UUᵀ − VVᵀ‖ = ‖sin Θ‖.

Proof.  Put `C = VᵀU`, and let `B = V − UUᵀV` be the part of `V` that is off the plane of `U`. Then

    AᵀA = I − CᵀC   and   BᵀB = I − CCᵀ.

`C` is square, so `CᵀC` and `CCᵀ` both have the eigenvalues `cos²θ`. Hence `A` and `B` both have the
singular values `sin θ`. Now

    (UUᵀ − VVᵀ)² = UAᵀAUᵀ + BBᵀ.

The trace of this gives the Frobenius norm. Since `UᵀB = 0`, the two terms act on perpendicular
subspaces. Each has the norm `‖sin Θ‖²`, and therefore so has their sum.

On paper.  That `CᵀC` and `CCᵀ` have the same eigenvalues, and with it the equation for the 2-norm.
"""

from theorems import given
from theorems.kit import Matrix, Steps, equal, theorem
from theorems.notation import identity, norm2
from theorems.specimens import W, columns
from theorems.spectra import norm


@theorem(uses=["singular_values_are_roots"], U=given.frame(), V=given.frame(width="U"))
def sines_between_planes(U: Matrix, V: Matrix) -> Steps:
    C, I, difference = V.T @ U, identity(len(U.T)), U @ U.T - V @ V.T
    A, B = U - V @ C, V - U @ C.T
    yield equal("AᵀA = I − CᵀC", A.T @ A, I - C.T @ C, 1)
    yield equal("(UUᵀ − VVᵀ)² = UAᵀAUᵀ + BBᵀ", difference @ difference, U @ A.T @ A @ U.T + B @ B.T, 1)
    yield equal("‖UUᵀ − VVᵀ‖_F² = 2‖sin Θ‖_F²", norm2(difference), 2 * norm2(A), 1)
    yield equal("UᵀB = 0", U.T @ B, 0, 1)
    yield equal("‖UUᵀ − VVᵀ‖ = ‖sin Θ‖", norm(difference), norm(A), 1)


sines_between_planes.example(U=columns(W), V=columns([1, 0]))

# fmt: off
sines_between_planes.fails(
    "The planes must have the same dimension. A line within a plane makes no angle with it.",
    at="‖UUᵀ − VVᵀ‖ = ‖sin Θ‖", sides=(1, 0), V=identity(2),
)
sines_between_planes.fails(
    "It is the projectors that are compared, and not the bases. `U` and `−U` span one line.",
    at="‖UUᵀ − VVᵀ‖ = ‖sin Θ‖", sides=(0, 2), V=columns(-W), instead=lambda U, V: norm(U - V),
)
