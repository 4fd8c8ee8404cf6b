"""A symmetric error moves no eigenvalue by more than its norm.

Claim.  Let `S` and `T = S + E` be symmetric, with the descending eigenvalues `λᵢ` and `μᵢ`. Then

    |μᵢ − λᵢ| ≤ ‖E‖

for every `i`, with equality when `E` is a multiple of `I`.

Proof.  For a unit vector `u`, `|uᵀEu| ≤ ‖Eu‖ ≤ ‖E‖`. On the span of the first `i` eigenvectors of `S`,
therefore,

    uᵀTu = uᵀSu + uᵀEu ≥ λᵢ − ‖E‖.

That span has dimension `i`, so `μᵢ ≥ λᵢ − ‖E‖` by the theorem of Courant and Fischer. Exchange `S` and
`T` for the other half.

Remark.  No gap is needed, which makes this the tool for variances. But the bound is absolute: an error
that is small beside `λ₁` can wipe out a small eigenvalue.
"""

from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import identity, size
from theorems.specimens import CROSS, J, scatter, symmetric
from theorems.spectra import norm


@theorem(
    uses=["courant_fischer", "stretch_le_sigma1"],
    S=given.symmetric(),
    lam=given.spectrum("S"),
    Q=given.eigenbasis("S"),
    T=given.symmetric_near("S"),
    mu=given.spectrum("T"),
)
def weyl(S: Matrix, lam: Vector, Q: Matrix, T: Matrix, mu: Vector) -> Steps:
    E, scale = T - S, size(S, T)
    shift = max(abs(mu - lam))
    shifted = S + identity(len(S)) * shift
    yield equal("E = εI moves every eigenvalue by ε", shifted @ Q, Q * (lam + shift), scale)
    yield at_most("|μᵢ − λᵢ| ≤ ‖E‖", abs(mu - lam), norm(E), scale)


weyl.example(S=scatter(CROSS), T=symmetric([9, 0]))

# fmt: off
weyl.fails(
    "The matrices must be symmetric. Here an error of norm 1 moves two eigenvalues from 0 to ±2.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=(2, 1), S=4 * J, lam=[0, 0], Q=identity(2), T=4 * J + J.T, mu=[2, -2],
)
weyl.fails(
    "Both lists must be in the same order.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=([8, 7], 2), mu=[0, 9],
)
weyl.fails(
    "The bound is not relative. An error of a quarter of ‖S‖ takes all of λ₂, and not a quarter of it.",
    at="|μᵢ − λᵢ| ≤ ‖E‖", sides=([1, 2], [2, "1/2"]), instead=lambda S, T, lam: lam * norm(T - S) / norm(S),
)
