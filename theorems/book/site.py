"""Check the claims, and turn them, the chapters and the figures into the files of a static site."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import matplotlib
from markupsafe import Markup

from reference.console.output import Progress
from theorems import kit
from theorems.book import citations, essays, folder, outline, proofs, typeset
from theorems.book.figures import PLATES
from theorems.book.figures.dials import DIALS
from theorems.book.page import Page, pages
from theorems.kit.pool import run_all

_HERE = Path(__file__).parent
_DIGITS = 50
# Matplotlib's copy of STIX, so that the text matches the figures and has every symbol on every machine.
_FONTS = ("STIXGeneral.ttf", "STIXGeneralItalic.ttf", "STIXGeneralBol.ttf", "LICENSE_STIX")


def build(
    into: Path, targets: Sequence[str], examples: int, seed: int, progress: Progress
) -> dict[str, Page]:
    """Write the book of these claims, whether or not they hold, and return its pages."""
    book = pages(kit.select(targets))
    names, taken = ["index", "a-to-z", *essays.TITLES, *book], set()
    for name in names:
        if (file := _file_of(name).casefold()) in taken:  # many file systems ignore case
            raise ValueError(f"the book already has a page named {file}: rename {book[name].claim.path}")
        taken.add(file)
    folder.check_free(into, map(_file_of, names))
    bands = outline.bands(book)

    total = sum(len(kit.arithmetics(page.claim)) for page in book.values())
    for done, result in enumerate(run_all(targets, examples=examples, digits=_DIGITS, seed=seed), 1):
        page = book[result.name]
        page.results = [*page.results, result]
        progress(result.name, done, total)
    folder.write(into, _files(book, bands, seed))
    return book


def _file_of(name: str) -> str:
    """Namesakes, such as two students' files, are named by their paths. Their pages stay in the folder."""
    return re.sub(r"[/\\:]+", "-", name).lstrip("-.") + ".html"


def _href(name: str) -> str:
    return quote(_file_of(name))


def _files(book: Mapping[str, Page], bands: list[list[outline.Part]], seed: int) -> dict[str, bytes]:
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    copied = [*(_HERE / "static").iterdir(), *(fonts / name for name in _FONTS)]
    files = {path.name: path.read_bytes() for path in copied}
    plates = [(plate, plate.drawing) for plate in PLATES if {*book, *essays.TITLES} & set(plate.on)]
    for plate, drawing in plates:
        for i, (light, dark) in enumerate(zip(drawing.light, drawing.dark, strict=True), 1):
            files |= {f"{plate.name}-{i}.svg": light, f"{plate.name}-{i}-dark.svg": dark}

    order = ["index", "notation", *book, "proof-by-test", "exercises", "a-to-z"]
    templates = _templates(book=book, bands=bands, plates=plates, order=order, seed=seed)

    def add(name: str, template: str, **context: Any) -> None:
        files[_file_of(name)] = templates.get_template(template).render(here=name, **context).encode()

    add("index", "index.html", arrows=outline.arrows(bands))
    add("a-to-z", "a-to-z.html", text_of=essays.text_of)
    for page in book.values():
        add(page.name, "claim.html", page=page, cited=citations.linker(book, page.name, _href))
    for name in essays.TITLES:
        figures = Markup(templates.get_template("figures.html").render(here=name))
        add(name, "essay.html", body=essays.render(name, figures, book))
    return files


def _templates(**shared: Any) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    setters = (
        typeset.line,
        typeset.statement,
        typeset.paragraphs,
        typeset.value,
        typeset.code,
        typeset.commands,
    )
    templates.filters.update({setter.__name__: setter for setter in setters})
    templates.filters.update(shown=kit.shown, quoted=shlex.quote, href=_href)
    templates.globals.update(shared, dials=DIALS, proofs=proofs, essays=essays.TITLES, digits=_DIGITS)
    templates.globals.update(known_as=citations.KNOWN_AS)
    return templates
