"""Split the text of a module into paragraphs, displayed formulas, words and formulas among words.

In a docstring, a formula stands in backticks or on an indented line. The name of a step and the sentence of
a witness have no such marks, so their formulas are told from their words by their spelling. A wrong guess
changes only the typeface.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

_SYMBOL = re.compile(r"[\u0370-\u03ff\u1d2c-\u1d6a\u2070-\u209f\u2100-\u22ff²³¹ⱼ·×±‖⪯⪰=+|]|^[<>]$|\b\w_\w\b")
_SHORT_WORDS = "am an as at be by do go he if in is it me my no of on or so to up us we ky yu"
_ACRONYMS = re.compile("(BLAS|IEEE|LAPACK|PCA|PSD|SVD|TCA)s?")
_NEUTRAL = re.compile(r"[(\[]*[\d./…]+[)\]]*|tr|det|sin|cos|Var|max|min")
_OPERATOR = re.compile("[=≠≈<>≤≥⪯⪰+−⊥∈→·×]")
_VERBS = "and has is itself must need"  # after these, a leading A is the matrix and not the article


@dataclass(frozen=True)
class Span:
    text: str
    is_formula: bool = False


@dataclass(frozen=True)
class Block:
    text: str
    is_display: bool = False


def blocks(text: str) -> Iterator[Block]:
    """Each paragraph, rejoined into one line, and each indented line."""
    for paragraph in re.split(r"\n\s*\n", text):
        lines = [line for line in paragraph.splitlines() if line.strip()]
        if all(line.startswith("    ") for line in lines):
            yield from (Block(line.strip(), is_display=True) for line in lines)
        else:
            yield Block(" ".join(line.strip() for line in lines))


def spans(text: str) -> Iterator[Span]:
    """The words and the formulas of a line, in order. Together they are the line, less its backticks."""
    for i, part in enumerate(re.split(r"`([^`]+)`", text)):
        if i % 2:
            yield Span(part, is_formula=True)
            continue
        for is_formula, group in groupby(_unmarked(part), key=lambda span: span.is_formula):
            if joined := "".join(span.text for span in group):
                yield Span(joined, is_formula)


def _unmarked(text: str) -> Iterator[Span]:
    tokens, done, i = list(re.finditer(r"\S+", text)), 0, 0
    words = [token[0] for token in tokens]
    while i < len(words):
        end = _end_of_run(words, i)
        run = [j for j in range(i, end) if not _OPERATOR.fullmatch(words[j])]  # a dangling sign is a word
        if any(_is_mathematical(words, j) for j in range(i, end)) and run:
            start = tokens[run[0]].start()
            formula = _bare(text[start : tokens[run[-1]].end()])
            yield from (Span(text[done:start]), Span(formula, is_formula=True))
            done = start + len(formula)
        i = max(end, i + 1)
    yield Span(text[done:])


def _end_of_run(words: list[str], start: int) -> int:
    """A formula runs on until a word, or a punctuation mark, that is outside every bracket."""
    for i in range(start, len(words)):
        if not (
            _is_open(words[start:i]) or _is_mathematical(words, i) or _NEUTRAL.fullmatch(_bare(words[i]))
        ):
            return i
        if _bare(words[i]) != words[i] and not _is_open(words[start : i + 1]):
            return i + 1
    return len(words)


def _is_open(words: list[str]) -> bool:
    text = "".join(words)
    brackets = sum(map(text.count, "([")) - sum(map(text.count, ")]"))
    return brackets > 0 or text.count("‖") % 2 == 1 or text.count("|") % 2 == 1


def _is_mathematical(words: list[str], i: int) -> bool:
    word, before, after = _bare(words[i]), words[i - 1] if i else ".", "".join(words[i + 1 : i + 2])
    if word == "a":
        return bool(_OPERATOR.fullmatch(before) or _OPERATOR.fullmatch(after))
    if word == "A" and before[-1] in ".?!":
        return after in _VERBS.split() or bool(_OPERATOR.fullmatch(after))
    if word.lstrip("(") == "mean":
        return after[:1] in ("|", "(") or after.endswith("²")
    if re.fullmatch(r"\d*[A-Za-z]{1,2}|[A-Z]{3,}[a-z]?", word):
        return not (word.lower() in _SHORT_WORDS.split() or _ACRONYMS.fullmatch(word) or word == "tr")
    if re.search(r"-[a-z]{2}", word):
        return False
    return bool(
        _SYMBOL.search(word) or re.fullmatch(r"\w+\(\w\)?|\w/[A-Za-z]|[A-Za-z]/\d|\(\w{1,2}|\[\w]", word)
    )


def _bare(word: str) -> str:
    return word.rstrip(".,:;?!")
