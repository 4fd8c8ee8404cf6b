"""Arrange the theorems into the parts of the argument, and each part into the rows of the map.

A part runs, in reading order, from the theorem that opens it to the one that opens the next. A theorem that
is in no chapter's `ORDER` joins a last part. The cards stay in reading order, and what each uses decides
where a row ends.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from graphlib import CycleError, TopologicalSorter

from theorems import consequences, derivation
from theorems.book.page import Page

# Each band of the map, with its parts side by side: the theorem that opens a part, its title, and its aim.
_BANDS = (
    [("centring_is_optimal", "The problem", "Fit a line or a plane to a cloud of points.")],
    [("projection_is_quadratic_form", "The quadratic form", "Put all the data into one matrix, `S`.")],
    [
        ("lagrange_stationarity", "The Lagrange route", "Maximise `uᵀSu` by calculus."),
        ("objective_is_squared_norm", "The SVD route", "Find what `Xᵀ` stretches most."),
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
    _refuse_circles(book)
    for band in layout:
        _arrange(band)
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


def _refuse_circles(book: Mapping[str, Page]) -> None:
    try:
        TopologicalSorter({name: page.rests_on for name, page in book.items()}).prepare()
    except CycleError as error:
        raise ValueError(f"the argument is circular: {' is used by '.join(error.args[1])}") from None


def _arrange(band: list[Part]) -> None:
    """Fill the rows of parts that stand side by side, and give them all as many rows."""
    widest = _WIDEST_ROW // len(band)
    row_of: dict[str, int] = {}
    for part in band:
        part.rows = [[]]
        for page in part.pages:
            row = part.rows[-1]
            # Within a row, an arrow can come only from the neighbour.
            if len(row) == widest or any(earlier.name in page.rests_on for earlier in row[:-1]):
                part.rows.append([])
            while len(part.rows) <= max((row_of.get(used, 0) for used in page.rests_on), default=0):
                part.rows.append([])  # no card stands above one that it uses in the part beside it
            part.rows[-1].append(page)
            row_of[page.name] = len(part.rows) - 1
    height = max(len(part.rows) for part in band)
    for part in band:
        part.rows += [[] for _ in range(height - len(part.rows))]
