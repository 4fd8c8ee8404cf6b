import pytest

from theorems import kit
from theorems.book.page import pages

FALSE_THEOREM = '''"""Every vector is <b>short</b> & [red]small[/red] <script>alert(1)</script>.

Claim.  `‖x‖² ≤ 0`, and `<img src=x onerror=alert(2)>`, and `\\\\href{javascript:a}{b}` \\x1b[2J.

    x < </math><script>alert(3)</script>
"""
from theorems import given
from theorems.kit import at_most, theorem

@theorem(uses=["weyl"], x=given.vector())
def short(x):
    yield at_most("<i>‖x‖² ≤ 0</i>", x @ x, 0, x @ x)

short.example(x=[0, 0])
short.fails("<script>alert(4)</script>", at="no such step", x=[1, 0])
'''


@pytest.fixture(scope="session")
def book():
    return pages(kit.discover())


@pytest.fixture
def false_theorem(tmp_path):
    path = tmp_path / "short #1.py"
    path.write_text(FALSE_THEOREM, encoding="utf-8")
    return path
