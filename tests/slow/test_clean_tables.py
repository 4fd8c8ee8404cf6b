"""At most 1 clean table in 100 is refused, or loses a row, for what its first or last rows hold."""

import pytest

from reference.console.flags import Reading
from reference.tables import read_table
from tests.reference.cli.clean_tables import KINDS, is_misjudged

TABLES = 1000


@pytest.mark.parametrize("kind", KINDS)
def test_clean_tables_are_read(kind, tmp_path):
    def read(text):
        (tmp_path / "data.csv").write_text(text, encoding="ascii")
        return read_table(tmp_path / "data.csv", Reading())

    misjudged = sum(is_misjudged(read, kind, seed) for seed in range(10**6, 10**6 + TABLES))
    print(f"{kind}: {misjudged} of {TABLES:,}")
    assert misjudged <= TABLES / 100
