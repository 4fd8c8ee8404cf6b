import re
import unicodedata
from collections import Counter
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree

import pytest

from theorems import kit
from theorems.book import citations, latex, prose, typeset
from theorems.book.page import pages, symbol


def formulas(page):
    lines = [page.title, page.on_paper, *page.symbols.values(), *(witness.why for witness in page.witnesses)]
    yield from ((line.name, False) for line in page.example.lines if latex.is_relation(line.name))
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


def test_only_backticks_mark_a_formula_among_words():
    spans = prose.spans("A matrix `A` has x = 1, and one ` is left")
    assert [(span.text, span.is_formula) for span in spans] == [
        ("A matrix ", False),
        ("A", True),
        (" has x = 1, and one ` is left", False),
    ]


@pytest.mark.parametrize("name", ["tr S ≤ dλ₁", "δ²sin²θ ≤ ‖r‖²", "mean |p| = 1"])
def test_a_step_with_no_words_is_a_formula(name):
    assert typeset.statement(name) == typeset.formula(name)


@pytest.mark.parametrize(
    ("name", "html"),
    [
        ("the cost is tr WᵀBW", "the cost is tr W<sup>T</sup>BW"),
        ("q_d attains ‖E‖_F", "q<sub>d</sub> attains ‖E‖<sub>F</sub>"),
        ("as in ky_fan, x <b>", "as in ky_fan, x &lt;b&gt;"),
        ("x < (y", "x &lt; (y"),
    ],
)
def test_any_other_step_is_words(name, html):
    assert typeset.statement(name) == html


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("by Ky Fan's theorem for pencils, and Ky Fan's own", ["ky_fan_for_pencils", "ky_fan"]),
        ("Davis and Kahan, then Kahan alone", ["davis_kahan", "kahan_residual_bound"]),
        ("the spectral theorem, and retained_ratio", ["orthonormal_eigenbasis", "retained_ratio"]),
        ("Weyl is this page, and invariances <b> is a word", []),
    ],
)
def test_citations_become_links(book, text, cited):
    html = citations.linker(book, "weyl", str)(text)
    assert re.findall('href="(.*?)"', html) == cited
    assert html.striptags() == text


def test_each_textbook_name_has_its_page(book):
    assert citations.KNOWN_AS.keys() <= book.keys()
    assert citations.linker([], "", str)("Weyl <b>") == "Weyl &lt;b&gt;"


@pytest.mark.parametrize(
    ("side", "text"),
    [
        (Fraction(-3, 5), "−35"),
        ([1j, -1j, 2 + 1j, 2 + 0j], "(i,−i,2+i,2)"),
        (2**55 - 2, "255−2"),
        (True, "true"),
        (([1, 2], 3), "[[1,2],3]"),
        ([[[1], [2]]], "[[[1],[2]]]"),
        ("<b>", "<b>"),
    ],
)
def test_exact_values(side, text):
    assert typeset.value(side).striptags().replace(" ", "") == text


def test_names_of_arguments():
    assert [symbol(name) for name in ("lam", "Theta", "R1", "gap")] == ["λ", "Θ", "R₁", None]


def test_an_example_shows_no_name_that_only_the_code_has(book):
    assert book["transfer_components"].symbols["sources"] == "`n₁`"
    assert book["rounding_of_dot_products"].symbols["computed"] == "`fl(x·y)`"
    for page in book.values():
        shown = [page.symbols[name] for each in (page.example, *page.witnesses) for name in each.values]
        words = [called for called in shown if "`" not in called]
        assert [word for word in words if word.removesuffix("s") not in page.claim.text] == [], page.name


def test_a_letter_has_one_meaning_among_the_assumptions():
    [page] = pages([kit.find("invariances")]).values()
    assert "λ is λ′/(n − 1)" in page.assumptions
