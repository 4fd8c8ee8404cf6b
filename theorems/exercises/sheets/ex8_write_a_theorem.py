"""Write a theorem from start to finish.

Claim.  For `n` centred samples with the scatter `S`, the squared distances of all ordered pairs add up to

    Σᵢ Σⱼ ‖xᵢ − xⱼ‖² = 2n·tr S.

Your task: write the proof here, in a paragraph that begins "Proof." Then yield the claim as a step, with
each side computed from its own definition. Add a worked example, and a witness which shows that the data
must be centred. The last section of the book's chapter "Proof by test" has a model.
"""

from theorems import given
from theorems.kit import Matrix, Steps, theorem


@theorem(X=given.data(centred=True))
def pairwise_distances(X: Matrix) -> Steps:
    yield from ()
