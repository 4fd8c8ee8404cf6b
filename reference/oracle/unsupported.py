"""How a PCA says that an input is not for it."""


class Unsupported(Exception):
    """Raised by a `fit` or a method to decline an input, which then counts neither for it nor against it."""
