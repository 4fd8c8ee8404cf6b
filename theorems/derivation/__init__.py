"""From raw data to the retained ratio, one claim a module.

X is d×n, with one sample xᵢ per column. S = XXᵀ is its scatter matrix, with eigenvalues λ₁ ≥ … ≥ λ_d
and orthonormal eigenvectors q₁, …, q_d. "Centred" means that the samples sum to 0.

Every step is proved by machine, for every size. What is not algebra is listed under "On paper".
"""

ORDER = (
    "centring_is_optimal",
    "distance_plus_projection",
    "projection_is_variance",
    "projection_is_quadratic_form",
    "scatter_is_psd",
    "lagrange_stationarity",
    "orthonormal_eigenbasis",
    "top_eigenvector_maximises",
    "first_axis_has_most_variance",
    "later_axes",
    "deflation_finds_the_next_axis",
    "eigenbases_mix_only_at_ties",
    "eigenvalues_are_unique",
    "objective_is_squared_norm",
    "singular_values_are_roots",
    "stretch_le_sigma1",
    "methods_agree",
    "retained_ratio",
    "scores_are_uncorrelated",
)
