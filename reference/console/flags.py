"""The flags that say how to read a table. Importing this is cheap, so that --help is quick."""

import argparse
import codecs
import csv
import re
from dataclasses import dataclass, fields

_DELIMITERS = {"tab": "\t", "\\t": "\t", "semicolon": ";", "comma": ",", "space": " "}


@dataclass(frozen=True)
class Reading:
    """What the user has said about a file. Whatever is left unsaid is read from the file itself."""

    columns: str | None = None
    exclude: str | None = None
    drop_incomplete: bool = False
    header: bool | None = None
    skip: tuple[range, ...] = ()
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
    keep_totals: bool = False
    transpose: bool = False

    @classmethod
    def of(cls, args: argparse.Namespace) -> "Reading":
        return cls(**{field.name: getattr(args, field.name) for field in fields(cls)})

    def skips(self, line: int) -> bool:
        return any(line in lines for lines in self.skip)

    def chosen(self, names: list[str]) -> list[int] | None:
        """The positions that --columns asks for, in its order."""
        return None if self.columns is None else _positions(self.columns, names, "--columns")

    def excluded(self, names: list[str]) -> set[int]:
        return set() if self.exclude is None else set(_positions(self.exclude, names, "--exclude"))


def add_table_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `Reading.of` collects."""
    add = parser.add_argument_group("reading the data").add_argument
    add("--columns", metavar="A,B", help="use these columns, by name or by position from 1 (2,5-7)")
    add("--exclude", metavar="A,B", help="leave these columns out")
    add("--drop-incomplete", action="store_true", help="drop the rows with a missing cell, and count them")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the table's first row holds names")
    add("--skip", type=_lines, default=(), metavar="LINES", help="ignore these lines, such as 1-3,45,90-")
    add("--delimiter", type=_delimiter, metavar="CHAR", help="a character, or tab, semicolon, comma, space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ','; the other may group thousands")
    add("--encoding", type=_encoding, default="utf-8", metavar="NAME", help="of a text file (default: UTF-8)")
    add("--sheet", metavar="NAME", help="the sheet of an .xlsx file, or the array of an .npz file")
    add("--keep-totals", action="store_true", help="use first and last rows that do not look like samples")
    add("--transpose", action="store_true", help="the file has one sample in each column")


def _lines(text: str) -> tuple[range, ...]:
    spans = []
    for part in text.split(","):
        match = re.fullmatch(r"(\d{1,15})(-(\d{0,15}))?", part.strip())
        first, last = (int(match[1]), int(match[3] or 10**15 if match[2] else match[1])) if match else (0, 0)
        if not 1 <= first <= last:
            raise argparse.ArgumentTypeError(f"expected line numbers from 1, such as 1-3,45, not {text!r}")
        spans.append(range(first, last + 1))
    return tuple(spans)


def _delimiter(text: str) -> str:
    delimiter = _DELIMITERS.get(text, text)
    if not re.fullmatch(r"[\t !#-*,/:-@\[-`{-~]", delimiter):
        raise argparse.ArgumentTypeError(f"expected one punctuation mark, tab or space, not {text!r}")
    return delimiter


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a known text encoding") from None
    return Reading.encoding if codecs.lookup(name).name == "utf-8" else name  # allows a byte-order mark


def _positions(text: str, names: list[str], flag: str) -> list[int]:
    """A name wins over a position, so a column called 2020 can be asked for."""
    positions: list[int] = []
    listed = (
        [text] if text in names else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    )
    for item in map(str.strip, listed or [""]):
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", item)
        if names.count(item) > 1:
            raise ValueError(f"{flag}: several columns are called {item!r}; give a position instead")
        if item in names:
            positions.append(names.index(item))
        elif span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(names):
            positions += range(int(span[1]) - 1, int(span[2] or span[1]))
        else:
            raise ValueError(f"{flag}: there is no column {item!r}; the columns are {listing(names)}")
    if len(set(positions)) < len(positions):
        raise ValueError(f"{flag} gives a column twice")
    return positions


def listing(items: list[str], most: int = 12) -> str:
    """The first few items, for a message."""
    shown = ", ".join(item if len(item) <= 60 else item[:57] + "..." for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
