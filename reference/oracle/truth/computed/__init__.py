"""The truth for a few components of large data: computed in float64 from products with X, and not proven.

deviations      X less its means, as something to multiply by
lanczos         the leading eigenpairs, from such products
covariance      both, as the measurements ask for them
"""
