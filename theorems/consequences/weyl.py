"""A symmetric error moves no eigenvalue by more than its norm.

Claim.  Let `S` and `T = S + E` be symmetric, with the descending eigenvalues `λᵢ` and `μᵢ`. Then

    |μᵢ − λᵢ| ≤ ‖E‖

for every `i`, with equality when `E` is a multiple of `I`.

Proof.  Let `E` have the eigenvalues `ε₁ ≥ … ≥ ε_d`, none of which is greater than `‖E‖` in magnitude.
On the span of the first `i` eigenvectors of `S`,

    xᵀTx = xᵀSx + xᵀEx ≥ (λᵢ + ε_d)‖x‖².

That span has dimension `i`, so `μᵢ ≥ λᵢ + ε_d ≥ λᵢ − ‖E‖` by the theorem of Courant and Fischer.
Exchange `S` and `T` for the other half.

On paper.  The last inference, from a subspace to an eigenvalue, which is Courant and Fischer's.

Remark.  No gap is needed, which makes this the tool for variances. But the bound is absolute: an error
that is small beside `λ₁` can wipe out a small eigenvalue.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, norm2, size
from theorems.specimens import CROSS, J, scatter, symmetric
from theorems.spectra import eigenvalues, norm


@theorem(
    uses=["orthonormal_eigenbasis", "courant_fischer"],
    S=given.symmetric(),
    lam=given.spectrum("S"),
    Q=given.eigenbasis("S"),
    E=given.symmetric(like="S"),
    eps=given.spectrum("E"),
    P=given.eigenbasis("E"),
    T=lambda S, E: S + E,
    i=given.count("d", proper=False),
    alpha=given.vector(),
)
def weyl(
    S: Matrix, lam: Vector, Q: Matrix, E: Matrix, eps: Vector, P: Matrix, T: Matrix, i: int, alpha: Vector
) -> Steps:
    x, scale = Q[:, :i] @ alpha[:i], size(S, E)
    least = (lam[i - 1] + eps[-1]) * norm2(x)
    slack = (lam[:i] - lam[i - 1]) @ alpha[:i] ** 2 + (eps - eps[-1]) @ (P.T @ x) ** 2
    yield at_most("(λᵢ + ε_d)‖x‖² ≤ xᵀTx on q₁, …, qᵢ", least, x @ T @ x, scale * norm2(x), slack=slack)
    shifted = S + identity(len(S)) * eps[0]
    yield equal("E = εI moves every eigenvalue by ε", shifted @ Q, Q * (lam + eps[0]), scale)
    yield at_most("|μᵢ − λᵢ| ≤ ‖E‖", abs(eigenvalues(T) - lam), norm(E), scale)


weyl.example(S=scatter(CROSS), E=symmetric([1, -2]), i=1, alpha=[1, 1])

# fmt: off
weyl.fails(
    "The matrices must be symmetric. Here an error of norm 1 moves two eigenvalues from 0 to `±2`.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=(2, 1), S=4 * J, lam=[0, 0], Q=identity(2), E=J.T, eps=[0, 0], P=identity(2),
)
weyl.fails(
    "Both lists must be in the same order.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=([7, 8], 2), lam=[2, 8],
)
weyl.fails(
    "The bound is not relative. An error of a quarter of `‖S‖` takes all of `λ₂`, and not a quarter of it.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=([1, 2], [2, "1/2"]), instead=lambda S, E, lam: lam * norm(E) / norm(S),
)
