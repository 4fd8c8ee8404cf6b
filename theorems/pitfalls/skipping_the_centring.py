"""Without centring, the first axis can point at the mean and not along the data.

Tempting.  The algebra of `uᵀXXᵀu` works for any `X`. So centring is a nicety, and may be skipped.

Counterexample.  The two points `(2, 1)` and `(2, −1)` have `XXᵀ = diag(8, 2)`, whose top eigenvector is
`(1, 0)`. Along it their variance is 0, the least possible. Along `(0, 1)` it is 1, and a line in that
direction fits them exactly.

Repair.  If `D` is the centred data and `m` the mean, then

    XXᵀ = DDᵀ + n·mmᵀ.

The algebra does hold for any `X`. It is reading the form as a variance, or as the fit of a plane that
may miss the origin, that needs `m = 0`.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, pitfall, precedes, refuted
from theorems.notation import centred, identity, mean, outer
from theorems.specimens import columns


@pitfall(of=["centring_is_optimal", "projection_is_variance"], X=columns([2, 1], [2, -1]), u=[1, 0], v=[0, 1])
def skipping_the_centring(X: Matrix, u: Vector, v: Vector) -> Steps:
    D, m = centred(X), mean(X)
    yield precedes("u is the top eigenvector of XXᵀ", X @ X.T, identity(2) * (u @ X @ X.T @ u))
    yield equal("it points at the mean", u * (u @ m), m)
    along_u, along_v = mean((u @ D) ** 2), mean((v @ D) ** 2)
    yield refuted(at_most("no axis has more variance than u", along_v, along_u), sides=(1, 0))

    yield equal("XXᵀ = DDᵀ + n·mmᵀ", X @ X.T, D @ D.T + len(X.T) * outer(m, m))
    yield equal("after centring, the line along v fits exactly", outer(v, v @ D), D)
