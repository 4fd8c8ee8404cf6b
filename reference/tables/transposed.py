"""A table whose samples are its columns, as in an expression matrix."""

from collections.abc import Iterator

import numpy as np

from reference.arrays import join
from reference.tables.edges import Edges
from reference.tables.signs import Sign
from reference.tables.source import Block, Source

MOST_CELLS = 50_000_000


class Transposed(Source):
    """The file is read as it is written, and then turned in memory."""

    unit, leave_out = "column", "--exclude"

    def __init__(self, source: Source) -> None:
        super().__init__(source.reading)
        blocks, places = source.all_blocks(MOST_CELLS), np.array(source.used) + 1
        texts, lines = [block.text for block in blocks if block.text], [n for b in blocks for n in b.lines]
        numbers = join([text.nearest.T for text in texts] or [np.asarray(b.numbers) for b in blocks]).T
        labels = [label.strip() for text in texts for label in text.labels] or [""] * len(lines)
        self._notes, floats = list(source.notes), numbers.astype(float)
        in_doubt = places[0] == 1 and not (any(labels) or self.reading.columns or self.reading.keep_totals)
        if in_doubt and (signs := Edges.of(floats).signs_of_a_header()):
            if not signs & {Sign.EVEN, Sign.NUMBERING} and not signs > {Sign.ORDERED}:
                raise ValueError("column 1 may hold names; give --exclude 1, or --keep-totals if it does not")
            self._notes.append("Taken as names, though it has numbers (see --keep-totals): column 1.")
            labels = [f"{x:.15g}" for x in floats[0]]
            numbers, floats, places = numbers[1:], floats[1:], places[1:]
        self._settle(Edges.of(floats, places, source.names[-len(places) :]).suspects())
        self.names = [label or f"{source.unit} {line}" for label, line in zip(labels, lines, strict=True)]
        self._block = Block(numbers, places)
        if texts:
            from reference.tables.decimals import transposed_decimals

            self._block = Block(transposed_decimals(texts, floats), places)

    def _blocks(self) -> Iterator[Block]:
        yield self._block
