"""Split the text of a module into paragraphs, displayed formulas, words and formulas among words.

A formula stands in backticks, or on an indented line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass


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


def spans(text: str) -> list[Span]:
    """The words and the formulas of a line, in order. Together they are the line, less its backticks."""
    parts = re.split(r"`([^`]+)`", text)
    return [Span(part, is_formula=i % 2 == 1) for i, part in enumerate(parts) if part]


def unmarked(text: str) -> str:
    return "".join(span.text for span in spans(text))
