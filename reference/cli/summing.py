"""The exact summary of a table, in memory that does not grow with its rows."""

from reference.certified.scatter import Scatter
from reference.console.inputs import ahead
from reference.console.output import Progress
from reference.tables.source import Source


def scatter_of(source: Source, progress: Progress) -> Scatter:
    total = None
    for block in ahead(source.blocks()):
        part = Scatter.of(block.numbers, source.names)
        total = part if total is None else total + part
        progress("reading", int(1000 * source.done), 1000)
    assert total is not None  # a table without rows has raised
    return total
