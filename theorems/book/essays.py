"""The chapters that are written in Markdown.

In them `$…$` is a formula, in the Unicode of the docstrings. A fenced block of the language `insert` names
something that the build computes or reads from the package, so that no result is typed in by hand.
"""

import re
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from theorems.book import demonstrations, typeset
from theorems.exercises.catalogue import EXERCISES

TITLES = {"notation": "Before you start", "proof-by-test": "Proof by test", "exercises": "Exercises"}
CHAPTERS = Path(__file__).parent / "chapters"


def text_of(name: str) -> str:
    return (CHAPTERS / f"{name}.md").read_text(encoding="utf-8")


def render(name: str, figures: Markup, pages: Container[str]) -> Markup:
    """A link to a page that is not in this book is left as plain text."""
    inserts: dict[str, Callable[[], str]] = {
        "figures": lambda: figures,
        "set-up": lambda: render("set-up", figures, pages),
        "ladder": lambda: _markdown(demonstrations.ladder()),
        "shrinking": lambda: _markdown(demonstrations.shrinking()),
        "allowance": lambda: _markdown(demonstrations.allowance()),
        "first theorem": lambda: typeset.code(demonstrations.FIRST_THEOREM.read_text(encoding="utf-8")),
        "first run": lambda: typeset.code(demonstrations.first_run(), "text"),
        "exercises": lambda: _markdown("\n".join(f"1. `{e.name}.py`  \n{e.task}" for e in EXERCISES)),
    }

    def fence(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
        """A plain str: markdown-it 3 adds it to what came before, which a Markup would escape."""
        content, language = tokens[i].content, tokens[i].info
        if language == "insert":
            return str(inserts[content.strip()]())
        return str(typeset.commands(content) if language == "sh" else typeset.code(content, language))

    def link(found: re.Match[str]) -> str:
        return found[0] if found[2] in pages or found[2] in ("index", *TITLES) else found[1]

    return _markdown(re.sub(r"\[([^]]+)]\(([\w-]+)\.html\)", link, text_of(name)), fence=fence)


def _markdown(text: str, **rules: Callable[..., str]) -> Markup:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    for name, rule in {"text": _text, "heading_open": _heading, **rules}.items():
        parser.add_render_rule(name, rule)
    return Markup(parser.render(text))


def _heading(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    anchor = "-".join(re.findall(r"\w+", tokens[i + 1].content.lower()))
    return f'<{tokens[i].tag} id="{anchor}">'


def _text(_: Any, tokens: Sequence[Token], i: int, *__: Any) -> str:
    parts = re.split(r"(\$[^$]+\$\S*)", tokens[i].content)
    return "".join(
        typeset.line(part.replace("$", "`")) if j % 2 else escape(part) for j, part in enumerate(parts)
    )
