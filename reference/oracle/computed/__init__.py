"""The truth for a few components of large data: computed in float64 from products with X, and not proven."""
