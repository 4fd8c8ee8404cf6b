"""How people write a number in a cell, and how they write that there is none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

_MARKS = "", "-", "--", "–", "—", ".", "?", "<NA>", "#N/A", "#NA", "\\N"
_WORDS = "na", "n/a", "n.a.", "NaN", "-nan", "null", "none", "missing"
MISSING = frozenset(
    spelling for word in _MARKS + _WORDS for spelling in (word, word.lower(), word.upper(), word.title())
)

# A number in anyone's notation. Arrow matches this too, and there \d is ASCII.
_SPACES = "'’ \u00a0\u2009\u202f"
NUMBER = (
    rf"[-+−]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+|[1-9]\d{{0,2}}(?:[.,{_SPACES}]\d{{3}})+(?:[.,]\d+)?)"
    r"(?:[eE][-+−]?\d+|[dD][-+]\d+)?|[-+−]?(?:[iI]nf(?:inity)?|INF|∞)"
)
_NUMBER, _COUNT = re.compile(NUMBER), re.compile(r"\d{1,18}")
_QUANTITY = re.compile(r"([^\w#]{0,3}|R\$ ?|(?:USD|EUR|GBP|CHF) ?)(?:\d[\d.,' ]*)?\d([^\d]{0,12}[23]?)")
_MONTH = re.compile(r"\d\W*(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def counts_rows(column: list[str]) -> bool:
    """Whether the cells are whole numbers that rise by one."""
    return all(map(_COUNT.fullmatch, column)) and all(int(b) == int(a) + 1 for a, b in pairwise(column))


def unit_of(cell: str) -> str | None:
    """What stands beside the number in a cell such as '39.1 mm', '$5' or '45%'."""
    match = None if _MONTH.search(cell) else _QUANTITY.fullmatch(cell.lstrip("-+−"))
    return (match[1] + match[2]).strip(" -") or None if match else None


def roughly(cell: str) -> float:
    """The size of a number whose notation is not yet known."""
    try:
        return float(cell)
    except ValueError:
        return float(next(filter(None, (way.plain(cell) for way in _WAYS[::-1])), "nan"))


@dataclass(frozen=True)
class Notation:
    """A decimal mark, and whether the other mark may group thousands. Spaces and apostrophes always may."""

    mark: str
    grouped: bool = False

    @property
    def simple(self) -> str:
        """A pattern for the numbers that need no more than their mark changed."""
        return rf"^[-+]?(?:[0-9]+[{self.mark}]?[0-9]*|[{self.mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,9}})?$"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        groupers = _SPACES + (".,".replace(self.mark, "") if self.grouped else "")
        whole = rf"\d*|[1-9]\d{{0,2}}(?P<by>[{groupers}])\d{{3}}(?:(?P=by)\d{{3}})*"
        return re.compile(
            rf"(?P<sign>[-+]?)(?P<whole>{whole})(?:[{self.mark}](?P<part>\d*))?(?:[eEdD](?P<power>[-+]?\d{{1,9}}))?"
        )

    def reads(self, cell: str) -> re.Match[str] | None:
        return self._pattern.fullmatch(cell.replace("−", "-")) if is_number(cell) else None

    def plain(self, cell: str) -> str | None:
        """The number as a program would write it, or None if it is not a finite number in this notation."""
        if not (match := self.reads(cell)):
            return None
        whole = match["whole"].replace(match["by"] or "_", "")
        return str(Decimal(f"{match['sign']}{whole}.{match['part'] or ''}e{match['power'] or 0}"))


_WAYS = Notation(".", grouped=True), Notation(",", grouped=True)


def notation_of(cells: Iterable[tuple[str, str]], delimiter: str | None, decimal: str | None) -> Notation:
    """The notation of a table's numbers, each given with its place. 1,234 alone does not decide it."""
    if decimal:
        return Notation(decimal, grouped=True)
    votes, grouped, doubtful = {".": 0, ",": 0}, set[str](), dict[str, tuple[str, str]]()
    for cell, place in cells:
        marks = cell.count(".") + cell.count(",")
        fitting = [way.mark for way in _WAYS if marks and way.reads(cell)]
        if len(fitting) == 2:
            doubtful.setdefault("," if "," in cell else ".", (cell, place))
        elif fitting:
            votes[fitting[0]] += 1
            grouped |= set(fitting if marks > 1 else ())
    if any(votes.values()):
        mark = max(votes, key=votes.__getitem__)
        return Notation(mark, mark in grouped)
    usual = "," if delimiter == ";" else "."  # semicolons are what spreadsheets use beside decimal commas
    if unusual := doubtful.get(".,".replace(usual, "")):
        raise ValueError(f"{unusual[1]}: {ambiguity(unusual[0])}")
    return Notation(usual)


def ambiguity(cell: str) -> str:
    mark, other = (",", ".") if "," in cell else (".", ",")
    return (
        f"{cell!r} is ambiguous: give --decimal '{mark}' if '{mark}' is the decimal mark, "
        f"or --decimal '{other}' if it groups thousands"
    )
