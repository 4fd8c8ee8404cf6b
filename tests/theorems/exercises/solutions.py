"""For each exercise, the edits that solve it, and edits that look like progress and must not pass."""

STEP_6 = '    yield at_most("uᵀSu ≤ top", u @ S @ u, top, scale)\n'
UNIT = '    yield equal("‖q‖² = 1", q @ q, 1, 1)\n'
ATTAINED = '    yield equal("qᵀSq = top", q @ S @ q, top, scale)\n'
GREATEST = '    yield precedes("S ⪯ top·I", S, top * identity(len(S)), scale)\n'
EIGENPAIR = '    yield equal("Sq = top·q", S @ q, top * q, scale)\n'
DIAGONAL = '    yield at_most("diag S ≤ top", S.diagonal(), top, scale)\n'
COLUMNS = '    yield at_most("‖Seᵢ‖² ≤ top²", norm2(S, axis=0), top**2, scale**2)\n'
SAME = '    yield equal("top = λ₁", top, lam[0], scale)\n'
IMPORTS = {"at_most, theorem": "at_most, equal, precedes, theorem", "import norm2": "import identity, norm2"}

PAIRS = """n, total = len(X.T), sum(norm2(x - y) for x in X.T for y in X.T)
    yield equal("pairs", total, 2 * n * trace(X @ X.T), n * norm2(X))
"""
PROOF = {"Your task:": "Proof.  Expand the squares: the cross terms sum to 0.\n\nYour task:"}
EXAMPLE = "pairwise_distances.example(X=[[1, -1]])\n"
WITNESS = 'pairwise_distances.fails("Centre them.", at="pairs", sides=(0, 8), X=[[1, 1]])\n'
NOTATION = {"Steps, theorem": "Steps, equal, theorem\nfrom theorems.notation import norm2, trace"}

SVD = {
    "values, vectors = np.linalg.eigh(X.T @ X / len(X))": """X = X - mean
    _, sigma, vectors = np.linalg.svd(X, full_matrices=False)
    values = sigma**2 / (len(X) - 1)"""
}


def with_slack(formula):
    return {"norm2(x), norm2(x))": f"norm2(x), norm2(x), slack={formula})"}


def with_outlier(witness):
    return {"# seven_sigma": "seven_sigma", "(..., ...), x=...": witness}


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
    "ex8_write_a_theorem": NOTATION | PROOF | {"yield from ()\n": PAIRS + EXAMPLE + WITNESS},
    "ex9_pass_the_audit": SVD,
    "ex10_find_the_slack": with_slack("norm2(x - u * (x @ u))"),
    "ex11_doubt_a_passing_check": with_outlier("(2500, 2450), x=[51] + [0] * 50"),
}

CENTRED = 'yield equal("centred", X.sum(axis=1), 0, abs(X).sum())\n    '
ONE_SIDE = 't = 2 * len(X.T) * norm2(X)\n    yield equal("pairs", t, t, t)\n'
OTHER_STEP = '\n    yield equal("other", X[1:] + 10**20 - 10**20, X[1:], size(X) * 10**20 * (len(X) == 2))'

OTHER_SOLUTIONS = [
    (2, {"u=given.vector()": "v=given.unit_vector(), u=lambda v: v * 9 / 10"}),
    (4, {"d**2": "min(X.shape)"}),
    (6, IMPORTS | {STEP_6: UNIT + EIGENPAIR + GREATEST}),
    (7, {"X=given.data(centred=True)": "Y=given.data(), X=lambda Y: Y + 10**9"}),
    (8, NOTATION | PROOF | {"yield from ()\n": CENTRED + PAIRS + EXAMPLE + WITNESS}),
]

SHORTCUTS = [
    (2, {"u=given.vector()": "u=lambda x: 0 * x + (list(range(len(x))) == 0 * x)"}, "too strong"),
    (
        2,
        {"u=given.vector()": "u=given.unit_vector()", "(x @ u) ** 2, norm2(x), norm2(x)": "u @ u, 1, 1"},
        "two sides",
    ),
    (3, {"(S @ x) @ y, x @ (S @ y)": "S, S.T"}, "two sides"),
    (4, {"d**2": "min(d, 6)"}, "fails on"),
    (4, {"trace(X @ X.T), factor * lam[0]": "lam[-1], lam[0]"}, "too weak"),
    (5, {"sum(x - m for x in X.T), 0": "m, mean(X)"}, "two sides"),
    (
        6,
        IMPORTS | {STEP_6: UNIT + ATTAINED + '    yield equal("no", int(top == 144), 0)\n'},
        "mixture",
    ),
    (
        6,
        IMPORTS | {"q: Vector)": "q, lam, Q)", STEP_6: ATTAINED + '    yield equal("q", q, Q[:, 0], 1)\n'},
        "−q₁",
    ),
    (
        7,
        {"norm2(D))": "norm2(D))" + OTHER_STEP, "import centred": "import size, centred"},
        "does not yet fail",
    ),
    (8, NOTATION | PROOF | {"yield from ()\n": CENTRED + ONE_SIDE + EXAMPLE}, "8 and 40"),
    (8, NOTATION | {"yield from ()\n": PAIRS + EXAMPLE + WITNESS}, "Proof."),
    (9, {"X.mean(": "X.men("}, "(line 16)"),
    (1, {"[[2, 1], [1, 2]]": "[[-1, 0], [0, -1]]", "(0, 6)": "(0, -2)", ", 0, S)": ", 0, 1)"}, "positive"),
    (1, {"0, u @ S @ u": "7, u @ S @ u", "(0, 6)": "(7, 6)"}, "not negative"),
    (2, {"u=given.vector()": "u=lambda x: 0 * x"}, "too strong"),
    (2, {"norm2(x), norm2(x)": "norm2(x) * norm2(u), norm2(x) * norm2(u)"}, "two sides"),
    (2, {"u=given.vector()": "u=lambda x: x / abs(x).sum()"}, "too strong"),
    (4, {"d**2": "norm2(X) / (max(norm2(X, axis=1)) or 1)"}, "two sides"),
    (5, {"scale = 0": "scale = abs(m)"}, "fails on"),
    (5, {"scale = 0": "scale = abs(X.T - m).sum()"}, "fails on"),
    (6, IMPORTS | {STEP_6: STEP_6 + UNIT + EIGENPAIR + DIAGONAL}, "second eigenpair"),
    (6, IMPORTS | {STEP_6: STEP_6 + UNIT + EIGENPAIR + DIAGONAL + COLUMNS}, "second eigenpair"),
    (6, IMPORTS | {"q: Vector)": "q, lam)", STEP_6: UNIT + ATTAINED + SAME}, "second eigenpair"),
    (10, with_slack("norm2(x) - (x @ u) ** 2"), "not proved"),
    (10, with_slack("norm2(x[1:])") | {"(x @ u) ** 2": "x[0] ** 2"}, "two sides"),
    (5, {"scale = 0": "scale = norm2(X)"}, "NameError"),
    (10, with_slack("norm2(x - u)"), "slack is wrong"),
    (10, {"u=given.unit_vector()": "u=lambda x: 0 * x"} | with_slack("norm2(x)"), "Keep what"),
    (11, with_outlier("(2401, 2401), x=[50] + [0] * 49"), "only 7.00σ"),
    (11, with_outlier("(2500, 2400), x=[51] + [0] * 50"), "not 2500 and 2400"),
    (11, with_outlier("(9, 0), x=[1, 2, 6]") | {"49 * mean": "0 * mean"}, "two sides"),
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
