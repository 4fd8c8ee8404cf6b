import json
from decimal import Decimal
from typing import NamedTuple

import pytest

from reference.cli import main
from reference.console.flags import Reading
from reference.tables import read_table


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_float=Decimal)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *args: Run(main(list(map(str, args))), *capsys.readouterr())


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **options: read_table(write(content), Reading(**options))
