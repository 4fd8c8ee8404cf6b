"""For each exercise, the edits that solve it, and edits that look like progress and must not pass."""

STEP_6 = '    yield at_most("uᵀSu ≤ top", u @ S @ u, top, scale)\n'
UNIT = '    yield equal("‖q‖² = 1", q @ q, 1, 1)\n'
ATTAINED = '    yield equal("qᵀSq = top", q @ S @ q, top, scale)\n'
GREATEST = '    yield precedes("S ⪯ top·I", S, top * identity(len(S)), scale)\n'
IMPORTS = {"at_most, theorem": "at_most, equal, precedes, theorem", "import norm2": "import identity, norm2"}

PAIRS = """n, total = len(X.T), sum(norm2(x - y) for x in X.T for y in X.T)
    yield equal("pairs", total, 2 * n * trace(X @ X.T), n * norm2(X))
"""
EXAMPLE = "pairwise_distances.example(X=[[1, -1]])\n"
WITNESS = 'pairwise_distances.fails("Centre them.", at="pairs", sides=(0, 8), X=[[1, 1]])\n'
NOTATION = {"Steps, theorem": "Steps, equal, theorem\nfrom theorems.notation import norm2, trace"}

SVD = {
    "values, vectors = np.linalg.eigh(X.T @ X / len(X))": """X = X - mean
    _, sigma, vectors = np.linalg.svd(X, full_matrices=False)
    values = sigma**2 / (len(X) - 1)"""
}

SOLUTIONS = {
    "ex1_refute_a_claim": {
        "S=[[2, 1], [1, 2]], u=[1, 1]": "S=[[1, 2], [2, 1]], u=[1, -1]",
        "(0, 6)": "(0, -2)",
    },
    "ex2_supply_a_hypothesis": {"u=given.vector()": "u=given.unit_vector()"},
    "ex3_write_a_witness": {"# crossing": "crossing", "(..., ...), S=...": "(0, 1), S=[[0, 1], [0, 0]]"},
    "ex4_tighten_a_bound": {"d**2": "d"},
    "ex5_choose_a_scale": {"scale = 0": "scale = abs(X).sum()"},
    "ex6_strengthen_a_vacuous_check": IMPORTS | {STEP_6: UNIT + ATTAINED + GREATEST},
    "ex7_find_the_hard_input": {"given.data(centred=True)": "given.cloud()"},
    "ex8_write_a_theorem": NOTATION | {"yield from ()\n": PAIRS + EXAMPLE + WITNESS},
    "ex9_pass_the_audit": SVD,
}

SHORTCUTS = [
    (1, {"[[2, 1], [1, 2]]": "[[-1, 0], [0, -1]]", "(0, 6)": "(0, -2)", ", 0, S)": ", 0, 1)"}, "positive"),
    (1, {"0, u @ S @ u": "7, u @ S @ u", "(0, 6)": "(7, 6)"}, "not negative"),
    (2, {"u=given.vector()": "u=lambda x: 0 * x"}, "too strong"),
    (2, {"norm2(x), norm2(x)": "norm2(x) * norm2(u), norm2(x) * norm2(u)"}, "too weak"),
    (3, {"# crossing": "crossing", "(..., ...), S=...": "(1, 0), instead=lambda: 0"}, "no witness"),
    (4, {"d**2": "d + 1"}, "too weak"),
    (4, {"d**2": "2"}, "fails on"),
    (5, {"scale = 0": "scale = abs(X).sum() + 1"}, "too weak"),
    (5, {"scale = 0": "scale = abs(X).sum() * 10**6"}, "too weak"),
    (6, IMPORTS | {STEP_6: UNIT + ATTAINED}, "second eigenpair"),
    (6, IMPORTS | {STEP_6: GREATEST + ATTAINED}, "long second eigenvector"),
    (6, IMPORTS | {STEP_6: UNIT + GREATEST}, "trace"),
    (7, {"norm2(D))": "0)"}, "tame data"),
    (8, NOTATION | {"yield from ()\n": PAIRS + EXAMPLE}, "no witness"),
    (8, NOTATION | {"yield from ()": 'yield equal("0", X.sum(axis=1), 0, abs(X).sum())'}, "two sides"),
    (9, {"import numpy as np": "import numpy as np\nfrom reference import minimal"}, "with NumPy"),
    (9, SVD | {'"scores"': '"other"'}, "must return a dict"),
    (9, {"def fit": "def other"}, "must define"),
]
