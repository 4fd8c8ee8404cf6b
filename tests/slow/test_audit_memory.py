"""The climb sees the memory of a program that `fit` runs."""

import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not give a program's peak memory")
def test_the_memory_of_another_program_counts():
    script = """
import subprocess, sys
from reference.oracle.audit.climbing import Climb
climb = Climb(60)
with climb.measuring(1000):
    subprocess.run([sys.executable, "-c", "b'x' * 250_000_000"])
print(climb.obstacle(4000))
"""
    assert "GB" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
