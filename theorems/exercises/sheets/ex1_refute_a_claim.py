"""Refute a false claim with one exact counterexample.

Tempting.  If every entry of a symmetric matrix `S` is positive, then `uᵀSu ≥ 0` for every `u`.

Your task: change S and u until the claim is false. Work out uᵀSu by hand, and write it as the second of the
two `sides`, so that the step cannot fail for some other reason.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, less, pitfall, refuted


@pitfall(S=[[2, 1], [1, 2]], u=[1, 1])
def positive_entries(S: Matrix, u: Vector) -> Steps:
    yield equal("S is symmetric", S, S.T)
    yield less("its entries are positive", 0, S)
    yield refuted(at_most("0 ≤ uᵀSu", 0, u @ S @ u), sides=(0, 6))
