"""Steps that tempt whoever derives PCA, each with an exact counterexample and a repair."""

ORDER = (
    "skipping_the_centring",
    "distance_is_not_projection",
    "absolute_is_not_square",
    "determinant_explains_nothing",
    "semidefinite_is_not_definite",
    "eigenvalues_need_symmetry",
    "semidefinite_gives_no_maximum",
    "dropping_the_divisor",
    "flat_hessian_proves_nothing",
    "second_axis_needs_a_constraint",
    "eigenvectors_may_be_skew",
    "singular_value_is_not_squared",
    "transpose_is_not_adjoint",
    "maximum_is_not_sigma",
    "ratio_of_constant_data",
    "scatter_loses_small_variances",
)
