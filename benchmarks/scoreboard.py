"""Audit the libraries, and write docs/scoreboard.md.

It needs the packages of `tox -e libraries`, Rscript, node, and `npm install` in benchmarks/ml-pca.
"""

import re
import subprocess
import textwrap
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from scipy import sparse

import reference
from benchmarks.confirmation import confirmed
from benchmarks.timing import print_table
from reference import Unsupported
from reference.cli.programs import Program

ROOT = Path(__file__).parents[1]
ML_PCA = ROOT / "benchmarks" / "ml-pca"
ML_PCA_METHODS = "SVD", "covarianceMatrix", "NIPALS"
R_FUNCTIONS = "prcomp", "princomp"
BOTH = ("float64", "float32")
PATIENCE = 300  # seconds a case, so that a busy machine still reaches the longest

_INTRODUCTION = """# Scoreboard

How real libraries do in an [audit](audit.md). `python -m benchmarks.scoreboard` makes this page from the
[recipes](recipes.md), and from [`pca.R`](pca.R) and [`pca.js`](../benchmarks/ml-pca/pca.js), which it runs
as `pca-reference audit --command` does.

A cell counts the hard cases of one kind that passed, of those not declined, in float64 and float32 where the
library computes in both. It then names the faults. Conventions are declared, so none counts as a fault.

- *approximate*: the solver is documented as approximate, and its error is beyond rounding. `rtol=` states
  such an error.
- *excused*: small components were lost on a case that is built to lose them, which does not fail an audit."""
_FAILURES = """
## The smallest failing inputs

Each failure was run again and confirmed without the oracle, against `reference.minimal.by_svd`: at 40 digits
for up to 2,000 entries, and in float64 beyond. The error must be over 1,000 roundings of the largest
variance, or for `lost_components` over 1% of the component's own size. A refusal of degenerate data counts as
`crashed`.

What is confirmed is the error. Its name is the oracle's likeliest cause. A fault that is here and not above
was found by the audit's search."""


class Library(NamedTuple):
    fit: Callable
    dtypes: tuple[str, ...] = BOTH
    approximate: bool = False  # whether its documentation says so
    examples: int = 100

    def audit(self):
        return reference.audit(self.fit, dtypes=self.dtypes, examples=self.examples, max_seconds=PATIENCE)

    def is_approximation(self, fault, problem):
        """With every component kept, there is nothing to truncate."""
        return self.approximate and fault == "inaccurate" and problem.k < min(problem.X.shape)


def recipes():
    """The functions that docs/recipes.md shows."""
    page, names = (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```py\n(.*?)```", page, re.DOTALL)), names)
    return names


def libraries():
    """The scoreboard's rows for Python, by label."""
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
        f"{learn} PCA()": Library(
            pca, approximate=True
        ),  # it picks the randomized solver for large square data
        f"{learn} full": Library(partial(pca, svd_solver="full")),
        f"{learn} covariance_eigh": Library(partial(pca, svd_solver="covariance_eigh")),
        f"{learn} arpack": Library(arpack),
        f"{learn} randomized": Library(partial(pca, svd_solver="randomized"), approximate=True),
        f"{learn} full, whiten": Library(partial(pca, svd_solver="full", whiten=True)),
        f"{learn} StandardScaler, full": Library(scaled),
        f"{learn} IncrementalPCA": Library(lambda X, k: IncrementalPCA(k).fit(X), approximate=True),
        f"{learn} TruncatedSVD": Library(truncated, approximate=True),
        f"{stats} unscaled": Library(recipe["statsmodels_pca"], ("float64",)),
        f"{stats} standardised": Library(partial(recipe["statsmodels_pca"], standardize=True), ("float64",)),
        f"faiss {version('faiss-cpu')}": Library(recipe["faiss_pca"], ("float32",)),
        f"OpenCV {version('opencv-python-headless')}": Library(recipe["opencv_pca"]),
        f"PyTorch {version('torch')} svd": Library(recipe["torch_svd"]),
        f"PyTorch {version('torch')} pca_lowrank": Library(recipe["torch_lowrank"], approximate=True),
        f"scanpy {version('scanpy')} dense": Library(recipe["scanpy_pca"]),
        f"scanpy {version('scanpy')} sparse": Library(sparse_scanpy),
        f"dask-ml {version('dask-ml')} PCA()": Library(dask_ml, approximate=True),
        f"dask-ml {version('dask-ml')} full": Library(partial(dask_ml, svd_solver="full")),
    }


def programs():
    """The same for other languages, run as `pca-reference audit --command` runs them."""
    r = _printed_by("Rscript", "-e", "cat(format(getRversion()))")
    js = _printed_by("node", "-p", "require('ml-pca/package.json').version")
    commands = {f"R {r} {name}": ["Rscript", str(ROOT / "docs" / "pca.R"), name] for name in R_FUNCTIONS}
    commands |= {f"ml-pca {js} {name}": ["node", str(ML_PCA / "pca.js"), name] for name in ML_PCA_METHODS}
    return {
        label: Library(Program(command, PATIENCE), ("float64",), "NIPALS" in command, examples=10)
        for label, command in commands.items()
    }


def _printed_by(*command):
    return subprocess.run(command, cwd=ML_PCA, capture_output=True, text=True, check=True).stdout.strip()


def _cells(library, audit):
    """One for each kind of case."""
    groups = {}
    for case in reference.cases(library.dtypes, long=True):
        group = groups.setdefault(case.kind, [])
        if case.name not in audit.outcomes:
            group.append("*too slow to try*")
        elif case.name in audit.excused:
            group.append("*excused*")
        elif (outcome := audit.outcomes[case.name]) != "declined":
            group.append("*approximate*" if library.is_approximation(outcome, case) else f"`{outcome}`")
    for group in groups.values():
        score = f"{group.count('`pass`')}/{len(group)}" if group else "declined"
        yield " ".join([score, *sorted(set(group) - {"`pass`"})])


def _failure_row(label, failure):
    seen = textwrap.shorten(failure.report.findings[0].detail, 160, placeholder=" …").replace("|", "/")
    return [label, f"`{failure.fault}`", failure.X.dtype, failure.k, _input(failure), seen]


def _input(failure):
    if len(written := str(failure.X[:50].tolist())) <= 110:
        return f"`{written}`"
    seen_in = f"`{failure.cases[0]}`" if failure.cases else "the search"
    return f"{failure.X.shape[0]:,} × {failure.X.shape[1]:,}; first seen in {seen_in}"


def main():
    warnings.simplefilter("ignore")
    scores, failures, unconfirmed = [], [], []
    for label, library in (libraries() | programs()).items():
        print(label, flush=True)
        audit = library.audit()
        scores.append([label, *_cells(library, audit)])
        for failure in audit.failures:
            if not confirmed(library.fit, failure):
                unconfirmed.append(f"{label}: {failure}")
            elif not library.is_approximation(failure.fault, failure):
                failures.append(_failure_row(label, failure))
    with (ROOT / "docs" / "scoreboard.md").open("w", encoding="utf-8") as page, redirect_stdout(page):
        print(_INTRODUCTION)
        print_table(["library", *dict.fromkeys(case.kind for case in reference.cases(long=True))], scores)
        print(_FAILURES)
        print_table(["library", "fault", "type", "k", "X", "what was seen"], failures)
    if unconfirmed:
        raise SystemExit("\n\n".join(["Not confirmed, and so not listed:", *unconfirmed]))


if __name__ == "__main__":
    main()
