import re
import subprocess
import sys

import pytest

from theorems.__main__ import main
from theorems.book import demonstrations


@pytest.fixture
def explain(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "110")
    return lambda name: (main(["explain", str(name), "--examples", "3"]), *capsys.readouterr())


def test_a_theorem(explain):
    status, out, _ = explain("stretch_le_sigma1")
    assert status == 0
    for part in (
        "Claim",
        "Proof",
        "25 ≤ 32",
        "16 ≠ 25",
        "def stretch_le_sigma1",
        "mpmath",
        "Leads to: ",
    ):
        assert part in out
    assert "`" not in out
    assert "not proved" not in out


def test_a_wrong_formula_has_the_cross_and_the_true_step_a_tick(explain):
    out = explain("ky_fan")[1]
    assert re.search(
        r"✓ tr UᵀSU ≤ .*: +468 ≤ 468\s+✗ with sum\(lam\[-2:]\) as its right side: +468 ≰ 180", out
    )


def test_each_step_is_marked_and_the_assumptions_are_listed(explain):
    out = " ".join(explain("davis_kahan")[1].split())
    assert "Its steps: 4 proved, 1 not proved." in out
    assert "proved δ²‖sin Θ‖_F² ≤ ‖R‖_F² proved turning" in out
    assert "not proved δ‖sin Θ‖ ≤ ‖R‖ Only sampled: `norm` is not algebra (line" in out
    assert re.search("Assumed: .*UᵀU = I; δ > 0; λ descends; .* Defined: M = identity", out)
    assert "On paper: The bound in the 2-norm." in out


def test_the_spectral_theorem_is_not_shown_as_proved_from_itself(explain):
    out = " ".join(explain("orthonormal_eigenbasis")[1].split())
    for step in "SQ = QΛ", "QᵀQ = I", "S = QΛQᵀ":
        assert f"assumed {step}" in out
    assert "never proves the spectral theorem" in out


def test_a_false_equation_shows_what_is_left_over(explain, tmp_path):
    text = demonstrations.FIRST_THEOREM.read_text(encoding="utf-8")
    (tmp_path / "slip.py").write_text(text.replace("sum(lam), trace", "lam[0], trace"), encoding="utf-8")
    status, out, _ = explain(tmp_path / "slip.py")
    assert status == 1
    assert re.search(r"not proved +Σ λᵢ = tr S\s+Only sampled: .*\s+Left over: .*lam\[0]", out)


OVERFLOWING = """from theorems import given
from theorems.kit import equal, theorem
from theorems.notation import identity

@theorem(x=given.vector())
def overflowing(x):
    yield equal("it wraps round", identity(len(x))[0, 0] * 2**62 * 4, 2**64, 1)
"""


def test_a_step_that_failed_is_not_shown_as_proved(explain, tmp_path):
    (tmp_path / "overflowing.py").write_text(OVERFLOWING, encoding="utf-8")
    status, out, _ = explain(tmp_path / "overflowing.py")
    assert status == 1
    assert "Its steps: 1 not proved." in out


def test_a_pitfall(explain):
    status, out, _ = explain("absolute_is_not_square")
    assert status == 0
    for part in "Tempting", "Repair", "11/10 ≰ 1", "refuted", "projection_is_variance":
        assert part in out


def test_a_false_theorem_fails_and_its_text_stays_text(explain, false_theorem):
    status, out, _ = explain(false_theorem)
    assert status == 1
    assert "FAILED in float64" in out
    assert "[red]small[/red]" in out
    assert "\x1b" not in out


def test_a_misspelt_name(explain):
    status, _, err = explain("weil")
    assert status == 2
    assert "weyl" in err


def test_only_the_site_needs_the_extra(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["jinja2", "latex2mathml", "markupsafe", "matplotlib"]))
from theorems.__main__ import main
sys.exit(main(["explain", "dropping_the_divisor"]) or main(["exercises", "work"]) or main(["book", "site"]))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2
    assert "[book]" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["work"]
