"""Write a PCA that passes the audit.

Your task: this PCA has several faults. The marker tries it on one small example, and then on hard
data: ties, low rank, more features than samples, and huge offsets. Use NumPy alone.

Here X has one sample per ROW, as in NumPy. Return the first k components as unit rows, their variances with
the divisor n − 1, the mean, and the n×k scores. Leave X as it was.
"""

from typing import Any

import numpy as np


def fit(X: Any, k: int) -> dict[str, Any]:
    mean = X.mean(axis=0)
    values, vectors = np.linalg.eigh(X.T @ X / len(X))
    components = vectors[:k]
    return {
        "components": components,
        "explained_variance": values[:k],
        "mean": mean,
        "scores": X @ components.T,
    }
