"""From raw data to the retained ratio, one claim a module.

X is d×n, with one sample xᵢ per column. S = XXᵀ is its scatter matrix, with eigenvalues λ₁ ≥ … ≥ λ_d
and orthonormal eigenvectors q₁, …, q_d. "Centred" means that the samples sum to 0.
"""

ORDER = (
    "centring_is_optimal",
    "distance_plus_projection",
    "projection_is_variance",
    "projection_is_quadratic_form",
    "scatter_is_psd",
    "lagrange_stationarity",
    "top_eigenvector_maximises",
    "later_axes",
    "orthonormal_eigenbasis",
    "objective_is_squared_norm",
    "singular_values_are_roots",
    "stretch_le_sigma1",
    "methods_agree",
    "retained_ratio",
    "scores_are_uncorrelated",
)
