"""The retained ratio is 0/0 for constant data, and rounding hides that.

Tempting.  The ratio `σ₁²/Σᵢ σᵢ²` is the share of the information that the first axis keeps, for any
data.

Counterexample.  Equal samples centre to 0, and the ratio is `0/0`. Float64 conceals it. The mean of
three copies of 0.1 comes out a little above 0.1, so each centres to `−2⁻⁵⁶`, and the first axis seems
to explain everything.

Nor does the ratio measure information, for it depends on the units. The points `(±2, 0)` and `(0, ±1)`
give `4/5`, and they give `1/2` once `C` doubles the second coordinate.

Repair.  If the samples are not all equal, the ratio is the share of the total variance that is kept.
Look for equal samples before anything is rounded, and call the ratio undefined there.
"""

from theorems.kit import Matrix, Scalar, Steps, equal, less, pitfall, refuted
from theorems.notation import centred, fl, norm2
from theorems.specimens import CROSS
from theorems.spectra import eigenvalues


@pitfall(of=["retained_ratio"], X=[[0.1, 0.1, 0.1], [0.1, 0.1, 0.1]], Y=CROSS.X.T, C=[[1, 0], [0, 2]])
def ratio_of_constant_data(X: Matrix, Y: Matrix, C: Matrix) -> Steps:
    def ratio(D: Matrix) -> Scalar:
        return eigenvalues(D @ D.T)[0] / norm2(D)

    x = fl(X[0, 0])
    yield refuted(less("the denominator is positive", 0, norm2(centred(X))), sides=(0, 0))
    D = fl(fl(X) - fl(fl(fl(x + x) + x) / 3))
    yield refuted(
        equal("in float64, equal samples centre to 0, counted in units of 2⁻⁵⁶", D * 2**56, 0), sides=(-1, 0)
    )
    yield equal("and the first axis seems to explain everything", ratio(D), 1)
    yield refuted(equal("the units do not matter", ratio(Y), ratio(C @ Y)), sides=("4/5", "1/2"))

    yield equal("measured from one of them, equal samples give 0 even in float64", fl(fl(X) - x), 0)
