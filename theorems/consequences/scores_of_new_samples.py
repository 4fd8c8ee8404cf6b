"""A new sample is measured from the old mean, and is rebuilt as the nearest point of the fitted plane.

Claim.  Let a PCA of `X` have the mean `m` and the `k` axes `Q`. Any sample `y`, whether or not it is one
of `X`, has the scores `z = Qᵀ(y − m)`. Its reconstruction `m + Qz` is nearer to it than any other point
`m + Qc` of the plane is.

Proof.  Since `QᵀQ = I`, the remainder `y − m − Qz` is perpendicular to every axis. So, by Pythagoras,

    ‖y − m − Qc‖² = ‖y − m − Qz‖² + ‖z − c‖².

Remark.  The mean of the new samples plays no part, so the scores of one do not depend on the others.
"""

from reference.minimal import by_svd
from theorems import given
from theorems.kit import Matrix, Steps, Vector, at_most, equal, theorem
from theorems.notation import centred, identity, mean, norm2, size
from theorems.specimens import CROSS, columns

pca = given.pca(by_svd, keep="k")


@theorem(
    uses=["distance_plus_projection"],
    X=given.cloud(),
    k=given.count(proper=False),
    Q=pca.axes(),
    m=pca.mean(),
    Y=given.cloud(),
    Z=pca.scores("Y"),
    rebuilt=pca.reconstruction("Y"),  # the rebuilt `Y`
    c=given.real("d", like="X"),
)
def scores_of_new_samples(
    X: Matrix, k: int, Q: Matrix, m: Vector, Y: Matrix, Z: Matrix, rebuilt: Matrix, c: Vector
) -> Steps:
    scale = size(X, Y, c)
    yield equal("m is the mean of X", m, mean(X), size(X))
    yield equal("QᵀQ = I", Q.T @ Q, identity(k), 1)
    yield equal("z = Qᵀ(y − m)", Z, Q.T @ (Y - m[:, None]), scale)
    yield equal("the reconstruction is m + Qz", rebuilt, m[:, None] + Q @ Z, scale)
    yield equal("the remainder is perpendicular to the axes", Q.T @ (Y - rebuilt), 0, scale)

    other = (m + Q @ (Q.T @ c))[:, None]
    missed, further = norm2(Y - rebuilt, axis=0), norm2(Y - other, axis=0)
    slack = norm2(rebuilt - other, axis=0)
    yield at_most("no other point of the plane is nearer", missed, further, scale**2, slack=slack)


scores_of_new_samples.example(X=CROSS, k=1, Y=columns([3, 1], [5, -1]), c=[1, 1])

# fmt: off
scores_of_new_samples.fails(
    "New samples are not centred on their own mean. That would give any one sample the score 0.",
    at="z = Qᵀ(y − m)", sides=([[-1, 1]], [[3, 5]]), Z=lambda Q, Y: Q.T @ centred(Y),
)
