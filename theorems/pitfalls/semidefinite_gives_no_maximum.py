"""It is the constraint that gives the form a maximum, and not its being semidefinite.

Tempting.  `S` is positive semidefinite, and therefore `uᵀSu/n` has a maximum.

Counterexample.  For the two points `±1` on a line, the objective at `u = t` is `t²`. Whatever `u` is
offered, `2u` scores four times as much. Nor is the hypothesis needed: `diag(1, −1)` is not
semidefinite, and on the unit circle its form has the maximum 1.

Repair.  Ask for `‖u‖ = 1`. A continuous function attains its maximum on the sphere, which is compact.
Without the constraint, a positive semidefinite form has a maximum only if it is 0.
"""

from theorems.kit import Matrix, Steps, Vector, at_most, equal, pitfall, precedes, refuted
from theorems.notation import identity, norm2
from theorems.specimens import PAIR


@pitfall(of=["top_eigenvector_maximises"], X=PAIR.X.T, u=[1], T=[[1, 0], [0, -1]], q=[1, 0])
def semidefinite_gives_no_maximum(X: Matrix, u: Vector, T: Matrix, q: Vector) -> Steps:
    C = X @ X.T / len(X.T)
    yield precedes("S/n is positive semidefinite", 0, C)
    longer = 2 * u
    yield refuted(at_most("no vector beats the best unit one", longer @ C @ longer, u @ C @ u), sides=(4, 1))

    yield equal("q is a unit vector", norm2(q), 1)
    yield precedes("on the circle, the form of T is greatest at q", T, identity(2) * (q @ T @ q))
    yield refuted(precedes("so T is positive semidefinite", 0, T), sides=(0, [[1, 0], [0, -1]]))
