"""Each way of installing gives a product that works outside the checkout, and leaves no files behind."""

import json
import shlex
import subprocess
import sys
import venv

import pytest

from tests.test_docs import ROOT, examples

MINE = """
import reference

def fit(X, k):
    return reference.pca(X, k)

if __name__ == "__main__":
    X = [[1, 2], [3, 5], [4, 4]]
    reference.verify(X, fit(X, 2))
    reference.assert_pca(X, fit(X, 2))
"""


def run(*command, cwd=None):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return folder


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_an_install_works(source, dist, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts, home = tmp_path / "env" / "bin", tmp_path / "home"
    python, location = (
        scripts / "python",
        f"git+{ROOT.as_uri()}" if source == "git" else next(dist.glob(source)).as_uri(),
    )
    home.mkdir()
    run(python, "-m", "pip", "install", "-q", location)
    (tmp_path / "data.csv").write_text("a,b\n6,8\n-6,-8\n-4,3\n4,-3\n")

    results = json.loads(run(python, "-m", "theorems", "--examples", 5, "--json", cwd=home))["results"]
    assert {result["status"] for result in results} == {"held", "refuted"}
    assert "Proof" in run(scripts / "pca-theorems", "explain", "scatter_is_psd", cwd=home)
    light = "import importlib.util as u; assert not (u.find_spec('pyarrow') or u.find_spec('openpyxl'))"
    run(python, "-c", light)
    (tmp_path / "mine.py").write_text(MINE)
    run(python, tmp_path / "mine.py", cwd=home)
    run(scripts / "pca-reference", "audit", tmp_path / "mine.py", "--examples", 5, cwd=home)
    run(scripts / "pca-reference", "export", tmp_path / "cases", cwd=home)

    refusal = subprocess.run(
        [scripts / "pca-reference", "fit", tmp_path / "data.csv"], capture_output=True, text=True
    )
    assert (refusal.returncode, len(refusal.stderr.splitlines())) == (2, 1)
    run(*shlex.split(refusal.stderr.partition("Run: ")[2]), cwd=home)
    fitted = json.loads(run(scripts / "pca-reference", "fit", tmp_path / "data.csv", "--json", cwd=home))
    assert [float(share) for share in fitted["explained_variance_ratio"]] == [0.8, 0.2]
    assert all(
        list((tmp_path / "env").glob(f"lib/*/site-packages/{name}/py.typed"))
        for name in ("reference", "theorems")
    )

    run(python, "-m", "pip", "install", "-q", "scikit-learn", "verified-pca[book]")
    run(python, "-c", "\n".join(examples(ROOT / "README.md")), cwd=home)
    if source == "*.whl":
        run(python, "-m", "theorems", "book", tmp_path / "book", cwd=home)
        assert (tmp_path / "book" / "index.html").exists()
    assert list(home.iterdir()) == []
