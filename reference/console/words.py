"""A command line as its words, and back, for POSIX and for Windows."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence


def split_command(line: str) -> list[str]:
    r"""Quotes group words. A backslash escapes only a space or a quote, so C:\R\bin\Rscript.exe is kept."""
    stand_in = "\0"  # no command line can hold it
    words = shlex.split(re.sub(r"""\\(?![ "'])""", stand_in, line))
    return [word.replace(stand_in, "\\") for word in words]


def join_command(words: Sequence[str]) -> str:
    """A line to paste into this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
