"""Words, formulas, exact numbers and code, as HTML. Whatever is not a formula is escaped."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from reference.arithmetic import Array
from theorems.book import latex, prose
from theorems.kit import shown

_SCRIPT = re.compile(rf"(?P<sub>{latex.SUBSCRIPT})|(?P<sup>{latex.SUPERSCRIPT})")
_LONG_NUMBER = 2**24  # from here on, a reader no longer knows a power of two by its digits
_BESIDE = 100


@cache
def formula(text: str, display: bool = False) -> Markup:
    """MathML, in pieces between which a line may break. What is not a formula is set as code.

    A display breaks between its clauses, which a wide gap parts, before it breaks within one.
    """
    body = text.rstrip(".,;:") if display else text
    try:
        pieces = latex.pieces(body, display)
    except latex.NotAFormula:
        return Markup('<code class="verbatim">{}</code>').format(text)
    clauses: list[list[Markup]] = [[]]
    for i, piece in enumerate(pieces, 1):
        punctuation = text[len(body) :] if i == len(pieces) else ""
        clauses[-1].append(_span("piece", _math(piece, display) + punctuation))
        if piece.endswith(latex.GAP):
            clauses.append([])
    if display:
        return Markup().join(_span("clause", Markup().join(clause)) for clause in clauses)
    return Markup("<wbr>").join(piece for clause in clauses for piece in clause)


def line(text: str, words: Callable[[str], Markup] = escape) -> Markup:
    """A sentence, whose words are set by `words`. Punctuation stays on the line of the formula before it."""
    html = Markup()
    for span in prose.spans(text):
        if span.is_formula:
            html += formula(span.text)
        elif html.endswith("</span>") and (tail := re.match(r"\S+", span.text)):
            html = html.removesuffix("</span>") + tail[0] + Markup("</span>") + words(span.text[tail.end() :])
        else:
            html += words(span.text)
    return html


def statement(text: str) -> Markup:
    """The name of a step, or an assumption. These have no backticks: each is one formula, or else words."""
    return formula(text) if latex.is_relation(text) else line(text, _with_scripts)


def _with_scripts(text: str) -> Markup:
    """The book's font lacks most of Unicode's raised and lowered letters, so they are set as scripts."""

    def script(found: re.Match[str]) -> str:
        return f"<{found.lastgroup}>{latex.plain_script(found[0])}</{found.lastgroup}>"

    return Markup(_SCRIPT.sub(script, str(escape(text))))


def paragraphs(text: str, words: Callable[[str], Markup] = escape) -> Markup:
    return Markup("\n").join(
        Markup('<div class="display">{}</div>').format(formula(block.text, display=True))
        if block.is_display
        else Markup("<p>{}</p>").format(line(block.text, words))
        for block in prose.blocks(text)
    )


def value(side: Any) -> Markup:
    """An exact number, a vector as a list in round brackets, or a matrix. Anything else is set as code."""
    try:
        return _array(np.asarray(side, dtype=object))
    except (TypeError, ValueError, OverflowError):
        return Markup("<code>{}</code>").format(shown(side))


def _array(entries: Array) -> Markup:
    if entries.ndim > 2:
        raise TypeError("it is not a number, a vector or a matrix")
    if entries.ndim == 2 and entries.size > 1:
        rows = r" \\ ".join(" & ".join(map(_number, row)) for row in entries)
        # The style sheet draws the brackets, for a browser stretches them only if it has a mathematics font.
        return _span("matrix", _math(rf"\begin{{matrix}}{rows}\end{{matrix}}"))
    numbers = [_number(entry) for entry in entries.flat]
    if len(numbers) == 1:
        return _math(numbers[0])
    return Markup("<span>({})</span>").format(Markup(", ").join(map(_math, numbers)))


def code(source: str, language: str = "python") -> Markup:
    """Each line states its indent, so that a narrow page can fold it under its own start."""
    coloured = highlight(source, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    lines = []
    for html in coloured.removesuffix("\n").split("\n"):
        indent = len(html) - len(html.lstrip(" "))
        lines.append(f'<span class="line" style="--indent: {indent}">{html}\n</span>')
    return Markup(f'<div class="code {language}"><pre>{"".join(lines)}</pre></div>')


def commands(source: str) -> Markup:
    """Lines for a shell. Each gets a button that copies it."""
    return Markup("\n").join(
        map(Markup('<div class="command"><code>{}</code></div>').format, source.splitlines())
    )


def _span(kind: str, html: Markup) -> Markup:
    return Markup('<span class="{}">{}</span>').format(kind, html)


@cache
def _math(source: str, display: bool = False) -> Markup:
    # A browser takes <mtext> for blank space, and then gives no room to the operator between two words.
    mathml = re.sub("<mtext>([A-Za-z]{2,})</mtext>", r'<mi class="word">\1</mi>', convert(source))
    return Markup(mathml.replace('display="inline"', 'displaystyle="true"') if display else mathml)


def _number(entry: Any) -> str:
    if entry is None:
        return r"\text{undefined}"
    if isinstance(entry, bool | np.bool_):
        return r"\text{true}" if entry else r"\text{false}"
    if isinstance(entry, complex):
        written = shown(entry.real) if not entry.imag else shown(entry)
        return "{" + re.sub(r"(?<!\d)1i", "i", re.sub(r"^-?0(\+|(?=-))", "", written)) + "}"
    number = Fraction(int(entry) if isinstance(entry, np.integer) else entry)
    size = _whole(abs(number.numerator))
    if number.denominator > 1:
        size = rf"\frac{{{size}}}{{{_whole(number.denominator)}}}"
    return f"{{-{size}}}" if number < 0 else f"{{{size}}}"


def _whole(n: int) -> str:
    """A long number that lies beside a power of two is written as such, for that is why it was chosen."""
    power = (n + n // 2).bit_length() - 1
    if n >= _LONG_NUMBER and abs(rest := n - 2**power) < _BESIDE:
        return f"2^{{{power}}}" + (f"{rest:+}" if rest else "")
    return str(n)
