"""The names by which textbooks know the theorems, and the links that they become in a proof."""

import re
from collections.abc import Callable, Collection

from markupsafe import Markup, escape

KNOWN_AS = {
    "orthonormal_eigenbasis": "Spectral theorem",
    "ky_fan": "Ky Fan",
    "eckart_young": "Eckart–Young",
    "courant_fischer": "Courant–Fischer",
    "weyl": "Weyl",
    "kahan_residual_bound": "Kahan",
    "ostrowski": "Ostrowski",
    "davis_kahan": "Davis–Kahan",
    "yu_wang_samworth": "Yu–Wang–Samworth",
    "wedin": "Wedin",
    "ky_fan_for_pencils": "Ky Fan for pencils",
    "least_cost_for_pencils": "Least cost for a pencil",
}


def linker(names: Collection[str], here: str, href: Callable[[str], str]) -> Callable[[str], Markup]:
    """A function that escapes words, and links those that cite one of these pages, other than `here`.

    A page is cited by what it is known as, or by its module's name if that cannot be taken for a word.
    """
    cited = {re.escape(name): name for name in names if "_" in name}
    cited |= {_spellings(KNOWN_AS[name]): name for name in names if name in KNOWN_AS}
    patterns = sorted(cited, key=len, reverse=True)  # so that "Ky Fan" does not hide "Ky Fan for pencils"
    citation = re.compile(rf"\b({'|'.join(patterns)})\b", re.IGNORECASE) if patterns else None

    def link(words: str) -> Markup:
        name = next(cited[pattern] for pattern in patterns if re.fullmatch(pattern, words, re.IGNORECASE))
        return escape(words) if name == here else Markup('<a href="{}">{}</a>').format(href(name), words)

    def linked(text: str) -> Markup:
        parts = citation.split(text) if citation else [text]
        return Markup().join(link(part) if i % 2 else part for i, part in enumerate(parts))

    return linked


def _spellings(known_as: str) -> str:
    """A pattern that also finds "Davis and Kahan", and "Ky Fan's theorem for pencils"."""
    return known_as.replace("–", "(?:–|-|, | and )").replace(" for ", "(?:'s theorem)? for ")
