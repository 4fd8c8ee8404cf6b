import re
import unicodedata
from collections import Counter
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree

import pytest

from theorems.book import latex, prose, typeset
from theorems.book.page import symbol


def formulas(page):
    lines = [page.claim.idea, *(witness.why for witness in page.witnesses)]
    lines += [line.name for line in page.example.lines] if page.example else []
    for block in (block for text in page.sections.values() for block in prose.blocks(text)):
        if block.is_display:
            yield block.text, True
        else:
            lines.append(block.text)
    yield from ((span.text, False) for line in lines for span in prose.spans(line) if span.is_formula)


def symbols(text):
    """All but what typesetting may add or drop: spaces, round brackets, slashes and roots."""
    alike = str.maketrans("∑⋯⋅-∣∥", "Σ…·−|‖", " \xa0()/√_")
    return Counter(unicodedata.normalize("NFKC", text.translate(alike)))


def test_every_formula_of_every_module_is_typeset_and_loses_no_symbol(book):
    found = {formula for page in book.values() for formula in formulas(page)}
    assert len(found) > 500
    for text, display in found:
        html = str(typeset.formula(text, display))
        assert "<math" in html, text
        ElementTree.fromstring(f"<p>{html.replace('<wbr>', '')}</p>")
        assert symbols(unescape(re.sub("<[^>]*>", "", html))) == symbols(text), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("σₖ₊₁²", r"σ_{k\text{+}1}^{2}"),
        ("2⁻⁵⁶", r"2^{\text{−}56}"),
        ("‖E‖_F", r"{\Vert{E}\Vert}_{\text{F}}"),
        ("|a||b|", r"{\vert{a}\vert}{\vert{b}\vert}"),
        ("Σᵢ xᵢ", r"\sum_{i}x_{i}"),
        ("UΣVᵀ", r"U\mathrm{Σ}V^{\text{T}}"),
        ("Σ₂ = −B", r"\mathrm{Σ}_{2}={-B}"),
        ("2sin²θ", r"2\,\text{sin}^{2}\,θ"),
        ("√k‖E‖", r"\sqrt{k}{\Vert{E}\Vert}"),
        ("1 − (a + b)c/(n − 1)", r"1-\frac{{({a+b})}c}{n-1}"),
        ("(1/n) x", r"{\left({\frac{1}{n}}\right)}\:x"),
        ("a/b + c/d²", r"\frac{a}{b}+\frac{c}{d^{2}}"),
        ("u + tr", "u+tr"),
        ("tr = tr S", r"tr=\text{tr}\:S"),
        ("x̂", r"\hat{x}"),
    ],
)
def test_translation(text, expected):
    assert "".join(latex.pieces(text, display=True)).replace(" ", "") == expected


@pytest.mark.parametrize("text", ["(a", "a)", "²", "√", r"\href{a}{b}", "a & b", "np.linalg", "‖x"])
def test_what_is_not_a_formula_is_set_as_code(text):
    assert typeset.formula(text).startswith("<code")


@pytest.mark.parametrize(
    "marked",
    [
        "`A` must be real: the column `(1, i)` stretches by `√2`, though `AᵀA = 0`.",
        "A singular value is not a PCA, as Ky Fan knew in 1949.",
        "the Hessian is `2(S − λ₁I)`",
        "`Sv` is perpendicular to `u`",
        "`mean |x·w| ≤ mean |x·u|`",
        "the mean of the 2-norms is `a + 1`",
    ],
)
def test_unmarked_formulas_are_told_from_words(marked):
    spans = prose.spans(marked.replace("`", ""))
    assert "".join(f"`{span.text}`" if span.is_formula else span.text for span in spans) == marked


@pytest.mark.parametrize(
    ("side", "text"),
    [
        (Fraction(-3, 5), "−35"),
        ([1j, -1j, 2 + 1j, 2 + 0j], "(i,−i,2+i,2)"),
        (2**55 - 2, "255−2"),
        (True, "1"),
        (([1, 2], 3), "[[1,2],3]"),
        ([[[1], [2]]], "[[[1],[2]]]"),
        ("<b>", "<b>"),
    ],
)
def test_exact_values(side, text):
    assert typeset.value(side).striptags().replace(" ", "") == text


def test_names_of_arguments():
    assert [symbol(name) for name in ("lam", "Theta", "R1", "gap")] == ["λ", "Θ", "R₁", None]
