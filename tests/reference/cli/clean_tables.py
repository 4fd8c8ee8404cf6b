"""Tables in which every row is a sample, of the kinds that most often look otherwise by chance."""

import numpy as np

KINDS = {
    "normal": lambda rng, size: rng.normal(rng.uniform(-50, 50, size[1]), rng.uniform(1, 9, size[1]), size),
    "correlated": lambda rng, size: 20 + 4 * rng.normal(size=(size[0], 1)) + rng.normal(size=size),
    "lognormal": lambda rng, size: rng.lognormal(1, rng.uniform(0.5, 2.5), size),
    "Cauchy": lambda rng, size: rng.standard_cauchy(size),
    "binary": lambda rng, size: rng.random(size) < rng.uniform(0.05, 0.6),
    "Likert": lambda rng, size: np.clip(
        np.rint(rng.normal(3, 1, (size[0], 1)) + rng.normal(size=size)), 1, 5
    ),
    "counts": lambda rng, size: rng.poisson(rng.lognormal(1, 1.5, size[1]), size),
    "integers": lambda rng, size: rng.integers(0, rng.choice([10, 100, 3000]), size),
    "running sums": lambda rng, size: rng.exponential(size=size).cumsum(axis=0),
}


def clean_table(kind, seed):
    """The text of one, and its count of rows. A third are sorted, labelled, or without a header."""
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    n, d = rng.choice([3, 4, 5, 6, 8, 12, 20, 50, 200]), rng.choice([1, 2, 3, 4, 6, 10, 30])
    X = np.round(KINDS[kind](rng, (n, d)).astype(float), rng.integers(1, 4))
    is_sorted, is_labelled, is_bare = rng.random(3) < 1 / 3
    if is_sorted:
        X = X[np.argsort(X[:, 0] * rng.choice([-1, 1]), kind="stable")]
    rows = [[f"x{j}" for j in range(d)], *([f"{x:.12g}" for x in row] for row in X)]
    if is_labelled:
        rows = [[f"s{i}" if i else "name", *row] for i, row in enumerate(rows)]
    return "".join(",".join(row) + "\n" for row in rows[is_bare.item() :]), n


def is_misjudged(read, kind, seed):
    """Whether it is refused, or loses a row."""
    text, n = clean_table(kind, seed)
    try:
        return len(read(text).rows) != n
    except ValueError:
        return True
