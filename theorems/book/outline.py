"""Arrange the theorems into the parts of the argument, and each part into the rows of the map.

A part runs, in reading order, from the theorem that opens it to the one that opens the next. A theorem that
is in no chapter's `ORDER` joins a last part. The rows, like the arrows, come from what each theorem uses.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from graphlib import CycleError, TopologicalSorter
from statistics import fmean

from theorems import consequences, derivation
from theorems.book.page import Page

# Each band of the map, with its parts side by side: the theorem that opens a part, its title, and its aim.
_BANDS = (
    [("centring_is_optimal", "The problem", "Fit a line or a plane to a cloud of points.")],
    [("projection_is_quadratic_form", "The quadratic form", "Put all the data into one matrix, S.")],
    [
        ("lagrange_stationarity", "The Lagrange route", "Maximise uᵀSu by calculus."),
        ("objective_is_squared_norm", "The SVD route", "Find what Xᵀ stretches most."),
    ],
    [("methods_agree", "Where they meet", "One answer, and how much of the data it keeps.")],
    [("invariances", "What follows", "Why the answer is the best.")],
    [("variances_under_each_divisor", "The outputs", "What each number that a PCA returns must be.")],
    [("courant_fischer", "Errors in the variances", "How far an error can move an eigenvalue.")],
    [("davis_kahan", "Errors in the axes", "How far it can turn an eigenvector.")],
    [("rounding_of_dot_products", "Rounding", "How large a computer's errors are.")],
    [("ky_fan_for_pencils", "Beyond PCA", "The same argument, for a pair of quadratic forms.")],
)
_WIDEST_ROW = 4


@dataclass(eq=False)
class Part:
    title: str
    aim: str
    pages: list[Page] = field(default_factory=list)
    rows: list[list[Page]] = field(default_factory=list)


def bands(book: Mapping[str, Page]) -> list[list[Part]]:
    """The parts that have a theorem in this book."""
    opened = {opener: Part(title, aim) for band in _BANDS for opener, title, aim in band}
    layout = [[opened[opener] for opener, _, _ in band] for band in _BANDS]
    others = Part("Further theorems", "Added to the argument above.")
    part = layout[0][0]
    for page in book.values():
        if not page.is_pitfall:
            part = opened.get(page.name, part)
            (part if page.name in (*derivation.ORDER, *consequences.ORDER) else others).pages.append(page)
    layout = [kept for band in [*layout, [others]] if (kept := [part for part in band if part.pages])]
    order = _uses_first(book)
    across: dict[str, float] = {}
    for band in layout:
        _arrange(band, order)
        _untangle(band, across)
    return layout


def arrows(layout: list[list[Part]]) -> list[tuple[str, str, bool]]:
    """Each use of one theorem by another, and whether other uses within their two parts already imply it."""
    home = {page.name: part for band in layout for part in band for page in part.pages}
    book = {page.name: page for part in home.values() for page in part.pages}

    @cache
    def ancestors(name: str) -> frozenset[str]:
        used = [other for other in book[name].rests_on if other in book]
        return frozenset(used).union(*map(ancestors, used))

    def is_implied(used: str, user: str) -> bool:
        nearby = [other for other in book[user].rests_on if home.get(other) in (home[used], home[user])]
        return any(used in ancestors(other) for other in nearby)

    return [
        (used, user, is_implied(used, user)) for user in book for used in book[user].rests_on if used in book
    ]


def _uses_first(book: Mapping[str, Page]) -> list[str]:
    try:
        return list(TopologicalSorter({name: page.rests_on for name, page in book.items()}).static_order())
    except CycleError as error:
        raise ValueError(f"the argument is circular: {' is used by '.join(error.args[1])}") from None


def _arrange(band: list[Part], order: list[str]) -> None:
    """A theorem goes below what it uses in its own part, and never above what it uses in the next."""
    home = {page.name: part for part in band for page in part.pages}
    pages = {page.name: page for part in band for page in part.pages}
    depth: dict[str, int] = {}
    for name in filter(home.__contains__, order):
        used = [other for other in pages[name].rests_on if other in home]
        row = max((depth[other] + (home[other] is home[name]) for other in used), default=0)
        while sum(depth[other] == row for other in depth if home[other] is home[name]) == _WIDEST_ROW:
            row += 1
        depth[name] = row
    for part in band:
        rows = range(max(depth.values()) + 1)
        part.rows = [[page for page in part.pages if depth[page.name] == row] for row in rows]
        if len(band) == 1 and len(part.pages) == len(rows) < _WIDEST_ROW:  # a short chain reads left to right
            part.rows = [[row[0] for row in part.rows]]


def _untangle(band: list[Part], across: dict[str, float]) -> None:
    """Order each row by where the theorems that it uses lie across the map, from 0 at the left to 1."""

    def pull(page: Page) -> float:
        return fmean([across[used] for used in page.rests_on if used in across] or [0.5])

    for column, part in enumerate(band):
        for row in part.rows:
            if not any(used == other.name for page in row for used in page.rests_on for other in row):
                row.sort(key=pull)
            across |= {page.name: (column + (i + 0.5) / len(row)) / len(band) for i, page in enumerate(row)}
