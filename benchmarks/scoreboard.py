"""Audit the libraries, and print docs/scoreboard.md:  python -m benchmarks.scoreboard > docs/scoreboard.md

It needs the packages of `tox -e libraries`, and adds R if Rscript is there.
"""

import json
import re
import warnings
from functools import partial
from importlib.metadata import version
from pathlib import Path

from scipy import sparse

import reference
from benchmarks.confirmation import confirmed
from benchmarks.timing import print_table
from reference import Unsupported
from reference.cli.programs import Program

BOTH = ("float64", "float32")
ML_PCA = Path(__file__).parent / "ml-pca"
_INTRODUCTION = """# Scoreboard

Made by `python -m benchmarks.scoreboard > docs/scoreboard.md`, from the [recipes](recipes.md).
A cell counts the [hard cases](oracle.md#the-audit) passed, of those not declined, in float64 and float32
where the library computes in both. Conventions are declared, so none counts as a fault. *approximate* marks
a solver that is documented as approximate and is beyond rounding, which `rtol=` would allow for."""
_FAILURES = """
## The smallest failing inputs

Each was run again and confirmed without the oracle, as over 1,000 roundings from `reference.minimal.by_svd`
at 40 digits. A refusal of degenerate data counts as `crashed`. Only inputs of up to 2,000 entries are
confirmed and listed. What is confirmed is the error. Its name is the oracle's likeliest cause: a library that
fails on tiny numbers, for one, can be named `mean_cancellation` where their mean is large."""


def recipes():
    """The functions that docs/recipes.md shows."""
    page, names = (Path(__file__).parents[1] / "docs" / "recipes.md").read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```py\n(.*?)```", page, re.DOTALL)), names)
    return names


def libraries():
    """For each row of the scoreboard: its fit, the types that it takes, and whether it is approximate."""
    from sklearn.decomposition import PCA, IncrementalPCA, TruncatedSVD
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    recipe = recipes()
    pca = partial(recipe["scikit_learn"], random_state=0)

    def arpack(X, k):
        if k >= min(X.shape):
            raise Unsupported
        return pca(X, k, svd_solver="arpack")

    def truncated(X, k):
        if X.shape[1] < 2:
            raise Unsupported
        return TruncatedSVD(k, random_state=0).fit(X)

    def scaled(X, k):
        return make_pipeline(StandardScaler(), PCA(k, svd_solver="full")).fit(X)

    def sparse_scanpy(X, k):
        return recipe["scanpy_pca"](sparse.csr_matrix(X), k)

    dask_ml = partial(recipe["dask_ml_pca"], random_state=0)
    learn, stats = f"scikit-learn {version('scikit-learn')}", f"statsmodels {version('statsmodels')}"
    return {
        f"{learn} PCA()": (pca, BOTH, True),  # it picks the randomized solver for large square data
        f"{learn} full": (partial(pca, svd_solver="full"), BOTH, False),
        f"{learn} covariance_eigh": (partial(pca, svd_solver="covariance_eigh"), BOTH, False),
        f"{learn} arpack": (arpack, BOTH, False),
        f"{learn} randomized": (partial(pca, svd_solver="randomized"), BOTH, True),
        f"{learn} full, whiten": (partial(pca, svd_solver="full", whiten=True), BOTH, False),
        f"{learn} StandardScaler, full": (scaled, BOTH, False),
        f"{learn} IncrementalPCA": (lambda X, k: IncrementalPCA(k).fit(X), BOTH, True),
        f"{learn} TruncatedSVD": (truncated, BOTH, True),
        f"{stats} unscaled": (recipe["statsmodels_pca"], ("float64",), False),
        f"{stats} standardised": (partial(recipe["statsmodels_pca"], standardize=True), ("float64",), False),
        f"faiss {version('faiss-cpu')}": (recipe["faiss_pca"], ("float32",), False),
        f"OpenCV {version('opencv-python-headless')}": (recipe["opencv_pca"], BOTH, False),
        f"PyTorch {version('torch')} svd": (recipe["torch_svd"], BOTH, False),
        f"PyTorch {version('torch')} pca_lowrank": (recipe["torch_lowrank"], BOTH, True),
        f"scanpy {version('scanpy')} dense": (recipe["scanpy_pca"], BOTH, False),
        f"scanpy {version('scanpy')} sparse": (sparse_scanpy, BOTH, False),
        f"dask-ml {version('dask-ml')} PCA()": (dask_ml, BOTH, True),
        f"dask-ml {version('dask-ml')} full": (partial(dask_ml, svd_solver="full"), BOTH, False),
    }


def programs():
    """The rows for other languages, run as `pca-reference audit --command` runs them, in float64."""
    from tests.slow.test_r import r_fits

    rows = {label: (fit, ("float64",), False) for label, fit in r_fits().items()}
    package = json.loads((ML_PCA / "node_modules" / "ml-pca" / "package.json").read_text(encoding="utf-8"))
    for method in "SVD", "covarianceMatrix", "NIPALS":
        fit = Program(["node", str(ML_PCA / "pca.js"), method])
        rows[f"ml-pca {package['version']} {method}"] = fit, ("float64",), method == "NIPALS"
    return rows


def _is_approximation(failure, approximate):
    return approximate and failure.fault == "inaccurate"


def _cell(outcomes, approximate):
    faults = sorted({outcome for outcome in outcomes if outcome not in ("pass", "declined")})
    names = ["*approximate*" if approximate and fault == "inaccurate" else f"`{fault}`" for fault in faults]
    return " ".join([f"{outcomes.count('pass')}/{len(outcomes) - outcomes.count('declined')}", *names])


def _input(failure):
    if len(str(failure.X.tolist())) > 110:
        return f"{failure.X.shape[0]} × {failure.X.shape[1]}, from {(failure.cases or ['the search'])[0]}"
    return f"`{failure.X.tolist()}`"


def main():
    from tests.slow.test_r import r_fits

    warnings.simplefilter("ignore")
    rows = {label: (*row, 100) for label, row in libraries().items()}
    rows |= {label: (fit, ("float64",), False, 10) for label, fit in r_fits().items()}
    audits = {
        label: reference.audit(fit, dtypes=dtypes, examples=n) for label, (fit, dtypes, _, n) in rows.items()
    }
    kinds = {case.name: case.kind for case in reference.cases(BOTH)}
    columns = list(dict.fromkeys(kinds.values()))

    print(_INTRODUCTION)
    print_table(
        ["library", *columns],
        (
            [
                label,
                *(
                    _cell([o for name, o in a.outcomes.items() if kinds[name] == kind], rows[label][2])
                    for kind in columns
                ),
            ]
            for label, a in audits.items()
        ),
    )
    print(_FAILURES)
    print_table(
        ["library", "fault", "type", "k", "X", "what was seen"],
        (
            [
                label,
                f"`{f.fault}`",
                f.X.dtype,
                f.k,
                _input(f),
                " ".join(f.report.findings[0].detail.split())[:110].replace("|", "/"),
            ]
            for label, a in audits.items()
            for f in a.failures
            if not _is_approximation(f, rows[label][2]) and f.X.size <= 2000 and confirmed(rows[label][0], f)
        ),
    )


if __name__ == "__main__":
    main()
