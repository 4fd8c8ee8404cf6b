"""The page of one claim, in the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Column, Table
from rich.text import Text

from reference.console.output import printable
from theorems.book import proofs, prose
from theorems.book.page import ON_PAPER, Example, Line, Page
from theorems.kit import shown

_WIDEST = 114  # the widest line of a module, and its indent


def explain(page: Page) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = min(console.width, _WIDEST)
    for part in _parts(page):
        console.print(part)
        console.print()


def _parts(page: Page) -> Iterator[RenderableType]:
    yield Text.assemble(_text(f"{page.label}: {page.name}", "dim"), "\n", _text(page.claim.idea, "bold"))
    for heading, text in page.sections.items():
        if heading:
            yield _heading(heading)
        yield from _paragraphs(text)
    if not page.is_pitfall:
        yield _heading("What is proved")
        yield from _proof(page)
    if page.example:
        yield _heading("The counterexample, computed" if page.is_pitfall else "Worked example")
        yield _indented(_values(page, page.example.values))
        yield _indented(_steps(page.example))
    if page.witnesses:
        yield _heading("How it breaks")
        yield from (_indented(_witness(page, witness)) for witness in page.witnesses)
    yield _heading("The check")
    source = "\n".join(map(printable, page.source[0].expandtabs().splitlines()))
    yield _indented(Syntax(source, "python", theme="ansi_dark", word_wrap=True))
    yield _heading("This run")
    yield from map(_indented, _results(page))
    links = {
        "Tempts the proof of" if page.is_pitfall else "Rests on": page.rests_on,
        "Leads to": page.leads_to,
        "Pitfalls": page.pitfalls,
    }
    if lines := [_text(f"{kind}: {', '.join(names)}") for kind, names in links.items() if names]:
        yield Text("\n").join(lines)


def _paragraphs(text: str) -> Iterator[RenderableType]:
    for block in prose.blocks(text):
        yield _indented(_text(block.text, "cyan"), 6) if block.is_display else _indented(_line(block.text))


def _proof(page: Page) -> Iterator[RenderableType]:
    yield _indented(_text(f"Its steps: {proofs.tally([page.proof])}. {proofs.MARKS}"))
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for step in page.proof.steps:
        table.add_row(Text(proofs.status(step), "green" if step.proved else "yellow"), _text(step.name))
        if not step.proved:
            table.add_row("", _text(f"Only sampled: {proofs.obstacle(step)}", "dim"))
        if step.leftover:
            table.add_row("", _text(f"Left over: {step.leftover}", "dim"))
    yield _indented(table)
    for kind, items in ("Assumed", page.assumptions), ("Defined", page.definitions):
        if items:
            yield _indented(_text(f"{kind}: {'; '.join(items)}."))
    if page.on_paper:
        yield from _paragraphs(f"{ON_PAPER}: {page.on_paper}")
    yield _indented(_text(proofs.ON_TRUST, "dim"))


def _steps(example: Example) -> Table:
    table = Table.grid(Column(), Column(overflow="fold"), Column(overflow="fold"), padding=(0, 2))
    for line in example.lines:
        table.add_row(_mark(line), _text(line.name), _sides(line))
    return table


def _witness(page: Page, witness: Example) -> Text:
    lines = [_line(witness.why)]
    if witness.values:
        lines.append(Text.assemble("    with ", _values(page, witness.values, ", ")))
    for line in witness.lines:
        name = f"with {line.variant} as its right side" if line.variant else line.name
        lines.append(Text.assemble("    ", _mark(line), _text(f" {name}:  "), _sides(line)))
    if witness.problem:
        lines.append(_text(f"    FAILED: {witness.problem}", "red"))
    return Text("\n").join(lines)


def _results(page: Page) -> Iterator[RenderableType]:
    table = Table("arithmetic", "status", "examples", "worst error ÷ allowance", box=None, pad_edge=False)
    for result in page.results:
        status = Text(result.status, "bold red" if result.failure else "green")
        ratio = "no error allowed" if result.arithmetic == "exact" else f"{result.worst_ratio:.2g}"
        table.add_row(result.arithmetic, status, str(result.complete), ratio)
    yield table
    if stopped := sum(result.stopped for result in page.results):
        yield Text(f"A further {stopped} stopped early, at a step that needs an irrational number.", "dim")
    for result in page.results:
        if failure := result.failure:
            step = f", at the step {failure.step}" if failure.step else ""
            yield _text(f"FAILED in {result.arithmetic}, on {failure.where}{step}: {failure.problem}", "red")
            if failure.inputs:
                yield _values(page, failure.inputs)


def _values(page: Page, values: Mapping[str, Any], between: str = "\n") -> Text:
    lines = [f"{prose.unmarked(page.symbols[name])} = {shown(value)}" for name, value in values.items()]
    return Text(between).join(map(_text, lines))


def _mark(line: Line) -> Text:
    return Text("✓", "green") if line.held else Text("✗", "red")


def _sides(line: Line) -> Text:
    return _text(f"{shown(line.left)} {line.relation} {shown(line.right)}", "cyan")


def _line(text: str) -> Text:
    return Text.assemble(*(_text(span.text, "cyan" if span.is_formula else "") for span in prose.spans(text)))


def _heading(text: str) -> Text:
    return Text(text, "bold underline")


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _indented(part: RenderableType, by: int = 2) -> Padding:
    return Padding(part, (0, 0, 0, by), expand=False)
