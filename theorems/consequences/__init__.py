"""What follows: optimality, how far an error can move the answer, rounding, and transfer components.

‖·‖ is the 2-norm, and ‖·‖_F the Frobenius norm. The certified reference and the oracle rest on these
bounds.
"""

ORDER = (
    "invariances",
    "ky_fan",
    "eckart_young",
    "courant_fischer",
    "weyl",
    "weyl_for_singular_values",
    "ratio_is_stable",
    "residual_bound",
    "davis_kahan",
    "wedin",
    "ostrowski",
    "rounding_of_dot_products",
    "rounding_of_gram_matrices",
    "rounding_of_centring",
    "ky_fan_for_pencils",
    "transfer_components",
    "transfer_reduces_to_pca",
)
