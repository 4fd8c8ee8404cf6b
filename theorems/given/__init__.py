"""What a theorem may be given: `@theorem(X=given.data(), lam=given.eigenvalues("X"))`."""

from theorems.given.drawn import (
    cloud,
    count,
    data,
    descending,
    frame,
    linear_map,
    matrix,
    number,
    orthogonal,
    permutation,
    perturbation,
    positive_definite,
    spread_columns,
    symmetric,
    symmetric_near,
    unit_vector,
    vector,
)  # fmt: skip
from theorems.given.solved import (
    eigenbasis,
    eigenvalues,
    eigenvectors,
    pca,
    roundoff,
    singular_values,
    singular_vectors,
    spectrum,
)  # fmt: skip

__all__ = [
    "cloud", "count", "data", "descending", "eigenbasis", "eigenvalues", "eigenvectors", "frame", "linear_map",
    "matrix", "number", "orthogonal", "pca", "permutation", "perturbation", "positive_definite", "roundoff",
    "singular_values", "singular_vectors", "spectrum", "spread_columns", "symmetric", "symmetric_near",
    "unit_vector", "vector",
]  # fmt: skip
