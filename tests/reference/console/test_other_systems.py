"""What differs on Windows and macOS, by simulation."""

import errno
import io
import sys

import pytest

from reference.console import exits
from reference.console.inputs import rereadable
from reference.console.words import join_command, split_command
from reference.spelling import for_stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\R\bin\Rscript.exe pca.R", [r"C:\R\bin\Rscript.exe", "pca.R"]),
        (r'"C:\Program Files\R\Rscript.exe" \\host\a.R', [r"C:\Program Files\R\Rscript.exe", r"\\host\a.R"]),
        (r"""./my\ pca 'a\n b' "say \"x\"" """, ["./my pca", r"a\n b", 'say "x"']),
    ],
)
def test_a_command_keeps_the_backslashes_of_its_paths(line, words):
    assert split_command(line) == words


def test_a_command_is_quoted_for_the_system(monkeypatch):
    words = [r"C:\My Python\python.exe", "a[b]"]
    monkeypatch.setattr(sys, "platform", "linux")
    assert join_command(words) == r"'C:\My Python\python.exe' 'a[b]'"
    monkeypatch.setattr(sys, "platform", "win32")
    assert join_command(words) == r'"C:\My Python\python.exe" a[b]'


@pytest.mark.parametrize(
    ("encoding", "text", "spelled"),
    [
        ("utf-8", "‖Ax‖² ≤ σ₁²", "‖Ax‖² ≤ σ₁²"),
        ("cp1252", "‖Ax‖² ≤ σ₁² × é", "||Ax||² <= sigma_1² × é"),
        ("cp1252", "A⁻¹ = Σ λᵢqᵢqᵢᵀ − λₖ₊₁", "A^-1 = Sigma lambda_i q_i q_i^T - lambda_k+1"),
        ("ascii", "ε·‖mean‖², 重さ", r"epsilon*||mean||^2, \u91cd\u3055"),
        ("cp1252", "⟨x, y⟩ ≰ 1 in ℝ", "<x, y> not <= 1 in R"),
        ("cp932", "σ ≤ 重さ", "σ <= 重さ"),
    ],
)
def test_symbols_that_the_output_lacks_are_spelled_out(monkeypatch, encoding, text, spelled):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", output)
    assert for_stdout(text) == spelled
    assert exits.exit_status(lambda: print(text, end="") or 0) == 0
    assert output.buffer.getvalue().decode(encoding) == spelled


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/fd")
def test_a_descriptor_is_read_only_once(tmp_path):
    """On macOS, opening /dev/fd/N again goes on from where the last reading stopped."""
    (tmp_path / "data").write_bytes(b"1,2")
    with (tmp_path / "data").open("rb") as file, rereadable(f"/dev/fd/{file.fileno()}") as path:
        assert path.read_bytes() == b"1,2"
        assert not path.samefile(tmp_path / "data")


def test_a_closed_pipe_on_windows(monkeypatch, tmp_path):
    def write_to_it():
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("w") as output:
        monkeypatch.setattr(sys, "stdout", output)
        monkeypatch.setattr(sys, "platform", "win32")
        assert exits.exit_status(write_to_it) == 141
