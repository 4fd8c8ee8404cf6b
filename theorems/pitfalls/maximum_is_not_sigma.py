"""`σ₁` is the greatest length of the projections on an axis, and not their greatest variance.

Tempting.  The first axis maximises the objective, and the maximum is the greatest singular value.

Counterexample.  Take the numbers 3, 3, `−3` and `−3`, for which `σ₁ = 6`. The mean absolute projection is
3. The variance is 9, or 12 by the convention for a sample. The form `uᵀSu` is 36. None of these is 6.

Repair.  For centred `X`, over unit vectors `u`,

    max ‖Xᵀu‖ = σ₁,   max uᵀSu = σ₁²,   max variance = σ₁²/n,

and so the greatest standard deviation is `σ₁/√n`.
"""

from theorems.kit import Matrix, Steps, Vector, equal, pitfall, refuted
from theorems.notation import length, mean, sqrt
from theorems.spectra import norm


@pitfall(of=["stretch_le_sigma1", "top_eigenvector_maximises"], X=[[3, 3, -3, -3]], u=[1])
def maximum_is_not_sigma(X: Matrix, u: Vector) -> Steps:
    p, sigma, n = u @ X, norm(X), len(X.T)
    yield equal("the data are centred", mean(X), 0)
    yield equal("u is a unit vector, the only one up to sign", length(u), 1)
    yield refuted(equal("mean |x·u| = σ₁", mean(abs(p)), sigma), sides=(3, 6))
    yield refuted(equal("the variance is σ₁", mean(p**2), sigma), sides=(9, 6))
    yield refuted(equal("the sample variance is σ₁", sum(p**2) / (n - 1), sigma), sides=(12, 6))
    yield refuted(equal("uᵀSu = σ₁", u @ X @ X.T @ u, sigma), sides=(36, 6))

    yield equal("‖Xᵀu‖ = σ₁", length(p), sigma)
    yield equal("uᵀSu = σ₁²", u @ X @ X.T @ u, sigma**2)
    yield equal("the variance is σ₁²/n", mean(p**2), sigma**2 / n)
    yield equal("the standard deviation is σ₁/√n", sqrt(mean(p**2)), sigma / sqrt(n))
