"""In floating point, forming `XXᵀ` can destroy a variance that the data hold exactly.

Tempting.  The two methods give the same answer. So in a program, just take the eigenvalues of `XXᵀ`.

Counterexample.  Take `±(2²⁷, 2²⁷)` and `±(1, −1)`, which float64 stores exactly. The eigenvalues are
`2⁵⁶` and 4. But the entries of `XXᵀ` are `2⁵⁵ ± 2`, and all four round to `2⁵⁵`. That matrix has the
second eigenvalue 0. The loss comes before any solver starts, and none can undo it.

Repair.  Work on `X` itself. A sound SVD is exact for data within about `εσ₁` of `X`, so it errs by
about that in each singular value: here by `2⁻²⁵` in `σ₂ = 2`. The scatter matrix errs by about `εσ₁²`
in each eigenvalue: here by 8 in `λ₂ = 4`.
"""

from theorems.kit import Matrix, Scalar, Steps, at_most, equal, pitfall, refuted
from theorems.notation import fl, sqrt
from theorems.specimens import columns
from theorems.spectra import eigenvalues, singular_values

BIG = 2**27


@pitfall(
    of=["methods_agree", "weyl_for_singular_values"],
    X=columns([BIG, BIG], [-BIG, -BIG], [1, -1], [-1, 1]),
    eps=f"1/{2**53}",
)
def scatter_loses_small_variances(X: Matrix, eps: Scalar) -> Steps:
    true, computed, sigma = eigenvalues(X @ X.T), eigenvalues(fl(X @ X.T)), singular_values(X)
    yield equal("float64 stores the data exactly", fl(X), X)
    yield refuted(equal("rounding XXᵀ keeps λ₂", computed[1], true[1]), sides=(0, 4))
    lost = sigma[1] - sqrt(computed[1])
    yield refuted(at_most("it errs in σ₂ by εσ₁ at most", lost, eps * sigma[0]), sides=(2, f"1/{2**25}"))

    yield at_most("it errs in each λ by at most εσ₁²", abs(computed - true), eps * sigma[0] ** 2)
    yield equal("the singular values of X still hold λ₂", sigma**2, true)
