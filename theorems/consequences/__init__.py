"""What follows: optimality, the outputs of a PCA, how far an error moves them, and transfer components.

‖·‖ is the 2-norm, and ‖·‖_F the Frobenius norm. The theorems on the outputs hold the minimal reference to
each of its options. The certified reference and the oracle rest on the bounds.
"""

ORDER = (
    "invariances",
    "sines_between_planes",
    "ky_fan",
    "eckart_young",
    "eckart_young_in_the_2_norm",
    "variances_under_each_divisor",
    "fewest_axes_for_a_share",
    "scores_of_new_samples",
    "axes_about_the_origin",
    "signs_of_the_axes",
    "courant_fischer",
    "weyl",
    "weyl_for_singular_values",
    "scatter_is_stable",
    "ratio_is_stable",
    "residual_bound",
    "kahan_residual_bound",
    "quadratic_residual_bound",
    "ostrowski",
    "davis_kahan",
    "davis_kahan_for_one_axis",
    "davis_kahan_for_errors",
    "yu_wang_samworth",
    "wedin",
    "rounding_of_dot_products",
    "rounding_of_gram_matrices",
    "rounding_of_centring",
    "ky_fan_for_pencils",
    "trace_of_the_ratio",
    "least_cost_for_pencils",
    "transfer_components",
    "transfer_reduces_to_pca",
)
